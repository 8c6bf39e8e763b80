"""Expands a source notebook with question cells into an nbgrader notebook, with all the cells that students need.

Each question cell becomes a test cell, which keeps the question's text as a comment among its hidden lines.
"""

import re
from pathlib import Path

from autograder.checks.against_solution.spec import QuestionSpec, Trial
from autograder.course.question_cells import QuestionCellError, is_question_cell, read_question, trial_lines
from autograder.course.source import cells_of
from autograder.errors import CourseError
from autograder.notebooks.cells import Cell, Json
from autograder.notebooks.regions import Delimiters
from autograder.text import squeezed

NOT_RELEASED = "NOT RELEASED (delete this line to give the cell to students)"
KEPT = "#| "
_WITHHELD = re.compile(r"\W*NOT RELEASED\b")
_HOW = """\
**How this notebook works.** To run a cell, click it and press **Shift+Enter**. Start with the **Setup** cell below.

- In each answer cell, replace `# YOUR CODE HERE` and `raise NotImplementedError()` with your code, and run the cell.
- The `check` cell below it tries your code, and says what is wrong. Checks and hints cost no marks.
- If Python says that `check` is not defined, run Setup again.
- To write in a text cell, double-click it. Press **Shift+Enter** when you have finished."""
_EARLIER_HOW = ["6165761de47aa8c3"]  # The `text_digest` of each wording that students may have.
OWN_TEXT_IDS = ("how-it-works", "hand-it-in")  # The ids of the cells that hold `_HOW` and `_FINISH`.
_FINISH = """\
## Check everything, and hand it in

Run the cell below to see where you stand. Then save the notebook, download it, and hand in that file."""


def is_tutored(document: Json) -> bool:
    has_questions = any(map(is_question_cell, cells_of(document)))
    return has_questions or bool(document["metadata"].get("autograder", {}).get("tutored"))


def question_in(test: Cell) -> QuestionSpec | None:
    """Returns the question that a test cell was made from, if any."""
    kept = [line.removeprefix(KEPT.strip())[1:] for line in test.source.split("\n") if line.startswith(KEPT.strip())]
    return read_question("\n".join(kept)) if kept and is_question_cell(Cell("\n".join(kept))) else None


def expanded(document: Json, path: Path, delimiters: Delimiters) -> Json:
    expander = _Expander(path, delimiters)
    for number, (raw, cell) in enumerate(zip(document["cells"], cells_of(document), strict=True), 1):
        try:
            expander.add(raw, cell, number)
        except QuestionCellError as error:
            raise CourseError(f"{path}: in cell {number}, the question cell, {error}") from None
    return document | {"cells": expander.finished(), "metadata": document["metadata"] | {"autograder": {}}}


def _new(id: str, source: str, kind: str = "code", **label: object) -> Json:
    cell: Json = {"cell_type": kind, "id": id.replace("_", "-")[:64], "metadata": {}, "source": source}
    cell |= {"execution_count": None, "outputs": []} if kind == "code" else {}
    return _labelled(cell, id, **label) if label else cell


def _labelled(cell: Json, id: str, **label: object) -> Json:
    flags = {"grade": False, "locked": False, "solution": False, "task": False, "schema_version": 3}
    return cell | {"metadata": cell["metadata"] | {"nbgrader": flags | {"grade_id": id} | label}}


def _ascii(name: str) -> str:
    """nbgrader allows no other letters in an id."""
    return re.sub(r"[^\w-]", lambda letter: f"{ord(letter[0]):x}", name, flags=re.ASCII)


