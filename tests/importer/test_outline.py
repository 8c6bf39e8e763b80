"""What the importer takes for a question, an answer and given code. Nothing is run."""

import pytest

from autograder.course.source import cells_of
from autograder.course.tutored import expanded
from autograder.importer.blocks import blocks_in
from autograder.importer.drafts import Drafter
from autograder.importer.outline import questions_in
from autograder.importer.points import points_of
from autograder.importer.source_notebook import source_notebook, withhold_copies
from autograder.notebooks.cells import Cell
from autograder.notebooks.regions import Delimiters
from tests.importer.notebooks import cells_in

DOUBLE, HALF = "def double(n):\n    return SECRET * n", "def half(n):\n    return n / SECRET"


def drafted(text, path, as_released=True):
    """Returns each question's points by its name, and the text that students would get, or else the source's."""
    blocks = blocks_in(cells_in(text) if isinstance(text, str) else text)
    questions, drafter = questions_in(blocks), Drafter(blocks)
    points = points_of(questions, blocks)
    drafts = [d for n, each in enumerate(questions, 1) for d in drafter.drafts(each, n, points[each] or 1)]
    withhold_copies(blocks, drafts)
    cells = cells_of(expanded(source_notebook(blocks, drafts), path, Delimiters()))
    texts = (Delimiters().released(cell) if as_released else cell.source for cell in cells)
    return {each.spec.name: each.spec.points for each in drafts}, "\n".join(texts)


def two(first, second, between=""):
    return f"-- text\n{first}\n-- code\n{DOUBLE}\n{between}-- text\n{second}\n-- code\n{HALF}\n"


