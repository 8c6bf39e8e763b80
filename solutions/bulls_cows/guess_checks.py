"""Checks for get_guess: what it accepts, what it refuses, and what it returns. hidden.py adds more texts."""

from autograder.checks import Question, Rule, Step, Student

LENGTH = Rule(["123", "12345"], "accepts-wrong-length", "does not have exactly 4 digits")
RANGE = Rule(["1237", "0123"], "accepts-out-of-range", "has a digit outside 1 to 6")
REPEATS = Rule(["1123", "4564"], "accepts-repeats", "repeats a digit")
LETTERS = Rule(["12a4", "moo!"], "accepts-letters", "is not all digits")
QUESTION = Question(
    "get_guess",
    legal=["2653", "1326"],
    rules=[LENGTH, RANGE, REPEATS, LETTERS],
    answers=lambda typed: [list(map(int, typed)), list(typed)],
    wanted="a list with one item for each digit, in the order in which they were typed",
)

guess = Step("get_guess")


@guess.check
def returns_digits(student: Student) -> None:
    """Returns the first legal guess, as a list of its digits."""
    QUESTION.require_answer(student)


@guess.check
def refuses_wrong_length(student: Student) -> None:
    """Asks again if the guess is too short or too long."""
    QUESTION.require_refusal(student, LENGTH)


@guess.check
def refuses_other_digits(student: Student) -> None:
    """Asks again if a digit is not from 1 to 6."""
    QUESTION.require_refusal(student, RANGE)


@guess.check
def refuses_repeats(student: Student) -> None:
    """Asks again if a digit repeats."""
    QUESTION.require_refusal(student, REPEATS)


@guess.check
def refuses_letters(student: Student) -> None:
    """Asks again, without crashing, if the guess is not a number."""
    QUESTION.require_refusal(student, LETTERS)
