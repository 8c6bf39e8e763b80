"""One slip costs once: a fifth of one step, whatever else it kept from running."""

import pytest

from autograder.sandbox.harness_client import OutOfTime
from tests.support import filled

FULL = {"bulls_cows": 22, "warmer_colder": 10}
ASK = "    secret = random"


@pytest.mark.parametrize(
    ("id", "cell", "old", "new", "step", "cost", "says"),
    [
        ("bulls_cows", "bulls_cows", "def bulls_cows", "def bulls_cows_play", "bulls_cows", 1, "`bulls_cows_play`"),
        ("bulls_cows", "bulls_cows", "get_guess()", "get_guess", "bulls_cows", 1, "without brackets"),
        ("bulls_cows", "bulls_cows", "(secret, guess)", "(secert, guess)", "bulls_cows", 1, "meant for `secret`"),
        ("bulls_cows", "count_bulls", "bulls += 1", "bulls ++", "count_bulls", 0.4, "no `++`"),
        ("bulls_cows", "get_guess", '"Your guess: "', '"Your guess: ', "get_guess", 0.8, "quote"),
        ("warmer_colder", "game", "guess > 100", "> 100", "bounds", 0.4, "name `guess` on both sides"),
        ("warmer_colder", "game", "while True:", "while True:\nwhile True:", "bounds", 0.4, "twice"),
        ("warmer_colder", "game", "[-2]", "[-2", "bounds", 0.4, "never closed"),
        ("warmer_colder", "secret", "secret = ", "", "secret", 0.2, "nothing keeps it"),
    ],
)
def test_a_slip_costs_a_fifth_of_one_step(grade, id, cell, old, new, step, cost, says):
    result = grade(filled(id, edit={cell: [old, new]}), id)

    assert result.score == pytest.approx(FULL[id] - cost)
    assert result.steps[step].status == "failed"
    assert says in result.steps[step].message


def test_a_fault_behind_a_slip_costs_its_own_marks_too(grade):
    edits = ["range(6):", "range(5)"]

    step = grade(filled(edit={"bulls_cows": edits})).steps["bulls_cows"]

    assert step.score == 3
    assert step.mistakes == ["syntax-error", "wrong-guess-limit"]


def test_an_off_by_one_in_a_script_costs_a_share_of_its_step(grade):
    result = grade(filled("warmer_colder", edit={"game": ["guess > 100", "guess >= 100"]}), "warmer_colder")

    assert result.score == 9.5


@pytest.mark.parametrize("question", ["¿Cómo te llamas? ", "Как тебя зовут? ", "Bereit? (j/n) "])
def test_a_question_before_the_game_is_free_in_any_language(grade, question):
    result = grade(filled(edit={"bulls_cows": [ASK, f"    player = input({question!r})\n{ASK}"]}))

    assert result.score == FULL["bulls_cows"]


def test_a_first_guess_that_is_thrown_away_is_not_taken_for_a_side_question(grade):
    result = grade(filled(edit={"bulls_cows": [ASK, f"    guess = input('Tu intento: ')\n{ASK}"]}))

    assert result.steps["bulls_cows"].status == "needs_review"


def test_advice_whose_edit_only_makes_another_error_is_not_given(grade):
    source = "def get_guess():\n    text = input()\n    while len(text) != 4:\n        pass\n    return list(text)"

    step = grade(filled(cells={"get_guess": source})).steps["get_guess"]

    assert "stands above the loop" in step.message
    assert "`int()`" not in step.message


@pytest.mark.parametrize(
    "edits",
    [
        ["range(6):", "range(6)", "== secret:", "== secret"],
        ["range(6):", "range(6)", "(secret, guess)", "(secert, guess)"],
        ["def bulls_cows", "def bulls_cows_play", "get_guess()", "get_guess"],
    ],
)
def test_two_slips_in_one_function_cost_two_fifths(grade, edits):
    step = grade(filled(edit={"bulls_cows": edits})).steps["bulls_cows"]

    assert (step.score, step.slips) == (3, 2)


@pytest.mark.parametrize(
    ("id", "cell", "old", "new"),
    [
        ("bulls_cows", "bulls_cows", "secret = random.sample(range(1, 7), 4)", "pass"),
        ("bulls_cows", "bulls_cows", "response(secret, guess)", "feedback"),
        ("warmer_colder", "game", "len(guesses))", "attempts)"),
    ],
)
def test_work_that_is_missing_is_no_slip(grade, id, cell, old, new):
    steps = grade(filled(id, edit={cell: [old, new]}), id).steps.values()

    assert not any(step.slips for step in steps)
    assert not any("nothing keeps it" in step.message or "needs quotes" in step.message for step in steps)


def test_time_that_runs_out_during_the_help_costs_no_mark(grade, monkeypatch):
    def run_out(*_):
        raise OutOfTime

    monkeypatch.setattr("autograder.tutor.mending.is_confirmed", run_out)

    assert grade(filled(edit={"count_bulls": ["bulls += 1", "bulls ++"]})).score == 21.6


def test_an_expression_too_deep_to_guess_at_is_graded_as_it_is(grade):
    result = grade(filled(edit={"count_cows": ["return ", f"return ({' + '.join(['str(1)'] * 400)}).lower + "]}))

    assert result.steps["count_bulls"].status == "passed"


@pytest.mark.parametrize("question", ["¿Cómo te llamas? ", "What should I call you? "])
def test_a_script_may_greet_its_player_first(grade, question):
    greeting = f"player = input({question!r})\nprint('Hola', player)\nwhile True:"

    assert grade(filled("warmer_colder", edit={"game": ["while True:", greeting]}), "warmer_colder").score == 10


def test_an_unclear_question_holds_every_step_that_it_upsets(grade):
    asking = "age = int(input('How old are you? '))\nprint('You are', age)\nwhile True:"

    steps = grade(filled("warmer_colder", edit={"game": ["while True:", asking]}), "warmer_colder").steps

    assert {step.status for step in steps.values()} == {"passed", "needs_review"}
