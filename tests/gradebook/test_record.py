from dataclasses import replace

from autograder.gradebook.events import Late, MarkedCell, Ruling, Score, Undo, WholeQuestion, Work
from autograder.gradebook.record import Record, value_of

WORK = Work("ana", "attempt-1", content="files")
CELL = MarkedCell("ana", "attempt-1", question="one/why")


def record_of(*events):
    return Record([replace(event, number=number) for number, event in enumerate(events, 1)], {}, None)


def days_late(record, content=None):
    return value_of(record.on_attempts(["attempt-1"]), Late, content)


def test_a_later_decision_replaces_an_earlier_one():
    record = record_of(Late(WORK, 1), Late(WORK, 0))
    assert days_late(record) == 0


def test_a_decision_that_is_taken_back_leaves_none():
    record = record_of(Late(WORK, 1), Late(WORK, 2), Late(WORK, None))
    assert days_late(record) is None


def test_an_undone_event_gives_way_to_the_one_before():
    record = record_of(Late(WORK, 1), Late(WORK, 2), Undo([2]))
    assert days_late(record) == 1


def test_a_decision_holds_only_for_the_files_that_it_was_made_for():
    record = record_of(Late(WORK, 1))
    assert days_late(record, "other files") is None


def test_a_question_has_one_ruling_at_a_time():
    record = record_of(Ruling(WholeQuestion("why"), "dropped"), Ruling(WholeQuestion("why"), "credited"))
    assert record.ruling_on("why") == "credited"


def test_it_knows_who_has_marked_the_same_cell_since():
    other = replace(CELL, question="one/how")
    record = record_of(Score(CELL, 1, who="Kim"), Score(other, 2, who="Lou"), Score(CELL, 0, who="Max"))
    assert record.who_marked_since([1]) == "Max"
    assert record.who_marked_since([2]) == ""
