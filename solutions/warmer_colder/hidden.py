"""Hidden cases. Nothing in this file reaches a student."""

from . import game, rule_checks

game.FIRST_GUESSES += [-29, -12, -9, -1, 1, 9, 12, 20]
game.LATER_GUESSES += [[3, -7, 5, -1, 2], [-22, 26, 24, -23, 29], [12, -11, 13, 9, -10], [-27, -26, -28, -6, 14]]
rule_checks.OUTSIDE += [-7, 250]
