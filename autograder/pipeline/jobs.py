"""Takes one student's record from the received files to the notebook copies and the feedback page."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import autograder
from autograder.course.assignment import Assignment
from autograder.files import write_whole
from autograder.gradebook.folder import OutputFolder, Record
from autograder.gradebook.grades import Marks, standing
from autograder.gradebook.nbgrader_notebook import notebook_copy
from autograder.grading.grader import Grader
from autograder.notebooks.alignment import StudentNotebook, align
from autograder.notebooks.documents import read_document
from autograder.reports.feedback import feedback_page


@cache
def engine_fingerprint() -> str:
    package = Path(autograder.__file__).parent
    files = sorted(
        path
        for pattern in ("*.py", "*/*.py", "checks/*/*.py", "grading/*/*.py", "reports/*/*.html")
        for path in package.glob(pattern)
    )
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in files)).hexdigest()


def _digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()


@dataclass
class Desk:
    assignment: Assignment
    folder: OutputFolder

    @cached_property
    def grader(self) -> Grader:
        return Grader(self.assignment)

    def close(self) -> None:
        if "grader" in vars(self):
            self.grader.close()

    def verdict_key(self, record: Record) -> str:
        return _digest(engine_fingerprint(), self.assignment.fingerprint, record.files)

    def needs_grading(self, record: Record) -> bool:
        return record.verdict is None or record.verdict_key != self.verdict_key(record)

    def _page_key(self, record: Record, marks: Marks) -> str:
        return _digest(self.verdict_key(record), record.sender, record.notes, record.placing, sorted(marks.items()))

    def is_done(self, record: Record, marks: Marks) -> bool:
        files = (self.folder.place(stage, record.sender.student, kind) for stage, kind in _OUTPUTS)
        return record.page_key == self._page_key(record, marks) and all(path.exists() for path in files)

    def work(self, record: Record) -> StudentNotebook | None:
        """The file that was graded, read again."""
        if record.verdict is None or record.verdict.status == "unreadable":
            return None
        data = self.folder.contents(record)[record.verdict.source]
        return (
            align(read_document(record.verdict.source, data), self.assignment.cells)
            if isinstance(data, bytes)
            else None
        )

    def process(self, record: Record, marks: Marks) -> Record:
        """The record is saved last, so that an interrupted one is simply done again."""
        if record.verdict is None or self.needs_grading(record):
            record.verdict, work = self.grader.grade_files(self.folder.contents(record))
            record.verdict_key = self.verdict_key(record)
        else:
            work = self.work(record)
        copy = notebook_copy(self.assignment, work, record.verdict)
        page = feedback_page(self.assignment, standing(self.assignment, record, marks), work)
        if time := record.placing.lateness.submitted_at:
            for stage in ("submitted", "autograded"):
                write_whole(
                    self.folder.place(stage, record.sender.student, "").with_name("timestamp.txt"),
                    f"{time[:19].replace('T', ' ')} UTC",
                )
        for stage, kind in _OUTPUTS:
            write_whole(self.folder.place(stage, record.sender.student, kind), page if kind == "html" else copy)
        record.page_key = self._page_key(record, marks)
        self.folder.save(record)
        return record


_OUTPUTS = [("submitted", "ipynb"), ("autograded", "ipynb"), ("feedback", "html")]
