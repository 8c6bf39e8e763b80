"""Puts a model answer between solution markers: the instructor's own, or else around all that students must write."""

import ast
import re

from autograder.importer import words
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import DEFINITIONS
from autograder.notebooks.syntax import is_literal, nodes_in

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
_TOPIC = rf"(?i)(?<![a-z])({words.SOLUTION}|code|código|codice|код|student|strip|remove|hide|todo|edit)(?![a-z])"
_STARTS = re.compile(
    r"(?i)\b(begin|starts?|anfang|beginn|inicio|début|inizio|início|начало)\b|ここから|开始|<\w+>|>>>|↓|vvv"
)
_ENDS = re.compile(r"(?i)\b(ends?|ende|stop|fin|fine|fim|конец)\b|ここまで|结束|</\w+>|<<<|↑|\^\^\^")
_BEGIN_IN_TEXT = re.compile(r"(?m)^\W*BEGIN SOLUTION\W*$")  # As in <!-- BEGIN SOLUTION -->.
_ON_A_LINE = re.compile(rf"(?i)(?<=\S)\s+#\s*@?({words.SOLUTION})( NO PROMPT)?\W*$")
_TAGS = re.compile(rf"(?i)(hide[-_]?)?({words.SOLUTION})([-_]cell)?|teacher|instructor")


def with_our_markers(source: str) -> str:
    """Returns the source with the instructor's own markers replaced by ours. One with no end closes with its block."""
    lines, result, indent = source.split("\n"), [], None
    ends = [number for number, line in enumerate(lines) if _is_marker(line, _ENDS)]
    for number, line in enumerate(lines):
        own = _indent(line)
        if indent is not None and not any(end >= number for end in ends) and line.strip() and len(own) < len(indent):
            result, indent = [*result, indent + END], None
        if indent is not None and number in ends:
            result, indent = [*result, indent + END], None
        elif indent is None and _opens(line, any(end > number for end in ends)):
            indent = next((_indent(each) for each in lines[number + 1 :] if each.strip()), own)
            result.append(indent + BEGIN)
        elif indent is None and _ON_A_LINE.search(line) and not line.lstrip().startswith("#"):
            is_joined = result[-1:] == [own + END]
            result = [*result[:-1]] if is_joined else [*result, own + BEGIN]
            result += [_ON_A_LINE.sub("", line), own + END]
        else:
            result.append(line)
    marked = "\n".join(result if indent is None else [*result, indent + END])
    return marked if hidden_part(marked).strip() else source


def _is_marker(line: str, side: re.Pattern[str]) -> bool:
    if not line.lstrip().startswith("#") or len(re.findall(r"\w+", line)) > 7 or not side.search(line):
        return False
    return bool(re.search(_TOPIC, line)) or not re.search(r"[a-z]{2}", side.sub("", line))


def _opens(line: str, has_end: bool) -> bool:
    is_start = _is_marker(line, _STARTS) and not _is_marker(line, _ENDS)
    is_heading = line.lstrip().startswith("#") and any(
        pattern.fullmatch(line) for pattern in (words.ONLY_SOLUTION, words.PLACEHOLDER)
    )
    return (is_start and (has_end or bool(re.search(_TOPIC, line)))) or (is_heading and has_end)


def is_declared_an_answer(cell: Cell) -> bool:
    """Whether a cell says that it is an answer: by its label, a tag, markers or a comment such as `# Solution`."""
    comments = re.findall(r"(?m)^\s*#+(?:@title)?(.*)", cell.source) if cell.kind == "code" else []
    is_headed = any(words.STARTS_AN_ANSWER.match(each) or words.ONLY_SOLUTION.fullmatch(each) for each in comments)
    has_markers = BEGIN in cell.source or bool(_BEGIN_IN_TEXT.search(cell.source))
    return cell.is_answer or any(map(_TAGS.fullmatch, cell.tags)) or has_markers or is_headed


def hidden_part(source: str) -> str:
    return "\n".join(re.findall(rf"(?s){BEGIN}\n(.*?){END}", source))


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def whole(source: str) -> str:
    return f"{BEGIN}\n{source.strip()}\n{END}"


