"""Chooses a few made-up cases that cover the edges, and tell the solution from small changes to it."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, permutations, starmap
from typing import Any

from autograder.audit.mutants import mutated
from autograder.checks.against_solution.spec import Trial
from autograder.checks.harness.program import TICK, Stop, add_ticks
from autograder.checks.harness.requests import EditRequest
from autograder.checks.harness.values import decode, encode
from autograder.checks.student import Student
from autograder.grading.similar_calls.calls import SIZED, Arguments, parts_of, similar_calls
from autograder.grading.similar_calls.clues import Clues, clues_in
from autograder.grading.similar_calls.shapes import is_sorted, items_of
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Function
from autograder.notebooks.syntax import is_literal, nodes_in
from autograder.tutor.repair.edits import Editor
from autograder.tutor.repair.rows import rows_of, text_of

_MOST_CASES, _FEWEST_CASES = 20, 12
_CANDIDATES, _MOST_EDITS, _TURNS = 160, 80, 3000
_NOT_FINITE = re.compile(r"\b(nan|inf)\b")
_BATCH = 2  # Mutants in one request. They share its CPU limit, and if that is hit, none of them counts.
Outcome = tuple[str, Any]  # An error's name, or else the encoded value and output, and the changed arguments.
# Runs a template, and returns what it printed too. A loop limit that is hit counts as an error.
_WRAPPER = """
def print(*things, sep=" ", end="\\n"):
    _printed.append(sep.join(map(str, things)) + end)
def _listed(value):
    return [item for item, _ in zip(value, range(50))] if hasattr(value, "__next__") else value
