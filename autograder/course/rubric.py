"""rubric.toml: the rubric that an assignment comes with."""

from typing import Annotated

from pydantic import Field

from autograder.course.assignment import Assignment
from autograder.course.settings import Table, nearest, read_table
from autograder.errors import CourseError


class WrittenItem(Table):
    question: str
    id: Annotated[str, Field(min_length=1)]
    points: Annotated[float, Field(allow_inf_nan=False)]
    text: Annotated[str, Field(min_length=1)]


class WrittenRubric(Table):
    item: list[WrittenItem] = []


def read_rubric(assignment: Assignment) -> dict[str, list[WrittenItem]]:
    """The items of the assignment's rubric.toml, by cell key."""
    if (path := assignment.format.rubric_path(assignment)) is None:
        return {}
    keys = {part.cell.grade_id: part.key for part in assignment.parts}
    items: dict[str, list[WrittenItem]] = {}
    for item in read_table(path, WrittenRubric).item:
        if item.question in keys:
            if any(other.id == item.id for other in items.get(keys[item.question], [])):
                raise CourseError(f"{path}: two items for {item.question} have the id '{item.id}'. Give each its own.")
            items.setdefault(keys[item.question], []).append(item)
    return items


def stray_items(assignment: Assignment) -> list[str]:
    """A message for each question in the rubric that does not exist. Grading ignores these: it may be a rename."""
    path, ids = assignment.format.rubric_path(assignment), [part.cell.grade_id for part in assignment.parts]
    try:
        questions = dict.fromkeys(item.question for item in read_table(path, WrittenRubric).item) if path else {}
    except CourseError as error:
        return [str(error)]
    return [f"{path}: there is no question '{name}'. {nearest(name, ids)}" for name in questions if name not in ids]
