"""The usual rules. With `rules` in course.toml, custom_rules.py puts others in their place."""

from autograder.games.rules import Rules

RULES = Rules("123456", 4, limit=6, letters="BCX")
