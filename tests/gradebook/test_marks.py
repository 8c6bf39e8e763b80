"""Which marks stand, from events alone: no notebook is graded here."""

from dataclasses import replace
from pathlib import Path

from autograder.gradebook.attempts import Attempt, History
from autograder.gradebook.events import Comment, ItemEdit, MarkedCell, RubricSlot, Score, WholeComment
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.marked_work import WorkComparer
from autograder.gradebook.marks import CurrentWork, standing_marks
from autograder.gradebook.rubric import Rubrics
from autograder.gradebook.submissions import StoredFile, StoredSubmission
from autograder.platforms.base import plain_origin
from tests.gradebook.test_record import record_of
from tests.support import assignment

KEY = "bulls_cows/reflection"
FIRST, SECOND = (Attempt(plain_origin("ana"), [StoredFile("a.ipynb", f"{name}/a.ipynb")]) for name in ("1", "2"))
HISTORY = History(FIRST.origin, [FIRST, SECOND], SECOND, {FIRST.id, SECOND.id})
MARKED = MarkedCell("ana", FIRST.id, content=FIRST.content, answer="first thoughts", question=KEY, out_of=3)


def marks_for(answer, *events):
    """The marks on the second attempt, whose reflection has this digest."""
    submission = StoredSubmission(SECOND.origin, SECOND.files, answers={KEY: answer})
    work = CurrentWork(
        assignment(), SECOND.content, submission, WorkComparer(assignment(), OutputFolder(Path(), "none"), [])
    )
    return standing_marks(HISTORY, work, Rubrics({}, record_of(*events)))


def test_a_mark_stands_for_the_same_answer_in_a_later_attempt():
    mark = marks_for("first thoughts", Score(MARKED, 2)).get(KEY)
    assert mark.score == 2


def test_a_mark_is_reopened_by_another_answer_and_offered_again():
    mark = marks_for("second thoughts", Score(MARKED, 2), Comment(MARKED, "Why?")).get(KEY)
    assert mark.score is None
    assert mark.is_reopened
    assert mark.previous.score == 2
    assert mark.previous.comment == "Why?"


def test_a_mark_is_reopened_when_its_question_is_worth_less():
    mark = marks_for("first thoughts", Score(replace(MARKED, out_of=5), 2)).get(KEY)
    assert mark.is_reopened


def test_a_mark_follows_a_change_to_its_rubric_item():
    slot = RubricSlot(KEY, ("vague",))
    events = [ItemEdit(slot, (-1, "Vague.")), Score(MARKED, 2, ("vague",)), ItemEdit(slot, (-0.5, "Vague."))]
    mark = marks_for("first thoughts", *events).get(KEY)
    assert mark.score == 2.5


def test_each_marker_has_a_comment_of_their_own_on_the_whole_submission():
    said = [("Kim", "First."), ("Lou", "Second."), ("Kim", "Corrected."), ("Max", "Third."), ("Max", None)]
    marks = marks_for("", *(WholeComment(HISTORY.work, text, who=who) for who, text in said))
    assert marks.comments == ["Corrected.", "Second."]


def test_a_comment_on_the_whole_submission_is_apart_from_those_on_cells():
    marks = marks_for("first thoughts", WholeComment(HISTORY.work, "Neat."), Comment(MARKED, "Why?"))
    assert marks.comments == ["Neat."]
    assert marks.get(KEY).comment == "Why?"
