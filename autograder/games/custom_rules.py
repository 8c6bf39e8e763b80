"""Reads the `rules` setting of Bulls and Cows, and words what the lessons say about any such rules."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from autograder.games.rules import PRESETS, Rules, RulesError, listed_symbols
from autograder.text import CARDINALS, ORDINALS

USUAL = PRESETS["course"]
_KEYS = {"length": int, "symbols": str, "guesses": int, "letters": str}
_CHOICES = 'Each of these is optional: rules = { length = 5, symbols = "0123456789", guesses = 8, letters = "HNM" }'
_SHORTEST, _FEWEST_GUESSES, _MOST_GUESSES, _CODES_PER_GUESS = 3, 3, 30, 10


def read_rules(setting: Mapping[str, object]) -> Rules:
    """Returns the rules that a setting gives, or raises a RulesError that says why they make no game to grade."""
    given = {key.lower(): value for key, value in setting.items()}
    for key, value in given.items():
        if key not in _KEYS:
            raise RulesError(f"there is no setting '{key}'. {_CHOICES}")
        if type(value) is not _KEYS[key]:
            wanted = "text in quotes" if _KEYS[key] is str else "a whole number"
            raise RulesError(f"{key} cannot be {value!r}, but must be {wanted}. {_CHOICES}")
    length, guesses = int(str(given.get("length", USUAL.length))), int(str(given.get("guesses", USUAL.limit)))
    symbols = "".join(sorted(listed_symbols(str(given.get("symbols", USUAL.symbols)))))
    if not set(symbols) <= set("0123456789"):
        raise RulesError("The symbols must be digits, since the lesson turns them into numbers.")
    if length > len(set(symbols)):
        raise RulesError(f"{len(set(symbols))} different digits can't fill {length} places. Add symbols.")
    if length < _SHORTEST:
        raise RulesError(
            f"A code of fewer than {_SHORTEST} digits can't be told from other numbers that a game prints."
        )
    if not _FEWEST_GUESSES <= guesses <= _MOST_GUESSES:
        why = "since the checks play a first turn, a middle one and a loss"
        raise RulesError(f"Allow from {_FEWEST_GUESSES} to {_MOST_GUESSES} guesses, {why}.")
    rules = Rules(symbols, length, limit=guesses, letters=str(given.get("letters", USUAL.letters)).upper())
    if rules.size < _CODES_PER_GUESS * guesses:
        raise RulesError(
            f"With only {rules.size} codes and {guesses} guesses, the checks could not lose games on purpose. "
            f"Have at least {_CODES_PER_GUESS} codes for each guess."
        )
    return rules


def description(rules: Rules) -> str:
    """Returns the rules in words, or "" for the usual ones."""
    if rules in (USUAL, replace(USUAL, limit=0)):  # Codebreaker has no limit.
        return ""
    guesses = f"{rules.limit} guesses, " if rules.limit else ""
    return f"{rules}, {guesses}and {letters(rules)}"


def letters(rules: Rules) -> str:
    return "the letters {}, {} and {}".format(*rules.letters)


def as_code(rules: Rules) -> str:
    return f'Rules("{rules.symbols}", {rules.length}, limit={rules.limit}, letters="{rules.letters}")'


def rules_module(rules: Rules, more: str = "") -> dict[str, str]:
    """Returns the game_rules.py that the checks read, by its name. `more` is code to add to it."""
    return {"game_rules.py": f"from autograder.games.rules import Rules\n\nRULES = {as_code(rules)}\n{more}"}


def cardinal(number: int) -> str:
    return CARDINALS[number] if number < len(CARDINALS) else str(number)


def ordinal(number: int) -> str:
    ending = {21: "st", 22: "nd", 23: "rd"}.get(number, "th")
    return ORDINALS[number] if number < len(ORDINALS) else f"{number}{ending}"


def replacements(phrases: Callable[[Rules], Iterable[str]], rules: Rules) -> dict[str, str]:
    """Maps each phrase as the usual rules spell it to the same phrase under these."""
    return dict(zip(phrases(USUAL), phrases(rules), strict=True))
