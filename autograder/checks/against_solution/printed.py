"""Compares what a program prints with what varies in the solution's output, so that the wording is free."""

import re
from collections import Counter
from dataclasses import dataclass

from autograder.checks.against_solution.seals import Difference, rounded, seal
from autograder.checks.reading import pattern_of, words

_TOKEN = re.compile(r"(?:(?<![\w)])-)?(?:(?<![\d,])\d{1,3}(?:,\d{3})+(?![\d,])|\d+)(?:\.\d+)?(?:e-?\d\d?\b)?|[^\W\d_]+")
_MOST_EXTRA = 2  # Numbers that may be printed beside a result and the inputs.
WRONG_WORDS = Difference("The words that your code prints are not the ones that belong here.", "wrong-output")
_OTHER_WORDS = Difference(
    "Your code prints other words than your instructor's does. If they mean the same, your instructor can accept them.",
    "other-wording",
    "other wording",
)
_NOTHING = "Your code prints nothing here. Use `print` to show the result."
NUMBER, WORDING, DATA = "n", "w", "d"  # Each sealed token starts with its kind.


def tokens_in(text: str) -> list[str]:
    """Returns the words, and the numbers as `rounded` writes them. A line that ends in a colon is only a heading."""
    found = _TOKEN.findall(re.sub(r"(?m)^.*:[ \t]*\n(?=\s*\S)", "", text))
    found = found or [line.rstrip() for line in text.splitlines() if line.strip()]  # A picture, line by line.
    return [rounded(float(each.replace(",", ""))) if _fits_a_float(each) else each for each in found]


def _fits_a_float(token: str) -> bool:
    """Whether it is a number whose whole part a float holds exactly."""
    return is_number(token) and len(token.partition(".")[0]) < 15


def is_number(token: str) -> bool:
    return token[-1].isdecimal()


def without_echo(tokens: list[str], given: list[str]) -> list[str]:
    """Returns the tokens without those that only repeat all that was `given`, as in "3 and 4 make 7"."""
    echo = Counter(given)
    if not given or echo - Counter(tokens) or len(tokens) == len(given):
        return tokens
    kept = []
    for token in tokens:
        echo[token] -= 1
        kept += [token] if echo[token] < 0 else []
    return kept


@dataclass
class Printed:
    """What one run must print. All its tokens are sealed.

    `words` are all that count in any run. If `is_listing`, no other number may be printed. If `is_worded`, the task
    gives the wording. With `is_last_screen`, only what follows the last prompt counts.
    """

    tokens: list[str]
    words: list[str]
    is_listing: bool = False
    is_worded: bool = False
    is_last_screen: bool = False

    def sealed(self, tokens: list[str]) -> list[tuple[str, str]]:
        """Returns each of the tokens that counts, after its seal."""
        known = set(self.words)
        found = []
        for token in tokens:
            seals = [NUMBER + seal(token)] if is_number(token) else []
            seals += [each for each in (WORDING + seal(token.lower()), DATA + seal(token)) if each in known]
            found += [(each, token) for each in seals[:1]]
        return found

    def difference(self, text: str, given: list[str]) -> Difference | None:
        every = self.sealed(tokens_in(text))
        echo = self.sealed(given)
        own = self.sealed(without_echo([token for _, token in every], [token for _, token in echo]))
        # Where the result is one of several inputs, as for the largest, repeating them all must not pass.
        is_an_input = len(echo) > 1 and not Counter(self.tokens) - Counter(each for each, _ in echo)
        # Two lines of one pattern are two results, of which one is wrong.
        patterns = [pattern_of(line) for line in text.splitlines() if re.search(r"\d", line)]
        allows_more = not self.is_listing and len(set(patterns)) == len(patterns)
        room = _MOST_EXTRA + (0 if is_an_input else len(echo))
        for kinds in (NUMBER + WORDING + DATA, NUMBER + DATA):
            wanted = [each for each in self.tokens if each[0] in kinds]
            in_all, in_own = ([each for each, _ in got if each[0] in kinds] for got in (every, own))
            is_among_others = allows_more and _is_among(wanted, in_own if is_an_input else in_all, room)
            if wanted in (in_all, in_own) or is_among_others:
                if WORDING in kinds:
                    return None
                if not text.strip():
                    return Difference(_NOTHING, "wrong-output", "" if self.is_worded else "other wording")
                return WRONG_WORDS if self.is_worded else _OTHER_WORDS
        if allows_more and len(self.tokens) > 1 and _is_among(sorted(self.tokens), sorted(a for a, _ in every), room):
            return Difference("Your code prints the right results, but in another order.", "wrong-order", "their order")
        if not text.strip():
            return Difference(_NOTHING, "prints-nothing")
        if " " in text and not any(map(str.isalnum, text)) and not self.difference(text.replace(" ", ""), given):
            return Difference("Your picture is right, except that it has spaces in it.", "extra-spaces", "the spaces")
        return Difference(self._where(every), "wrong-output")

    def _where(self, got: list[tuple[str, str]]) -> str:
        wanted = [each for each in self.tokens if each[0] != WORDING or self.is_worded]
        got = [each for each in got if each[0][0] != WORDING or self.is_worded]
        for place, (sealed, token) in enumerate(got if self.is_listing else []):
            if wanted[place : place + 1] != [sealed]:
                shown = f"{float(token):g}" if is_number(token) else token
                return (
                    f"What your code prints {'starts right, but first goes' if place else 'goes'} wrong at `{shown}`."
                )
        if self.is_listing and got:
            return "What your code prints starts right, but stops too soon."
        return "The result that your code prints is not the right one. Your own wording around it is fine."


def in_quoted_lines(quoted: dict[str, bool], text: str) -> Difference | None:
    """Finds a line of the task's that is missing, repeated or too early. It waits, as the task may only suggest it."""
    for line, is_last in quoted.items():
        phrase = r"[\W_]+".join(words(line))
        # Its words may also stand in other lines, so they are sought there only if it has no line of its own.
        after = re.split(rf"(?im)^[^\w\n]*{phrase}[^\w\n]*$", text)[1:] or re.split(rf"(?i)\b{phrase}\b", text)[1:]
        if len(after) != 1 or (is_last and re.search(r"\d", after[0])):
            message = f"Your code should print `{line}` once{', at the end' if is_last else ''}."
            return Difference(message, "wrong-output", f"printing {line!r}")
    return None


def _is_among(wanted: list[str], got: list[str], room: int) -> bool:
    """Whether the wanted tokens are there in order, among at most `room` others, none of them wording that counts."""
    remaining, extra = iter(got), Counter(got) - Counter(wanted)
    is_there = all(each in remaining for each in wanted)
    return is_there and extra.total() <= room and all(each[0] != WORDING for each in extra)
