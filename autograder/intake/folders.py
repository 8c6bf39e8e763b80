"""Tells a folder or zip with one student's files from one with a section's."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import combinations

from autograder.intake.entries import DownloadedFile, by_part, is_zip, text_of
from autograder.platforms import read_stamps
from autograder.platforms.base import Origin, Stamp
from autograder.platforms.people import Roster
from autograder.words import Vocabulary, tokens

_EXTENSION = re.compile(r"\.(ipynb|py|zip)\b(\.(txt|json)$)?|\.[A-Za-z]\w{1,3}$", re.IGNORECASE)
_SECTION = re.compile(
    r"(?i)(section|sec|class|period|cohort|late|submissions|downloads?|students|batch|morning|afternoon|evening|"
    r"mon|tue|wed|thu|fri|(mon|tues|wednes|thurs|fri)day)[\W_]*([a-z]|\d+[a-z]?)?"
)
_MOST_OPENED = 6


def is_work(entry: DownloadedFile) -> bool:
    return entry.name.lower().endswith((".ipynb", ".py"))


def label_of(file_name: str) -> str:
    return _EXTENSION.sub("", file_name)


def stamps_in(entries: list[DownloadedFile], depth: int) -> dict[str, Stamp]:
    """Returns the stamp of each file or folder at this depth that a platform has named."""
    return read_stamps({e.parts[depth]: partial(text_of, e) if len(e.parts) == depth + 1 else None for e in entries})


@dataclass
class FolderReader:
    """Judges folders by the names in them, given what the assignment and its notebooks are called."""

    titles: list[str]  # The assignment's id and title.
    notebooks: list[str] = field(default_factory=list)
    authors: Callable[[DownloadedFile], set[str]] = lambda entry: set()  # The keys of the names inside a file.
    person: Callable[[str], int | None] = lambda label: None  # The one row of the roster that a file's name fits.
    count_listed: Callable[[Roster, list[Origin]], int] = lambda roster, origins: 0  # The senders that a table lists.
    roster: Roster | None = None
    other_assignments: list[str] = field(default_factory=list)  # The ids of the course's others.

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary([*self.titles, *self.notebooks])

    def is_assignments_name(self, name: str) -> bool:
        return "".join(tokens(name)) in {"".join(tokens(title)) for title in self.titles}

    def may_be_a_student(self, name: str) -> bool:
        """Whether a folder's name says something, and is not one for a section or a download."""
        return bool(self.vocabulary.own_words(name)) and not _SECTION.fullmatch(name)

    def without_notebook_name(self, label: str) -> str | None:
        """Returns "ana" for "ana_part1", or None unless the assignment has several notebooks and `label` names one."""
        for notebook in sorted(self.notebooks, key=len, reverse=True) if len(self.notebooks) > 1 else []:
            pattern = r"[\W_]*".join(map(re.escape, tokens(notebook)))
            rest, count = re.subn(rf"(?i){pattern}(?!\d)", "", label, count=1)
            if count:
                return rest.strip("_-. ")
        return None

    def holds_several_students(self, entries: list[DownloadedFile], depth: int, is_alone: bool) -> bool:
        """Whether a folder is a section's. `depth` is that of its children, and `is_alone` means it has no siblings."""
        name = entries[0].parts[depth - 1]
        if stamps_in(entries, depth) or (name == "submitted" and all(len(e.parts) > depth + 2 for e in entries)):
            return True
        children = {child: files for child, files in by_part(entries, depth).items() if any(map(is_work, files))}
        words = [self.vocabulary.own_words(label_of(child)) for child in children]
        telling = {tuple(each) for each in words if each and set(each).isdisjoint(tokens(name))}
        is_wrapping = len(by_part(entries, depth)) == 1 and all(len(entry.parts) > depth + 1 for entry in entries)
        if is_wrapping and self.holds_several_students(entries, depth + 1, is_alone):
            return True
        if _SECTION.fullmatch(label_of(name)) and telling:
            return True
        if len(children) < 2:
            return False
        if len({self.person(label_of(child)) for child in children} - {None}) > 1 or self._authors_differ(children):
            return True
        if self.person(label_of(name)) is not None or len(telling) < len(children):
            return False
        are_unrelated = all(set(one).isdisjoint(other) for one, other in combinations(list(telling)[:50], 2))
        has_notebooks = all(any(entry.name.endswith(".ipynb") for entry in files) for files in children.values())
        says_nothing = not self.vocabulary.own_words(label_of(name))
        return (is_alone and any(map(is_zip, entries[0].parts[:depth])) and (has_notebooks or says_nothing)) or (
            has_notebooks and (says_nothing or (are_unrelated and all(map(_looks_like_a_person, telling))))
        )

    def _authors_differ(self, children: dict[str, list[DownloadedFile]]) -> bool:
        opened = [next(filter(is_work, files)) for files in list(children.values())[:_MOST_OPENED]]
        names = [names for entry in opened if (names := self.authors(entry))]
        return any(one.isdisjoint(other) for one, other in combinations(names, 2))


def _looks_like_a_person(words: tuple[str, ...]) -> bool:
    is_name = 2 <= len(words) <= 4 and all(word.isalpha() for word in words)
    return is_name or any(re.search(r"\d{4}", word) for word in words)
