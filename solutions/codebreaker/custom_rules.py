"""Makes Codebreaker follow the `rules` of Bulls and Cows, where that game is small enough to play in full."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from autograder.course.edition import Edition
from autograder.games.bounds import records
from autograder.games.custom_rules import (
    USUAL,
    description,
    letters,
    ordinal,
    read_rules,
    replacements,
    rules_module,
)
from autograder.games.rules import Rules, score
from autograder.games.solver import full_field

FOLLOWS = "bulls_cows"
# A beginner's bonus compares every pair of codes, place by place. The usual game takes 2 million such comparisons.
MOST_COMPARISONS = 5_000_000
PLACES = ["first", "second", "third", "fourth", "fifth"]


def edition(setting: Mapping[str, object]) -> Edition:
    rules = replace(read_rules(setting), limit=USUAL.limit)
    if rules == USUAL:
        return Edition()
    if (rules.size * rules.length) ** 2 > MOST_COMPARISONS:
        return own_rules(f"has {rules.size:,} codes, which are too many to play them all")
    rules = replace(rules, limit=0)
    known = records(rules)
    has_usual_codes = (rules.symbols, rules.length) == (USUAL.symbols, USUAL.length)
    bounds = f"SIMPLE_BOUND, BONUS_BOUND = {known.simple_bound}, {known.bonus_bound}\n"
    bounds += f"LEAST_TOTAL = {1446 if has_usual_codes else None}\n"
    phrases = replacements(in_the_lesson, rules) | (
        {} if has_usual_codes else {"\n| the best possible | 1446 | 5 |": ""}
    )
    if rules.size < 200:  # The listed answer that is too slow may just finish, so it becomes a quick one.
        phrases['fails.best_guess = "too-slow"'] = ""
        phrases["codes:\n        sizes"] = "{response(each, guess): each for each in codes}.values():\n        sizes"
    return Edition(description(rules), phrases, rules_module(rules, bounds))


def own_rules(why: str) -> Edition:
    phrases = {
        f"The rules are those of Bulls and Cows: {USUAL}.": (
            f"This course's Bulls and Cows {why}. So this notebook has **rules of its own**: {USUAL}, with "
            f"{letters(USUAL)} for a bull, a cow and a miss."
        ),
        "or write it afresh.": f"or write it afresh. Make it use {letters(USUAL)}.",
    }
    return Edition(phrases=phrases, notice=f"Codebreaker keeps its own rules, since the course's game {why}.")


def in_the_lesson(rules: Rules) -> Iterator[str]:
    """Yields every phrase of the notebook and of answers.toml that depends on the rules."""
    (secret, guess), length, codes = rules.example, rules.length, full_field(rules).codes
    known = records(rules)

    def feedback(one: str, other: str) -> str:
        return rules.spelled(score(one, other))

    said = feedback(secret, guess)
    fitting = [code for code in codes if feedback(code, guess) == said]
    unfit = [code for code in codes if code not in fitting]
    yield from (secret, guess, said, rules.letters[0] * length, str(rules), rules.symbols, str(rules.size))
    yield f"Could it be {unfit[0]}? No: that would have given {feedback(unfit[0], guess)}."
    yield "One guess crosses out " + ("hundreds of codes." if len(unfit) >= 200 else "most of the codes.")
    yield from (" × ".join(str(len(rules.symbols) - n) for n in range(length)), quoted(codes[:4]))
    yield from (
        quoted(sorted([unfit[0], secret, unfit[-1]])),
        quoted([secret, next(c for c in fitting if c != secret)]),
    )
    yield from (f'response("{codes[-1]}", attempt)', f"'{codes[0]}'", all_codes(rules))
    yield worst_case_example(rules)
    yield from (f"range({length})", f"({length} - bulls", f"')) == {length}", f"smallest = {rules.size + 1}")
    yield (
        f"map(str, range({int(codes[-1])}, {int(codes[0]) - 1}, -1))"
        if codes[0][0] != "0"
        else f"map('{{:0{length}}}'.format, range({int(codes[-1])}, 0, -1))"
    )
    yield from (f'"{letter}"' for letter in rules.letters)
    yield from (f"within {known.simple_bound} guesses", f"within {known.bonus_bound} guesses")
    yield f"need {'an' if known.bonus_bound == 7 else 'a'} {ordinal(known.bonus_bound + 1)} guess"
    for total, longest in (known.first_fit, known.smallest_worst_case, known.most_information):
        yield f"| {total} | {longest} |"


def quoted(codes: object) -> str:
    return str(codes).replace("'", '"').strip("[]")


def all_codes(rules: Rules) -> str:
    """Returns the solution's nested loops."""
    places = PLACES[: rules.length]
    lines = [f'{"    " * depth}for {name} in "{rules.symbols}":' for depth, name in enumerate(places, 1)]
    body = [f"code = {' + '.join(places)}", f"if len(set(code)) == {rules.length}:", "    codes.append(code)"]
    return "\n".join([*lines, *("    " * (rules.length + 1) + line for line in body)])


def worst_case_example(rules: Rules) -> str:
    codes = full_field(rules).codes
    guess, first = rules.example[1], codes[0]
    second = next(code for code in codes[1:] if score(code, guess) == score(first, guess))
    third = next(code for code in reversed(codes) if score(code, guess) != score(first, guess))
    shared, other = (rules.spelled(score(code, guess)) for code in (first, third))
    call = f'worst_case([{quoted([first, second, third])}], "{guess}")'
    return f"{call}   # gives 2: two codes give {shared}, and one gives {other}"
