"""Matches a submission to its owner and teammates on a roster. A full name beats a fragment; a conflict is a tie."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.platforms import platform_of
from autograder.platforms.base import Origin
from autograder.platforms.people import Person, Roster
from autograder.roster.names import Names, split_names
from autograder.words import Vocabulary, name_key, share_a_word, tokens

_MAX_TEAM = 3
_SHORTEST_ID_IN_A_NAME = 4
_MOST_OFFERED = 4


def distinct(people: Iterable[Person]) -> list[Person]:
    return sorted({person.row: person for person in people}.values(), key=lambda person: person.row)


class Directory:
    """An index of a roster. A look-up returns everyone who fits: one is a match, several a tie, none a stranger."""

    def __init__(self, roster: Roster, vocabulary: Vocabulary, labels: Iterable[str] = ()) -> None:
        """`labels` are the names of the class's files and folders, which may all start alike."""
        self._platform, self._vocabulary = roster.platform, vocabulary
        self._by: dict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in roster.people:
            words = tokens(person.name)
            ids = {*person.ids, *(id.partition("@")[0] for id in person.ids)}
            keys = {("platform", person.platform_id), ("group", " ".join(tokens(person.group)))}
            keys |= {("id", id.casefold()) for id in ids} | {("id words", " ".join(tokens(id))) for id in ids}
            # A file's name may run a name together, starting with any of its words.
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
        """Returns the people with exactly this id, address or name."""
        return self._get("id", text.casefold().strip(" #")) or self._with_name(text)

    def labelled(self, label: str) -> list[Person]:
        """Returns the people who fit a `Person.label`, which may come from an earlier roster with other ids or none."""
        name, bracket, id = label.removesuffix(")").rpartition(" (")
        if not bracket or not label.endswith(")"):
            return self.named(label)
        by_name = self._with_name(name)
        by_id = [each for each in self._get("id", id.casefold()) if not each.name or share_a_word(each.name, name)]
        return [person for person in by_id if person in by_name] or by_name or by_id

    def _with_name(self, text: str) -> list[Person]:
        return self._get("name", name_key(text)) or self._get("joined", "".join(tokens(text)))

    def alike(self, text: str) -> list[Person]:
        """Returns the people who share a word with the text, to suggest when nobody fits."""
        return distinct(person for word in tokens(text) for person in self._get("word", word))

    def group_of(self, origin: Origin) -> list[Person]:
        """Returns the members of the group that a submission is named for."""
        return self._get("group", " ".join(tokens(platform_of(origin).group_name(origin))))

    def find(self, origin: Origin) -> list[Person]:
        """Returns the people who fit what the download says of a submission's sender."""
        if not origin.platform and not origin.name:
            label = origin.ids[0] if origin.ids else origin.student
            return self.within(label) or self._with_id_alone(label)
        platform = platform_of(origin)
        if origin.platform and origin.platform == self._platform:
            return [each for each in self._get("platform", "".join(origin.ids)) if platform.is_owner(each, origin)]
        ids, name = platform.ids_and_name(origin)
        by_id = next(filter(None, (self._get("id", id.casefold().removeprefix("#")) for id in ids)), [])
        by_name = self.named(name or origin.student) if name or not by_id else []
        agreeing = [person for person in by_id if person in by_name or share_a_word(person.name, name)]
        return agreeing or distinct(by_id + by_name)

    def within(self, text: str) -> list[Person]:
        """Returns the people whose whole name or id stands in a text such as "Copy of homework - Mira Okafor"."""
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


@dataclass
class RosterMatch:
    """One person, or else a `problem`: then `people` are all who fit, and `offered` the likeliest to ask about."""

    people: list[Person]
    problem: str = ""
    offered: list[Person] = field(default_factory=list)


