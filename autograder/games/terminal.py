"""The game in a terminal."""

import random

from autograder.games.perfect import advised_guess
from autograder.games.rounds import Round, guesses
from autograder.games.rules import Rules, RulesError, score
from autograder.games.solver import can_solve, narrowing


def play_in_terminal(rules: Rules) -> None:
    game = Round(rules, rules.draw(random.Random()))
    print(f"Crack my code: {rules}.")
    bull, cow, miss = tuple(rules.letters)
    secret, guess = rules.example
    example = f"for the secret {secret}, the guess {guess} gets {rules.spelled(score(secret, guess))}"
    legend = f"{bull} is right and in place, {cow} is right but elsewhere, {miss} is a miss"
    print(f"{legend}. You can also type hint or quit.")
    print(f"The letters don't line up with your guess: {example}.")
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
        if not can_solve(game.rules):
            return f"{game.rules.size:,} codes are too many for a hint."
        field = narrowing(game.rules, game.history)[-1]
        return f"Codes that still fit: {len(field):,}. Try {advised_guess(field)}."
    try:
        return game.rules.spelled(game.guess(text))
    except RulesError as refusal:
        return str(refusal)
