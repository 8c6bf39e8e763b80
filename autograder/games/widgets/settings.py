"""Choosing the rules: a preset, or one's own."""

from html import escape

from autograder.games.rules import PRESETS, Rules, RulesError, listed_symbols
from autograder.games.widgets import look
from autograder.games.widgets.controls import button, check_box, form, text_field
from autograder.games.widgets.page import Move

_NAMES = {"course": "Course game", "classic": "Classic", "mastermind": "Mastermind", "letters": "Letters"}
_OWN = "own"


class Settings:
    def __init__(self) -> None:
        self.rules, self._preset = PRESETS["course"], "course"
        self.remark = ""

    def act(self, move: Move) -> None:
        self.remark = ""
        if move.verb == "preset":
            self._preset = move.fields["value"]
            self.rules = PRESETS.get(self._preset, self.rules)
            return
        try:
            self.rules = self._typed(move.fields)
        except RulesError as problem:
            self.remark = f"⚠ {problem}"

    def _typed(self, fields: dict[str, str]) -> Rules:
        try:
            length, limit = int(fields["length"]), int(fields["limit"] or 0)
        except ValueError:
            raise RulesError("The length and the guesses must be whole numbers.") from None
        if self._preset == _OWN:
            return Rules(listed_symbols(fields["symbols"]), length, "repeats" in fields, limit)
        if not 2 <= length <= 9:
            raise RulesError("The classic game has a length from 2 to 9.")
        return Rules(PRESETS["classic"].symbols, length)

    def html(self, beside: str) -> str:
        rules, is_own = self.rules, self._preset == _OWN
        options = "".join(
            f'<option value="{key}"{" selected" if key == self._preset else ""}>{name}</option>'
            for key, name in (_NAMES | {_OWN: "Your own rules"}).items()
        )
        own = look.stack(
            text_field("Symbols", "symbols", rules.symbols),
            text_field("Guesses", "limit", rules.limit),
            check_box("Symbols may repeat", "repeats", rules.repeats, f'data-key="{rules.repeats}"'),
            look.soft("Symbols may be ranges, such as 1-6 or A-F. 0 guesses means no limit."),
            shown=is_own,
        )
        length = look.side_by_side(text_field("Length", "length", rules.length), button("Use these rules", "rules"))
        return "".join(
            [
                look.side_by_side(f'<select aria-label="Rules" data-do="preset">{options}</select>', beside),
                form(own, length, shown=is_own or self._preset == "classic"),
                f'<div class="bc-remark" aria-live="polite">{escape(self.remark)}</div>',
            ]
        )
