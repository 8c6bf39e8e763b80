"""Whose row on the roster each submission is, and who else it names."""

from dataclasses import dataclass, field

from autograder.roster.directory import Directory, distinct
from autograder.roster.origins import Origin
from autograder.roster.people import Person, Roster
from autograder.roster.teams import MAX_TEAM, split_names
from autograder.roster.words import Vocabulary, name_key, tokens

_MOST_OFFERED = 4


@dataclass
class Names:
    """What a notebook says of its authors. `possible` lines have no heading, and count only if they fit the roster.

    `partners` are those of the `given` lines that name somebody else than the writer.
    """

    given: list[str] = field(default_factory=list)
    possible: list[str] = field(default_factory=list)
    partners: list[str] = field(default_factory=list)

    @property
    def authors(self) -> list[str]:
        return [line for line in self.given if line not in self.partners]


def name_keys(lines: list[str]) -> set[str]:
    """A key for each way to read the lines as names. A lone word counts only if its line has no more."""
    keys = set()
    for line in lines:
        parts = [name for name in split_names(line) if len(tokens(name)) > 1]
        keys |= {name_key(name) for name in [line, *parts]}
    return keys - {""}


@dataclass
class Match:
    """One person, or else a `problem`: then `people` are all who fit, and `offered` the likeliest to ask about."""

    people: list[Person]
    problem: str = ""
    offered: list[Person] = field(default_factory=list)


class Matcher:
    def __init__(self, roster: Roster, vocabulary: Vocabulary, labels: list[str]) -> None:
        self.directory = Directory(roster, vocabulary, labels)
        self._roster, self._vocabulary = roster, vocabulary

    def match(self, origin: Origin, names: Names, decided: str | None) -> Match:
        """`decided` is whom the instructor has said that it is."""
        if decided:
            found, why = self.directory.labelled(decided), f" They are said to be '{decided}'."
        else:
            found, why = self._by_evidence(origin, names)
        if len(found) == 1:
            return Match(found)
        offered = found or self.named_in(names.authors) or self.directory.alike(origin.name or origin.student)
        if found:
            text = f"Tie: {origin.student} could be {' or '.join(person.label for person in found[:8])}.{why}"
        else:
            text = f"Stranger: {origin.student} is not on the roster.{why or why_none_can_match(origin, self._roster)}"
        return Match(found, text, offered[:_MOST_OFFERED])

    def _by_evidence(self, origin: Origin, names: Names) -> tuple[list[Person], str]:
        found = self.directory.group_of(origin)[:1] or self.directory.find(origin)
        if origin.platform or origin.name:
            return found, ""
        inside = self.named_in([*names.authors, *names.possible])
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
        """Those who are named beyond doubt, in the notebook's order."""
        fits = [people for line in lines for _, people in self._readings(line)]
        return list({people[0].row: people[0] for people in fits if len(people) == 1}.values())

    def team_of(self, origin: Origin, own: Person, names: Names) -> tuple[list[Person], list[str]]:
        """The others in a submission's team, and a sentence for each thing that is unclear about it."""
        if group := self.directory.group_of(origin):
            return [person for person in group if person is not own], []
        problems = [
            f"{origin.student} names '{name[:60]}', who fits {len(people) or 'no'} people on the roster."
            for line in names.given
            for name, people in self._readings(line)
            if len(people) != 1 and own not in people
        ]
        others = [person for person in self.named_in([*names.given, *names.possible]) if person is not own]
        if len(others) >= MAX_TEAM:
            text = (
                f"{origin.student} names a team of {len(others) + 1}, over the limit of {MAX_TEAM}. No mark is shared."
            )
            return [], [*problems, text]
        return others, problems

    def _readings(self, line: str) -> list[tuple[str, list[Person]]]:
        """Only the roster can tell "Okafor, Mira" from "Mira, Ben"."""
        names = [line] if self.directory.named(line) else split_names(line)
        readings = [(name, self.directory.named(name) or self.directory.within(name)) for name in names]
        # An id or an address may follow its name after a comma.
        return [each for n, each in enumerate(readings) if not each[1] or n == 0 or each[1] != readings[n - 1][1]]


def why_none_can_match(origin: Origin, roster: Roster) -> str:
    """A sentence, if it is the download and the roster that don't go together."""
    if origin.platform == "canvas" and origin.student.startswith("anon_"):
        return " Canvas hides who wrote what while grading is anonymous. Switch that off, and download again."
    if origin.platform == "brightspace" and not any(person.name for person in roster.people):
        return (
            " Brightspace's download gives only names, and this roster has none. Export it with first and last names."
        )
    if origin.platform == "moodle" and roster.platform != "moodle" and " " not in origin.name:
        return " Under blind marking, only Moodle's grading worksheet says who is who."
    return ""
