"""Moved."""

from autograder.course.nbgrader.database import known_students, transaction  # SHIM

__all__ = ["known_students", "transaction"]
