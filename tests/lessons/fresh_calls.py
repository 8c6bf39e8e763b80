"""Compares a mended answer with the right one on calls of its own, and uses none of the checker to do so."""

import io
import itertools
import random
import re
from contextlib import redirect_stdout

from autograder.course.answers import Answer, answer_cells
from tests.support import assignment

CODES = list(map("".join, itertools.permutations("123456", 4)))


def _lists(rng):
    length = rng.randint(1, 9)
    return rng.sample(range(11), length), rng.sample(range(11), length)


def _counts(rng):
    bulls, cows = rng.randint(0, 5), rng.randint(0, 5)
    return bulls, cows, bulls + cows + rng.randint(not bulls + cows, 4)


def _digits(rng, length):
    return "".join(rng.sample("0123456789", length))


def _texts(rng, length):
    return [
        "".join(rng.choices("0123456789x"[: rng.choice([7, 11])], k=length + rng.choice([-1, 0, 0, 0, 1])))
        for _ in range(60)
    ]


def _call(id, step, rng):
    """Returns arguments, and what is typed."""
    length = rng.randint(2, 9)
    if id == "warmer_colder":
        return (), [str(rng.randint(-2, 103)) for _ in range(300)]
    if id == "codebreaker":
        codes = sorted(rng.sample(CODES, 12))
        special = {"all_codes": (), "response": rng.sample(CODES, 2), "worst_case": (codes, codes[3])}
        return special.get(step, (codes, codes[3], "BCCX") if step == "still_possible" else (codes,)), []
    return {
        "build_response_str": (_counts(rng), []),
        "get_guess": ((), _texts(rng, 4)),
        "bulls_cows": ((), rng.sample(CODES, 9)),
        "make_secret": ((length,), []),
        "score_guess": ((_digits(rng, length), _digits(rng, length)), []),
        "read_guess": ((3,), [*_texts(rng, 3)[:5], "exit"]),
        "play": ((2,), [*(_digits(rng, 2) for _ in range(80)), "exit"]),
    }.get(step, (_lists(rng), []))


def _behaviour(id, step, sources, seed):
    arguments, typed = _call(id, step, random.Random(seed))
    left, value = iter(typed), None
    names = {"input": lambda *_: next(left), "random": random}
    random.seed(seed)
    with redirect_stdout(io.StringIO()) as printed:
        try:
            for source in sources:
                exec(source, names)
            value = names[step](*arguments) if callable(names.get(step)) else None
        except Exception as error:
            value = type(error)
    if step in ("next_guess", "best_guess"):  # Any strategy may do.
        return value in CODES
    return repr(value), len(list(left)), re.findall(r"\b[A-Z]{4,}\b", printed.getvalue())


def is_right(id, step, cell, mended):
    """Whether the answer does as the solution does, with `mended` in place of a cell or of its function."""
    right = answer_cells(assignment(id), Answer(name="right"))
    right = {
        each.grade_id: right[each.grade_id] for each in assignment(id).cells if each.is_answer and each.kind == "code"
    }
    seeds = range(7000, 7003 if step == "best_guess" else 7040)
    versions = right.values(), (right | {cell: mended}).values()
    return all(_behaviour(id, step, versions[0], seed) == _behaviour(id, step, versions[1], seed) for seed in seeds)
