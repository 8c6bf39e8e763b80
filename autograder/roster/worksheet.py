# SHIM
from autograder.platforms.people import HandIn

__all__ = ["HandIn"]
