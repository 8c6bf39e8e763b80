"""One game in which a person guesses, and the tally of such games."""

from collections.abc import Callable
from dataclasses import dataclass, field

from autograder.games.rules import Feedback, Rules, RulesError, score
from autograder.text import counted

Scorer = Callable[[str, str], Feedback]
History = list[tuple[str, Feedback]]


@dataclass
class Round:
    rules: Rules
    secret: str
    scorer: Scorer = score
    history: History = field(default_factory=list)
    given_up: bool = False

    @property
    def won(self) -> bool:
        return bool(self.history) and self.history[-1][0] == self.secret

    @property
    def guesses_left(self) -> int | None:
        return self.rules.limit - len(self.history) if self.rules.limit else None

    @property
    def over(self) -> bool:
        return self.won or self.given_up or self.guesses_left == 0

    def guess(self, text: str) -> Feedback:
        """Scores a guess. An illegal one raises RulesError, and does not count."""
        if self.over:
            raise RulesError("This game is over.")
        code = self.rules.read(text)
        self.history.append((code, self.scorer(self.secret, code)))
        return self.history[-1][1]


@dataclass
class Tally:
    played: int = 0
    wins: list[int] = field(default_factory=list)

    def add(self, won: bool, guesses: int) -> None:
        self.played += 1
        if won:
            self.wins.append(guesses)

    def __str__(self) -> str:
        return f"Played {self.played} · Won {len(self.wins)}" + (f" · Best {min(self.wins)}" if self.wins else "")


def guesses(count: int) -> str:
    return counted(count, "guess", "guesses")
