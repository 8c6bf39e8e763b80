"""The game in which the computer cracks a person's code, and its board."""

from autograder.games.perfect import advised_guess
from autograder.games.rounds import History, guesses
from autograder.games.rules import Feedback, Rules, RulesError, score
from autograder.games.solver import MAX_CODES, can_solve, full_field
from autograder.games.widgets import markup
from autograder.games.widgets.markup import button, choices, form, keypad
from autograder.games.widgets.page import Move

_CONTRADICTION = (
    "Your answers contradict each other: no code fits them all. Reveal your secret, and I'll find the slip."
)


class Breaker:
    """One game in which the computer guesses. `guess` is "" once it has won, or the answers contradict."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.history: History = []
        self.fields = [full_field(rules)]
        self.guess = advised_guess(self.fields[0])

    @property
    def contradicted(self) -> bool:
        return not self.fields[-1]

    @property
    def won(self) -> bool:
        return not self.guess and not self.contradicted

    def answer(self, bulls: int, cows: int) -> None:
        misses = self.rules.length - bulls - cows
        if min(bulls, cows, misses) < 0:
            raise RulesError(f"Bulls and cows together can be at most {self.rules.length}.")
        feedback = Feedback(bulls, cows, misses)
        self.history.append((self.guess, feedback))
        self.fields.append(self.fields[-1].after(self.guess, feedback))
        self.guess = "" if self.contradicted or bulls == self.rules.length else advised_guess(self.fields[-1])

    def undo(self) -> None:
        self.guess, _ = self.history.pop()
        self.fields.pop()

    def corrections(self, secret: str) -> dict[int, Feedback]:
        """The right feedback for each turn that was answered wrongly."""
        code = self.rules.read(secret)
        return {
            turn: score(code, guess) for turn, (guess, said) in enumerate(self.history) if score(code, guess) != said
        }


class BreakerBoard:
    """A change to `rules` takes effect with the next game. `game` is None if they allow too many codes."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self._changes = rules, 0
        self._corrections: dict[int, Feedback] = {}
        self.start()

    @property
    def is_under_way(self) -> bool:
        return bool(self.game and self.game.history and not self.game.won)

    def start(self) -> None:
        self.game = Breaker(self.rules) if can_solve(self.rules) else None
        self._changed()

    def act(self, move: Move) -> None:
        try:
            if move.verb == "new":
                self.start()
            elif self.game and move.seen == str(self._changes):  # Ignore an answer to an earlier guess.
                self._play(self.game, move)
        except RulesError as refusal:
            self._message = markup.say(str(refusal), "bad")

    def _play(self, game: Breaker, move: Move) -> None:
        if move.verb == "answer" and game.guess:
            game.answer(int(move.fields["bulls"]), int(move.fields["cows"]))
            self._changed()
        elif move.verb == "undo" and game.history:
            game.undo()
            self._changed()
        elif move.verb == "submit" and move.text:
            self._corrections = game.corrections(move.text)
            spelled = game.rules.spelled
            slips = (
                f"Guess {turn + 1} should have had {spelled(right)}, not {spelled(game.history[turn][1])}."
                for turn, right in self._corrections.items()
            )
            self._message = markup.say(" ".join(slips))

    def _changed(self) -> None:
        self._changes += 1
        self._corrections = {}
        if not (game := self.game):
            self._message = markup.say(f"{self.rules.size:,} codes are too many for me. I manage {MAX_CODES:,}.", "bad")
        elif game.won:
            self._message = markup.say(f"I cracked it in {guesses(len(game.history))}!", "good")
        elif game.contradicted:
            self._message = markup.say(_CONTRADICTION, "bad")
        else:
            opening = "" if game.history else "Think of a code. "
            self._message = markup.say(f"{opening}Is it {game.guess}? Count the bulls and cows.")

    def html(self) -> str:
        if not (game := self.game):
            return markup.board("break", str(self._changes), self._message)
        rules, counts = game.rules, "0123456789"[: game.rules.length + 1]
        return markup.board(
            "break",
            str(self._changes),
            markup.heading(str(rules), f"Codes left: {len(game.fields[-1]):,}"),
            self._rows(game),
            self._message,
            form(
                f"<p>{markup.peg('B', rules)} <b>Bulls</b>: right, and in place</p>",
                choices("bulls", counts, "radio"),
                f"<p>{markup.peg('C', rules)} <b>Cows</b>: right, but elsewhere</p>",
                choices("cows", counts, "radio"),
                markup.side_by_side(button("Answer", "answer", "main")),
                shown=bool(game.guess),
                clears=True,
            ),
            keypad(rules.symbols, rules.length, "Reveal", shown=game.contradicted),
            markup.side_by_side(
                button("New game", "new", "main" if game.won else "quiet"),
                button("Undo answer", "undo", shown=bool(game.history)),
            ),
        )

    def _rows(self, game: Breaker) -> str:
        rows, rules = [], game.rules
        for turn, (code, said) in enumerate(game.history):
            rows.append(markup.row(turn + 1, code, rules, said))
            if turn in self._corrections:
                rows.append(markup.row("⚠", code, rules, self._corrections[turn], "now"))
        if game.guess:
            rows.append(markup.row(len(game.history) + 1, game.guess, rules, kind="now"))
        return markup.panel(rows)
