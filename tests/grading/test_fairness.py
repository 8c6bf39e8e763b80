"""Marks and notes that must follow the student's own work, and nothing that grading did."""

import json
from dataclasses import asdict

from tests.support import filled


def said(result):
    return json.dumps([result.notes, [asdict(step) for step in result.steps.values()]])


def test_a_group_is_judged_without_the_examples(grade):
    step = grade(filled(edit={"count_bulls": ["len(first)", "4"]})).steps["count_bulls"]
    assert ([group.status for group in step.groups], step.score) == (["passed", "failed"], 1)


def test_failing_only_an_example_still_costs_a_share(grade):
    step = grade(filled(edit={"count_bulls": ["bulls = 0", "bulls = int(first == [7, 8])"]})).steps["count_bulls"]
    assert (step.status, step.score) == ("failed", 1.33)


def test_each_docstring_earns_a_share(grade):
    docstring = '"""Return how many items of second are anywhere in first."""'
    assert grade(filled(edit={"count_animals": [docstring, ""]})).steps["style"].score == 1.86


def test_all_that_asks_for_input_is_one_note_without_the_errors_of_skipping_it(grade):
    trials = ["mine = get_guess()\nprint(mine)\nfirst = mine[0]", "print(first)", "name = input()", "bulls_cows()"]
    result = grade(filled(after=trials))
    assert sum("Skipped" in note for note in result.notes) == 1
    assert "NameError" not in said(result)


def test_a_stand_in_shows_no_error_of_its_own(grade):
    edit = {"response": ["bulls, cows, len", "cows, bulls, len"], "bulls_cows": ["(secret, guess)", "(secret, 4)"]}
    (finding,) = grade(filled(edit=edit)).steps["bulls_cows"].findings
    assert (finding.mistake, finding.error) == ("wrong-arguments", "")
    assert ", 4)`" in finding.message


def test_a_stand_in_is_mentioned_only_if_it_was_called(grade):
    own = "def count_bulls(a, b):\n        return sum(x == y for x, y in zip(a, b))\n    return count_animals"
    result = grade(
        filled(edit={"count_bulls": ["bulls = 0", "bulls = 1"], "count_cows": ["return count_animals", own]})
    )
    assert (result.steps["count_cows"].status, result.steps["count_cows"].notes) == ("passed", [])


def test_a_crash_in_a_right_helper_is_shown_at_the_line_that_calls_it(grade):
    result = grade(filled(edit={"count_cows": ["count_bulls(first, second)", "count_bulls(first[0], second)"]}))
    (finding,) = result.steps["count_cows"].findings
    assert finding.code.startswith("return count_animals")
    assert "`count_bulls` passes its own step" in finding.message


def test_a_secret_that_is_fixed_afterwards_for_a_trial_costs_nothing(grade):
    assert grade(filled(after=["random.sample = lambda *anything: [1, 2, 3, 4]"])).score == 22


def test_a_failing_dialogue_has_a_trace_too(grade):
    finding = grade(filled(edit={"get_guess": ["len(set(text)) != 4", "False"]})).steps["get_guess"].findings[0]
    assert finding.trace[-1].code.strip().startswith("return")
    assert "returns" in finding.trace[-1].effect
