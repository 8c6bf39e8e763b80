"""Random calls for the exercises in wrong_answers_*.toml, made without the grader's own generator."""

import copy
import random

WORDS = ["a", "I", "to", "ox", "Ox", "cow", "yak", "bull", "Bull", "calf", "herd", "zebu", "cattle", "pasture"]


def numbers(rng):
    return [rng.randint(-6, 12) for _ in range(rng.randint(0, 11))]


def sentence(rng):
    return "".join(word + " " * rng.choice([1, 1, 2]) for word in rng.choices(WORDS, k=rng.randint(0, 7))).strip()


def runs(rng):
    return "".join(letter * rng.choice([1, 1, 2, 3, 11]) for letter in rng.choices("abcA", k=rng.randint(0, 6)))


def counts(rng):
    return {word.lower(): rng.randint(1, 5) for word in rng.sample(WORDS, rng.randint(0, 6))}


ARGUMENTS = {
    **dict.fromkeys(["above_average", "remove_negatives", "running_totals", "repeated"], lambda rng: [numbers(rng)]),
    **dict.fromkeys(["count_words", "initials", "longest_word"], lambda rng: [sentence(rng)]),
    **dict.fromkeys(["compress", "squeeze"], lambda rng: [runs(rng)]),
    "cheapest_item": lambda rng: [counts(rng)],
    "sell_items": lambda rng: [counts(rng), rng.choices(WORDS, k=rng.randint(0, 9))],
    "group_by_length": lambda rng: [sentence(rng).split()],
    "rank_of": lambda rng: [rng.randint(-6, 12), sorted(numbers(rng), reverse=True)],
    "best_players": lambda rng: [list(counts(rng).items()), rng.randint(0, 7)],
    "month_totals": lambda rng: [[(rng.randint(1, 5), rng.randint(1, 28), amount) for amount in numbers(rng)]],
}


def _outcome(sources, name, arguments):
    names, arguments = {"print": lambda *_, **__: None}, copy.deepcopy(arguments)
    try:
        for source in sources:
            exec(source, names)
        value = names[name](*arguments)
    except Exception as error:
        return type(error)
    return type(value), value, arguments


def failing_call(exercise, wrong, mended):
    """Returns the arguments of one of 200 calls on which the mended answer and the solution differ, or None."""
    rng, name = random.Random(0), exercise["name"]
    try:
        compile(wrong, "answer", "exec")
        sources = [wrong, mended]
    except SyntaxError:
        sources = [mended]
    for arguments in (ARGUMENTS[name](rng) for _ in range(200)):
        if _outcome(sources, name, arguments) != _outcome([exercise["solution"]], name, arguments):
            return tuple(arguments)
    return None
