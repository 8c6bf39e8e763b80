"""A whole class's grades for one assignment, and what the instructor should know about them."""

from dataclasses import dataclass, field
from functools import cached_property

from autograder.course.assignment import Assignment
from autograder.course.edition import OTHER_RULES
from autograder.gradebook.book import Book
from autograder.gradebook.changes import ScoreChanges
from autograder.gradebook.doubts import Choice, Doubt
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.grades import Grade
from autograder.gradebook.submissions import current_inputs
from autograder.grading.results import Result
from autograder.pipeline.decisions import decision_called
from autograder.programs import quoted
from autograder.similarity.pairs import Comparison, Pair


@dataclass
class ClassResults:
    """What is worked out from the `grades` is cached, so other grades need a new one."""

    book: Book
    grades: list[Grade]
    graded_now: int = 0
    course_warnings: list[str] = field(default_factory=list)
    are_changes_listed: bool = False  # Whether the instructor has been shown the `changes`.
    unwritten: str = ""  # A warning, if grades.csv could not be replaced.

    @property
    def assignment(self) -> Assignment:
        return self.book.assignment

    @property
    def folder(self) -> OutputFolder:
        return self.book.folder

    @property
    def due(self) -> str:
        return str(self.book.deadlines)

    @cached_property
    def changes(self) -> ScoreChanges:
        return ScoreChanges(self.book, self.grades)

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison.of(self.book)

    @cached_property
    def similar(self) -> list[Pair]:
        return self.comparison.pairs()

    @cached_property
    def outdated(self) -> str:
        """A sentence if something that can change a verdict has changed since a student was graded, or else ""."""
        today = current_inputs(self.assignment, self.folder.root)
        changes = (each.inputs.outdated_by(today) for each in self.book.handed_in() if each.result)
        what = next(filter(None, changes), "")
        return (
            what and f"{what.capitalize()} have changed since the class was graded. Run: {self.folder.command('grade')}"
        )

    @property
    def warnings(self) -> list[str]:
        """All that the instructor should know, with each doubt followed by the command that settles it."""
        doubts = [f"{doubt} To settle it: {command}" if command else str(doubt) for doubt, command in self.doubts]
        return self._about_grading() + doubts + self._about_dates()

    @property
    def other_warnings(self) -> list[str]:
        """The warnings that are no doubts."""
        return self._about_grading() + self._about_dates()

    @cached_property
    def doubts(self) -> list[tuple[Doubt, str]]:
        """Each doubt, with the command that settles it, or "" if none does."""
        return [(doubt, self._command_for(doubt)) for doubt in self.book.doubts(self.grades)]

    def _about_grading(self) -> list[str]:
        results = [result for grade in self.grades if (result := self.book.submission(grade.student).result)]
        faults = {fault for result in results for fault in result.faults}
        return [
            *self.course_warnings,
            *(f"A check has a fault: {fault}" for fault in sorted(faults)),
            *protection_warnings(results),
            *self._about_other_rules(),
            *filter(None, [self.comparison.problem, self.unwritten]),
        ]

    def _about_other_rules(self) -> list[str]:
        who = [
            each.student for each in self.grades if any(OTHER_RULES in step.mistakes for step in each.steps.values())
        ]
        return [f"Some work is right for the usual rules, and not for this course's: {', '.join(who)}."] if who else []

    def _about_dates(self) -> list[str]:
        unused = sorted(self.book.deadlines.unused_extensions)
        untimed = [grade for grade in self.grades if not grade.submitted_at and not grade.late_days]
        warnings = [f"The extension for {key} fits no submission." for key in unused]
        if self.due and untimed:
            who = ", ".join(grade.student for grade in untimed) if len(untimed) <= 5 else f"{len(untimed)} submissions"
            warnings.append(f"Nothing gives a time for {who}, so there is no late penalty.")
        if self.outdated:
            warnings.append(self.outdated)
        return warnings

    def _command_for(self, doubt: Doubt) -> str:
        if not doubt.choices:
            return ""
        first, *others = map(_as_typed, doubt.choices)
        alternatives = f" (or: {'; '.join(others)})" if others else ""
        return f"{self.folder.command('decide')} {quoted(doubt.subject)} {first}{alternatives}"


def protection_warnings(results: list[Result]) -> list[str]:
    left_open = {what for result in results for what in result.left_open}
    return [f"A protection is off on this system: {what}." for what in sorted(left_open)]


def _as_typed(choice: Choice) -> str:
    argument = decision_called(choice.verb).argument
    return f"{choice.verb} {quoted(choice.value or argument.metavar)}" if argument else choice.verb
