"""Makes the course game of the play notebook follow the `rules` of Bulls and Cows."""

from collections.abc import Mapping

from autograder.course.edition import Edition
from autograder.games.custom_rules import USUAL, as_code, description, read_rules

FOLLOWS = "bulls_cows"


def edition(setting: Mapping[str, object]) -> Edition:
    rules = read_rules(setting)
    return Edition(description(rules), {as_code(USUAL): as_code(rules)})
