import pytest

from autograder.grading.dependencies import upstream_code
from autograder.notebooks.cells import Cell


def depends(answer, *above, kind="code"):
    return "\n".join(upstream_code([Cell(answer, kind)], [Cell(source) for source in above], is_python=True))


@pytest.mark.parametrize(
    ("answer", "above"),
    [
        ("plot(f(xs))", ["def f(x):\n    return CHANGED"]),
        ("plot(f(xs))", ["def f(x):\n    return g(x)", "def g(x):\n    return CHANGED"]),
        ("print(f())", ["def f():\n    return rate", "rate = CHANGED"]),
        ("print(b)", ["a = CHANGED", "b = a + 1"]),
        ("print(a)", ["a = CHANGED", "a += 1"]),
        ("print(a)", ["a = CHANGED", "a = a + 1"]),
        ("table.plot()", ["table = load()", "table['a'] = CHANGED"]),
        ("table.plot()", ["table = load()", "table.dropna(inplace=CHANGED)"]),
        ("print(rows)", ["rows = []", "for n in range(CHANGED):\n    rows.append(n)"]),
        ("print(rows)", ["rows = []", "def fill():\n    rows.append(1)", "fill(CHANGED)"]),
        ("print(random.random())", ["import random", "random.seed(CHANGED)"]),
        ("import helper\nhelper.draw()", ["%%writefile helper.py\nCHANGED"]),
        ("def draw():\n    plot(f(1))", ["def f(x):\n    return CHANGED"]),
        ("plot(f(xs)", ["CHANGED = 1"]),
        ("print(model.score())", ["model = Tree()", "history = model.fit(CHANGED)"]),
        ("print(net)", ["net = Net()", "def train(a, n):\n    a.step()", "losses = train(net, CHANGED)"]),
        ("print(a)", ["a = [1]", "x = a.pop(CHANGED)"]),
        ("print(h)", ["import heapq", "h = []", "heapq.heappush(h, CHANGED)"]),
        ("fig", ["fig, ax = plt.subplots()", "ax.plot(CHANGED)"]),
    ],
)
def test_it_finds_what_an_answer_depends_on(answer, above):
    assert "CHANGED" in depends(answer, *above)


@pytest.mark.parametrize(
    ("answer", "above"),
    [
        ("plot(f(xs))", ["def g(x):\n    return UNRELATED"]),
        ("plot(f(xs))", ["def f(x):\n    return x\nprint(f(UNRELATED))"]),
        ("print(a)", ["a = UNRELATED", "a = 2"]),
        ("print(f(1))", ["def f(x):  # UNRELATED\n    return x"]),
        ("print(xs)", ["xs = [1]", "def total(a, b):\n    return sum(a)", "y = total(xs, UNRELATED)"]),
        ("x = 1\nprint(x)", ["x = UNRELATED"]),
        ("plt.plot(xs)", ["import matplotlib.pyplot as plt", "xs = [1]", "plt.bar(xs, UNRELATED)"]),
        ("table.plot()", ["table = load()", "table.head(UNRELATED)"]),
    ],
)
def test_it_leaves_out_the_rest(answer, above):
    assert "UNRELATED" not in depends(answer, *above)


def test_text_depends_on_the_code_that_saves_its_picture():
    found = depends("![](curve.png)", "n = CHANGED", "plot(n)\nplt.savefig('curve.png')", "UNRELATED", kind="markdown")
    assert "CHANGED" in found
    assert "UNRELATED" not in found
