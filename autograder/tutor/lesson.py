"""Facts that the release computes from the source notebook, and embeds in the setup cell as JSON."""

from dataclasses import dataclass, field
from typing import Any

from autograder.checks.harness.values import decode, encode
from autograder.checks.steps import Case, Step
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


def solved_facts(steps: dict[str, Step]) -> dict[str, Any]:
    """Returns what running the solution showed about each step's examples, for `apply_solved_facts`."""
    return {
        name: {
            "changes_arguments": step.changes_arguments,
            "works_in_place": step.works_in_place,
            "leaves": [case.leaves for case in step.examples],
            "derived": [[case.request.arguments, encode(case.expected), case.leaves] for case in step.derived_examples],
        }
        for name, step in steps.items()
        if step.examples
    }


def apply_solved_facts(facts: dict[str, Any], steps: dict[str, Step]) -> None:
    for name, known in facts.items():
        step = steps[name]
        step.changes_arguments, step.works_in_place = known["changes_arguments"], known["works_in_place"]
        for case, leaves in zip(step.examples, known["leaves"], strict=True):
            case.leaves = leaves
        step.derived = [
            Case(name, tuple(decode(given)), decode(value), leaves) for given, value, leaves in known["derived"]
        ]
