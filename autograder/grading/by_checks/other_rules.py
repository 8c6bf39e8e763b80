"""Names the steps that are right for an assignment's usual rules, and not for those that the course has set."""

from collections.abc import Collection

from autograder.checks.failures import Finding
from autograder.course.edition import OTHER_RULES
from autograder.grading.results import Result


def may_follow_other_rules(result: Result) -> bool:
    return any(step.status in ("failed", "needs_review") for step in result.steps.values())


def name_other_rules(result: Result, usually_passed: Collection[str], description: str) -> None:
    """Adds the finding to each such step, unless some step is right only for the course's rules."""
    passed = {name for name, step in result.steps.items() if step.status == "passed"}
    if not passed <= set(usually_passed):
        return
    message = f"This is right for the game's usual rules, but this course has rules of its own: {description}."
    for step in (result.steps[name] for name in usually_passed if name not in passed):
        step.findings.insert(0, Finding(message, OTHER_RULES))
        step.status, step.message = "failed", f"{message} {step.message}"
        step.mistakes.insert(0, OTHER_RULES)
