"""For every listed answer, among practice and trial cells, `check()` in a real kernel does not contradict `grade`."""

import re

import pytest

from autograder.course.answers import read_answers, wrong_verdicts
from autograder.tutor.render import SIGNS
from tests.kernels import kernel
from tests.support import IDS, assignment, code_cell, filled, labelled, released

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
# A student presses the stop button on a cell that runs on. `forget` makes the kernel as it was after the setup.
HELPERS = """
def _install(shell):
    import signal
    names, history = dict(shell.user_ns), list(shell.course_history[:-1])

    def start(info):
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0 if info.raw_cell.startswith("check(") else 1)

    def forget():
        shell.user_ns.clear()
        shell.user_ns.update(names)
        shell.course_history[:] = history

    shell.events.register("pre_run_cell", start)
    shell.events.register("post_run_cell", lambda result: signal.setitimer(signal.ITIMER_REAL, 0))
    shell.forget = forget
    shell.showtraceback = lambda *arguments, **options: None  # It is slow.
_install(get_ipython())
"""


def with_trials(id, answer):
    cells = []
    for cell in filled(id, answer)["cells"]:
        grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
        cells += [cell, *map(code_cell, TRIALS[id].get(grade_id, []))]
    cells += map(code_cell, TRIALS[id][""])
    return released(id) | {"cells": [{"id": f"trial-{n}"} | cell for n, cell in enumerate(cells)]}


def passed_in_kernel(run, notebook, steps, sends_ids):
    run("get_ipython().forget()")
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code" and not source.startswith(("check(", "#@title", "# Your")):
            run(source, cell["id"] if sends_ids else None)
    table = run("check()")
    assert all(re.search(rf"(?m)^\S+ {name}\b", table) for name in steps), table
    return {name for name in steps if re.search(rf"(?m)^{SIGNS['passed']} {name}\b", table)}


def contradictions(run, notebook, graded, steps, sends_ids):
    passed = passed_in_kernel(run, notebook, steps, sends_ids)
    for name in steps:
        if name in passed and graded[name].status != "passed":
            yield f"only check() passes {name}. {graded[name].message}"
        elif name not in passed and graded[name].status == "passed":
            said = run(f'check("{name}")')
            if "relies on" not in said:
                yield f"only grade passes {name}. {said}"


@pytest.mark.parametrize("id", IDS)
def test_check_does_not_contradict_grade(id, grade, tmp_path):
    steps, found = assignment(id).steps, []
    # Only top-level code is told apart by its cells.
    front_ends = [True] if any(step.function for step in steps.values()) else [True, False]
    with kernel("newest", tmp_path) as run:
        run(labelled(released(id), "setup")["source"])
        assert run(HELPERS) == ""
        for answer in read_answers(assignment(id)).answer:
            notebook = with_trials(id, answer)
            graded = grade(notebook, id).steps
            problems = [f"with trials, {wrong}" for wrong in wrong_verdicts(answer, graded)]
            for sends_ids in front_ends:
                problems += [f"{sends_ids=}, {c}" for c in contradictions(run, notebook, graded, steps, sends_ids)]
            found += [f"{answer.name}: {problem}" for problem in problems]
    assert not found, "\n".join(found)
