"""Guesses what to try where a question has no example: a function's arguments, or the lines to type."""

import ast
import itertools
import re
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from autograder.checks.against_solution.spec import Trial
from autograder.checks.harness.runs import Run
from autograder.grading.similar_calls.clues import compared_texts
from autograder.notebooks.code import Function
from autograder.notebooks.syntax import constants_in, nodes_in

# For each kind of argument: three values, and what suggests it in a parameter's name, its type or its use.
_KINDS: list[tuple[list[Any], str, str]] = [
    ([7, 12, 3], r"^[a-kmn]$|num$|number$|count|size|index|age|year|int$|times|limit", r"range\(@|@ *(%|//)|: int"),
    ([2.5, 10.0, 36.6], r"^[rxyz]$|price$|amount|temp|rate|radius|weight|height|celsius", r"@ *(\*|/(?!/))|: float"),
    (
        ["the cat and the hat", "To be or not to be", "one two Two three"],
        r"text|sentence|phrase|line|message|frase|satz|name$",
        r"@(\.\w+\(\))*\.split|: str",
    ),
    (["banana", "level", "Python"], r"^s\d?$|word$|str|mot|wort|palabra|parola", r"@\.(lower|upper|strip|replace|is)"),
    ([[4, 1, 7, 1], [5, 2, 8], [3, 9, 6, 3, 10]], r"s$|list|lst|arr|seq|data", r"(sum|len|max|min)\(@|in @|@\[|: list"),
    ([["pear", "fig", "apple"], ["to", "be", "to"], ["sun", "Moon"]], r"words|names|strings", r"join\(@|list\[str"),
    (
        [{"a": 2, "b": 5}, {"tea": 3, "bun": 1, "jam": 3}, {"x": 4}],
        r"^d\d?$|dic|map",
        r"@\.(items|keys|values|get)|: dict",
    ),
    ([[[1, 2], [3, 4]], [[5, 0, 2], [1, 7, 3]], [[6], [9]]], r"matri|grid|rows|table|board", r"@\[\w+\]\[|list\[list"),
    ([[("Ana", 31), ("Bo", 19)], [("Cy", 5)], [("Di", 40), ("Ed", 52), ("Flo", 7)]], r"pairs|records", r"\w, \w+ in @"),
    (["a", "e", "t"], r"^ch?$|char|letter", r"ord\(@"),
    ([True, False, True], r"^is_|flag", r": bool"),
]
_MOST_COMBINATIONS, _MOST_DIALOGUES, _MOST_LINES, _MOST_EDGES = 150, 60, 8, 32
_NAMES, _NUMBERS = ["Ada", "river", "level", "Sam Lee", "kiwi"], [1, 2, 3, 4, 5, 7, 8, 10, 12, 15, 20, 25, 42, 60, 135]


def guessed_calls(function: Function, name: str, variables: set[str]) -> Iterator[list[str]]:
    """Yields three calls at a time, each time with other kinds of argument, the likeliest first."""
    parameters = [each for each in function.args.args if each.arg != "self"]
    parameters = parameters[: len(parameters) - len(function.args.defaults)]
    choices = [_kinds_for(parameter, function, variables) for parameter in parameters]
    ranks = itertools.product(*(range(min(len(each), 11 if len(choices) < 4 else 2)) for each in choices[:8]))
    for picks in sorted(ranks, key=sum)[:_MOST_COMBINATIONS]:
        columns = [kinds[pick] for kinds, pick in zip(choices, picks, strict=False)]
        rows = ([column[(row + place) % 3] for place, column in enumerate(columns)] for row in range(3))
        yield list(dict.fromkeys(f"{name}({', '.join(row)})" for row in rows))


def _kinds_for(parameter: ast.arg, function: Function, variables: set[str]) -> list[list[str]]:
    code, name = ast.unparse(function.body), parameter.arg  # type: ignore[arg-type]
    annotation = f": {ast.unparse(parameter.annotation).lower()}" if parameter.annotation else ""

    def likelihood(kind: tuple[list[Any], str, str]) -> int:
        use = kind[2].replace("@", rf"\b{re.escape(name)}\b")
        signs = [re.search(kind[1], name.lower()), re.search(use, code), re.search(use, annotation)]
        return sum(weight for weight, sign in zip((2, 3, 6), signs, strict=True) if sign)

    kinds = [list(map(repr, kind[0])) for kind in sorted(_KINDS, key=likelihood, reverse=True)]
    tests = [test for test in nodes_in(function, ast.Compare) if getattr(test.left, "id", "") == name]
    if options := [text for test in tests for text in compared_texts(test) if text]:
        kinds.insert(0, [repr(options[place % len(options)]) for place in range(3)])
    sought = re.findall(rf"\b{re.escape(name)}(?:\.\w+\(\))?\.(?:count|find|startswith|endswith)\('(\w+)'", code)
    if letters := "".join(dict.fromkeys(sought)):  # It is a text, which has to hold what is sought in it.
        other = "A" if letters.isupper() else "a"
        texts = [f"{letters}{other}{letters[0]}", other + letters[::-1] + other, letters[-1] + other]
        kinds.insert(0, list(map(repr, texts)))
    if "np." in code:
        kinds.insert(0, [f"np.array({values})" for values in _KINDS[4][0]])
    return [*kinds, *([variable] * 3 for variable in sorted(variables, key=lambda each: each != name)[:6])]


