"""Moved."""

from autograder.course.nbgrader import import_nbgrader  # SHIM

__all__ = ["import_nbgrader"]
