"""The steps. This file ships inside the student's notebook, so keep answers out of it."""

from autograder.checks import Step

add_up = Step("add_up")
add_up.example([3, 4], returns=7)
add_up.example([6, 1, 2], returns=9)
add_up.hints("Keep a running total, and visit the numbers one at a time.")
