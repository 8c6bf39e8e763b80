"""A class's similar pairs, kept in results/ID/similar.json with a digest of all that they were made from."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter, ValidationError

from autograder.errors import CourseError
from autograder.files import digest, write_whole
from autograder.gradebook.book import Book
from autograder.gradebook.submissions import size_and_date
from autograder.similarity.fingerprints import Block, given_prints
from autograder.similarity.matching import Work, unusual_matches
from autograder.similarity.sources import blocks_at, earlier_files, given_code, graded_files, teams_in
from autograder.versions import package_fingerprint


@dataclass(frozen=True)
class Pair:
    """Two students, or one and the path of some `earlier` work. `share` and `prints` are as in a `Match`."""

    students: list[str]
    earlier: str | None
    share: float
    prints: list[int]

    @property
    def id(self) -> str:
        """A name for the pair's page, which gives no student away."""
        return digest(self.students, self.earlier)


@dataclass(frozen=True)
class _StoredPairs:
    inputs: str
    pairs: list[Pair]


_STORED = TypeAdapter(_StoredPairs)


@dataclass(frozen=True)
class Comparison:
    """All that a class's pairs depend on, as plain data for any process. `teams` has the students, in order.

    `files` has theirs, and after them each file of earlier work by its name.
    """

    folder: Path  # Where the pairs and the fingerprints are kept.
    teams: dict[str, str]
    files: list[tuple[str, list[str]]]
    given: list[str]
    problem: str  # Why earlier work could not be compared.

    @classmethod
    def of(cls, book: Book) -> Self:
        try:
            earlier, problem = earlier_files(book), ""
        except CourseError as error:  # It must hold up no decision or export.
            earlier, problem = {}, f"No earlier work was compared. {error}"
        counted = [each for each in book.handed_in() if not book.histories[each.student].is_ignored]
        files = [(each.student, graded_files(each, book)) for each in counted]
        files += [(name, [str(path)]) for name, path in earlier.items()]
        teams = teams_in(book)
        own_teams = {each.student: teams[each.student] for each in counted}
        return cls(book.folder.results, own_teams, files, given_code(book.assignment), problem)

    def pairs(self) -> list[Pair]:
        """Returns the pairs, which are worked out again only if something that they depend on has changed."""
        if self.stored_pairs is not None:
            return self.stored_pairs
        pairs = list(self._compare(self._works())) if len(self.files) > 1 else []
        write_whole(self.folder / "similar.json", _STORED.dump_json(_StoredPairs(self._inputs, pairs)))
        return pairs

    @cached_property
    def stored_pairs(self) -> list[Pair] | None:
        """The pairs of an earlier run, or None if they are stale."""
        with suppress(OSError, ValidationError):
            stored = _STORED.validate_json((self.folder / "similar.json").read_bytes())
            return stored.pairs if stored.inputs == self._inputs else None
        return None

    @cached_property
    def _inputs(self) -> str:
        return digest(self.given, self.teams, [name for name, _ in self.files], self._keys)

    @cached_property
    def _keys(self) -> list[str]:
        return [self._key_of(paths) for _, paths in self.files]

    def _key_of(self, paths: list[str]) -> str:
        """A hash of all that a work's fingerprints depend on. They are Python's own hashes, so its version counts."""
        names = [path.removeprefix(str(self.folder.parent.parent)) for path in paths]  # The folder may move.
        return digest(package_fingerprint(), sys.version, names, list(map(size_and_date, paths)))

    def _works(self) -> list[Work]:
        """Reads only the files whose fingerprints are not in fingerprints.json."""
        store, adapter = self.folder / "fingerprints.json", TypeAdapter(dict[str, tuple[list[int], list[int]]])
        keys, known, works = self._keys, {}, []
        with suppress(OSError, ValidationError):
            known = adapter.validate_json(store.read_bytes())
        # Earlier work comes last, and has no team.
        for key, (_, paths), team in zip_longest(keys, self.files, self.teams.values()):
            works.append(Work(*known[key], team) if key in known else Work.of(blocks_at(paths), team))
        if not known.keys() >= set(keys):
            write_whole(
                store, adapter.dump_json({key: (w.prints, w.contexts) for key, w in zip(keys, works, strict=True)})
            )
        return works

    def _compare(self, works: list[Work]) -> Iterator[Pair]:
        listed: list[set[str]] = []
        for match in unusual_matches(works, given_prints(self.given)):
            both = [self.files[match.first][0], self.files[match.second][0]]
            # Another copy of a team's work may have this pair already.
            if (writers := {self.teams.get(name, name) for name in both}) not in listed:
                listed.append(writers)
                students, path = (both, None) if match.second < len(self.teams) else (both[:1], both[1])
                yield Pair(students, path, round(match.share, 2), match.prints)


def code_of(pair: Pair, book: Book) -> list[list[Block]]:
    """Returns each side's code, without the statements that are all given."""
    paths = [graded_files(book.submission(id), book) for id in pair.students]
    paths += [[str(earlier_files(book)[pair.earlier])]] if pair.earlier else []
    given = given_prints(given_code(book.assignment))
    return [[block for block in blocks_at(side) if not given.issuperset(block.prints)] for side in paths]
