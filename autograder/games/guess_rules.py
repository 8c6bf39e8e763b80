"""The rules of a `Question` that asks for a code."""

from autograder.checks import Rule


def length_rule(length: int, texts: list[str]) -> Rule:
    """Returns the rule that refuses texts of any other length.

    length_rule(4, ["123", "12345"])
    """
    title = "Asks again if the guess is too short or too long"
    return Rule(texts, "accepts-wrong-length", f"does not have exactly {length} digits", title)


def repeats_rule(texts: list[str]) -> Rule:
    return Rule(texts, "accepts-repeats", "repeats a digit", "Asks again if a digit repeats")


def letters_rule(texts: list[str]) -> Rule:
    title = "Asks again if the guess is not a number"
    return Rule(texts, "accepts-letters", "is not all digits", title)
