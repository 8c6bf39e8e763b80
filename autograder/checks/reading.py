"""Tolerant parsers for what a student's program prints, so that its wording is free."""

import re
from collections.abc import Iterable
from functools import lru_cache

from autograder.text import CARDINALS, ORDINALS

_NUMBER_WORDS = {word: value for words in (CARDINALS, ORDINALS) for value, word in enumerate(words)}
_DIGITS = re.compile(r"\d+")
_COUNT = r"(\d{1,2}|no|" + "|".join(CARDINALS) + ")"


def words(text: str) -> list[str]:
    """The whole words of a text, in lower case."""
    return re.findall(r"[^\W\d_]+", text.lower())


def numbers(text: str) -> list[int]:
    """The numbers in a text, whether written as 3, 3rd, 3th, three or third."""
    found = re.findall(r"\d{1,12}|[^\W\d_]+", text.lower())
    return [
        int(part) if part.isdecimal() else _NUMBER_WORDS[part]
        for part in found
        if part.isdecimal() or part in _NUMBER_WORDS
    ]


def lines(text: str) -> list[str]:
    return [stripped for line in text.splitlines() if (stripped := line.strip())]


@lru_cache(maxsize=4096)
def pattern_of(line: str) -> str:
    """A line with its numbers blanked, so that "Guess 2" and "Guess 3" are the same message."""
    return _DIGITS.sub("#", line)


def news(text: str, background: Iterable[str]) -> list[str]:
    """The lines of `text` that are in none of the `background` texts, numbers aside."""
    known = {pattern_of(line) for other in set(background) for line in lines(other)}
    return [line for line in lines(text) if pattern_of(line) not in known]


def counts(text: str, first: str, second: str) -> tuple[int, int] | None:
    """How many of two things a text reports, as in "1 cat, 2 dogs" or "Dogs: 2, Cats: 1", on one line or two."""
    text = re.sub(r"\(s\)", "s", text.lower())
    things = (first, second)
    before = [re.findall(rf"(?<![\w.]){_COUNT}[ \t'\",x]*{thing}s?\b", text) for thing in things]
    link = r"(?:[ _]count| found)?(?:[ \t'\":=>(-]|\bis\b|\bare\b)*"
    after = [re.findall(rf"\b{thing}s?{link}{_COUNT}\b", text) for thing in things]
    # In "Guess 3 cats: 1 dogs: 2" both readings fit, and the colons or the line's end decide.
    labelled = all(re.search(rf"\b{thing}s?['\"]?[ \t]*[:=]", text) for thing in things)
    labelled = labelled or bool(re.search(rf"(?m)\b({first}|{second})s? +\d+\W*$", text))
    for one, other in (after, before) if labelled else (before, after):
        if one and other:
            return _count(one[-1]), _count(other[-1])
    return None


def _count(word: str) -> int:
    return int(word) if word.isdecimal() else _NUMBER_WORDS.get(word, 0)
