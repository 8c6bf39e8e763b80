"""Makes journal_1.tar.xz: an output folder and an nbgrader course with every kind of entry in their journals.

    PYTHONPATH=CHECKOUT python tests/promises/make_journal_1.py

CHECKOUT holds commit c69b806, which introduced the journal. Only its commands and its marking site write the
archive's contents, so the imports below are that commit's. All students are made up.
"""

import os
import re
import shutil
import tarfile
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.marking.server import make_app, make_site
from autograder.pipeline.review import graded_assignments
from tests.marking.conftest import Visitor
from tests.nbgrader_courses.building import NbgraderCourse, answer, cell, essay, graded, hidden
from tests.support import cli, edit, filled, labelled, run, write_files

NAMES = "Mira Okafor,Ben Ito,Ana Li,Dee Ray,Eli Moss,Fay Wu,Gus Orr,Hal Ek,Ida Roe,Jon Pak,Kim Sol,Lou Tan".split(",")  # noqa: SIM905
ROSTER = "Name,ID,Bulls and Cows\n" + "".join(f"{name},s{1001 + n},\n" for n, name in enumerate(NAMES))
LATE_POLICY = 'time_zone = "America/New_York"\n[late]\npercent_per_day = 10\n'
MOVED = "Gus_Orr_s1007"  # The id that an attempt gets when it is moved to this student.
DECISIONS = [
    "stranger is s1006",
    "s1003#1 is s1007",
    "stray ignored",
    "s1008 attempt 1",
    "s1005 late 2",
    "s1003 extension 2026-09-15",
    "s1011 extension 2026-09-20",
    "s1012 excused",
    "s1006 excused",
    "s1005 excused",
    "s1005 excused --undo",
    "s1005 team s1009",
    "s1002 accepted",
    "s1004 score 12.5",
    "s1004 comment Unreadable.",
    "style dropped",
    "count_bulls credited",
    "response dropped",
    "response dropped --undo",
]


def notebook_of(reflection, team="", **changes):
    notebook = filled(**changes)
    labelled(notebook, "reflection")["source"] = reflection
    labelled(notebook, "types-1")["source"] = f"A list. {reflection[:1]}"
    if team:
        next(cell for cell in notebook["cells"] if cell["id"].endswith("team"))["source"] = f"Team: {team}"
    return notebook


def named(user, day):
    return f"Lab_{user}_attempt_2026-09-{day}-10-00-00_work.ipynb"


@contextmanager
def markers(out, id):
    """The instructor and an assistant, on the marking site."""
    with closing(make_site(graded_assignments(out, None))) as site:
        if len(site.markers.everyone) == 1:
            site.markers.add("Assistant")
        app = make_app(site, "127.0.0.1")
        yield [Visitor(app, marker, id) for marker in site.markers.everyone]


def open_answer(visitor, question, student):
    visitor.get(f"{visitor.base}/mark?question={question}&answer=only:{student}")


def mark_on_the_site(out):
    with markers(out, "bulls_cows") as (instructor, assistant):
        open_answer(instructor, "bulls_cows/reflection", "s1001")
        instructor.change_rubric(points="-0,5", text="One change has no reason.")
        instructor.change_rubric(points="1", text="To be removed.")
        instructor.change_rubric(item=instructor.items[-1], remove="1")
        instructor.give(apply=instructor.items[-1], comment="Good *ideas*.")
        for student in ("s1003", "s1005", MOVED, "s1008", "s1010"):
            open_answer(assistant, "bulls_cows/reflection", student)
            assistant.give(score="2")
            open_answer(assistant, "bulls_cows/types-1", student)
            assistant.give(apply="right")
        open_answer(instructor, "bulls_cows/testing", "s1001")
        instructor.give(apply="ordinary")
        open_answer(instructor, "bulls_cows/test_count_cows", "s1005")
        instructor.give(score="1,5", comment="Nearly.")
        open_answer(instructor, "bulls_cows/testing", "s1003")
        instructor.give(quick="3")
        instructor.post("/class/bulls_cows/undo")


def mark_in_the_formgrader(database):
    with Gradebook(f"sqlite:///{database}") as book:
        book.find_grade("types-2", "bulls_cows", "bulls_cows", "s1001").manual_score = 1
        book.find_grade("types-2", "bulls_cows", "bulls_cows", "s1001").extra_credit = 0.5
        book.find_comment("types-2", "bulls_cows", "bulls_cows", "s1001").manual_comment = "From the formgrader."
        book.find_grade("types-2", "bulls_cows", "bulls_cows", MOVED).manual_score = 4
        book.db.commit()


