# SHIM
from autograder.reports.upload import pack_feedback

__all__ = ["pack_feedback"]
