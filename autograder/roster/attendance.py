"""Places each record in the class: its row on the roster, its teammates, and how late it is."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from autograder.gradebook.folder import Placing, Record
from autograder.roster.lateness import Deadlines
from autograder.roster.matching import Directory, tokens
from autograder.roster.origins import Sender, safe_id
from autograder.roster.people import Person, Roster
from autograder.roster.teams import MAX_TEAM, split_names


@dataclass
class Attendance:
    """`rows` gives the roster's row for each student who has one. `problems` are for the instructor."""

    rows: dict[str, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


def place(
    records: dict[str, Record],
    roster: Roster | None,
    aliases: dict[str, str],
    deadlines: Deadlines,
    teammates_too: bool,
) -> Attendance:
    """Set each record's placing. With `teammates_too`, add or drop the records of teammates who handed in nothing."""
    offered = {student: records.pop(student) for student in list(records) if records[student].sender.teammate_of}
    attendance, people = Attendance(), dict[str, Person]()
    if roster:
        directory = Directory(roster)
        people, contested = _match(records, directory, aliases, attendance.problems)
        taken = contested | {person.row for person in people.values()}
        for record in list(records.values()) if teammates_too else ():
            for person in _teammates(record, people.get(record.sender.student), directory, attendance.problems):
                if person.row not in taken:
                    taken.add(person.row)
                    offer = _offer(record, person, offered, records)
                    records[offer.sender.student], people[offer.sender.student] = offer, person
        attendance.missing = [person.label for person in roster.people if person.row not in taken]
    attendance.rows = {student: person.row for student, person in people.items()}
    for student, record in records.items():
        known = people.get(student)
        lateness = deadlines.lateness(record.sender, [known.name, *known.ids] if known else [])
        record.placing = Placing(
            (known and known.name) or record.sender.name, known.ids[0] if known and known.ids else "", lateness
        )
    attendance.problems += [
        f"The extension for {key} fits no submission." for key in sorted(deadlines.unused_extensions)
    ]
    if not teammates_too:
        records.update(offered)
    return attendance


def _match(
    records: dict[str, Record], directory: Directory, aliases: dict[str, str], problems: list[str]
) -> tuple[dict[str, Person], set[int]]:
    """Each student's person, and the rows that are in a tie."""
    claims: dict[int, list[tuple[str, Person]]] = defaultdict(list)
    contested: set[int] = set()
    for student, record in records.items():
        if aliases.get(student) == "":
            continue
        found = (
            directory.named(aliases[student])
            if student in aliases
            else directory.group_of(record.sender)[:1] or directory.find(record.sender)
        )
        team = record.verdict.team if record.verdict else []
        if not found and len(team) == 1 and not record.sender.platform:
            found = directory.named(team[0])
        if len(found) == 1:
            claims[found[0].row].append((student, found[0]))
        elif found:
            contested |= {person.row for person in found}
            problems.append(
                f"Tie: {student} could be {' or '.join(person.label for person in found)}. Settle it under [aliases]."
            )
        else:
            problems.append(f"Stranger: {student} is not on the roster. Name them under [aliases].")
    for row, rivals in claims.items():
        if len(rivals) > 1:
            contested.add(row)
            students = " and ".join(student for student, _ in rivals)
            problems.append(f"Tie: {students} both fit {rivals[0][1].label}. Settle it under [aliases].")
    return dict(rivals[0] for rivals in claims.values() if len(rivals) == 1), contested


def _teammates(record: Record, own: Person | None, directory: Directory, problems: list[str]) -> list[Person]:
    if group := directory.group_of(record.sender):
        return group
    if own is None or record.verdict is None:
        return []
    team = {own.row: own}
    for line in record.verdict.team:
        for name in [line] if directory.named(line) else split_names(line):
            found = directory.named(name) or directory.within(name)
            if len(found) == 1:
                team[found[0].row] = found[0]
            elif own not in found:
                problems.append(
                    f"{record.sender.student} names the teammate '{name[:60]}', "
                    f"who fits {len(found) or 'no'} people on the roster."
                )
    if len(team) > MAX_TEAM:
        problems.append(
            f"{record.sender.student} names a team of {len(team)}, over the limit of {MAX_TEAM}, so no mark was shared."
        )
        return []
    return list(team.values())


def _offer(record: Record, person: Person, offered: dict[str, Record], records: dict[str, Record]) -> Record:
    student = safe_id("_".join(sorted(tokens(person.name)) or person.ids[:1]))  # The same for every roster's spelling.
    while student in records:
        student += "-team"
    note = (
        "Nothing was handed in under this name. "
        f"The mark of {record.sender.student}, whose team names them, is offered."
    )
    sender = Sender(
        student,
        person.name,
        ids=person.ids,
        submitted_at=record.sender.submitted_at,
        teammate_of=record.sender.student,
        notes=[note],
    )
    return replace(record, sender=sender, page_key=offered[student].page_key if student in offered else "")
