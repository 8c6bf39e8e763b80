"""Made-up classes of independent answers, and disguised copies to plant in them. A student is a list of cells."""

import ast
import re
import tomllib
from itertools import combinations
from pathlib import Path

HERE = Path(__file__).parent
KINDS = ["whole", "edited", "half", "group"]
_CHOICE = re.compile("«([^«»]*)»")


def _read(name):
    return tomllib.loads((HERE / f"{name}.toml").read_text(encoding="utf-8"))


def _skewed(options, dice):
    return dice.choices(options, [0.5**n for n in range(len(options))])[0]


def drawn(course, size, dice):
    """Answers drawn from honest_answers.toml, where the plainest is the likeliest. One student in ten stops early."""

    def answer(forms):
        text = _skewed(forms, dice)
        while "«" in text:
            text = _CHOICE.sub(lambda choice: _skewed(choice[1].split("¦"), dice), text)
        return text

    functions = list(_read("honest_answers")[course].values())
    counts = [dice.randint(1, len(functions)) if dice.random() < 0.1 else len(functions) for _ in range(size)]
    return [[answer(forms) for forms in functions[:count]] for count in counts]


def _pools(name):
    exercises = _read(name)["exercise"]
    return [
        [each if isinstance(each, str) else each["code"] for each in one["right"] + one["wrong"]] for one in exercises
    ]


def dealt(name, dice):
    """A class in which each of a file's answers, right or wrong, is one student's."""
    return [list(cells) for cells in zip(*(dice.sample(pool, len(pool)) for pool in _pools(name)), strict=False)]


def with_written_games(size, dice):
    """Bulls and Cows with short functions that are drawn, and the last two from the failing games, each used once."""
    answers = [each for n in (1, 2) for each in _read(f"failing_games_{n}")["answer"]]
    steps = [[each["code"] for each in answers if each["step"] == step] for step in ("get_guess", "bulls_cows")]
    rows = zip(drawn("bulls_cows", size, dice), *(dice.sample(each, len(each)) for each in steps), strict=False)
    return [[*cells[:5], guess, game] for cells, guess, game in rows]


def reused(name, size, dice):
    """A class that draws a file's answers with replacement, so honest students share whole functions."""
    pools = _pools(name)
    return [[dice.choice(pool) for pool in pools] for _ in range(size)]


def disguised(cells, dice, edits=0):
    """A copy with other names, prompts, comments and docstrings, in another order, and with `edits` lines added."""
    try:
        tree = ast.parse("\n".join(cells))
    except SyntaxError:
        return [f"# Mine\n{cell}" for cell in dice.sample(cells, len(cells))]
    nodes = list(ast.walk(tree))
    own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    names = {name: f"v{dice.randrange(10**6)}" for name in sorted(own | {each.name for each in functions})}
    for node in nodes:
        for field in {ast.Name: ["id"], ast.arg: ["arg"], ast.FunctionDef: ["name"]}.get(type(node), []):
            setattr(node, field, names.get(getattr(node, field), getattr(node, field)))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and " " in node.value.strip():
            node.value = "Other words here"
    for function in functions:
        function.body.insert(0, ast.Expr(ast.Constant("My own work.")))
    for _ in range(edits):
        body = dice.choice(functions).body
        body.insert(dice.randint(1, len(body)), ast.parse(dice.choice(["unused = 0", "print('here')"])).body[0])
    copy = [f"# Step\n{ast.unparse(node)}" for node in dice.sample(tree.body, len(tree.body))]
    return ["\n\n".join(copy[:2]), *copy[2:]]


def planted(students, dice):
    """Replaces some students' work by copies. Returns the class, and the kind of each pair that should be found."""
    students, pairs = list(students), {}
    longest = max(map(len, students))
    free = [n for n in dice.sample(range(len(students)), len(students)) if len(students[n]) >= min(longest, 5)]
    for kind in dice.sample(KINDS, 2) if len(students) < 25 else KINDS * (1 + len(students) // 200):
        source, *copiers = group = [free.pop() for _ in range(4 if kind == "group" else 2)]
        for copier in copiers:
            kept = len(students[source]) // 2 if kind == "half" else 0
            copy = disguised(students[source][kept:], dice, 3 if kind == "edited" else 0)
            students[copier] = students[copier][:kept] + copy
        pairs |= dict.fromkeys(combinations(sorted(group), 2), kind)
    return students, pairs
