# SHIM
from autograder.dates import read_time

__all__ = ["read_time"]
