"""The steps of Bulls and Cows. This file, and those it imports, ship inside the student's notebook."""

from autograder.checks import Question, Rule, Step, style_step
from autograder.games.guess_rules import length_rule, letters_rule, repeats_rule

from . import ending_checks, samples, secret_checks, turn_checks
from .game_rules import RULES
from .game_study import BULL, COW, MISS, NAME

FIRST, SECOND = [11, 3, 17, 5, 1], [20, 2, 17, 3, 1]
spelled = RULES.spelled

bulls = Step("count_bulls")
bulls.example(FIRST, SECOND, returns=2)
bulls.example([1, 3, 2, 6], [4, 3, 1, 6], returns=2)
bulls.example([1, 2, 3, 4], [2, 1, 4, 3], returns=0)
bulls.example([7, 8], [7, 8], returns=2)
bulls.example([5, 5, 2, 5, 9, 4], [5, 5, 5, 2, 9, 4], returns=4)
bulls.example(["a", "b", "c"], ["a", "c", "b"], returns=1)
bulls.example([3], [3], returns=1)
bulls.example([6, 1, 5], [6, 2, 4], returns=1)
bulls.example([6, 1, 5], [2, 4, 5], returns=1)
bulls.example([0, 500, 9, 2, 0], [0, 500, 2, 9, 0], returns=3)
bulls.example([1, 2, 3, 4, 5, 6, 7], [1, 2, 3, 9, 5, 6, 7], returns=6)
bulls.hints(
    "Go through the positions one at a time. At each one, look at both lists.",
    "`range(len(first))` gives every position, and `first[i]` is the item at position `i`.",
    "Start a count at 0 before the loop, add 1 when the two items are equal, and return it after the loop.",
)

animals = Step("count_animals")
animals.example(FIRST, SECOND, returns=3)
animals.example([1, 3, 2, 6], [4, 3, 1, 6], returns=3)
animals.example([1, 2, 3, 4], [2, 1, 4, 3], returns=4)
animals.example([7, 8], [9, 6], returns=0)
animals.example([4, 9, 2, 7, 1, 8], [8, 5, 3, 6, 10, 4], returns=2)
animals.example([3], [3], returns=1)
animals.example([6, 1, 5], [2, 4, 6], returns=1)
animals.example([6, 1, 5], [5, 2, 4], returns=1)
animals.example(["a", "b", "c"], ["c", "b", "z"], returns=2)
animals.example([0, 500, 9, 2, 14], [500, 0, 9, 41, 2], returns=4)
animals.example([1, 2, 3, 4, 5, 6, 7], [7, 2, 3, 9, 1, 6, 5], returns=6)
animals.hints(
    "Positions don't matter this time, so you can loop over the items themselves.",
    "`in` tells you whether a list holds something: `3 in [1, 2, 3]` is `True`.",
    "For each item of one list, ask whether it is in the other, and count the times that it is.",
)

cows = Step("count_cows", uses=["count_bulls", "count_animals"])
cows.example(FIRST, SECOND, returns=1)
cows.example([1, 3, 2, 6], [4, 3, 1, 6], returns=1)
cows.example([1, 2, 3, 4], [2, 1, 4, 3], returns=4)
cows.example([7, 8], [7, 9], returns=0)
cows.example([4, 9, 2, 7, 1, 8], [8, 5, 2, 6, 10, 4], returns=2)
cows.example([5, 2], [2, 5], returns=2)
cows.example([6, 1, 5], [6, 1, 5], returns=0)
cows.example([6, 1, 5], [2, 4, 6], returns=1)
cows.example(["a", "b", "c"], ["x", "y", "z"], returns=0)
cows.example([0, 500, 9, 2, 14], [500, 0, 9, 41, 2], returns=3)
cows.example([1, 2, 3, 4, 5, 6, 7], [7, 2, 4, 3, 1, 6, 5], returns=5)
cows.hints(
    "Every animal is either a bull or a cow. Which animals are not cows?",
    "Two functions that you already wrote can help, and you don't need a loop.",
    "In the sample there are 3 animals, and 2 of them are bulls. How did you work out the cows?",
)

