"""One game of Warmer or Colder."""

from dataclasses import dataclass, field

from autograder.games.rules import RulesError

NUMBERS = range(1, 101)
WARM_WITHIN = 10


@dataclass
class Hunt:
    secret: int
    history: list[tuple[int, str]] = field(default_factory=list)

    @property
    def over(self) -> bool:
        return bool(self.history) and self.history[-1][0] == self.secret

    def guess(self, text: str) -> None:
        """A refused guess raises RulesError and costs nothing."""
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
