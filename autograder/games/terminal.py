"""The game in a terminal."""

import random

from autograder.games.perfect import advised_guess
from autograder.games.rounds import Round, guesses
from autograder.games.rules import Rules, RulesError
from autograder.games.solver import narrowing


def play_in_terminal(rules: Rules) -> None:
    game = Round(rules, rules.draw(random.Random()))
    print(f"Crack my code: {rules}.")
    print("B is right and in place, C is right but elsewhere, X is a miss. You can also type hint or quit.")
    print("The letters don't line up with your guess: for the secret 1326, the guess 4316 gets BBCX.")
    while not game.over:
        try:
            text = input(f"Guess {len(game.history) + 1}{f' of {rules.limit}' if rules.limit else ''}: ")
        except (EOFError, KeyboardInterrupt):
            print()
            break
        if text.strip().lower() in ("quit", "exit"):
            break
        print(" ", _reply(game, text))
    print(f"You win, in {guesses(len(game.history))}!" if game.won else f"Game over. The secret was {game.secret}.")


def _reply(game: Round, text: str) -> str:
    if text.strip().lower() == "hint":
        field = narrowing(game.rules, game.history)[-1]
        return f"Codes that still fit: {len(field):,}. Try {advised_guess(field)}."
    try:
        return str(game.guess(text))
    except RulesError as refusal:
        return str(refusal)
