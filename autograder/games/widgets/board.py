"""The board on which a person cracks the computer's code."""

import random

from autograder.games.rounds import Round, Scorer, Tally, guesses
from autograder.games.rules import Rules, RulesError, score
from autograder.games.widgets import markup
from autograder.games.widgets.how_to_play import how_to_play
from autograder.games.widgets.markup import button, choices, keypad
from autograder.games.widgets.page import Move

_MOST_EMPTY_ROWS = 9
_PRAISE = {1: "Unbelievable!", 2: "Brilliant!", 3: "Sharp work!", 4: "Well cracked!"}


class Board:
    """The state and HTML of the guessing board. A change to `rules` takes effect with the next game."""

    def __init__(self, rules: Rules, scorer: Scorer = score) -> None:
        self.rules, self._scorer = rules, scorer
        self.tally, self._games = Tally(), 0
        self.start()

    @property
    def is_under_way(self) -> bool:
        return bool(self.round.history) and not self.round.over

    @property
    def seen(self) -> str:
        return f"{self._games} {self.round.over}"

    def start(self) -> None:
        self._begin(self.rules.draw(random.Random()))

    def _begin(self, secret: str) -> None:
        self.round = Round(self.rules, secret, self._scorer)
        self._games += 1
        self.tell("I have a secret code. Make your first guess!")

    def tell(self, text: str, tone: str = "plain") -> None:
        self._message = markup.say(text, tone)

    def _end(self, text: str, tone: str = "plain") -> None:
        self.tally.add(self.round.won, len(self.round.history))
        self.tell(text, tone)
        self._reminder = markup.say(f"{text} {markup.GAME_OVER}", tone)

    def act(self, move: Move) -> None:
        if move.verb == "new":
            self.start()
        elif move.verb == "give-up" and not self.round.over:
            self.round.given_up = True
            self._end(f"Next time! The secret was {self.round.secret}.")
        elif move.verb == "submit" and move.text:
            if self.round.over:
                self._message = self._reminder
            else:
                self._guess(move.text)
        elif move.verb == "submit" and self.round.over and move.seen == self.seen:
            self.start()  # Only for a player who has seen the ending.

    def _guess(self, text: str) -> None:
        game = self.round
        try:
            feedback = game.guess(text)
        except RulesError as refusal:
            self.tell(f"{text[:20]} cost no guess. {refusal}", "bad")
            return
        count, said = len(game.history), f"{game.history[-1][0]} has {markup.in_words(feedback)}."
        if game.won:
            praise = "Phew, just in time!" if game.guesses_left == 0 and count > 1 else _PRAISE.get(count, "Got it!")
            self._end(f"{praise} It was {game.secret}. You win in {guesses(count)}.", "good")
        elif game.over:
            self._end(f"{said} Out of guesses. The secret was {game.secret}.")
        else:
            self.tell(said)

    def html(self, *extras: str) -> str:
        game, rules, left = self.round, self.round.rules, self.round.guesses_left
        notes = (
            f'<div class="bc-notes" data-key="{self._games}">{choices("crossed out", rules.symbols, "checkbox")}</div>'
        )
        return markup.board(
            "guess",
            self.seen,
            how_to_play(rules),
            markup.heading(str(rules), "No limit" if left is None else f"{guesses(left)} left"),
            self._rows(),
            self._message,
            keypad(rules.symbols, rules.length, "Guess"),
            markup.side_by_side(
                button("New game", "new", "main" if game.over else "quiet"),
                button("Give up", "give-up", shown=self.is_under_way),
            ),
            markup.legend(rules),
            markup.folded(f"Cross out {rules.noun}s", notes),
            *extras,
            markup.soft(self.tally),
        )

    def _rows(self) -> str:
        game, rules = self.round, self.round.rules
        rows = [markup.row(turn, code, rules, feedback) for turn, (code, feedback) in enumerate(game.history, 1)]
        if not game.over:
            rows.append(markup.row(len(rows) + 1, "", rules, kind="now bc-typing"))
            empty = list(map(str, range(len(rows) + 1, rules.limit + 1)))
            if len(empty) > _MOST_EMPTY_ROWS:
                empty[2:-1] = ["⋮"]
            rows += [markup.row(turn, "", rules, kind="empty") for turn in empty]
        elif not game.won:
            rows.append(markup.row("=", game.secret, rules, kind="won"))
        return markup.panel(rows)
