"""`autograder grade`, from the download to the files that it writes."""

import csv
import json
import zipfile

import pytest

from tests.support import (
    as_bytes,
    bare_solution,
    cli,
    filled,
    page,
    plain,
    released,
    results,
    solution_cells,
    write_files,
)

SCRIPT = "<script>alert(1)</script>"
FILES = {
    "Zoë O'Neil.ipynb": filled(),
    "=cmd.ipynb": filled(
        cells={"reflection": SCRIPT}, edit={"count_cows": ["return ", f"raise ValueError('{SCRIPT}') or "]}
    ),
    "cut.ipynb": as_bytes(filled())[:500],
    "ben/notes.ipynb": plain("print('shopping')"),
    "ben/blank.ipynb": released(),
    "ben/renamed.ipynb": bare_solution(),
    "ben/.ipynb_checkpoints/old.ipynb": released(),
    "cy.py": "import random\n" + "\n".join(solution_cells()),
    "cy.ipynb": released(),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("graded")
    write_files(root / "class", FILES)
    # A legacy code page, as on Windows.
    env = {"PYTHONIOENCODING": "ascii", "LC_CTYPE": "C.UTF-8", "PYTHONWARNDEFAULTENCODING": "1"}
    return root, cli("grade", "bulls_cows", "class", cwd=root, env=env)


def test_one_bad_file_does_not_stop_the_class(graded):
    rows = results(graded[0] / "grading")
    assert {student: (row["status"], row["score"]) for student, row in rows.items()} == {
        "Zoë_O_Neil": ("graded", 22),
        "cmd": ("graded", 20),
        "cut": ("unreadable", 0),
        "ben": ("graded", 22),
        "cy": ("graded", 0),
        "cy-2": ("graded", 22),
    }
    assert "cut off at line" in rows["cut"]["notes"][0]
    assert (rows["ben"]["max_score"], rows["ben"]["pending"]) == (30, 8)


def test_the_file_that_holds_the_assignment_is_graded_and_the_choice_is_noted(graded):
    ben = results(graded[0] / "grading")["ben"]
    assert ben["source"] == "ben/renamed.ipynb"
    assert "not ben/blank.ipynb, ben/notes.ipynb" in ben["notes"][0]


def test_the_table_survives_a_legacy_code_page_and_every_file_states_its_encoding(graded):
    done = graded[1]
    assert "Zo\\xeb_O_Neil" in done.stdout and "22/30" in done.stdout
    assert [line for line in done.stderr.splitlines() if "EncodingWarning" in line and "/autograder/" in line] == []


def test_submitted_files_are_kept_and_never_changed(graded):
    kept = {path.read_bytes() for path in (graded[0] / "grading" / "received").rglob("*") if path.is_file()}
    for name, content in FILES.items():
        assert (graded[0] / "class" / name).read_bytes() == as_bytes(content)
        assert as_bytes(content) in kept


def test_students_text_stays_text(graded):
    out = graded[0] / "grading"
    assert SCRIPT not in page(out, "cmd") and "&lt;script&gt;" in page(out, "cmd")
    with open(out / "results" / "bulls_cows" / "grades.csv", encoding="utf-8-sig") as file:
        assert "'=cmd.ipynb" in [row["source"] for row in csv.DictReader(file)]


def test_a_zip_gives_the_same_results_and_json_is_all_that_is_printed(graded, tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name, content in FILES.items():
            archive.writestr(f"week 3/{name}", as_bytes(content))
        archive.writestr("__MACOSX/._x", "junk")
    printed = json.loads(cli("grade", "bulls_cows", "class.zip", "--json", cwd=tmp_path).stdout)
    assert (printed["format"], printed["assignment"]) == (1, "bulls_cows")
    scores = {student: row["score"] for student, row in results(graded[0] / "grading").items()}
    assert {row["student"]: row["score"] for row in printed["submissions"]} == scores


def test_feedback_holds_no_hidden_source(course, tmp_path):
    hidden = course / "solutions" / "bulls_cows" / "hidden.py"
    planted = "\n@cows.check\ndef planted(student):\n    'Planted.'\n    {}['PLANTED' + '_MARK']\n"
    hidden.write_text(hidden.read_text(encoding="utf-8") + planted, encoding="utf-8")
    write_files(tmp_path, {"a.ipynb": filled(cells={"response": "def response(a, b):\n    return 1 / 0"})})
    done = cli("grade", "bulls_cows", "a.ipynb", "--course", course, cwd=tmp_path)
    text = page(tmp_path / "grading", "a") + json.dumps(results(tmp_path / "grading"))
    assert not any(
        secret in text for secret in ("PLANTED", "hidden_score", "hidden.py", "build_response_str(bulls, cows")
    )
    # The fault is the course's: the instructor is told where, and the student gets no zero.
    assert "hidden.py, line" in done.stderr
    assert results(tmp_path / "grading")["a"]["steps"]["count_cows"]["status"] == "needs_review"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bulls_cow", "."], "Did you mean 'bulls_cows'?"),
        (["bulls_cows", "nowhere"], "nowhere does not exist"),
        (["bulls_cows", "bad.zip"], "bad.zip is not a whole zip file"),
        (["bulls_cows", "bad.zip", "--course", "."], "has no course.toml"),
    ],
)
def test_a_wrong_call_exits_with_2(tmp_path, arguments, message):
    write_files(tmp_path, {"bad.zip": b"PK"})
    assert message in cli("grade", *arguments, cwd=tmp_path, status=2).stderr
