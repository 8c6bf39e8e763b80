"""Facts that the release computes from the source notebook, and embeds in the setup cell as JSON."""

from dataclasses import dataclass, field
from typing import Any

from autograder.checks.harness.values import decode, encode
from autograder.checks.steps import Case, Step


@dataclass
class Lesson:
    answers: dict[str, str] = field(default_factory=dict)  # The grade id of each answer cell with code, by cell id.
    order: list[str] = field(default_factory=list)  # The names of the steps and the plain tests.
    tests: dict[str, str] = field(default_factory=dict)  # The visible part of each plain test.
    by_hand: list[str] = field(default_factory=list)  # The titles of what the instructor marks.
    has_team: bool = False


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
