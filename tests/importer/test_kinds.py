"""Importing other kinds of question and notebook, and those that cannot be imported."""

import json
from contextlib import closing
from dataclasses import replace

import pytest

from autograder.checks.harness.requests import EditRequest
from autograder.checks.student import Student
from autograder.course.answers import Answer, fill_in
from autograder.course.discovery import find_course
from autograder.errors import UserError
from autograder.grading.grader import Grader
from autograder.notebooks.cells import Cell
from autograder.release.notebooks import students_files
from tests.importer.notebooks import cells_in, imported
from tests.kernels import kernel, run_all
from tests.support import write_files

pytestmark = pytest.mark.slow
KINDS = """
-- text
**Write a class `Card`, with `add(amount)` and a `total`.**
-- code
class Card:
    def __init__(self):
        self.total = 0
    def add(self, amount):
        self.total += amount
-- code
card = Card()
card.add(3)
card.add(4)
card.total
-- text
**Write `parity(n)`, which prints whether n is "even" or "odd".** `parity(4)`, `parity(7)`
-- code
def parity(n):
    print(n, "is", "odd" if n % 2 else "even")
-- text
**Write `volume(r)`, the volume of a ball.**
-- code
def volume(r):
    return 4 / 3 * 3.14 * r**3
volume(2)
-- text
**Print the multiples of 7 below 50.**
-- code
for n in range(7, 50, 7):
    print(n)
-- text
**Make `unique`, a list of the different letters of "banana", in any order.**
-- code
unique = list(set("banana"))
-- text
**Print the sum of the numbers up to 100.**
-- code
print(sum(range(101)))
-- text
**Write `roll()`, which throws a die.**
-- code
import random
def roll():
    return random.randint(1, 6)
"""


@pytest.fixture(scope="module")
def kinds(tmp_path_factory):
    rows, assignment = imported(tmp_path_factory.mktemp("kinds"), KINDS)
    with closing(Grader(assignment)) as grader:
        yield rows, grader


def graded(grader, cell, source):
    document = grader.assignment.notebooks[0].document
    return grader.grade({"a.ipynb": fill_in(document, grader.assignment, Answer(name="a", cells={cell: source}))})


CARD = "class Card:\n    total = 0\n    def add(self, n):\n        self.total {} n"


@pytest.mark.parametrize(
    ("step", "source", "status"),
    [
        ("Card", CARD.format("+="), "passed"),
        ("Card", CARD.format("="), "failed"),
        ("parity", "def parity(n):\n    print(['Even!', 'Odd!'][n % 2])", "passed"),
        ("parity", "def parity(n):\n    print(['Odd!', 'Even!'][n % 2])", "failed"),
        ("volume", "import math\ndef volume(r):\n    return math.pi * r**3 * 4 / 3", "passed"),
        ("volume", "def volume(r):\n    return 4 * r**3", "failed"),
        ("q4", "print('Multiples of 7:')\nprint([n for n in range(1, 50) if n % 7 == 0])", "passed"),
        ("q6", "for n in range(5045, 5055):\n    print(n)", "needs_review"),
        ("q5", "unique = ['n', 'b', 'a']", "passed"),
        ("q5", "unique = ['a', 'b', 'n']", "passed"),
        ("q6", "total = sum(range(101))\nprint(f'It is {total:,}.')", "passed"),
        ("q6", "total = sum(range(101))\nprint(total / 2)", "needs_review"),
        ("q4", "print(list(range(0, 50, 7)))", "needs_review"),
    ],
)
def test_each_kind_is_judged(kinds, step, source, status):
    result = graded(kinds[1], step, source).steps[step]
    assert result.status == status, result.message


def test_students_who_show_different_things_wait_apart(kinds):
    one, other = (graded(kinds[1], "q6", f"print({each})").steps["q6"].unconfirmed for each in (1, 2))
    assert (list(one), list(other)) == (["showing '1'"], ["showing '2'"])


def test_a_random_answer_is_marked_by_hand(kinds):
    row = kinds[0]["roll"]
    assert (row.spec.marked_by, row.remarks[-1]) == ("hand", "its answer is random")


def labelled(source, id, **label):
    return Cell(
        source, label={"grade_id": id, "schema_version": 3, "grade": False, "locked": False, "solution": False} | label
    )


NBGRADER = [
    Cell("## Squares\nWrite `square(n)`.", "markdown"),
    labelled("def square(n):\n    ### BEGIN SOLUTION\n    return n * n\n    ### END SOLUTION", "one", solution=True),
    labelled(
        "assert square(3) == 9\n### BEGIN HIDDEN TESTS\nassert square(-71) == 5041\n### END HIDDEN TESTS",
        "t1",
        grade=True,
        points=2,
    ),
    labelled("for n in range(3):\n    assert square(n) >= n, 'Too small.'", "t2", grade=True, points=1),
]


@pytest.fixture(scope="module")
def from_nbgrader(tmp_path_factory):
    root = tmp_path_factory.mktemp("nbgrader")
    _, assignment = imported(root, NBGRADER)
    return assignment, json.loads(students_files(find_course(root), assignment)["hw.ipynb"])


