"""Runs a student's code with scripted input, seeded randomness and limits. It knows no step or expected value."""
