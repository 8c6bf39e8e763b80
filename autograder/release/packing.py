"""Moved."""

from autograder.release.packed_cell import unpacked  # SHIM

__all__ = ["unpacked"]
