"""Turns a source notebook into the one that nbgrader converts: points set, and our code inlined."""

import base64
import json
import re
from dataclasses import asdict, replace
from zoneinfo import ZoneInfo

from autograder.checks.against_solution.spec import QuestionSpec
from autograder.checks.harness.values import encode
from autograder.checks.steps import Raises
from autograder.course.assignment import Assignment
from autograder.course.own_format import NOTEBOOK_METADATA
from autograder.course.settings import CourseSettings
from autograder.course.spec import CellRules
from autograder.grading.by_checks.check_grader import CheckGrader
from autograder.notebooks.cells import Json
from autograder.release.bundle import Bundle
from autograder.release.packed_cell import generated_cell
from autograder.tutor.lesson import solved_facts

_TITLED = re.compile(r"#@title (.*)\n((?s:.*^from autograder\..*))", re.MULTILINE)
_SETUP = "Run it, and you have check(), hint() and trace(). Then go on to the next cell."
_APP = "Run it, and the result appears below."
MOST_PACKED_BYTES = 500_000
COLAB_BADGE = "colab-badge"  # The id of its cell.
_COLAB = "https://colab.research.google.com"


def with_points(assignment: Assignment) -> Json:
    """The source notebook with the points that course.toml gives. Its cells and their metadata are copies."""
    points = {part.cell.grade_id: part.points for part in assignment.parts}
    cells = [cell | {"metadata": dict(cell["metadata"])} for cell in assignment.notebooks[0].document["cells"]]
    for cell, source in zip(cells, assignment.cells, strict=True):
        if source.grade_id in points:
            cell["metadata"]["nbgrader"] = source.label | {"points": points[source.grade_id]}
    return assignment.notebooks[0].document | {"cells": cells}


def prepare(assignment: Assignment, settings: CourseSettings) -> Json:
    if not all(question.is_solved for question in assignment.questions.values()):
        CheckGrader(assignment).close()  # It runs the solution, which gives the expected values.
    notebook = with_points(assignment)
    for cell, source in zip(notebook["cells"], assignment.cells, strict=True):
        if source.is_setup:
            _fold(cell, _setup_cell(assignment))
    return finish(notebook, assignment.id, settings)


def finish(notebook: Json, id: str, settings: CourseSettings) -> Json:
    """Inline what titled cells import from this package, add the badge, and drop what saving left behind."""
    for cell in notebook["cells"]:
        cell["metadata"].pop("autograder", None)
        if tags := [tag for tag in cell["metadata"].pop("tags", []) if tag == CellRules.skip_tag]:
            cell["metadata"]["tags"] = tags
        if cell["cell_type"] == "code" and (match := _TITLED.fullmatch("".join(cell["source"]))):
            _fold(cell, generated_cell(match[1], _APP, "_course_app", match[2], Bundle(match[2], match[1])))
    if id in settings.assignments and (due := settings.assignments[id].due):
        due = due.astimezone(ZoneInfo(settings.time_zone)) if due.tzinfo else due
        text = f"**Due:** {due:%Y-%m-%d %H:%M} ({settings.time_zone})"
        place = int(notebook["cells"][0]["cell_type"] == "markdown" and notebook["cells"][0]["id"] != "how-it-works")
        notebook["cells"].insert(place, {"cell_type": "markdown", "id": "due-date", "metadata": {}, "source": text})
    if link := colab_link(id, settings):
        badge = f"[![Open in Colab]({_COLAB}/assets/colab-badge.svg)]({link})"
        notebook["cells"].insert(0, {"cell_type": "markdown", "id": COLAB_BADGE, "metadata": {}, "source": badge})
    return notebook | {"metadata": NOTEBOOK_METADATA, "nbformat_minor": 5}


def colab_link(id: str, settings: CourseSettings) -> str | None:
    if not settings.students_repository:
        return None
    return f"{_COLAB}/github/{settings.students_repository}/blob/{settings.students_branch}/{id}/{id}.ipynb"


def to_text(notebook: Json) -> str:
    return json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n"


def _fold(cell: Json, source: str) -> None:
    cell["source"] = source.splitlines(keepends=True)
    cell["metadata"] |= {"cellView": "form", "jupyter": {"source_hidden": True}}


def _setup_cell(assignment: Assignment) -> str:
    title, code = "Setup: run this cell first", _setup_code(assignment)
    left_out = []
    if not assignment.parts_of_kind("test"):
        left_out.append("autograder.tutor.visible_tests")
        left_out += [] if assignment.questions else ["autograder.checks.harness.probes"]
    left_out += [] if assignment.questions else ["autograder.checks.against_solution"]
    return generated_cell(title, _SETUP, "_course", code, Bundle(code, title, assignment, left_out), packs_code=True)


def _setup_code(assignment: Assignment) -> str:
    """The code that starts the tutor. Of a hidden mistake, it has only the message and the answers to the examples."""
    mistakes: dict[str, list[object]] = {}
    for step in assignment.steps.values():
        for mistake in step.mistakes:
            if mistake.program and mistake.is_hidden:
                answers = (case.answer_of(mistake.program) for case in step.examples)
                shipped = [[None, a.error] if isinstance(a, Raises) else [encode(a), ""] for a in answers]
                mistakes.setdefault(step.name, []).append([mistake.id, mistake.message, shipped])
    data = json.dumps([vars(assignment.spec.limits), mistakes], ensure_ascii=False)
    # Plain tests must meet under stock nbgrader just what they meet here: a kernel that skips nothing.
    option = ", skips=False" if assignment.parts_of_kind("test") else ""
    option += f", lesson={json.dumps(vars(assignment.lesson))!r}"
    option += f", solved={json.dumps(solved_facts(assignment.steps))!r}"
    lines = ["from autograder.tutor.setup import start_released as _course_start"]
    if has_checks := "checks.py" in assignment.files:
        lines.insert(0, "from autograder.assignment import checks as _course_checks")
    if assignment.questions:
        lines.append(f"_course_questions = {json.dumps(list(map(_public, assignment.questions.values())))!r}")
        option += ", questions=_course_questions"
    if files := packed_files(assignment):
        lines.append(f"_course_files = { ({name: base64.b64encode(data).decode() for name, data in files.items()})!r}")
        option += ", files=_course_files"
    checks = "_course_checks" if has_checks else "None"
    return "\n".join(
        [*lines, f"_course_start(get_ipython(), {checks}, {json.dumps(data, ensure_ascii=False)}{option})"]
    )


def _public(question: QuestionSpec) -> Json:
    """Leaves out what only grading needs, and empty `quoted_lines`, which earlier releases lack."""
    public = asdict(replace(question, trials=[trial for trial in question.trials if not trial.is_hidden], prelude=""))
    left_out = ["is_kind_free"] if question.quoted_lines else ["is_kind_free", "quoted_lines"]
    return {name: value for name, value in public.items() if name not in left_out}


def packed_files(assignment: Assignment) -> dict[str, bytes]:
    """Returns the data files that travel inside the notebook: the smallest, up to the limit."""
    files, room = {}, MOST_PACKED_BYTES if assignment.has_tutor else 0
    released = assignment.format.released_data(assignment)
    for name, data in sorted(released.items(), key=lambda file: (len(file[1]), file[0])):
        if (room := room - len(data)) >= 0:
            files[name] = data
    return files
