"""After any decision, the running site shows what a site started afresh does."""

import pytest

from autograder.gradebook.events import Verb
from autograder.pipeline.decisions import DECISIONS
from tests.pipeline.classes import ROSTER, WRONG, ZONE, attempt, with_team
from tests.support import filled

pytestmark = pytest.mark.slow

DOWNLOAD = {
    attempt("s1001", "2026-09-16-10-00-00"): with_team("Mira Okafor", "Ben Ito"),
    attempt("s1003", "2026-09-12-10-00-00"): filled(),
    attempt("s1003", "2026-09-13-10-00-00"): WRONG,
    attempt("stranger", "2026-09-13-10-00-00"): "{",
}
TYPED = {
    Verb.LATE: ("s1001", "1"),
    Verb.EXTENSION: ("s1001", "2026-09-20"),
    Verb.EXCUSED: ("ben_ito", ""),
    Verb.ACCEPTED: ("ben_ito", ""),
    Verb.TEAM: ("s1001", "none"),
    Verb.SCORE: ("s1001", "12"),
    Verb.COMMENT: ("s1001", "Good."),
    Verb.KEPT: ("s1001", ""),
    Verb.DROPPED: ("style", ""),
    Verb.CREDITED: ("testing", ""),
    Verb.RESCALED: ("reflection", ""),
    Verb.UNAFFECTED: ("reflection", ""),
    Verb.ATTEMPT: ("s1003", "1"),
    Verb.IGNORED: ("s1003#2", ""),
    Verb.IS: ("stranger", "s1005"),
}


def pages(visitor):
    return [visitor.get(f"{visitor.base}/{page}") for page in ("", "student/s1001", "student/s1003")]


def test_every_row_of_the_table_is_tried_below():
    on_cases = {Verb.FAIR, Verb.UNFAIR}  # tests/importer/test_rulings.py tries those.
    assert {decision.verb for decision in DECISIONS} == TYPED.keys() | on_cases


def test_the_site_is_up_to_date_after_each_decision_and_its_undoing(instructor, visit):
    instructor.configure(ZONE, "due = 2026-09-14")
    instructor.grade(DOWNLOAD, ROSTER)
    instructor.mark("s1001", reflection=7)
    (me,) = visit(instructor.out)
    before = pages(me)
    for verb, (subject, value) in TYPED.items():
        me.post(f"{me.base}/decide", subject=subject, verb=verb, value=value)
        (afresh,) = visit(instructor.out)
        assert pages(me) == pages(afresh), verb
        me.post(f"{me.base}/decide", subject=subject, verb=verb, undo="1")
        assert pages(me) == before, verb


def test_excusing_a_teammate_settles_their_doubt(instructor, visit):
    instructor.grade(DOWNLOAD, ROSTER)
    (me,) = visit(instructor.out)
    page = me.post(f"{me.base}/decide", subject="ben_ito", verb="excused")
    assert "is offered the mark" not in page


def test_undoing_the_whole_comment_leaves_a_questions_comment(instructor):
    instructor.grade(DOWNLOAD, ROSTER)
    instructor.decide("s1001", "comment", "On it all.")
    instructor.mark("s1001", comments={"reflection": "On this one."})
    grade = instructor.decide("s1001", "comment", undo=True)["s1001"]
    assert grade.comments == []
    assert grade.steps["reflection"].comments == ["On this one."]
