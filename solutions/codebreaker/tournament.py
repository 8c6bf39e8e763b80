"""Plays a strategy against every secret at once: games that have gone alike so far share their next guess."""

from collections import Counter
from dataclasses import dataclass

from autograder.checks import Failure, Student

MOST_GUESSES = 9


def is_legal(code: object) -> bool:
    return isinstance(code, str) and len(code) == len(set(code) & set("123456")) == 4


@dataclass
class Position:
    secrets: list[str]
    guesses: list[str]

    def after(self, guess: str) -> list["Position"]:
        piles: dict[int, list[str]] = {}
        for secret in (secret for secret in self.secrets if secret != guess):
            # 10 for each digit that lines up and 1 for each that is elsewhere: equal weights mean equal feedback.
            weight = 9 * sum(map(str.__eq__, secret, guess)) + sum(map(secret.count, guess))
            piles.setdefault(weight, []).append(secret)
        return [Position(pile, [*self.guesses, guess]) for pile in piles.values()]


def require_wins(student: Student, strategy: str, within: int) -> None:
    positions = [Position(list(filter(is_legal, map(str, range(1234, 6544)))), [])]
    wins: Counter[int] = Counter()
    slow: Position | None = None
    for turn in range(1, MOST_GUESSES + 1):
        slow = slow or (positions[0] if positions and turn > within else None)
        following = []
        for position, guess in zip(positions, _ask(student, strategy, positions, turn), strict=True):
            wins[turn] += guess in position.secrets
            following += position.after(guess)
            if len(position.secrets) == 1 and guess not in position.secrets:
                message = (
                    f"Only `{position.secrets[0]}` is left, but you guess `{guess}`. "
                    "To win, you have to name the secret."
                )
                raise Failure(message, "never-names-the-secret")
            if turn > 1 and position.guesses[-2:] == [guess, guess]:
                raise Failure(
                    f"You guess `{guess}` again and again. Choose by the list that you are given.", "repeats-its-guess"
                )
        positions = following
    unsolved = sum(len(position.secrets) for position in positions)
    total = (
        ""
        if unsolved
        else f": {sum(turn * count for turn, count in wins.items())} in all, where the best possible is 1446"
    )
    bars = {str(turn): wins[turn] for turn in range(1, max(+wins, default=1) + 1)} | (
        {"more": unsolved} if unsolved else {}
    )
    student.chart(f"Games by number of guesses{total}", bars)
    if slow:
        late = 360 - sum(wins[turn] for turn in range(1, within + 1))
        message = f"{late} of the 360 games take more than {within} guesses."
        raise Failure(
            f"{message} With the secret {slow.secrets[0]}, you try {', '.join(slow.guesses)}.", "too-many-guesses"
        )


def _ask(student: Student, strategy: str, positions: list[Position], seed: int) -> list[str]:
    runs = student.call_each(strategy, [(position.secrets,) for position in positions], seed=seed)
    for position, run in zip(positions, runs, strict=True):
        if run.ending != "returned":
            failure = student.crash(run)
        elif not is_legal(run.value):
            failure = Failure(
                'Return one legal code, as a string such as `"1326"`.',
                "missing-return" if run.value is None else "illegal-code",
            )
            failure.finding.actual = repr(run.value)[:80]
        else:
            continue
        count = len(position.secrets)
        failure.finding.call = f"{strategy}({position.secrets if count < 7 else f'a list of {count} codes'})"
        raise failure
    return [run.value for run in runs]