class Matcher:
    def __init__(self, roster: Roster, vocabulary: Vocabulary, labels: list[str]) -> None:
        self.directory = Directory(roster, vocabulary, labels)
        self._roster, self._vocabulary = roster, vocabulary

    def match(self, origin: Origin, names: Names, decided: str | None) -> RosterMatch:
        """Returns whose a submission is. `decided` is the owner that the instructor has named, if any."""
        if decided:
            found, why = self.directory.labelled(decided), f" They are said to be '{decided}'."
        else:
            found, why = self._by_evidence(origin, names)
        if len(found) == 1:
            return RosterMatch(found)
        offered = found or self.named_in(names.authors) or self.directory.alike(origin.name or origin.student)
        if found:
            text = f"Tie: {origin.student} could be {' or '.join(person.label for person in found[:8])}.{why}"
        else:
            text = f"Stranger: {origin.student} is not on the roster.{why or why_none_can_match(origin, self._roster)}"
        return RosterMatch(found, text, offered[:_MOST_OFFERED])

    def _by_evidence(self, origin: Origin, names: Names) -> tuple[list[Person], str]:
        found = self.directory.group_of(origin)[:1] or self.directory.find(origin)
        if origin.platform or origin.name:
            return found, ""
        inside = self.named_in([*names.authors, *self._confirmed(names, with_partners=False)])
        is_alone = len(inside) == 1 and sum(len(self._readings(line)) for line in names.authors) <= 1
        if agreeing := [person for person in found if person in inside]:
            return agreeing, ""
        if found and is_alone:
            return distinct(found + inside), " The file's name and the name inside it differ."
        words = self._vocabulary.own_words(origin.student)
        may_be_a_name = len(words) > 1 and all(map(str.isalpha, words))
        if (
            not found
            and inside
            and may_be_a_name
            and not {*words} <= {word for each in inside for word in tokens(each.name)}
        ):
            named = " and ".join(person.label for person in inside[:4])
            return [], f" It names {named} inside, but its file's name may be another person's."
        says_nothing = not words
        # Whichever of a team is taken to have handed it in, the others are offered its mark.
        return (inside[:1] if not found and (is_alone or says_nothing) else found), ""

    def named_in(self, lines: list[str]) -> list[Person]:
        """Returns the people whom the lines name unambiguously, in the notebook's order."""
        fits = [people for line in lines for _, people in self._readings(line)]
        return list({people[0].row: people[0] for people in fits if len(people) == 1}.values())

    def team_of(self, origin: Origin, own: Person, names: Names) -> tuple[list[Person], list[str]]:
        """Returns the others in a submission's team, and a sentence for each thing that is unclear about it."""
        if group := self.directory.group_of(origin):
            return [person for person in group if person is not own], []
        problems = [
            f"{origin.student} names '{name[:60]}', who fits {len(people) or 'no'} people on the roster."
            for line in names.given
            for name, people in self._readings(line)
            if len(people) != 1 and own not in people
        ]
        lines = [*names.given, *self._confirmed(names, with_partners=True)]
        others = [person for person in self.named_in(lines) if person is not own]
        if len(others) >= _MAX_TEAM:
            text = (
                f"{origin.student} names a team of {len(others) + 1}, over the limit of {_MAX_TEAM}. No mark is shared."
            )
            return [], [*problems, text]
        return others, problems

    def _confirmed(self, names: Names, with_partners: bool) -> list[str]:
        """Returns the candidates that are a person's name or id, and nothing else: not "Ben Ito Was Here"."""
        confirmed = []
        for line in (line for line in names.candidates if with_partners or line not in names.partners):
            readings = self._readings(line)
            fits = [name for name, people in readings if people and _says_no_more(name, people[0])]
            # In "Rock, Paper, Scissors", one word that is somebody's username is chance.
            confirmed += [name for name in fits if len(fits) == len(readings) or not name.isalpha()]
        return confirmed if names.candidates else names.possible  # Older journals have no candidates.

    def _readings(self, line: str) -> list[tuple[str, list[Person]]]:
        """Splits a line into names, each with the people who fit. "Okafor, Mira" is one name if the roster has it."""
        names = [line] if self.directory.named(line) else split_names(line)
        readings = [(name, self.directory.named(name) or self.directory.within(name)) for name in names]
        # An id or an address may follow its name after a comma.
        return [each for n, each in enumerate(readings) if not each[1] or n == 0 or each[1] != readings[n - 1][1]]


def _says_no_more(text: str, person: Person) -> bool:
    """Whether a text has no words but a person's name and ids, initials, numbers and addresses."""
    known = tokens(" ".join([person.name, *person.ids, *(word for word in text.split() if "@" in word)]))
    rest = [word for word in tokens(text) if word not in known and len(word) > 1 and word.isalpha()]
    return not rest or "".join(tokens(text)) == "".join(tokens(person.name))


def why_none_can_match(origin: Origin, roster: Roster) -> str:
    """Returns a sentence to append, with its leading space, if the download and the roster cannot go together."""
    return f" {platform_of(origin).why_unmatched(origin, roster)}".rstrip()
