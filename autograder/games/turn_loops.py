"""What the syntax tree shows of the loop in which a game asks for guesses."""

import ast
from collections.abc import Callable

from autograder.checks import Student
from autograder.checks.syntax import called, has, mentions

# Not `choice`, which in a turn mostly picks a remark.
DRAWS = ("sample", "shuffle", "randint", "randrange", "choices", "make_secret")
_ASKS = ("input", "get_guess", "read_guess")
Loop = ast.For | ast.While


def _calls_to(student: Student, node: ast.AST, names: tuple[str, ...]) -> list[ast.AST]:
    return [part for part in ast.walk(node) if called(part) and mentions(student, called(part), *names)]


def in_turn_loop(student: Student, game: str, test: Callable[[Loop], object]) -> bool:
    """Whether an innermost loop that asks passes the test. One around it may be there for another game."""

    def asks(node: ast.AST) -> bool:
        return isinstance(node, Loop) and bool(_calls_to(student, node, _ASKS))

    return has(
        student, game, lambda node: isinstance(node, Loop) and sum(map(asks, ast.walk(node))) == 1 and test(node)
    )


def draws_in_turn(student: Student, game: str) -> bool:
    return in_turn_loop(student, game, lambda loop: _calls_to(student, loop, DRAWS))


def why_one_turn(student: Student, game: str) -> str:
    """A sentence on why the game ends after its first guess, where the code shows that."""
    if not student.code.written(game) or has(student, game, lambda node: called(node) == game):
        return ""
    if not in_turn_loop(student, game, lambda loop: True):
        return " No loop in it asks for a guess: the asking has to be inside the loop."
    if in_turn_loop(student, game, lambda loop: {ast.Return, ast.Break}.intersection(map(type, loop.body))):
        return " A `return` or `break` in your loop is under no `if`, so it runs in the first turn."
    return ""
