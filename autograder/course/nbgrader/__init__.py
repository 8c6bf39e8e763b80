"""Reads an nbgrader course: its config, its folders, its gradebook and its source notebooks."""

import sys


def import_nbgrader() -> None:
    """Call this before any import from nbgrader. That takes seconds, so do both only where it is needed."""
    # jsonschema builds a grammar for this optional package on import, which is slow and is never used here.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    import nbgrader.api

    nbgrader.api.get_alembic_version = _schema_version


def _schema_version() -> str:
    """nbgrader finds this by running `alembic`, which is slow, and fails unless the environment is on PATH."""
    from alembic.script import ScriptDirectory
    from nbgrader.dbutil import ALEMBIC_DIR

    return str(ScriptDirectory(ALEMBIC_DIR).get_current_head())
