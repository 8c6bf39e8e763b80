"""Lists the guesses at a failure's cause: from its error, from the shape of the code, and from the check's author."""

import ast
import builtins
import difflib
import math
import random
import re
import sys
from collections.abc import Iterator

from autograder.checks.failures import Failure
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Statement
from autograder.notebooks.syntax import names_in, nodes_in
from autograder.tutor.advice.guesses import Guess, renamed, spliced
from autograder.tutor.advice.lookup_errors import EVERYDAY_MODULES
from autograder.tutor.advice.scene import Scene, called_names, is_call, local_names, quoted
from autograder.tutor.advice.usual_mistakes import usual_mistakes

_EVERYDAY = ["True", "False", "None", "break", "continue", "pass", "return"]
_EVERYDAY += ["len", "range", "print", "input", "sorted", "int", "str", "list", "set", "abs"]
_Edit = tuple[ast.AST, str, str | None, str]  # The node, its new text, the mistake's id and the advice.


def guesses_for(failure: Failure, code: Code, suspects: list[Statement]) -> Iterator[Guess]:
    """Yields the guesses about a failure of these statements, the likeliest first."""
    yield from slips_behind(failure, code, suspects)
    if failure.run and failure.run.ending == "raised" and (cell := code.cell(failure.run.cell)):
        yield from (_guess(cell, *edit) for edit in _of_wrong_types(Scene(failure.run, code)))
    for each in suspects:
        for pattern, replacement, advice in failure.rewrites:
            if re.search(pattern, plain := ast.unparse(each.node)):
                source = spliced(each.cell.python, each.node, re.sub(pattern, replacement, plain))
                yield Guess({each.cell.number: source}, each.cell.number, 0, None, advice, may_work_by_chance=True)
        for node, text, _, mistake, advice in usual_mistakes(each.node):
            yield _guess(each.cell, node, text, mistake, advice)
        yield from _of_structure(each, code)


def slips_behind(failure: Failure, code: Code, suspects: list[Statement]) -> Iterator[Guess]:
    """Yields the guesses that a slip kept the code from running: an unknown name, or a call without brackets."""
    if (run := failure.run) and run.ending == "raised" and (cell := code.cell(run.cell)):
        scene, named = Scene(run, code), re.findall(r"'(\w+)'", run.error_text)
        if named and run.error in ("NameError", "UnboundLocalError"):
            yield from _of_unknown_name(scene, cell, named[0], suspects)
        elif named and run.error == "ModuleNotFoundError":
            for close in _near(named[0], set(EVERYDAY_MODULES)):
                advice = f"The module is called `{close}`, spelled exactly so."
                yield Guess({cell.number: renamed(cell, named[0], close)}, run.cell, run.line, None, advice, True)
        elif named[1:] and run.error == "AttributeError":
            owner = sys.modules.get(named[0]) if run.error_text.startswith("module") else vars(builtins).get(named[0])
            for node in (node for node in scene.parts(ast.Attribute) if node.attr == named[1]):
                for close in _near(named[1], {name for name in dir(owner) if name[0] != "_"}):
                    new = f"{ast.unparse(node.value)}.{close}"
                    yield _guess(cell, node, new, None, f"It does have `.{close}`.")._replace(is_slip=True)
    elif run and run.error == "NameError":  # The check asked for a variable that was never set.
        yield from _of_unset_variable(run.error_text, code, suspects)
    for each in suspects:
        for edit in _uncalled(each.node, {*code.functions, "input"}):
            yield _guess(each.cell, *edit)._replace(is_slip=True)


def _guess(cell: Cell, node: ast.AST, text: str, mistake: str | None, advice: str) -> Guess:
    return Guess(
        {cell.number: spliced(cell.python, node, text)}, cell.number, getattr(node, "lineno", 0), mistake, advice
    )


def _near(name: str, known: set[str]) -> list[str]:
    """Returns the names that this one may be a misspelling, or a longer or shorter form, of."""
    lower = {each.lower(): each for each in sorted(known - {name})}
    close = difflib.get_close_matches(name.lower(), lower, n=3, cutoff=0.7)
    words = set(name.lower().split("_"))
    close += [each for each in lower if words < set(each.split("_")) or words > set(each.split("_"))]
    return [lower[each] for each in dict.fromkeys(close)][:3]


