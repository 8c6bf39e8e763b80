"""Runs nbgrader's own generate_assignment."""

import logging
import sys
import tempfile
from pathlib import Path

from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.notebooks.cells import Json
from autograder.release.prepare import to_text


def convert(id: str, prepared: Json, origin: Path, database: Path | None = None) -> bytes:
    """The student's notebook. The cells are also recorded in a new gradebook at `database`, if given."""
    # jsonschema builds a grammar for this optional package on import, which takes seconds and is never used here.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    import nbgrader.api
    from nbgrader.converters import GenerateAssignment, NbGraderException
    from nbgrader.coursedir import CourseDirectory

    nbgrader.api.get_alembic_version = _schema_version
    log = _Errors()
    with tempfile.TemporaryDirectory() as root:
        write_whole(Path(root, "source", id, f"{id}.ipynb"), to_text(prepared))
        course = CourseDirectory(root=root, assignment_id=id, db_url=f"sqlite:///{Path(root, 'gradebook.db')}")
        converter = GenerateAssignment(coursedir=course, force=True, log=log)
        try:
            converter.start()
        except NbGraderException as error:
            raise CourseError(f"nbgrader cannot convert {origin}: {log.cause or error}") from None
        if database:
            write_whole(database, Path(root, "gradebook.db").read_bytes())
        return Path(root, "release", id, f"{id}.ipynb").read_bytes().replace(b"\r\n", b"\n")


def _schema_version() -> str:
    """nbgrader finds this by running `alembic`, which is slow, and fails unless the environment is on PATH."""
    from alembic.script import ScriptDirectory
    from nbgrader.dbutil import ALEMBIC_DIR

    return str(ScriptDirectory(ALEMBIC_DIR).get_current_head())


class _Errors(logging.Logger):
    """Keeps the last line of the first traceback that nbgrader logs, and prints nothing."""

    def __init__(self) -> None:
        super().__init__("nbgrader", logging.ERROR)
        self.cause = ""

    def handle(self, record: logging.LogRecord) -> None:
        if not self.cause and record.getMessage().startswith("Traceback"):
            self.cause = record.getMessage().strip().splitlines()[-1]
