"""A class's similar pairs, kept in results/ID/similar.json with a digest of all that they were made from."""

import sys
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter, ValidationError

from autograder.errors import CourseError
from autograder.files import digest, write_whole
from autograder.gradebook.book import Book
from autograder.gradebook.submissions import package_fingerprint
from autograder.similarity.fingerprints import Block, blocks_in
from autograder.similarity.matching import Work, unusual_matches
from autograder.similarity.sources import blocks_at, earlier_files, given_code, graded_files, teams_in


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
class SimilarWork:
    inputs: str = ""
    pairs: list[Pair] = field(default_factory=list)
    problem: str = ""  # Why earlier work could not be compared.


_STORED = TypeAdapter(SimilarWork)


def similar_work(book: Book) -> SimilarWork:
    """Returns the class's pairs, which are worked out again only if something that they depend on has changed."""
    try:
        earlier, problem = earlier_files(book), ""
    except CourseError as error:  # It must hold up no decision or export.
        earlier, problem = {}, f"No earlier work was compared. {error}"
    teams, given = teams_in(book), given_code(book.assignment)
    counted = [each for each in book.handed_in() if not book.histories[each.student].is_ignored]
    files = {each.student: graded_files(each) for each in counted}
    dated = [(name, (status := path.stat()).st_size, status.st_mtime_ns) for name, path in earlier.items()]
    # Fingerprints are Python's own hashes, which may differ between its versions.
    inputs = digest(package_fingerprint(), sys.version, given, [(id, teams[id], files[id]) for id in files], dated)
    store = book.folder.results / "similar.json"
    with suppress(OSError, ValidationError):
        if (stored := _STORED.validate_json(store.read_bytes())).inputs == inputs:
            return replace(stored, problem=problem)
    names, pairs = [*files, *earlier], []
    listed: list[set[str]] = []
    if len(names) > 1:
        works = [Work(blocks_at([book.folder.root / each for each in files[id]]), teams[id]) for id in files]
        works += [Work(blocks_at([path]), None) for path in earlier.values()]
        for match in unusual_matches(works, [block for source in given for block in blocks_in(source)]):
            both = [names[match.first], names[match.second]]
            if (writers := {teams.get(name, name) for name in both}) in listed:
                continue  # Another copy of a team's work has this pair already.
            listed.append(writers)
            students, path = (both, None) if match.second < len(files) else (both[:1], both[1])
            pairs.append(Pair(students, path, round(match.share, 2), match.prints))
    write_whole(store, _STORED.dump_json(SimilarWork(inputs, pairs)))
    return SimilarWork(inputs, pairs, problem)


def code_of(pair: Pair, book: Book) -> list[list[Block]]:
    """Returns each side's code, without the statements that are all given."""
    paths = [[book.folder.root / each for each in graded_files(book.submission(id))] for id in pair.students]
    paths += [[earlier_files(book)[pair.earlier]]] if pair.earlier else []
    given = {each for source in given_code(book.assignment) for block in blocks_in(source) for each in block.prints}
    return [[block for block in blocks_at(side) if not given.issuperset(block.prints)] for side in paths]
