"""The audit: what must be true of an assignment before it is handed out, checked in order."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from autograder.audit.check_faults import misdiagnoses, slips
from autograder.audit.leaks import leaks
from autograder.audit.mutants import Mutant, mutants
from autograder.audit.stock import disagreements
from autograder.course.answers import Answer, fill_in, read_answers, wrong_verdicts
from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.course.source import read_source
from autograder.course.support_files import read_folder
from autograder.errors import CourseError
from autograder.grading import preflight
from autograder.grading.grader import Grader
from autograder.grading.preflight import blank_passes
from autograder.grading.results import Result
from autograder.release.notebooks import require_full_marks, students_files
from autograder.release.packed_cell import same_release

SOLUTION = "The solution gets all the automatic points"
RELEASE = "The release is current and leaks nothing"
STOCK = "Stock nbgrader gives the same scores"


class Claim(NamedTuple):
    """Something that must be true before the assignment is handed out, and the ways in which it is not."""

    text: str
    problems: list[str]
    notes: Sequence[str] = ()  # Worth a look, but no reason to hold the assignment back.


def _blank_claim(blank: Result) -> Claim:
    problems = [f"{name} gives it {score:g}" for name, score in blank_passes(blank).items()]
    return Claim("The blank notebook gets none", problems)


def audit_assignment(course: Course, id: str) -> Iterator[Claim]:
    return (_audit_own_format if id in course.own_ids else _audit_nbgrader_format)(course, id)


def _audit_own_format(course: Course, id: str) -> Iterator[Claim]:
    try:
        assignment = course.assignment(id)
        require_full_marks(assignment)
    except CourseError as error:
        yield Claim(SOLUTION, [str(error)])
        return
    yield Claim(SOLUTION, [])
    yield Claim("The checks and their cells hold no slip", slips(assignment))
    try:
        students_files(course, assignment)
    except CourseError as error:
        yield Claim(RELEASE, [str(error)])
        return
    with closing(Grader(assignment)) as grader:
        auditor = Auditor(course, grader)
        questions = [auditor.blank, auditor.right_answers, auditor.mistakes, auditor.mutations, auditor.release]
        yield from (ask() for ask in questions)
    yield auditor.stock()


class Auditor:
    def __init__(self, course: Course, grader: Grader) -> None:
        self._course, self._grader, self._assignment = course, grader, grader.assignment
        self._listed = read_answers(self._assignment)
        self._files = students_files(course, self._assignment)
        self._released = self._files[self._assignment.source_path.name]

    def _filled(self, answer: Answer) -> bytes:
        return fill_in(json.loads(self._released), self._assignment, answer)

    def _grade(self, content: bytes) -> Result:
        result = self._grader.grade({"answer.ipynb": content}, classmates={})  # No line is looked for, which is slow.
        if result.faults:
            raise CourseError(result.faults[0])
        return result

    def _wrong_verdicts(self, answers: list[Answer]) -> list[str]:
        problems = []
        for answer in answers:
            try:
                found = wrong_verdicts(answer, self._grade(self._filled(answer)).steps)
            except CourseError as fault:
                found = [str(fault)]
            problems += [f"'{answer.name}': {problem}" for problem in found]
        return problems

    def blank(self) -> Claim:
        return _blank_claim(self._grade(self._released))

    def right_answers(self) -> Claim:
        answers = [answer for answer in self._listed.answer if not answer.fails and not answer.needs_review]
        return Claim(f"The listed right answers pass ({len(answers)})", self._wrong_verdicts(answers))

    def mistakes(self) -> Claim:
        answers = [answer for answer in self._listed.answer if answer.fails or answer.needs_review]
        steps = self._assignment.steps.values()
        problems = [problem for step in steps for problem in misdiagnoses(step)] + self._wrong_verdicts(answers)
        count = len(answers) + sum(len(step.mistakes) for step in steps)
        return Claim(f"The listed mistakes fail, each with its own message ({count})", problems)

    def mutations(self) -> Claim:
        declared = {(each.cell, each.old, each.new) for each in self._listed.equivalent}
        every = mutants(self._assignment)
        survivors, faults = self._try_mutants(every)
        # Made-up cases were chosen to catch changes, so those left mostly change nothing that matters.
        asked = {cell for question in self._assignment.questions.values() for cell in question.answers}
        unnoticed = [mutant for mutant in survivors if mutant.change not in declared]
        problems = faults + [_unnoticed(mutant) for mutant in unnoticed if mutant.cell not in asked]
        notes = [f"In '{m.cell}', `{m.new}` passes in place of `{m.old}`." for m in unnoticed if m.cell in asked]
        problems += [
            f"answers.toml calls {new!r} in '{cell}' equivalent, but no such change survives. Remove it."
            for cell, _, new in sorted(declared - {mutant.change for mutant in survivors})
        ]
        counts = f"{len(every)}, of which {len(declared)} declared equivalent"
        counts += f", and {len(notes)} to look at" if notes else ""
        return Claim(f"Changes to the solution are caught ({counts})", problems, notes)

    def _try_mutants(self, every: list[Mutant]) -> tuple[list[Mutant], list[str]]:
        """The mutants that pass, and a message for each check that crashed on one."""
        survivors, faults = [], dict[str, Mutant]()
        for mutant in every:
            try:
                if self._grader.passes(self._filled(Answer(name="mutant", cells={mutant.cell: mutant.source}))):
                    survivors.append(mutant)
            except CourseError as fault:
                faults.setdefault(str(fault), mutant)
        return survivors, [
            f"a check has a fault: {fault}\nIt shows with this change to '{mutant.cell}':\n{mutant.diff}"
            for fault, mutant in faults.items()
        ]

    def release(self) -> Claim:
        id, files = self._assignment.id, self._files
        path = self._assignment.format.release_folder(id) / f"{id}.ipynb"
        problems = leaks(self._assignment, files, single_lines=not self._assignment.questions)
        if not path.is_file() or not same_release(path.read_bytes(), self._released):
            problems.append(f"{path} is {'stale' if path.is_file() else 'missing'}. Run `autograder release {id}`.")
        there = read_folder(path.parent)
        for name in sorted((there.keys() | files.keys()) - {path.name}):
            if name not in files:
                problems.append(f"{path.parent / name} would be handed out too. Remove it.")
            elif there.get(name) != files[name]:
                problems.append(f"{path.parent / name} is stale or missing. Run `autograder release {id}`.")
        return Claim(RELEASE, problems)

    def stock(self) -> Claim:
        notebooks = {"blank": self._released, "solution": self._filled(Answer(name="the solution"))}
        if wrong := [answer for answer in self._listed.answer if answer.fails and answer.demo]:
            with suppress(CourseError):  # The claim about mistakes has reported it.
                notebooks["wrong"] = self._filled(max(wrong, key=lambda answer: len(answer.fails)))
        submissions = {student: {"answer.ipynb": content} for student, content in notebooks.items()}
        return Claim(STOCK, disagreements(self._course, self._assignment.id, submissions))


def _unnoticed(mutant: Mutant) -> str:
    cell, old, new = map(json.dumps, mutant.change)
    return (
        f"this change to '{mutant.cell}' goes unnoticed:\n{mutant.diff}\n"
        "Add a case that catches it. If it changes nothing that the task asks for, put this in answers.toml:\n"
        f'  [[equivalent]]\n  cell = {cell}\n  old = {old}\n  new = {new}\n  reason = "..."'
    )


def _audit_nbgrader_format(course: Course, id: str) -> Iterator[Claim]:
    """It asks less, since an nbgrader course has no checks and lists no answers."""
    try:
        assignment = course.assignment(id)
        submissions = {"solution": preflight.solution_files(assignment), "blank": preflight.blank_files(assignment)}
        with closing(Grader(assignment)) as grader:
            solution, blank = map(grader.grade, submissions.values())
        preflight.require_packages(assignment, solution, [])
    except CourseError as error:
        yield Claim(SOLUTION, [str(error)])
        return
    yield Claim(SOLUTION, preflight.solution_failures(assignment, solution))
    yield _blank_claim(blank)
    yield Claim(RELEASE, assignment.warnings + _release_problems(course, assignment))
    yield Claim(STOCK, disagreements(course, id, submissions))


def _release_problems(course: Course, assignment: Assignment) -> list[str]:
    """The leaks in the notebooks of release/, or in those that nbgrader would put there if it has none."""
    try:
        files = students_files(course, assignment)
        for path in assignment.format.release_folder(assignment.id).glob("*.ipynb"):
            read_source(path)
            files[path.name] = path.read_bytes()
    except CourseError as error:
        return [str(error)]
    # Teachers repeat a line of an example in a solution, or a visible test among the hidden ones.
    return leaks(assignment, files, single_lines=False)
