"""Looks people up on a roster. A full name beats a fragment, and evidence that conflicts is a tie."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from autograder.roster.origins import Origin
from autograder.roster.people import Person, Roster
from autograder.roster.words import Vocabulary, name_key, tokens

_SHORTEST_ID_IN_A_NAME = 4


def distinct(people: Iterable[Person]) -> list[Person]:
    return sorted({person.row: person for person in people}.values(), key=lambda person: person.row)


class Directory:
    """Each look-up gives everyone who fits: one is a match, several a tie, none a stranger."""

    def __init__(self, roster: Roster, vocabulary: Vocabulary, labels: Iterable[str] = ()) -> None:
        """`labels` are the names of the class's files and folders, which may all start alike."""
        self._platform, self._vocabulary = roster.platform, vocabulary
        self._by: dict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in roster.people:
            words = tokens(person.name)
            ids = {*person.ids, *(id.partition("@")[0] for id in person.ids)}
            keys = {("platform", person.platform_id), ("group", " ".join(tokens(person.group)))}
            keys |= {("id", id.casefold()) for id in ids} | {("id words", " ".join(tokens(id))) for id in ids}
            # Canvas runs a name together, surname first.
            keys |= {("joined", "".join(words[n:] + words[:n])) for n in range(len(words))}
            for key in keys | {("name", name_key(person.name)), *(("word", word) for word in words)}:
                if key[1]:
                    self._by[key].append(person)
        every = list(labels)
        uses = Counter(word for label in every for word in set(tokens(label)))
        self._shared = {word for word in uses if uses[word] > max(2, len(every) / 2) and not self._get("word", word)}

    def _get(self, kind: str, value: str) -> list[Person]:
        return self._by.get((kind, value), [])

    def named(self, text: str) -> list[Person]:
        """The people with just this id, address or name."""
        return self._get("id", text.casefold().strip(" #")) or self._with_name(text)

    def labelled(self, label: str) -> list[Person]:
        """For a person's label, which may come from an earlier roster with other ids or none."""
        name, bracket, id = label.removesuffix(")").rpartition(" (")
        if not bracket or not label.endswith(")"):
            return self.named(label)
        by_name = self._with_name(name)
        by_id = [
            each for each in self._get("id", id.casefold()) if not each.name or {*tokens(each.name)} & {*tokens(name)}
        ]
        return [person for person in by_id if person in by_name] or by_name or by_id

    def _with_name(self, text: str) -> list[Person]:
        return self._get("name", name_key(text)) or self._get("joined", "".join(tokens(text)))

    def alike(self, text: str) -> list[Person]:
        """Those who share a word with the text, to offer when nobody fits."""
        return distinct(person for word in tokens(text) for person in self._get("word", word))

    def group_of(self, origin: Origin) -> list[Person]:
        return self._get("group", " ".join(tokens(origin.name))) if origin.platform == "moodle" else []

    def find(self, origin: Origin) -> list[Person]:
        if not origin.platform and not origin.name:
            label = origin.ids[0] if origin.ids else origin.student
            return self.within(label) or self._with_id_alone(label)
        if origin.platform == self._platform:
            return self._on_its_own_platform(origin)
        ids = [] if origin.platform == "moodle" else origin.ids  # Its numbers mean nothing outside one assignment.
        by_id = next(filter(None, (self._get("id", id.casefold().removeprefix("#")) for id in ids)), [])
        name = origin.name or (origin.student.rpartition("_")[0] if origin.platform == "canvas" else "")
        by_name = self.named(name or origin.student) if name or not by_id else []
        agreeing = [person for person in by_id if person in by_name or {*tokens(person.name)} & {*tokens(name)}]
        return agreeing or distinct(by_id + by_name)

    def _on_its_own_platform(self, origin: Origin) -> list[Person]:
        if not origin.platform:  # A row in a table of links.
            return self.find(Origin(origin.student, origin.name, "list", origin.ids))
        people = self._get("platform", "".join(origin.ids))
        # A Moodle group's number may equal some participant's, so there the name has to agree.
        is_blind = len(tokens(origin.name)) == 1
        return [
            p for p in people if origin.platform != "moodle" or is_blind or {*tokens(p.name)} & {*tokens(origin.name)}
        ]

    def within(self, text: str) -> list[Person]:
        """The people whose whole name or id stands in a text such as "Copy of homework - Mira Okafor"."""
        words = tokens(text)[:30]
        found: dict[tuple[int, int], list[Person]] = {}
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                if people := self._called(words[start:end]):
                    found[start, end] = people
        outermost = [
            span
            for span in found
            if not any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in found)
        ]
        fits = [found[span] for span in outermost]
        # An id tells two people of one name apart.
        agreeing = [person for person in fits[0] if all(person in people for people in fits)] if fits else []
        return distinct(agreeing or (person for people in fits for person in people))

    def _called(self, words: tuple[str, ...]) -> list[Person]:
        text = " ".join(words)
        by_name = [person for person in self._with_name(text) if len(tokens(person.name)) > 1]
        return distinct(
            [*by_name, *(person for person in self._get("id words", text) if self._stands_out(words, person))]
        )

    def _stands_out(self, id: tuple[str, ...], person: Person) -> bool:
        """Whether an id is evidence even among other words. "smith" is not, since it is part of other names too."""
        text = "".join(id)
        if len(text) < _SHORTEST_ID_IN_A_NAME or not self._vocabulary.own_words(" ".join(id)):
            return False
        return not text.isalpha() or len(id) > 1 or (bool(person.name) and not self._get("word", text))

    def _with_id_alone(self, label: str) -> list[Person]:
        words = [word for word in self._vocabulary.own_words(label) if word not in self._shared]
        text = " ".join(words)
        people = self._get("id", label.casefold()) or self._get("id words", text) or self._get("name", text)
        # "smith.ipynb" may be from any Smith, though only one has that address.
        return distinct(people + self._get("word", text)) if people else []
