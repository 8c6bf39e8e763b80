"""The benchmark's courses and classes. Every submission is a distinct file."""

import ast
import json

from autograder.course.answers import Answer, answer_cells, read_answers
from tests.support import assignment, code_cell, filled, run, write_files

TURNS = """
import contextlib, io, random
from unittest.mock import patch

def typing(function, *lines):
    shown = io.StringIO()
    with patch("builtins.input", side_effect=lines) as asked, contextlib.redirect_stdout(shown):
        return function(), shown.getvalue(), asked.call_count
"""
GUESS = """
for illegal in ["123", "12345", "1237", "0123", "1123", "12a4", ""]:
    assert list(map(int, typing(get_guess, illegal, "2653")[0])) == [2, 6, 5, 3], f"{illegal!r} is not a legal guess"
"""
GAME = """
for seed in range(5):
    random.seed(seed)
    _, shown, turns = typing(bulls_cows, "2536", "5263", "5321", "2165", "1635", "1426")
    assert turns == 1 or any(letter * 2 in shown for letter in "BCX")
"""
STYLE = "assert all(f.__doc__ for f in (count_bulls, count_animals, count_cows, response, get_guess, bulls_cows))"
DIALOGUES = {"get_guess": TURNS + GUESS, "bulls_cows": GAME, "style": STYLE}

DATA_COURSE = {
    "table": (
        "import pandas as pd\nfrom sklearn.datasets import load_wine\n\nwine = load_wine(as_frame=True).frame",
        "means = wine.groupby('target').alcohol.mean()",
        "assert round(means[0], 2) == 13.74",
    ),
    "model": (
        "from sklearn.linear_model import LogisticRegression\nfrom sklearn.model_selection import cross_val_score\n"
        "from sklearn.pipeline import make_pipeline\nfrom sklearn.preprocessing import StandardScaler",
        "model = make_pipeline(StandardScaler(), LogisticRegression())\n"
        "scores = cross_val_score(model, wine.drop(columns='target'), wine.target, cv=5)",
        "assert scores.mean() > 0.95",
    ),
    "plot": (
        "import matplotlib.pyplot as plt",
        "axes = wine.plot.scatter(x='alcohol', y='color_intensity', c='target', colormap='viridis')",
        "assert axes.get_xlabel() == 'alcohol'",
    ),
}


def listed_answers(size):
    """The listed answers, right and wrong, in turn, each with a trial of its own. No two share an answer cell."""
    lesson = assignment()
    answers, code = read_answers(lesson).answer, [cell.grade_id for cell in lesson.cells if cell.kind == "code"]
    for number in range(size):
        answer, trial = answers[number % len(answers)], f"print(count_bulls([{number}, 2], [{number}, 3]))"
        cells = {id: f"{text}\n# By {number}" for id, text in answer_cells(lesson, answer).items() if id in code}
        yield answer.model_copy(update={"cells": cells, "edit": {}, "after": [*answer.after, trial]})


def class_for_checks(folder, size):
    for number, answer in enumerate(listed_answers(size)):
        write_files(folder, {f"s{number:04}.ipynb": filled(answer=answer)})


def _labelled(source, id, **flags):
    label = {"grade_id": id, "schema_version": 3, "grade": False, "locked": False, "solution": False, "task": False}
    return code_cell(source) | {"id": id, "metadata": {"nbgrader": label | flags}}


def _test(name, asserts, points):
    source = f"### BEGIN HIDDEN TESTS\n{asserts.strip()}\n### END HIDDEN TESTS"
    return _labelled(source, f"test_{name}", grade=True, locked=True, points=points)


def _nbgrader_course(folder, cells, submissions):
    """`submissions` are each a student's answers by grade id, and the cells that they added."""
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    source = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    write_files(folder, {"source/ps/ps.ipynb": source, "nbgrader_config.py": "c = get_config()\n"})
    run("nbgrader", "generate_assignment", "ps", cwd=folder)
    released = json.loads((folder / "release/ps/ps.ipynb").read_bytes())
    for number, (answers, added) in enumerate(submissions):
        own = [cell | {"source": answers.get(cell["id"], cell["source"])} for cell in released["cells"]]
        own += [code_cell(text) | {"id": f"added-{place}"} for place, text in enumerate(added)]
        write_files(folder, {f"submitted/s{number:04}/ps/ps.ipynb": released | {"cells": own}})


def plain_course(folder, size):
    """Bulls and Cows as an nbgrader user would write it: the lesson's cells, and `assert` tests of the same cases."""
    lesson, cells = assignment(), []
    solved = answer_cells(lesson, Answer(name="the solution"))
    names = {}
    exec("\n".join(solved[name] for name, step in lesson.steps.items() if step.cases), names)
    for cell in lesson.cells:
        if cell.is_test:
            step = lesson.steps[cell.grade_id.removeprefix("test_")]
            asserts = (f"assert {case.call} == {eval(case.call, names)!r}" for case in step.cases)
            cells.append(_test(step.name, DIALOGUES.get(step.name) or "\n".join(asserts), cell.label["points"]))
        elif cell.is_answer and cell.kind == "code":
            cells.append(_labelled(cell.source, cell.grade_id, solution=True))
        elif cell.kind == "markdown":
            cells.append({"cell_type": "markdown", "id": cell.id, "metadata": {}, "source": cell.source})
        elif not any(word in cell.source for word in ("autograder", "check(", "hint(", "trace(")):
            cells.append(code_cell(cell.source) | {"id": cell.id})
    # A sleep, or a loop without an end, would cost either tool the same seconds of waiting, which measures nothing.
    answers = (each for each in listed_answers(size * 2) if not _may_wait(lesson, each))
    _nbgrader_course(folder, cells, [(answer_cells(lesson, each), each.after) for each in answers][:size])


def _may_wait(lesson, answer):
    added = [node for source in answer.after if "while" in source for node in ast.walk(ast.parse(source))]
    return (
        bool(added)
        or "never-ends" in answer.fails.values()
        or any(word in "".join(answer_cells(lesson, answer).values()) for word in ("except", "sleep"))
    )


def data_course(folder, size):
    cells = []
    for name, (given, answer, test) in DATA_COURSE.items():
        cells += [
            _labelled(given, f"given_{name}", locked=True),
            _labelled(answer, name, solution=True),
            _test(name, test, 1),
        ]
    right = {name: answer for name, (_, answer, _) in DATA_COURSE.items()}
    wrong = right | {"table": right["table"].replace("mean()", "median()")}
    _nbgrader_course(folder, cells, [(right if n % 3 else wrong, [f"wine.iloc[{n}]"]) for n in range(size)])
