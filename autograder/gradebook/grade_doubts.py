"""What is doubtful about a grade or a question, and the decisions that settle it."""

from autograder.course.assignment import Assignment
from autograder.gradebook.case_rulings import waits_only_on_cases
from autograder.gradebook.doubts import Choice, Doubt, Hold
from autograder.gradebook.events import Verb
from autograder.gradebook.grades import Grade, StepGrade
from autograder.gradebook.marks import Cause
from autograder.gradebook.record import Record
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.results import Result
from autograder.platforms.base import Platform
from autograder.programs import quoted
from autograder.text import counted

_SCORE = Choice(Verb.SCORE)


def about_result(
    assignment: Assignment, grade: Grade, submission: StoredSubmission, unsettled: list[str], is_accepted: bool
) -> list[Doubt]:
    """Returns the doubts about one student's score. `unsettled` are the reasons to review the whole submission."""
    student, result = grade.student, submission.result
    if result is None:
        text = f"{student} has not been graded. Run `autograder grade {quoted(assignment.id)}`."
        return [Doubt(student, text, [], Hold.ALWAYS)]
    if grade.teammate_of or grade.excused:
        return []
    if grade.whole_score is not None:
        return _about_whole_score(grade, grade.whole_score)
    if grade.status == "unreadable":
        others = [Choice(Verb.ATTEMPT, str(n)) for n, line in enumerate(grade.attempts, 1) if not line.counts][-3:]
        choices = [_SCORE, *others, Choice(Verb.EXCUSED), Choice(Verb.IGNORED)]
        return [Doubt(student, f"{student} has no grade: {grade.reason}", choices, Hold.UNLESS_ALLOWED)]
    doubts, review = [], [Choice(Verb.ACCEPTED), _SCORE]
    if unsettled:
        doubts.append(Doubt(student, f"{student} needs review: {' '.join(unsettled)} {_price(grade)}", review))
    if submission.hit_clock_under_load and not is_accepted:
        text = f"{student} hit a time limit while other programs kept this machine busy. Grade again when it is quiet."
        doubts.append(Doubt(student, text, [Choice(Verb.ACCEPTED)], Hold.UNLESS_ALLOWED))
    if grade.marks.stale_whole_score is not None and not is_accepted:
        text = f"{student} was given {grade.marks.stale_whole_score:g} for a version that has since changed."
        doubts.append(Doubt(student, text, review, Hold.UNLESS_ALLOWED))
    if reopened := [name for name, step in grade.steps.items() if step.is_open and _is_reopened(step, Cause.WORK)]:
        old_marks = ", ".join(_old_mark(assignment, grade, name) for name in reopened)
        text = f"{student} has changed work that was marked: {old_marks}."
        doubts.append(Doubt(student, f"{text} Mark it again, or keep the old marks.", [Choice(Verb.KEPT)]))
    unclear = [name for name, step in grade.steps.items() if step.status == "needs_review" and not step.previous]
    unclear = [name for name in unclear if not waits_only_on_cases(grade.steps[name])]  # Those are asked once for all.
    if unclear := [name for name in unclear if name in result.steps]:  # A new step needs grading, and no review.
        doubts.append(_about_review(assignment, grade, unclear))
    was_looked_at = is_accepted or any(step.marked for step in grade.steps.values())
    if not doubts and not was_looked_at and _is_blank(assignment, result):
        text = f"{student} handed in a blank notebook, which earns nothing. It may be the wrong copy."
        doubts.append(Doubt(student, text, [Choice(Verb.ACCEPTED), Choice(Verb.EXCUSED)]))
    return doubts


def _price(grade: Grade) -> str:
    return f"Accepting leaves it at {grade.raw_score:g} of {grade.max_score:g} so far."


