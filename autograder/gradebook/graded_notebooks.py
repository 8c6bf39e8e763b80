"""A submission's notebooks as they were graded, for the pages and copies that show them."""

from dataclasses import dataclass, field

from autograder.course.assignment import Part, SourceNotebook
from autograder.notebooks.alignment import MISSING, StudentNotebook
from autograder.notebooks.cells import Cell


@dataclass
class GradedNotebooks:
    """`aligned` is the view that checks saw. `executed` has each notebook that was run, with that run's outputs."""

    aligned: StudentNotebook | None = None
    executed: dict[str, list[Cell]] = field(default_factory=dict)
    _own: dict[str, list[Cell]] = field(default_factory=dict, init=False)

    def cells(self, notebook: str) -> list[Cell]:
        """The cells to show a student, with code cells numbered as in the feedback."""
        if notebook in self.executed or self.aligned is None:
            return self.executed.get(notebook, [])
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
