"""What is doubtful about a grade or a question, and the decisions that settle it."""

from autograder.course.assignment import Assignment
from autograder.gradebook.doubts import Choice, Doubt, Hold
from autograder.gradebook.events import Verb
from autograder.gradebook.grades import Grade
from autograder.gradebook.record import Record
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.results import Result
from autograder.platforms.base import Platform
from autograder.text import counted

_SCORE = Choice(Verb.SCORE)


def about_result(assignment: Assignment, grade: Grade, submission: StoredSubmission, is_accepted: bool) -> list[Doubt]:
    student, result = grade.student, submission.result
    if result is None:
        return [
            Doubt(student, f"{student} has not been graded. Run `autograder grade {assignment.id}`.", [], Hold.ALWAYS)
        ]
    if grade.teammate_of or grade.excused:
        return []
    if grade.status == "unreadable":
        others = [Choice(Verb.ATTEMPT, str(n)) for n, line in enumerate(grade.attempts, 1) if not line.counts][-3:]
        choices = [_SCORE, *others, Choice(Verb.EXCUSED), Choice(Verb.IGNORED)]
        return [Doubt(student, f"{student} has no grade: {grade.reason}", choices, Hold.UNLESS_ALLOWED)]
    if grade.marks.stale_total is not None and not is_accepted:
        text = f"{student} was given {grade.marks.stale_total:g} for a version that has since changed."
        return [Doubt(student, text, [Choice(Verb.ACCEPTED), _SCORE], Hold.UNLESS_ALLOWED)]
    if reopened := [
        name
        for name, step in grade.steps.items()
        if step.is_open and step.previous and _was_changed(grade, assignment, name)
    ]:
        text = f"{student} has changed work that was marked: {', '.join(_old_mark(grade, name) for name in reopened)}."
        return [Doubt(student, f"{text} Mark it again, or keep the old marks.", [Choice(Verb.KEPT)])]
    if grade.status == "needs_review" and not any(step.previous for step in grade.steps.values()):
        return [Doubt(student, f"{student} needs review: {grade.reason}", [Choice(Verb.ACCEPTED), _SCORE])]
    if _is_blank(assignment, result) and not is_accepted and not any(step.marked for step in grade.steps.values()):
        text = f"{student} handed in a blank notebook, which earns nothing. It may be the wrong copy."
        return [Doubt(student, text, [Choice(Verb.ACCEPTED), Choice(Verb.EXCUSED)])]
    return []


def _is_blank(assignment: Assignment, result: Result) -> bool:
    answers = sum(cell.is_answer for notebook in assignment.notebooks for cell in notebook.cells)
    is_untouched = 0 < answers == len(result.unanswered) and not result.score
    return is_untouched or {step.status for step in result.steps.values()} == {"not_attempted"}


def _was_changed(grade: Grade, assignment: Assignment, step: str) -> bool:
    """Whether a step's mark was reopened by changed work, as opposed to changed points."""
    marks = [grade.marks.get(part.key) for part in assignment.parts if part.step == step]
    return any(mark.is_reopened and not mark.out_of for mark in marks)


def _old_mark(grade: Grade, step: str) -> str:
    return f"{step} (it had {sum((each.score or 0) + each.extra for each in grade.steps[step].previous):g})"


def about_high_marks(assignment: Assignment, grade: Grade, kept: dict[str, float]) -> list[Doubt]:
    """Asks about marks out of range, which the formgrader accepts. `kept` has those that were confirmed."""
    odd = [
        f"{score:g} of {part.points:g} for {part.cell.grade_id}"
        for part in assignment.parts
        if (score := grade.marks.get(part.key).score) is not None
        and not 0 <= score <= part.points
        and kept.get(part.key) != score
        and not grade.steps[part.step].decided
    ]
    text = f"{grade.student} has {' and '.join(odd)}. Correct that, or keep it."
    return [Doubt(grade.student, text, [Choice(Verb.KEPT)], Hold.ALWAYS)] if odd else []


def about_draft(grade: Grade, platform: Platform) -> Doubt:
    text = f"{grade.student} left a draft in {platform.title}, and never submitted it."
    return Doubt(grade.student, text, [Choice(Verb.ACCEPTED), Choice(Verb.IGNORED)], Hold.UNLESS_ALLOWED)


def about_newer_work(grade: Grade, platform: Platform) -> Doubt:
    text = f"{platform.title}'s worksheet shows a later submission from {grade.student} than any download has."
    return Doubt(grade.student, f"{text} Download again.", [Choice(Verb.ACCEPTED)], Hold.UNLESS_ALLOWED)


def about_strangers(record: Record) -> list[Doubt]:
    return [
        Doubt(label, f"'{event.kind}' was decided for {label}, whom today's roster cannot tell. Decide it again.")
        for (label, _), event in record.for_unknown_people.items()
        if event.value is not None
    ]


def about_late_flag(grade: Grade, has_penalty: bool) -> Doubt:
    text = f"The platform marks {grade.student} as late, with no time."
    if not has_penalty:
        free = "That costs nothing until course.toml has percent_per_day under [late]."
        return Doubt(grade.student, f"{text} {free}", [Choice(Verb.LATE, "0")], Hold.NEVER)
    choices = [Choice(Verb.LATE), Choice(Verb.LATE, "0")]
    return Doubt(grade.student, f"{text} [late] days_if_flagged settles all such.", choices, Hold.UNLESS_ALLOWED)


def about_questions(assignment: Assignment, grades: list[Grade], record: Record) -> list[Doubt]:
    doubts = []
    for step in assignment.points:
        parts = [part for part in assignment.parts if part.step == step and not record.ruling_on(step)]
        marks = [(part, grade.marks.get(part.key)) for grade in grades for part in parts]
        if count := sum(mark.out_of not in (0, part.points) for part, mark in marks):
            text = f"{step} is now worth {assignment.points[step]:g}, and has {counted(count, 'mark')} from before."
            fit = all(
                (mark.previous.score or 0) <= part.points for part, mark in marks if mark.out_of and mark.previous
            )
            doubts.append(
                Doubt(step, text, [Choice(Verb.RESCALED), Choice(Verb.KEPT)] if fit else [Choice(Verb.RESCALED)])
            )
    for key in sorted({key for grade in grades for key in grade.marks.unplaced}):
        name = key.partition("/")[2]
        if not record.ruling_on(name):
            text = f"There are marks for {name}, which is no longer a question. They count again if its id comes back."
            doubts.append(Doubt(name, text, [Choice(Verb.DROPPED)]))
    return doubts