def text_of(cell: Cell, statement: ast.stmt) -> str:
    """Returns a statement's lines as they were typed, decorators and comments included."""
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    lines = cell.source.split("\n")
    is_alone = sum(other.lineno <= first <= (other.end_lineno or 0) for other in cell.statements) <= 1
    is_aligned = len(lines) == len(cell.python.rstrip("\n").split("\n")) or cell.python == cell.source
    return "\n".join(lines[first - 1 : statement.end_lineno]) if is_alone and is_aligned else ast.unparse(statement)


def hidden_definition(source: str, helpers: list[str]) -> str:
    """Returns a function or class with only its signatures and docstrings outside the markers. `helpers` go inside."""
    definition = Cell(source).statements[0]
    if not isinstance(definition, DEFINITIONS):
        return whole("\n\n".join([*helpers, source]))
    is_one_line = any(getattr(each, "body", None) and each.body[0].lineno == each.lineno for each in _parts(definition))
    if is_one_line:
        return hidden_definition(ast.unparse(definition), helpers)
    lines = source.split("\n")
    for place, part in enumerate(reversed(_parts(definition))):
        has_docstring = bool(ast.get_docstring(part)) and len(part.body) > 1
        start = part.body[0].end_lineno or 0 if has_docstring else part.body[0].lineno - 1
        while not has_docstring and lines[start - 1].strip()[:1] in ("#", "") or lines[start - 1].strip()[:1] == "@":
            start -= 1
        indent, end = _indent(lines[part.body[0].lineno - 1]), part.end_lineno or 0
        extra = [f"\n\n{helper}" for helper in helpers] if place == 0 else []
        lines[start:end] = [indent + BEGIN, *lines[start:end], *extra, indent + END]
    return "\n".join(lines)


def _parts(definition: ast.stmt) -> list[ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef]:
    """Returns a class's methods if it has nothing else, and otherwise the definition itself."""
    assert isinstance(definition, DEFINITIONS)
    body = definition.body[bool(ast.get_docstring(definition)) :]
    methods = [each for each in body if isinstance(each, ast.FunctionDef)]
    return list(methods) if isinstance(definition, ast.ClassDef) and methods and methods == body else [definition]


def hidden_script(source: str, task: str, needed: set[str]) -> str:
    """Returns top-level code between markers, but for the imports and the data with which it starts."""
    cell, given = Cell(source), []
    for statement in cell.statements[:-1]:
        if not (is_shared_import(statement, needed) or _is_data(statement, cell, task)):
            break
        given.append(statement)
    if not given or cell.python != source or cell.statements[len(given)].lineno == given[-1].end_lineno:
        return whole(source)
    rest = "\n".join(source.split("\n")[given[-1].end_lineno :])
    return "\n".join([*(text_of(cell, each) for each in given), whole(rest)])


def is_shared_import(statement: ast.stmt, needed: set[str]) -> bool:
    """Whether students get an import. `from collections import Counter` gives the answer away, unless others use it."""
    if isinstance(statement, ast.ImportFrom):
        return any((alias.asname or alias.name) in needed for alias in statement.names)
    return isinstance(statement, ast.Import)


def _is_data(statement: ast.stmt, cell: Cell, task: str) -> bool:
    """Whether a statement writes out a value that the rest only reads, and that the task does not give."""
    match statement:
        case ast.Assign([ast.Name(name)], value):
            written = value.args[0] if isinstance(value, ast.Call) and len(value.args) == 1 else value
            others = [other for other in cell.statements if other is not statement]
            is_read = any(not isinstance(each, ast.Expr) or not _only_shows(each) for each in cell.statements[1:])
            is_constant = {type(use.ctx) for use in nodes_in(others, ast.Name) if use.id == name} == {ast.Load}
            is_made = isinstance(value, ast.Call) and not isinstance(written, ast.List | ast.Dict)
            has_content = is_literal(written) and bool(ast.literal_eval(written)) and not is_made
            return has_content and is_constant and is_read and f"{name} =" not in task
    return False


def _only_shows(statement: ast.Expr) -> bool:
    shown = statement.value.args if isinstance(statement.value, ast.Call) else [statement.value]
    is_print = not isinstance(statement.value, ast.Call) or getattr(statement.value.func, "id", "") == "print"
    return is_print and all(isinstance(each, ast.Name | ast.Constant) for each in shown)
