import pytest

from autograder.course.discovery import find_course
from autograder.errors import UserError
from tests.support import ROOT, write_files

GOOD = 'title = "Spiele für alle"\n[assignments.bulls_cows]\ntitle = "Bulls"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GOOD.replace('title = "B', 'titel = "B'), "'assignments.bulls_cows.titel'. Did you mean 'title'?"),
        (GOOD + "[limits]\nmemory = 5", "Did you mean 'memory_mb'?"),
        (GOOD + "[limits]\nsteps = -1", "limits.steps cannot be -1"),
        (GOOD + "[assignments.bulls_cows.points]\ncount_bull = 1", "Did you mean 'count_bulls'?"),
        (GOOD + "weight = -1", "weight cannot be -1"),
        (GOOD + "oops", "is not valid TOML"),
        (GOOD.replace("bulls_cows", '"../x"'), "cannot be an assignment's id"),
        ("format = 2\n" + GOOD, "format cannot be 2"),
    ],
)
def test_a_wrong_setting_is_named(course, text, message):
    write_files(course, {"course.toml": text})
    with pytest.raises(UserError, match="course.toml") as error:
        find_course(course).assignment("bulls_cows")
    assert message in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_are_read_as_saved(tmp_path, encoding):
    write_files(tmp_path, {"course.toml": GOOD.replace("\n", "\r\n").replace("title", "Title").encode(encoding)})
    assert find_course(tmp_path).settings.title == "Spiele für alle"


def test_points_and_limits_can_be_changed(course):
    more = "points = { types = 4, style = 0 }\nlimits = { steps = 7000 }\n[limits]\nsteps = 5\nmemory_mb = 99"
    assignment = find_course(write_files(course, {"course.toml": GOOD + more})).assignment("bulls_cows")
    assert (assignment.points["types"], assignment.points["style"], assignment.points["response"]) == (4, 0, 3)
    assert (assignment.spec.limits.steps, assignment.spec.limits.memory_mb) == (7000, 99)


def test_the_nearest_course_upwards_wins_over_the_bundled_one(course, monkeypatch):
    monkeypatch.chdir(course / "solutions")
    assert find_course().root == course
    monkeypatch.chdir(course.parent)
    assert find_course().root == ROOT
