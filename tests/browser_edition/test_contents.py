"""What a site takes from a course, and the audit of it. JupyterLite's own files play no part here."""

import json

import pytest

from autograder.audit.site import audit_site, require_no_leak
from autograder.browser.folder import write_site
from autograder.browser.lessons import handed_out, released_lessons
from autograder.commands import authoring
from autograder.course.discovery import find_course
from autograder.errors import CourseError, UserError
from tests.nbgrader_courses.building import KERNEL, NbgraderCourse, answer, cell, essay, graded, hidden
from tests.support import edit, write_files

SOLUTION = "total = sum(range(100))"


@pytest.fixture
def released(tmp_path):
    """An nbgrader course with ps1 released."""
    made = NbgraderCourse(tmp_path / "nbgrader")
    made.write(answer("a", SOLUTION), graded("t", hidden("assert total == 4950")))
    write_files(made.root / "release/ps1", {"one.ipynb": made.filled(), "data/x.csv": "1,2"})
    return made


def lessons_of(root, tell=print):
    return released_lessons(find_course(root), tell)


def build(root, folder):
    files = handed_out(find_course(root), lessons_of(root))
    write_site(folder, {f"files/{name}": content for name, content in files.items()})
    return folder


def problems(root, folder):
    return "\n".join(problem for claim in audit_site(find_course(root), folder) for problem in claim.problems)


def keep_only_classic(course, settings=""):
    write_files(course, {"course.toml": f'title = "T"\n{settings}\n[assignments.classic]\ntitle = "Classic"'})


def test_the_release_folder_is_handed_out_with_its_data(released):
    files = handed_out(find_course(released.root), lessons_of(released.root))
    assert sorted(files) == ["ps1/data/x.csv", "ps1/one.ipynb"]


@pytest.mark.parametrize(("language", "reason"), [(None, "has not been released"), ("R", "is in r")])
def test_an_assignment_that_cannot_run_is_left_out_aloud(released, language, reason):
    source = json.loads((released.root / "source/ps1/one.ipynb").read_bytes())
    write_files(released.root, {"source/ps2/one.ipynb": source})
    if language:
        other = released.filled() | {"metadata": {"kernelspec": KERNEL | {"language": language}}}
        write_files(released.root, {"release/ps2/one.ipynb": other})
    told = []
    lessons = lessons_of(released.root, told.append)
    assert len(lessons) == 1
    assert f"ps2, which {reason}" in told[0]


def test_a_stray_file_in_our_own_release_is_not_handed_out(course):
    keep_only_classic(course)
    write_files(course, {"assignments/classic/notes.txt": "mine"})
    assert sorted(handed_out(find_course(course), lessons_of(course))) == ["classic/classic.ipynb", "play/play.ipynb"]


def test_a_stale_release_is_refused(course):
    keep_only_classic(course)
    edit(course / "solutions/classic/classic.ipynb", "Before you start", "First")
    with pytest.raises(CourseError, match="Run `autograder release classic`"):
        lessons_of(course)


@pytest.mark.parametrize("name", ["one.ipynb", "answers.py", "answers.txt"])
def test_a_release_with_the_solution_is_refused(released, name):
    write_files(released.root / "release/ps1", {name: released.filled(a=SOLUTION) if "ipynb" in name else SOLUTION})
    with pytest.raises(CourseError, match="cannot be published"):
        require_no_leak(find_course(released.root), lessons_of(released.root)[0])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("one.ipynb.bak", {"cells": [{"cell_type": "code", "source": ["total = sum(\n", "range(100))"]}]}),
        ("one.html", "<pre><span>total</span> <span>=</span> sum(range(&#49;00))</pre>"),
        ("old.py", "### BEGIN SOLUTION\nanother = 1\n### END SOLUTION"),
    ],
)
def test_a_copy_of_the_source_that_is_released_with_it_is_refused(released, name, content):
    for stage in ("source", "release"):
        write_files(released.root / stage / "ps1", {name: content})
    with pytest.raises(CourseError, match="cannot be published"):
        require_no_leak(find_course(released.root), lessons_of(released.root)[0])


@pytest.mark.parametrize(
    "model",
    [
        cell("total = sum(range(100))\n# The mean.\nmean = total / 100", "a", solution=True),
        cell("words = text.split('\\n')", "a", solution=True),
        essay("a"),
    ],
)
def test_a_backup_of_a_source_without_markers_is_refused(released, model):
    released.write(model, graded("t", "assert True"))
    backup = (released.root / "source/ps1/one.ipynb").read_bytes()
    write_files(released.root / "release/ps1", {"one.ipynb": released.filled(), "one.ipynb.bak": backup})
    with pytest.raises(CourseError, match="cannot be published"):
        require_no_leak(find_course(released.root), lessons_of(released.root)[0])


@pytest.mark.parametrize("name", ["notes.PDF", "key.xlsx", "all.tar.bz2"])
def test_a_file_that_cannot_be_searched_is_named(released, name):
    write_files(released.root / "release/ps1", {name: b"\0"})
    (warning,) = require_no_leak(find_course(released.root), lessons_of(released.root)[0])
    assert f"{name} is published, and was not searched" in warning


@pytest.mark.parametrize(("text", "asks"), [("# Sums", False), ("**Name:** ", True), ('NAME = ""', True)])
def test_a_lesson_knows_whether_it_asks_for_a_name(released, text, asks):
    released.write(cell(text), answer("a", SOLUTION), graded("t", "assert total"))
    assert lessons_of(released.root)[0].asks_for_name == asks


def test_the_bundled_course_does_not_replace_another_courses_site(released, tmp_path, monkeypatch):
    site = build(released.root, tmp_path / "site")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("autograder.browser.lessons.released_lessons", lambda *_: [])  # Releasing them is slow.
    with pytest.raises(UserError, match="another course's site, with ps1"):
        authoring.site(site)


def test_a_site_as_built_passes_the_audit(released, tmp_path):
    site = write_files(build(released.root, tmp_path / "site"), {"CNAME": "example.org", ".git/HEAD": ""})
    assert problems(released.root, site) == ""


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("grades.csv", "ana,3", "grades.csv would be published too"),
        ("README.md", SOLUTION, f"can be read in it: {SOLUTION}"),
        ("files/ps1/data/x.csv", "assert total == 4950", "can be read in it: assert total"),
    ],
)
def test_the_audit_finds_what_was_added(released, tmp_path, name, content, problem):
    site = write_files(build(released.root, tmp_path / "site"), {name: content})
    assert problem in problems(released.root, site)


def test_the_audit_finds_a_file_that_is_no_longer_released(released, tmp_path):
    site = build(released.root, tmp_path / "site")
    (released.root / "release/ps1/data/x.csv").unlink()
    assert "x.csv is not as released today" in problems(released.root, site)


def test_without_the_extra_the_command_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(authoring, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"pip install .*\[site\]"):
        authoring.site(tmp_path)
