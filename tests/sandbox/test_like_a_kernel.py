"""The runner and a real kernel get the same values from the same cells."""

import ast
from contextlib import closing

import pytest

from autograder.checks.harness.requests import CallRequest, View
from autograder.limits import Limits
from autograder.notebooks.cells import numbered
from autograder.notebooks.code import Code
from autograder.sandbox.harness_client import ConfinedHarness
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.plan import Plan
from tests.kernels import kernel

NOTEBOOKS = {
    "magics": ["%%time\na = 1", "%time b = a + 1", "%%capture\nc = b * 3", "%precision 3\nvalue = [a, b, c]"],
    "timeit keeps nothing": ["a = 1", "%%timeit -n 1 -r 1\na = 2", "%timeit -n 1 -r 1 a = 3", "value = a"],
    "a written module": [
        "%%writefile helper.py\ndef twice(n):\n    return 2 * n",
        "import helper\nvalue = helper.twice(4)",
    ],
    "await": [
        "import asyncio\nasync def later(n):\n    await asyncio.sleep(0)\n    return n",
        "value = await later(3)",
    ],
    "classes": [
        "from dataclasses import dataclass\n@dataclass\nclass Cow:\n    name: "
        "'str'\n    def __hidden(self):\n        for n in range(3): "
        "pass\n        return n\n    def n(self): return self.__hidden()",
        "value = [repr(Cow('Bo')), Cow('').n(), Cow.__module__, __name__]",
    ],
    "pickle": ["import pickle\nclass Calf: pass", "value = type(pickle.loads(pickle.dumps(Calf()))).__name__"],
    "getsource": [
        "import inspect\ndef f(n):\n    'Doc.'\n    while n: n -= 1  # down\n",
        "value = [inspect.getsource(f), f.__doc__]",
    ],
    "global": ["n = 0\ndef bump():\n    global n\n    n += 1", "for i in range(3): bump()\nelse: n *= 2", "value = n"],
    "comprehensions": [
        "k = 2\nrows = [[k * i + j for j in range(2)] for i in range(2) if (last := i) < 5]",
        "value = (rows, last, {i: i for i in {1}})",
    ],
    "future": [
        "from __future__ import annotations\ndef f(a: Later): pass",
        "def g(b: Never): pass",
        "value = f.__annotations__ | g.__annotations__",
    ],
    "indented and pasted": ["   a = 1\n   b = 2", ">>> c = a + b", "value = c"],
    "errors": [
        "try:\n    1 / 0\nexcept ZeroDivisionError as error:\n    value = str(error)\nfinally:\n    value += '!'"
    ],
    "last value": ["6 * 7", "value = _"],
}


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    with kernel("newest", tmp_path_factory.mktemp("kernel")) as run, closing(Launcher(Plan())) as launcher:
        yield run, launcher


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_same_value(both, name):
    run, launcher = both
    for source in ["value = None", *NOTEBOOKS[name]]:
        assert "ERROR" not in run(source)
    code = Code(numbered([*NOTEBOOKS[name], "def get(): return value"]))
    with closing(ConfinedHarness(launcher, code, Limits(), {})) as harness:
        assert harness.load().skipped == {}
        (answer,) = harness.run(View(), [CallRequest("get")], None)
    assert answer.value == ast.literal_eval(run("print(repr(value))"))
