"""Runs the stages of nbgrader's generate_assignment on one notebook, in memory."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.course.nbgrader import import_nbgrader
from autograder.course.nbgrader.config import QUIET
from autograder.errors import CourseError
from autograder.notebooks.cells import Json
from autograder.notebooks.regions import Delimiters


@dataclass
class Conversion:
    """The notebook at three stages: with the solutions, as the gradebook records it, and as students get it."""

    solved: Json
    recorded: Json
    released: Json

    def released_bytes(self, indent: int = 1) -> bytes:
        import_nbgrader()
        import nbformat

        document = json.loads(nbformat.writes(nbformat.from_dict(self.released)))
        return f"{json.dumps(document, indent=indent, ensure_ascii=False)}\n".encode()


def generator_for(delimiters: Delimiters) -> Any:
    """nbgrader's GenerateAssignment converter, with default settings but for these delimiters."""
    import_nbgrader()
    from nbgrader.converters import GenerateAssignment
    from traitlets.config import Config

    config = Config()
    solutions, tests, schemes = config.ClearSolutions, config.ClearHiddenTests, config.ClearMarkScheme
    solutions.begin_solution_delimeter, solutions.end_solution_delimeter = delimiters.solution
    solutions.code_stub, solutions.text_stub = {"python": delimiters.code_stub}, delimiters.text_stub
    tests.begin_test_delimeter, tests.end_test_delimeter = delimiters.hidden_tests
    schemes.begin_mark_scheme_delimeter, schemes.end_mark_scheme_delimeter = delimiters.mark_scheme
    return GenerateAssignment(config=config, log=QUIET)


def convert(text: str, origin: Path, generator: Any, autotest_folder: str | None = None) -> Conversion:
    """AUTOTEST lines are left as they are, unless a folder is given: nbgrader fills them in by running the solution."""
    from nbconvert.exporters import NotebookExporter
    from nbgrader import preprocessors

    exporter, stages = NotebookExporter(parent=generator, config=generator.config), dict[str, Json]()
    resources = {"metadata": {"path": autotest_folder, "name": origin.stem}, "nbgrader": {"notebook": origin.stem}}
    try:
        notebook = _upgraded(_read(text))
        for stage in (_stage(entry, exporter) for entry in generator.preprocessors):
            if isinstance(stage, preprocessors.ClearSolutions):
                stages["solved"] = _plain(notebook)
            if isinstance(stage, preprocessors.SaveCells):
                stages["recorded"] = _plain(notebook)
            elif autotest_folder or not isinstance(stage, preprocessors.InstantiateTests):
                notebook, resources = stage(notebook, resources)
            if isinstance(stage, preprocessors.IncludeHeaderFooter):
                notebook = _upgraded(notebook)
    except Exception as error:
        cause = str(error.__context__ or error).strip().partition("\n\n")[0]
        raise CourseError(f"nbgrader cannot convert {origin}: {' '.join(cause.split())[:400]}") from None
    released = _plain(notebook)
    return Conversion(stages.get("solved", released), stages.get("recorded", released), released)


def _stage(entry: Any, exporter: Any) -> Any:
    """A config may name a preprocessor, or give its class, or give a function."""
    from traitlets import import_item

    found = import_item(entry) if isinstance(entry, str) else entry
    return found(parent=exporter, log=QUIET) if isinstance(found, type) else found


def _read(text: str) -> Any:
    """Parses a notebook without nbformat's validation, which is slow and makes up ids for cells that have none."""
    import nbformat

    return nbformat.convert(nbformat.reader.reads(text), 4)


def _upgraded(notebook: Any) -> Any:
    from nbgrader.nbgraderformat import MetadataValidator

    return MetadataValidator().upgrade_notebook_metadata(notebook)


def _plain(notebook: Any) -> Json:
    copy: Json = json.loads(json.dumps(notebook))
    return copy
