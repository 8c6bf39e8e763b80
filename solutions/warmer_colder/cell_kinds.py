"""Tells, by their content, the cells that prepare the game from the lesson's examples and the student's trials."""

import ast
import re
from collections.abc import Iterable

from autograder.checks import reading
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code

SECRET_NAME = re.compile(r"secret|target|answer|hidden|num", re.IGNORECASE)
_DRAW = re.compile(r"\b(rand\w*|choices?|sample|shuffle|uniform|integers)\(")
_DIE = re.compile(r"\b(roll|dic?e|coin)s?(_\w+|\d)? =|\(1, [67]\)")
_LESSONS_EXAMPLE = re.compile(r"# Example[:\n]")
_RULES = re.compile(r"guess(ing)?\b|\bhid|rules|welcome|warmer|colder|\b1\b.*\b100\b", re.IGNORECASE)


def prepares(code: Code, cell: Cell) -> bool:
    """Whether the cell is run before the game, even if the game needs no name from it."""
    if cell.is_answer or explains(cell):
        return True
    answers = [other for other in code.cells if other.is_answer]
    if not draws(cell):
        return not answers and not is_chatter(cell)
    if rolls_dice(cell):
        return False
    return not answers or (not any(map(draws, answers)) and bool(SECRET_NAME.search(_plain(cell))))


def draws(cell: Cell) -> bool:
    return bool(_DRAW.search(_plain(cell)))


def rolls_dice(cell: Cell) -> bool:
    return draws(cell) and bool(_DIE.search(_plain(cell)))


def explains(cell: Cell) -> bool:
    """Whether it prints nothing but fixed text, or prints something about the game whatever happens."""
    text = _text(s for s in cell.statements if not isinstance(s, ast.If | ast.While) and "input(" not in ast.unparse(s))
    if not text or "print" not in cell.source or rolls_dice(cell):
        return False
    if _LESSONS_EXAMPLE.match(cell.source):
        return False
    return all(map(_prints_text, cell.statements)) or bool(_RULES.search(text)) or len(reading.words(text)) >= 20


def is_chatter(cell: Cell) -> bool:
    """Whether it prints words that are no introduction to the game."""
    has_words = "print" in cell.source and bool(reading.words(_text(cell.statements)))
    return has_words and not cell.is_answer and not explains(cell)


def _plain(cell: Cell) -> str:
    return "\n".join(map(ast.unparse, cell.statements))


def _text(statements: Iterable[ast.stmt]) -> str:
    values = (node.value for statement in statements for node in ast.walk(statement) if isinstance(node, ast.Constant))
    return " ".join(value for value in values if isinstance(value, str))


def _prints_text(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef(body=body):
            return all(map(_prints_text, body))
        case ast.Assign(_, ast.Constant(str())) | ast.Expr(ast.Call(ast.Name(), [] | [ast.Name()])):
            return True
        case ast.Expr(ast.Call(ast.Name("print"), arguments)):
            return all(isinstance(part, ast.Constant | ast.JoinedStr | ast.BinOp) for part in arguments)
    return False
