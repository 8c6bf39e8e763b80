"""Whole jobs for a class, which run intake, grading, the gradebook and reports in turn."""
