"""For every listed answer, among practice and trial cells, `check()` in a real kernel does not contradict `grade`."""

from itertools import cycle

import pytest

from autograder.course.answers import read_answers, wrong_verdicts
from tests.lessons.agreement import contradictions, lesson_kernel
from tests.support import IDS, assignment, code_cell, filled, released

pytestmark = pytest.mark.slow

PRACTICE = """while True:
    guess = int(input("A number from 1 to 100: "))
    if 1 <= guess <= 100:
        break
    print("OUT OF BOUNDS")"""
# The cells that a student adds, by the answer cell that they follow. "" is the end of the notebook.
TRIALS = {
    "warmer_colder": {
        "secret": ["import random\nroll = random.randint(1, 6)\nprint('The die has landed on', roll, 'this time')"],
        "history": ["heat = 20\nif heat > 15:\n    print('It is warm outside')\nelse:\n    print('Cold')", PRACTICE],
        "": ["n = int(input('Try a number: '))\nprint(abs(n - 50))", "random.randint(1, 6)"],
    },
    "bulls_cows": {"": ["count_bulls([1, 2], [1, 3])", "print(response([1, 2, 3], [3, 2, 5]))", "get_guess()"]},
    "classic": {"": ["make_secret(4)", "print(score_guess('9025', '5032'))"]},
    "codebreaker": {"": ["len(all_codes())", "still_possible(['1234', '1243'], '1234', 'BBCC')"]},
}


def with_trials(id, answer):
    cells = []
    for cell in filled(id, answer)["cells"]:
        grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
        cells += [cell, *map(code_cell, TRIALS[id].get(grade_id, []))]
    cells += map(code_cell, TRIALS[id][""])
    return released(id) | {"cells": [{"id": f"trial-{n}"} | cell for n, cell in enumerate(cells)]}


@pytest.mark.parametrize("id", IDS)
def test_check_does_not_contradict_grade(id, grade, tmp_path):
    steps, found = assignment(id).steps, []
    # Only top-level code is told apart by its cells.
    front_ends = cycle([True] if any(step.function for step in steps.values()) else [True, False])
    with lesson_kernel(id, tmp_path) as run:
        for number, answer in enumerate(read_answers(assignment(id)).answer):
            notebook = with_trials(id, answer)
            graded = grade(notebook, id, with_lines=number % 4 == 0).steps  # Lines are slow, and change no verdict.
            problems = [f"with trials, {wrong}" for wrong in wrong_verdicts(answer, graded)]
            sends_ids = next(front_ends)
            problems += [f"{sends_ids=}, {c}" for c in contradictions(run, notebook, graded, steps, sends_ids)]
            found += [f"{answer.name}: {problem}" for problem in problems]
    assert not found, "\n".join(found)
