# SHIM
from autograder.roster.matcher import Directory, distinct

__all__ = ["Directory", "distinct"]
