"""Rewrites the lesson and its listed answers for the `rules` in course.toml. The checks read game_rules.py."""

import random
from collections.abc import Iterator, Mapping

from autograder.course.edition import Edition
from autograder.games.custom_rules import (
    as_code,
    cardinal,
    description,
    ordinal,
    read_rules,
    replacements,
    rules_module,
)
from autograder.games.rules import Rules, score

FOLLOWS = "bulls_cows"


def edition(setting: Mapping[str, object]) -> Edition:
    rules = read_rules(setting)
    phrases = replacements(in_the_lesson, rules) | replacements(in_the_answers, rules)
    return Edition(description(rules), phrases, rules_module(rules))


def numbers(digits: str) -> str:
    """Returns these digits as a beginner writes them in Python."""
    is_run = digits in "0123456789"
    return f"range({digits[0]}, {int(digits[-1]) + 1})" if is_run else str(list(map(int, digits)))


def in_the_lesson(rules: Rules) -> Iterator[str]:
    """Yields every phrase of the notebook that depends on the rules."""
    (secret, guess), digits = rules.example, rules.symbols
    yield from (secret, guess, str(list(map(int, guess))), str(list(guess)).replace("'", '"'), worked_example(rules))
    yield f"{guess} gets **{rules.spelled(score(secret, guess))}**"
    yield f"{guess}\n{rules.spelled(score(secret, guess))}"
    yield from (f"{cardinal(rules.limit)} guesses", f"**{ordinal(rules.limit)}**", f"turn in range({rules.limit})")
    yield from (f"{rules.length} different digits", f"exactly {rules.length}", f"!= {rules.length}", rules.choices)
    yield from (digits, numbers(digits), f"{numbers(digits)}, {rules.length}", f"_{as_code(rules)}")
    is_run = numbers(digits).startswith("range")
    yield f" Remember that `{numbers(digits)}` stops just *before* {int(digits[-1]) + 1}." if is_run else ""
    for letter in rules.letters:
        yield from (f"({letter})", f"{letter}s", f'"{letter}"')
    yield from (f'"{rules.spelled(example)}"' for example in ("BBBBCCCXX", "BBCXX"))


def worked_example(rules: Rules) -> str:
    secret, guess = rules.example
    kinds = ["bull" if a == b else "cow" if b in secret else "miss" for a, b in zip(secret, guess, strict=True)]

    def row(title: str, entries: str | list[str]) -> str:
        shown = (f"**{entry}**" if kind == "bull" else entry for entry, kind in zip(entries, kinds, strict=True))
        return f"| {title} | {' | '.join(shown)} |"

    heading = ["| |" + " |" * rules.length, "|---|" + ":-:|" * rules.length]
    return "\n".join(
        [*heading, row("The secret", secret), row("A guess", guess), row("Each of its digits is a", kinds)]
    )


def in_the_answers(rules: Rules) -> Iterator[str]:
    """Yields the further phrases of answers.toml, most of them wrong by one."""
    digits, length, limit, pool = rules.symbols, rules.length, rules.limit, numbers(rules.symbols)
    stranger = next((each for each in "7089654321" if each not in digits), "")
    yield from (f"'{digits}', {length}", f'"{digits}", {length}', f"[{digits}]{{{length}}}", f"k={length}")
    yield from (f"< {length}", f"== {length}", f"{pool}, {length + 1}", f"[:{length}]", f"guess), {length}")
    yield from (f"range({limit - 1}, -1, -1)", f"(board) < {limit}", f"turns < {limit}")
    yield from (f"turn in range(1, {limit})", f"turn < {limit - 1}", f"turn == {limit - 1}")
    yield from (rules.letters, rules.letters[0] * length, f"sample({numbers(digits[:-1])}")
    yield str(list(map(int, rules.draw(random.Random(0)))))  # The checks' first probe.
    # With all ten digits, a game can have no digit too many, and these answers get a wrong one in another way.
    yield f'"{digits}{stranger}"' if stranger else f'"{digits[1:]}"'
    yield f'get_guess = "{"accepts-out-of-range" if stranger else "refuses-valid-guess"}"'
    yield f"sample({numbers(''.join(sorted(digits + stranger)) if stranger else digits[1:])}"
