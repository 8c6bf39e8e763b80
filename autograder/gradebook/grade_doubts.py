"""What is doubtful about a grade or a question, and the decisions that settle it."""

from autograder.course.assignment import Assignment
from autograder.gradebook.decisions import Decisions
from autograder.gradebook.doubts import Choice, Doubt
from autograder.gradebook.grades import Grade
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.results import Result
from autograder.text import counted

_SCORE = Choice("score", "POINTS")


def about_result(assignment: Assignment, grade: Grade, submission: StoredSubmission, is_accepted: bool) -> list[Doubt]:
    student, result = grade.student, submission.result
    if result is None:
        return [Doubt(student, f"{student} has not been graded. Run `autograder grade {assignment.id}`.", [], "always")]
    if grade.teammate_of or grade.excused:
        return []
    if grade.status == "unreadable":
        others = [Choice("attempt", str(n)) for n, line in enumerate(grade.attempts, 1) if not line.counts][-3:]
        choices = [_SCORE, *others, Choice("excused"), Choice("ignored")]
        return [Doubt(student, f"{student} has no grade: {grade.reason}", choices, "unless allowed")]
    if grade.marks.stale_total is not None and not is_accepted:
        text = f"{student} was given {grade.marks.stale_total:g} for a version that has since changed."
        return [Doubt(student, text, [Choice("accepted"), _SCORE], "unless allowed")]
    if reopened := [
        name
        for name, step in grade.steps.items()
        if step.is_open and step.previous and _was_changed(grade, assignment, name)
    ]:
        text = f"{student} has changed work that was marked: {', '.join(_old_mark(grade, name) for name in reopened)}."
        return [Doubt(student, f"{text} Mark it again, or keep the old marks.", [Choice("kept")])]
    if grade.status == "needs_review" and not any(step.previous for step in grade.steps.values()):
        return [Doubt(student, f"{student} needs review: {grade.reason}", [Choice("accepted"), _SCORE])]
    if _is_blank(assignment, result) and not is_accepted and not any(step.marked for step in grade.steps.values()):
        text = f"{student} handed in a blank notebook, which earns nothing. It may be the wrong copy."
        return [Doubt(student, text, [Choice("accepted"), Choice("excused")])]
    return []


def _is_blank(assignment: Assignment, result: Result) -> bool:
    answers = sum(cell.is_answer for notebook in assignment.notebooks for cell in notebook.cells)
    is_untouched = 0 < answers == len(result.unanswered) and not result.score
    return is_untouched or {step.status for step in result.steps.values()} == {"not_attempted"}


def _was_changed(grade: Grade, assignment: Assignment, step: str) -> bool:
    """Rather than given other points, which is the question's doubt."""
    marks = [grade.marks.get(part.key) for part in assignment.parts if part.step == step]
    return any(mark.is_reopened and not mark.out_of for mark in marks)


def _old_mark(grade: Grade, step: str) -> str:
    return f"{step} (it had {sum((each.score or 0) + each.extra for each in grade.steps[step].previous):g})"


def about_high_marks(assignment: Assignment, grade: Grade, kept: dict[str, float]) -> list[Doubt]:
    """The formgrader takes any number. `kept` are those that the instructor has said that they meant."""
    odd = [
        f"{score:g} of {part.points:g} for {part.cell.grade_id}"
        for part in assignment.parts
        if (score := grade.marks.get(part.key).score) is not None
        and not 0 <= score <= part.points
        and kept.get(part.key) != score
        and not grade.steps[part.step].decided
    ]
    text = f"{grade.student} has {' and '.join(odd)}. Correct that, or keep it."
    return [Doubt(grade.student, text, [Choice("kept")], "always")] if odd else []


def about_draft(grade: Grade) -> Doubt:
    text = f"{grade.student} left a draft in Moodle, and never submitted it."
    return Doubt(grade.student, text, [Choice("accepted"), Choice("ignored")], "unless allowed")


def about_newer_work(grade: Grade) -> Doubt:
    text = f"Moodle's worksheet shows a later submission from {grade.student} than any download has. Download again."
    return Doubt(grade.student, text, [Choice("accepted")], "unless allowed")


def about_strangers(decisions: Decisions) -> list[Doubt]:
    return [
        Doubt(
            entry.person,
            f"'{entry.kind}' was decided for {entry.person}, whom today's roster cannot tell. Decide it again.",
        )
        for entry in decisions.about_nobody.values()
        if entry.value is not None
    ]


def about_late_flag(grade: Grade, has_penalty: bool) -> Doubt:
    text = f"The platform marks {grade.student} as late, with no time."
    if not has_penalty:
        free = "That costs nothing until course.toml has percent_per_day under [late]."
        return Doubt(grade.student, f"{text} {free}", [Choice("late", "0")], "never")
    choices = [Choice("late", "DAYS"), Choice("late", "0")]
    return Doubt(grade.student, f"{text} [late] days_if_flagged settles all such.", choices, "unless allowed")


def about_questions(assignment: Assignment, grades: list[Grade], decisions: Decisions) -> list[Doubt]:
    doubts = []
    for step in assignment.points:
        parts = [part for part in assignment.parts if part.step == step and not decisions.on_question("question", step)]
        marks = [(part, grade.marks.get(part.key)) for grade in grades for part in parts]
        if count := sum(mark.out_of not in (0, part.points) for part, mark in marks):
            text = f"{step} is now worth {assignment.points[step]:g}, and has {counted(count, 'mark')} from before."
            fit = all(
                (mark.previous.score or 0) <= part.points for part, mark in marks if mark.out_of and mark.previous
            )
            doubts.append(Doubt(step, text, [Choice("rescaled"), Choice("kept")] if fit else [Choice("rescaled")]))
    for key in sorted({key for grade in grades for key in grade.marks.unplaced}):
        name = key.partition("/")[2]
        if not decisions.on_question("question", name):
            text = f"There are marks for {name}, which is no longer a question. They count again if its id comes back."
            doubts.append(Doubt(name, text, [Choice("dropped")]))
    return doubts
