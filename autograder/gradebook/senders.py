"""Decides, without a roster, which attempts under one name are from one student. The order of arrival plays no part.

A platform's id settles it. A plain file's name does only if it says something about a person, and nothing else says
otherwise: two students may both hand in bulls_cows.ipynb, or alex.ipynb.
"""

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations, product, starmap
from pathlib import PurePosixPath

from autograder.gradebook.attempts import Attempt, content_of
from autograder.platforms.base import safe_id
from autograder.roster.names import name_keys
from autograder.words import Vocabulary, tokens

_ALIKE = 0.85


def group_by_sender(attempts: list[Attempt], vocabulary: Vocabulary) -> dict[str, list[Attempt]]:
    """Returns each student's attempts, by id. Students who share a file name all get longer ids."""
    by_label: dict[str, list[Attempt]] = {}
    for attempt in sorted(attempts, key=lambda attempt: (attempt.downloaded, attempt.id)):
        by_label.setdefault(attempt.origin.student.casefold(), []).append(attempt)
    students: dict[str, list[Attempt]] = {}
    taken = set(by_label)
    for _, same in sorted(by_label.items()):
        label = same[0].origin.student
        groups = [same] if len(same) == 1 else _split(same, is_telling=bool(vocabulary.own_words(label)))
        for group in groups:
            student = label if len(groups) == 1 else _unused(safe_id(f"{label}-{_difference(group[0])}"), taken)
            students[student] = group
    return students


def _split(attempts: list[Attempt], is_telling: bool) -> list[list[Attempt]]:
    def differ(one: Attempt, other: Attempt) -> bool:
        return _are_different_students(one, other, is_telling)

    links: list[Callable[[Attempt, Attempt], bool]] = [
        lambda one, other: one.path == other.path or bool(one.origin.platform and other.origin.platform),
        lambda one, other: bool(one.names.authors and other.names.authors and _names(one) & _names(other)),
        # A place that is unknown is that of work which was graded before places were kept.
        lambda one, other: one.content == other.content and (one.place == other.place or not one.download),
        lambda one, other: one.place == other.place and (is_telling or "/" in one.place),
    ]
    if is_telling and not any(differ(*two) for two in combinations(attempts, 2)):
        return [attempts]
    groups = [[attempt] for attempt in attempts]
    for link in links:
        joined: list[list[Attempt]] = []
        for group in groups:
            pairs = [(each, list(product(each, group))) for each in joined]
            fitting = [each for each, two in pairs if any(link(*p) for p in two) and not any(differ(*p) for p in two)]
            if len(fitting) == 1:
                fitting[0] += group
            else:
                joined.append(group)
        groups = joined
    return groups


def _are_different_students(one: Attempt, other: Attempt, is_telling: bool) -> bool:
    if one.origin.platform or other.origin.platform:
        return False
    if one.download == other.download and one.place != other.place:
        return True
    ours, theirs = _names(one), _names(other)
    if is_telling and ours and theirs:  # Under a name of their own, a student may spell the one inside another way.
        return not any(_are_alike(*two) for two in product(ours, theirs))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def renamed_from(attempts: list[Attempt]) -> dict[int, int]:
    """Maps the index of each attempt to that of the first earlier one which may be the same student's, if any.

    "Ana" and "Ana (1)" may be one student, unlike "Team 1" and "Team 2", unless the names inside say otherwise.
    """
    facts = [(set(tokens(each.origin.student)), _names(each)) for each in attempts]
    found = {}
    for place, (words, names) in enumerate(facts):
        for earlier, (its_words, its_names) in enumerate(facts[:place]):
            if names and its_names:
                fits = words != its_words and any(starmap(_are_alike, product(its_names, names)))
            else:
                fits = words < its_words or its_words < words
            if fits:
                found[place] = earlier
                break
    return found


def _are_alike(name: str, other: str) -> bool:
    """Whether two names may be one person's: "Ana Li" and "Anna Li" may, and "Alex Kim" and "Alex Ray" may not."""
    (words, letters), (other_words, other_letters) = _parts(name), _parts(other)
    if words <= other_words or other_words <= words:
        return True
    best_possible = 2 * len(letters & other_letters) / (len(name) + len(other))  # The ratio itself is slow.
    return best_possible >= _ALIKE and SequenceMatcher(None, name, other).ratio() >= _ALIKE


@lru_cache(maxsize=4096)
def _parts(name: str) -> tuple[set[str], set[str]]:
    """Returns a name's words and its letters. A second "a" counts as "aa", so that the set keeps repeats."""
    return set(name.split()), {letter * name[: place + 1].count(letter) for place, letter in enumerate(name)}


def _names(attempt: Attempt) -> set[str]:
    return _keys(tuple(attempt.names.authors or attempt.names.possible))


@lru_cache(maxsize=4096)
def _keys(lines: tuple[str, ...]) -> set[str]:
    return name_keys(list(lines))


def _difference(attempt: Attempt) -> str:
    """Returns a suffix for the id of a student whose file has the same name as somebody else's."""
    lines = attempt.names.authors
    return "_".join(tokens(lines[0])[:3]) if lines else PurePosixPath(attempt.path).parent.name or "earlier"


def _unused(student: str, taken: set[str]) -> str:
    numbered = (student if number == 1 else f"{student}-{number}" for number in range(1, len(taken) + 2))
    free = next(each for each in numbered if each.casefold() not in taken)
    taken.add(free.casefold())
    return free


def split_since(attempts: list[Attempt]) -> dict[str, list[Attempt]]:
    """Finds the folders that were taken for one student's and hold several. Returns their attempts, by folder id."""
    plain = [attempt for attempt in attempts if not attempt.origin.platform]
    inside: dict[str, list[Attempt]] = {}
    with_file: dict[tuple[str, str], list[Attempt]] = {}
    for attempt in plain:
        for parent in PurePosixPath(attempt.path).parents if attempt.download else []:
            inside.setdefault(str(parent), []).append(attempt)
        for file in attempt.files:
            with_file.setdefault((file.name, content_of(file)), []).append(attempt)
    split = {}
    for folder in (attempt for attempt in plain if len(attempt.files) > 1):
        contents = set(map(content_of, folder.files))
        known_by = [] if folder.download else folder.files  # Where its place is unknown, it is known by its files.
        near = inside.get(folder.path, []) + [each for one in known_by for each in with_file[one.name, content_of(one)]]
        parts = [each for each in near if set(map(content_of, each.files)) < contents]
        if len({part.origin.student for part in parts} - {folder.origin.student}) > 1:
            split[folder.id] = parts
    return split
