"""Explains errors in which a value has the wrong type."""

import ast
import builtins
import re
from typing import Any

from autograder.checks.failures import UNSET
from autograder.checks.harness.values import Opaque
from autograder.text import counted
from autograder.tutor.advice.scene import (
    CHANGING_METHODS,
    Advice,
    Scene,
    apply,
    is_call,
    kind_named,
    kind_of,
    quoted,
    shown,
    type_name,
)

_NUMBERS = {"int", "float"}


def mixed_operands(scene: Scene, *_: str) -> Advice | None:
    kinds = re.findall(r"(?:only concatenate |['\"](?=\w+['\"]))(\w+)", scene.text)[:2]
    if "NoneType" in kinds:
        return none_used(scene)
    left, sign, right = _clashing(scene) or (None, None, None)
    if left and right:
        facts = f"{_described(scene, left)}, and {_described(scene, right)}."
        kinds = [type(scene.value(side)).__name__ for side in (left, right)]
    elif len(kinds) == 2:
        facts = f"This line combines {kind_named(kinds[0])} with {kind_named(kinds[1])}."
    else:
        return None
    if "function" in scene.text:
        return "function-not-called", f"{facts} A function gives its result only when brackets follow its name."
    is_sum = isinstance(sign, ast.Add) or "concatenate" in scene.text or " +" in scene.text
    if "str" in kinds and _NUMBERS.intersection(kinds):
        sides = [side for side in (left, right) if side] or [*scene.parts(ast.Name), *scene.parts(ast.Call)]
        if any(map(scene.is_typed, sides)):
            return "text-versus-number", f"{facts} `input()` always gives text, and `int()` turns text into a number."
        if isinstance(sign, ast.Sub) and _ends_in_a_product(left) and kinds[0] == "str":
            order = "Python multiplies before it subtracts, so this takes a number away from text."
            return "missing-brackets", f"{facts} {order} Brackets change the order."
        if is_sum:
            return "joins-text-and-other", f"{facts} `+` joins two strings or adds two numbers, but not one of each."
        return "text-versus-number", f"{facts} Python can't use text and a number together like this."
    if is_sum and kinds[0] == "str":
        return "joins-text-and-other", f"{facts} `+` joins text only to text. `str()` turns any value into text."
    if is_sum and kinds.count("list") == 1:
        return None, f"{facts} `+` joins a list only to another list. `.append()` adds one item to a list."
    return None, f"{facts} Python can't {'compare' if 'not supported between' in scene.text else 'combine'} those."


def _ends_in_a_product(node: ast.expr | None) -> bool:
    return isinstance(node, ast.BinOp) and (isinstance(node.op, ast.Mult) or _ends_in_a_product(node.right))


def _clashing(scene: Scene) -> tuple[ast.expr, ast.AST, ast.expr] | None:
    pairs: list[tuple[ast.expr, ast.AST, ast.expr]] = [(n.left, n.op, n.right) for n in scene.parts(ast.BinOp)]
    for node in scene.parts(ast.Compare):
        pairs += zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
    pairs += [(node.target, node.op, node.value) for node in scene.parts(ast.AugAssign)]
    for left, sign, right in pairs:
        values = scene.value(left), scene.value(right)
        try:
            if all(value is not UNSET for value in values):
                apply(sign, *values)
        except TypeError as error:
            if str(error).replace("=", "") == scene.text.replace("=", "") or "function" in scene.text:
                return left, sign, right
        except (ArithmeticError, LookupError):
            continue
    return None


def _described(scene: Scene, node: ast.expr) -> str:
    value = scene.value(node)
    says_it_all = isinstance(node, ast.Constant | ast.List) or isinstance(value, Opaque)
    return f"{quoted(node)} is {kind_of(value)}" + ("" if says_it_all else f", {shown(value)}")


def _first(scene: Scene, nodes: list[Any], kind: str) -> ast.expr | None:
    """Returns the first of these nodes whose value has the type that the error names."""
    for node in nodes:
        value = scene.value(node)
        if value is not UNSET and type_name(value) == kind:
            return node  # type: ignore[no-any-return]
    return None


def _subject(scene: Scene, nodes: list[Any], kind: str) -> str:
    node = _first(scene, nodes, kind)
    return _described(scene, node) if node else f"A value on this line is {kind_named(kind)}"


def none_used(scene: Scene, *_: str) -> Advice:
    names = [name for name in scene.parts(ast.Name) if isinstance(name.ctx, ast.Load) or name is _target(scene)]
    name = _first(scene, names, "NoneType")
    subject = f"{quoted(name)} is `None` here." if name else "A value on this line is `None`."
    inner = [call for call in scene.parts(ast.Call) if call is not getattr(scene.statement, "value", None)]
    sources = scene.sources(name) if name else inner
    for call in [] if any(getattr(each, "value", UNSET) is None for each in sources) else sources:
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and is_call(call, *CHANGING_METHODS):
            reason = f"`.{call.func.attr}()` makes its change in place, and gives back `None`."
            return "keeps-result-of-method", f"{subject} {reason}"
        if is_call(call, "print"):
            return None, f"{subject} `print` only shows a value, and gives back `None`."
        if isinstance(call, ast.Call) and is_call(call, *scene.code.functions):
            return None, f"{subject} A function such as {quoted(call.func)} gives that if it returns nothing else."
    return None, f"{subject} That stands for no value at all, so nothing can be done with it."


