from collections import defaultdict
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.games.rules import PRESETS, Feedback, Rules, RulesError, score
from autograder.games.solver import can_solve, full_field, least_information_left
from autograder.games.widgets.breaker_board import Breaker

KNUTHS_RULE = max  # The cost of a guess is its largest group of codes.


def game_lengths(field, cost, turn=1):
    guess = field.best_guess(cost)
    answers = defaultdict(list)
    for code in field.codes:
        answers[score(code, guess)].append(code)
    for feedback, codes in answers.items():
        yield from [turn] if codes == [guess] else game_lengths(field.after(guess, feedback), cost, turn + 1)


@pytest.mark.parametrize(
    ("preset", "cost", "games", "total"),
    [("course", least_information_left, 360, 1450), ("mastermind", KNUTHS_RULE, 1296, 5801)],
)
def test_the_solver_reaches_the_known_totals(preset, cost, games, total):
    lengths = list(game_lengths(full_field(PRESETS[preset]), cost))
    assert len(lengths) == games
    assert sum(lengths) == total
    assert max(lengths) == 5


def pairs(symbols, length):
    code = st.text(symbols, min_size=length, max_size=length)
    return st.tuples(code, code)


@given(st.integers(1, 6).flatmap(lambda length: pairs("ABCD", length)))
def test_the_scorer_agrees_with_brute_force(pair):
    secret, guess = pair
    aligned = [sum(a == b for a, b in zip(secret, order, strict=True)) for order in permutations(guess)]
    assert score(secret, guess) == Feedback(aligned[0], max(aligned) - aligned[0], len(secret) - max(aligned))


@given(pairs("123456", 4))
def test_the_field_keeps_exactly_the_codes_that_fit(pair):
    field, feedback = full_field(PRESETS["mastermind"]), score(*pair)
    narrowed = field.after(pair[1], feedback)
    assert narrowed.codes == [code for code in field.codes if score(code, pair[1]) == feedback]


def test_a_large_game_is_solved_by_sampling():
    game = Breaker(Rules("0123456789", 5))
    while game.guess:
        feedback = score("90817", game.guess)
        game.answer(feedback.bulls, feedback.cows)
    assert game.won
    assert game.history[-1][0] == "90817"


def test_the_largest_game_is_declined():
    assert not can_solve(Rules("0123456789", 9))


def test_a_contradiction_is_noticed_and_traced_to_the_wrong_answer():
    game = Breaker(PRESETS["course"])
    game.answer(0, 4)
    while game.guess:
        feedback = score("5612", game.guess)
        game.answer(feedback.bulls, feedback.cows)
    assert game.contradicted
    assert not game.won
    assert game.corrections("5612") == {0: Feedback(0, 2, 2)}
    game.undo()
    assert not game.contradicted
    with pytest.raises(RulesError, match="at most 4"):
        game.answer(3, 2)