letters = Step("build_response_str")
letters.example(4, 3, 9, returns=spelled("BBBBCCCXX"))
letters.example(2, 1, 4, returns=spelled("BBCX"))
letters.example(0, 0, 3, returns=spelled("XXX"))
letters.example(0, 2, 2, returns=spelled("CC"))
letters.example(1, 0, 5, returns=spelled("BXXXX"))
letters.example(3, 0, 3, returns=spelled("BBB"))
letters.example(0, 1, 1, returns=spelled("C"))
letters.example(1, 1, 2, returns=spelled("BC"))
letters.example(1, 4, 6, returns=spelled("BCCCCX"))
letters.example(0, 3, 7, returns=spelled("CCCXXXX"))
letters.example(5, 2, 10, returns=spelled("BBBBBCCXXX"))
letters.hints(
    'You can multiply a string by a number: `"ha" * 3` is `"hahaha"`.',
    "`+` joins strings. You need three pieces.",
    f"The {BULL}s and {COW}s have used up some of the length. How many places are left for {MISS}s?",
)

response = Step("response", uses=["count_bulls", "count_animals", "count_cows", "build_response_str"])
response.example(FIRST, SECOND, returns=spelled("BBCXX"))
response.example([1, 3, 2, 6], [4, 3, 1, 6], returns=spelled("BBCX"))
response.example([1, 2, 3, 4], [2, 1, 4, 3], returns=spelled("CCCC"))
response.example([7, 8], [9, 8], returns=spelled("BX"))
response.example([4, 9, 2, 7, 1, 8], [8, 5, 2, 6, 10, 4], returns=spelled("BCCXXX"))
response.example([3], [4], returns=spelled("X"))
response.example([6, 1, 5], [6, 1, 5], returns=spelled("BBB"))
response.example([6, 1, 5], [2, 4, 6], returns=spelled("CXX"))
response.example([5, 1, 4, 2], [3, 4, 1, 2], returns=spelled("BCCX"))
response.example([0, 500, 9, 2, 14], [500, 0, 9, 41, 2], returns=spelled("BCCCX"))
response.example([1, 2, 3, 4, 5, 6, 7], [7, 2, 3, 9, 1, 6, 8], returns=spelled("BBBCCXX"))
response.hints(
    "You have already written all the hard parts. Which function builds the string?",
    "That function needs three numbers. Where can you get each of them?",
    "Two of the numbers come from your counting functions. The third is the length of a list.",
)

RANGE = Rule(
    samples.OUT_OF_RANGE[:2],
    "accepts-out-of-range",
    f"has a digit outside {RULES.choices}",
    f"Asks again if a digit is not from {RULES.choices}",
)
GUESS = Question(
    "get_guess",
    title="Returns the first legal guess, as a list of its digits",
    legal=list(samples.LEGAL),
    answers=lambda typed: [list(map(int, typed)), list(typed)],
    wanted="a list with one item for each digit, in the order in which they were typed",
    rules=[
        length_rule(RULES.length, list(samples.WRONG_LENGTH)),
        *([RANGE] if RANGE.texts else []),
        repeats_rule(list(samples.REPEATING)),
        letters_rule(list(samples.NOT_DIGITS)),
    ],
)
guess = Step("get_guess")
guess.asks(GUESS)
guess.hints(
    "Use `while True:` to keep asking, and `return` only when the guess has passed every test.",
    f"Test three things: the length, that each character is a digit from {RULES.choices}, and that none repeats.",
    f'Test the text before you convert it: `"x" in "{RULES.symbols}"` is simply `False`, but `int("x")` crashes.',
    "A `set` drops repeats, so compare its length with the length of the guess.",
)

game = Step(NAME, uses=["get_guess", "response"])
game.hints(
    f"Draw the secret once, before the loop. Then loop {RULES.limit} times: get a guess, and compare the two.",
    '`3` and `"3"` are not equal. Does your secret hold the same type of thing as your guess?',
    "`return` ends the function at once, which is just what a win needs.",
    "Code after the loop runs only if the player never won. That is the place for the bad news.",
)
game.check(secret_checks.draws_secret)
game.check(turn_checks.gives_feedback)
game.check(turn_checks.illegal_guesses_are_free)
game.check(ending_checks.announces_win)
game.check(ending_checks.announces_loss)

style = style_step([step.name for step in (bulls, animals, cows, letters, response, guess, game)])
