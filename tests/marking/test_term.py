"""The total in the term's table."""

from types import SimpleNamespace

import pytest

from autograder.reports.term import GradedAssignment, term_rows


def graded(id, most, score, weight=None, **state):
    """An assignment that Ana has handed in, unless her score is None."""
    fields = {"roster_id": "", "ignored": False, "excused": False, "is_final": True, "doubts": []} | state
    ana = SimpleNamespace(student="ana", name="Ana", score=score, max_score=most, **fields)
    return GradedAssignment(SimpleNamespace(id=id, max_score=most), [] if score is None else [ana], [], [], weight)


@pytest.mark.parametrize(
    ("term", "total"),
    [
        ([graded("a", 10, 10), graded("b", 30, 15)], 62.5),
        ([graded("a", 10, 10, weight=3), graded("b", 30, 15)], 87.5),
        ([graded("a", 10, 10, weight=0), graded("b", 30, 15)], 50),
        ([graded("a", 10, 10), graded("b", 30, 15, excused=True)], 100),
        ([graded("a", 10, 10), graded("b", 30, None)], 25),
        ([graded("a", 10, 10, excused=True)], None),
        ([graded("a", 0, 0)], None),
    ],
    ids=["by points", "by weight", "practice", "excused", "missing", "all excused", "no points"],
)
def test_the_total(term, total):
    (row,) = term_rows(term)
    assert row.total == total


def test_unfinished_marking_leaves_the_total_not_final():
    (row,) = term_rows([graded("a", 10, 10), graded("b", 30, 15, is_final=False)])
    assert not row.is_final
