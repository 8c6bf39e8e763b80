"""The upload file and the feedback zip, as downloads."""

from functools import partial
from pathlib import Path
from uuid import uuid4

from flask import Blueprint, request, send_from_directory
from werkzeug.wrappers import Response

from autograder.errors import OptionError, UserError
from autograder.files import printable, write_whole
from autograder.marking.site import page, the_site, using
from autograder.pipeline.export import Wanted, export_grades
from autograder.pipeline.update import Watcher
from autograder.points import read_points
from autograder.sheets import parse_sheet

pages = Blueprint("export", __name__)

FIELD_LABELS = {
    "column": "The column's heading",
    "out-of": "The column's maximum",
    "allow-pending": "Export scores that are not final",
}


@pages.post("/class/<id>/export")
def export(id: str) -> str:
    with using(id) as open_class:
        assignment, updater = open_class.assignment, open_class.updater
    sent, form = request.files.get("gradebook"), request.form
    name = printable(sent.filename or "") if sent else ""
    out_of = read_points(form["out-of"], 10**6) if form.get("out-of", "").strip() else None
    if out_of == 0:
        raise UserError(f"{FIELD_LABELS['out-of']} must be above 0. Leave it empty to keep the assignment's points.")
    sheet = parse_sheet(name, sent.read()) if sent and name else None
    wanted = Wanted(sheet, True, "allow-pending" in form, form.get("column", "").strip() or None, out_of)
    try:
        made = updater.run(partial(export_grades, wanted=wanted, watcher=Watcher()))
    except OptionError as error:
        raise UserError(f"{error.before} “{FIELD_LABELS[error.option]}” under Options{error.after}") from None
    suffix = ".xls" if name.lower().endswith(".xls") else ".csv"  # Some platforms call their text files that.
    uploads = {f"upload{suffix}": made.gradebook, "feedback.zip": made.feedback}
    folder, files, said = uuid4().hex, [], made.left_out
    for file, upload in uploads.items():
        if upload:
            write_whole(Path(the_site().downloads.name, folder, file), upload.content)
            files.append(file)
            said += [*upload.notes, f"{file}: {upload.summary}."]
    return page("export.html", assignment=assignment, said=said, changes=made.changes, folder=folder, files=files)


@pages.get("/download/<path:name>")
def download(name: str) -> Response:
    return send_from_directory(the_site().downloads.name, name, as_attachment=True)
