"""Whole jobs, each of which runs intake, grading and reports in turn."""
