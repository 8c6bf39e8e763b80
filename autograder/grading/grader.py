"""Grades submissions in confined workers. One Grader serves one process."""

from contextlib import ExitStack, closing

from autograder.course.assignment import Assignment
from autograder.grading.by_cells.cell_grader import CellGrader
from autograder.grading.by_cells.whole_submission import grade_submission
from autograder.grading.by_checks.check_grader import CheckGrader
from autograder.grading.completing import complete, unreadable
from autograder.grading.files import Files, files_beside, read_documents, should_hold_work
from autograder.grading.results import Result
from autograder.notebooks.alignment import StudentNotebook, align, restore
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import read_document

MOST_FILES_GRADED = 4


class Grader:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        with ExitStack() as started:
            self._checks = started.enter_context(closing(CheckGrader(assignment))) if assignment.steps else None
            self._cells = started.enter_context(closing(CellGrader(assignment))) if assignment.runs_cells else None
            self.close = started.pop_all().close

    def grade(self, files: Files) -> Result:
        """Grade one student's files."""
        if self._cells and self.assignment.is_nbgraders:
            return grade_submission(self.assignment, self._cells, files)
        return self._grade_best_file(files)

    def passes(self, content: bytes) -> bool:
        """Whether a notebook gets all the automatic points."""
        document = read_document("answer.ipynb", content)
        if self._checks and not self._checks.passes(align(document, self.assignment.cells).code):
            return False
        return all(step.status == "passed" for step in self._plain_tests(document, {}).steps.values())

    def _grade_best_file(self, files: Files) -> Result:
        documents, problems = read_documents(files)
        damaged = [name for name in problems if should_hold_work(name)]
        if not documents:
            source = (damaged or list(problems))[0]
            result = unreadable(self.assignment, problems[source])
            result.source = source
            result.notes += [problem for name, problem in problems.items() if name != source][:10]
            return result
        notebooks = {name: align(document, self.assignment.cells) for name, document in documents.items()}
        likely = sorted(notebooks, key=lambda name: -self._likeness(notebooks[name]))[:MOST_FILES_GRADED]
        result = max((self._grade_file(name, documents[name], notebooks[name], files) for name in likely), key=_merit)
        given = self.assignment.support_files
        if others := [name for name in files if name != result.source and not name.endswith(tuple(given))]:
            _note_the_choice(result, others)
            result.notes += [problems[name] for name in damaged[:10]]
            if damaged and result.score == 0:
                result.status = "needs_review"
        return result

    def _grade_file(self, name: str, document: list[Cell], notebook: StudentNotebook, files: Files) -> Result:
        own_files = files_beside(name, files)
        result = self._plain_tests(document, own_files)
        if self._checks:
            checked = self._checks.grade(notebook.code, own_files)
            result.steps |= checked.steps
            result.notes, result.faults = checked.notes + result.notes, checked.faults
            result.left_open = sorted({*checked.left_open, *result.left_open})
        result.source, result.files = name, {self.assignment.id: name}
        return complete(result, self.assignment, notebook)

    def _plain_tests(self, document: list[Cell], own_files: dict[str, bytes]) -> Result:
        if self._cells is None:
            return Result("graded", {})
        return self._cells.grade({self.assignment.id: restore(document, self.assignment.cells).cells}, own_files)

    def _likeness(self, notebook: StudentNotebook) -> int:
        """How many of the assignment's words a file's own cells use."""
        text = "\n".join(cell.source for cell in notebook.own_cells).lower()
        words = {*self.assignment.points, *self.assignment.spec.title.lower().split(), "input("}
        return sum(word in text for word in words) + sum(bool(cell.grade_id) for cell in notebook.own_cells)


def _merit(result: Result) -> tuple[float, int, int]:
    statuses = [step.status for step in result.steps.values()]
    return result.score, -statuses.count("not_attempted"), statuses.count("pending")


def _note_the_choice(result: Result, others: list[str]) -> None:
    listed = ", ".join(others[:8]) + (f" and {len(others) - 8} more" if len(others) > 8 else "")
    position = 0 if result.status == "graded" else 1  # The reason for a review stays first.
    result.notes.insert(position, f"Graded {result.source}, which holds the most of this assignment, and not {listed}.")
