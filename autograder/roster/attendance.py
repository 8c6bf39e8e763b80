"""Whose row on the roster each submission is, who is on a team with them, and who has handed in nothing."""

from collections import defaultdict
from dataclasses import dataclass, field

from autograder.roster.matching import Directory, tokens
from autograder.roster.origins import Origin, safe_id
from autograder.roster.people import Person, Roster
from autograder.roster.teams import MAX_TEAM, split_names

Teams = dict[str, list[str]]  # The lines of each student's team cell.


@dataclass
class Attendance:
    """`people` is by student. `teammates` handed in nothing themselves. `problems` are for the instructor."""

    people: dict[str, Person] = field(default_factory=dict)
    teammates: list[Origin] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)

    @property
    def rows(self) -> dict[str, int]:
        return {student: person.row for student, person in self.people.items()}


def take_attendance(origins: list[Origin], teams: Teams, roster: Roster, aliases: dict[str, str]) -> Attendance:
    attendance, directory = Attendance(), Directory(roster)
    taken_rows = _match(attendance, origins, teams, directory, aliases)
    students = {origin.student for origin in origins}
    for origin in origins:
        for person in _team(attendance, origin, teams[origin.student], directory):
            if person.row not in taken_rows:
                teammate = _teammate(origin, person, students)
                taken_rows.add(person.row)
                students.add(teammate.student)
                attendance.teammates.append(teammate)
                attendance.people[teammate.student] = person
    attendance.missing = [person.label for person in roster.people if person.row not in taken_rows]
    return attendance


def _match(
    attendance: Attendance, origins: list[Origin], teams: Teams, directory: Directory, aliases: dict[str, str]
) -> set[int]:
    """Fill in each student's person. Gives the rows that are claimed, those in a tie too."""
    claims: dict[int, list[tuple[str, Person]]] = defaultdict(list)
    tied_rows: set[int] = set()
    for origin in origins:
        student = origin.student
        if aliases.get(student) == "":
            continue
        found = _candidates(origin, teams[student], directory, aliases)
        if len(found) == 1:
            claims[found[0].row].append((student, found[0]))
        elif found:
            tied_rows |= {person.row for person in found}
            labels = " or ".join(person.label for person in found)
            attendance.problems.append(f"Tie: {student} could be {labels}. Settle it under [aliases].")
        else:
            attendance.problems.append(f"Stranger: {student} is not on the roster. Name them under [aliases].")
    for rivals in claims.values():
        student, person = rivals[0]
        if len(rivals) == 1:
            attendance.people[student] = person
        else:
            students = " and ".join(student for student, _ in rivals)
            attendance.problems.append(f"Tie: {students} both fit {person.label}. Settle it under [aliases].")
    return tied_rows | set(claims)


def _candidates(origin: Origin, team: list[str], directory: Directory, aliases: dict[str, str]) -> list[Person]:
    if origin.student in aliases:
        found = directory.named(aliases[origin.student])
    else:
        found = directory.group_of(origin)[:1] or directory.find(origin)
    if not found and len(team) == 1 and not origin.platform:
        return directory.named(team[0])
    return found


def _team(attendance: Attendance, origin: Origin, lines: list[str], directory: Directory) -> list[Person]:
    if group := directory.group_of(origin):
        return group
    own = attendance.people.get(origin.student)
    if own is None:
        return []
    team = {own.row: own}
    for line in lines:
        for name in [line] if directory.named(line) else split_names(line):
            found = directory.named(name) or directory.within(name)
            if len(found) == 1:
                team[found[0].row] = found[0]
            elif own not in found:
                fits = f"who fits {len(found) or 'no'} people on the roster"
                attendance.problems.append(f"{origin.student} names the teammate '{name[:60]}', {fits}.")
    if len(team) > MAX_TEAM:
        attendance.problems.append(
            f"{origin.student} names a team of {len(team)}, over the limit of {MAX_TEAM}, so no mark was shared."
        )
        return []
    return list(team.values())


def _teammate(origin: Origin, person: Person, taken: set[str]) -> Origin:
    student = safe_id("_".join(sorted(tokens(person.name)) or person.ids[:1]))  # The same for every roster's spelling.
    while student in taken:
        student += "-team"
    note = f"Nothing was handed in under this name. The mark of {origin.student}, whose team names them, is offered."
    return Origin(
        student, person.name, ids=person.ids, submitted_at=origin.submitted_at, teammate_of=origin.student, notes=[note]
    )