class _Expander:
    def __init__(self, path: Path, delimiters: Delimiters) -> None:
        self._path, self._delimiters = path, delimiters
        self._cells: list[Json] = []
        self._waiting: dict[int, int] = {}  # The answers since the last question: each one's number, by its place.
        self._names: set[str] = set()
        self._follows_a_check = False

    def add(self, raw: Json, cell: Cell, number: int) -> None:
        if _WITHHELD.match(cell.source):
            return
        if is_question_cell(cell):
            return self._add_question(cell)
        if cell.is_test:
            self._label_answers(f"{cell.grade_id}_answer")
            check = _new(f"check_{cell.grade_id}", f'check("{cell.grade_id}")', locked=True)
            self._cells += [raw, check] if Cell(self._delimiters.released(cell)).statements else [raw]
            return
        if (cell.is_answer or self._delimiters.solution[0] in cell.source) and not cell.is_manual:
            self._waiting[len(self._cells)] = number
        elif cell.kind == "code" and cell.source.strip() and not cell.label:
            raw = _labelled(raw, f"given_{_ascii(cell.id)}", locked=True)
        self._cells.append(raw)
        self._follows_a_check = False

    def _add_question(self, cell: Cell) -> None:
        spec = read_question(cell.source)
        name, id = spec.name, _ascii(spec.name)
        if name in self._names:
            raise QuestionCellError(f"the name {name} is that of an earlier question. Give each its own.")
        if not self._waiting and (spec.marked_by == "hand" or not self._follows_a_check):
            begin, end = self._delimiters.solution
            raise QuestionCellError(f"{name} has no answer above it. Put the answer between ### {begin} and ### {end}.")
        self._names.add(name)
        places = self._label_answers(id)
        if spec.marked_by == "hand":
            label = {"solution": True, "grade": True, "points": spec.points}
            self._cells[places[-1]] = _labelled(self._cells[places[-1]], id, **label)
            return
        if examples := self._new_examples(spec, places):
            self._cells.insert(places[0] if places else len(self._cells), _new(f"examples_{id}", examples, "markdown"))
        begin, end = self._delimiters.hidden_tests
        lines = [f'check("{name}")', f"### {begin}", *(KEPT + line for line in cell.source.strip().split("\n"))]
        lines += ["from autograder.grading.kernel import hidden_score", f'hidden_score("{self._path.stem}", "{name}")']
        source = "\n".join([*lines, f"### {end}"])
        self._cells.append(_new(f"test_{id}", source, grade=True, locked=True, points=spec.points))
        if spec.hints:
            self._cells.append(_new(f"hint_{id}", f'hint("{name}")  # Stuck? Each run gives one hint more.'))
        self._follows_a_check = True

    def _label_answers(self, id: str) -> list[int]:
        """Labels the waiting answer cells, the last with this id, and returns their places."""
        places, self._waiting = list(self._waiting), {}
        for count, place in enumerate(places, 1):
            if not self._cells[place]["metadata"].get("nbgrader", {}).get("solution"):
                own_id = id if count == len(places) else f"{id}_part_{count}"
                self._cells[place] = _labelled(self._cells[place], own_id, solution=True)
        return places

    def _new_examples(self, spec: QuestionSpec, answers: list[int]) -> str:
        """Returns Markdown for the examples of calls that the question's text does not have already."""
        near = self._cells[max(min(answers, default=len(self._cells)) - 3, 0) :]
        text = squeezed("".join(self._delimiters.released(cell) for cell in cells_of({"cells": near})))
        calls = [each for each in spec.trials if f"{spec.name}(" in each.code and not each.is_hidden]
        shown = [Trial(each.source, each.typed, each.setup, each.stated, each.raises) for each in calls]
        if all(squeezed(trial.source) in text for trial in shown):
            return ""
        return "\n".join(["For example:", "", "```python", *trial_lines(shown), "```"])

    def finished(self) -> list[Json]:
        cells, labelled = self._cells, cells_of({"cells": self._cells})
        if stray := next((number for place, number in self._waiting.items() if not labelled[place].is_answer), None):
            fix = "Add one below it that starts with `# Question: NAME`, or students would get no check."
            raise CourseError(f"{self._path}: the answer in cell {stray} has no question cell. {fix}")
        if not any(cell.is_setup for cell in labelled):
            setup = f'#@title Setup\nfrom autograder.grading.kernel import set_up\n\nset_up("{self._path.stem}")'
            starts_with_text = [cell.kind for cell in labelled[:1]] == ["markdown"]
            has_title = starts_with_text and not any(cell.is_answer for cell in labelled[:2])
            place = int(has_title and not cells[1]["id"].startswith("examples-"))
            how = _new("how_it_works", _HOW, "markdown") | {"metadata": {"autograder": {"earlier": _EARLIER_HOW}}}
            cells[place:place] = [how, _new("course_setup", setup, locked=True)]
        return [*cells, _new("hand_it_in", _FINISH, "markdown"), _new("check_everything", "check()", locked=True)]
