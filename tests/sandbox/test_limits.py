"""Accidents cost the rest of the notebook nothing, and nothing that a worker sends is believed."""

import io
import json
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.checks.harness.runs import Run
from autograder.grading.by_checks.check_grader import Grading
from autograder.grading.grader import Grader
from autograder.notebooks.alignment import align
from autograder.notebooks.documents import read_document
from autograder.sandbox.harness_client import ConfinedHarness
from autograder.sandbox.launcher import Worker
from tests.support import as_bytes, assignment, filled

BLOCK = "__import__('threading').Event().wait()"


def grade_with(notebook, **limits):
    usual = assignment()
    limited = replace(usual, spec=replace(usual.spec, limits=replace(usual.spec.limits, **limits)))
    with closing(Grader(limited)) as grader:
        return grader.grade({"a.ipynb": as_bytes(notebook)})


@pytest.mark.parametrize(
    ("cell", "limits", "note"),
    [
        ("while True:\n    try:\n        while True: pass\n    except: pass", {}, "never ends"),
        ("while True:\n    print('moo ' * 1000)", {}, "prints without end"),
        ("print('x' * 2000)", {"output_kb": 1}, "prints without end"),
        ("sum(range(10**12))", {"cpu_seconds": 0.5}, "hit the time limit"),
        (BLOCK, {"wall_seconds": 3}, "hit the time limit"),
        ("herd = [0] * 400_000_000", {}, "hit the memory limit"),
        ("def again(): again()\nagain()", {}, "RecursionError"),
        ("import os; os._exit(0)", {}, "shuts Python down"),
        (
            f"[open(str(n), 'wb').write(bytes(10**6)) for n in range(9)] and {BLOCK}",
            {"file_mb": 1},
            "shuts Python down",
        ),
        ("import sys, time; sys.stdout.close(); time.sleep(3600); 1 / 0", {}, "ZeroDivisionError"),
    ],
)
def test_an_accident_is_skipped_and_noted(cell, limits, note):
    result = grade_with(filled(before=[cell]), **limits)
    assert result.score == 22
    assert note in result.notes[-1]


def test_a_step_that_hits_a_clock_is_marked_and_earlier_points_are_kept():
    result = grade_with(
        filled(edit={"response": ["bulls = count", "sum(range(10**12 * (len(first) == 7))); bulls = count"]}),
        cpu_seconds=0.5,
    )
    assert [name for name, step in result.steps.items() if step.hit_clock] == ["response"]
    assert result.score == 20.5
    assert result.steps["response"].findings[0].call.count(",") == 13


def test_a_notebook_that_uses_up_its_time_goes_to_the_instructor():
    result = grade_with(filled(before=[BLOCK] * 3), total_seconds=1)
    assert result.status == "needs_review"
    assert result.steps["style"].status == "needs_review"


def test_a_worker_holds_no_expected_value_and_cannot_forge_a_result(grade):
    forged = json.dumps(["runs", [{"status": "passed", "score": 99}]]) + "\n"
    body = f"""import os, sys
    assert not [name for name in sys.modules if "assignment" in name or "grading" in name]
    print({forged!r})
    for descriptor in range(3, 9):
        try: os.write(descriptor, {forged!r}.encode())
        except OSError: pass
    bulls = 9"""
    step = grade(filled(edit={"count_bulls": ["bulls = 0", body]})).steps["count_bulls"]
    assert step.status == "failed"
    assert step.score == 0
    assert "AssertionError" not in step.findings[0].error


class Babbler:
    """A launcher whose workers say just these lines."""

    def __init__(self, lines):
        self.said = b"".join(line + b"\n" for line in lines)

    def new_scratch(self, files):
        return SimpleNamespace(left_out=[], close=lambda: None)

    def start(self, limits, scratch):
        return Worker(io.BytesIO(self.said), io.BytesIO(), scratch, 0, limits, None, None, None)

    def end(self, worker):
        return None


KEYS = [
    *vars(Run()),
    "skipped",
    "definitions",
    "rebound",
    "count_bulls",
    "function",
    "tuple",
    "set",
    "dict",
    "opaque",
    "0",
]
BODIES = st.recursive(
    st.none()
    | st.integers(-2, 30)
    | st.floats()
    | st.text(max_size=4)
    | st.sampled_from(["returned", "raised", "waiting", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=8,
)
RUNS = st.lists(st.dictionaries(st.sampled_from(list(vars(Run()))), BODIES, max_size=1), min_size=1, max_size=3)
MESSAGES = st.tuples(st.sampled_from(["at", "loaded", "help"]), BODIES) | st.tuples(st.just("runs"), RUNS)
LINES = st.lists(MESSAGES.map(lambda message: json.dumps(message).encode()) | st.binary(max_size=9), max_size=5)


@given(lines=LINES, loads=st.booleans())
def test_no_message_crashes_the_grader_or_earns_marks(lines, loads):
    notebook = align(read_document("a.ipynb", as_bytes(filled())), assignment().cells)
    harness = ConfinedHarness(
        Babbler([b'["loaded", {}]', *lines] if loads else lines), notebook.code, assignment().spec.limits, {}
    )
    result = Grading(assignment(), notebook.code, lambda code: harness, lambda request: Run()).result()
    assert result.faults == []
    assert result.score <= assignment().points["style"]
