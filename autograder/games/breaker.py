"""One game in which the computer guesses, and a person gives the feedback."""

from autograder.games.perfect import advised_guess
from autograder.games.rounds import History
from autograder.games.rules import Feedback, Rules, RulesError, score
from autograder.games.solver import full_field


class Breaker:
    """`guess` is "" once the code is cracked or the answers contradict each other."""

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
