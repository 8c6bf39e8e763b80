"""The app: a tab for each game, and the form that chooses the rules."""

from dataclasses import replace
from html import escape

from autograder.games.rules import PRESETS, Rules, RulesError, listed_symbols
from autograder.games.widgets import markup
from autograder.games.widgets.breaker_board import BreakerBoard
from autograder.games.widgets.hunt_board import HuntBoard
from autograder.games.widgets.markup import button, check_box, form, text_field
from autograder.games.widgets.page import Move, Page
from autograder.games.widgets.shared_board import SharedBoard

_TABS = {"guess": "You guess", "break": "Computer guesses", "hunt": "Warmer or Colder"}
_NAMES = {"course": "Course game", "classic": "Classic", "mastermind": "Mastermind", "letters": "Letters"}
_OWN = "own"
_APP_STYLE = """
.bc.bc.bc.bc textarea{flex:none;padding:6px 10px;font-size:14px;resize:none}
.bc.bc label.bc-side{margin:0;min-height:44px}.bc.bc label.bc-side>b{flex:none;width:72px}
.bc.bc .bc-side>label.bc-side{flex:3 1 0;min-width:0}
.bc.bc .bc-side>[type=checkbox]{width:22px;height:22px;accent-color:var(--gold)}
.bc-remark{color:var(--gold)}.bc-remark:empty{margin-top:-10px}
.bc-bar{display:grid;grid-template-columns:minmax(52px,max-content) 1fr 56px;gap:4px 8px;align-items:center}
.bc-bar i{height:14px;border-radius:4px;background:var(--gold)}.bc-bar b{text-align:right}
.bc-chips{display:flex;flex-wrap:wrap;gap:6px}.bc-chip{padding:5px 10px;border-radius:9px;background:var(--key)}
.bc-line .bc-Same{box-shadow:0 0 0 1px var(--ink)}
.bc-Warm,.bc-Warmer{background:#ffb48a;color:#4a1a00}.bc-Cold,.bc-Colder{background:#b5dcff;color:#062a4a}
.bc-Found{background:var(--mint);color:#06281a}
.bc-line{position:relative;height:10px;margin:26px 10px 2px;border-radius:5px;background:var(--key)}
.bc-line b{position:absolute;top:-3px;width:16px;height:16px;margin-left:-8px;border-radius:50%}
.bc-line b:last-child::after{content:attr(title);position:absolute;bottom:17px;left:50%;transform:translateX(-50%);
color:var(--ink);white-space:nowrap}
"""


class App:
    def __init__(self, rules: Rules = PRESETS["course"]) -> None:
        self.settings = Settings(rules)
        self.board, self.breaker = SharedBoard(self.settings.rules), BreakerBoard(self.settings.rules)
        self.hunt = HuntBoard()
        self.page = Page(self._html, self._act, _APP_STYLE)
        self.widget = self.page.widget

    def _act(self, move: Move) -> None:
        boards = {"guess": self.board.act, "break": self.breaker.act, "hunt": self.hunt.act}
        if move.board in boards:
            boards[move.board](move)
            self.settings.remark = ""
        elif move.verb == "coach":
            self.board.switch_coach(bool(move.fields["value"]))
        else:
            self.settings.act(move)
            self._pass_on_rules()

    def _pass_on_rules(self) -> None:
        for board in (self.board, self.breaker):
            if board.rules != self.settings.rules:
                board.rules = self.settings.rules
                if board.is_under_way:
                    self.settings.remark = "A game in progress keeps its rules. These start with its New game."
                else:
                    board.start()

    def _html(self) -> str:
        tabs = (
            f'<button type="button" class="bc-quiet" data-tab="{key}">{name}</button>' for key, name in _TABS.items()
        )
        switch = check_box("Coach", "coach", self.board.coach.is_on, 'data-do="coach"')
        settings = self.settings.html(f'<div data-for="guess">{switch}</div>')
        return "".join(
            [
                "<h2>🐂 Bulls and Cows 🐄</h2>",
                markup.side_by_side(*tabs),
                f'<div class="bc-stack" data-for="guess break">{settings}</div>',
                *(board.html() for board in (self.board, self.breaker, self.hunt)),
            ]
        )


def show_app(rules: Rules = PRESETS["course"]) -> App:
    """Shows the app, with `rules` as its course game. Their letters are used in every game."""
    app = App(rules)
    app.page.show()
    return app


class Settings:
    def __init__(self, course: Rules) -> None:
        self._presets = {name: replace(rules, letters=course.letters) for name, rules in PRESETS.items()}
        self._presets["course"] = course
        self.rules, self._preset = course, "course"
        self.remark = ""

    def act(self, move: Move) -> None:
        self.remark = ""
        if move.verb == "preset":
            self._preset = move.fields["value"]
            self.rules = self._presets.get(self._preset, self.rules)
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
            return Rules(listed_symbols(fields["symbols"]), length, "repeats" in fields, limit, self.rules.letters)
        if not 2 <= length <= 9:
            raise RulesError("The classic game has a length from 2 to 9.")
        return replace(self._presets["classic"], length=length)

    def html(self, beside: str) -> str:
        rules, is_own = self.rules, self._preset == _OWN
        options = "".join(
            f'<option value="{key}"{" selected" if key == self._preset else ""}>{name}</option>'
            for key, name in (_NAMES | {_OWN: "Your own rules"}).items()
        )
        own = markup.stack(
            text_field("Symbols", "symbols", rules.symbols),
            text_field("Guesses", "limit", rules.limit),
            check_box("Symbols may repeat", "repeats", rules.repeats, f'data-key="{rules.repeats}"'),
            markup.soft("Symbols may be ranges, such as 0-9 or A-F. 0 guesses means no limit."),
            shown=is_own,
        )
        length = markup.side_by_side(text_field("Length", "length", rules.length), button("Use these rules", "rules"))
        return "".join(
            [
                markup.side_by_side(f'<select aria-label="Rules" data-do="preset">{options}</select>', beside),
                form(own, length, shown=is_own or self._preset == "classic"),
                f'<div class="bc-remark" aria-live="polite">{escape(self.remark)}</div>',
            ]
        )
