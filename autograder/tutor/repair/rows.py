"""A function as a list of rows, one statement or block heading each, which is quick to edit and to compile."""

import ast
import copy
import re
from typing import NamedTuple

from autograder.checks.harness.program import TICK
from autograder.notebooks.code import Function, is_placeholder
from autograder.notebooks.syntax import parse

CELL = "__cell__"
_COUNTED = ("for ", "while ", "def ", "except")
_CONTINUES = ("else:", "elif ", "except", "finally:")


class CodeRow(NamedTuple):
    """One statement or block heading. `line` is its line in the student's cell, or its neighbour's if it is new."""

    depth: int
    code: str
    line: int

    @property
    def opens(self) -> bool:
        return self.code.endswith(":")

    @property
    def is_loop(self) -> bool:
        return self.code.startswith(("for ", "while "))

    @property
    def continues(self) -> bool:
        """Whether it is a later branch of the statement above."""
        return self.code.startswith(_CONTINUES)


Rows = list[CodeRow]


def rows_of(function: Function) -> Rows:
    """Returns the function's rows without its docstring, or none if a statement needs several lines."""
    plain = copy.copy(function)
    plain.body = plain.body[bool(ast.get_docstring(plain)) :]
    if not plain.body:
        return []
    text = ast.unparse(plain)
    pairs = zip(ast.walk(ast.parse(text).body[0]), ast.walk(plain), strict=False)
    lines = {
        new.lineno: getattr(old, "lineno", 0) for new, old in pairs if isinstance(new, ast.stmt | ast.ExceptHandler)
    }
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if code := line.strip():
            if number not in lines and code not in ("else:", "finally:"):
                return []
            own = lines.get(number) or lines.get(number + 1, 1) - 1
            rows.append(CodeRow((len(line) - len(line.lstrip())) // 4, code, own))
    return rows


def as_function(statements: list[ast.stmt]) -> Function:
    """Returns top-level code as the body of a function called `CELL`, so that it can be edited like one."""
    function = ast.parse(f"def {CELL}(): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body = [statement for statement in statements if not is_placeholder(statement)] or function.body
    return function


def text_of(rows: Rows, is_counted: bool = False) -> str:
    lines = []
    for depth, code, _ in _without_wrapper(rows):
        lines.append(" " * depth + code)
        if is_counted and code.startswith(_COUNTED) and code[-1] == ":":
            lines.append(f"{' ' * depth} {TICK}()")
    return "\n".join(lines)


def _without_wrapper(rows: Rows) -> Rows:
    return [row._replace(depth=row.depth - 1) for row in rows[1:]] if rows[0].code == f"def {CELL}():" else rows


def block_end(rows: Rows, index: int) -> int:
    """The index after a row and the block under it."""
    return next((end for end in range(index + 1, len(rows)) if rows[end].depth <= rows[index].depth), len(rows))


def statement_end(rows: Rows, index: int) -> int:
    """The index after a statement with all its branches."""
    end = block_end(rows, index)
    while end < len(rows) and rows[end].depth == rows[index].depth and rows[end].continues:
        end = block_end(rows, end)
    return end


def parents(rows: Rows, index: int) -> list[int]:
    """The headings above a row, from the nearest to the `def`."""
    found, depth = [], rows[index].depth
    for above in range(index - 1, -1, -1):
        if rows[above].depth < depth:
            found.append(above)
            depth = rows[above].depth
    return found


def has_dead_row(rows: Rows) -> bool:
    """Whether a row is unreachable after `return`, `raise`, `break` or `continue`."""
    pairs = zip(rows, rows[1:], strict=False)
    return any(
        row.depth == after.depth and re.match(r"(return|raise|break|continue)\b", row.code) for row, after in pairs
    )


def tidied(rows: Rows) -> Rows:
    """Returns the rows with each empty block mended: an `else` is dropped, and any other gets a `pass`."""
    result = []
    for row, following in zip(rows, [*rows[1:], CodeRow(0, "", 0)], strict=True):
        if not row.opens or following.depth > row.depth:
            result.append(row)
        elif row.code != "else:":
            result += [row, CodeRow(row.depth + 1, "pass", row.line)]
    return result


def students_text(edited: Rows, original: Rows, function: Function, source: str) -> str:
    """The edited function or cell, with the student's own spacing and comments wherever a row is as it was."""
    lines, kept = source.expandtabs(4).split("\n"), {row[1:] for row in original}
    indented = (lines[row.line - 1] for row in _without_wrapper(original) if row.depth == 1)
    unit = next((line[: len(line) - len(line.lstrip())] for line in indented), "") or "    "
    is_cell = function.name == CELL
    result, commented = [], set[int]()
    for row in _without_wrapper(edited):
        start = row.line - 1
        while (
            (row.depth or is_cell)
            and row.line not in commented
            and lines[start - 1].strip()[:1] in ("#", "")
            and start > 0
        ):
            start -= 1
        commented.add(row.line)
        own = lines[row.line - 1].strip()
        is_same = row[1:] in kept and _squeezed(own.partition("#")[0]) == _squeezed(row.code)
        result += [
            *lines[start : row.line - 1],
            unit * row.depth + (own if is_same else _without_needless_brackets(row.code)),
        ]
        if not (row.depth or is_cell) and ast.get_docstring(function):
            docstring = function.body[0]
            result.append(unit + (ast.get_source_segment(source, docstring) or ast.unparse(docstring)))
    return "\n".join(result)


def parse_row(code: str) -> list[ast.stmt]:
    """Parses a row, keeping its column offsets. Returns no statement if it does not parse, as `else:` does not."""
    text = "if  " + code[4:] if code.startswith("elif ") else code
    try:
        return parse(text + " pass" * code.endswith(":"))
    except SyntaxError:
        return []


def _without_needless_brackets(code: str) -> str:
    """Returns a row with only the brackets that it needs. An edit brackets all that it puts in."""
    text = "; ".join(ast.unparse(each).partition("\n")[0] for each in parse_row(code))
    return "el" * code.startswith("elif ") + text if text else code


def _squeezed(code: str) -> str:
    return re.sub(r"[\s()]", "", code).replace('"', "'")