def _about_review(assignment: Assignment, grade: Grade, names: list[str]) -> Doubt:
    steps, titles = [grade.steps[name] for name in names], [f"“{assignment.step_titles[name]}”" for name in names]
    earned, most = sum(step.score for step in steps), sum(step.max_score for step in steps)
    text = (
        f"{grade.student} needs review: {', '.join(titles)} could not be judged automatically. "
        f"Accepting gives {earned:g} of those {most:g} points."
    )
    return Doubt(grade.student, text, [Choice(Verb.ACCEPTED), _SCORE], steps=names, told=steps[0].message)


def _about_whole_score(grade: Grade, score: float) -> list[Doubt]:
    start = f"{grade.student} has one score of {score:g} for the whole submission"
    if score > grade.max_score:
        return [Doubt(grade.student, f"{start}, which is now worth {grade.max_score:g}.", [_SCORE], Hold.ALWAYS)]
    if grade.marks.is_marked_since_whole_score:
        text = f"{start}, so the marks given since then do not count. Give it again, or undo it."
        return [Doubt(grade.student, text, [_SCORE])]
    return []


def _is_blank(assignment: Assignment, result: Result) -> bool:
    answers = sum(cell.is_answer for notebook in assignment.notebooks for cell in notebook.cells)
    is_untouched = 0 < answers == len(result.unanswered) and not result.score
    return is_untouched or {step.status for step in result.steps.values()} == {"not_attempted"}


def _is_reopened(step: StepGrade, cause: Cause) -> bool:
    return any(old.cause is cause and (old.score is not None or old.extra) for old in step.previous)


def _old_mark(assignment: Assignment, grade: Grade, step: str) -> str:
    points = sum((each.score or 0) + each.extra for each in grade.steps[step].previous)
    return f"“{assignment.step_titles[step]}” (it had {points:g})"


def about_high_marks(assignment: Assignment, grade: Grade, kept: dict[str, float]) -> list[Doubt]:
    """Asks about marks out of range, which the formgrader accepts. `kept` has those that were confirmed."""
    odd = [
        f"{score:g} of {part.points:g} for “{assignment.titles[part.key]}”"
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


def about_overruled_extension(grade: Grade) -> Doubt:
    text = (
        f"{grade.student} has an extension, but still counts as {counted(grade.late_days, 'day')} late, as you decided."
    )
    return Doubt(grade.student, text, [Choice(Verb.LATE, "0"), Choice(Verb.LATE)], Hold.UNLESS_ALLOWED)


def about_questions(assignment: Assignment, grades: list[Grade], record: Record) -> list[Doubt]:
    doubts = []
    for step, points in assignment.points.items():
        title = f"“{assignment.step_titles[step]}”"
        parts = [part for part in assignment.parts if part.step == step and not record.ruling_on(step)]
        marks = [(part, grade.marks.get(part.key)) for grade in grades for part in parts]
        if count := sum(mark.out_of not in (0, part.points) for part, mark in marks):
            text = f"{title} is now worth {points:g}, and has {counted(count, 'mark')} from before."
            earlier = [(mark.previous.score or 0, part.points) for part, mark in marks if mark.out_of and mark.previous]
            keeping = [Choice(Verb.KEPT)] if all(score <= most for score, most in earlier) else []
            doubts.append(Doubt(step, text, [Choice(Verb.RESCALED), *keeping]))
        if count := sum(grade.steps[step].is_open and _is_reopened(grade.steps[step], Cause.DATA) for grade in grades):
            text = f"Data or given code that {title} uses has changed, which reopens {counted(count, 'mark')}."
            doubts.append(Doubt(step, f"{text} Mark it again, or keep the marks.", [Choice(Verb.UNAFFECTED)]))
    for key in sorted({key for grade in grades for key in grade.marks.unplaced}):
        name = key.partition("/")[2]
        if not record.ruling_on(name):
            text = f"There are marks for {name}, which is no longer a question. They count again if its id comes back."
            doubts.append(Doubt(name, text, [Choice(Verb.DROPPED)]))
    return doubts