def _of_unset_variable(error: str, code: Code, suspects: list[Statement]) -> Iterator[Guess]:
    """Yields the guesses that the answer, whose statements come first in `suspects`, sets it under a near name."""
    played = [each for each in suspects if not (each.is_definition or each.is_import)]
    setters = {name: each for each in played if each.cell is played[0].cell for name in each.binds}
    for name in re.findall(r"'(\w+)'", error)[:1]:
        for close in _near(name, set(setters)):
            sources = {cell.number: renamed(cell, close, name) for cell in code.cells if close in cell.source}
            cell, line = setters[close].cell.number, setters[close].node.lineno
            yield Guess(sources, cell, line, None, f"Yours is called `{close}`.", is_slip=True, may_work_by_chance=True)


def _of_unknown_name(scene: Scene, cell: Cell, name: str, suspects: list[Statement]) -> Iterator[Guess]:
    def slip(source: str, advice: str, may_work_by_chance: bool = False) -> Guess:
        return Guess({cell.number: source}, cell.number, scene.run.line, None, advice, True, may_work_by_chance)

    code, statement = scene.code, scene.statement
    imports = [
        f"from {each.__name__} import {name}"
        for each in (random, math)
        if name in called_names(statement or ast.Pass()) and hasattr(each, name)
    ]
    if name in sys.stdlib_module_names and any(names_in(node) == {name} for node in scene.parts(ast.Attribute)):
        imports = [f"import {name}"]
    for line in imports if statement else ():
        advice = f"It can be used only after `{line}`."
        advice += " If a cell has that line, run it: a restart forgets it." if code.is_history else ""
        lines, start = cell.python.split("\n"), scene.around[0].lineno - 1
        # The other lines keep their numbers where they can.
        lines.insert(len(lines), line) if scene.function else lines.insert(start, line)
        yield slip("\n".join(lines), advice)
    own = local_names(scene.function) if scene.function else set()
    known = {
        *own,
        *_EVERYDAY,
        *EVERYDAY_MODULES,
        *code.functions,
        *(each for other in code.statements for each in other.binds),
    }
    for close in _near(name, known):
        yield slip(
            renamed(cell, name, close), f"It may be meant for `{close}`. A name has to be spelled the same everywhere."
        )
    is_labelled = any(each.is_answer for each in code.cells)
    earlier = [each for each in code.statements if not (each.is_definition or scene.function or each in suspects)]
    for each in (each for each in [*suspects, *earlier] if each.cell.is_answer or not is_labelled):
        for node in nodes_in(each.node, ast.Expr):
            if is_call(node.value, *dir(random), "input", "int", *code.functions) and not is_call(node.value, "seed"):
                advice = f"{quoted(node)} gives a value, but nothing keeps it. Give it the name with `=`."
                edit = node, f"{name} = {ast.unparse(node)}", "result-not-kept", advice
                yield _guess(each.cell, *edit)._replace(is_slip=True, may_work_by_chance=True)
    if statement and scene.run.error == "NameError" and ast.unparse(statement) != name:
        source = cell.python
        for unknown in sorted(names_in(scene.around[0]) - known - set(vars(builtins))):
            source = renamed(Cell(source), unknown, repr(unknown))
        yield slip(
            source,
            f"If `{name}` is meant as text, it needs quotes, or Python takes it for a variable.",
            may_work_by_chance=True,
        )


def _uncalled(root: ast.AST, functions: set[str]) -> Iterator[_Edit]:
    """Yields a call for each function that is named without brackets, and is not handed to another to call."""
    calls = nodes_in(root, ast.Call)
    used = [call.func for call in calls] + [each.value for call in calls for each in call.keywords]
    used += [call.args[0] for call in calls if is_call(call, "map", "filter", "iter", "trace", "help") and call.args]
    functions = functions - local_names(root)
    for node in nodes_in(root, ast.Name):
        if node.id in functions and node not in used:
            advice = f"`{node.id}` without brackets is the function itself, not its result."
            yield node, f"{node.id}()", "function-not-called", f"{advice} To call it, put brackets after its name."
    for part in (part for part in nodes_in(root, ast.Attribute) if part not in used):
        if hasattr(str, part.attr) and part.attr[0] != "_":
            advice = f"`.{part.attr}` is called only if brackets follow it."
            yield part, f"{ast.unparse(part)}()", "function-not-called", advice


