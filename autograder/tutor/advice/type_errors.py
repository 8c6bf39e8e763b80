"""Explains errors in which a value has the wrong type."""

import ast
import builtins
import re
from typing import Any

from autograder.checks.failures import UNSET
from autograder.checks.harness.values import Opaque
from autograder.text import counted
from autograder.tutor.advice.scene import (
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
    left, _sign, right = _clashing(scene) or (None, None, None)
    if left and right:
        facts = f"{_described(scene, left)}, and {_described(scene, right)}."
        kinds = [type(scene.value(side)).__name__ for side in (left, right)]
    elif len(kinds) == 2:
        facts = f"This line combines {kind_named(kinds[0])} with {kind_named(kinds[1])}."
    else:
        return None
    verb = "compare" if "not supported between" in scene.text else "combine"
    if "function" in re.findall(r"'(\w+)'", scene.text):
        return "function-not-called", f"{facts} A function gives a value only when it is called, with brackets."
    is_text_and_number = "str" in kinds and bool(_NUMBERS.intersection(kinds))
    return "text-versus-number" if is_text_and_number else None, f"{facts} Python can't {verb} those."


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
    origin = " from `input()`" if isinstance(value, str) and isinstance(node, ast.Name) and scene.is_typed(node) else ""
    return f"{quoted(node)} is {kind_of(value)}{origin}" + ("" if says_it_all else f", {shown(value)}")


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
    return None, f"{subject} That stands for no value at all. A call gives it when nothing is returned."


def _target(scene: Scene) -> ast.AST | None:
    return scene.statement.target if isinstance(scene.statement, ast.AugAssign) else None


def not_callable(scene: Scene, kind: str) -> Advice:
    called = [call.func for call in scene.parts(ast.Call)]
    node, subject = _first(scene, called, kind), _subject(scene, called, kind)
    if isinstance(node, ast.Name) and (node.id in vars(builtins) or node.id in scene.code.functions):
        advice = "The name has been given to a variable, which hides the function. Call the variable something else."
        return "name-reused", f"{subject}. {advice}"
    return None, f"{subject}, but the round brackets after it try to call it like a function."


def not_iterable(scene: Scene, kind: str) -> Advice:
    loops = [*scene.parts(ast.For), *scene.parts(ast.comprehension)]
    nodes = [loop.iter for loop in loops] + [each for call in scene.parts(ast.Call) for each in call.args]  # type: ignore[attr-defined]
    nodes += [node.value for node in scene.parts(ast.AugAssign)]
    return None, f"{_subject(scene, nodes, kind)}, but this needs something that has items, such as a list."


def has_no_items(scene: Scene, kind: str) -> Advice:
    nodes = [each for node in scene.parts(ast.Compare) for each in node.comparators]
    return None, f"{_subject(scene, nodes, kind)}, but `in` needs something with items to look through, such as a list."


def has_no_length(scene: Scene, kind: str) -> Advice:
    nodes = [each for call in scene.parts(ast.Call) if is_call(call, "len") for each in call.args]
    return None, f"{_subject(scene, nodes, kind)}, which has no length."


def needs_whole_number(scene: Scene, kind: str) -> Advice:
    nodes = [
        each for call in scene.parts(ast.Call) if is_call(call, "range", "pop", "insert", "chr") for each in call.args
    ]
    return None, f"{_subject(scene, nodes, kind)}, where a whole number is needed."


def not_subscriptable(scene: Scene, kind: str) -> Advice:
    subject = _subject(scene, [node.value for node in scene.parts(ast.Subscript)], kind)
    return None, f"{subject}, so square brackets can't get an item out of it."


def bad_index(scene: Scene, *_: str) -> Advice:
    for node in scene.parts(ast.Subscript):
        whole, index = scene.value(node.value), scene.value(node.slice)
        if isinstance(whole, list | str | tuple) and index is not UNSET and not isinstance(index, int):
            facts = f"{quoted(node.value)} is {kind_of(whole)}, so a position in it must be a whole number."
            return None, f"{facts} But {_described(scene, node.slice)}."
    return None, "A position in square brackets must be a whole number, and the one on this line isn't."


def wrong_arguments(scene: Scene, name: str) -> Advice:
    definitions = scene.code.functions.get(name)
    if not definitions:
        return "wrong-parameters", f"This line gives `{name}()` too many or too few values between its brackets."
    listed = counted(len(definitions[-1][1].args.args), "parameter")
    if not scene.run.line:  # The check made the call.
        return "wrong-parameters", f"The `def` line of `{name}` lists {listed}, which is not what the task asks for."
    amount = "more" if "missing" not in scene.text else "fewer"
    return "wrong-parameters", f"The `def` line of `{name}` lists {listed}, but this call gives it {amount} values."


def divides_by_zero(scene: Scene) -> Advice:
    for node in scene.parts(ast.BinOp):
        if isinstance(node.op, ast.Div | ast.FloorDiv | ast.Mod) and scene.value(node.right) == 0:
            return None, f"This line divides by {quoted(node.right)}, which is 0 here."
    return None, "This line divides by zero."
