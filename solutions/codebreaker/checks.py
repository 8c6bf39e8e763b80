"""The steps of Codebreaker. This file, and those it imports, ship inside the student's notebook."""

from autograder.checks import Failure, Step, Student

from .tournament import GAMES, NUMBERS, is_code, require_wins

FEW = ["1234", "1243", "1326", "2156", "4316", "6543"]

response = Step("response")
response.example("1326", "4316", returns="BBCX")
response.example("1234", "2143", returns="CCCC")
response.example("6543", "1234", returns="CCXX")
response.example("2156", "2156", returns="BBBB")
response.example("1234", "1235", returns="BBBX")
response.example("1234", "6234", returns="BBBX")
response.example("3456", "3465", returns="BBCC")
response.example("5261", "5126", returns="BCCC")
response.example("4152", "3162", returns="BBXX")
response.example("2413", "4263", returns="BCCX")
response.example("6315", "2354", returns="BCXX")
response.example("3621", "1365", returns="CCCX")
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
    run = student.call("all_codes")
    if run.ending != "returned":
        raise student.crash(run)
    listed = run.value
    if not isinstance(listed, list):
        raise Failure("Return a list of the codes.", "missing-return" if listed is None else "wrong-type", run)
    for code in listed:
        if not is_code(code):
            message = f"Your list holds `{repr(code)[:40]}`. A code is a string of 4 different digits from 1 to 6."
            raise Failure(message, "illegal-code" if isinstance(code, str) else "wrong-type", run)
    if lacking := GAMES - len(set(listed)):
        example = next(text for text in map(str, NUMBERS) if is_code(text) and text not in listed)
        raise Failure(f'Your list lacks {lacking} of the codes, such as `"{example}"`.', "codes-missing", run)
    if len(listed) > GAMES:
        raise Failure(f"Your list has {len(listed)} items, so some codes are in it again.", "codes-repeated", run)


possible = Step("still_possible", uses=["response"])
possible.example(["1234", "1326", "6543"], "4316", "BBCX", returns=["1326"])
possible.example(FEW, "6541", "BBBX", returns=["6543"])
possible.example(FEW, "1256", "BBXX", returns=["1234", "1243"])
possible.example(FEW, "1234", "BBBB", returns=["1234"])
possible.example(["1234"], "5612", "BBBX", returns=[])
possible.example(["3456"], "3465", "BBCC", returns=["3456"])
possible.example(["2134", "1243"], "1234", "BBCC", returns=["2134", "1243"])
possible.example(["5612", "1235", "6521", "2143"], "1234", "CCXX", returns=["5612", "6521"])
possible.example(["1235", "1236", "2143", "4321", "3412"], "1234", "CCCC", returns=["2143", "4321", "3412"])
possible.example(["1562", "1423", "1325"], "1234", "BCCC", returns=["1423"])
possible.example(FEW, "2143", "BBBB", returns=[])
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
worst.example(["1234", "1243", "6543"], "1256", returns=2)
worst.example(FEW, "1256", returns=2)
worst.example(FEW, "1326", returns=3)
worst.example(["1234", "2134", "3124"], "5612", returns=3)
worst.example(["6543"], "6543", returns=1)
worst.example(["1235", "1236"], "1234", returns=2)
worst.example(["1234", "1235", "2143", "5612"], "1234", returns=1)
worst.example(["5612", "2143", "4321", "3412", "1235"], "1234", returns=3)
worst.example(["1243", "1235", "1236", "5234", "6234"], "1234", returns=4)
worst.example(["2143", "1235", "4321", "1236", "5612", "1254", "1264", "1534"], "1234", returns=5)
worst.example(["1235", "1236", "2143", "5612", "6521", "1243", "2134"], "1234", returns=2)
worst.hints(
    "Each code would give the guess some feedback. Sort the codes into piles by that feedback.",
    "Go through the codes once, and count the piles in a dictionary: the feedback is the key, the size the value.",
    "You want the size of the largest pile.",
)

# It weighs far too many guesses to be played with stand-ins, so it names no helpers.
best = Step("best_guess", bonus=True)
best.hints(
    "With one or two codes left, guess one of them. Otherwise keep the guess with the smallest worst case. "
    "That takes many calls of `worst_case`, so it has to go through the codes just once, without `still_possible`.",
    "A guess that can't be the secret may still split the codes best, so weigh all 360.",
    "While all 360 codes are left, every guess is as good as any other. You save time by weighing none.",
)


@best.check
def wins_within_five(student: Student) -> None:
    """Wins all 360 games within 5 guesses."""
    require_wins(student, "best_guess", within=5)
