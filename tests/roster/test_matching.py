"""Whose a file is. All names are made up."""

import pytest
from pydantic import TypeAdapter

from autograder.dates import read_time
from autograder.notebooks.cells import Cell
from autograder.platforms import read_roster
from autograder.platforms.base import Origin, plain_origin
from autograder.roster.matcher import Matcher
from autograder.roster.names import Names, read_names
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
    assert [person.ids[0] for person in match.people] == ids
    assert bool(match.problem) == (len(ids) != 1)


@pytest.mark.parametrize(
    ("label", "line", "name"),
    [("Untitled3", "Bo Chen and Mira Okafor", "Bo Chen"), ("smith", "Jordan Smith", "Jordan Smith")],
)
def test_the_names_inside_a_notebook_are_evidence_too(label, line, name):
    match = fits(label, [line])
    assert [person.name for person in match.people] == [name]


def test_another_name_inside_a_file_is_a_tie():
    match = fits("Jordan Smith", ["Bo Chen"])
    assert "The file's name and the name inside it differ" in match.problem


@pytest.mark.parametrize(
    ("origin", "table", "advice"),
    [
        (Origin("anon_x7", "", "canvas", ["x7"]), TABLE, "anonymous"),
        (Origin("Bo_Chen_3", "Bo Chen", "brightspace"), "OrgDefinedId,Username\n#700,#bc1", "this roster has none"),
        (Origin("Participant_7", "Participant", "moodle", ["7"]), TABLE, "blind marking"),
    ],
)
def test_a_roster_that_cannot_match_says_why(origin, table, advice):
    match = fits(origin, table=table)
    assert advice in match.problem


CLASS = "Name,ID\nPriya Raman,u1\nLi Na,u2\nDo Minh Anh,u3\nHe Wei,u4\nWill Test,u5\nKim On,u6\nOmar Haddad,rock"
ROSTER = read_roster(parse_sheet("a.csv", CLASS.encode()))
MATCHER = Matcher(ROSTER, Vocabulary([]), [])


def owners(names):
    return [person.name for person in MATCHER.match(plain_origin("Untitled"), names, None).people]


def priyas_team(names):
    return [person.name for person in MATCHER.team_of(plain_origin("u1"), ROSTER.people[0], names)[0]]


@pytest.mark.parametrize("name", ["Li Na", "Do Minh Anh", "He Wei", "Will Test", "Kim On"])
@pytest.mark.parametrize("line", ["{}", "Name: {}", "# Lab 2 - {}", "By {}", "Members:\n1. {}"])
def test_the_roster_decides_what_is_a_name(line, name):
    names = read_names([Cell(line.format(name), "markdown")])
    assert owners(names) == [name]


@pytest.mark.parametrize("name", ["Li Na", "Will Test", "Kim On"])
def test_a_partner_is_a_teammate_but_not_the_owner(name):
    names = read_names([Cell(f"# Partner: {name}")])
    assert priyas_team(names) == [name]
    assert owners(names) == []


@pytest.mark.parametrize("id", ["title", "bu-team"])
@pytest.mark.parametrize(
    "source",
    [
        "Thanks to Omar Haddad for the hint",
        "Many thanks, Omar Haddad!",
        "## Special thanks\n\nOmar Haddad",
        "I got advice from\n- Omar Haddad\n- He Wei",
        "Collaborators\n\n* Omar Haddad\n\n* He Wei",
        "Name: Priya Raman, with help from Omar Haddad",
        "Priya Raman (thanks Omar Haddad)",
        "Reviewed by Omar Haddad",
        "Instructor: Omar Haddad",
        "Office hours: Omar Haddad",
        "Omar Haddad (TA)",
        "Omar Haddad - Lecturer",
        "Omar Haddad Was Here",
    ],
)
def test_thanks_and_staff_make_nobody_a_teammate(source, id):
    names = read_names([Cell(source, "markdown", id)])
    assert priyas_team(names) == []


@pytest.mark.parametrize("comment", ["will test", "Will test later", "Rock, Paper, Scissors"])
def test_a_comment_that_resembles_a_name_gives_no_owner(comment):
    names = read_names([Cell(f"# {comment}\nx = 1")])
    assert owners(names) == []


def test_names_from_a_journal_without_candidates_still_count():
    names = TypeAdapter(Names).validate_json('{"given": [], "possible": ["He Wei CSE"], "partners": []}')
    assert owners(names) == ["He Wei"]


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
