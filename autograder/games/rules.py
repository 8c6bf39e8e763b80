"""The rules of a code-guessing game, and the score of a guess."""

import math
import random
import re
from collections import Counter
from dataclasses import dataclass

from autograder.text import counted

MAX_SYMBOLS = 26
MAX_LENGTH = 9
MAX_GUESSES = 99
LETTERS = "BCX"


class RulesError(ValueError):
    """Settings, or a move, that the rules do not allow. The message says why."""


@dataclass(frozen=True)
class Feedback:
    bulls: int
    cows: int
    misses: int

    def __str__(self) -> str:
        return "B" * self.bulls + "C" * self.cows + "X" * self.misses


def score(secret: str, guess: str) -> Feedback:
    """Returns the feedback on a guess. With repeats, each symbol of the secret is matched at most once."""
    exact = sum(map(str.__eq__, secret, guess))
    matched = (Counter(secret) & Counter(guess)).total()
    return Feedback(exact, matched - exact, len(secret) - matched)


@dataclass(frozen=True)
class Rules:
    """The settings of a game. A `limit` of 0 means any number of guesses. `letters` mean bull, cow and miss."""

    symbols: str
    length: int
    repeats: bool = False
    limit: int = 0
    letters: str = LETTERS

    def __post_init__(self) -> None:
        count = len(self.symbols)
        if not 2 <= count <= MAX_SYMBOLS:
            raise RulesError(f"Choose from 2 to {MAX_SYMBOLS} symbols.")
        if len(set(self.symbols)) < count:
            raise RulesError("List each symbol only once.")
        if self.symbols != tidy(self.symbols):
            raise RulesError("Symbols cannot be spaces, commas or lower-case letters.")
        if not 1 <= self.length <= MAX_LENGTH:
            raise RulesError(f"The length must be from 1 to {MAX_LENGTH}.")
        if self.length > count and not self.repeats:
            raise RulesError(f"{count} symbols can't fill {self.length} places. Add symbols, or allow repeats.")
        if not 0 <= self.limit <= MAX_GUESSES:
            raise RulesError(f"Allow from 1 to {MAX_GUESSES} guesses, or 0 for no limit.")
        if len(self.letters) != 3 or len({*filter(str.isupper, self.letters)}) != 3:
            raise RulesError("Give three different letters: for a bull, a cow and a miss.")

    @property
    def size(self) -> int:
        """How many codes there are."""
        return int(len(self.symbols) ** self.length) if self.repeats else math.perm(len(self.symbols), self.length)

    @property
    def choices(self) -> str:
        is_run = len(self.symbols) > 3 and (
            self.symbols in "0123456789" or self.symbols in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        )
        return f"{self.symbols[0]} to {self.symbols[-1]}" if is_run else ", ".join(self.symbols)

    @property
    def noun(self) -> str:
        return "digit" if self.symbols.isdigit() else "letter" if self.symbols.isalpha() else "symbol"

    def __str__(self) -> str:
        if self.repeats:
            return f"{counted(self.length, self.noun)} from {self.choices}, repeats allowed"
        return f"{counted(self.length, f'different {self.noun}')} from {self.choices}"

    def spelled(self, feedback: Feedback | str) -> str:
        """Returns feedback in this game's letters. A text must be in B, C and X."""
        return str(feedback).translate(str.maketrans(LETTERS, self.letters))

    @property
    def example(self) -> tuple[str, str]:
        """A secret and a wrong guess to explain the game with. If it can, the guess has a bull, a cow and a miss."""
        if not 3 <= self.length <= len(self.symbols):
            cycle = self.symbols * self.length
            return cycle[: self.length], cycle[1 : self.length + 1]
        first, second, third, *rest = list(self.symbols)
        spare, end = rest[: len(self.symbols) - self.length], rest[len(self.symbols) - self.length :]
        return f"{first}{third}{second}{''.join(end)}", f"{spare[0] if spare else second}{third}{first}{''.join(end)}"

    def draw(self, dice: random.Random) -> str:
        return "".join((dice.choices if self.repeats else dice.sample)(self.symbols, k=self.length))

    def read(self, text: str) -> str:
        """Returns the typed text as a code, or raises RulesError."""
        code = tidy(text)
        if stranger := next((symbol for symbol in code if symbol not in self.symbols), None):
            raise RulesError(f"{stranger} is not in this game. Use {self.choices}.")
        if len(code) != self.length:
            raise RulesError(f"A code has {counted(self.length, self.noun)}, and that has {len(code)}.")
        if not self.repeats and (twice := next((symbol for symbol in code if code.count(symbol) > 1), None)):
            raise RulesError(f"{twice} is there more than once. No {self.noun} may repeat.")
        return code


def tidy(text: str) -> str:
    """Returns the text in upper case, without separators or the invisible characters that come with emoji."""
    return "".join(symbol for symbol in text.upper() if symbol.isprintable() and symbol not in " ,\ufe0f")


def listed_symbols(text: str) -> str:
    """Returns the typed symbols, with each range such as 1-6 or A-F expanded."""

    def written_out(span: re.Match[str]) -> str:
        first, last = span[1], span[2]
        if len(first + last) > 2:
            raise RulesError(f"{first}-{last} is no range: a symbol is one character. For ten digits, write 0-9.")
        if first > last or first.isdigit() != last.isdigit():
            raise RulesError(f"{first}-{last} is no range. Write it like 0-9 or A-F.")
        return "".join(map(chr, range(ord(first), ord(last) + 1)))

    numbers = [word for word in re.split("[ ,]+", text) if word.isdigit()]
    symbols = tidy(re.sub(r"(\d+|\w)(?: *[-–] *| TO |\.{2,3})(\d+|\w)", written_out, text.upper()))
    if set(map(len, numbers)) == {1, 2}:  # In "8, 9, 10", the 10 is meant as one symbol.
        raise RulesError(f"{max(numbers, key=len)} is no symbol: a symbol is one character.")
    return symbols


PRESETS = {
    "course": Rules("123456", 4, limit=6),
    "classic": Rules("0123456789", 4),
    "mastermind": Rules("123456", 4, repeats=True, limit=10),
    "letters": Rules("ABCDEFGH", 4, limit=8),
}
