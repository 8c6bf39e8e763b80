import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from autograder.errors import UserError
from autograder.gradebook import events
from autograder.gradebook.journal import Journal

WORK = events.Work("ana", "attempt-1", content="files")
CELL = events.MarkedCell("ana", "attempt-1", question="one/why", answer="text", out_of=2)
SLOT = events.RubricSlot("one/why", ("item-1",))
EXAMPLES = [
    events.Undo([1, 2]),
    events.Owner(WORK, "Ana Li (s1)"),
    events.Moved(WORK, "Ana Li (s1)"),
    events.Ignored(WORK, True),
    events.ChosenAttempt(WORK, ["files", "other files"]),
    events.Late(WORK, 0),
    events.Late(WORK, None),
    events.Extension(events.Work(person="Ana Li (s1)"), "2026-09-20T23:59:59+00:00"),
    events.Excused(WORK, True),
    events.Team(WORK, []),
    events.Accepted(WORK, True, {"one/test": "code"}),
    events.KeptMarks(WORK, events.KeptDetails(3, {"one/why": 5})),
    events.WholeScore(WORK, 12.5),
    events.WholeComment(WORK, "On it all."),
    events.Score(CELL, 1.5, ("item-1",)),
    events.ExtraCredit(CELL, 0.5),
    events.Comment(CELL, "On one cell."),
    events.Ruling(events.WholeQuestion("why", 2), "dropped"),
    events.NewPoints(events.WholeQuestion("why", 4), "rescaled"),
    events.NewData(events.WholeQuestion("why", 4), "unaffected", ("files",)),
    events.ItemEdit(SLOT, (-0.5, "No reason.")),
    events.ItemCopy(SLOT, (1, "Right.")),
]


@pytest.fixture
def journal(tmp_path):
    return Journal(tmp_path / "journal.db", "ps1")


@pytest.mark.parametrize("event", EXAMPLES, ids=lambda event: type(event).__name__)
def test_an_event_comes_back_as_it_was_added(journal, event):
    journal.add([event], "Kim")
    (stored,) = journal.events()
    assert replace(stored, time="") == replace(event, who="Kim", number=1)


def test_each_assignment_sees_only_its_own_events(journal):
    replace(journal, id="ps2").add([events.Late(WORK, 1)])
    assert journal.events() == []


@pytest.mark.parametrize("row", [{"kind": "unheard of"}, {"kind": "late", "value": "soon"}, ["late"]])
def test_a_row_that_is_no_event_is_refused_and_not_skipped(journal, row):
    journal.add([events.Late(WORK, 1)])
    with closing(sqlite3.connect(journal.path)) as database, database:
        database.execute("UPDATE entries SET json = ?", [json.dumps(row)])
    with pytest.raises(UserError, match="journal.db is damaged"):
        journal.events()
