"""Times what an instructor waits for once a class is graded: python -m tests.benchmarks.waiting [FOLDER]

The graded classes are kept in FOLDER, if one is named, and the next run starts from them.
"""

import compileall
import json
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from itertools import product
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil

from autograder.course.answers import Answer, answer_cells
from autograder.gradebook.book import Book
from autograder.gradebook.events import Comment, Score
from autograder.pipeline.export import graded_earlier
from tests.benchmarks.classes import plain_course
from tests.benchmarks.copying import drawn
from tests.support import ROOT, assignment, filled, labelled, run, write_files

STUDENTS, REPEATS = 1000, 3
AUTOGRADER = [sys.executable, "-m", "autograder"]
FUNCTIONS = ["count_bulls", "count_animals", "count_cows", "build_response_str", "response"]
SYLLABLES = ["ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru", "sa", "te"]
NAMES = ["".join(parts) for parts in product(SYLLABLES, repeat=3)]
SETTINGS = """title = "A course"
time_zone = "UTC"
late = {{ percent_per_day = 10 }}
assignments.{} = {{ title = "Bulls and Cows", due = 2026-09-14 }}
"""


def students():
    """Yields each student's name, id and answers. Their short functions differ, and one in twenty has a wrong one."""
    dice, solved = random.Random(0), answer_cells(assignment(), Answer(name="the solution"))
    for number, cells in enumerate(drawn("bulls_cows", STUDENTS, dice)):
        own = {
            id: cell.replace(":\n", f':\n    """By student {number}."""\n', 1)
            for id, cell in zip(FUNCTIONS, cells, strict=False)
        }
        own = {id: cell.replace("!= length", "< length") for id, cell in own.items()}  # Or a wrong count never ends.
        if number % 20 == 19:
            own["count_cows"] = solved["count_cows"].replace(" - ", " + ")
        own["reflection"] = " ".join(dice.choices(NAMES[:200], k=40))
        yield f"{dice.choice(NAMES)} {NAMES[number % len(NAMES)]}n".title(), 10000 + number, solved | own


def class_by_checks(folder):
    """Bulls and Cows, as a download from Canvas."""
    for name in ("solutions", "assignments"):
        shutil.copytree(ROOT / name / "bulls_cows", folder / name / "bulls_cows")
    files = {
        f"download/{''.join(name.lower().split()[::-1])}_{id}_{id + 70000}_bulls_cows.ipynb": filled(cells=cells)
        for name, id, cells in students()
    }
    write_files(folder, files | {"course.toml": SETTINGS.format("bulls_cows")})


def plain_class(folder):
    """The same as an nbgrader course, with one written question."""
    plain_course(folder, 0)
    source = json.loads((folder / "source/ps/ps.ipynb").read_bytes())
    label = {"grade": True, "solution": True, "locked": False, "task": False, "schema_version": 3, "points": 3}
    written = {"cell_type": "markdown", "id": "reflection", "source": "What was hardest?"}
    source["cells"] = [cell for cell in source["cells"] if cell["id"] != "reflection"]
    source["cells"].append(written | {"metadata": {"nbgrader": label | {"grade_id": "reflection"}}})
    write_files(folder, {"source/ps/ps.ipynb": source, "course.toml": SETTINGS.format("ps")})
    run("nbgrader", "generate_assignment", "ps", "--force", cwd=folder)
    released = json.loads((folder / "release/ps/ps.ipynb").read_bytes())
    for _, id, cells in students():
        own = [cell | {"source": cells.get(cell["id"], cell["source"])} for cell in released["cells"]]
        files = {"ps.ipynb": released | {"cells": own}, "timestamp.txt": "2026-09-14 10:00:00.000000 UTC"}
        write_files(folder / f"submitted/{id}/ps", files)


def write_roster(folder):
    rows = "".join(f'"{", ".join(name.split()[::-1])}",{number},{number},A,\n' for name, number, _ in students())
    write_files(
        folder, {"roster.csv": f"Student,ID,SIS User ID,Section,Bulls and Cows (1)\n    Points Possible,,,,30\n{rows}"}
    )


