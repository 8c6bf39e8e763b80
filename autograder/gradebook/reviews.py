"""What of an automatic result needs the instructor's review, and how much of that they have accepted."""

from dataclasses import replace

from autograder.course.assignment import Assignment
from autograder.files import digest
from autograder.gradebook.answers import NO_ANSWER
from autograder.gradebook.events import Accepted, StudentEvent
from autograder.gradebook.grades import Grade
from autograder.gradebook.marks import CurrentWork
from autograder.gradebook.record import latest
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.results import Result

WHOLE = ""  # The key that stands for the whole submission, among cells' keys.


def whole_doubts(result: Result) -> list[str]:
    """Returns why the submission as a whole needs review, such as that it may be the wrong file."""
    is_about_steps = any(step.status == "needs_review" for step in result.steps.values())
    # An older record has no `doubts`, and its reason is the first note.
    return result.doubts or (result.notes[:1] if result.status == "needs_review" and not is_about_steps else [])


def under_review(submission: StoredSubmission, grade: Grade, assignment: Assignment) -> dict[str, str]:
    """Returns, by key, the digest of all that `accepted` would settle now."""
    result, reviewed = submission.result or Result("graded", {}), {}
    for part in (part for part in assignment.parts if part.kind != "manual" and part.step in result.steps):
        if result.steps[part.step].status == "needs_review" or grade.marks.get(part.key).is_reopened:
            reviewed[part.key] = submission.answers.get(part.key, "")
    return reviewed | ({WHOLE: _code_digest(submission, assignment)} if whole_doubts(result) else {})


def accepted_keys(events: list[StudentEvent], work: CurrentWork) -> set[str]:
    """Returns the keys whose review has been accepted, for this attempt or for the same code in an earlier one."""
    keys = set()
    for event in filter(None, [latest(events, Accepted, work.content), latest(events, Accepted)]):
        content = event.subject.content
        if event.reviewed is None and content == work.content:
            return {WHOLE, *work.assignment.parts_by_key}
        reviewed = dict(event.reviewed or {})
        whole = reviewed.pop(WHOLE, None)
        if whole and (content == work.content or whole == _code_digest(work.submission, work.assignment)):
            keys.add(WHOLE)
        keys |= {key for key, answer in reviewed.items() if work.is_same(key, replace(event.subject, answer=answer))}
    return keys


def _code_digest(submission: StoredSubmission, assignment: Assignment) -> str:
    """Hashes the code that was judged, or all of the answers if there is none."""
    answers = [submission.answers.get(part.key) for part in assignment.parts if part.kind != "manual"]
    if set(answers) <= {None, NO_ANSWER}:
        answers = [*submission.answers.values()] or [submission.attempt]
    return digest(answers, whole_doubts(submission.result) if submission.result else [])
