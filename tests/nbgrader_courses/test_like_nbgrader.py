"""The same courses under stock nbgrader and under us."""

import json
import random
import shutil
from pathlib import Path

import pytest

from tests.nbgrader_courses.building import answer, cell, graded, scores
from tests.support import cli, run, write_files

pytestmark = pytest.mark.slow
STATEMENTS = [
    "x = x + 1",
    "x = x * 2\nprint('x is', x)",
    "xs.append(x)",
    "x",
    "x;",
    "xs",
    "_",
    "x / 4",
    "np.float64(0.25)",
    "'0.5'",
    "None",
    "print('warned', file=sys.stderr)",
    "logging.warning('logged')",
    "1 / 0",
    "assert x % 2, f'{x} is even'",
    "if x",
    "undefined",
    "input()",
    "raise SystemExit",
    "raise KeyboardInterrupt",
    "display(x, xs)",
    "display(HTML('<b>bold</b>'))",
    "print('gone')\nclear_output()",
    "print('gone')\nclear_output(wait=True)\nprint('kept')",
    "handle = display('old', display_id=True)\nhandle.update('new')",
    "!echo {x}",
    "lines = !echo a; echo b\nprint(lines)",
    "!false\nprint(_exit_code)",
    "%%bash\necho from bash",
    "%%capture\nprint('quiet', file=sys.stderr)",
    "%%writefile made.py\nVALUE = 3",
    "import made\nx += made.VALUE",
    "%no_such_magic",
    "get_ipython().run_line_magic('precision', '2')",  # Spelt as a magic, it would keep libraries from being preloaded.
    "%env COLOUR=red",
    "await asyncio.sleep(0)\nx += 1",
    "random.seed(x)\nprint(random.random())",
    "np.random.seed(x)\nprint(np.random.rand(2))",
    "plt.plot(xs)\nplt.show()",
    "_ = plt.hist([1, 2])",
    "def down(n):\n    return n and down(n - 1)\ndown(2500)",
    "class Point:\n    pass\nprint(type(pickle.loads(pickle.dumps(Point()))))",
    "def f():\n    return 1\nprint(inspect.getsource(f))",
    "print(__name__, len(In), get_ipython().__class__.__name__)",
    "thread = threading.Thread(target=xs.append, args=[0])\nthread.start()\nthread.join()",
    "open('notes.txt', 'a').write('a')",
    "print(sorted(name for name in os.listdir() if name != '__pycache__'))",
    "    x += 3",
    "print(pandas.DataFrame([range(10**6, 10**6 + 12)]))",
    "%load_ext autoreload\n%autoreload 2",
    "%store x",
]
IMPORTS = """import asyncio, inspect, logging, os, pickle, random, sys, threading
import matplotlib.pyplot as plt, numpy as np, pandas
from IPython.display import HTML, clear_output
x, xs = 1, []"""


def both_ways(root, id):
    """Gives the folder that nbgrader graded. We grade `root` itself."""
    stock = shutil.copytree(root, root.with_name("stock"))
    run("nbgrader", "autograde", id, cwd=stock)
    cli("grade", id, cwd=root)
    assert scores(root) == scores(stock)
    assert any(scores(root).values())
    return stock


def shown(path):
    """Each code cell's text by stream, its errors, and its displays."""
    cells = []
    for each in json.loads(path.read_bytes())["cells"]:
        if each["cell_type"] == "code":
            outputs = each["outputs"]
            texts = [
                "".join("".join(o["text"]) for o in outputs if o.get("name") == name) for name in ("stdout", "stderr")
            ]
            displays = [("".join(o["data"]["text/plain"]), "image/png" in o["data"]) for o in outputs if "data" in o]
            errors = [o["ename"] for o in outputs if "ename" in o]
            # In place of that error we show the student's saved run, of which these notebooks have none.
            if errors == ["StdinNotImplementedError"] or "asks for input" in str(displays[:1]):
                texts, displays, errors = [], [], ["StdinNotImplementedError"]
            cells.append(("".join(each["source"]), [text.replace("\r", "") for text in texts], displays, errors))
    return cells


def test_varied_notebooks_get_a_real_kernels_scores_and_outputs(course):
    draw = random.Random(11)
    cells = [cell(IMPORTS, "imports", locked=True)]
    for number, statement in enumerate(draw.sample(STATEMENTS, len(STATEMENTS))):
        cells += [
            answer(f"a{number}", "pass"),
            graded(f"t{number}", statement, 10**6),
        ]
    course.write(*cells)
    run("nbgrader", "generate_assignment", "ps1", cwd=course.root)
    answers = {f"a{n}": "\n".join(draw.sample(STATEMENTS, draw.randint(1, 2))) for n in range(len(STATEMENTS))}
    course.hand_in("ana", course.filled(**answers))
    stock, path = both_ways(course.root, "ps1"), Path("autograded/ana/ps1/one.ipynb")
    for ours, theirs in zip(shown(course.root / path), shown(stock / path), strict=True):
        assert ours == theirs


@pytest.mark.parametrize("id", ["ps1", "ps1_autotest"])
def test_the_user_guides_course(tmp_path, id):
    import nbgrader

    guide, root = Path(nbgrader.__file__).parent / "docs/source/user_guide", tmp_path / "course"
    shutil.copytree(guide / "source", root / "source")
    write_files(root, {"autotests.yml": (guide / "autotests.yml").read_bytes()})
    for student in ("bitdiddle", "hacker") if id == "ps1" else ():
        shutil.copytree(guide / "submitted" / student, root / "submitted" / student)
    shutil.copytree(root / "source" / id, root / "submitted/model" / id)
    fresh = shutil.copytree(root, tmp_path / "never generated")
    run("nbgrader", "generate_assignment", id, cwd=root)
    for folder in (root, fresh):
        shutil.copytree(root / "release" / id, folder / "submitted/blank" / id)
    both_ways(root, id)
    cli("grade", id, cwd=fresh)
    assert scores(fresh) == scores(root)


def test_precision_covers_numpy_only_if_no_value_was_shown_before_it(course):
    imports = cell("import numpy as np\n%precision 2", "imports", locked=True)
    course.write(answer("a", "x = 1"), imports, graded("t", "np.float64(0.25)", 2))
    run("nbgrader", "generate_assignment", "ps1", cwd=course.root)
    course.hand_in("quiet", course.filled(a="x = 1"))
    course.hand_in("shows", course.filled(a="x = 1\nx"))
    both_ways(course.root, "ps1")
    assert sorted(scores(course.root).values()) == [0.25, 2]
