"""Grades by our checks, which talk to the student's code from outside and may forgive."""
