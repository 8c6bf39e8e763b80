"""Queries on the syntax tree of the loop in which a student's game asks for guesses."""

import ast
from collections.abc import Callable

from autograder.checks import Student
from autograder.checks.syntax import called, has, mentions

# Calls that draw a secret. `choice` is left out: inside a turn, it usually picks a message.
DRAWS = ("sample", "shuffle", "randint", "randrange", "choices", "make_secret")
_ASKS = ("input", "get_guess", "read_guess")
Loop = ast.For | ast.While


def _calls_to(student: Student, node: ast.AST, names: tuple[str, ...]) -> list[ast.AST]:
    return [part for part in ast.walk(node) if called(part) and mentions(student, called(part), *names)]


def in_turn_loop(student: Student, game: str, test: Callable[[Loop], object]) -> bool:
    """Whether an innermost loop that asks for input passes the test. An outer one may be for "Play again?"."""

    def asks(node: ast.AST) -> bool:
        return isinstance(node, Loop) and bool(_calls_to(student, node, _ASKS))

    return has(
        student, game, lambda node: isinstance(node, Loop) and sum(map(asks, ast.walk(node))) == 1 and test(node)
    )


def draws_in_turn(student: Student, game: str) -> bool:
    return in_turn_loop(student, game, lambda loop: _calls_to(student, loop, DRAWS))


def why_one_turn(student: Student, game: str) -> str:
    """Returns a sentence on why the game ends after one guess, or "" if the code does not show why."""
    if not student.code.written(game) or has(student, game, lambda node: called(node) == game):
        return ""
    if not in_turn_loop(student, game, lambda loop: True):
        return " No loop in it asks for a guess: the asking has to be inside the loop."
    if in_turn_loop(student, game, lambda loop: {ast.Return, ast.Break}.intersection(map(type, loop.body))):
        return " A `return` or `break` in your loop is under no `if`, so it runs in the first turn."
    return ""