def _try({holes}):
    _printed.clear()
{body}
_printed = []
"""


@dataclass
class Candidate:
    trial: Trial
    arguments: Arguments
    covers: set[object] = field(default_factory=set)
    outcome: Outcome = ("", None)
    is_loose: bool = False


class Template(ast.NodeTransformer):
    """A trial in which each argument that is written out is a hole, such as `_0`. `values` were in the holes."""

    def __init__(self, trial: Trial) -> None:
        self.trial, self.values = trial, list[Any]()
        self.code = ast.unparse(self.visit(ast.parse(trial.code)))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        node.func = self.visit(node.func)
        node.args = list(map(self._hole, node.args))
        for keyword in node.keywords:
            keyword.value = self._hole(keyword.value)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        node.value = self._hole(node.value)
        return node

    def _hole(self, node: ast.expr) -> Any:
        if not is_literal(node):
            return self.visit(node)
        self.values.append(ast.literal_eval(node))
        return ast.Name(f"_{len(self.values) - 1}", ast.Load())

    def filled(self, values: Arguments) -> Trial:
        code = re.sub(r"\b_(\d+)\b", lambda hole: _written(values[int(hole[1])]), self.code)
        setup, _, source = code.rpartition("\n")
        return Trial(source, setup=setup, is_hidden=True, is_made_up=True)


def _written(value: Any) -> str:
    return "{" + ", ".join(map(repr, items_of(value))) + "}" if isinstance(value, set) and value else repr(value)


@dataclass
class CaseMaker:
    """`definitions` are the model answer's, the question's own last. `others` are other right versions of it."""

    solution: Student
    definitions: list[ast.stmt]
    others: list[str]
    task: str
    is_printed: bool = False

    def cases(self, examples: list[Trial]) -> list[Trial]:
        second_uses = self._second_uses(examples)
        return self._variations(self._with_defaults(examples)) + second_uses + self._variations(second_uses)

    def _variations(self, examples: list[Trial]) -> list[Trial]:
        by_code: dict[str, list[Template]] = {}
        for template in map(Template, filter(_is_a_value, examples)):
            by_code.setdefault(template.code, []).append(template)
        groups = [group for group in by_code.values() if group[0].values][:6]
        candidates = [each for n, group in enumerate(groups) for each in self._candidates(group, n, len(groups))]
        fair = [each for each in candidates if each.trial.raises in {"", *(example.raises for example in examples)}]
        lines = max((group[0].code.count("\n") + 1 for group in groups), default=1)
        return [each.trial for each in covering(fair, most=max(_MOST_CASES // lines, 3))]

    def _with_defaults(self, examples: list[Trial]) -> list[Trial]:
        """Adds a call that spells out the parameters which every example leaves at their defaults."""
        own = self.definitions[-1]
        match Cell(examples[0].source).statements:
            case [ast.Expr(ast.Call(ast.Name(), given, []))] if isinstance(own, Function) and not examples[0].raises:
                defaults = list(zip(own.args.args[::-1], own.args.defaults[::-1], strict=False))[::-1]
                left = [(name.arg, value) for name, value in defaults if own.args.args.index(name) >= len(given)]
                more = [f"{name}={ast.unparse(value)}" for name, value in left if is_literal(value)]
                if more and len({len(Template(each).values) for each in examples}) == 1:
                    call = f"{own.name}({', '.join([*map(ast.unparse, given), *more])})"
                    return [*examples, replace(examples[0], source=call)]
        return examples

    def _second_uses(self, examples: list[Trial]) -> list[Trial]:
        """For a class, returns examples with a method called again, or a second object beside the first."""
        own, found = self.definitions[-1], []
        for example in examples[-2:] if isinstance(own, ast.ClassDef) else ():
            match Cell(example.code).statements:
                case [ast.Assign([ast.Name(name)], ast.Call() as made), ast.Expr(ast.Call()) as first_use, *rest]:
                    found.append(Trial(example.source, setup=f"{example.setup}\n{ast.unparse(first_use)}"))
                    if rest:  # Both objects are asked, since a question cell keeps only the lines that a case uses.
                        of_other = re.sub(rf"(?<![\w.]){name}\b", f"other_{name}", example.source)
                        setup = f"{example.setup}\nother_{name} = {ast.unparse(made)}"
                        found.append(Trial(f"({example.source}, {of_other})", setup=setup))
        return [replace(each, is_hidden=True, is_made_up=True) for each in found]

    def _candidates(self, group: list[Template], number: int, groups: int) -> list[Candidate]:
        own, template, known = self.definitions[-1], group[0], [tuple(each.values) for each in group]
        clues = clues_in(own if isinstance(own, Function) else None, self.task)
        strict = similar_calls(known, clues, _CANDIDATES // groups)
        loose = [each for each in similar_calls(known, clues, _CANDIDATES // 3 // groups, True) if each not in strict]
        found = self._fair_ones(template, known, strict + loose)
        answers = {repr(each.outcome) for each in found}
        for each in found:
            each.is_loose = each.arguments in loose
            each.covers = {*_traits(each.arguments), *_near_numbers(each.arguments, clues)}
        usual = set().union(*(each.covers for each in found if not each.is_loose))
        for each in found:
            answer = repr(each.outcome) if len(answers) < 8 else _is_empty(each.outcome)
            if each.is_loose:  # It breaks a pattern of the examples, so it must bring something new.
                each.covers = {(number, trait) for trait in each.covers - usual}
            else:
                each.covers = {(number, trait, len(answers) < 4 and answer) for trait in each.covers}
                each.covers.add((number, answer))
        calls, mutants = [each.arguments for each in found], self._finishing(template, self._mutants(), known)
        for mutant, outcomes in enumerate(self._outcomes(template, mutants, calls)):
            killers = [each for each, outcome in zip(found, outcomes, strict=False) if outcome != each.outcome]
            for each in [each for each in killers if not each.is_loose] or killers:
                each.covers.add(mutant)
        return found

    @property
    def _source(self) -> str:
        return ast.unparse(ast.Module(self.definitions, []))

    def _fair_ones(self, template: Template, known: list[Arguments], calls: list[Arguments]) -> list[Candidate]:
        """Returns the calls whose results are like the examples', and on which all right versions agree."""
        sources, count = [self._source, *(f"{self._source}\n{each}" for each in self.others)], len(known)
        right, *versions = self._outcomes(template, sources, known + calls)
        versions = [each[count:] for each in versions if each[:count] == right[:count]]
        return [
            Candidate(replace(template.filled(call), raises=outcome[0]), call, outcome=outcome)
            for call, outcome, *others in zip(calls, right[count:], *versions, strict=False)
            if self._is_fair(outcome, right[:count]) and all(other == outcome for other in others)
        ]

    def _mutants(self) -> list[str]:
        own, source = self.definitions[-1], self._source
        found = list(mutated(source))
        if isinstance(own, Function) and (rows := rows_of(own)):
            edits = sorted(Editor(own, None).edits(rows), key=lambda edit: edit.cost)
            found += [f"{source}\n{text_of(edit.rows)}" for edit in edits[:_MOST_EDITS]]
        return found[: _MOST_EDITS * 2]

    def _finishing(self, template: Template, mutants: list[str], examples: list[Arguments]) -> list[str]:
        """Drops the mutants that loop forever on an example. They need no case, and would use up a batch's time."""
        tried = zip(mutants, self._outcomes(template, mutants, examples[:3]), strict=True)
        return [mutant for mutant, outcomes in tried if all(error != Stop.__name__ for error, _ in outcomes)]

    def _outcomes(self, template: Template, sources: list[str], calls: list[Arguments]) -> list[list[Outcome]]:
        """Returns, for each source, each call's error and its encoded result."""
        *setup, last = template.code.split("\n")
        result = f"_listed({last}), " + ("''.join(_printed)" if self.is_printed else "''")
        body = "".join(f"    {line}\n" for line in [*setup, f"return {result}"])
        wrapper = _WRAPPER.format(holes=", ".join(f"_{n}" for n in range(len(template.values))), body=body)
        counted = [f"{_counted(each)}\n{wrapper}" for each in sources]
        encoded, found = [encode(list(call)) for call in calls], []
        for start in range(0, len(counted), _BATCH):
            batch = counted[start : start + _BATCH]
            (run,) = self.solution.run([EditRequest("_try", batch, encoded, turns=_TURNS)])
            outcomes = run.encoded if run.ending == "returned" else [[]] * len(batch)
            found += [list(starmap(_outcome, each)) for each in outcomes]
        return found

    def _is_fair(self, outcome: Outcome, examples: list[Outcome]) -> bool:
        """Whether a result is like the examples', and is no special value of which the task says nothing."""
        if _NOT_FINITE.search(repr(outcome)) and not _NOT_FINITE.search(repr(examples)):
            return False
        if outcome[0] or "opaque" in repr(outcome):
            return outcome[0] in {error for error, _ in examples} - {""}
        (value, printed), seen = decode(outcome[1][0]), [decode(each[0]) for error, each in examples if not error]
        said = f"{self.task} {seen!r}".lower()
        if _family(value) not in {_family(each) for each, _ in seen} and str(value).lower() not in said:
            return False
        returned = (each.value for each in nodes_in(self.definitions, ast.Return))
        special = [ast.literal_eval(node) for node in returned if node and is_literal(node)]
        is_special = any(type(each) is type(value) and each == value for each in special)
        is_plain = value is None or isinstance(value, bool) or value in (0, 1, "", [], {}, ())
        return (is_plain or not is_special or str(value).lower() in said) and len(repr(value) + printed) < 400


