"""Candidate edits within one statement, such as another operator, name or index."""

import ast
import itertools
import re
from collections.abc import Iterator

from autograder.notebooks.syntax import nodes_in
from autograder.tutor.advice.scene import is_call
from autograder.tutor.advice.usual_mistakes import BRACKETS, CONDITION, RANGE, STORING, TEXT, usual_mistakes

Change = tuple[float, str, ast.AST, str]  # Its cost, its kind, the part that it replaces, and the new text.

COMPARISON, CALCULATION, VARIABLE, START = "a comparison", "a calculation", "which variable is used", "a starting value"
POSITION, CALL, VALUE = "a position", "a function or method", "a value"

_ORDERS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"}
_EMPTY = ["0", "1", "''", "[]", "{}", "None", "float('inf')", "-1"]
_RELATED = [
    ("append", "extend", "add", "remove"),
    ("remove", "pop"),
    ("lower", "upper", "title", "capitalize"),
    ("keys", "values", "items"),
    ("min", "max", "sum", "len"),
    ("isdigit", "isalpha", "isupper", "islower"),
    ("index", "find", "count"),
    ("startswith", "endswith"),
    ("any", "all"),
    ("int", "float", "str", "round"),
    ("sorted", "reversed", "list", "set", "tuple"),
    ("split", "strip"),
    ("Exception", "ValueError", "TypeError", "KeyError", "IndexError", "ZeroDivisionError"),
]
_WRAPS = ["str({})", "int({})", "len({})", "[{}]", "{}.lower()", "{}.upper()", "abs({})", "list({})", "sorted({})"]
_WRAPS += ["list(map(int, {}))"]
_LOOP_WRAPS = ["range(len({}))", "list({})", "{}.split()", "{}.items()", "{}.values()", "{}[1:]"]
_LOOP_WRAPS += ["reversed({})", "sorted({})"]
_RESULT_WRAPS = ["''.join({})", "' '.join({})", "{}.strip()", "{}[:-1]", "{}[::-1]"]


