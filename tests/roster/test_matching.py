"""Whose a file is. All names are made up."""

import pytest

from autograder.dates import read_time
from autograder.platforms import read_roster
from autograder.platforms.base import Origin, plain_origin
from autograder.roster.matcher import Matcher, Names
from autograder.sheets import parse_sheet
from autograder.words import Vocabulary

TABLE = """Name,Username,Email
Jordan Smith,js44,js44@x.edu
Taylor Smith,ts7001,smith@x.edu
Bo Chen,chen,bc@x.edu
Mira Okafor,mira-o,mokafor@x.edu
Ana Li,a1001,
Ana Li,a1002,
Ana Li Wong,alw,
"""


def fits(origin, given=(), table=TABLE):
    matcher = Matcher(read_roster(parse_sheet("a.csv", table.encode())), Vocabulary(["bulls_cows"]), [])
    return matcher.match(plain_origin(origin) if isinstance(origin, str) else origin, Names(list(given)), None)


@pytest.mark.parametrize(
    ("label", "ids"),
    [
        ("Copy of bulls_cows - Jordan Smith", ["js44"]),
        ("JordanSmith_final", ["js44"]),
        ("smith", ["js44", "ts7001"]),
        ("mei-chen", []),
        ("chen", ["chen"]),
        ("lab-1-mira-o", ["mira-o"]),
        ("hw3_alw (2)", ["alw"]),
        ("mokafor guessing", ["mira-o"]),
        ("Ana Li Wong", ["alw"]),
        ("Ana Li", ["a1001", "a1002"]),
        ("Ana Li a1002", ["a1002"]),
        ("Jordan Smith ts7001", ["js44", "ts7001"]),
        ("bulls_cows", []),
    ],
)
def test_a_full_name_beats_a_fragment_and_a_conflict_is_a_tie(label, ids):
    match = fits(label)
    assert [person.ids[0] for person in match.people] == ids and (not match.problem) == (len(ids) == 1)


def test_the_names_inside_a_notebook_are_evidence_too():
    assert [person.name for person in fits("Untitled3", ["Bo Chen and Mira Okafor"]).people] == ["Bo Chen"]
    assert [person.name for person in fits("smith", ["Jordan Smith"]).people] == ["Jordan Smith"]
    assert "The file's name and the name inside it differ" in fits("Jordan Smith", ["Bo Chen"]).problem


def test_a_roster_that_cannot_match_says_why():
    assert "anonymous" in fits(Origin("anon_x7", "", "canvas", ["x7"])).problem
    brightspace = Origin("Bo_Chen_3", "Bo Chen", "brightspace")
    assert "this roster has none" in fits(brightspace, table="OrgDefinedId,Username\n#700,#bc1").problem


@pytest.mark.parametrize(
    "text",
    [
        "Oct 2, 2026 210 PM",
        "okt 2, 2026 1410",
        "2 oct. 2026 14h10",
        "Friday, 2 October 2026, 2:10 PM",
        "Freitag, 2. Oktober 2026, 14:10",
        "viernes, 2 de octubre de 2026, 2:10 p. m.",
    ],
)
def test_times_are_read_in_the_users_language(text):
    assert read_time(text) == "2026-10-02T14:10:00"
