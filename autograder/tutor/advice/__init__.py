"""Explanations of errors and slips. Each claims only what the run or the syntax tree shows."""
