"""Compares two releases by what the course puts into them. This package's own inlined code is left out."""

import ast
import json

from autograder.notebooks.cells import Json
from autograder.notebooks.generated import GENERATED_START
from autograder.release.packing import modules_in, unpacked


def same_release(one: bytes, other: bytes) -> bool:
    """A notebook that is out with the students stays current when the package is upgraded."""
    try:
        return _content(one) == _content(other)
    except (
        ValueError,
        SyntaxError,
        LookupError,
        TypeError,
        AttributeError,
        OSError,
    ):  # It is damaged, or was edited.
        return False


def _content(released: bytes) -> list[object]:
    return [_cell_content(cell) for cell in json.loads(released)["cells"]]


def _cell_content(cell: Json) -> object:
    source = "".join(cell["source"])
    if GENERATED_START not in source:
        return cell
    statements = [node for node in ast.parse(unpacked(source)).body if not _is_ours(node)]
    return cell["id"], source.partition("\n")[0], list(map(_statement_content, statements))


def _is_ours(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef("_course_install") | ast.ImportFrom(names=[ast.alias(asname="_course_start")]):
            return True
        case ast.Import([ast.alias(asname="_base64"), _]):
            return True
    return False


def _statement_content(statement: ast.stmt) -> object:
    if (modules := modules_in(statement)) is not None:
        return {name: text for name, text in modules.items() if ".assignment." in name}
    match statement:
        case ast.Expr(ast.Call(ast.Name("_course_start"), arguments)):  # Its options are this package's.
            return list(map(ast.dump, arguments))
    return ast.dump(statement)
