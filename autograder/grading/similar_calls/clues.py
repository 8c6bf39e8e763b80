"""What a solution's code and a task's words suggest about the arguments, beyond what the examples show."""

import ast
import re
from dataclasses import dataclass, field, replace

from autograder.notebooks.code import Function
from autograder.notebooks.syntax import constants_in, names_in, nodes_in

_WHOLE_SEQUENCE = {"len", "sum", "sorted", "max", "min", "set", "list", "reversed", "zip", "map", "filter", "split"}
_SORTED = re.compile(r"(?i)\b(sorted|ascending|increasing|ordered|sortiert\w*|ordenad[ao]s?|triée?s?)\b")
_DISTINCT = re.compile(r"(?i)\b(distinct|strictly (in|de)creasing|no two|all different|no (repeats|duplicates|ties))\b")
_NOT_EMPTY = re.compile(r"(?i)non-?empty|not (be )?empty|never empty|at least (one|two|1|2)\b")
_POSITIVE = re.compile(
    r"(?i)\b(positiv|positif|natural\b|natürlich)|(greater than|above|>) (0|zero)\b|正の|положительн"
)
_NEGATIVE = re.compile(r"(?i)(?<!non-)(?<!non)(?<!not )(?<!never )(?<!not be )\bnegativ")
_TIES = re.compile(r"(?i)\b(ties?|tied|equal|equally)\b")
_RAGGED = re.compile(r"(?i)ragged|jagged|differ\w* (in )?lengths?")
_SYMBOLS = re.compile(r"(?i)punctuation|symbols|(any|other|special) (\w+ ){0,2}characters")
_RANGE = re.compile(r"(-?\d+) *(?:to|and|through|-|–|\.\.|bis|à|a) *(\d+)\b")
_WHOLE = re.compile(r"(?i)\b(int|integers?|whole|range)\b|//|%")


@dataclass
class Clues:
    numbers: list[float] = field(default_factory=list)  # The solution's own.
    texts: list[str] = field(default_factory=list)  # Those that the solution compares or looks up.
    takes_any_length: bool = True
    minds_case: bool = False
    says_sorted: bool = False
    says_distinct: bool = False
    says_not_empty: bool = False
    says_positive: bool = False
    says_negative: bool = False
    sizes: set[int] = field(default_factory=set)  # The lengths that the solution counts up to or tests for.
    says_most: bool = False
    says_ties: bool = False
    says_spaces: bool = False
    says_ragged: bool = False
    says_symbols: bool = False
    wraps_around: bool = False  # Whether a count may be more than a length.
    takes_fractions: bool = False
    ranges: list[tuple[int, int]] = field(default_factory=list)  # Those that the task states.
    parameters: list[str] = field(default_factory=list)
    strangers: dict[str, set[float]] = field(default_factory=dict)  # The numbers that only other parameters meet.

    def about(self, place: int) -> "Clues":
        """Returns the clues for one argument."""
        others = self.strangers.get("".join(self.parameters[place : place + 1]), set())
        return replace(self, numbers=[each for each in self.numbers if each not in others])


def clues_in(solution: Function | None, task: str = "") -> Clues:
    clues = Clues()
    clues.says_sorted, clues.says_distinct = bool(_SORTED.search(task)), bool(_DISTINCT.search(task))
    clues.says_not_empty, clues.says_positive = bool(_NOT_EMPTY.search(task)), bool(_POSITIVE.search(task))
    clues.says_negative, clues.says_ties = bool(_NEGATIVE.search(task)), bool(_TIES.search(task))
    clues.says_spaces, clues.says_ragged = "spaces" in task, bool(_RAGGED.search(task))
    clues.says_symbols, clues.says_most = bool(_SYMBOLS.search(task)), "at most" in task
    clues.ranges = [(int(low), int(high)) for low, high in _RANGE.findall(task) if int(low) < int(high)]
    if solution is None:
        return clues
    nodes = list(ast.walk(solution))
    names = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
    numbers = dict.fromkeys(constants_in(solution, int, float))
    clues.numbers = [each for each in numbers if abs(each) < 10**7 and not isinstance(each, bool)]
    clues.texts = compared_texts(solution)
    loops = any(isinstance(node, ast.For | ast.While | ast.comprehension | ast.Slice) for node in nodes)
    clues.takes_any_length = loops or bool(names & _WHOLE_SEQUENCE)
    clues.minds_case = bool(names & {"lower", "upper", "casefold", "isupper", "islower", "swapcase"})
    source = ast.unparse(solution)
    clues.sizes = {int(size) for size in re.findall(r"(?:range\(|len\(\w+\) [!=]= )(\d+)\b(?!,)", source)} - {0, 1}
    clues.wraps_around = bool(re.search(r"%=? (len|n\b)", source))
    clues.takes_fractions = any(isinstance(each, float) for each in clues.numbers) and not _WHOLE.search(source + task)
    clues.parameters = [each.arg for each in solution.args.args]
    met = {name: _numbers_met(name, solution) for name in clues.parameters}
    clues.strangers = {name: set().union(*met.values()) - own for name, own in met.items()}
    return clues


def _numbers_met(name: str, solution: Function) -> set[float]:
    tests = [test for test in nodes_in(solution, ast.Compare) if name in names_in(test)]
    return set(constants_in(tests, int, float))


def compared_texts(code: ast.AST) -> list[str]:
    """Returns the short strings that the code compares with something, or uses as a dictionary's keys."""
    places: list[ast.AST] = []
    for node in ast.walk(code):
        if isinstance(node, ast.Compare | ast.MatchValue):
            places.append(node)
        elif isinstance(node, ast.Dict):
            places += filter(None, node.keys)
    return list(dict.fromkeys(each for each in constants_in(places, str) if len(each) < 30))