def _of_wrong_types(scene: Scene) -> Iterator[_Edit]:
    """Yields edits of a line that stopped with a TypeError."""
    text = ast.unparse
    for node in scene.parts(ast.expr) if scene.run.error == "TypeError" else ():
        match node:
            case ast.Call(whole, [index]) if "not callable" in scene.text:
                advice = "Round brackets call a function. To get an item, use square ones: `[ ]`."
                yield node, f"{text(whole)}[{text(index)}]", "round-brackets-for-index", advice
            case ast.Subscript(whole, index) if "not subscriptable" in scene.text:
                advice = "Square brackets get an item. To call a function, use round ones: `( )`."
                yield node, f"{text(whole)}({text(index).strip('()')})", "square-brackets-for-call", advice
            case ast.Call(ast.Name("input"), [_, _, *_] as parts):
                advice = "Unlike `print`, `input` takes only one text. Join the parts with `+`, or use an f-string."
                yield node, f"input({' + '.join(f'str({text(part)})' for part in parts)})", None, advice
            case ast.BinOp(left, ast.Div(), right):
                yield node, f"({text(left)}) // ({text(right)})", None, "`/` gives a decimal, and `//` a whole number."
            case ast.BinOp(_, ast.Sub()) if regrouped := re.subn(r"\* ([\w()]+(?: - [\w()]+)+)", r"* (\1)", text(node)):
                advice = "Python multiplies before it subtracts. Brackets change the order."
                yield from [(node, regrouped[0], "missing-brackets", advice)] if regrouped[1] else []
            case ast.BinOp(left, ast.Add(), right) if "str" in scene.text and not any(
                map(scene.is_typed, (left, right))
            ):
                advice = "`+` joins text only to text. `str()` turns any value into text."
                yield node, f"str({text(left)}) + str({text(right)})", "joins-text-and-other", advice


def _of_structure(statement: Statement, code: Code) -> Iterator[Guess]:
    """Yields guesses that take more than one statement into account."""
    cell, text = statement.cell, ast.unparse
    for node in nodes_in(statement.node, ast.stmt):
        body = getattr(node, "body", [])
        for one, other in zip(body, body[1:], strict=False):
            if isinstance(one, ast.Return) and isinstance(other, ast.Return) and one.value and other.value:
                advice = f"A function ends at its first `return`, so {quoted(other)} never runs."
                advice += " One `return` can give several values, with commas between them."
                yield _guess(cell, one, f"{text(one)}, {text(other.value)}", "returns-twice", advice)
        if isinstance(node, ast.While) and "input" not in code.reachable_from(names_in(node)):
            above = (each for top in cell.statements for each in nodes_in(top, ast.Assign) if each.lineno < node.lineno)
            for asking in [each for each in above if "input" in code.reachable_from(names_in(each))][-1:]:
                advice = f"{quoted(asking)} stands above the loop, so it is not asked again. Ask inside the loop."
                old = text(node.body[0]).replace("\n", "\n" + " " * node.body[0].col_offset)
                new = f"{text(asking)}\n{' ' * node.body[0].col_offset}{old}"
                yield _guess(cell, node.body[0], new, None, advice)._replace(line=node.lineno)
    if isinstance(function := statement.node, ast.FunctionDef):
        for name, start, where in _kept_values(function, code):
            advice = f"{where}, so it keeps what earlier calls have put into it. Start it afresh inside the function."
            first = function.body[0]
            new = f"{name} = {text(start)}\n{' ' * first.col_offset}" + (
                ast.get_source_segment(cell.python, first) or ""
            )
            line = min(node.lineno for node in nodes_in(function, ast.Name) if node.id == name)
            source = re.sub(rf"(?m)^(\s+)global {name}$", r"\1pass", spliced(cell.python, first, new))
            yield Guess(
                {cell.number: source}, cell.number, line, "remembers-earlier-calls", advice, may_work_by_chance=True
            )


def _kept_values(function: ast.FunctionDef, code: Code) -> Iterator[tuple[str, ast.expr, str]]:
    """Yields the variables that outlive a call, each with its first value and a phrase that says why."""
    used = names_in(function)
    for parameter, value in zip(reversed(function.args.args), reversed(function.args.defaults), strict=False):
        if isinstance(value, ast.List | ast.Dict | ast.Set) and parameter.arg in used:
            yield parameter.arg, value, f"The default of `{parameter.arg}` is made only once"
    outer = used - local_names(function) | {name for node in nodes_in(function, ast.Global) for name in node.names}
    for each in code.statements:
        match each.node:
            case ast.Assign([ast.Name(name)], ast.Constant() | ast.List() | ast.Dict() as value) if (
                name in outer & used
            ):
                yield name, value, f"`{name}` is made outside the function"