def _target(scene: Scene) -> ast.AST | None:
    return scene.statement.target if isinstance(scene.statement, ast.AugAssign) else None


def not_callable(scene: Scene, kind: str) -> Advice:
    called = [call.func for call in scene.parts(ast.Call)]
    node, subject = _first(scene, called, kind), _subject(scene, called, kind)
    if isinstance(node, ast.Name) and (node.id in vars(builtins) or node.id in scene.code.functions):
        advice = "The name has been given to a variable, which hides the function. Call the variable something else."
        return "name-reused", f"{subject}. {advice}"
    if node and kind in ("list", "str", "tuple", "dict"):
        advice = "Round brackets call a function. To get an item, use square ones: `[ ]`."
        return "round-brackets-for-index", f"{subject}. {advice}"
    return None, f"{subject}, but the round brackets after it try to call it like a function."


def not_iterable(scene: Scene, kind: str) -> Advice:
    loops = [*scene.parts(ast.For), *scene.parts(ast.comprehension)]
    for source in (loop.iter for loop in loops):  # type: ignore[attr-defined]
        if kind == "int" and (is_call(source, "len") or _first(scene, [source], kind)):
            advice = "`for` needs several things to go through, such as a list, or the numbers that `range()` gives."
            return "loops-over-a-number", f"{quoted(source)} is just one number. {advice}"
    for node in scene.parts(ast.AugAssign):
        if isinstance(scene.value(node.target), list) and _first(scene, [node.value], kind):
            advice = "`+=` joins a list only to another list. `.append()` adds one item."
            return None, f"{_described(scene, node.value)}. {advice}"
    nodes = [loop.iter for loop in loops] + [each for call in scene.parts(ast.Call) for each in call.args]  # type: ignore[attr-defined]
    if "function" in kind:
        return "function-not-called", "This line goes through a function itself. Brackets after its name call it."
    return None, f"{_subject(scene, nodes, kind)}, but this needs something that has items, such as a list."


def has_no_items(scene: Scene, kind: str) -> Advice:
    nodes = [each for node in scene.parts(ast.Compare) for each in node.comparators]
    return None, f"{_subject(scene, nodes, kind)}, but `in` needs something with items to look through, such as a list."


def has_no_length(scene: Scene, kind: str) -> Advice:
    nodes = [each for call in scene.parts(ast.Call) if is_call(call, "len") for each in call.args]
    return None, f"{_subject(scene, nodes, kind)}, which has no length."


def needs_whole_number(scene: Scene, kind: str) -> Advice:
    nodes = [each for call in scene.parts(ast.Call) if is_call(call, "range", "pop", "insert") for each in call.args]
    advice = {"float": " `/` gives a decimal, and `//` a whole number.", "list": " `len()` counts its items."}
    if kind == "float" and not scene.parts(ast.Div):
        advice = {}
    return None, f"{_subject(scene, nodes, kind)}, where a whole number is needed.{advice.get(kind, '')}"


def not_subscriptable(scene: Scene, kind: str) -> Advice:
    if "function" in kind or kind == "type":
        return "square-brackets-for-call", "Square brackets get an item. To call a function, use round ones: `( )`."
    subject = _subject(scene, [node.value for node in scene.parts(ast.Subscript)], kind)
    return None, f"{subject}, so square brackets can't get an item out of it."


def bad_index(scene: Scene, *_: str) -> Advice:
    for node in scene.parts(ast.Subscript):
        whole, index = scene.value(node.value), scene.value(node.slice)
        if isinstance(whole, list | str | tuple) and index is not UNSET and not isinstance(index, int):
            facts = f"{quoted(node.value)} is {kind_of(whole)}, so a position in it must be a whole number."
            facts += f" But {_described(scene, node.slice)}."
            loops = [loop for loop in scene.around if isinstance(loop, ast.For) and not is_call(loop.iter, "range")]
            if any(
                quoted(loop.target) == quoted(node.slice) and quoted(loop.iter) == quoted(node.value) for loop in loops
            ):
                return "item-used-as-position", f"{facts} Your loop gives the items themselves, not their positions."
            return None, facts
    return None, "A position in square brackets must be a whole number, and the one on this line isn't."


def wrong_arguments(scene: Scene, name: str) -> Advice:
    definitions = scene.code.functions.get(name)
    if not definitions:
        return "wrong-parameters", f"This line gives `{name}()` too many or too few values between its brackets."
    listed = counted(len(definitions[-1][1].args.args), "parameter")
    amount = "more" if "missing" not in scene.text else "fewer"
    return "wrong-parameters", f"The `def` line of `{name}` lists {listed}, but this call gives it {amount} values."


def divides_by_zero(scene: Scene) -> Advice:
    for node in scene.parts(ast.BinOp):
        if isinstance(node.op, ast.Div | ast.FloorDiv | ast.Mod) and scene.value(node.right) == 0:
            return None, f"This line divides by {quoted(node.right)}, which is 0 here."
    return None, "This line divides by zero."
