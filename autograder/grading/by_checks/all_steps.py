"""Moved."""

from autograder.grading.by_checks.check_grader import grade_by_checks  # SHIM

__all__ = ["grade_by_checks"]