def mark_written_answers(folder, id):
    """Gives every written answer a score, but for half of the last question's, and one in five a comment."""
    course, out = graded_earlier(id, folder if id == "ps" else folder / "grading", folder)
    book, events = Book(course, course.assignment(id), out, out.submissions()), []
    for number, student in enumerate(book.histories):
        for part in book.assignment.parts_of_kind("manual")[: None if number % 2 else -1]:
            cell = book.cell(student, part.key)
            events += [Score(cell, part.points), *([] if number % 5 else [Comment(cell, "Well put.")])]
    out.journal.add(events)


def timed(folder, *arguments):
    """Returns the wall time and the CPU time of one command."""
    start, before = time.perf_counter(), os.times()
    done = subprocess.run([*AUTOGRADER, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    after = os.times()
    return time.perf_counter() - start, sum(after[2:4]) - sum(before[2:4])


def decided(folder, *arguments):
    """Times a decision, and takes it back."""
    times = timed(folder, "decide", *arguments)
    timed(folder, "decide", *arguments[:3], "--undo")
    return times


def first_answer(folder, id):
    """Times the marking site from its command, by way of its home page, to a question's first answer."""
    start, browser = time.perf_counter(), build_opener(ProxyHandler({}), HTTPCookieProcessor())
    command = [*AUTOGRADER, "mark", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as site:
        try:
            link = site.stdout.readline().split()[-1]
            browser.open(link).read()
            page = browser.open(f"{link.partition('/?')[0]}/class/{id}/mark?question={id}/reflection").read()
            assert b'id="mark"' in page
            return time.perf_counter() - start, sum(psutil.Process(site.pid).cpu_times()[:4])
        finally:
            site.send_signal(signal.SIGTERM)
            site.communicate()


def one_changed(folder, *arguments):
    """Times a regrade after the last student's file has been edited in place."""
    path = max([*folder.glob("download/*.ipynb"), *folder.glob("submitted/*/ps/ps.ipynb")])
    notebook = json.loads(path.read_bytes())
    labelled(notebook, "count_bulls")["source"] += f"\n# {time.time()}"
    write_files(path.parent, {path.name: notebook})
    return timed(folder, *arguments)


def measure(folder, id, download, has_roster):
    grade = ["grade", id, *download, *(["--roster", "roster.csv"] if has_roster else [])]
    for stored in folder.glob(f"**/results/{id}/roster.json"):
        stored.unlink()
    timed(folder, *grade)  # It grades everybody again if this package has changed.
    student, step = "10000", "test_style" if id == "ps" else "style"
    export = ["export", id, "--allow-pending"]
    waits = {
        "decide: list what is open": lambda: timed(folder, "decide", id),
        "decide: late (one grade)": lambda: decided(folder, id, student, "late", "1"),
        "decide: excused (who is who)": lambda: decided(folder, id, student, "excused"),
        "decide: ignored (what counts)": lambda: decided(folder, id, student, "ignored"),
        "decide: dropped (every page)": lambda: decided(folder, id, step, "dropped"),
        "export: feedback": lambda: timed(folder, *export, "--feedback", "feedback.zip"),
        "export: grades": lambda: timed(folder, *export, "--gradebook", "roster.csv", "--to", "upload.csv"),
        "mark: the first answer": lambda: first_answer(folder, id),
        "grade: nothing changed": lambda: timed(folder, *grade),
        "grade: one file changed": lambda: one_changed(folder, *grade),
    }
    if not has_roster:
        del waits["export: grades"]  # The gradebook to fill in is a roster.
    for label, wait in waits.items():
        wall, cpu = map(statistics.median, zip(*(wait() for _ in range(REPEATS)), strict=True))
        print(f"  {label:<32} wall {wall:5.2f} s   CPU {cpu:5.2f} s", flush=True)


def main(root):
    for folder in (ROOT / "autograder", sysconfig.get_path("purelib")):
        compileall.compile_dir(folder, quiet=2)
    for title, make, id, download in [
        ("Bulls and Cows by checks", class_by_checks, "bulls_cows", ["download"]),
        ("As a plain nbgrader course", plain_class, "ps", []),
    ]:
        folder = root / id
        if not (folder / "roster.csv").exists():
            shutil.rmtree(folder, ignore_errors=True)
            make(folder)
            timed(folder, "grade", id, *download)
            mark_written_answers(folder, id)
            write_roster(folder)
        for has_roster in (False, True):
            print(f"{title}, {STUDENTS} students, {'with a' if has_roster else 'no'} roster", flush=True)
            measure(folder, id, download, has_roster)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(sys.argv[1] if sys.argv[1:] else name).resolve())
