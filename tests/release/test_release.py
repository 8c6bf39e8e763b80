import ast
import json
import re
from pathlib import Path

import nbformat
import pytest

from autograder.course.discovery import find_course
from autograder.errors import UserError
from autograder.notebooks.generated import GENERATED_START
from autograder.release.bundle import Bundle
from autograder.release.notebooks import release
from autograder.release.packed_cell import generated_cell, same_release, unpacked
from autograder.release.student_copy import copy_out
from tests.support import COURSE, IDS, ROOT, assignment, cli, edit, labelled, released, solution_cells, write_files


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def content(name, data):
    """Another build of the compressor may pack the same code into other bytes."""
    if not name.endswith(".ipynb"):
        return data
    return [(cell["id"], unpacked("".join(cell["source"]))) for cell in json.loads(data)["cells"]]


def test_the_committed_release_is_what_the_sources_give(tmp_path):
    cli("release", "--to", tmp_path)
    committed = {name: data for name, data in files(ROOT / "assignments").items() if "checkpoint" not in name}
    built = files(tmp_path)
    assert built.keys() == committed.keys()
    assert [name for name in built if content(name, built[name]) != content(name, committed[name])] == []


@pytest.mark.parametrize("id", [*IDS, "play"])
def test_a_lesson_is_small_and_its_packed_cells_are_calm(id):
    assert (ROOT / "assignments" / id / f"{id}.ipynb").stat().st_size < 160_000
    packed = [cell["source"] for cell in released(id)["cells"] if GENERATED_START in "".join(cell["source"])]
    assert packed
    for lines in packed:
        assert len(lines) <= 12
        assert sum(len(line) > 120 for line in lines) == 1


def test_a_lesson_ships_only_the_modules_that_it_uses():
    texts = {id: unpacked("".join(labelled(released(id), "setup")["source"])) for id in ("warmer_colder", "classic")}
    ships = {
        id: [f"_course.{name}'" in text for name in ("checks.scripts", "checks.questions")]
        for id, text in texts.items()
    }
    assert ships == {"warmer_colder": [True, False], "classic": [False, True]}


@pytest.mark.parametrize("id", IDS)
def test_a_release_is_a_valid_notebook_with_a_folded_setup_cell(id):
    notebook = released(id)
    nbformat.validate(notebook)
    setup = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    assert setup["source"][0].startswith("#@title")
    assert GENERATED_START in setup["source"][1]
    assert setup["metadata"]["cellView"] == "form"
    assert setup["metadata"]["jupyter"]["source_hidden"]
    assert "widgets" not in notebook["metadata"]


@pytest.mark.parametrize("id", IDS)
def test_a_release_holds_no_solution_and_no_wrong_program(id):
    text = "".join(unpacked("".join(cell["source"])) for cell in released(id)["cells"]).replace('\\"', '"')
    hidden = ast.parse((assignment(id).folder / "hidden.py").read_text(encoding="utf-8"))
    secrets = [f"def {node.name}(" for node in hidden.body if isinstance(node, ast.FunctionDef)]
    for source in solution_cells(id):
        secrets += [line.strip() for line in source.splitlines() if re.match(r"\s*(return|if|elif|\w+ =) .{20}", line)]
    assert secrets
    assert [secret for secret in [*secrets, "hidden_score", "BEGIN"] if secret in text] == []


def test_the_badge_appears_once_the_repository_is_named(course):
    assert "colab-badge" not in json.dumps(released())
    edit(course / "course.toml", "# students_repository", "students_repository")
    path = release(find_course(course), ["bulls_cows"], None)[0]
    link = "https://colab.research.google.com/github/my-school/guessing-games/blob/main/bulls_cows/bulls_cows.ipynb"
    assert link in "".join(json.loads(path.read_bytes())["cells"][0]["source"])


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("bulls_cows.ipynb", "bulls += 1", "bulls += 2", "the solution does not pass count_bulls"),
        (
            "checks.py",
            "FIRST, SECOND = ",
            "def peek():\n    from . import hidden\nFIRST, SECOND = ",
            "must not import hidden.py",
        ),
        ("checks.py", "FIRST, SECOND = ", "import jinja2\nFIRST, SECOND = ", "students would not have jinja2"),
    ],
)
def test_a_faulty_assignment_is_not_released(course, file, old, new, message):
    edit(course / "solutions" / "bulls_cows" / file, old, new)
    before = files(course / "assignments")
    with pytest.raises(UserError, match=message):
        release(find_course(course), ["bulls_cows"], None)
    assert files(course / "assignments") == before


def test_the_course_itself_is_refused_as_the_folder_to_publish(course):
    with pytest.raises(UserError, match="holds the course's answers"):
        release(find_course(course), [], course)


def test_a_change_to_a_function_in_a_folded_cell_makes_the_release_stale():
    def released_with(body):
        code = f"from autograder.text import counted\ndef days(n):\n    {body}"
        source = generated_cell("Tools", "Run it.", "_course_app", code, Bundle(code, "Tools"))
        return json.dumps({"cells": [{"id": "tools", "source": source}]}).encode()

    assert same_release(released_with("return n"), released_with("return n"))
    assert not same_release(released_with("return n"), released_with("return n + 1"))


def test_learn_copies_the_course_out_but_never_over_a_students_work(tmp_path):
    mine = write_files(tmp_path, {"classic/classic.ipynb": "my work"})
    copied, kept = copy_out(COURSE, mine)
    assert (mine / "classic/classic.ipynb").read_text(encoding="utf-8") == "my work"
    assert len(kept) == 1
    assert Path("start.ipynb") in copied


def test_learn_copies_nothing_the_second_time(tmp_path):
    copy_out(COURSE, tmp_path)
    copied, _ = copy_out(COURSE, tmp_path)
    assert copied == []


def test_an_authors_code_in_a_titled_cell_is_left_for_nbgrader_to_strip():
    code = "from autograder import checks\n### BEGIN HIDDEN TESTS\nassert checks.Step\n### END HIDDEN TESTS"
    bundle = Bundle(code, "Test")
    cell = generated_cell("Test", "Run it.", "_course_app", code, bundle)
    assert unpacked(cell).count("assert checks") == 1
    assert "assert checks" in cell
    assert "import Step" in bundle.sources["autograder.checks"]
