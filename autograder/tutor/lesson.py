"""What `check()` knows of the notebook around the steps."""

from dataclasses import dataclass, field

from autograder.notebooks.cells import Cell


@dataclass
class Lesson:
    answers: dict[str, str] = field(default_factory=dict)  # The grade id of each answer cell with code, by cell id.
    written: int = 0  # How many answers are written in words.
    has_team: bool = False


def lesson_of(cells: list[Cell]) -> Lesson:
    answers = [cell for cell in cells if cell.is_answer]
    return Lesson(
        {cell.id: cell.grade_id for cell in answers if cell.kind == "code" and cell.id},
        sum(cell.kind == "markdown" for cell in answers),
        any(cell.id.endswith("team") for cell in cells),
    )
