"""Works out which of the words and numbers that the solution prints a student's program must print too."""

import ast
import re
from collections import Counter
from dataclasses import replace

from autograder.checks.against_solution.printed import (
    DATA,
    WORDING,
    Printed,
    in_quoted_lines,
    is_number,
    tokens_in,
    without_echo,
)
from autograder.checks.against_solution.seals import seal
from autograder.checks.against_solution.spec import Trial
from autograder.checks.against_solution.trials import given_tokens, output_of
from autograder.checks.harness.runs import Run
from autograder.checks.harness.values import brief
from autograder.checks.reading import lines, words
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code

Tokens = list[str]
_LONGEST_SHOWN = 200
_QUOTED = re.compile(
    r"""(?s)```.*?```|`[^`]+`|["“'‘«„][^\n"”'’»“]+["”'’»“]|\*\*.+?\*\*|\n {4}[^\n]+|(?<=[a-z,] )[A-Z]\w+"""
)


def expect_output(tried: list[tuple[Trial, Run]], literals: list[str], task: str) -> bool:
    """Fills in what each trial must print, and returns whether there is anything. `literals` are the solution's."""
    trials, runs = [trial for trial, _ in tried], [run for _, run in tried]
    wording = {token.lower() for text in literals if any(map(str.isalnum, text)) for token in tokens_in(text)}
    quoted = set(tokens_in(" ".join(_QUOTED.findall(task)).lower()))
    given = list(map(given_tokens, trials))
    results = _results(runs, given, wording, quoted)
    if not any(results) or _are_unseen_pictures(runs, task):
        return False
    results = _without_echoes(results, given, wording)
    counted = sorted({token for each in results for token in each if not is_number(token)})
    printed = Printed([], [(WORDING if word in wording else DATA) + seal(word) for word in counted])
    printed.is_listing, printed.is_worded = _is_listing(results, wording), wording.intersection(counted) <= quoted
    endings = (Counter(tokens_in(output_of(run, is_last_screen=True).lower())) for run in runs)
    printed.is_last_screen = all(
        Counter(map(str.lower, each)) <= end for each, end in zip(results, endings, strict=True)
    )
    for trial, run, tokens in zip(trials, runs, results, strict=True):
        trial.expected = vars(replace(printed, tokens=[sealed for sealed, _ in printed.sealed(tokens)]))
        trial.shown = brief(output_of(run, printed.is_last_screen).strip(), _LONGEST_SHOWN) if trial.label else ""
    return True


def quoted_lines(runs: list[Run], task: str) -> dict[str, bool]:
    """Returns the lines that every run prints once and that the task quotes in full, with whether each comes last."""
    outputs, quoted = [lines(output_of(run)) for run in runs], list(map(words, _QUOTED.findall(task)))
    fixed = [line for line in outputs[0] if all(output.count(line) == 1 for output in outputs)]
    wanted = [line for line in fixed if words(line) in filter(None, quoted) and not re.search(r"\d", line)]
    once = [line for line in wanted if not any(in_quoted_lines({line: False}, output_of(run)) for run in runs)]
    return {line: all(output[-1] == line for output in outputs) for line in once}


def _results(runs: list[Run], given: list[Tokens], wording: set[str], quoted: set[str]) -> list[Tokens]:
    """Returns each run's tokens without the fixed wording: "Total: 7" gives 7, and "7 is odd" gives 7 and odd."""
    printed = [
        [each.lower() if each.lower() in wording else each for each in tokens_in(output_of(run))] for run in runs
    ]
    if len(set(map(tuple, printed))) < 2:  # With nothing to go by, wording counts if the task quotes it.
        return [[token for token in each if token not in wording - quoted] or each for each in printed]
    computing = [set(each) for each, echo in zip(printed, given, strict=True) if set(each) - set(echo) - wording]
    fixed = set.intersection(*map(set, printed)) & wording
    fixed |= set.intersection(*computing) & wording if len(computing) > 1 else set()
    # A number in the wording goes only as often as it is always there, since it may be a result too.
    numbers = [token for token in fixed if is_number(token) for _ in range(min(each.count(token) for each in printed))]
    kept = (without_echo([*each, ""], numbers)[:-1] for each in printed)
    return [[token for token in each if token not in fixed or is_number(token)] for each in kept]


def _without_echoes(results: list[Tokens], given: list[Tokens], wording: set[str]) -> list[Tokens]:
    """Leaves out the inputs if every run repeats them beside its result, but not the 3 of a countdown from 3."""
    tokens = {token for each in results for token in each}
    echoes = [[token for token in each if is_number(token) or token in tokens] for each in given]
    # Where wording gives a verdict, as in "2000 is (not) a leap year", nothing else need be left.
    has_verdict = any(not is_number(token) for token in tokens & wording)
    rest = [
        without_echo([*each, ""], echo)[:-1] if has_verdict else without_echo(each, echo)
        for each, echo in zip(results, echoes, strict=True)
    ]
    is_echoed = all(Counter(echo) <= Counter(each) for echo, each in zip(echoes, results, strict=True))
    return rest if is_echoed and not _is_listing(rest, wording) else results


def _is_listing(results: list[Tokens], wording: set[str]) -> bool:
    counts = {sum(token not in wording or is_number(token) for token in each) for each in results} - {0}
    return bool(counts) and (max(counts) > 3 or max(counts) - min(counts) > 1)


def _are_unseen_pictures(runs: list[Run], task: str) -> bool:
    """Whether it only draws with characters, and the task shows none of those drawings."""
    pictures = [output_of(run) for run in runs if not any(map(str.isalnum, output_of(run)))]
    is_shown = any(all(line.strip() in task for line in each.split("\n")) for each in pictures if each.strip())
    return len(pictures) == len(runs) and not is_shown


def literals_in(code: Code, cells: list[Cell]) -> list[str]:
    """Returns the strings that the model answer has, and that students are not given."""
    own = [each for each in code.statements if each.cell in cells]
    used = code.reachable_from({name for each in own for name in each.names})
    statements = own + [each for each in code.statements if used.intersection(each.callables)]
    nodes = (node for each in statements for node in ast.walk(each.node) if isinstance(node, ast.Constant))
    given = "\n".join(cell.released for cell in cells)
    return [
        node.value
        for node in nodes
        if isinstance(node.value, str) and not (len(node.value) > 3 and node.value in given)
    ]
