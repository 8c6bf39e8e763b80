"""The API for writing checks. It needs the standard library only, since it ships inside student notebooks."""

from autograder.checks import reading
from autograder.checks.harness.runs import Run
from autograder.checks.outcomes import Failure, NotAttempted, Unclear, Untested
from autograder.checks.steps import Step
from autograder.checks.student import Student, once
from autograder.checks.style import style_step

__all__ = ["Failure", "NotAttempted", "Run", "Step", "Student", "Unclear", "Untested", "once", "reading", "style_step"]
