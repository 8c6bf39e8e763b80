"""Moved."""

from autograder.course.scaffold import new_assignment  # SHIM

__all__ = ["new_assignment"]
