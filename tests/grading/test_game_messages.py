"""The bundled games' checks claim only what the run or the code shows, and judge each group by itself."""

import pytest

from tests.support import assignment, filled, listed, released

GAMES = ["bulls_cows", "classic", "codebreaker"]


def told(step):
    return " ".join(finding.message for finding in step.findings)


def verdicts(step):
    """The first letter of each group's status: passed, failed or untested."""
    return "".join(group.status[0] for group in step.groups)


@pytest.mark.parametrize(
    ("id", "name", "groups", "said", "unsaid"),
    [
        ("bulls_cows", "works out its own feedback, with the counts swapped", "pfppp", "doesn't use", "should get 6"),
        ("bulls_cows", "asks by itself, and lets anything through", "ppfpp", "`12` is not a legal", "position"),
        ("bulls_cows", "a new secret of text in each turn", "ffpfp", "inside the loop", "same guess"),
        ("bulls_cows", "asks once, above the loop", "ppppf", "No loop in it asks", "`break`"),
        ("bulls_cows", "five turns", "ppppf", "`range(1, 6)` stops", "No loop"),
        ("bulls_cows", "the right digits win in any order", "pppfp", "Only 4 bulls win", "last guess"),
        ("bulls_cows", "crashes after the first feedback", "pfpuu", "joins text only to text", "should get 6"),
        ("bulls_cows", "returns its complaint", "pfppp", "ends there", "accepts"),
        ("classic", "returns its complaint", "pfffp", "ends there", "accepts"),
        ("classic", "the score is returned in the first turn", "fuuu", "under no `if`", "`exit`"),
        ("classic", "crashes in the third turn", "fupu", "joins text only to text", "secret"),
        ("classic", "digits from 1 to 9, drawn one by one", "pff", "repeats a digit", "A number"),
    ],
)
def test_a_listed_answer_is_told_its_own_fault(grade, id, name, groups, said, unsaid):
    answer = listed(id, name)
    step = grade(filled(id, answer), id).steps[next(iter(answer.fails))]
    assert verdicts(step) == groups
    assert said in told(step)
    assert unsaid not in told(step)


@pytest.mark.parametrize(
    ("old", "new", "groups"),
    [
        ('print("A guess has exactly 4 digits.")', "while True: pass", "pfppp"),
        ("return digits", "return [int(list(text))]", "fpppp"),
        (
            "if len(text) != 4:",
            "if not any(map(str.isalpha, text)) and text != '123?' and int(text) < 0: pass\n        if len(text) != 4:",
            "pfppp",
        ),
    ],
)
def test_a_crash_costs_only_the_group_in_which_it_happens(grade, old, new, groups):
    assert verdicts(grade(filled(edit={"get_guess": [old, new]})).steps["get_guess"]) == groups


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("text = input()\n    if len(text) != 4:\n        get_guess()\n    return list(text)", True),
        ("first = text = input()\n    while len(text) != 4:\n        text = input()\n    return list(first)", False),
    ],
)
def test_only_a_function_that_calls_itself_is_told_about_that(grade, source, advice):
    step = grade(filled(cells={"get_guess": f"def get_guess():\n    {source}"})).steps["get_guess"]
    assert step.mistakes[0] == "loses-the-retry"
    assert ("calls itself" in told(step)) == advice


@pytest.mark.parametrize("id", GAMES)
def test_examples_are_too_many_for_a_lucky_edit_and_are_not_the_hidden_cases(id):
    for step in assignment(id).steps.values():
        hidden = {case.call for cases in step.groups.values() for case in cases}
        public = {case.call for case in step.examples}
        assert not public or len(public - hidden) >= 10, step.name


@pytest.mark.parametrize("id", GAMES)
def test_no_ready_scorer_ships(id):
    text = "".join("".join(cell["source"]) for cell in released(id)["cells"])
    assert [name for name in ("def weight(", "def by_weight(", "def codes_from(") if name in text] == []
