"""Plays a strategy against every secret at once: games that have gone alike so far share their next guess."""

import ast
from dataclasses import dataclass

from autograder.checks import Failure, Run, Student, syntax

from .examples import CODES, is_code, piles
from .game_rules import LEAST_TOTAL, RULES, SIMPLE_BOUND

GAMES = len(CODES)
MOST_GUESSES = SIMPLE_BOUND + 3


@dataclass
class Position:
    secrets: list[str]
    guesses: list[str]

    def after(self, guess: str, run: Run) -> list["Position"]:
        if len(self.secrets) == 1 and guess not in self.secrets:
            message = f"Only `{self.secrets[0]}` is left, but you guess `{guess}`. To win, you have to name the secret."
            raise Failure(message, "never-names-the-secret", run)
        if self.guesses[-2:] == [guess, guess]:
            message = f"You guess `{guess}` three times in a row in one game, which tells you nothing new."
            raise Failure(message, "repeats-its-guess", run)
        others = piles([secret for secret in self.secrets if secret != guess], guess)
        return [Position(pile, [*self.guesses, guess]) for pile in sorted(others.values())]


def require_wins(student: Student, strategy: str, within: int) -> None:
    positions = [Position(CODES, [])]
    wins: list[int] = []  # How many guesses each game took.
    slow: Position | None = None
    for turn in range(1, MOST_GUESSES + 1):
        if positions and turn == within + 1:
            slow = positions[0]
        runs = student.call_each(strategy, [(position.secrets,) for position in positions], seed=turn)
        guesses = [_guess(student, strategy, position, run) for position, run in zip(positions, runs, strict=True)]
        moves = list(zip(positions, guesses, runs, strict=True))
        wins += [turn for position, guess, _ in moves if guess in position.secrets]
        positions = [following for position, guess, run in moves for following in position.after(guess, run)]
    bars = {str(turn): wins.count(turn) for turn in range(1, max(wins, default=1) + 1)}
    if positions:
        student.chart("Games by number of guesses", bars | {"more": GAMES - len(wins)})
    else:
        least = f", where {LEAST_TOTAL} is the least possible" if LEAST_TOTAL else ""
        student.chart(f"Your {GAMES} games took {sum(wins)} guesses{least}. By length:", bars)
    if slow:
        late = GAMES - sum(turn <= within for turn in wins)
        example = f"With the secret {slow.secrets[0]}, you try {', '.join(slow.guesses)}."
        raise Failure(f"{late} of the {GAMES} games take more than {within} guesses. {example}", "too-many-guesses")


def _guess(student: Student, strategy: str, position: Position, run: Run) -> str:
    count = len(position.secrets)
    call = f"{strategy}({position.secrets if count < 7 else f'a list of {count} codes'})"
    if run.ending in ("steps", "time") and _sifts_too_often(student, strategy):
        message = (
            "This is too slow to finish. Your `worst_case` calls `still_possible` in a loop, so it goes through "
            "all the codes many times for each guess. Go through them once, and count the piles in a dictionary."
        )
        raise Failure(message, "too-slow", run, call=call)
    if run.ending != "returned":
        raise student.crash(run, call=call)
    if not is_code(run.value):
        mistake = "missing-return" if run.value is None else "illegal-code"
        failure = Failure(
            f'Return one legal code, as a string such as `"{RULES.example[0]}"`.', mistake, run, call=call
        )
        failure.finding.actual = repr(run.value)[:80]  # It is often the whole list.
        raise failure
    return str(run.value)


def _sifts_too_often(student: Student, strategy: str) -> bool:
    """With a `while` loop anywhere, the code may really be endless."""

    def sifts(node: ast.AST) -> bool:
        is_loop = isinstance(node, ast.For | ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp)
        return is_loop and "still_possible" in map(syntax.called, ast.walk(node))

    used = student.code.reachable_from({strategy})
    has_while = any(syntax.has(student, name, lambda node: isinstance(node, ast.While)) for name in used)
    return "worst_case" in used and not has_while and syntax.has(student, "worst_case", sifts)
