"""The app's own board, which adds the coach, and games that can be played together."""

import random
from html import escape

from autograder.games.rules import Rules
from autograder.games.solver import can_solve
from autograder.games.together import result_to_paste, secret_of
from autograder.games.widgets import look
from autograder.games.widgets.board import Board
from autograder.games.widgets.coach import Coach
from autograder.games.widgets.controls import button, form, text_field
from autograder.games.widgets.page import Move

_NUMBERS = range(1000, 100_000)


class SharedBoard(Board):
    """Every game has a `name`, from which its secret follows."""

    def __init__(self, rules: Rules) -> None:
        self.coach, self.name = Coach(), ""
        self._begun: set[tuple[str, Rules]] = set()  # The games in which a guess has been made.
        super().__init__(rules)

    def start(self, name: str = "") -> None:
        if name and name == self.name and self.is_under_way and self.rules == self.round.rules:
            self.tell(f"You are already playing {name}.")
            return
        self.name = name or f"game {random.Random().choice(_NUMBERS)}"
        self._was_coached, self._is_replay = self.coach.is_on, (self.name, self.rules) in self._begun
        self._begin(secret_of(self.name, self.rules))
        if name:
            self.tell(f"This is {name}. Whoever plays it by these rules gets the same secret.")

    def switch_coach(self, is_on: bool) -> None:
        self.coach.is_on = is_on
        self._was_coached |= is_on and not self.round.over

    def act(self, move: Move) -> None:
        number = move.fields.get("number", "").strip().removeprefix("#")
        if move.verb == "daily":
            self.start(f"the code of {move.fields['today']}")
        elif move.verb == "numbered" and number.isascii() and number.isdigit() and len(number) < 10:
            self.start(f"game {int(number)}")
        elif move.verb == "numbered":
            self.tell("A game number is a whole number of up to 9 digits, such as 2026.", "bad")
        elif move.verb == "suggest" and not self.round.over and can_solve(self.round.rules):
            self.tell(self.coach.suggestion(self.round))
        else:
            super().act(move)
            if self.round.history:
                self._begun.add((self.name, self.round.rules))

    def html(self, *extras: str) -> str:
        name = f"{self.name}, played again" if self._is_replay else self.name
        result = result_to_paste(name, self.round, self._was_coached) if self.round.over else ""
        rows = len(result.splitlines()) + 1
        sharing = look.stack(
            f'<textarea readonly aria-label="Your result" rows="{rows}">{escape(result)}</textarea>',
            look.side_by_side('<button type="button" data-copy="yes">Copy my result</button>'),
            shown=bool(result),
        )
        together = look.folded(
            "Play together",
            look.soft(f"This is {self.name}. The same number and rules give everybody the same secret."),
            form(look.side_by_side(text_field("Game number", "number"), button("Play it", "numbered")), clears=True),
            look.side_by_side(button("Code of the day", "daily")),
        )
        return super().html(self.coach.html(self.round), sharing, together, *extras)
