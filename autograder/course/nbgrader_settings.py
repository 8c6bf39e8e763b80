"""Moved."""

from autograder.course.nbgrader.config import NbgraderConfig as NbgraderSettings  # SHIM

__all__ = ["NbgraderSettings"]
