"""What a student is told about one notebook. The HTML page and the notebook for Canvas both draw this model."""

from dataclasses import dataclass, field, replace

from autograder.course.assignment import Assignment, Part
from autograder.course.source import question_above
from autograder.gradebook.answers import GradedNotebooks, written_answer
from autograder.gradebook.grades import Grade, StepGrade
from autograder.gradebook.rubric import Item
from autograder.notebooks.cells import Cell
from autograder.notebooks.regions import has_hidden_part
from autograder.reports.pages import number
from autograder.text import counted
from autograder.tutor.render import WORDS

_BY_HAND = "marked by your instructor"


@dataclass
class Card:
    """One question with its mark and the reasons. `printed` is a failed test, with only the outputs to show."""

    part: Part
    step: StepGrade
    anchor: str
    title: str
    status: str
    verdict: str
    points: str
    remarks: list[str]
    rubric: list[tuple[str, str]]
    comments: list[str]
    question: list[Cell] = field(default_factory=list)
    answer: list[Cell] = field(default_factory=list)
    printed: Cell | None = None
    test_code: str = ""  # A hidden test's, if the instructor has chosen to show it.


@dataclass
class Feedback:
    """`score` is empty while there is none. `notices` are about the whole grade, each with the status to colour it."""

    title: str
    score: str
    out_of: str
    score_remarks: list[str]
    notices: list[tuple[str, str]]
    comments: list[str]
    notes: list[str]
    automatic: list[Card]
    written: list[Card]

    @property
    def start(self) -> Card | None:
        """The first failure that has something to act on."""
        return next((card for card in self.automatic if card.step.findings and card.step.status == "failed"), None)


def feedback_on(
    assignment: Assignment, name: str, grade: Grade, notebooks: GradedNotebooks, is_unreadable: bool
) -> Feedback:
    """Returns the feedback on the notebook called `name`."""
    parts = [part for part in assignment.parts if part.notebook == name and not is_unreadable]
    is_one_of_several = len(assignment.notebooks) > 1
    remarks = [f"so far, with {number(grade.pending)} still to be marked"] if grade.pending else []
    if is_one_of_several and parts:
        steps = {part.step: grade.steps[part.step] for part in parts}.values()
        earned, most = sum(step.score for step in steps), sum(step.max_score for step in steps)
        remarks.append(f"for the whole assignment. This notebook earned {number(earned)} of {number(most)}.")
    unplaced = [comment for step in grade.steps.values() for comment in step.comments if is_unreadable]
    return Feedback(
        title=assignment.spec.title + (f": {name}" if is_one_of_several else ""),
        score="" if grade.status == "unreadable" else number(grade.score),
        out_of=number(grade.max_score),
        score_remarks=remarks,
        notices=_notices(grade, is_unreadable),
        comments=grade.comments + unplaced,
        notes=grade.notes,
        automatic=[_automatic(assignment, part, grade, notebooks) for part in parts if part.kind != "manual"],
        written=[_written(assignment, part, grade, notebooks) for part in parts if part.kind == "manual"],
    )


def _notices(grade: Grade, is_unreadable: bool) -> list[tuple[str, str]]:
    notices = []
    if grade.status == "unreadable":
        advice = "Download your notebook again as an .ipynb file, and ask your instructor how to hand it in."
        notices.append(("needs_review", f"This file could not be read, so it has no grade yet. {advice}"))
    elif is_unreadable:
        notices.append(("needs_review", "This file could not be read, so your instructor gave the score."))
    if grade.excused:
        notices.append(("hint", "You are excused from this assignment, so this score does not count."))
    elif grade.status == "needs_review":
        notices.append(("needs_review", "Your instructor has to look at this submission before its grade is final."))
    if grade.whole_score is not None and not is_unreadable:
        given = f"Your instructor gave {number(grade.whole_score)} for the whole submission."
        notices.append(("hint", f"{given} That counts in place of the scores below."))
    if grade.penalty:
        earned, days = number(grade.raw_score), counted(grade.late_days, "day")
        notices.append(("hint", f"Your work earned {earned}, less {number(grade.penalty)} for being {days} late."))
    return notices


