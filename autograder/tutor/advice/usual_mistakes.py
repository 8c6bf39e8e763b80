"""Patterns that beginners often write by mistake, each with its edit. Advice and the repair search both try them."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from autograder.notebooks.syntax import nodes_in
from autograder.tutor.advice.scene import CHANGING_METHODS, is_call, quoted

STORING, CONDITION, BRACKETS, RANGE = "how the result is kept", "a condition", "brackets", "what the loop goes through"
TEXT = "whether something is text"
_GIVE_A_COPY = ("lower", "upper", "strip", "replace", "split", "title", "capitalize", "sorted", "str", "int", "join")


class Rewrite(NamedTuple):
    """`text` in place of `node`. A checked line says that it is about `kind`."""

    node: ast.AST
    text: str
    kind: str
    mistake: str | None
    advice: str


def usual_mistakes(root: ast.AST) -> Iterator[Rewrite]:
    called = [call.func for call in nodes_in(root, ast.Call)]
    for node in ast.walk(root):
        yield from _in_statement(node) if isinstance(node, ast.stmt) else _in_expression(node, node in called)


def _in_statement(node: ast.stmt) -> Iterator[Rewrite]:
    text = ast.unparse
    match node:
        case ast.Assign([target], value) if text(value)[0] in "+-":
            sign = text(value)[0]
            advice = (
                f"`={sign}` replaces {quoted(target)} and forgets the old value. It is `{sign}=` that builds on it."
            )
            yield Rewrite(node, f"{text(target)} {sign}= {text(value)[1:]}", STORING, "equals-plus", advice)
        case ast.Assign(_, ast.Call(ast.Attribute(owner, name)) as call) | ast.Return(
            ast.Call(ast.Attribute(owner, name)) as call
        ) if name in CHANGING_METHODS:
            changed = call.args[0] if name == "shuffle" and call.args else owner
            advice = f"`.{name}()` makes its change in place and gives back `None`, which {quoted(node)} uses."
            new = f"{text(call)}; {text(node).removesuffix(text(call))}{text(changed)}"
            yield Rewrite(node, new, STORING, "keeps-result-of-method", advice)
        case ast.Assign([ast.Subscript(whole, index)], value) if not isinstance(index, ast.Slice):
            advice = "Assigning to a position can't make a list longer, but `.append()` can."
            yield Rewrite(node, f"{text(whole)}.append({text(value)})", STORING, None, advice)
        case ast.AugAssign(target, ast.Add(), value) if not isinstance(value, ast.Constant):
            advice = "`+=` joins a list only to another list. `.append()` adds one item."
            yield Rewrite(node, f"{text(target)}.append({text(value)})", STORING, None, advice)
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            advice = f"`==` only compares, so {quoted(node)} changes nothing. One `=` stores."
            yield Rewrite(node, f"{text(left)} = {text(right)}", STORING, "result-not-kept", advice)
        case ast.Expr(value) if isinstance(value, ast.BinOp) or is_call(value, *_GIVE_A_COPY):
            advice = f"{quoted(value)} works out a value, but changes nothing, and the value is not kept."
            for name in dict.fromkeys(each.id for each in nodes_in(value, ast.Name) if each.id not in _GIVE_A_COPY):
                yield Rewrite(node, f"{name} = {text(value)}", STORING, "result-not-kept", advice)
        case ast.For(item, items) if not is_call(items, "range", "enumerate", "zip"):
            advice = "`for` goes through several things. To count up to a number, it needs `range()`."
            yield Rewrite(items, f"range({text(items)})", RANGE, "loops-over-a-number", advice)
            if any(text(each.slice) == text(item) for each in nodes_in(node, ast.Subscript)):
                advice = "Your loop gives the items themselves, and not their positions."
                yield Rewrite(items, f"range(len({text(items)}))", RANGE, "item-used-as-position", advice)
            if shrinks(node, items):
                advice = f"Your loop takes items out of {quoted(items)} while it is going through it."
                advice += " The rest move up, so the loop skips the next one."
                yield Rewrite(items, f"list({text(items)})", RANGE, "changes-what-it-loops-over", advice)


def _in_expression(node: ast.AST, is_called: bool) -> Iterator[Rewrite]:
    text = ast.unparse
    match node:
        case ast.BoolOp(sign, [ast.Compare() as first, *others]) if all(type(o) is ast.Constant for o in others):
            word, start = (
                "or" if isinstance(sign, ast.Or) else "and",
                text(first).removesuffix(text(first.comparators[-1])),
            )
            advice = f"After `{word}`, {quoted(others[-1])} stands alone. Each side needs a comparison of its own."
            new = f" {word} ".join([text(first), *(start + text(other) for other in others)])
            yield Rewrite(node, new, CONDITION, "or-without-comparison", advice)
        case ast.Attribute(_, name, ast.Load()) if not is_called and (hasattr(str, name) or hasattr(list, name)):
            advice = f"`.{name}` is called only if brackets follow it."
            yield Rewrite(node, f"{text(node)}()", BRACKETS, "function-not-called", advice)
        case ast.Call(ast.Name("input")):
            advice = "`input()` always gives text, and `int()` turns text into a number."
            yield Rewrite(node, f"int({text(node)})", TEXT, "text-versus-number", advice)
        case ast.Compare(_, [ast.In() | ast.NotIn()], [among]) if digits := _digits(among):
            advice = f"{quoted(among)} holds numbers, and a character such as `'3'` is never equal to a number."
            yield Rewrite(among, repr(list(map(str, digits))), TEXT, "text-versus-number", advice)
        case ast.Call(ast.Attribute(_, "join"), [ast.Name() as items]):
            advice = "`str()` turns a number into a string."
            yield Rewrite(items, f"map(str, {text(items)})", TEXT, "joins-text-and-other", advice)
        case ast.BinOp(left, ast.Add(), ast.Name() | ast.Call() as right) if _ends_in_text(left):
            advice = "`+` joins text only to text. `str()` turns any value into text."
            yield Rewrite(right, f"str({text(right)})", TEXT, "joins-text-and-other", advice)
        case ast.Call(ast.Name("range"), [ast.Name() as items]):
            advice = "`range()` needs a number. `len()` counts the items of a list."
            yield Rewrite(items, f"len({text(items)})", RANGE, None, advice)


def _ends_in_text(node: ast.expr) -> bool:
    return isinstance(getattr(getattr(node, "right", node), "value", None), str)


def _digits(node: ast.expr) -> list[int]:
    """Returns the numbers of a written-out list or range, if they all have one digit."""
    parts = node.args if isinstance(node, ast.Call) and is_call(node, "range") else getattr(node, "elts", [])
    numbers = [each.value for each in parts if isinstance(each, ast.Constant) and type(each.value) is int]
    if not numbers or len(numbers) < len(parts) or max(numbers) > 10 or (is_call(node, "range") and numbers[2:]):
        return []
    return list(range(*numbers)) if is_call(node, "range") else numbers


def shrinks(loop: ast.stmt, items: ast.expr) -> bool:
    """Whether this loop removes something from `items`."""
    calls = [call for call in nodes_in(loop, ast.Call) if is_call(call, "remove", "pop")]
    wholes = [call.func.value for call in calls if isinstance(call.func, ast.Attribute)]
    wholes += [node.value for node in nodes_in(loop, ast.Subscript) if isinstance(node.ctx, ast.Del)]
    return quoted(items) in map(quoted, wholes)
