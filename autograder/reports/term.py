"""All of a course's grades in one table."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from autograder.course.assignment import Assignment
from autograder.gradebook.doubts import Hold
from autograder.gradebook.grades import Grade, points_on_offer
from autograder.platforms.people import Person
from autograder.reports.pages import number
from autograder.reports.tables import as_csv, as_text


@dataclass
class GradedAssignment:
    """`excused` are among the `absent`, and `weight` is the one in course.toml, if any."""

    assignment: Assignment
    grades: list[Grade]
    absent: list[Person]
    excused: list[Person]
    weight: float | None = None

    @cached_property
    def max_score(self) -> float:
        return points_on_offer(self.assignment, self.grades)


Term = list[GradedAssignment]


@dataclass
class TermRow:
    id: str
    name: str
    grades: dict[str, Grade] = field(default_factory=dict)  # By assignment.
    excused: list[str] = field(default_factory=list)  # From those for which they handed in nothing.
    total: float | None = None  # A percentage, or None if no assignment counts for them.

    @property
    def is_final(self) -> bool:
        return all(grade.excused or _is_settled(grade) for grade in self.grades.values())


def weights(term: Term) -> dict[str, float]:
    """Each assignment's weight, by id. If course.toml gives none it is the points, and if it gives some, 1."""
    if all(each.weight is None for each in term):
        return {each.assignment.id: each.max_score for each in term}
    return {each.assignment.id: 1 if each.weight is None else each.weight for each in term}


def _total(row: TermRow, term: Term) -> float | None:
    """The weighted mean of a student's percentages. Excused work is left out, and missing work counts as 0."""
    earned = possible = 0.0
    for each, (id, weight) in zip(term, weights(term).items(), strict=True):
        grade = row.grades.get(id)
        if each.max_score and not (grade.excused if grade else id in row.excused):
            earned += weight * grade.score / each.max_score if grade else 0
            possible += weight
    return 100 * earned / possible if possible else None


def _is_settled(grade: Grade) -> bool:
    return grade.is_final and all(doubt.holds is Hold.NEVER for doubt in grade.doubts)


def term_rows(term: Term) -> list[TermRow]:
    """A student's assignments are joined by their roster id, or else by the id of their submissions."""
    rows: dict[str, TermRow] = {}
    known = {(grade.student, grade.roster_id) for each in term for grade in each.grades if grade.roster_id}
    uses = Counter(student for student, _ in known)
    roster_ids = {student: id for student, id in known if uses[student] == 1}
    for each in term:
        assignment, grades = each.assignment, each.grades
        for person in each.absent:
            row = rows.setdefault(person.reference, TermRow(person.reference, person.name or person.reference))
            row.excused += [assignment.id] if person in each.excused else []
        has_roster = any(grade.roster_id for grade in grades)
        for grade in (grade for grade in grades if not grade.ignored):
            # Where no roster was given, what another assignment knows of the same id holds.
            id = grade.roster_id or (grade.student if has_roster else roster_ids.get(grade.student, grade.student))
            # A stranger's file may be called what another student's id is.
            id = f"{id} ({grade.student})" if id in rows and assignment.id in rows[id].grades else id
            rows.setdefault(id, TermRow(id, grade.name or grade.student)).grades[assignment.id] = grade
    for row in rows.values():
        row.total = _total(row, term)
    return sorted(rows.values(), key=lambda row: (row.name.casefold(), row.id))


def term_csv(term: Term) -> bytes:
    headings = ["id", "name"]
    for assignment in (each.assignment for each in term):
        columns = ["status", "late penalty", *assignment.points]
        headings += [assignment.id, *(f"{assignment.id}: {name}" for name in columns)]
    table = [list(map(as_text, [*headings, "term total (%)", "term status"]))]
    for row in term_rows(term):
        cells = [cell for each in term for cell in _cells(each.assignment, row)]
        cells += ["" if row.total is None else number(row.total), "final" if row.is_final else "not final"]
        table.append([as_text(row.id), as_text(row.name), *cells])
    return as_csv(table)


def _cells(assignment: Assignment, row: TermRow) -> list[str]:
    grade, absence = row.grades.get(assignment.id), "excused" if assignment.id in row.excused else "nothing handed in"
    if grade is None or grade.excused or grade.status == "unreadable":
        status = absence if grade is None else "excused" if grade.excused else grade.status
        return ["", status, "", *("" for _ in assignment.points)]
    steps = ["" if step.is_open and not step.score else number(step.score) for step in grade.steps.values()]
    return [number(grade.score), "final" if _is_settled(grade) else "not final", number(grade.penalty), *steps]
