"""What a marker is shown of a question and of an answer to it."""

from dataclasses import dataclass, field, replace

from autograder.course.assignment import Assignment, Part, SourceNotebook
from autograder.course.source import question_above
from autograder.gradebook.answers import GradedNotebooks, written_answer
from autograder.gradebook.doubts import Doubt
from autograder.gradebook.grades import Grade, StepGrade
from autograder.gradebook.marked_work import unexecuted
from autograder.gradebook.own_calls import find_own_calls, is_about_testing
from autograder.marking.open_class import OpenClass
from autograder.marking.own_tests import Evidence
from autograder.notebooks.cells import Cell
from autograder.reports.listings import Lister, Listing, graded_code
from autograder.roster.names import read_names, split_names

_MOST_SHOWN = 6


@dataclass
class AnswerView:
    """`verdict` is for a step that was judged automatically, and `evidence` for a student's own testing."""

    listings: list[Listing]
    caution: str = ""
    verdict: StepGrade | None = None
    evidence: Evidence | None = None
    earlier: list[Listing] = field(default_factory=list)


def question_listings(assignment: Assignment, part: Part) -> list[Listing]:
    """The question, and its model answer, mark scheme or test."""
    source, delimiters = assignment.notebook(part.notebook), assignment.spec.delimiters
    shown = [("Question", cell) for cell in question_above(part.cell, source.cells)]
    if part.cell.is_answer:
        shown.append(("Model answer", replace(part.cell, source=delimiters.without_solution_markers(part.cell.source))))
    elif part.kind == "manual":
        regions = ["\n".join(region.splitlines()[1:-1]) for region in delimiters.secret_regions(part.cell)]
        shown += [("Mark scheme", replace(part.cell, source=region)) for region in regions]
    elif part.kind == "test":
        shown.append(("Test", part.cell))
    return [replace(Lister(set()).whole(cell), title=title) for title, cell in shown]


def answer_of(open_class: OpenClass, part: Part, student: str, hides_names: bool) -> AnswerView:
    assignment, grade = open_class.assignment, open_class.grades[student]
    notebooks, source = open_class.book.notebooks(student), assignment.notebook(part.notebook)
    if not notebooks.every_cell(source.name):
        return AnswerView([], caution=f"There is no {source.name} notebook of theirs that can be read.")
    if part.kind != "manual":
        step = grade.steps[part.step]
        lister = Lister({(finding.cell, finding.line) for finding in step.findings})
        automatic = open_class.book.submission(student).result
        verdict = StepGrade(**vars(automatic.steps[part.step])) if automatic and part.step in automatic.steps else step
        code = graded_code(step, part, notebooks, lister) or _listed(notebooks.own_cells(source), hides_names)
        answer = AnswerView(code, verdict=verdict)
    elif is_about_testing(assignment, part):
        own = find_own_calls(assignment, notebooks.own_cells(source))
        answer = AnswerView(_listed(own.cells, hides_names), evidence=open_class.own_calls_judge.evidence(own))
        if own.is_unclear:
            answer.caution = (
                "Some of this code uses the functions in a way that was not counted, so no mark is suggested."
            )
    else:
        answer = _written(part, source, notebooks, hides_names)
    previous = grade.marks.get(part.key).previous
    if previous and previous.attempt:
        answer.earlier = _earlier_answer(open_class, part, previous.attempt, hides_names)
    return answer


def other_variants(
    open_class: OpenClass, part: Part, students: list[str], shown: str, hides_names: bool
) -> list[tuple[list[Grade], list[Listing]]]:
    """Returns each text in a group that differs from the `shown` student's, with those who wrote it."""
    if len(students) == 1:
        return []
    by_variant: dict[str, list[Grade]] = {}
    for student in students:
        by_variant.setdefault(open_class.likeness(student, part).variant, []).append(open_class.grades[student])
    del by_variant[open_class.likeness(shown, part).variant]
    return [(each, answer_of(open_class, part, each[0].student, hides_names).listings) for each in by_variant.values()]


def work_under_review(open_class: OpenClass, doubt: Doubt) -> list[tuple[Part, str, AnswerView]]:
    """Returns the student, the code and the automatic verdict for each step that a doubt is about."""
    parts = [part for part in open_class.assignment.parts if part.step in doubt.steps]
    students = doubt.students[:_MOST_SHOWN] or [doubt.subject]
    work = [(part, each, answer_of(open_class, part, each, hides_names=False)) for part in parts for each in students]
    for _, _, answer in work:
        if answer.verdict and (finding := answer.verdict.unconfirmed.get(doubt.case)):
            answer.verdict = replace(answer.verdict, findings=[finding])
    return work


def whole_notebook(part: Part, notebooks: GradedNotebooks, hides_names: bool) -> list[Listing]:
    cells = [cell for cell in notebooks.every_cell(part.notebook) if cell.source.strip()]
    return _listed(cells, hides_names)


def _written(part: Part, source: SourceNotebook, notebooks: GradedNotebooks, hides_names: bool) -> AnswerView:
    cells, is_sure = written_answer(part.cell, source, notebooks)
    if is_sure:
        return AnswerView(_listed(cells, hides_names))
    caution = "The answer is not in its place, so here is all that they wrote."
    return AnswerView(_listed(notebooks.own_cells(source), hides_names), caution)


def _earlier_answer(open_class: OpenClass, part: Part, attempt_id: str, hides_names: bool) -> list[Listing]:
    """Returns the answer in an earlier attempt."""
    assignment, folder = open_class.assignment, open_class.folder
    attempt, source = open_class.book.attempts.get(attempt_id), assignment.notebook(part.notebook)
    notebooks, _ = unexecuted(assignment, folder.contents(attempt.files) if attempt else {})
    own = notebooks.own_cells(source)
    if part.kind == "manual":
        return _listed(written_answer(part.cell, source, notebooks)[0], hides_names)
    labelled = [cell for cell in own if cell.grade_id == part.step]
    return _listed(labelled or [cell for cell in own if cell.kind == "code"], hides_names)


def _listed(cells: list[Cell], hides_names: bool) -> list[Listing]:
    lister = Lister(set())
    shown = [_without_names(cell) if hides_names and place < 4 else cell for place, cell in enumerate(cells)]
    return [replace(lister.whole(cell), title="") for cell in shown]


def _without_names(cell: Cell) -> Cell:
    source, names = cell.source, read_names([cell])
    for line in names.given + ([] if cell.grade_id else names.possible):
        for name in split_names(line):
            source = source.replace(name, "(name hidden)")
    return replace(cell, source=source)
