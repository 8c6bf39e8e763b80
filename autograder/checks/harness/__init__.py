"""Runs a student's code under a script. It knows no step and no expected value."""
