"""A step's questions, samples and mistakes."""

import pytest

from autograder.checks import Question, Rule, Step
from autograder.tutor.judge import judge

READ_AGE = """
def read_age():
    while True:
        text = input("Age: ")
        if text.isdigit() and int(text) < 150:
            return int(text)
"""


@pytest.fixture
def age():
    step = Step("read_age")
    rules = [Rule(["200"], "too-old", "is over 120"), Rule(["ten"], "letters", "is no number", "Refuses words")]
    step.asks(Question("read_age", legal=["7"], rules=rules, answers=lambda text: [int(text)], wanted="a number"))
    return step


def test_a_question_makes_a_group_for_each_rule(age, student_with):
    result = judge(age, student_with(READ_AGE), 3)
    titles = ["Returns the first legal answer", "Asks again if the answer is over 120", "Refuses words"]
    assert (result.status, [group.title for group in result.groups]) == ("passed", titles)


@pytest.mark.parametrize(("name", "mistake"), [("too-old", "too-old"), ("legal", "refuses-valid-guess")])
def test_hidden_samples_reach_the_question(age, student_with, name, mistake):
    age.hidden_samples(name, ["121" if name == "too-old" else "150"])
    result = judge(age, student_with(READ_AGE), 3)
    assert (result.score, result.mistakes) == (2, [mistake])


def test_hidden_samples_follow_the_public_ones():
    step = Step("game")
    seeds = step.samples("seeds", range(2))
    step.hidden_samples("seeds", [9])
    assert seeds == [0, 1, 9]


def test_hidden_samples_need_a_list_and_one_place_to_go(age):
    with pytest.raises(TypeError, match="called 'seeds', and it has .'legal', 'too-old', 'letters'"):
        age.hidden_samples("seeds", [1])
    with pytest.raises(TypeError, match="takes a list"):
        age.hidden_samples("legal", "12")
    age.samples("legal", [])
    with pytest.raises(TypeError, match="exactly one"):
        age.hidden_samples("legal", ["12"])


@pytest.mark.parametrize("function", ["min", "max"])
def test_several_programs_share_a_message(student_with, function):
    step = Step("add_up")
    step.example([3, 4], returns=7)
    step.mistake("picks-one", "Add them all.", min, max)
    result = judge(step, student_with(f"def add_up(numbers):\n    return {function}(numbers)"), 1)
    assert (result.mistakes, result.message) == (["picks-one"], "Add them all.")


@pytest.mark.parametrize("rest", [["Add them all."], [min], [min, "Add them all."], ["Add", "them all."]])
def test_a_mistake_needs_a_message_and_then_programs(rest):
    with pytest.raises(TypeError, match="an id, a message and then"):
        Step("add_up").mistake("picks-one", *rest)
