"""Plays many wrong guesses, and works out the secret from the counts that the game reports."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.checks import Failure, Run, Student, Unclear, reading

# How many guesses it takes for their bulls alone to leave one secret, nearly always.
PROBES = {2: 30, 4: 36, 9: 50}
Counts = tuple[int, int]


def _draw_probes(length: int) -> list[str]:
    dice = random.Random(length)
    return list(dict.fromkeys("".join(dice.sample("0123456789", length)) for _ in range(PROBES[length])))


_PROBES = {length: _draw_probes(length) for length in PROBES}


def probes(length: int) -> list[str]:
    return _PROBES[length]


def play(student: Student, length: int, games: list[tuple[int, list[str]]]) -> list[Run]:
    """The default length is left to the function."""
    return student.play("play", *[length] * (length != 4), games=games)


def weight(code: str, probe: str) -> int:
    """One number for a pair of codes: 10 for each digit that lines up, 1 for each that is elsewhere."""
    return sum(10 if i == j else 1 for i, a in enumerate(code) for j, b in enumerate(probe) if a == b)


def codes_with(matches: dict[str, int], length: int, start: str = "") -> Iterator[str]:
    """The codes, repeats allowed, that line up with each probe in just so many places."""
    if len(start) == length:
        yield start
        return
    for digit in "0123456789":
        left = {probe: count - (probe[len(start)] == digit) for probe, count in matches.items()}
        if all(0 <= count < length - len(start) for count in left.values()):
            yield from codes_with(left, length, start + digit)


def counts_in(text: str) -> Counts | None:
    return reading.counts(text, "bull", "cow") or reading.counts(text, "b", "c")


@dataclass
class Game:
    """`secret` is "" if the reports fit none. `problem` is what is wrong with them."""

    length: int
    seed: int
    run: Run
    secret: str = ""
    problem: Failure | None = None


def study(student: Student, length: int, seed: int) -> Game:
    run = play(student, length, [(seed, probes(length))])[0]
    game = Game(length, seed, run)
    if run.crashed and len(run.typed) < 2:
        raise student.crash(run)
    if not run.typed:
        raise Failure("The game ends without asking for a guess. Call `read_guess` in a loop.", "never-asks", run)
    reports = {typed: counts_in(run.reply(turn)) for turn, typed in enumerate(run.typed) if run.asked_after(turn)}
    # A guess that ended the game, or that was answered unlike all the others, may have been the secret.
    unread = [typed for typed in run.typed if not reports.get(typed)]
    known = {typed: counts for typed, counts in reports.items() if counts}
    if len(unread) > 1:
        game.problem = _unread(run, run.typed.index(unread[0]), bool(known))
        return game
    for side in (0, 1):
        matches = {typed: counts[side] for typed, counts in known.items()} | dict.fromkeys(unread, length)
        codes = [code for code, _ in zip(codes_with(matches, length), range(50), strict=False)]
        if codes:
            game.secret = min(codes, key=lambda code: sum(divmod(weight(code, p), 10) != known[p] for p in known))
            game.problem = _wrong_report(game, known)
            return game
    if run.finished:
        game.problem = Failure(
            "The game ends after a wrong guess. There is no limit on guesses.",
            "ends-too-early",
            run,
            len(run.typed) - 1,
        )
    elif run.crashed:
        game.problem = student.crash(run)
    elif unread:
        game.problem = _unread(run, run.typed.index(unread[0]), True)
    else:
        message = (
            f"No secret of {length} digits gives all of these counts. Draw it once, with `length`, before the loop."
        )
        game.problem = Failure(message, "wrong-feedback", run, 5)
    return game


def _unread(run: Run, turn: int, some_are_read: bool) -> Failure:
    replies = {run.reply(turn).replace(typed, "") for turn, typed in enumerate(run.typed[:-1])}
    # A turn number makes every reply differ, whereas counts repeat.
    names_one = ("bull" in run.printed.lower()) != ("cow" in run.printed.lower())
    if not some_are_read and not names_one and 1 < len(replies) < len(run.typed) - 1:
        return Unclear(
            "The counts are not labelled as bulls and cows, so your instructor will read them.", run=run, turn=4
        )
    return Failure(
        "After each wrong guess, print both the bulls and the cows, even when one is 0.", "no-feedback", run, turn
    )


def _wrong_report(game: Game, known: dict[str, Counts]) -> Failure | None:
    right = {probe: divmod(weight(game.secret, probe), 10) for probe in known}
    if len(set(game.secret)) < game.length:
        return Failure(
            f"These counts fit only the secret {game.secret}, which repeats a digit.", "secret-repeats", game.run, 5
        )
    for probe in (probe for probe in known if known[probe] != right[probe]):
        facts = (
            f"The secret was {game.secret}, so {probe} should get bulls: {right[probe][0]}, cows: {right[probe][1]}."
        )
        turn = game.run.typed.index(probe)
        if all(known[other] == right[other][::-1] for other in known):
            return Failure(f"{facts} Your two counts are swapped.", "swaps-bulls-and-cows", game.run, turn)
        if all(sum(counts) == game.length for counts in known.values()):
            return Failure(
                f"{facts} A digit that is not in the secret is no cow.", "counts-misses-as-cows", game.run, turn
            )
        return Failure(facts, "wrong-feedback", game.run, turn)
    return None
