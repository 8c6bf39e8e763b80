"""Explains errors about something that is not there: a name, a position, a key or a method."""

import ast
import builtins

from autograder.checks.failures import UNSET
from autograder.notebooks.code import Code, Statement
from autograder.notebooks.syntax import nodes_in
from autograder.text import counted
from autograder.tutor.advice.scene import Advice, Scene, is_call, kind_named, local_names, quoted, shown
from autograder.tutor.advice.usual_mistakes import shrinks

EVERYDAY_MODULES = ("random", "math", "string", "time")


def undefined_name(scene: Scene, name: str) -> Advice:
    return "undefined-name", f"Python doesn't know the name `{name}` here. {_why_unknown(scene, name)}".strip()


def _why_unknown(scene: Scene, name: str) -> str:
    code = scene.code
    if broken := code.broken_cell(name):
        return (
            f"Python can't read the cell that defines it, at {broken.quoted(getattr(broken.error, 'lineno', 1) or 1)}."
        )
    if setter := setter_of(name, code):
        return f"It is meant to get its value at {setter.quoted}, but has none by then."
    for other, definitions in code.functions.items():
        function = definitions[-1][1]
        if any(name in node.names for node in nodes_in(function, ast.Global)):
            return f"`{other}` is meant to give it a value, but hasn't by then."
        if name in local_names(function) and other != getattr(scene.function, "name", ""):
            return f"`{other}` has a variable of that name, but it exists only inside that function."
    return (
        "If a cell above sets it, run that cell: a restart forgets it."
        if code.is_history and not scene.function
        else ""
    )


def setter_of(name: str, code: Code) -> Statement | None:
    return next((statement for statement in code.statements if name in statement.binds), None)


def used_before_set(scene: Scene, name: str) -> Advice:
    message = f"`{name}` is used here before this function has given it a value."
    is_called = any(getattr(call.func, "id", "") == name for call in scene.parts(ast.Call))
    if is_called and (name in scene.code.functions or name in vars(builtins)):
        message += " A variable has the same name as the function, and hides it. Call the variable something else."
    elif setter := setter_of(name, scene.code):
        message += f" The one at {setter.quoted} is outside: a function that assigns to a name has its own."
    elif any(quoted(node.target) == f"`{name}`" for node in scene.parts(ast.AugAssign)):
        message += " This line builds on the old value, so there has to be one to start from."
    else:
        message += " No line that gives it one has run by then."
    return "used-before-set", message


def missing_position(scene: Scene, *_: str) -> Advice:
    for node in scene.parts(ast.Subscript):
        whole, index = scene.value(node.value), scene.value(node.slice)
        if isinstance(whole, list | str | tuple) and isinstance(index, int) and not -len(whole) <= index < len(whole):
            size = counted(len(whole), "character" if isinstance(whole, str) else "item")
            facts = f"has {size}, and the last is at position {len(whole) - 1}" if index >= 0 else f"has only {size}"
            message = f"{quoted(node)} asks for position {index}, but {quoted(node.value)} "
            message += f"{facts if whole else 'is empty'}."
            if any(shrinks(loop, node.value) for loop in scene.around if isinstance(loop, ast.For)):
                message += " Your loop takes items out, but its positions were counted before it began."
            return "index-out-of-range", message
    for call in scene.parts(ast.Call):
        if isinstance(call.func, ast.Attribute) and is_call(call, "pop") and call.args and "pop" in scene.text:
            whole, index = scene.value(call.func.value), scene.value(call.args[0])
            if isinstance(whole, list) and isinstance(index, int):
                facts = f"{quoted(call.func.value)} has {counted(len(whole), 'item')} by now"
                return "index-out-of-range", f"{quoted(call)} asks for position {index}, but {facts}."
    return "index-out-of-range", "This line asks for a position that doesn't exist."


def missing_key(scene: Scene, key: str) -> Advice:
    for node in scene.parts(ast.Subscript):
        whole, index = scene.value(node.value), scene.value(node.slice)
        if isinstance(whole, dict) and index is not UNSET and repr(index) == key:
            message = f"{quoted(node.value)} has no key {shown(index)} at this moment."
            if isinstance(index, int) and whole and all(isinstance(each, str) for each in whole):
                return "missing-key", f"{message} A dictionary is looked up by its keys, and not by position."
            return "missing-key", f"{message} A key can be read only once it has been given a value."
    return "missing-key", "This line looks for a key that isn't there."


def missing_item(scene: Scene, *_: str) -> Advice:
    for call in scene.parts(ast.Call):
        if isinstance(call.func, ast.Attribute) and is_call(call, "remove", "index") and len(call.args) == 1:
            whole, item = scene.value(call.func.value), scene.value(call.args[0])
            if isinstance(whole, list) and item is not UNSET and item not in whole:
                return None, f"{quoted(call)} looks for the item {shown(item)}, which is not in {shown(whole)}."
    return None, "What this line looks for isn't there."


def missing_method(scene: Scene, kind: str, name: str) -> Advice:
    nodes = [node.value for node in scene.parts(ast.Attribute) if node.attr == name]
    subject = quoted(nodes[0]) if len(nodes) == 1 else "The value before the dot"
    message = f"{subject} is {kind_named(kind)}, which has no `.{name}`."
    owners = [kind_named(each.__name__) for each in (list, str, dict, set) if hasattr(each, name)]
    return None, message + (f" That belongs to {owners[0]}." if owners else "")