def dialogues(code: list[ast.stmt], play: Callable[[list[str]], Run]) -> list[tuple[Trial, Run]]:
    """Explores a program by typing at it, and returns the dialogues that it finishes."""
    tree, dice, found = ast.Module(code, []), Random(0), {}
    options, source = compared_texts(tree), ast.unparse(tree)
    limits = limits_in(code)
    numbers = [f"{each:g}" for each in [*_NUMBERS, *([2.5, 7.25, 19.99] * 2 if "float(" in source else [])]]
    near = [(limit, limit + step) for limit in limits for step in (-1, 0, 0, 1)]
    edges = [f"{edge:g}" for limit, edge in near if edge >= min(limit, 0) or "<" in source]
    pools: dict[str, list[str]] = {}

    def pool_for(typed: list[str], prompt: str) -> list[str]:
        if (key := re.sub(r"\d+", "", prompt)) not in pools:
            word, number = (play([*typed, each, "1", "1", "1"]) for each in (_NAMES[0], "1"))
            asks_again = word.prompts[len(typed) + 1 :][:1] == [prompt] and re.search(r"\b(int|float)\(", source)
            is_number = (word.crashed and not number.crashed) or asks_again
            known = [each for each in options if play([*typed, each]).reply(len(typed)) != word.reply(len(typed))]
            pools[key] = numbers + edges * 2 if is_number else known if len(known) > 2 else _NAMES + known * 2
        return pools[key]

    for _ in range(_MOST_DIALOGUES):
        typed, length, run = list[str](), dice.choice([0, 1, 2, 2, 3, 3, 4]), play([])
        while run.ending == "waiting" and len(typed) < _MOST_LINES:
            is_due = len(typed) >= length and run.prompts[-1] in play([*typed, "1"]).prompts[len(typed) + 1 :]
            endings = [*options, *edges, ""] if is_due else []  # The prompt comes again, so look for a way out.
            ending = next((each for each in endings if play([*typed, each]).finished), None)
            typed.append(dice.choice(pool_for(typed, run.prompts[-1])) if ending is None else ending)
            run = play(typed)
        if run.finished and typed and not run.draws:
            found[repr(typed)] = Trial(typed=typed, is_made_up=True), run
    by_length = {len(trial.typed): trial.typed for trial, _ in found.values()}
    for typed in (each for length in sorted(by_length)[:3] for each in _at_boundaries(by_length[length], edges)):
        if (run := play(typed)).finished and len(run.typed) == len(typed) and not run.draws:
            found[repr(typed)] = Trial(typed=typed, is_made_up=True), run
    return list(found.values())


def limits_in(code: list[ast.stmt]) -> list[float]:
    """Returns the numbers that the code compares something with."""
    return constants_in(nodes_in(code, ast.Compare), int, float)


def typed_numbers(typed: list[str]) -> dict[int, float]:
    """Returns the numbers among the first lines of a dialogue, by their place."""
    return {place: float(line) for place, line in enumerate(typed[:3]) if re.fullmatch(r"-?\d+(\.\d+)?", line)}


def _at_boundaries(typed: list[str], edges: list[str]) -> Iterator[list[str]]:
    """Yields variants of a dialogue. `edges` are the numbers at and beside the program's limits.

    Each typed number in turn becomes an edge, or an earlier typed number give or take 1. Then all become one edge.
    """
    numbers = typed_numbers(typed)
    for place in numbers:
        beside = [f"{numbers[other] + step:g}" for other in numbers if other < place for step in (-1, 0, 1)]
        for line in dict.fromkeys([*edges[:_MOST_EDGES], *beside]):
            yield [*typed[:place], line, *typed[place + 1 :]]
    for edge in dict.fromkeys(edges[:_MOST_EDGES]) if len(numbers) > 1 else ():
        yield [edge if place in numbers else line for place, line in enumerate(typed)]


def typed_in_saved_run(saved: str, play: Callable[[list[str]], Run]) -> list[str]:
    """Returns what the instructor typed in a saved run, which Jupyter stores after each prompt."""
    typed: list[str] = []
    while (run := play(typed)).ending == "waiting" and run.prompts[-1].strip() and len(typed) < 20:
        _, found, saved = saved.partition(run.prompts[-1].strip())
        if not found:
            return []
        typed.append(saved.partition("\n")[0].strip())
    return typed if run.finished else []
