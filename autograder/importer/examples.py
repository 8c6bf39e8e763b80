"""Finds a question's examples: calls, prints and assertions in code, and calls in doctests and prose."""

import ast
import re
from collections.abc import Iterator

from autograder.checks.against_solution.spec import Trial
from autograder.course.question_cells import read_question
from autograder.notebooks.cells import Cell
from autograder.notebooks.syntax import Trees, is_literal, nodes_in

_EQUAL = re.compile(
    r"assert_?(Equals?|equals?|ListEqual|DictEqual|list_equal|dict_equal|array_equal|Is)$|^eq_$|^test_eq$"
)
_CLOSE = re.compile(r"(?i)close|almost|approx|\babs\(|\bround\(")
_ARROW = re.compile(r"[`*\s]*(?:-+>|=+>?|[→⇒➞]|#|(?:[^\W\d]+ ){0,2}(?:returns?|gives?|is|be))[`*:\s]*([^`\n]+)")


class NotAnExample(Exception):
    """A statement does more than a line of a question cell can."""


def trials_in(statements: list[ast.stmt], name: str, is_strict: bool = False) -> list[Trial]:
    """Returns the trials in some code. With `is_strict`, a statement that cannot be one raises NotAnExample."""
    lines: list[str] = []
    for statement in statements:
        try:
            # A test's own tolerance must hold, so there its whole assertion is the trial.
            is_kept = is_strict and isinstance(statement, ast.Assert | ast.Expr) and is_approximate([statement])
            lines += [ast.unparse(statement)] if is_kept else _lines(statement, name)
        except NotAnExample:
            if is_strict:
                raise
            lines += _literal_calls(statement, name)
    return read_question("\n".join([f"# Question: {name or 'q'}", *lines])).trials


def is_approximate(statements: list[ast.stmt]) -> bool:
    return any(_CLOSE.search(ast.unparse(each)) and "assert" in ast.unparse(each) for each in statements)


def _calls(code: Trees, name: str) -> list[ast.Call]:
    return [call for call in nodes_in(code, ast.Call) if getattr(call.func, "id", None) == name]


def _literal_calls(code: Trees, name: str) -> list[str]:
    return [ast.unparse(call) for call in _calls(code, name) if all(map(is_literal, call.args))]


def _lines(statement: ast.stmt, name: str) -> list[str]:
    text, calls = ast.unparse(statement), _calls(statement, name)
    if len(calls) == 1 and is_approximate([statement]) and isinstance(statement, ast.Assert | ast.Expr):
        return [ast.unparse(calls[0])]
    match statement:
        case ast.Import() | ast.ImportFrom():
            return [] if re.search(r"nose|pytest|unittest", text) else [text]
        case ast.Assign() | ast.AugAssign() if "TestCase" not in text:
            return [text, *([ast.unparse(statement.value)] if calls == [statement.value] and name.islower() else [])]
        case ast.Assert(ast.UnaryOp(ast.Not(), ast.Call() as test)):
            return [f"{ast.unparse(test)} == False"]
        case ast.Assert(ast.Call() as test) if test in calls:
            return [f"{ast.unparse(test)} == True"]
        case ast.Assert(ast.Compare(left, [ast.Eq()], [right])) if is_literal(left):
            return [f"{ast.unparse(right)} == {ast.unparse(left)}"]
        case ast.Assert(test):
            return [ast.unparse(ast.Assert(test))]
        case ast.Try([ast.Expr(ast.Call() as call), *_], [ast.ExceptHandler(ast.Name(error))]) if error != "Exception":
            return [f"{ast.unparse(call)}  # raises {error}"]
        case ast.With([ast.withitem(ast.Call(_, [ast.Name(error)]))], [ast.Expr(call)]) if "aises" in text:
            return [f"{ast.unparse(call)}  # raises {error}"]
        case ast.If(ast.Compare(ast.Name("__name__")), body) | ast.FunctionDef(body=body, args=ast.arguments(args=[])):
            return [line for each in body for line in _lines(each, name)]
        case ast.Expr(ast.Constant()):
            return []
        case ast.Expr(ast.Call(ast.Name(function) | ast.Attribute(_, function), arguments)):
            return _of_call(statement, function, arguments, name)
        case ast.Expr(ast.Tuple(parts)):
            return list(map(ast.unparse, parts))
        case ast.Expr():
            return [text]
    raise NotAnExample


def _of_call(statement: ast.stmt, function: str, arguments: list[ast.expr], name: str) -> list[str]:
    texts = list(map(ast.unparse, arguments))
    if function in ("print", "display"):
        parts = (part for each in arguments for part in (each.values if isinstance(each, ast.JoinedStr) else [each]))
        shown = (part.value if isinstance(part, ast.FormattedValue) else part for part in parts)
        return [ast.unparse(each) for each in shown if not isinstance(each, ast.Constant)]
    if _EQUAL.search(function) and len(texts) > 1:
        actual, expected = (1, 0) if is_literal(arguments[0]) else (0, 1)
        return [f"({texts[actual]}) == ({texts[expected]})" if is_literal(arguments[expected]) else texts[actual]]
    if re.fullmatch(r"(?i)assert_?(true|false)|ok_", function) and texts:
        return _lines(ast.parse(f"assert {'not ' * ('alse' in function)}({texts[0]})").body[0], name)
    if re.fullmatch(r"(?i)assert_?raises", function) and len(texts) > 1:
        return [f"{texts[1]}({', '.join(texts[2:])})  # raises {texts[0]}"]
    if function.lower().startswith("assert") or function.startswith("run_"):
        raise NotAnExample
    return [ast.unparse(statement)]


def calls_within(trial: Trial, name: str) -> list[Trial]:
    """Returns the calls inside a condition such as `isclose(f(2), 1.4)`, as made-up trials for the tutor."""
    calls = [call for call in _literal_calls(Cell(trial.source).statements, name) if call != trial.source]
    return [Trial(call, is_hidden=trial.is_hidden, is_made_up=True) for call in calls]


def doctests_in(text: str) -> list[ast.stmt]:
    return [each for line in re.findall(r"(?m)^\s*>>> (.*)", text) for each in Cell(line).statements]


def calls_in_prose(text: str, name: str) -> Iterator[tuple[str, str]]:
    """Yields each call whose arguments are written out, with the value that the text gives for it, or ""."""
    text = re.sub(r"\\([_*])", r"\1", text).translate(str.maketrans("“”‘’", "\"\"''")).replace("&quot;", '"')
    for start in re.finditer(rf"(?<![A-Za-z_.\d]){re.escape(name)} ?\(", text):
        ends = (end.end() for end in re.compile(r"\)").finditer(text, start.end(), start.end() + 600))
        for end in ends:
            match Cell(text[start.start() : end]).statements:
                case [ast.Expr(ast.Call(_, arguments, keywords) as call)]:
                    values = [*arguments, *(keyword.value for keyword in keywords)]
                    if values and all(_is_written_out(each) for each in values):
                        yield ast.unparse(call), _stated(text[end:])
                    break


def _is_written_out(argument: ast.expr) -> bool:
    inner = argument.args if isinstance(argument, ast.Call) and argument.args else [argument]
    return all(map(is_literal, inner)) and "..." not in ast.unparse(argument)


def _stated(after: str) -> str:
    match Cell(found[1].strip().rstrip(".") if (found := _ARROW.match(after)) else "").statements:
        case [ast.Expr(value)] if is_literal(value):
            return ast.unparse(value)
    return ""
