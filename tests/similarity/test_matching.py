import random
import sys
from itertools import combinations

import pytest

from autograder.similarity.fingerprints import blocks_in, given_prints
from autograder.similarity.matching import Work, unusual_matches
from tests.benchmarks.copying import dealt, disguised, drawn
from tests.support import run

ORIGINAL = '''def total(prices, tax):
    """Adds up."""
    sum = 0
    for price in prices:
        sum += round(price * tax)  # Each is rounded.
    print("That makes", sum)
    return sum
'''


def prints(source):
    return [block.prints for block in blocks_in(source)]


def listed(students, given=(), teams=None):
    blocks = [[block for cell in cells for block in blocks_in(cell)] for cells in students]
    works = [Work.of(each, (teams or {}).get(n, str(n))) for n, each in enumerate(blocks)]
    return {(match.first, match.second) for match in unusual_matches(works, given_prints(given))}


@pytest.fixture
def dice():
    return random.Random(1)


@pytest.fixture
def honest(dice):
    return dealt("wrong_answers_3", dice)


@pytest.mark.parametrize(
    "old, new",
    [
        ("sum", "so_far"),
        ("total(prices, tax)", "bill(prices: list, tax: float) -> int"),
        ('"""Adds up."""', "# Mine"),
        ('"That makes"', "f'Total:'"),
        ("(price * tax)", "(\n(price*tax)\n)"),
        ("prices:", "prices"),
        ("return sum\n", "return sum\n%time total([1], 2)\nprint(total([3, 4], 1), 'should be 7')"),
    ],
)
def test_fingerprints_survive(old, new):
    assert prints(ORIGINAL.replace(old, new)) == prints(ORIGINAL)


def test_another_operator_changes_the_fingerprints():
    assert prints(ORIGINAL.replace("*", "/")) != prints(ORIGINAL)


def test_a_function_on_one_line_keeps_its_body():
    assert prints("def f(x): return x + 1") == prints("def f(x):\n    return x + 1")


def test_fingerprints_need_no_matplotlib():
    code = "import sys, autograder.similarity.fingerprints as f; f.blocks_in('a = b'); print(*sys.modules)"
    assert "matplotlib" not in run(sys.executable, "-c", code).stdout


def test_a_disguised_copy_is_the_only_pair(honest, dice):
    assert listed([*honest, disguised(honest[3], dice, edits=3)]) == {(3, len(honest))}


def test_a_partial_copy_is_listed(honest, dice):
    honest[9] = honest[9][:2] + disguised(honest[3][2:], dice)
    assert listed(honest) == {(3, 9)}


def test_every_pair_in_a_group_is_listed(honest, dice):
    honest[1:5] = [disguised(honest[0], dice) for _ in range(4)]
    assert listed(honest) == set(combinations(range(5), 2))


def test_a_copy_is_found_in_a_class_of_two(honest, dice):
    assert listed([honest[0], disguised(honest[0], dice)]) == {(0, 1)}


def test_what_much_of_the_class_shares_is_left_out(honest):
    assert not listed([*honest, *[honest[0]] * 15])


def test_given_code_is_left_out(honest, dice):
    assert not listed([*honest, disguised(honest[0], dice)], given=honest[0])


def test_teammates_are_no_pair(honest):
    assert not listed([honest[0], *honest], teams={0: "team", 1: "team"})


def test_earlier_works_are_no_pair(honest):
    assert not listed([honest[0], *honest], teams={0: None, 1: None})


def test_nearly_blank_work_is_no_pair(honest):
    assert not listed([*honest, [ORIGINAL], [ORIGINAL], [], []])


def test_honest_answers_that_are_much_alike_are_no_pair(dice):
    assert not listed(drawn("bulls_cows", 60, dice))
