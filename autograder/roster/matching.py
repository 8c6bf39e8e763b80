"""Matches submissions and named teammates to a roster: by id before name, and never by a guess."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from autograder.roster.origins import Origin
from autograder.roster.people import Person, Roster

_SHORTEST_ID_IN_A_NAME = 4


def tokens(text: str) -> list[str]:
    """The words of a name, without accents, case or punctuation."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", re.sub(r"['’]", "", plain))


class Directory:
    """Each look-up gives everyone who fits: one is a match, several a tie, none a stranger."""

    def __init__(self, roster: Roster) -> None:
        self._platform = roster.platform
        self._by: dict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in roster.people:
            words = tokens(person.name)
            ids = {*person.ids, *(id.partition("@")[0] for id in person.ids)}
            keys = {("platform", person.platform_id), ("group", " ".join(tokens(person.group)))}
            keys |= {("id", id.casefold()) for id in ids} | {("id words", " ".join(tokens(id))) for id in ids}
            # Canvas runs a name together, surname first.
            keys |= {("joined", "".join(words[n:] + words[:n])) for n in range(len(words))}
            for key in keys | {("name", " ".join(sorted(words)))}:
                if key[1]:
                    self._by[key].append(person)

    def _get(self, kind: str, value: str) -> list[Person]:
        return self._by.get((kind, value), [])

    def named(self, text: str) -> list[Person]:
        """The people with just this id, address or name."""
        words = tokens(text)
        return (
            self._get("id", text.casefold().strip(" #"))
            or self._get("name", " ".join(sorted(words)))
            or self._get("joined", "".join(words))
        )

    def group_of(self, origin: Origin) -> list[Person]:
        return self._get("group", " ".join(tokens(origin.name))) if origin.platform == "moodle" else []

    def find(self, origin: Origin) -> list[Person]:
        if origin.platform and origin.platform == self._platform:
            people = self._get("platform", "".join(origin.ids))
            # A Moodle group's number may equal some participant's, so there the name has to agree.
            is_blind = len(tokens(origin.name)) == 1
            return [
                p
                for p in people
                if origin.platform != "moodle" or is_blind or {*tokens(p.name)} & {*tokens(origin.name)}
            ]
        return next(filter(None, self._candidates(origin)), [])

    def _candidates(self, origin: Origin) -> Iterator[list[Person]]:
        if origin.platform != "moodle":  # Its numbers mean nothing outside one assignment.
            yield from (self._get("id", id.casefold().removeprefix("#")) for id in origin.ids)
        if origin.platform:
            yield self.named(origin.name or origin.student.rpartition("_")[0] or origin.student)
            return
        yield self.named(origin.name or origin.student)
        yield self.within(origin.name or origin.student)

    def within(self, text: str) -> list[Person]:
        """The people whose whole id or name stands in a text such as "Copy of homework - Mira Okafor"."""
        words = tokens(text)[:30]
        runs = [words[start:end] for start in range(len(words)) for end in range(start + 1, len(words) + 1)]
        by_id = [
            p
            for run in runs
            if len("".join(run)) >= _SHORTEST_ID_IN_A_NAME
            for p in self._get("id words", " ".join(run))
        ]
        by_name = [p for run in runs if len(run) > 1 for p in self._get("name", " ".join(sorted(run)))]
        return list({person.row: person for person in by_id or by_name}.values())
