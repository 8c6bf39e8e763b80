"""The steps of Warmer or Colder. This file, and those it imports, ship inside the student's notebook."""

from . import bounds_checks, hint_checks, start_checks, win_checks

secret, intro = start_checks.secret, start_checks.intro
bounds = bounds_checks.bounds
first_hint, later_hints = hint_checks.first_hint, hint_checks.later_hints
win = win_checks.win