def make_own_course(course):
    cli("init", course.name, cwd=course.parent)
    edit(course / "course.toml", "# [late]\n", LATE_POLICY)
    edit(course / "course.toml", "minutes = 150", "minutes = 150\ndue = 2026-09-14")
    download = {
        named("s1001", 14): notebook_of("Alpha.", "Mira Okafor, Ben Ito"),
        named("s1003", 13): notebook_of("Beta."),
        named("s1003", 17): notebook_of("Gamma."),
        named("s1004", 14): "{",
        named("s1005", 14): notebook_of("Delta.", edit={"count_cows": [" - ", " + "]}),
        named("s1008", 12): notebook_of("Epsilon."),
        named("s1008", 13): notebook_of("Zeta."),
        named("s1010", 12): notebook_of("Eta."),
        named("stranger", 14): notebook_of("Theta."),
        named("stray", 14): notebook_of("Iota."),
    }
    write_files(course / "download", download)
    write_files(course, {"roster.csv": ROSTER, "mistake/other.ipynb": notebook_of("Kappa.")})
    cli("grade", "bulls_cows", "download", "mistake", "--roster", "roster.csv", cwd=course)
    for decision in ["mistake ignored", *DECISIONS]:
        cli("decide", "bulls_cows", *decision.split(), cwd=course)
    mark_on_the_site(course / "grading")
    mark_in_the_formgrader(course / "grading" / "gradebook.db")
    write_files(course / "later", {named("s1010", 13): notebook_of("Eta, and more.")})
    edit(course / "course.toml", "minutes = 150", "minutes = 150\npoints = { testing = 6, types = 4 }")
    cli("grade", "bulls_cows", "later", cwd=course)
    for decision in ["s1010 kept", "s1007 kept", "testing rescaled", "types kept"]:
        cli("decide", "bulls_cows", *decision.split(), cwd=course)
    cli("export", "bulls_cows", "--gradebook", "roster.csv", "--to", "upload.csv", "--allow-pending", cwd=course)
    for id in ("warmer_colder", "classic", "codebreaker", "play"):
        shutil.rmtree(course / "assignments" / id)
    # It held the temporary folder's path. The tests put in the place that they unpack to.
    (course / "grading" / "results" / "bulls_cows" / "course.txt").write_text("", "utf-8")


def make_nbgrader_course(root):
    course = NbgraderCourse(root)
    course.write(
        answer("double", "def double(n):\n    return 2 * n"),
        graded("test_double", f"assert double(1) == 2\n{hidden('assert double(5) == 10')}", 3),
        essay("why"),
        cell("### BEGIN SOLUTION\nprint(double(4))\n### END SOLUTION", "show", grade=True, solution=True, points=2),
        cell("Keep your code tidy.", "tidy", "markdown", task=True, locked=True, points=1),
    )
    run("nbgrader", "generate_assignment", "ps1", cwd=root)
    for student, body in {"ana": "2 * n", "bo": "n + 1", "cy": "n + n", "di": "0"}.items():
        double = f"def double(n):\n    return {body}"
        work = course.filled(double=double, why=f"Because, says {student}.", show="print(double(4))")
        course.hand_in(student, {"one.ipynb": work, "timestamp.txt": "2026-09-14 10:00:00 UTC"})
    write_files(root, {"roster.csv": "Username,ps1\nana,\nbo,\ncy,\ndi,\ned,\n"})
    cli("grade", "ps1", "--roster", "roster.csv", cwd=root)
    with markers(root, "ps1") as (instructor, assistant):
        open_answer(instructor, "one/why", "ana")
        instructor.change_rubric(points="1.5", text="Mostly right.")
        instructor.give(apply=instructor.items[0], comment="Say more.")
        for question, student, score in [("show", "ana", "2"), ("tidy", "ana", "1"), ("test_double", "bo", "1")]:
            open_answer(assistant, f"one/{question}", student)
            assistant.give(score=score)
    with course.gradebook() as book:
        book.find_grade("why", "one", "ps1", "bo").manual_score = 0.5
        book.find_comment("double", "one", "ps1", "bo").manual_comment = "Doubling is not adding one."
        book.db.commit()
    for decision in ["cy excused", "ed excused", "di score 4", "ana comment Well_done."]:
        cli("decide", "ps1", *decision.split(), cwd=root)
    cli("export", "ps1", "--gradebook", "roster.csv", "--to", "upload.csv", "--allow-pending", cwd=root)


def anonymous(member):
    return None if re.search(r"__pycache__|\.lock$", member.name) else member.replace(uname="", gname="", deep=False)


if __name__ == "__main__":
    os.environ["LOGNAME"] = "instructor"
    with tempfile.TemporaryDirectory() as scratch:
        make_own_course(Path(scratch, "own"))
        make_nbgrader_course(Path(scratch, "nbgrader"))
        with tarfile.open(Path(__file__).with_name("journal_1.tar.xz"), "w:xz", preset=9) as archive:
            for name in ("own", "nbgrader"):
                archive.add(Path(scratch, name), name, filter=anonymous)
