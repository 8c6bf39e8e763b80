"""The usual rules, and their bounds. With `rules` in course.toml, custom_rules.py may put others in their place."""

from autograder.games.rules import Rules

RULES = Rules("123456", 4, limit=0, letters="BCX")
SIMPLE_BOUND, BONUS_BOUND = 6, 5
LEAST_TOTAL: int | None = 1446  # By exhaustive search, which is too slow for other rules.
