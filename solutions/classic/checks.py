"""The steps of classic Bulls and Cows. This file, and those it imports, ship inside the student's notebook."""

from autograder.checks import Step, style_step

from . import guess_checks, play_checks, secret_checks

secret = secret_checks.secret
secret.hints(
    'Think of the secret as text, not as a number: `"0123"` keeps its zero, and `123` has lost it.',
    "`random.sample` draws without repeats, and it can draw from the characters of a string.",
    '`"".join(...)` glues a list of characters into one string.',
)

score = Step("score_guess")
score.example("9025", "5032", returns=(1, 2))
score.example("0123", "0123", returns=(4, 0))
score.example("12", "34", returns=(0, 0))
score.example("907", "790", returns=(0, 3))
score.example("135790", "135802", returns=(3, 1))
score.hints(
    "Look at the guess one position at a time. Each digit is a bull, a cow or neither.",
    "Test for a bull first. Only a digit that is not a bull can be a cow.",
    "`return a, b` returns a pair.",
)

guess = guess_checks.guess
guess.hints(
    'Test for `"exit"` first, since it would fail all the other tests.',
    "A legal guess has the right length, digits only, and no repeats. `.isdigit()` and `set()` can help.",
    "Return the text just as it was typed. Converting it to a number would lose a leading zero.",
)

game = play_checks.game
game.hints(
    "Pass `length` on to the functions that need it.",
    "Add 1 to a count for every guess, the winning one too.",
    "There are two ways out of the loop: the guess is `None`, or every digit is a bull.",
)

style = style_step([step.name for step in (secret, score, guess, game)])
