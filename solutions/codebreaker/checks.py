"""The steps of Codebreaker. This file, and those it imports, ship inside the student's notebook."""

from autograder.checks import Failure, Step, Student

from .tournament import CODES, require_wins

FEW = ["1234", "1243", "1326", "2156", "4316", "6543"]

response = Step("response")
response.example("1326", "4316", returns="BBCX")
response.example("1234", "2143", returns="CCCC")
response.example("6543", "1234", returns="CCXX")
response.example("2156", "2156", returns="BBBB")
response.hints("Copy your functions from Bulls and Cows. Code that loops over a list works on a string too.")

codes = Step("all_codes")
codes.hints(
    "Four loops, one inside the other, can visit every way of choosing four digits.",
    "Keep a code only if its digits all differ.",
    "There is a shorter way: look up `itertools.permutations`.",
)


@codes.check
def lists_them_all(student: Student) -> None:
    """Lists each of the 360 codes once."""
    listed = student.value("all_codes")
    if not isinstance(listed, list):
        raise Failure("Return a list of the codes.", "missing-return" if listed is None else "wrong-type")
    for code in listed:
        if code not in CODES:
            message = f"Your list holds `{repr(code)[:40]}`. A code is a string of 4 different digits from 1 to 6."
            raise Failure(message, "illegal-code" if isinstance(code, str) else "wrong-type")
    if missing := set(CODES) - set(listed):
        raise Failure(f'Your list lacks {len(missing)} codes, such as `"{min(missing)}"`.', "codes-missing")
    if len(listed) > 360:
        raise Failure(f"Your list has {len(listed)} items, so some codes are in it twice.", "codes-repeated")


possible = Step("still_possible", uses=["response"])
possible.example(FEW, "4316", "BBCX", returns=["1326"])
possible.example(FEW, "1256", "BBXX", returns=["1234", "1243"])
possible.example(FEW, "1234", "BBBB", returns=["1234"])
possible.example(["1234"], "5612", "BBBX", returns=[])
possible.hints(
    "Take each code in turn, and pretend that it is the secret.",
    "If it were the secret, what feedback would the guess have got? Is that what it did get?",
    "Build a new list. Removing items from a list while you loop over it skips some.",
)

simple = Step("next_guess", uses=["all_codes", "still_possible"])
simple.hints("Any code that still fits might be the secret.", "The simplest choice is good enough here.")


@simple.check
def wins_within_six(student: Student) -> None:
    """Wins all 360 games within 6 guesses."""
    require_wins(student, "next_guess", within=6)


worst = Step("worst_case", uses=["still_possible"])
worst.example(FEW, "1256", returns=2)
worst.example(FEW, "1326", returns=3)
worst.example(["1234", "2134", "3124"], "5612", returns=3)
worst.example(["6543"], "6543", returns=1)
worst.hints(
    "Each code would give the guess some feedback. Sort the codes into piles by that feedback.",
    "A dictionary can count the piles: the feedback is the key, and the size is the value.",
    "You want the size of the largest pile.",
)

# It weighs far too many guesses to be played with stand-ins, so it names no helpers.
best = Step("best_guess", bonus=True)
best.hints(
    "Work out the worst case of every guess that you might make, and keep the guess with the smallest.",
    "A guess that can't be the secret may still split the codes best.",
    "With one or two codes left, guess one of them. Otherwise you may never name the secret.",
)


@best.check
def wins_within_five(student: Student) -> None:
    """Wins all 360 games within 5 guesses."""
    require_wins(student, "best_guess", within=5)
