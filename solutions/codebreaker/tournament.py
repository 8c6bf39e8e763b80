"""Plays a strategy against every secret at once: games that have gone alike so far share their next guess."""

from dataclasses import dataclass

from autograder.checks import Failure, Run, Student
from autograder.games.codes import by_weight, codes_from

CODES = sorted(codes_from("123456"))
MOST_GUESSES = 9


@dataclass
class Position:
    secrets: list[str]
    guesses: list[str]

    def after(self, guess: str) -> list["Position"]:
        if len(self.secrets) == 1 and guess not in self.secrets:
            message = f"Only `{self.secrets[0]}` is left, but you guess `{guess}`. To win, you have to name the secret."
            raise Failure(message, "never-names-the-secret")
        if self.guesses[-2:] == [guess, guess]:
            message = f"You guess `{guess}` again and again. Choose by the list that you are given."
            raise Failure(message, "repeats-its-guess")
        piles = by_weight((secret for secret in self.secrets if secret != guess), guess)
        return [Position(pile, [*self.guesses, guess]) for pile in piles.values()]


def require_wins(student: Student, strategy: str, within: int) -> None:
    positions = [Position(CODES, [])]
    wins: list[int] = []  # How many guesses each game took.
    slow: Position | None = None
    for turn in range(1, MOST_GUESSES + 1):
        if positions and turn == within + 1:
            slow = positions[0]
        runs = student.call_each(strategy, [(position.secrets,) for position in positions], seed=turn)
        guesses = [_guess(student, strategy, position, run) for position, run in zip(positions, runs, strict=True)]
        moves = list(zip(positions, guesses, strict=True))
        wins += [turn for position, guess in moves if guess in position.secrets]
        positions = [following for position, guess in moves for following in position.after(guess)]
    bars = {str(turn): wins.count(turn) for turn in range(1, max(wins, default=1) + 1)}
    if positions:
        student.chart("Games by number of guesses", bars | {"more": len(CODES) - len(wins)})
    else:
        student.chart(f"Games by number of guesses: {sum(wins)} in all, where the best possible is 1446", bars)
    if slow:
        late = len(CODES) - sum(turn <= within for turn in wins)
        example = f"With the secret {slow.secrets[0]}, you try {', '.join(slow.guesses)}."
        raise Failure(f"{late} of the 360 games take more than {within} guesses. {example}", "too-many-guesses")


def _guess(student: Student, strategy: str, position: Position, run: Run) -> str:
    count = len(position.secrets)
    call = f"{strategy}({position.secrets if count < 7 else f'a list of {count} codes'})"
    if run.ending != "returned":
        raise student.crash(run, call=call)
    if run.value not in CODES:
        mistake = "missing-return" if run.value is None else "illegal-code"
        failure = Failure('Return one legal code, as a string such as `"1326"`.', mistake, call=call)
        failure.finding.actual = repr(run.value)[:80]  # It is often the whole list.
        raise failure
    return str(run.value)
