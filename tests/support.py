"""Helpers that the tests share."""

import csv
import io
import json
import os
import subprocess
import sys
import zipfile
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from autograder.course.answers import Answer, answer_cells, fill_in, read_answers
from autograder.course.discovery import find_course

ROOT = Path(__file__).resolve().parent.parent
COURSE = find_course(ROOT)
IDS = list(COURSE.settings.assignments)
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])


@cache
def assignment(id="bulls_cows"):
    return COURSE.assignment(id)


def released(id="bulls_cows"):
    return json.loads((ROOT / "assignments" / id / f"{id}.ipynb").read_text(encoding="utf-8"))


def listed(id, name):
    return next(answer for answer in read_answers(assignment(id)).answer if answer.name == name)


def filled(id="bulls_cows", answer=None, **changes):
    """The released notebook with the solution, or a changed one, typed in."""
    return json.loads(fill_in(released(id), assignment(id), answer or Answer(name="test", **changes)))


def solution_cells(id="bulls_cows", **changes):
    cells = answer_cells(assignment(id), Answer(name="test", **changes))
    return [cells[cell.grade_id] for cell in assignment(id).cells if cell.is_answer and cell.kind == "code"]


def code_cell(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": None}


def plain(*sources):
    """A notebook that never had nbgrader's metadata."""
    return {"cells": [code_cell(source) for source in sources], "metadata": {}, "nbformat": 4, "nbformat_minor": 0}


def bare_solution(*before):
    return plain(*before, "import random", *solution_cells())


def labelled(notebook, grade_id):
    return next(cell for cell in notebook["cells"] if cell["metadata"].get("nbgrader", {}).get("grade_id") == grade_id)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return data.getvalue()


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content, indent=1, ensure_ascii=False)
    return content.encode() if isinstance(content, str) else content


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def run(*command, cwd=None, status=0, env=None, input=None):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | {"PATH": PATH} | (env or {}),
        input=input,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=500,
    )
    assert status is None or done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
    return done


def cli(*arguments, cwd=ROOT, **options):
    done = run(sys.executable, "-m", "autograder", *arguments, cwd=cwd, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def results(out, id="bulls_cows"):
    document = json.loads((out / "results" / id / "results.json").read_text(encoding="utf-8"))
    return {row["student"]: row for row in document["submissions"]}


def stock_totals(out):
    run("nbgrader", "export", "--to", "stock.csv", cwd=out)
    with open(out / "stock.csv", encoding="utf-8") as file:
        totals = Counter()
        for row in csv.DictReader(file):
            totals[row["student_id"]] += round(float(row["raw_score"]), 2)
    return dict(totals)


def page(out, student, id="bulls_cows"):
    return (out / "feedback" / student / id / f"{id}.html").read_text(encoding="utf-8")


def missing(reason):
    (pytest.fail if os.environ.get("REQUIRE_ALL") else pytest.skip)(reason)
