"""Gathers an expanded notebook's questions, each with what the cells around it say about it."""

import ast
import re

from autograder.checks.against_solution.replays import cell_digest
from autograder.checks.against_solution.spec import QuestionSpec
from autograder.course.tutored import question_in
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code

_SORTS = re.compile(r"sort|largest|smallest|rank|reverse|reindex|::-1|\.head\(|\.tail\(")
_AXIS_WORDS = "label|beschrift|etiquet|étiquet|rótul|подпис|标签|ラベル"
# For each thing that a plot may have: how code asks for it, and how a task does.
_LABELS = {
    "a title": ("title", "title|titel|título|titre|titolo|заголов|标题|タイトル"),
    "a label on the x axis": ("xlabel", _AXIS_WORDS),
    "a label on the y axis": ("ylabel", _AXIS_WORDS),
    "a legend": (r"legend\(|legend *= *True", "legend|leyenda|légende|легенд|图例|凡例"),
}


def questions_in(cells: list[Cell]) -> dict[str, QuestionSpec]:
    """Returns the questions that are checked, by the grade id of their test cells."""
    given = sorted({cell_digest(cell.released) for cell in cells if cell.kind == "code" and not cell.is_test})
    found: dict[str, QuestionSpec] = {}
    for place, cell in enumerate(cells):
        if cell.is_test and (spec := question_in(cell)):
            answers = answers_above(cells, place)
            code, task = Code(answers), task_of(cells, answers)
            source = "\n".join(answer.source for answer in answers)
            spec.answers = [answer.grade_id for answer in answers]
            spec.is_function = any(spec.name in each.callables for each in code.statements if _defines(each.node))
            spec.given = [] if spec.is_function else given
            spec.order = "in doubt" if spec.order == "counts" and not _SORTS.search(source) else spec.order
            spec.labels = _labels(source, task)
            above = Code([each for each in cells[:place] if each.kind == "code" and not each.is_test])
            used = above.reachable_from({spec.name}) if spec.is_function else set()
            spec.uses = [each.name for each in found.values() if each.is_function and each.name in used]
            found[cell.grade_id] = spec
    return found


def _defines(node: ast.stmt) -> bool:
    return not isinstance(node, ast.Assign) or isinstance(node.value, ast.Lambda)


def answers_above(cells: list[Cell], test: int) -> list[Cell]:
    """Returns the answer cells since the last cell with points. Questions in a row share theirs."""
    found: list[Cell] = []
    for cell in reversed(cells[:test]):
        if found and (cell.is_test or cell.is_manual):
            break
        found += [cell] if cell.is_answer and cell.kind == "code" else []
    return found[::-1]


def task_of(cells: list[Cell], answers: list[Cell]) -> str:
    """Returns what students read of a question: the cells from the one before, down to its last answer cell."""
    places = [place for place, cell in enumerate(cells) if any(cell is answer for answer in answers)] or [0]
    start = max((n for n, cell in enumerate(cells[: places[0]]) if cell.is_test or cell.is_manual), default=-1)
    return "\n".join(cell.released for cell in cells[start + 1 : places[-1] + 1] if not cell.is_setup)


def _labels(source: str, task: str) -> dict[str, bool]:
    named_axes = set(re.findall(r"(?i)\b([xy])[`$ -]+(?:and |ax|Achse)", task))
    found = {}
    for label, (in_code, in_words) in _LABELS.items():
        if re.search(in_code, source):
            is_other_axis = in_words == _AXIS_WORDS and named_axes and in_code[0] not in map(str.lower, named_axes)
            found[label] = bool(re.search(f"(?i){in_words}", task)) and not is_other_axis
    return found