def _automatic(assignment: Assignment, part: Part, grade: Grade, notebooks: GradedNotebooks) -> Card:
    step, test = grade.steps[part.step], notebooks.labelled(part)
    extra, remarks = sum(each.extra for each in step.parts), []
    if step.automatic_score is not None:
        remarks = [f"Your instructor changed this from {number(step.automatic_score)} to {number(step.score - extra)}."]
    elif step.accepted:
        remarks = ["Your instructor looked at this, and the score stands."]
    score = None if step.status == "pending" and not step.marked else step.score
    return Card(
        part,
        step,
        anchor=part.step,
        title=assignment.step_titles[part.step],
        status=_shown_status(step.status, step.score) if step.marked else step.status,
        verdict=_verdict(grade, step, step.status, step.marked),
        points=_points(score, step.max_score, part.step in assignment.bonuses),
        remarks=remarks + _extra_credit(step, extra),
        rubric=_rubric(step.parts[0].rubric),
        comments=step.comments,
        printed=_printed(part, step, test),
        test_code=test.source if test and test.is_disclosed and has_hidden_part(test) else "",
    )


def _written(assignment: Assignment, part: Part, grade: Grade, notebooks: GradedNotebooks) -> Card:
    step, source = grade.steps[part.step], assignment.notebook(part.notebook)
    mark = next(each for each in step.parts if each.id == part.cell.grade_id)
    title = assignment.titles[part.key]
    status: str = step.status
    if mark.score is not None and not step.decided:
        status = _shown_status("passed" if mark.score >= mark.max_score else "failed", mark.score)
    score = None if status == "pending" else (mark.score or 0) + mark.extra
    cells, is_sure = written_answer(part.cell, source, notebooks) if part.cell.is_answer else ([], True)
    return Card(
        part,
        step,
        anchor=mark.id,
        title=title,
        status=status,
        verdict=_verdict(grade, step, status, mark.score is not None),
        points="" if step.decided else _points(score, mark.max_score, part.step in assignment.bonuses),
        remarks=(step.notes if mark.score is None else []) + _extra_credit(step, mark.extra),
        rubric=_rubric(mark.rubric),
        comments=[mark.comment] if mark.comment else [],
        question=[_without_title(cell, title) for cell in question_above(part.cell, source.cells)],
        answer=[cell for cell in cells if is_sure and not cell.is_saved_pictures],
    )


def _without_title(question: Cell, title: str) -> Cell:
    """Returns a question without its opening heading, if the card's title already says that."""
    first, _, rest = question.source.lstrip().partition("\n")
    is_repeated = first.startswith("#") and first.strip("# ") in title
    return replace(question, source=rest) if is_repeated else question


def _shown_status(status: str, score: float) -> str:
    """Returns the status to show, where 2.5 out of 3 is "partly" and not "failed"."""
    return "partly" if status == "failed" and score > 0 else status


def _verdict(grade: Grade, step: StepGrade, status: str, is_marked: bool) -> str:
    if step.is_open and not is_marked and grade.whole_score is not None:
        return "part of the whole score"
    return f"{step.decided} for everybody" if step.decided else _BY_HAND if is_marked else WORDS[status]


def _points(score: float | None, most: float, is_bonus: bool) -> str:
    return f"{'–' if score is None else number(score)} / {number(most)}{' bonus' if is_bonus else ''}"


def _extra_credit(step: StepGrade, extra: float) -> list[str]:
    return [f"This includes {number(extra)} of extra credit."] if extra and not step.decided else []


def _rubric(items: list[Item]) -> list[tuple[str, str]]:
    """Returns each item's points, with their sign, and its text."""
    return [(("+" if item.points > 0 else "") + number(item.points).replace("-", "−"), item.text) for item in items]


def _printed(part: Part, step: StepGrade, cell: Cell | None) -> Cell | None:
    """Returns a failed test with its output, unless it has a hidden part, which may have printed its cases."""
    is_failed_test = part.kind == "test" and step.status == "failed"
    if cell is None or not is_failed_test or (has_hidden_part(part.cell) and not cell.is_disclosed):
        return None
    said = [each for each in cell.outputs if each.get("name") == "stdout" or each["output_type"] == "display_data"]
    return replace(cell, outputs=said) if said else None
