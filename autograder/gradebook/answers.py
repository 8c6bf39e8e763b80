"""A submission's notebooks as they were graded, and the work in them that each mark is for."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import takewhile

from autograder.course.assignment import Assignment, Part, SourceNotebook, cell_key
from autograder.files import digest
from autograder.grading.results import Result
from autograder.notebooks.alignment import MISSING, StudentNotebook
from autograder.notebooks.cells import Cell
from autograder.notebooks.regions import is_signature
from autograder.text import without_blank_lines


@dataclass
class GradedNotebooks:
    """`aligned` is the view that checks saw. `executed` has each notebook that was run, with that run's outputs."""

    aligned: StudentNotebook | None = None
    executed: dict[str, list[Cell]] = field(default_factory=dict)
    _own: dict[str, list[Cell]] = field(default_factory=dict, init=False)

    def cells(self, notebook: str) -> list[Cell]:
        """The cells to show a student, with code cells numbered as in the feedback."""
        if notebook in self.executed:
            return self.executed[notebook]
        return self._aligned_cells

    @cached_property
    def _aligned_cells(self) -> list[Cell]:
        if self.aligned is None:
            return []
        code = iter(self.aligned.code.cells)
        own = zip(self.aligned.cells, self.aligned.given, strict=True)
        shown = [cell for cell, given in own if self.aligned.is_code(cell) or (cell.kind != "code" and not given)]
        return [next(code) if cell.kind == "code" else cell for cell in shown]

    def every_cell(self, notebook: str) -> list[Cell]:
        """The student's cells together with the instructor's."""
        return self.aligned.cells if self.aligned else self.executed.get(notebook, [])

    def own_cells(self, source: SourceNotebook) -> list[Cell]:
        """Those of `every_cell` that the student wrote or changed."""
        if self.aligned:
            return self.aligned.own_cells
        if source.name not in self._own:
            cells = [cell for cell in self.every_cell(source.name) if not cell.is_locked and cell.source.strip()]
            self._own[source.name] = [cell for cell in cells if cell.source not in (cell.released, *MISSING.values())]
        return self._own[source.name]

    def numbered(self, part: Part) -> dict[int, Cell]:
        """The code cells, by the numbers that this part's result uses."""
        cells = self.aligned.code.cells if self.aligned and part.kind == "check" else self.cells(part.notebook)
        return {cell.number: cell for cell in cells if cell.number}

    def labelled(self, part: Part) -> Cell | None:
        return next((cell for cell in self.cells(part.notebook) if cell.grade_id == part.cell.grade_id), None)


_DEFINED = re.compile(r"(?m)^(?:async +)?(?:def|class) +(\w+)|^(\w+) *=[^=]")
NO_ANSWER = digest([])  # The digest of every question that was left blank.
_PROSE = re.compile(r"""(?m)^(#|'{3}|"{3})\s*(\S+ +){5}""")  # A sentence in a code cell may be an answer.


def answer_digests(assignment: Assignment, notebooks: GradedNotebooks, result: Result) -> dict[str, str]:
    """Returns a hash of the work for each cell, by key. A cell with none keeps its mark only for identical files."""
    digests = {}
    for source in assignment.notebooks:
        own = notebooks.own_cells(source)
        parts = {part.cell.grade_id: part for part in assignment.parts if part.notebook == source.name}
        for cell in (cell for cell in source.cells if own and (cell.is_answer or cell.grade_id in parts)):
            part = parts.get(cell.grade_id)
            if part and part.kind != "manual":
                work = _judged_work(part, own, notebooks, result)
            else:
                work = [essence(each) for each in written_answer(cell, source, notebooks)[0]]
            digests[cell_key(source.name, cell.grade_id)] = digest(work)
    return digests


def written_answer(question: Cell, source: SourceNotebook, notebooks: GradedNotebooks) -> tuple[list[Cell], bool]:
    """Returns a student's cells for a question, and whether they are surely its answer. A task gets all their cells."""
    own = notebooks.own_cells(source)
    if not question.is_answer:
        return own, True
    every = notebooks.every_cell(source.name)
    start = next((place for place, cell in enumerate(every) if cell.grade_id == question.grade_id), None)
    if start is None:
        return [cell for cell in own if not cell.grade_id and cell.kind == question.kind] or own, False
    is_own = {id(cell) for cell in own}
    answer = [every[start]] if id(every[start]) in is_own else []
    for cell in takewhile(lambda cell: not cell.grade_id, every[start + 1 :]):  # It may go on in added cells.
        if _is_filler(cell):
            continue
        if id(cell) not in is_own or (question.kind == "code" and not question.is_manual):
            break
        answer.append(cell)
    if not answer and question.is_manual:
        above = takewhile(lambda cell: not cell.grade_id and id(cell) in is_own, reversed(every[:start]))
        if beside := [cell for cell in above if not _is_filler(cell)][::-1]:
            return beside, False
    added = [cell for cell in own if not cell.grade_id]
    elsewhere = [cell for cell in added if cell.kind == question.kind == "markdown" and not is_signature(cell)]
    elsewhere += [cell for cell in added if cell.kind == "code" and _PROSE.search(cell.source)]
    return (answer, True) if answer or not elsewhere else (elsewhere, False)


def _is_filler(cell: Cell) -> bool:
    """Whether a cell is empty, or only calls `check` or `hint`."""
    return not cell.source.strip() or (cell.kind == "code" and not StudentNotebook.is_code(cell))


def _judged_work(part: Part, own: list[Cell], notebooks: GradedNotebooks, result: Result) -> list[object]:
    """Returns the code that a step was judged on, the student's cells that this code uses, and the verdict."""
    step, cells = result.steps.get(part.step), notebooks.numbered(part)
    spans = [span for span in step.graded_lines if span[0] in cells] if step else []
    texts = ["\n".join(cells[number].source.split("\n")[first - 1 : last]) for number, first, last in spans]
    code = [cell.source for cell in own if cell.kind == "code"]
    if step is None or not texts:
        return list(map(without_blank_lines, code))
    waiting = [source for source in code if not any(text in source for text in texts)]
    used = texts
    while used:
        words = set().union(*map(_words, used))
        used = [source for source in waiting if not words.isdisjoint(_defined(source))]
        texts, waiting = texts + used, [source for source in waiting if source not in used]
    return [*map(without_blank_lines, texts), step.status, round(step.score / (step.max_score or 1), 2)]


@lru_cache(maxsize=256)
def _words(source: str) -> set[str]:
    return set(re.findall(r"\w+", source))


@lru_cache(maxsize=256)
def _defined(source: str) -> set[str]:
    return {function or variable for function, variable in _DEFINED.findall(source)}


def essence(cell: Cell) -> tuple[str, object]:
    """Returns what counts of a written cell: its words and its pictures, whatever the spacing."""
    text = without_blank_lines(cell.source) if cell.kind == "code" else " ".join(cell.source.split())
    return text, sorted("".join("".join(bundle.values()).split()) for bundle in cell.attachments.values())
