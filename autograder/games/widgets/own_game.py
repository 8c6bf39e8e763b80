"""The board at the end of the student's notebook, scored by their own `response`."""

import re
from collections.abc import Callable
from typing import Any

from autograder.games.rules import PRESETS, Feedback, Rules, RulesError
from autograder.games.widgets.board import Board
from autograder.games.widgets.page import Page

ADVICE = 'Go back to step 5, and run check("response").'


def own_score(names: dict[str, Any], secret: str, guess: str, rules: Rules) -> Feedback:
    # The setup cell's way of calling student code stops endless loops and never waits for the keyboard.
    call: Callable[..., tuple[object, str]] | None = names.get("_course_call")
    if call is None:
        raise RulesError("Run the Setup cell at the top first.")
    value, problem = call("response", list(map(int, secret)), list(map(int, guess)))
    if problem:
        raise RulesError(f"Your response function {problem}. {ADVICE}")
    bull, cow, miss = tuple(rules.letters)
    is_feedback = isinstance(value, str) and len(value) == len(secret) and re.fullmatch(f"{bull}*{cow}*{miss}*", value)
    if not is_feedback or (value == bull * len(secret)) != (guess == secret):
        raise RulesError(f"Your response function gave {repr(value)[:40]}, which can't be the feedback. {ADVICE}")
    return Feedback(*map(str(value).count, rules.letters))


def show_own_game(names: dict[str, Any], rules: Rules = PRESETS["course"]) -> Board:
    """Shows a board that is scored by `response` in `names`, which must answer in the letters of `rules`."""
    board = Board(rules, lambda secret, guess: own_score(names, secret, guess, rules))
    secret, guess = rules.example
    try:
        own_score(names, secret, guess, rules)
    except RulesError as problem:
        board.tell(str(problem), "bad")
    Page(lambda: f"<h2>🐂 Your own game 🐄</h2>{board.html()}", board.act).show()
    return board
