"""What differs on Windows outside the sandbox, with stand-ins for it. tests/windows/ tries the real thing."""

import errno
import os
import shlex
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from autograder import files, programs
from autograder.commands.output import current_warnings
from autograder.course.discovery import find_course
from autograder.course.scaffold import new_assignment
from autograder.course.support_files import read_folder
from autograder.errors import UserError
from autograder.files import FileInUse, suits_windows, write_whole
from autograder.intake.entries import list_entries
from autograder.pipeline import pool
from autograder.pipeline.grade import record_decision
from autograder.pipeline.update import Watcher, update_class
from autograder.programs import Shell, quoted
from tests.nbgrader_courses.building import NbgraderCourse, answer, graded
from tests.support import results, write_files


def hold_open(monkeypatch, name, tries=99):
    """Refuses to replace files of this name so many times, as Windows does while another program has one open."""
    refusals = iter(range(tries))

    def replace(path, target, usual=Path.replace):
        if target.name == name and next(refusals, None) is not None:
            error = PermissionError(errno.EACCES, "Access is denied")
            error.winerror = 5
            raise error
        return usual(path, target)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(files, "time", Mock())


@pytest.mark.parametrize(("tries", "content"), [(2, "new"), (99, "old")], ids=["briefly", "unchanged"])
def test_an_open_file_is_no_obstacle(monkeypatch, tmp_path, tries, content):
    write_files(tmp_path, {"a.csv": "old"})
    hold_open(monkeypatch, "a.csv", tries)
    write_whole(tmp_path / "a.csv", content)
    assert read_folder(tmp_path) == {"a.csv": content.encode()}
    assert os.listdir(tmp_path) == ["a.csv"]


def test_a_file_that_stays_open_is_named_and_kept(monkeypatch, tmp_path):
    write_files(tmp_path, {"a.csv": "old"})
    hold_open(monkeypatch, "a.csv")
    with pytest.raises(FileInUse) as refusal:
        write_whole(tmp_path / "a.csv", "new")
    assert refusal.value.filename == str(tmp_path / "a.csv")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.fixture(scope="module")
def graded_course(tmp_path_factory):
    course = NbgraderCourse(tmp_path_factory.mktemp("course"))
    course.write(answer("x", "x = 1"), graded("test", "assert x == 1", 2))
    course.hand_in("ana", course.filled(x="x = 1"))
    course.grade()
    return course


def test_an_open_table_of_grades_is_only_a_warning(monkeypatch, graded_course):
    hold_open(monkeypatch, "grades.csv")
    decided = record_decision(graded_course.results.book, "ana", "score", "1", False, Watcher())
    assert results(graded_course.root, "ps1")["ana"]["score"] == 1
    assert "grades.csv still has the earlier grades" in decided.warnings[0]


@pytest.mark.parametrize(("graded_now", "count"), [(1, 1), (0, 0)])
def test_a_missing_protection_is_printed_only_after_grading(graded_course, graded_now, count):
    updated = update_class(find_course(graded_course.root), graded_course.results.folder, Watcher())
    updated.book.submission("ana").result.left_open = ["student code can use the network"]
    updated.graded_now = graded_now
    warnings = current_warnings(updated)
    assert len(warnings) == count


def test_excels_lock_file_is_neither_work_nor_data(tmp_path):
    write_files(tmp_path, {"data.xlsx": "table", "~$data.xlsx": "lock"})
    entries, data = list_entries(tmp_path, tmp_path / "out"), read_folder(tmp_path)
    assert [entry.name for entry in entries] == ["data.xlsx"]
    assert list(data) == ["data.xlsx"]


@pytest.mark.parametrize(
    ("word", "for_cmd", "for_powershell"),
    [
        ("ana.li@example.org", "ana.li@example.org", "ana.li@example.org"),
        (r"C:\grades", r"C:\grades", r"C:\grades"),
        ("", '""', '""'),
        ("O'Neil & Li", '"O\'Neil & Li"', '"O\'Neil & Li"'),
        ("C:\\my grades\\", r'"C:\my grades\\"', r'"C:\my grades\\"'),
        ('Robert "Bo" Li', '"Robert ""Bo"" Li"', '"Robert ""Bo"" Li"'),
        ("$name “Bo”", '"$name “Bo”"', '"`$name `“Bo`”"'),
        ("%TEMP%", '""^%"TEMP"^%""', '"%TEMP%"'),
    ],
)
def test_a_word_is_quoted_for_the_shell(monkeypatch, word, for_cmd, for_powershell):
    monkeypatch.setattr(programs, "users_shell", Mock(side_effect=[Shell.CMD, Shell.POWERSHELL]))
    typed = [quoted(word), quoted(word)]
    assert typed == [for_cmd, for_powershell]


@pytest.mark.parametrize(("word", "typed"), [("f('a')", "\"f('a')\""), ("'$x'", shlex.quote("'$x'")), ("a b", "'a b'")])
def test_a_word_is_quoted_for_a_posix_shell(monkeypatch, word, typed):
    monkeypatch.setattr(programs, "users_shell", Mock(return_value=Shell.POSIX))
    assert quoted(word) == typed


@pytest.mark.parametrize(
    ("parents", "shell"),
    [(["python.exe", "CMD.EXE", "pwsh.exe"], Shell.CMD), (["bash.exe"], Shell.POSIX), ([], Shell.POWERSHELL)],
)
def test_the_users_shell_is_the_nearest_among_the_parents(monkeypatch, parents, shell):
    monkeypatch.setattr(programs, "sys", Mock(platform="win32"))
    monkeypatch.setattr(psutil.Process, "parents", lambda _: [Mock(**{"name.return_value": name}) for name in parents])
    found = programs.users_shell.__wrapped__()
    assert found is shell


@pytest.mark.parametrize(("platform", "most"), [("win32", 61), ("linux", 128)])
def test_a_pool_is_no_larger_than_the_system_allows(monkeypatch, platform, most):
    monkeypatch.setattr(pool, "sys", Mock(platform=platform))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(128), raising=False)
    count = pool.cores()
    assert count == most


def test_the_names_that_windows_refuses():
    names = ["aux", "data/NUL.txt", "com1 .csv", "who?", "a:b", "a\\b", "end.", "end /a", "auxiliary/console.py"]
    taken = list(filter(suits_windows, names))
    assert taken == ["auxiliary/console.py"]


def test_no_assignment_is_named_after_a_device(course):
    with pytest.raises(UserError, match="Windows cannot have a folder called 'aux'"):
        new_assignment(find_course(course), "aux")
