"""The app's guessing board. It adds the coach, and named games whose secret is the same on every machine."""

import hashlib
import random
from html import escape

from autograder.games.rounds import Round
from autograder.games.rules import Rules
from autograder.games.widgets import markup
from autograder.games.widgets.board import Board
from autograder.games.widgets.coach import Coach
from autograder.games.widgets.markup import button, form, text_field
from autograder.games.widgets.page import Move

_SQUARES = str.maketrans("BCX", "🟢🟨⚫")
_NUMBERS = range(1000, 100_000)


def secret_of(name: str, rules: Rules) -> str:
    """Returns a named game's secret. It uses a hash, since `random` may differ between versions of Python."""
    number = int.from_bytes(hashlib.sha256(f"{name} {rules.symbols} {rules.length}".encode()).digest(), "big")
    pool, code = list(rules.symbols), ""
    for _ in range(rules.length):
        number, place = divmod(number, len(pool))
        code += pool[place] if rules.repeats else pool.pop(place)
    return code


def result_to_paste(name: str, game: Round, was_coached: bool) -> str:
    """Returns a result to share. It shows the feedback but no guess, so it gives away nothing."""
    score = f"{len(game.history) if game.won else 'X'}{f'/{game.rules.limit}' if game.rules.limit else ''}"
    heading = f"Bulls and Cows, {name}: {score}{', with the coach' if was_coached else ''}"
    return "\n".join([heading, str(game.rules), *(str(feedback).translate(_SQUARES) for _, feedback in game.history)])


class SharedBoard(Board):
    """A board on which every game has a `name` that determines its secret."""

    def __init__(self, rules: Rules) -> None:
        self.coach, self.name, self._is_chosen = Coach(), "", False
        self._begun: set[tuple[str, str]] = set()  # The name and secret of each game in which a guess has been made.
        super().__init__(rules)

    def start(self, name: str = "") -> None:
        if name and name == self.name and self.is_under_way and self.rules == self.round.rules:
            self.tell(f"You are already playing {name}.")
            return
        if name or not self._keeps_name():
            self.name, self._is_chosen = name or f"game {random.Random().choice(_NUMBERS)}", bool(name)
        secret = secret_of(self.name, self.rules)
        self._was_coached, self._is_replay = False, (self.name, secret) in self._begun
        self._begin(secret)
        if self._is_chosen:
            self.tell(f"This is {self.name}. Whoever plays it by these rules gets the same secret.")

    def _keeps_name(self) -> bool:
        """Whether the next game is this one under new rules. Friends choose a name and rules in either order."""
        if not self.name or self.rules == self.round.rules:
            return False
        return self._is_chosen or not self.round.history

    def switch_coach(self, is_on: bool) -> None:
        self.coach.is_on = is_on
        self._was_coached |= self.coach.helps(self.round) and self.is_under_way

    def _guess(self, text: str) -> None:
        had_help = self.coach.helps(self.round)
        super()._guess(text)
        self._was_coached |= had_help and bool(self.round.history)

    def act(self, move: Move) -> None:
        number = move.fields.get("number", "").strip().removeprefix("#")
        if move.verb == "daily":
            self.start(f"the code of {move.fields['today']}")
        elif move.verb == "numbered" and number.isascii() and number.isdigit() and len(number) < 10:
            self.start(f"game {int(number)}")
        elif move.verb == "numbered":
            self.tell("A game number is a whole number of up to 9 digits, such as 2026.", "bad")
        elif move.verb == "suggest" and self.coach.helps(self.round):
            self._was_coached = True
            self.tell(self.coach.suggestion(self.round))
        else:
            super().act(move)
            if self.round.history:
                self._begun.add((self.name, self.round.secret))

    def html(self, *extras: str) -> str:
        name = f"{self.name}, played again" if self._is_replay else self.name
        result = result_to_paste(name, self.round, self._was_coached) if self.round.over else ""
        rows = len(result.splitlines()) + 1
        sharing = markup.stack(
            f'<textarea readonly aria-label="Your result" rows="{rows}">{escape(result)}</textarea>',
            markup.side_by_side('<button type="button" data-copy="yes">Copy my result</button>'),
            shown=bool(result),
        )
        together = markup.folded(
            "Play together",
            markup.soft(f"This is {self.name}. The same number and rules give everybody the same secret."),
            form(markup.side_by_side(text_field("Game number", "number"), button("Play it", "numbered")), clears=True),
            markup.side_by_side(button("Code of the day", "daily")),
        )
        return super().html(self.coach.html(self.round), sharing, together, *extras)
