"""The feedback, packed under the names that a platform takes back."""

import io
import json
import zipfile
from dataclasses import dataclass

from autograder.gradebook.book import Book
from autograder.gradebook.grades import Grade
from autograder.intake.platforms import canvas_order
from autograder.reports.feedback_notebook import feedback_notebook


@dataclass
class Packed:
    content: bytes
    count: int
    notes: list[str]


def pack_feedback(book: Book, grades: list[Grade]) -> Packed:
    platforms = {student: history.counted.origin.platform for student, history in book.histories.items()}
    files, without = dict[str, bytes](), []
    for grade in grades:
        own = _for_canvas(book, grade) if platforms[grade.student] == "canvas" else _pages(book, grade)
        files |= own
        is_routed = book.histories[grade.student].origin.upload_prefix
        if not own or (platforms[grade.student] in ("moodle", "brightspace") and not is_routed):
            without.append(grade.label)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    folder = book.folder.layout.folder("feedback", book.folder.id, "STUDENT")
    note = (
        f"These get nothing from the upload, since the platform has no notebook of theirs to return it under: "
        f"{'; '.join(without)}. Send them their pages from {folder}."
    )
    return Packed(data.getvalue(), len(files), [note] if without else [])


def _pages(book: Book, grade: Grade) -> dict[str, bytes]:
    prefix = book.histories[grade.student].origin.upload_prefix.replace("\\", "_") or f"{grade.student}-"
    names = [notebook.name for notebook in book.assignment.notebooks]
    return {
        f"{prefix}{name}-feedback.html": book.folder.file("feedback", grade.student, f"{name}.html").read_bytes()
        for name in names
    }


def _for_canvas(book: Book, grade: Grade) -> dict[str, bytes]:
    """Canvas returns a file under the name of the one that was handed in, so what goes back must be a notebook."""
    submission = book.submission(grade.student)
    if grade.teammate_of or submission.result is None:
        return {}
    graded = submission.result.files or {book.assignment.notebooks[0].name: submission.result.source}
    notebooks, files = book.folder.graded_notebooks(submission, book.assignment), {}
    for notebook, file in graded.items():
        name = file.rpartition("/")[2]
        if name.lower().endswith(".ipynb") and canvas_order(name):
            files[name.replace("\\", "_")] = json.dumps(
                feedback_notebook(book.assignment, notebook, grade, notebooks), indent=1
            ).encode()
    return files
