"""All of a course's grades in one table."""

from collections import Counter
from dataclasses import dataclass, field

from autograder.course.assignment import Assignment
from autograder.gradebook.doubts import Hold
from autograder.gradebook.grades import Grade
from autograder.platforms.people import Person
from autograder.reports.pages import number
from autograder.reports.tables import as_csv, as_text

Term = list[tuple[Assignment, list[Grade], list[Person], list[Person]]]  # With who is absent, and who excused.


@dataclass
class TermRow:
    id: str
    name: str
    grades: dict[str, Grade] = field(default_factory=dict)  # By assignment.
    excused: list[str] = field(default_factory=list)  # From those for which they handed in nothing.


def term_rows(term: Term) -> list[TermRow]:
    """A student's assignments are joined by their roster id, or else by the id of their submissions."""
    rows: dict[str, TermRow] = {}
    known = {(grade.student, grade.roster_id) for _, grades, _, _ in term for grade in grades if grade.roster_id}
    uses = Counter(student for student, _ in known)
    roster_ids = {student: id for student, id in known if uses[student] == 1}
    for assignment, grades, absent, excused in term:
        for person in absent:
            row = rows.setdefault(person.reference, TermRow(person.reference, person.name or person.reference))
            row.excused += [assignment.id] if person in excused else []
        has_roster = any(grade.roster_id for grade in grades)
        for grade in (grade for grade in grades if not grade.ignored):
            # Where no roster was given, what another assignment knows of the same id holds.
            id = grade.roster_id or (grade.student if has_roster else roster_ids.get(grade.student, grade.student))
            # A stranger's file may be called what another student's id is.
            id = f"{id} ({grade.student})" if id in rows and assignment.id in rows[id].grades else id
            rows.setdefault(id, TermRow(id, grade.label)).grades[assignment.id] = grade
    return sorted(rows.values(), key=lambda row: (row.name.casefold(), row.id))


def term_csv(term: Term) -> bytes:
    headings = ["id", "name"]
    for assignment, *_ in term:
        headings += [
            assignment.id,
            *(f"{assignment.id}: {name}" for name in ["status", "late penalty", *assignment.points]),
        ]
    table = [list(map(as_text, headings))]
    for row in term_rows(term):
        cells = [cell for assignment, *_ in term for cell in _cells(assignment, row)]
        table.append([as_text(row.id), as_text(row.name), *cells])
    return as_csv(table)


def _cells(assignment: Assignment, row: TermRow) -> list[str]:
    grade, absence = row.grades.get(assignment.id), "excused" if assignment.id in row.excused else "nothing handed in"
    if grade is None or grade.excused or grade.status == "unreadable":
        status = absence if grade is None else "excused" if grade.excused else grade.status
        return ["", status, "", *("" for _ in assignment.points)]
    steps = ["" if step.is_open and not step.score else number(step.score) for step in grade.steps.values()]
    is_settled = grade.is_final and all(doubt.holds is Hold.NEVER for doubt in grade.doubts)
    return [number(grade.score), "final" if is_settled else "not final", number(grade.penalty), *steps]
