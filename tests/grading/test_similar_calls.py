"""Calls that are made up from examples keep what holds in all of those."""

import pytest

from autograder.grading.similar_calls.calls import similar_calls
from autograder.grading.similar_calls.clues import Clues, clues_in
from autograder.notebooks.cells import Cell

SEARCHES = [(42, (-5, 1, 3, 5, 7, 10)), (5, [1, 5, 10]), (3, (1, 5, 10))]
PEOPLE = [([("F", 19)],), ([("M", 35), ("F", 18), ("M", 23), ("F", 20)],), ([("M", 30), ("F", 17)],)]


@pytest.mark.parametrize(
    ("examples", "holds"),
    [
        (SEARCHES, lambda x, items: list(items) == sorted(items)),
        (PEOPLE, lambda people: len({age for _, age in people}) == len(people)),
        (PEOPLE, lambda people: {gender for gender, _ in people} <= {"F", "M"}),
        ([([9, 4, 9], 2), ([7, 1, 8, 3], 3)], lambda items, k: 0 <= k <= len(items)),
        ([([1, 7], [4, 4]), ([3, 1, 2], [9, 0, 5])], lambda one, other: len(one) == len(other)),
        ([([[1, 2], [3, 4]],), ([[5]],)], lambda grid: all(len(row) == len(grid) for row in grid)),
        ([("2020-01-15",), ("1999-12-03",)], lambda date: list(map(len, date.split("-"))) == [4, 2, 2]),
        ([(5,), (12,)], lambda number: type(number) is int and number >= 0),
    ],
)
def test_what_holds_in_all_examples_holds_in_all_calls(examples, holds):
    calls = similar_calls(examples, Clues(), 100)
    assert len(calls) > 10
    assert [call for call in calls if not holds(*call)] == []


def test_a_counting_example_does_not_mean_that_lists_are_sorted():
    calls = similar_calls([([1, 2, 3, 4, 5],)], Clues(), 50)
    assert any(items != sorted(items) for (items,) in calls)


def test_the_edges_are_among_the_calls():
    sizes = {len(items) for _, items in similar_calls(SEARCHES, Clues(), 100)}
    assert {0, 1} <= sizes


def test_the_solutions_own_boundaries_are_tried():
    (solution,) = Cell("def is_adult(age):\n    return age >= 18").statements
    calls = similar_calls([(5,), (40,)], clues_in(solution), 40)
    assert {(17,), (18,)} <= set(calls)


def test_a_task_that_rules_out_empty_lists_gets_none():
    calls = similar_calls([([3, 1],)], clues_in(None, "Given a non-empty list"), 100)
    assert ([],) not in calls


def test_the_calls_are_the_same_every_time():
    first, second = (similar_calls(PEOPLE, Clues(), 30) for _ in range(2))
    assert first == second
