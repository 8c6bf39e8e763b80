"""Warmer or Colder: the game and its board."""

import random
from dataclasses import dataclass, field

from autograder.games.rounds import Tally, guesses
from autograder.games.rules import RulesError
from autograder.games.widgets import markup
from autograder.games.widgets.markup import button, keypad
from autograder.games.widgets.page import Move

NUMBERS = range(1, 101)
WARM_WITHIN = 10
_MEANINGS = {
    "Warm": f"is warm! You are within {WARM_WITHIN}.",
    "Cold": f"is cold! You are more than {WARM_WITHIN} away.",
    "Warmer": "is warmer! That is closer than your last guess.",
    "Colder": "is colder! That is farther than your last guess.",
    "Same": "is just as far as your last guess.",
}


@dataclass
class Hunt:
    secret: int
    history: list[tuple[int, str]] = field(default_factory=list)

    @property
    def over(self) -> bool:
        return bool(self.history) and self.history[-1][0] == self.secret

    def guess(self, text: str) -> None:
        """Records a guess with its hint. An illegal one raises RulesError, and does not count."""
        try:
            number = int(text)
        except ValueError:
            raise RulesError("Type a whole number from 1 to 100.") from None
        if number not in NUMBERS:
            raise RulesError("Out of bounds. Stay from 1 to 100.")
        self.history.append((number, self._hint(abs(number - self.secret))))

    def _hint(self, distance: int) -> str:
        if not distance:
            return "Found"
        if not self.history:
            return ("Cold", "Warm")[distance <= WARM_WITHIN]
        before = abs(self.history[-1][0] - self.secret)
        return "Same" if distance == before else ("Colder", "Warmer")[distance < before]


class HuntBoard:
    def __init__(self) -> None:
        self.tally = Tally()
        self.start()

    @property
    def seen(self) -> str:
        return f"{self.tally.played} {self.game.over}"

    def start(self) -> None:
        self.game = Hunt(random.Random().choice(NUMBERS))
        self._message = markup.say("I am hiding a number from 1 to 100. Find it!")

    def act(self, move: Move) -> None:
        if self.game.over and move.verb == "submit" and move.seen != self.seen:
            return  # A stale move must not skip the ending.
        if move.text:
            self._guess(move.text)
        elif move.verb == "new" or self.game.over:
            self.start()

    def _guess(self, text: str) -> None:
        """Plays a number. After a win, a legal one opens the next game, whose message repeats the ending."""
        ending = f"{self._ending()} " if self.game.over else ""
        game = Hunt(random.Random().choice(NUMBERS)) if self.game.over else self.game
        try:
            game.guess(text)
        except RulesError as refusal:
            self._message = markup.say(f"{ending}{text[:20]} cost no guess. {refusal}", "bad")
            return
        self.game = game
        if game.over:
            self.tally.add(True, len(game.history))
            self._message = markup.say(self._ending(), "good")
        else:
            number, hint = game.history[-1]
            self._message = markup.say(f"{ending and f'{ending}New game: '}{number} {_MEANINGS[hint]}")

    def _ending(self) -> str:
        return f"It was {self.game.secret}. You win in {guesses(len(self.game.history))}."

    def html(self) -> str:
        history = self.game.history
        dots = "".join(
            f'<b class="bc-Same bc-{hint}" style="left:{number}%" title="{number}"></b>' for number, hint in history
        )
        chips = "".join(f'<span class="bc-chip bc-{hint}"><b>{number}</b> {hint}</span>' for number, hint in history)
        ends = '<div class="bc-top bc-soft"><span>1</span><span>100</span></div>'
        return markup.board(
            "hunt",
            self.seen,
            markup.panel([f'<div class="bc-line">{dots}</div>', ends, f'<div class="bc-chips">{chips}</div>']),
            self._message,
            keypad("1234567890", 3, "Guess"),
            markup.side_by_side(button("New game", "new", "main" if self.game.over else "quiet")),
            markup.soft(self.tally),
        )
