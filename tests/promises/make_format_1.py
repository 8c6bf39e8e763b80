"""Makes format_1.tar.xz: what a user of the release that introduced format 1 has on disk.

    python tests/promises/make_format_1.py CHECKOUT

CHECKOUT holds commit 6fdc6bb. Only that commit's commands write the archive's contents, and all students are made up.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook

ROSTER = "Name,ID,Bulls and Cows\nMira Okafor,s1001,\nBen Ito,s1002,\nAna Li,s1003,\nDee Ray,s1004,\nEli Moss,s1005,\n"
LATE_POLICY = 'time_zone = "America/New_York"\n[late]\npercent_per_day = 10\n'
MARKS = {
    "s1001": {"testing": 3, "types-1": 1, "types-2": 0.5, "reflection": 2},
    "ben_ito": {"testing": 3},
    "s1003": {"testing": 1, "types-1": 1, "types-2": 1, "reflection": 0, "test_count_cows": 1.5},
}


def autograder(*arguments, cwd):
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)}
    subprocess.run([sys.executable, "-m", "autograder", *arguments], cwd=cwd, env=environment, check=True)


def add_the_tutorials_assignment(course):
    autograder("new", "shop", cwd=course)
    folder = course / "solutions" / "shop"
    notebook = json.loads((folder / "shop.ipynb").read_text("utf-8").replace("add_up", "bill"))
    tutorial = (CHECKOUT / "docs" / "authoring.md").read_text("utf-8")
    for kind, name, source in re.findall(r"(?s)```\w+\n# (cell|file): (\S+)\n(.*?)```", tutorial):
        if kind == "file":
            (folder / name).write_text(source, "utf-8")
        elif name == "bill":
            next(cell for cell in notebook["cells"] if grade_id(cell) == "bill")["source"] = source
        else:
            label = {"grade_id": name, "grade": True, "solution": False, "locked": True, "points": 1}
            metadata = {"nbgrader": label | {"schema_version": 3}}
            cell = {"cell_type": "code", "id": name, "outputs": [], "execution_count": None}
            notebook["cells"].append(cell | {"source": source, "metadata": metadata})
    (folder / "shop.ipynb").write_text(json.dumps(notebook, indent=1), "utf-8")


def grade_id(cell):
    return cell["metadata"].get("nbgrader", {}).get("grade_id")


def hand_in(course):
    """A team of two, a late student and a cut-off file, named as Blackboard names them."""
    demo, download = course / "demo" / "download" / "bulls_cows", course / "download"
    first, second = (json.loads(path.read_bytes()) for path in sorted(demo.glob("*.ipynb"))[:2])
    next(cell for cell in first["cells"] if cell["id"].endswith("team"))["source"] = "Team: Mira Okafor, Ben Ito"
    download.mkdir()
    for user, day, text in [("s1001", 14, json.dumps(first)), ("s1003", 16, json.dumps(second)), ("s1004", 14, "{")]:
        (download / f"Lab_{user}_attempt_2026-09-{day}-10-00-00_work.ipynb").write_text(text, "utf-8")


def mark_by_hand(database):
    with Gradebook(f"sqlite:///{database}") as book:
        for student, scores in MARKS.items():
            for cell, score in scores.items():
                book.find_grade(cell, "bulls_cows", "bulls_cows", student).manual_score = score
        book.find_grade("reflection", "bulls_cows", "bulls_cows", "s1003").extra_credit = 0.5
        book.find_comment("reflection", "bulls_cows", "bulls_cows", "s1001").manual_comment = "Good ideas."
        book.db.commit()


def make_course(course):
    autograder("init", course.name, cwd=course.parent)
    settings = (course / "course.toml").read_text("utf-8").replace("# [late]\n", LATE_POLICY)
    (course / "course.toml").write_text(settings.replace("minutes = 150", "minutes = 150\ndue = 2026-09-14"), "utf-8")
    autograder("new", "dice", cwd=course)
    add_the_tutorials_assignment(course)
    autograder("release", cwd=course)
    autograder("demo", "--out", "demo", cwd=course)
    hand_in(course)
    (course / "roster.csv").write_text(ROSTER, "utf-8")
    autograder("grade", "bulls_cows", "download", "--roster", "roster.csv", cwd=course)
    mark_by_hand(course / "grading" / "gradebook.db")
    autograder("export", "bulls_cows", "--gradebook", "roster.csv", "--to", "upload.csv", "--allow-pending", cwd=course)


def keep_only_what_is_tested(course):
    for results in (course / "demo" / "results").iterdir():
        shutil.copy(results / "results.json", course / "demo" / "download" / f"{results.name}.json")
    (course / "demo" / "download").rename(course / "classes")
    shutil.rmtree(course / "demo")
    # It held the temporary folder's path. The tests put in the place that they unpack to.
    (course / "grading" / "results" / "bulls_cows" / "course.txt").write_text("", "utf-8")


if __name__ == "__main__":
    CHECKOUT = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "course")
        make_course(root)
        keep_only_what_is_tested(root)
        with tarfile.open(Path(__file__).with_name("format_1.tar.xz"), "w:xz", preset=9) as archive:
            archive.add(root, "course")
