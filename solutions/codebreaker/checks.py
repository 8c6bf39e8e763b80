"""The steps of Codebreaker. This file, and those it imports, ship inside the student's notebook."""

import random

from autograder.checks import Failure, Step, Student

from .examples import CODES, draw_round, feedback, is_code, piles
from .game_rules import BONUS_BOUND, RULES, SIMPLE_BOUND
from .tournament import GAMES, require_wins

SECRET, GUESS = RULES.example
dice = random.Random(0)

response = Step("response")
response.example(SECRET, GUESS, returns=feedback(SECRET, GUESS))
for letters, pile in piles(CODES, SECRET).items():  # One for each feedback that there is.
    response.example(dice.choice(pile), SECRET, returns=letters)
response.hints("Copy your functions from Bulls and Cows. Code that loops over a list works on a string too.")

codes = Step("all_codes")
codes.hints(
    f"{RULES.length} loops, one inside the other, can visit every way of choosing {RULES.length} digits.",
    "Keep a code only if its digits all differ.",
    "There is a shorter way: look up `itertools.permutations`.",
)


@codes.check
def lists_them_all(student: Student) -> None:
    """Lists each code once."""
    run = student.call("all_codes")
    if run.ending != "returned":
        raise student.crash(run)
    listed = run.value
    if not isinstance(listed, list):
        raise Failure("Return a list of the codes.", "missing-return" if listed is None else "wrong-type", run)
    for code in listed:
        if not is_code(code):
            message = f"Your list holds `{repr(code)[:40]}`. A code is a string of {RULES}."
            raise Failure(message, "illegal-code" if isinstance(code, str) else "wrong-type", run)
    if lacking := GAMES - len(set(listed)):
        example = next(code for code in CODES if code not in listed)
        raise Failure(f'Your list lacks {lacking} of the codes, such as `"{example}"`.', "codes-missing", run)
    if len(listed) > GAMES:
        raise Failure(f"Your list has {len(listed)} items, so some codes are in it again.", "codes-repeated", run)


possible = Step("still_possible", uses=["response"])
possible.example([SECRET], GUESS, feedback(SECRET, SECRET), returns=[])
possible.example(sorted([SECRET, GUESS]), GUESS, feedback(GUESS, GUESS), returns=[GUESS])
for some, guess, letters in (draw_round(size, dice) for size in (1, 2, 3, 3, 4, 4, 5, 6, 6, 8)):
    possible.example(some, guess, letters, returns=piles(some, guess)[letters])
possible.hints(
    "Take each code in turn, and pretend that it is the secret.",
    "If it were the secret, what feedback would the guess have got? Is that what it did get?",
    "Build a new list. Removing items from a list while you loop over it skips some.",
)

simple = Step("next_guess", uses=["all_codes", "still_possible"])
simple.hints("Any code that still fits might be the secret.", "The simplest choice is good enough here.")


@simple.check
def always_wins(student: Student) -> None:
    """Wins every game in time."""
    require_wins(student, "next_guess", within=SIMPLE_BOUND)


worst = Step("worst_case", uses=["still_possible"])
for some, guess, _ in (draw_round(size, dice) for size in (1, 2, 3, 3, 4, 4, 5, 6, 6, 7, 8, 9)):
    worst.example(some, guess, returns=max(map(len, piles(some, guess).values())))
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
    f"A guess that can't be the secret may still split the codes best, so weigh all {GAMES}.",
    f"While all {GAMES} codes are left, every guess is as good as any other. You save time by weighing none.",
)


@best.check
def wins_sooner(student: Student) -> None:
    """Wins every game with fewer guesses."""
    require_wins(student, "best_guess", within=BONUS_BOUND)
