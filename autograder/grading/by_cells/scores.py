"""A test cell's score, from its outputs, by nbgrader's own code."""

from dataclasses import dataclass
from typing import Any

from autograder.course.nbgrader import import_nbgrader
from autograder.course.spec import CellRules
from autograder.notebooks.cells import Json
from autograder.sandbox.shell_client import CellRun

_STOPPED = {"output_type": "error", "ename": "CellTimeoutError", "evalue": ""}


@dataclass
class CellScore:
    """`earned` exceeds `most` if the cell's last value is above its points, which nbgrader would refuse."""

    earned: float
    most: float
    outputs: list[Json]  # Those that count.


class Scorer:
    def __init__(self, rules: CellRules) -> None:
        import_nbgrader()
        from nbgrader.preprocessors import IgnorePattern, LimitOutput

        self._filters = [IgnorePattern(pattern=rules.ignored_stderr), LimitOutput(max_lines=rules.max_lines)]

    def score(self, most: float, run: CellRun) -> CellScore:
        from nbformat import from_dict
        from nbgrader.utils import determine_grade

        outputs = run.outputs if run.ending == "finished" else [*run.outputs, _STOPPED]
        outputs = [output | {"traceback": []} if "ename" in output else output for output in outputs]
        metadata = {"nbgrader": {"grade": True, "points": most}}
        cell: Any = from_dict({"cell_type": "code", "metadata": metadata, "outputs": outputs})
        for each in self._filters:
            cell, _ = each.preprocess_cell(cell, {}, 0)
        try:
            earned, _ = determine_grade(cell)
        except KeyError:  # The last value has no text.
            earned = most
        except ValueError:  # It is more than the cell is worth.
            earned = next(
                float(each.data["text/plain"]) for each in cell.outputs if each.output_type == "execute_result"
            )
        return CellScore(earned, most, cell.outputs)