def _outcome(error: str, result: Any, arguments: Any) -> Outcome:
    """What the arguments become counts only where nothing is returned."""
    return error, None if error else [result, result.get("tuple", [0])[0] is None and arguments]


def _is_a_value(trial: Trial) -> bool:
    """Whether a trial gives a value to compare, and is neither a dialogue nor a condition."""
    if trial.typed or trial.source.startswith("bool("):
        return False
    return not isinstance(ast.parse(trial.source, mode="eval").body, ast.Compare)


def _counted(source: str) -> str:
    tree = ast.Module(ast.parse(source).body if Cell(source).statements else [], [])
    add_ticks(tree)
    for function in (node for node in ast.walk(tree) if isinstance(node, Function)):  # Recursion counts too.
        function.body[:0] = ast.parse(f"{TICK}()").body
    return ast.unparse(tree)


def _family(value: object) -> type:
    return {int: float, tuple: list}.get(type(value), type(value))


def _is_empty(outcome: Outcome) -> bool:
    return not outcome[0] and not decode(outcome[1][0])[0]


def _traits(arguments: Arguments) -> Iterator[object]:
    """Yields what is special about a call, such as that its list has a repeat, or its number is the last item."""
    for place, value in enumerate(arguments):
        if isinstance(value, SIZED):
            items = value.split() if isinstance(value, str) and " " in value else items_of(value)
            yield place, "gaps", isinstance(value, str) and "   " in value
            yield from ((place, trait) for trait in _of_items(items, type(value)))
        elif type(value) in (int, float):
            sign, size = (value > 0) - (value < 0), sum(value >= least for least in (10, 50, 150))
            yield place, "sign", sign, size, value == 1, value % 2 == 0
    for (one, value), (other, whole) in permutations(enumerate(arguments), 2):
        if isinstance(whole, SIZED) and not isinstance(value, list | dict):
            parts = [part for _, part in parts_of(whole) if type(part) is type(value)]
            yield one, other, "times", min(parts.count(value), 3), parts[:1] == [value], parts[-1:] == [value]
            if type(value) is int and parts:
                against_length = value == len(whole), value > 2 * len(whole)
                yield one, other, "range", value < min(parts), value > max(parts), against_length
        if type(value) is type(whole) and one < other:
            sizes = (len(value), len(whole)) if isinstance(value, SIZED) else (value, whole)
            yield one, other, "order", value == whole, is_sorted(sizes)


