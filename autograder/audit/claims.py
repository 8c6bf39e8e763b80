"""What an audit claims of any assignment."""

from typing import NamedTuple

from autograder.grading.preflight import blank_passes
from autograder.grading.results import Result

SOLUTION = "The solution gets all the automatic points"
RELEASE = "The release is current and leaks nothing"
STOCK = "Stock nbgrader gives the same scores"


class Claim(NamedTuple):
    """Something that must be true before the assignment is handed out, and the ways in which it is not."""

    text: str
    problems: list[str]


def blank_claim(blank: Result) -> Claim:
    problems = [f"{name} gives it {score:g}" for name, score in blank_passes(blank).items()]
    return Claim("The blank notebook gets none", problems)
