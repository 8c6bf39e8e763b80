"""What a solution's code and a task's words suggest about the arguments, beyond what the examples show."""

import ast
import re
from dataclasses import dataclass, field

from autograder.notebooks.code import Function

_WHOLE_SEQUENCE = {"len", "sum", "sorted", "max", "min", "set", "list", "reversed", "zip", "map", "filter", "split"}
_SORTED = re.compile(r"(?i)\b(sorted|ascending|increasing|ordered|sortiert\w*|ordenad[ao]s?|triée?s?)\b")
_DISTINCT = re.compile(r"(?i)\b(distinct|no two|all different|no (repeats|duplicates|ties))\b")
_NOT_EMPTY = re.compile(r"(?i)non-?empty|not (be )?empty|never empty|at least (one|two|1|2)\b")
_POSITIVE = re.compile(r"(?i)\bpositive\b|\bnatural\b")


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


def clues_in(solution: Function | None, task: str = "") -> Clues:
    clues = Clues()
    clues.says_sorted, clues.says_distinct = bool(_SORTED.search(task)), bool(_DISTINCT.search(task))
    clues.says_not_empty, clues.says_positive = bool(_NOT_EMPTY.search(task)), bool(_POSITIVE.search(task))
    if solution is None:
        return clues
    nodes = list(ast.walk(solution))
    names = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
    values = [node.value for node in nodes if isinstance(node, ast.Constant)]
    clues.numbers = list(dict.fromkeys(each for each in values if isinstance(each, int | float) and abs(each) < 10**7))
    clues.numbers = [each for each in clues.numbers if not isinstance(each, bool)]
    clues.texts = compared_texts(solution)
    loops = any(isinstance(node, ast.For | ast.While | ast.comprehension | ast.Slice) for node in nodes)
    clues.takes_any_length = loops or bool(names & _WHOLE_SEQUENCE)
    clues.minds_case = bool(names & {"lower", "upper", "casefold", "isupper", "islower", "swapcase"})
    return clues


def compared_texts(code: ast.AST) -> list[str]:
    """Returns the short strings that the code compares with something, or uses as a dictionary's keys."""
    places: list[ast.AST] = []
    for node in ast.walk(code):
        if isinstance(node, ast.Compare | ast.MatchValue):
            places.append(node)
        elif isinstance(node, ast.Dict):
            places += filter(None, node.keys)
    values = (node.value for place in places for node in ast.walk(place) if isinstance(node, ast.Constant))
    return list(dict.fromkeys(each for each in values if isinstance(each, str) and len(each) < 30))
