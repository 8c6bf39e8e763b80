"""Submissions that nbgrader gives up on."""

import copy

import pytest

from tests.nbgrader_courses.building import answer, cell, essay, graded, hidden
from tests.support import labelled, plain

RIGHT = {"a": "x = sum(given)", "b": "def f(n):\n    return 2 * n", "why": "Since it doubles."}


@pytest.fixture
def work(course):
    course.write(
        cell("# Sums", kind="markdown"),
        cell("given = [1, 2]", "data", locked=True),
        answer("a", RIGHT["a"]),
        graded("ta", "assert isinstance(x, int)\n" + hidden("assert x == 3")),
        cell("Now double.", kind="markdown"),
        answer("b", RIGHT["b"]),
        graded("tb", hidden("assert f(x) == 6")),
        cell("Why?", kind="markdown"),
        essay("why"),
    )
    return course.filled(**RIGHT)


def test_lost_metadata_is_repaired_and_listed(course, work):
    for each in work["cells"]:
        each["metadata"] = {}
    course.hand_in("ana", work)
    grade = course.grade()["ana"]
    assert (grade.score, grade.pending, grade.status) == (2, 2, "graded")
    assert RIGHT["why"] in course.page("ana")
    assert "had lost their labels" in (course.root / "results/ps1/report.html").read_text("utf-8")


def test_doubled_retyped_and_deleted_cells_are_repaired(course, work):
    work["cells"] += [copy.deepcopy(labelled(work, "ta")), labelled(course.filled(), "why")]
    labelled(work, "b")["cell_type"] = "markdown"
    for id in ("data", "tb"):
        work["cells"].remove(labelled(work, id))
    result = course.result(work)
    assert (result.score, result.steps["why"].status) == (2, "pending")
    assert [repair.rpartition(": ")[2] for repair in result.repairs] == ["ta, why.", "b.", "data, tb."]


def test_answers_alone_in_a_new_notebook_are_tested_at_the_end(course, work):
    assert course.result({"Untitled.ipynb": plain(RIGHT["a"], RIGHT["b"])}).score == 2


def test_renamed_and_swapped_notebooks_are_found_by_their_cells(course, work):
    course.write(cell("# Other", kind="markdown"), answer("a", "y = 1"), graded("ta", "assert y == 1"), name="two")
    two = course.filled("two", a="y = 1")
    for files in ({"Copy of one (1).ipynb": work, "final.ipynb": two}, {"one.ipynb": two, "two.ipynb": work}):
        result = course.result(files)
        assert (result.score, result.status) == (3, "graded")
        assert "was graded in its place" in result.repairs[0]
    assert list(result.steps) == ["one/ta", "tb", "why", "two/ta"]


def test_a_missing_notebook_earns_nothing_and_a_damaged_one_waits(course, work):
    course.write(answer("c", "y = 1"), graded("tc", "assert y == 1"), name="two")
    assert course.result(work).steps["tc"].status == "not_attempted"
    assert course.result({"one.ipynb": work, "two.ipynb": "{"}).steps["tc"].status == "needs_review"
    assert course.result({"one.ipynb": "{"}).status == "unreadable"


def test_a_blank_notebook_beside_a_filled_copy_goes_to_the_instructor(course, work):
    result = course.result({"one.ipynb": course.filled(), "one-Copy1.ipynb": work})
    assert (result.score, result.status) == (0, "needs_review")
    assert "one-Copy1.ipynb has more answers" in result.notes[0]


@pytest.mark.parametrize(
    ("named", "other", "status"),
    [
        ("x = 2", "x = 1", "needs_review"),
        ("x = 0\nif x:\n x = 2\n x = 1", "x = 0\nif x:\n x = 2\nx = 1", "needs_review"),
        ("x = 1", "x = 2", "graded"),
        ("x = 2", "x = 2\n", "graded"),
    ],
)
def test_a_failing_notebook_beside_a_copy_with_other_answers_goes_to_the_instructor(course, named, other, status):
    course.write(answer("a", "x = 1"), graded("t", "assert x == 1"))
    result = course.result({"one.ipynb": course.filled(a=named), "one (1).ipynb": course.filled(a=other)})
    assert result.status == status


def test_old_metadata_is_read(course):
    old = [answer("a", "x = 1"), graded("t", "assert x == 1", "2")]
    for each in old:
        each["metadata"]["nbgrader"] = {
            key: value for key, value in each["metadata"]["nbgrader"].items() if value and key != "schema_version"
        }
    course.write(*old)
    assert course.result(course.filled(a="x = 1")).score == 2
