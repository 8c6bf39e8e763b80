"""All of a course's grades in one table."""

from dataclasses import dataclass, field

from autograder.course.assignment import Assignment
from autograder.gradebook.grades import Grade
from autograder.reports.pages import number
from autograder.reports.tables import as_csv, as_text

Term = list[tuple[Assignment, list[Grade]]]


@dataclass
class TermRow:
    id: str
    name: str
    grades: dict[str, Grade] = field(default_factory=dict)  # By assignment.


def term_rows(term: Term) -> list[TermRow]:
    """A student's assignments are joined by their roster id, or else by the id of their submissions."""
    rows: dict[str, TermRow] = {}
    for assignment, grades in term:
        for grade in (grade for grade in grades if not grade.ignored):
            id = grade.roster_id or grade.student
            # A stranger's file may be called what another student's id is.
            id = f"{id} ({grade.student})" if id in rows and assignment.id in rows[id].grades else id
            rows.setdefault(id, TermRow(id, grade.label)).grades[assignment.id] = grade
    return sorted(rows.values(), key=lambda row: (row.name.casefold(), row.id))


def term_csv(term: Term) -> bytes:
    headings = ["id", "name"]
    for assignment, _ in term:
        headings += [
            assignment.id,
            *(f"{assignment.id}: {name}" for name in ["status", "late penalty", *assignment.points]),
        ]
    table = [list(map(as_text, headings))]
    for row in term_rows(term):
        cells = [cell for assignment, _ in term for cell in _cells(assignment, row.grades.get(assignment.id))]
        table.append([as_text(row.id), as_text(row.name), *cells])
    return as_csv(table)


def _cells(assignment: Assignment, grade: Grade | None) -> list[str]:
    if grade is None or grade.excused or grade.status == "unreadable":
        status = "nothing handed in" if grade is None else "excused" if grade.excused else grade.status
        return ["", status, "", *("" for _ in assignment.points)]
    steps = ["" if step.is_open and not step.score else number(step.score) for step in grade.steps.values()]
    is_settled = grade.is_final and all(doubt.holds == "never" for doubt in grade.doubts)
    return [number(grade.score), "final" if is_settled else "not final", number(grade.penalty), *steps]
