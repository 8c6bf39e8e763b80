"""An nbgrader course of six: Bo copies Al, and Cy and Di are a team."""

import json
import random
import re
import shutil

import pytest

from autograder.course.discovery import find_course
from autograder.errors import CourseError
from autograder.gradebook.folder import output_folder
from autograder.pipeline.grade import record_decision
from autograder.pipeline.update import Watcher, update_class
from autograder.similarity import pairs
from tests.benchmarks.copying import dealt, disguised
from tests.marking.conftest import visit  # noqa: F401
from tests.nbgrader_courses.building import NbgraderCourse, answer, cell, graded
from tests.support import cli, plain, write_files

DICE = random.Random(2)
AL, CY, ED, FI, *_ = dealt("wrong_answers_3", DICE)


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    course = NbgraderCourse(tmp_path_factory.mktemp("similar") / "course")
    course.write(cell("Names:", kind="markdown"), answer("own", "pass"), graded("test", "assert True"))
    for student, cells in {"al": AL, "cy": CY, "di": CY, "ed": ED, "fi": FI}.items():
        notebook = course.filled(own="\n".join(cells))
        notebook["cells"][0]["source"] += " Cy Park, Di Novak" if cells is CY else ""
        course.hand_in(student, notebook)
    course.hand_in("bo", {"mine.py": "\n".join(disguised(AL, DICE)) + "\nnote = str('<script>alert(1)</script>') * 2"})
    course.grade()
    return course


@pytest.fixture
def course(graded_once, tmp_path):
    return NbgraderCourse(shutil.copytree(graded_once.root, tmp_path / "course"))


def listed(course):
    found = json.loads((course.root / "results/ps1/results.json").read_bytes())["similar"]
    return [(each["students"], each["earlier"]) for each in found]


def update(course):
    found = find_course(course.root)
    return update_class(found, output_folder(found, "ps1", None), Watcher())


def compare_with(course, path):
    write_files(course.root, {"course.toml": f'[assignments.ps1]\ncompare_with = "{path}"'})


def pair_page(visitor):
    return re.search(r'href="([^"]+/similar/\w+)"', visitor.get(f"{visitor.base}/"))[1]


def test_the_copy_is_listed_and_the_team_is_not(graded_once):
    assert listed(graded_once) == [(["al", "bo"], None)]


def test_the_report_mentions_it(graded_once):
    assert "Similar work: 1 pair" in (graded_once.root / "results/ps1/report.html").read_text("utf-8")


@pytest.mark.slow
def test_grade_mentions_it(course):
    assert "Similar:  1 pair" in cli("grade", "ps1", cwd=course.root).stdout


def test_feedback_does_not_mention_it(graded_once):
    assert "similar" not in graded_once.page("bo").lower()


def test_nothing_is_compared_again_if_nothing_changed(course, monkeypatch):
    monkeypatch.delattr(pairs, "unusual_matches")
    assert update(course).similar


def test_a_damaged_store_is_made_again(course):
    write_files(course.root, {"results/ps1/similar.json": "{"})
    assert update(course).similar


def test_an_ignored_submission_is_left_out(course):
    record_decision(update(course).book, "bo", "ignored", None, False, Watcher())
    assert listed(course) == []


def test_only_the_attempt_that_counts_is_compared(course):
    course.hand_in("bo", {"mine.py": "def fresh(x):\n    return x"})
    course.grade()
    assert listed(course) == []


def test_earlier_work_is_compared(course):
    write_files(course.root, {"old/2025/x.ipynb": plain(*disguised(ED, random.Random(3))), "old/broken.ipynb": "{"})
    compare_with(course, "old")
    update(course)
    assert (["ed"], "old/2025/x.ipynb") in listed(course)


@pytest.mark.parametrize(
    "path, cause",
    [
        ("nowhere", "does not exist"),
        ("submitted", "this class's own work"),
        ("source/ps1", "could reach students"),
        ("gradebook.db", "no .ipynb or .py file"),
    ],
)
def test_grade_refuses_a_wrong_folder(course, path, cause):
    compare_with(course, path)
    with pytest.raises(CourseError, match=cause):
        course.grade()


def test_other_commands_only_warn_of_a_wrong_folder(course):
    compare_with(course, "nowhere")
    assert "does not exist" in " ".join(update(course).warnings)


def test_the_page_marks_shared_lines(course, visit):  # noqa: F811
    (owner,) = visit(course.root, id="ps1")
    assert 'class="here"' in owner.get(pair_page(owner))


def test_a_students_text_stays_text(course, visit):  # noqa: F811
    (owner,) = visit(course.root, id="ps1")
    assert "&lt;script&gt;alert" in owner.get(pair_page(owner))


def test_hidden_names_stay_hidden(course, visit):  # noqa: F811
    (owner,) = visit(course.root, id="ps1")
    owner.client.set_cookie("hides-names", "1")
    assert "/student/" not in owner.get(pair_page(owner))


@pytest.mark.parametrize("address", ["/", "/report"])
def test_another_marker_is_not_told(course, visit, address):  # noqa: F811
    _, marker = visit(course.root, "Kim", id="ps1")
    assert "Similar work" not in marker.get(marker.base + address)


def test_another_marker_is_refused_the_page(course, visit):  # noqa: F811
    owner, marker = visit(course.root, "Kim", id="ps1")
    assert marker.client.get(pair_page(owner)).status_code == 403
