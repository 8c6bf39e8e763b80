"""Games that several people can play apart: the same name gives the same secret, on any machine."""

import hashlib

from autograder.games.rounds import Round
from autograder.games.rules import Rules

_SQUARES = str.maketrans("BCX", "🟢🟨⚫")


def secret_of(name: str, rules: Rules) -> str:
    """By a digest, since `random` may draw differently in another Python."""
    number = int.from_bytes(hashlib.sha256(f"{name} {rules.symbols} {rules.length}".encode()).digest(), "big")
    pool, code = list(rules.symbols), ""
    for _ in range(rules.length):
        number, place = divmod(number, len(pool))
        code += pool[place] if rules.repeats else pool.pop(place)
    return code


def result_to_paste(name: str, game: Round, was_coached: bool) -> str:
    """Feedback without its guesses says nothing about the secret."""
    score = f"{len(game.history) if game.won else 'X'}{f'/{game.rules.limit}' if game.rules.limit else ''}"
    heading = f"Bulls and Cows, {name}: {score}{', with the coach' if was_coached else ''}"
    return "\n".join([heading, str(game.rules), *(str(feedback).translate(_SQUARES) for _, feedback in game.history)])