class RowEditor:
    """Lists the changes to one statement, which was parsed from `code`."""

    def __init__(self, code: str, statement: ast.stmt, variables: list[str], is_in_loop: bool) -> None:
        self._code, self._statement, self._variables, self._is_in_loop = code.encode(), statement, variables, is_in_loop

    def text(self, node: ast.AST) -> str:
        return self._code[node.col_offset : node.end_col_offset].decode()  # type: ignore[attr-defined]

    def operand(self, node: ast.AST) -> str:
        is_compound = isinstance(node, ast.BinOp | ast.BoolOp | ast.Compare | ast.UnaryOp | ast.IfExp)
        return f"({self.text(node)})" if is_compound else self.text(node)

    def applied(self, node: ast.AST, text: str) -> str:
        if isinstance(node, ast.stmt):
            return text
        return (self._code[: node.col_offset] + text.encode() + self._code[node.end_col_offset :]).decode()  # type: ignore[attr-defined]

    def changes(self) -> Iterator[Change]:
        for slip in usual_mistakes(self._statement):
            yield 0.5 if slip.mistake else 1.5, slip.kind, slip.node, slip.text
        yield from self._of_statement(self._statement)
        for parent in ast.walk(self._statement):
            for node in ast.iter_child_nodes(parent):
                if isinstance(node, ast.expr) and self._has_true_columns(node, parent):
                    for cost, kind, text in [*self._of_expression(node, parent), *self._around(node, parent)]:
                        yield cost, kind, node, text

    def _has_true_columns(self, node: ast.expr, parent: ast.AST) -> bool:
        """Before Python 3.12, the columns of an f-string's parts may be wrong."""
        return not isinstance(parent, ast.JoinedStr) and (
            not isinstance(parent, ast.FormattedValue) or self.text(node) == ast.unparse(node)
        )

    def _of_statement(self, node: ast.stmt) -> Iterator[Change]:
        code = self._code.decode()
        if error := re.fullmatch(r"(?:return )?(\w*(Error|Exception)\b.*)", code):
            yield 0.5, "how the error is reported", node, f"raise {error[1]}"
        match node:
            case ast.Assign([target], value):
                left, right = self.text(target), self.text(value)
                if right not in ("0", "''", "[]"):  # Adding nothing is a deletion in disguise.
                    yield 1, STORING, node, f"{left} += {right}"
                yield 2.5, STORING, node, f"{left}.append({right})"
                if isinstance(value, ast.Call):
                    yield 1, STORING, node, right
                if isinstance(target, ast.Subscript):
                    yield 2, STORING, node, f"{self.text(target.value)}[{right}] = {self.text(target.slice)}"
                if isinstance(value, ast.Dict) and value.keys[:1] and value.keys[0]:
                    yield 1, STORING, node, f"{left}[{self.text(value.keys[0])}] = {self.text(value.values[0])}"
                if isinstance(value, ast.BinOp) and self.text(value.left) == left:
                    yield 2, STORING, node, f"{left}.append({self.text(value.right)})"
                if isinstance(value, ast.Name):
                    yield 1.5, STORING, node, f"{left} = {right}.copy()"
                yield 2.5, STORING, node, f"{right} = {left}"
                yield 2.5, STORING, node, f"{left}[:] = {right}"
                if isinstance(value, ast.Constant | ast.List | ast.Dict | ast.Tuple | ast.UnaryOp | ast.Subscript):
                    firsts = [f"{name}[0]" for name in self._variables[:2]]
                    yield from ((1.2, VALUE if self._is_in_loop else START, value, new) for new in _EMPTY + firsts)
            case ast.AugAssign(target, _, value):
                left, right = self.text(target), self.text(value)
                yield from ((1.5, CALCULATION, node, f"{left} {sign}= {right}") for sign in "+-*")
                yield 1.5, STORING, node, f"{left} = {right}"
            case ast.Expr(ast.Call(ast.Name("print"), [*_, last])):
                yield 0.5, "how the answer is handed back", node, f"return {self.text(last)}"
            case ast.Expr(ast.BinOp(first, sign, second)) if type(sign) in _SIGNS:
                yield 0.5, STORING, node, f"{self.text(first)} {_SIGNS[type(sign)]}= {self.text(second)}"
            case ast.Expr(value):
                yield 2, "how the answer is handed back", node, f"return {code}"
                yield 2, "what is shown", node, f"print({code})"
                for name in nodes_in(value, ast.Name)[:2]:
                    yield 1.5, STORING, node, f"{name.id} = {code}"
                if isinstance(value, ast.Call) and is_call(value, "append", "add") and len(value.args) == 1:
                    yield 2, STORING, node, f"{code.partition('.a')[0]} += {self.text(value.args[0])}"
            case ast.Return(value):
                news = [*self._variables, "None", *(_EMPTY if isinstance(value, ast.Constant) else [])]
                yield from ((1.5, "what is returned", node, f"return {new}") for new in news)
                if isinstance(value, ast.Constant | ast.JoinedStr | ast.BinOp | ast.Tuple):
                    yield 2.4, "what is shown", node, f"print({self.text(value)}); return"
                if self._is_in_loop:
                    yield 2.6, "how the loop goes on", node, "continue"
                if isinstance(value, ast.Call) and is_call(value, "print") and value.args:
                    yield 0.5, "how the answer is handed back", node, f"return {self.text(value.args[-1])}"
            case ast.If() | ast.While():
                word, _, rest = code.partition(" ")
                for other in {"if": ["elif", "while"], "elif": ["if"], "while": ["if"]}[word]:
                    yield 2, "the line's first word", node, f"{other} {rest}"
            case ast.Break() | ast.Continue():
                yield from ((1.5, "how the loop goes on", node, new) for new in ("continue", "break", "return"))

    def _of_expression(self, node: ast.expr, parent: ast.AST) -> Iterator[tuple[float, str, str]]:
        text, operand = self.text, self.operand
        match node:
            case ast.Compare(left, [sign], [right]):
                signs = [*_ORDERS.values(), "in"] if type(sign) in _ORDERS else ["in", "not in", "==", "!="]
                yield from ((1, COMPARISON, f"{operand(left)} {new} {operand(right)}") for new in signs)
                if isinstance(sign, ast.In | ast.NotIn):
                    yield (
                        2,
                        COMPARISON,
                        f"{operand(right)} {'in' if isinstance(sign, ast.In) else 'not in'} {operand(left)}",
                    )
            case ast.Compare(left, [first, second], [middle, right]) if {type(first), type(second)} <= _ORDERS.keys():
                one, other = (_ORDERS[type(each)] for each in (first, second))
                looser = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
                for pair in itertools.product((one, looser.get(one, one)), (other, looser.get(other, other))):
                    yield 1, COMPARISON, f"{operand(left)} {pair[0]} {operand(middle)} {pair[1]} {operand(right)}"
                yield (
                    1.5,
                    CONDITION,
                    f"({operand(left)} {one} {operand(middle)} or {operand(middle)} {other} {operand(right)})",
                )
            case ast.BoolOp(sign):
                word, other_word = (" or ", " and ") if isinstance(sign, ast.Or) else (" and ", " or ")
                yield 1, CONDITION, f"({other_word.join(map(operand, node.values))})"
                yield from ((2.5, CONDITION, operand(value)) for value in node.values)
                yield 2.5, CONDITION, f"({word.join(map(operand, node.values[::-1]))})"
            case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
                yield from ((1.5, CALCULATION, f"({operand(left)} {new} {operand(right)})") for new in _SIGNS.values())
                yield 1.5, CALCULATION, f"({operand(right)} {_SIGNS[type(sign)]} {operand(left)})"
                yield from ((1.5, CALCULATION, operand(side)) for side in (left, right))
                if not isinstance(parent, ast.BinOp):
                    yield from ((2, BRACKETS, new) for new in self._regrouped(node))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(back))) if isinstance(parent, ast.Subscript):
                yield 0.7, POSITION, str(-back - 1)
                yield 0.9, POSITION, str(1 - back)
                yield 1.5, POSITION, str(back)
            case ast.UnaryOp(_, inner):
                yield 1.5, CONDITION if isinstance(node.op, ast.Not) else CALCULATION, operand(inner)
            case ast.Constant(bool(value)):
                yield 1, VALUE, str(not value)
            case ast.Constant(int(value) | float(value)):
                yield from ((1.2, "a number", str(new)) for new in dict.fromkeys([value + 1, value - 1, 0, 1]))
                yield from ((3, VALUE, name) for name in self._variables)
                yield from ((1.3, POSITION, new) for new in ("-1", "-2") if isinstance(parent, ast.Subscript))
            case ast.Constant(str(value)) if not is_call(parent, "print", "input") and " " not in value.strip():
                news = [repr(value.swapcase()), repr(value.strip()), "' '", repr(value + " ")]
                if value.isdigit() or value in (*self._variables, "True", "False", "None"):
                    is_refusal = isinstance(parent, ast.Compare) and isinstance(parent.ops[0], ast.NotEq)
                    yield 2.6 if is_refusal else 0.5, TEXT, value  # There it may only switch a test off.
                yield from ((2, VALUE, new) for new in news)
            case ast.Name(name) if getattr(parent, "func", None) is node:
                yield from ((2, CALL, new) for new in _related(name))
            case ast.Name(name):
                cost = 1.7 if isinstance(node.ctx, ast.Load) else 2.5
                yield from ((cost, VARIABLE, new) for new in self._variables)
                if isinstance(node.ctx, ast.Load) and self._is_in_loop:
                    for other in (other for other in self._variables if other != name):
                        yield from ((2.6, POSITION, new) for new in (f"{other}[{name}]", f"{name}[{other}]"))
            case ast.Tuple([first, second]):
                swapped = f"{text(second)}, {text(first)}"
                yield 1, "the order of two values", f"({swapped})" if text(node)[0] == "(" else swapped
            case ast.Attribute(owner, name):
                yield from ((1.8, CALL, f"{text(owner)}.{new}") for new in _related(name))
            case ast.Subscript(whole, index):
                yield from ((2, POSITION, text(part)) for part in (whole, index) if not isinstance(part, ast.Slice))
                yield 0.5 if isinstance(parent, ast.Expr) else 2, BRACKETS, f"{text(whole)}({text(index)})"
                if isinstance(node.ctx, ast.Load):
                    yield 2.5, CALL, f"{text(whole)}.get({text(index)}, 0)"
                    yield 2.5, CALL, f"{text(whole)}.setdefault({text(index)}, [])"
            case ast.Call(function, arguments):
                yield from ((2, CALL, operand(each)) for each in arguments[:1])
                if isinstance(function, ast.Attribute):
                    yield 2, CALL, text(function.value)
                    if isinstance(call := function.value, ast.Call) and isinstance(call.func, ast.Attribute):
                        start = text(call.func.value)
                        swapped = start + text(node)[len(text(call)) :] + text(call)[len(start) :]
                        yield 1.5, "the order of two methods", swapped
                if len(arguments) == 1:
                    yield 2, BRACKETS, f"{text(function)}[{text(arguments[0])}]"
                    yield 2.5, CALL, f"{text(function)}()"
                for at in range(len(arguments) - 1):
                    order = [*arguments[:at], arguments[at + 1], arguments[at], *arguments[at + 2 :]]
                    yield 2, "the order of the arguments", f"{text(function)}({', '.join(map(text, order))})"
                names = [at for at, each in enumerate(arguments) if isinstance(each, ast.Name)]
                if len(names) == 2 and not node.keywords:  # They may stand between the texts of a `print`.
                    order = list(arguments)
                    order[names[0]], order[names[1]] = order[names[1]], order[names[0]]
                    yield 1.2, "the order of the arguments", f"{text(function)}({', '.join(map(text, order))})"
                if is_call(node, "range") and len(arguments) == 1:
                    yield 1.5, RANGE, f"range(1, {text(arguments[0])})"

    def _around(self, node: ast.expr, parent: ast.AST) -> Iterator[tuple[float, str, str]]:
        """Yields edits that wrap the expression, as in `not x`, `x + 1` or `len(x)`."""
        if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load) or getattr(parent, "func", None) is node:
            return
        operand = self.operand(node)
        if getattr(parent, "test", None) is node:
            yield 2, CONDITION, f"not {operand}"
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub) and not is_call(parent, "abs", "range"):
            yield 1.6, CALCULATION, f"abs({self.text(node)})"
        if getattr(parent, "iter", None) is node:
            yield from ((1.2, RANGE, wrap.format(operand)) for wrap in _LOOP_WRAPS)
            if isinstance(node, ast.Call) and is_call(node, "range") and node.args and is_call(node.args[-1], "len"):
                yield 1.5, RANGE, self.text(node.args[-1]).removeprefix("len")
        elif isinstance(node, ast.Name | ast.Subscript | ast.Call | ast.BinOp) and not isinstance(
            parent, ast.Expr | ast.If
        ):
            is_position = isinstance(parent, ast.Slice) or getattr(parent, "slice", None) is node
            if is_position or is_call(parent, "range") or is_call(node, "len"):
                kind = POSITION if is_position else RANGE if is_call(parent, "range") else CALCULATION
                yield from ((1, kind, f"({operand} {sign} 1)") for sign in "+-")
            elif not isinstance(parent, ast.Subscript):
                yield from ((3, CALCULATION, f"({operand} {sign} 1)") for sign in "+-")
                yield 3, POSITION, f"{operand}[0]"
            if not isinstance(parent, ast.Subscript) or is_position:
                wraps = _WRAPS + (_RESULT_WRAPS if isinstance(parent, ast.Return) else [])
                yield from ((2.8, "what form a value has", wrap.format(operand)) for wrap in wraps)

    def _regrouped(self, node: ast.BinOp) -> Iterator[str]:
        """Yields the calculation with each possible extra pair of brackets."""
        leaves = _leaves(node)
        for first, last in itertools.combinations(leaves if 2 < len(leaves) < 9 else [], 2):
            cuts = [node.col_offset, first.col_offset, last.end_col_offset, node.end_col_offset]
            yield "{}({}){}".format(*(self._code[a:b].decode() for a, b in itertools.pairwise(cuts)))


def _leaves(node: ast.expr) -> list[ast.expr]:
    return _leaves(node.left) + _leaves(node.right) if isinstance(node, ast.BinOp) else [node]


def _related(name: str) -> list[str]:
    return [other for group in _RELATED if name in group for other in group]
