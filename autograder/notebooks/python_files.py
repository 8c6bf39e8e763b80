"""Cuts a .py file into cells, so that one broken block does not cost the rest."""

import ast
import re
from collections.abc import Iterator

from autograder.notebooks.cells import Cell
from autograder.notebooks.generated import without_generated

_CELL_MARK = re.compile(r"# ?(%%|In ?\[)")
_CONTINUES = re.compile(r"\s|$|#|[)\]}]|(else|elif|except|finally)\b")
_STARTS_AFRESH = re.compile(r"(def|class|import|from) \w|if __name__")
# Colab comments out a cell that starts with a magic, code and all.
_COMMENTED_CELL = re.compile(r"(?m)^# Commented out IPython magic.*\n# %%(?:time|capture).*\n((?:#.*\n)*)")
_LONGEST_BLOCK = 60


def split_python_file(text: str) -> list[Cell]:
    text = without_generated(text)
    text = _COMMENTED_CELL.sub(lambda match: "\n\n" + re.sub(r"(?m)^# ?", "", match[1]), text)
    lines = text.split("\n")
    cells: list[tuple[str, int, int]] = []
    joins = False
    for role, start, end in _blocks(lines):
        marked = any(map(_CELL_MARK.match, lines[cells[-1][1] : start][-6:])) if cells else False
        if joins and role == "code" and not marked:
            cells[-1] = ("code", cells[-1][1], end)
        else:
            cells.append(("markdown" if role == "text" else "code", start, end))
        joins = role == "code"
    return [Cell("\n".join(lines[start:end]).rstrip(), kind, first_line=start + 1) for kind, start, end in cells]


def _blocks(lines: list[str]) -> Iterator[tuple[str, int, int]]:
    """The shortest runs of lines that parse on their own, each as "code", "text" or "broken"."""
    starts = [0] + [number for number, line in enumerate(lines) if number and not _CONTINUES.match(line)]
    starts.append(len(lines))
    index = 0
    while index < len(starts) - 1:
        role, after = "broken", index + 1
        for stop in range(index + 1, len(starts)):
            source = "\n".join(lines[starts[index] : starts[stop]])
            in_string = (source.count('"""') + source.count("'''")) % 2
            if in_string and stop < len(starts) - 1 and stop < index + 20 * _LONGEST_BLOCK:
                continue
            cell = Cell(source)
            if not cell.error:
                role, after = "text" if _is_text(cell) else "code", stop
                break
            is_decorated = lines[starts[stop - 1]].startswith("@")
            starts_afresh = not is_decorated and _STARTS_AFRESH.match("".join(lines[starts[stop] :][:1]))
            if starts_afresh or stop > index + _LONGEST_BLOCK:
                break
        yield role, starts[index], starts[after]
        index = after


def _is_text(cell: Cell) -> bool:
    match cell.statements:
        case [ast.Expr(ast.Constant(str()))]:
            return True
    return False
