"""Reads feedback and codes from what a game prints."""

import re
from collections.abc import Callable
from functools import lru_cache

from autograder.checks import Run, reading
from autograder.games.claims import counts_in
from autograder.games.rules import Feedback

from .game_rules import RULES

Reader = Callable[[str], str]  # Gives the feedback in a reply, in the rules' letters, or "".

_ONE, _MORE, _LETTER = f"[{RULES.letters}]", RULES.length - 1, r"[^\W\d_]"
_LETTERS = re.compile(
    rf"(?<![A-Z]){_ONE}{{{RULES.length}}}(?!{_LETTER})"  # as asked for
    rf"|(?<!{_LETTER})(?<!')(?:{_ONE.lower()}{{{RULES.length}}}|{_ONE}{{2,27}})(?!{_LETTER})"  # small, or too long
    rf"|(?<!{_LETTER}){_ONE}(?:[ ,'\"|-]{{1,4}}{_ONE}){{{_MORE}}}(?!{_LETTER})"  # spaced out, or as a list
)
_CODE = re.compile(rf"(?<!\d)\d(\W{{0,4}})(?:\d\1){{{_MORE - 1}}}\d(?!\d)")
_LIST = re.compile(r"\[(?:'?\d'?, )+'?\d'?\]")


@lru_cache(maxsize=4096)
def letters_in(text: str) -> tuple[str, ...]:
    found = _LETTERS.findall(text)
    return tuple("".join(filter(str.isalpha, each.upper())) for each in found)


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def odd_lists(text: str) -> list[str]:
    """Returns the lists of digits that are too short or too long for a code."""
    return [each for each in _LIST.findall(text) if len(_digits(each)) != RULES.length]


def codes_in(text: str) -> list[str]:
    text = re.sub(r"np\.\w+\((\W?\d\W?)\)", r"\1", text)
    for each in odd_lists(text):
        text = text.replace(each, "")
    return [_digits(match[0]) for match in _CODE.finditer(text)]


@lru_cache(maxsize=4096)
def wording(text: str) -> str:
    """A reply without its feedback letters, so that two replies can be compared as messages."""
    return _LETTERS.sub("#", text)


def readers(runs: list[Run]) -> list[Reader]:
    """The ways that a game may show its feedback. Letters that stand in every reply are a legend."""
    found = [letters_in(run.reply(turn)) for run in runs[:6] for turn in range(len(run.typed) - 1)]
    legend = set(found[0]).intersection(*found) if found and all(len(each) > 1 for each in found) else set()

    def letters_at(index: int) -> Reader:
        def read(text: str) -> str:
            letters = list(letters_in(text))
            for example in legend.intersection(letters):
                if len(letters) > 1:
                    letters.remove(example)
            # A course's letters may spell a short word too.
            letters = [each for each in letters if len(each) >= RULES.length] or letters
            return letters[index] if letters else ""

        return read

    def from_counts(text: str) -> str:
        bulls, cows = counts_in(text) or reading.counts(text, *RULES.letters[:2].lower()) or (0, -1)
        return "" if cows < 0 else RULES.spelled(Feedback(bulls, cows, RULES.length - bulls - cows))[: RULES.length]

    return [letters_at(-1), letters_at(0), from_counts]
