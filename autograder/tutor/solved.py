"""What running the solution has shown about the steps, as plain data for a student's notebook."""

from typing import Any

from autograder.checks.harness.values import decode, encode
from autograder.checks.steps import Case, Step


def solved_facts(steps: dict[str, Step]) -> dict[str, Any]:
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


def take_in(facts: dict[str, Any], steps: dict[str, Step]) -> None:
    for name, known in facts.items():
        step = steps[name]
        step.changes_arguments, step.works_in_place = known["changes_arguments"], known["works_in_place"]
        for case, leaves in zip(step.examples, known["leaves"], strict=True):
            case.leaves = leaves
        step.derived = [
            Case(name, tuple(decode(given)), decode(value), leaves) for given, value, leaves in known["derived"]
        ]
