"""The steps of classic Bulls and Cows. This file, and those it imports, ship inside the student's notebook."""

from autograder.checks import Step, style_step

from . import guess_checks, play_checks, secret_checks

secret = secret_checks.secret

score = Step("score_guess")
score.example("9025", "5032", returns=(1, 2))
score.example("0123", "0123", returns=(4, 0))
score.example("12", "34", returns=(0, 0))
score.example("907", "790", returns=(0, 3))
score.example("135790", "135802", returns=(3, 1))
score.example("47", "74", returns=(0, 2))
score.example("61", "31", returns=(1, 0))
score.example("258", "284", returns=(1, 1))
score.example("3816", "6490", returns=(0, 1))
score.example("70429", "70294", returns=(2, 3))
score.example("123456780", "213456709", returns=(5, 3))
score.hints(
    "Look at the guess one position at a time. Each digit is a bull, a cow or neither.",
    "Test for a bull first. Only a digit that is not a bull can be a cow.",
    "`return a, b` returns a pair.",
)

guess = guess_checks.guess
game = play_checks.game

style = style_step([step.name for step in (secret, score, guess, game)])
