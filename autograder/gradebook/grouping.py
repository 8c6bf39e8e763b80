"""Decides, without a roster, which attempts under one name are from one student. The order of arrival plays no part.

A platform's id settles it. A plain file's name does only if it says something about a person, and nothing else says
otherwise: two students may both hand in bulls_cows.ipynb, or alex.ipynb.
"""

from collections.abc import Callable
from itertools import combinations, product
from pathlib import PurePosixPath

from autograder.gradebook.attempts import Attempt, content_of
from autograder.roster.attendance import name_keys
from autograder.roster.origins import safe_id
from autograder.roster.words import Vocabulary, tokens

Group = list[Attempt]


def group_by_sender(attempts: list[Attempt], vocabulary: Vocabulary) -> dict[str, Group]:
    """By student id. Where a name is shared, nobody keeps it, so that what was said of it cannot reach another."""
    by_label: dict[str, Group] = {}
    for attempt in sorted(attempts, key=lambda attempt: (attempt.downloaded, attempt.id)):
        by_label.setdefault(attempt.origin.student.casefold(), []).append(attempt)
    students: dict[str, Group] = {}
    taken = set(by_label)
    for _, same in sorted(by_label.items()):
        label = same[0].origin.student
        groups = [same] if len(same) == 1 else _split(same, is_telling=bool(vocabulary.own_words(label)))
        for group in groups:
            student = label if len(groups) == 1 else _unused(safe_id(f"{label}-{_difference(group[0])}"), taken)
            students[student] = group
    return students


def _split(attempts: Group, is_telling: bool) -> list[Group]:
    def differ(one: Attempt, other: Attempt) -> bool:
        return _are_different_students(one, other, is_telling)

    links: list[Callable[[Attempt, Attempt], bool]] = [
        lambda one, other: one.path == other.path or bool(one.origin.platform and other.origin.platform),
        lambda one, other: not name_keys(one.names.authors).isdisjoint(name_keys(other.names.authors)),
        # A place that is unknown is that of work which was graded before places were kept.
        lambda one, other: one.content == other.content and (one.place == other.place or not one.download),
        lambda one, other: one.place == other.place and (is_telling or "/" in one.place),
    ]
    if is_telling and not any(differ(*two) for two in combinations(attempts, 2)):
        return [attempts]
    groups = [[attempt] for attempt in attempts]
    for link in links:
        joined: list[Group] = []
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
    if is_telling:  # Under a name of their own, a student may spell the one inside another way.
        ours, theirs = set(tokens(" ".join(ours))), set(tokens(" ".join(theirs)))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _names(attempt: Attempt) -> set[str]:
    return name_keys(attempt.names.authors or attempt.names.possible)


def _difference(attempt: Attempt) -> str:
    """What tells a student from others whose files are called the same."""
    lines = attempt.names.authors
    return "_".join(tokens(lines[0])[:3]) if lines else PurePosixPath(attempt.path).parent.name or "earlier"


def _unused(student: str, taken: set[str]) -> str:
    numbered = (student if number == 1 else f"{student}-{number}" for number in range(1, len(taken) + 2))
    free = next(each for each in numbered if each.casefold() not in taken)
    taken.add(free.casefold())
    return free


def split_since(attempts: list[Attempt]) -> dict[str, list[Attempt]]:
    """Folders that were taken for one student's, by id, each with the attempts that it has since been found to hold."""
    plain = [attempt for attempt in attempts if not attempt.origin.platform]
    by_content: dict[str, list[Attempt]] = {}
    for attempt in plain:
        for file in (file for file in attempt.files if file.copy):
            by_content.setdefault(content_of(file), []).append(attempt)
    split = {}
    for folder in (attempt for attempt in plain if len(attempt.files) > 1):
        names = {file.name for file in folder.files}
        parts = {
            other.id: other
            for file in folder.files
            for other in by_content.get(content_of(file), [])
            if (other.path.startswith(f"{folder.path}/") if folder.download else {f.name for f in other.files} < names)
        }
        if len({part.origin.student for part in parts.values()} - {folder.origin.student}) > 1:
            split[folder.id] = list(parts.values())
    return split
