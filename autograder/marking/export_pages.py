"""The upload file and the feedback zip, as downloads. `autograder export` makes them."""

import re
from pathlib import Path
from uuid import uuid4

from flask import Blueprint, request, send_from_directory
from werkzeug.wrappers import Response

from autograder.errors import UserError
from autograder.marking.site import page, the_site, using

pages = Blueprint("export", __name__)


@pages.post("/class/<id>/export")
def export(id: str) -> str:
    with using(id) as open_class:
        assignment, updater = open_class.assignment, open_class.updater
    folder = Path(the_site().downloads.name, uuid4().hex)
    folder.mkdir()
    options = [f"--feedback={folder / 'feedback.zip'}"]
    if (sent := request.files.get("gradebook")) and sent.filename:
        sent.save(folder / "gradebook")
        suffix = ".xls" if sent.filename.lower().endswith(".xls") else ".csv"  # Blackboard calls its text that.
        options += [f"--gradebook={folder / 'gradebook'}", f"--to={folder / f'upload{suffix}'}"]
    options += [f"--{name}={value}" for name in ("column", "out-of") if (value := request.form.get(name, "").strip())]
    options += ["--allow-pending"] if "allow-pending" in request.form else []
    try:
        said = updater.run("export", *options)
    except UserError as error:
        text = re.sub(r"Mark them with .*", "Mark them first, or export scores that are not final.", str(error))
        raise UserError(re.sub(r"--column|--out-of", "Options", _without_folder(text, folder))) from None
    files = sorted((path.name for path in folder.iterdir() if path.suffix), reverse=True)
    return page(
        "export.html",
        assignment=assignment,
        said=_without_folder(said, folder).splitlines(),
        folder=folder.name,
        files=files,
    )


def _without_folder(text: str, folder: Path) -> str:
    return text.replace(str(folder / "gradebook"), "Your gradebook").replace(str(folder / "_")[:-1], "")


@pages.get("/download/<path:name>")
def download(name: str) -> Response:
    return send_from_directory(the_site().downloads.name, name, as_attachment=True)
