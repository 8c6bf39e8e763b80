"""Seeded sets of rules for Bulls and Cows, and a course that has one."""

import random

from tests.support import edit


def drawn_setting(seed):
    """Returns a setting that differs from the usual rules in its length or digits, and in the rest too."""
    dice = random.Random(seed)
    length = dice.choice([3, 5, 6, 4])
    symbols = dice.choice(["0123456789", "123456789", "1234567", "01234567", "013579", "2345678"])
    letters = "".join(dice.sample("ADEGHKMNORSTWY", 3))
    return f'length = {length}, symbols = "{symbols}", guesses = {dice.choice([4, 7, 8, 12])}, letters = "{letters}"'


def set_rules(course, setting):
    edit(course / "course.toml", "minutes = 150\n", f"minutes = 150\nrules = {{ {setting} }}\n")
    return course