def test_an_nbgrader_notebook_keeps_its_points_and_the_tests_that_are_no_cases(from_nbgrader):
    assert from_nbgrader[0].points == {"square": 2, "t2": 1}


def test_a_hidden_assertion_becomes_a_confirmed_hidden_case(from_nbgrader):
    trials = from_nbgrader[0].questions["square"].trials
    assert [each.source for each in trials if each.is_hidden and not each.is_made_up] == ["square(-71)"]


@pytest.mark.parametrize("versions", ["newest", "oldest"])
def test_check_runs_a_visible_plain_test(from_nbgrader, tmp_path, versions):
    assignment, released = from_nbgrader
    wrong = fill_in(released, assignment, Answer(name="a", cells={"one": "def square(n):\n    return 0"}))
    with kernel(versions, tmp_path) as run:
        *_, card, table = run_all(run, json.loads(wrong))
    assert "Too small." in card
    assert table.startswith("0 of 2 steps passed")


def question(code):
    return f"-- text\n## Q1\nWrite `text`.\n-- code\n{code}"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (question("text = open('gone.txt').read()"), "cell 2 stops at .* FileNotFoundError"),
        (question("import no_such\ntext = no_such.text"), "cell 2 stops at .* No module named 'no_such'"),
        (question("text = (1"), "cannot read cell 2"),
        ("-- text\nOnly words.", "no cell was found that answers a question"),
    ],
)
def test_a_notebook_that_cannot_be_imported_is_refused_and_nothing_is_written(tmp_path, text, words):
    with pytest.raises(UserError, match=words):
        imported(tmp_path, text)
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


def test_a_file_from_elsewhere_is_taken_along_but_not_one_that_an_answer_writes(tmp_path):
    write_files(tmp_path, {"data/poem.txt": "Roses", "mine/out.txt": "ROSES"})
    code = "text = open('../data/poem.txt').read().upper()\nout = 'out.txt'\nopen(out, 'w').write(text)"
    _, assignment = imported(tmp_path, question(code))
    assert list(assignment.support_files) == ["poem.txt"]


def test_a_tests_own_tolerance_is_kept(tmp_path):
    test = labelled("assert abs(square(1.5) - 2.25) < 0.01", "t", grade=True, points=1)
    _, assignment = imported(tmp_path, [*NBGRADER[:2], test])
    with closing(Grader(assignment)) as grader:
        step = grader.grade({"a.py": b"def square(n):\n    return n * n + 0.02"}).steps["square"]
    assert (step.status, step.score) == ("failed", 0)


def test_a_verdict_in_the_same_words_passes_without_repeating_the_input(tmp_path):
    code = "n = int(input())\nprint(n, 'is a multiple' if n % 3 == 0 else 'is not a multiple')"
    _, assignment = imported(tmp_path, f"-- text\n## Q1\nSay if a number is a multiple of 3.\n-- code\n{code}")
    with closing(Grader(assignment)) as grader:
        step = grader.grade({"a.py": b"print('Not so' if int(input()) % 3 else 'Yes')"}).steps["q1"]
    assert step.status == "passed", step.message


def test_a_saved_run_gives_a_hidden_dialogue(tmp_path):
    text, code = cells_in("-- text\n## Q1\nDouble a number.\n-- code\nprint(2 * int(input('Number? ')))")
    saved = replace(code, outputs=[{"output_type": "stream", "name": "stdout", "text": "Number? 321\n642\n"}])
    rows, _ = imported(tmp_path, [text, saved])
    assert [(each.typed, each.is_hidden) for each in rows["q1"].spec.trials if not each.is_made_up] == [(["321"], True)]


def test_mutants_that_never_end_cost_no_others_their_run(tmp_path, monkeypatch):
    endings, run = set(), Student.run

    def recorded(self, requests):
        runs = run(self, requests)
        endings.update(each.ending for each in runs if isinstance(requests[0], EditRequest))
        return runs

    monkeypatch.setattr(Student, "run", recorded)
    code = "def size(s):\n    i = 0\n    while s[i:]:\n        j = i\n        j += 1\n        i = j\n    return i"
    imported(tmp_path, f"-- text\n## Q1\nWrite `size(s)`, as in `size('banana')`.\n-- code\n{code}")
    assert endings == {"returned"}


USES_A_FUNCTION = """
-- text
## Q1
Write `double(n)`. `double(4)` gives `8`.
-- code
def double(n):
    return n * 2
-- text
## Q2
Set `big` to the double of 50.
-- code
big = double(50)
"""


@pytest.mark.parametrize(("answer", "is_pointed_on"), [("big = double(50)", True), ("big = 7\nbig.double", False)])
def test_check_points_from_a_value_to_the_wrong_function_that_it_uses(tmp_path, answer, is_pointed_on):
    _, assignment = imported(tmp_path, USES_A_FUNCTION)
    released = json.loads(students_files(find_course(tmp_path), assignment)["hw.ipynb"])
    name = list(assignment.steps)[-1]
    wrong = Answer(name="a", cells={"double": "def double(n):\n    return n + 2", name: answer})
    with kernel("newest", tmp_path) as run:
        run_all(run, json.loads(fill_in(released, assignment, wrong)))
        card = run(f'check("{name}")')
    assert ('Start with `check("double")`' in card) is is_pointed_on