def _near_numbers(arguments: Arguments, clues: Clues) -> Iterator[object]:
    """Yields how each number lies to those of the solution: at one, just beside it, or at a multiple."""
    for place, value in enumerate(arguments):
        marks = [*clues.about(place).numbers, *(high for _, high in clues.ranges)]
        for mark in marks if type(value) in (int, float) else ():
            if abs(value - mark) < 1:
                yield place, mark, value < mark, value > mark
            if mark > 2 and value > mark and value % mark == 0:
                yield place, tuple(each for each in marks if each > 2 and value % each == 0)


def _of_items(items: list[Any], kind: type) -> Iterator[object]:
    counts = sorted(Counter(map(repr, items)).values(), reverse=True)
    yield "size", min(len(items), 4) + (len(items) > 5), len(items) > 9 and counts[0] > 9
    if rows := [item for item in items if isinstance(item, list) and all(type(each) in (int, float) for each in item)]:
        yield "rows", len(set(map(len, rows))) > 1, all(each < 0 for row in rows for each in row)
    for column in zip(*items, strict=False) if all(isinstance(item, tuple) for item in items) else ():
        yield "column", type(column[0]).__name__, len(set(map(repr, column))) < len(column), is_sorted(column)
    yield "type", kind.__name__, not items
    if len(items) > 1:
        yield "order", is_sorted(items), is_sorted(items[::-1])
        yield "repeats", min(counts[0], 3), counts[1:2] > [1], any(a == b for a, b in pairwise(items))
        if all(type(item) in (int, float) for item in items):
            yield "largest", items[0] == max(items), items[-1] == max(items), items.count(max(items)) > 1
            yield "digits", len({len(str(item)) for item in items}) > 1
            yield "signs", max(items) < 0, min(items) < 0, 0 in items


def covering(candidates: list[Candidate], most: int) -> list[Candidate]:
    """Returns a few candidates that cover as much as they can, the rarest things first, and the shortest first."""
    rarity = Counter(thing for candidate in candidates for thing in candidate.covers)
    chosen, times, left = list[Candidate](), Counter[object](), [each for each in candidates if each.covers]

    def gain(candidate: Candidate) -> tuple[float, int]:
        worth = sum((1 + 1 / rarity[thing]) / 30 ** times[thing] for thing in candidate.covers)
        return round(worth, 6), -len(candidate.trial.code)

    while left and len(chosen) < most:
        best = max(left, key=gain)
        if gain(best)[0] < 1 and len(chosen) >= min(_FEWEST_CASES, most):
            break
        chosen.append(best)
        left.remove(best)
        times.update(best.covers)
    return sorted(chosen, key=lambda each: (len(each.trial.label + each.trial.setup), each.trial.label))
