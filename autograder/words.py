"""The words of names and of file names, and which of them say anything about a person."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_ABOUT_FILES = """
copy copia copie kopie of de von van the and my new old final last latest draft backup blank notes test version v
untitled main notebook file ipynb py colab jupyter python code work homework hw lab assignment assign ps pset problem
project exercise ex task part week submission submit submitted resubmission resubmit solution solutions answer answers
fixed updated corrected completed done late game
""".split()  # noqa: SIM905
_LONGEST_COUNTER = 3


@lru_cache(maxsize=20_000)
def tokens(text: str) -> tuple[str, ...]:
    """Returns the words of a name, without accents, case or punctuation."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return tuple(re.findall(r"[^\W_]+", re.sub(r"['’]", "", plain)))


def name_key(name: str) -> str:
    """Returns a key that is the same for "Núñez, José" and "jose nunez"."""
    return " ".join(sorted(tokens(name)))


def share_a_word(name: str, other: str) -> bool:
    return not set(tokens(name)).isdisjoint(tokens(other))


class Vocabulary:
    """The words that any student might put in a file's name."""

    def __init__(self, titles: Iterable[str]) -> None:
        """`titles` are the assignment's id, its title and its notebooks' names."""
        words = [tokens(title) for title in titles]
        self._common = {*_ABOUT_FILES, *(word for title in words for word in title), *map("".join, words)}

    def own_words(self, label: str) -> list[str]:
        """Returns the words that may say whose file it is: none in "Copy of lab1 (2)", two in "lab1 - Ana Li"."""
        words = tokens(label)
        if len(words) == 1 and words[0].isdecimal():  # A number alone is a student's.
            return list(words)
        return [word for word in words if not self._is_common(word)]

    def _is_common(self, word: str) -> bool:
        stem = word.rstrip("0123456789")
        is_counted = len(word) - len(stem) <= _LONGEST_COUNTER and (not stem or stem in self._common)
        return word in self._common or is_counted
