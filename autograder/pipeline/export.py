"""From the output folder to the files that a learning platform takes."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

from autograder.course.course import Course
from autograder.course.finding import find_course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.gradebook.folder import USUAL_FOLDER, OutputFolder, output_folder
from autograder.pipeline.class_results import ClassResults
from autograder.pipeline.grade import Watcher, attendance_of, grade_class
from autograder.reports.pages import number
from autograder.reports.upload import fill_column, find_column
from autograder.roster.people import read_roster
from autograder.roster.sheets import read_sheet


@dataclass
class Wanted:
    gradebook: Path | None
    to: Path | None
    column: str | None
    feedback: Path | None
    allow_pending: bool


def graded_earlier(id: str, out: Path | None, root: Path | None) -> tuple[Course, OutputFolder]:
    """An assignment's results, and the course that was named, or else the one that they were graded with."""
    if out is None and (course := find_course(root, [id])).nbgrader_for(id):
        if (folder := output_folder(course, id, None)).has_results:
            return course, folder
        if not OutputFolder(USUAL_FOLDER, id).has_results:
            raise UserError(
                f"{folder.root} holds no results for {id}. Run `autograder grade {id}` first, or name --out."
            )
    folder = OutputFolder((out or USUAL_FOLDER).resolve(), id)
    if not folder.has_results:
        raise UserError(f"{folder.root} holds no results for {id}. Run `autograder grade` first, or name --out.")
    course = find_course(root or folder.course_root(), [id])
    return course, output_folder(course, id, folder.root)


def export_grades(course: Course, folder: OutputFolder, wanted: Wanted, watcher: Watcher) -> list[str]:
    """Write what is wanted from the latest marks and due dates, and say what was done."""
    if bool(wanted.gradebook) != bool(wanted.to) or not (wanted.to or wanted.feedback):
        raise UserError("Give --gradebook FILE with --to FILE, or --feedback FILE.zip, or all three.")
    if wanted.gradebook and wanted.to:
        results, said = _write_upload(folder, course, wanted, watcher)
    else:
        results, said = grade_class(course, folder.id, [], folder.root, watcher), []
        _refuse_pending(results, wanted.allow_pending, set(results.submissions))
    if wanted.feedback:
        write_whole(wanted.feedback, _feedback_zip(results))
        said.append(
            f"Wrote {wanted.feedback}: {len(results.grades) * len(results.assignment.notebooks)} feedback pages."
        )
    return said


def _write_upload(
    folder: OutputFolder, course: Course, wanted: Wanted, watcher: Watcher
) -> tuple[ClassResults, list[str]]:
    assert wanted.gradebook and wanted.to
    if wanted.to.resolve() == wanted.gradebook.resolve():
        raise UserError(f"{wanted.to} is the gradebook that you exported. Keep it, and give --to another name.")
    sheet = read_sheet(wanted.gradebook)
    roster = read_roster(sheet)
    others = [course.entry(id).title for id in course.ids if id != folder.id]
    column = find_column(sheet, roster, course.entry(folder.id).title, others, wanted.column)
    if not attendance_of(folder.submissions(), roster, course.settings.aliases).people:
        raise UserError(f"No submission fits anybody in {wanted.gradebook}. Is it this class's gradebook?")
    results = grade_class(course, folder.id, [], folder.root, watcher, roster)
    rows = results.attendance.rows
    _refuse_pending(results, wanted.allow_pending, set(rows))
    readable = [grade for grade in results.grades if grade.status != "unreadable"]
    scores = {rows[grade.student]: grade.score for grade in readable if grade.student in rows}
    upload = fill_column(sheet, roster, column, scores, results.assignment.max_score)
    write_whole(wanted.to, upload.content)
    done = f"Wrote {wanted.to}: {upload.filled} of {len(roster.people)} cells filled in '{upload.heading}'."
    return results, [*upload.notes, done]


def _refuse_pending(results: ClassResults, allowed: bool, students: set[str]) -> None:
    pending = [row for row in results.grades if row.student in students and not row.is_final]
    if pending and not allowed:
        lines = "".join(f"\n  {row.label} ({number(row.pending)} points): {row.reason}" for row in pending)
        advice = "Mark them with `autograder review`, or add --allow-pending to export the scores so far."
        raise UserError(f"These grades are still pending:{lines}\n{advice}")


def _feedback_zip(results: ClassResults) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, submission in results.submissions.items():
            prefix = submission.origin.upload_prefix.replace("\\", "_") or f"{student}-"
            for name in (notebook.name for notebook in results.assignment.notebooks):
                page = results.folder.file("feedback", student, f"{name}.html")
                archive.writestr(f"{prefix}{name}-feedback.html", page.read_bytes())
    return data.getvalue()