LAYOUTS = {
    "headings": two("## Q1 (2 points)\nWrite `double`.", "## Q2 [3 pts]\nWrite `half`."),
    "html": two("<h3>Aufgabe 1 [2 Punkte]</h3><code>double</code>", "<h3>Aufgabe 2 [3 Punkte]</h3><code>half</code>"),
    "bold": two("**Ejercicio 1.** (2 puntos) `double(n)`", "**Ejercicio 2.** (3 puntos) `half(n)`"),
    "another script": two("### 問１（2点）\n`double`を作れ", "### 問２（3点）\n`half`を作れ"),
    "an unknown language": two("### Zadatak 1 (2 boda)\n`double`", "### Zadatak 2 (3 boda)\n`half`"),
    "a list": f"-- text\n1. Write `double(n)`. (2 marks)\n2. Write `half(n)`. (3 marks)\n-- code\n{DOUBLE}\n-- code\n{HALF}",
    "answers at the end": "-- text\n## 1. (2 points)\nWrite a function to double.\n-- code\n# your code here\n"
    "-- text\n## 2. (3 points)\nWrite a function that gives a half.\n-- code\n\n"
    f"-- text\n# Solutions\n-- code\n# 2.\n{HALF}\n-- code\n# 1.\n{DOUBLE}",
    "comments": f"-- code\n# 1) write double(n), twice its argument (2 points)\n{DOUBLE}\n"
    f"-- code\n# 2) write half(n), half its argument (3 points)\n{HALF}",
    "own markers": "-- text\n## Q1 (2 points)\n`double`\n-- code\ndef double(n):\n    # --- Lösung Anfang ---\n"
    "    return SECRET * n\n    # --- Lösung Ende ---\n"
    "-- text\n## Q2 (3 points)\n`half`\n-- code\ndef half(n):\n    return n / SECRET  # SOLUTION",
    "folded answers": f"-- text\n## Q1 (2 points)\nWrite `double`.\n<details><summary>Solution</summary>\n\n```python\n{DOUBLE}\n```\n"
    f"</details>\n-- text\n## Q2 (3 points)\nWrite `half`.\n-- code\n{HALF}",
    "defined twice": two("## Q1 (2 points)\n`double`", "## Q2 (3 points)\n`half`", f"-- code\n{DOUBLE} + 0\n"),
    "an alternative": two(
        "## Q1 (2 points)\n`double`",
        "## Q2 (3 points)\n`half`",
        "-- text\nAnother way:\n-- code\ndef double2(n):\n    return n + SECRET\n-- code\ndouble2(SECRET)\n",
    ),
    "a commentary": two("## Q1 (2 points)\n`double`", "## Q2 (3 points)\n`half`", "-- text\nWe used `SECRET`.\n"),
    "a table of points": "-- text\n# Sheet\n| Task | 1 | 2 |\n|-|-|-|\n| Marks | 2 | 3 |\n"
    + two("Task 1\n------\n`double`", "Task 2\n------\n`half`"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_questions_and_their_points_are_found(layout, tmp_path):
    points, _ = drafted(LAYOUTS[layout], tmp_path / "hw.ipynb")
    assert points == {"double": 2, "half": 3}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_answer_is_released(layout, tmp_path):
    _, released = drafted(LAYOUTS[layout], tmp_path / "hw.ipynb")
    assert "SECRET" not in released


GIVEN = """
-- text
## Setup
-- code
def is_vowel(letter):
    return letter in "aeiou"
-- text
## Q1 (4 points)
Write `count(text)`.
-- code
import string
def clean(text):
    return SECRET
def count(text):
    "How many vowels."
    return sum(map(is_vowel, clean(text)))
count("abc")
-- text
## Q2 (2 points)
a) Print the words that start with s.
-- code
line = "some small words"
print([word for word in line.split() if word[0] == SECRET])
-- text
## Q3 (1 point)
Why is that so?

**Answer:** It is a SECRET.
"""


@pytest.mark.parametrize("kept", ['letter in "aeiou"', "def count(text)", "How many vowels.", "some small words"])
def test_students_keep_given_code_signatures_and_data(kept, tmp_path):
    _, released = drafted(GIVEN, tmp_path / "hw.ipynb")
    assert kept in released


@pytest.mark.parametrize("hidden", ["SECRET", "def clean"])
def test_a_helper_and_a_written_answer_are_hidden(hidden, tmp_path):
    _, released = drafted(GIVEN, tmp_path / "hw.ipynb")
    assert hidden not in released


def test_a_list_of_requirements_is_one_question(tmp_path):
    text = f"-- text\n## Q1 (5 points)\nWrite `double(n)`.\n1. Return a number.\n2. Use no loop.\n-- code\n{DOUBLE}"
    points, _ = drafted(text, tmp_path / "hw.ipynb")
    assert points == {"double": 5}


def test_a_written_answer_keeps_its_words(tmp_path):
    answer = "**Answer:** Write ### and not SOLUTION."
    _, source = drafted(f"-- text\n## Q1\nWhy?\n-- text\n{answer}", tmp_path / "hw.ipynb", as_released=False)
    assert answer in source


def test_a_written_answer_may_have_markers_of_its_own(tmp_path):
    text = "-- text\n## Q1\nWhy?\n-- text\nI think:\n### BEGIN SOLUTION\nSECRET\n### END SOLUTION"
    _, released = drafted(text, tmp_path / "hw.ipynb")
    assert "I think:\nYOUR ANSWER HERE\n" in released


def test_a_written_answer_in_the_first_cell_is_not_taken_for_the_title(tmp_path):
    _, released = drafted("-- text\n**Answer:** SECRET", tmp_path / "hw.ipynb")
    assert "SECRET" not in released


def test_an_answer_cell_may_follow_a_task_with_no_text_between(tmp_path):
    cells = [
        Cell("## Part A\nDescribe, in words, what this code does.", "markdown"),
        Cell("Draw it.", "markdown", label={"grade_id": "drawing", "task": True, "points": 1}),
        Cell("SECRET", "markdown", label={"grade_id": "words", "grade": True, "solution": True, "points": 2}),
        Cell("That is all.", "markdown"),
    ]
    points, _ = drafted(cells, tmp_path / "hw.ipynb")
    assert 2 in points.values()


def test_the_shares_of_a_question_add_up_to_its_points(tmp_path):
    code = f"{DOUBLE}\n{HALF}\ndef third(n):\n    return n / 3"
    text = f"-- text\n## Q1 (10 points)\nWrite `double`, `half` and `third`.\n-- code\n{code}"
    points, _ = drafted(text, tmp_path / "hw.ipynb")
    assert points == {"double": 3.33, "half": 3.33, "third": 3.34}


@pytest.mark.parametrize(
    "answer",
    [
        "-- code\nimport SECRET as np  # SOLUTION",
        "-- code\n### BEGIN SOLUTION\n%matplotlib SECRET\n### END SOLUTION",
        "-- text\n<!-- BEGIN SOLUTION -->\nSECRET\n<!-- END SOLUTION -->\n-- code\n",
    ],
)
def test_whatever_stands_between_markers_is_an_answer(answer, tmp_path):
    text = (
        f"-- text\n## Q1 (2 points)\nGet ready to plot.\n{answer}\n-- text\n## Q2 (3 points)\n`half`\n-- code\n{HALF}"
    )
    points, released = drafted(text, tmp_path / "hw.ipynb")
    assert points == {"q1": 2, "half": 3}
    assert "SECRET" not in released


@pytest.mark.parametrize(
    "stray",
    [
        "-- code\n### BEGIN SOLUTION\n# SECRET\n### END SOLUTION\n",
        "-- code\ndef later():\n    ### BEGIN SOLUTION\n    pass\n    ### END SOLUTION\n",
        "-- text\nAnswers stand between BEGIN SOLUTION and END SOLUTION.\n",
    ],
)
def test_markers_that_hold_no_answer_are_kept_from_students(stray, tmp_path):
    points, released = drafted(two("## Q1 (2 points)\n`double`", "## Q2 (3 points)\n`half`") + stray, tmp_path / "hw")
    assert points == {"double": 2, "half": 3}
    assert "SOLUTION" not in released


WHY = "## Q{} ({} points)\nWhy is that so?\n<!-- BEGIN SOLUTION -->\nSECRET\n<!-- END SOLUTION -->\n"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (f"-- text\n{WHY.format(1, 2)}-- text\n## Q2 (3 points)\n`half`\n-- code\n{HALF}", {"q1": 2, "half": 3}),
        (f"-- text\n## Q1 (3 points)\n`half`\n-- code\n{HALF}\n-- text\n{WHY.format(2, 2)}", {"half": 3, "q2": 2}),
        (f"-- text\n# Sheet\n{WHY.format(1, 2)}\n{WHY.format(2, 4)}", {"q1": 2, "q2": 4}),
    ],
)
def test_a_question_may_share_a_cell_with_its_marked_answer(text, wanted, tmp_path):
    points, released = drafted(text, tmp_path / "hw.ipynb")
    assert points == wanted
    assert "Why is that so?" in released
    assert "SECRET" not in released


def test_a_label_above_a_marked_answer_is_no_second_question(tmp_path):
    answer = "**Q2 answer:**\n<!-- BEGIN SOLUTION -->\nSECRET\n<!-- END SOLUTION -->"
    points, _ = drafted(f"-- text\n## Q2 (2 points)\nWhy?\n-- text\n{answer}", tmp_path / "hw.ipynb")
    assert points == {"q2": 2}
