"""Makes an assignment out of short exercises, each a function with examples and hidden calls and no more."""

import ast
import copy

from tests.support import code_cell, write_files


def _labelled(source, id, **flags):
    label = {"grade_id": id, "schema_version": 3, "grade": False, "locked": False, "solution": False} | flags
    return code_cell(source) | {"id": id, "metadata": {"nbgrader": label}}


def write_course(folder, exercises):
    """Each exercise has a `name`, a `solution`, and `examples` and `hidden` as texts of argument tuples."""
    setup = 'from autograder.grading.kernel import set_up\n\nset_up("drills")'
    cells, checks, hidden = [_labelled(setup, "setup", locked=True)], ["from autograder.checks import Step"], []
    for exercise in exercises:
        name, names = exercise["name"], {}
        exec(exercise["solution"], names)
        head, _, body = exercise["solution"].strip().partition("\n")
        test = (
            f'check("{name}")\n### BEGIN HIDDEN TESTS\nfrom autograder.grading.kernel import hidden_score\n'
            f'hidden_score("drills", "{name}")\n### END HIDDEN TESTS'
        )
        cells += [
            _labelled(f"{head}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION", name, solution=True),
            _labelled(test, f"test_{name}", grade=True, locked=True, points=1),
        ]
        checks.append(f"{name} = Step({name!r})")
        for arguments in map(ast.literal_eval, exercise["examples"]):
            checks.append(f"{name}.example(*{arguments!r}, returns={names[name](*copy.deepcopy(arguments))!r})")
        hidden += [f"from .checks import {name}", f"{name}.hidden('All', [{', '.join(exercise['hidden'])}])"]
    files = {
        "course.toml": 'format = 1\ntitle = "Drills"\n[assignments.drills]\ntitle = "Drills"\n',
        "solutions/drills/drills.ipynb": {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5},
        "solutions/drills/checks.py": "\n".join(checks),
        "solutions/drills/hidden.py": "\n".join(hidden),
    }
    return write_files(folder, files)
