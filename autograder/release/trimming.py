"""Takes out of this package's modules what only a reader needs, so that a lesson's file stays small.

The text is cut rather than written anew, since `ast.unparse` may use syntax that a student's older Python lacks.
"""

import ast
import re
from functools import cache
from itertools import accumulate

_WITH_HELP = ("check", "hint", "trace")
_REMARK = re.compile(r"\s*(#|$)")


@cache
def trimmed(source: str) -> str:
    return _without_remarks(_without_signature_types(source))


def _without_signature_types(source: str) -> str:
    data, cuts = source.encode(), []  # Columns count bytes.
    starts = [0, 0, *accumulate(map(len, data.splitlines(keepends=True)))]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.arg | ast.FunctionDef):
            kind, sign = (node.annotation, b":") if isinstance(node, ast.arg) else (node.returns, b" ->")
            if kind and kind.end_lineno and kind.end_col_offset:
                start = data.rindex(sign, 0, starts[kind.lineno] + kind.col_offset)
                cuts.append((start, starts[kind.end_lineno] + kind.end_col_offset))
    for start, end in sorted(cuts, reverse=True):
        data = data[:start] + data[end:]
    return data.decode()


def _without_remarks(source: str) -> str:
    dropped, in_strings = set[int](), set[int]()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant | ast.JoinedStr):
            in_strings.update(range(node.lineno + 1, (node.end_lineno or 0) + 1))
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and _has_spare_docstring(node):
            dropped.update(range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1))
    lines = enumerate(source.splitlines(keepends=True), 1)
    return "".join(line for n, line in lines if n not in dropped and (n in in_strings or not _REMARK.match(line)))


def _has_spare_docstring(node: ast.Module | ast.ClassDef | ast.FunctionDef) -> bool:
    """A decorated function's docstring may be the title of a check."""
    is_read = isinstance(node, ast.FunctionDef) and (bool(node.decorator_list) or node.name in _WITH_HELP)
    return bool(ast.get_docstring(node)) and not is_read and (len(node.body) > 1 or isinstance(node, ast.Module))
