"""Plays many wrong guesses, and works out the secret from the counts that the game reports."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from autograder.checks import Failure, Run, Student, Unclear
from autograder.games.claims import counts_in, fits, what_is_off
from autograder.games.turn_loops import draws_in_turn, why_one_turn


def _draw_probes(length: int, count: int) -> list[str]:
    dice = random.Random(length)
    return list(dict.fromkeys("".join(dice.sample("0123456789", length)) for _ in range(count)))


# For each length, enough guesses that their bulls alone leave one secret, nearly always.
PROBES = {2: _draw_probes(2, 30), 4: _draw_probes(4, 36), 9: _draw_probes(9, 50)}


def arguments(length: int) -> list[int]:
    """The default length is left to the function."""
    return [] if length == 4 else [length]


def codes_with(matches: dict[str, int], length: int, start: str = "") -> Iterator[str]:
    """The codes, repeats allowed, that line up with each probe in just so many places."""
    if len(start) == length:
        yield start
        return
    for digit in "0123456789":
        left = {probe: count - (probe[len(start)] == digit) for probe, count in matches.items()}
        if all(0 <= count < length - len(start) for count in left.values()):
            yield from codes_with(left, length, start + digit)


@dataclass
class Game:
    """`secret` is "" if the reports fit none. `problem` is what is wrong with them."""

    length: int
    seed: int
    run: Run
    secret: str = ""
    problem: Failure | None = None


def study(student: Student, length: int, seed: int) -> Game:
    (run,) = student.play("play", *arguments(length), games=[(seed, PROBES[length])])
    game = Game(length, seed, run)
    if not run.typed:
        message = "The game ends without asking for a guess. It has to call `read_guess` in each turn."
        raise student.crash(run) if run.crashed else Failure(message, "never-asks", run)
    reports = {typed: counts_in(run.reply(turn)) for turn, typed in enumerate(run.typed) if run.asked_after(turn)}
    # A guess that ended the game, or that was answered unlike all the others, may have been the secret.
    unread = [typed for typed in run.typed if not reports.get(typed)]
    known = {typed: counts for typed, counts in reports.items() if counts}
    if len(unread) > 1:
        game.problem = _unread(run, run.typed.index(unread[0]), bool(known))
        return game
    for side in () if _always_stops(student, game) else (0, 1):
        matches = {typed: counts[side] for typed, counts in known.items()} | dict.fromkeys(unread, length)
        if codes := list(islice(codes_with(matches, length), 50)):
            game.secret = max(codes, key=lambda code: sum(fits(code, probe, *known[probe]) for probe in known))
            game.problem = _wrong_report(game, known)
            return game
    if run.finished:
        why = why_one_turn(student, "play") if len(run.typed) == 1 else ""
        message = "The game ends after a wrong guess. It should go on until the guess is right."
        game.problem = Failure(message + why, "ends-too-early", run, -1)
    elif run.crashed:
        game.problem = student.crash(run)
    elif unread:
        game.problem = _unread(run, run.typed.index(unread[0]), True)
    else:
        message = f"No secret of {length} digits gives all of these counts."
        if draws_in_turn(student, "play"):
            message += " Your game draws at random inside the loop that asks for guesses. Draw once, before it."
        game.problem = Failure(message, "wrong-feedback", run, 5)
    return game


def _always_stops(student: Student, game: Game) -> bool:
    """A few reports can't tell a lucky win from a game that stops there anyway. Another guess in its place can."""
    turns, probes = len(game.run.typed), PROBES[game.length]
    if game.run.ending == "waiting" or turns > 12:
        return False
    moves = [*probes[: turns - 1], probes[turns]]
    return student.play("play", *arguments(game.length), games=[(game.seed, moves)])[0].ending != "waiting"


def _unread(run: Run, turn: int, some_are_read: bool) -> Failure:
    replies = {run.reply(turn).replace(typed, "") for turn, typed in enumerate(run.typed[:-1])}
    # A turn number makes every reply differ, whereas counts repeat.
    names_one = ("bull" in run.printed.lower()) != ("cow" in run.printed.lower())
    if not some_are_read and not names_one and 1 < len(replies) < len(run.typed) - 1:
        message = "The counts are not labelled as bulls and cows, so they cannot be read automatically."
        return Unclear(message, run=run, turn=4)
    message = "After each wrong guess, print both the bulls and the cows, even when one is 0."
    return Failure(message, "no-feedback", run, turn)


def _wrong_report(game: Game, known: dict[str, tuple[int, int]]) -> Failure | None:
    run, secret = game.run, game.secret
    if len(set(secret)) < game.length:
        message = f"The bulls in this game fit the secret {secret}, which repeats a digit."
        return Failure(message, "secret-repeats", run, 5)
    probe = next((probe for probe in known if not fits(secret, probe, *known[probe])), None)
    if probe is None:
        return None
    facts = f"The secret was {secret}, so the game reports {what_is_off(secret, probe, *known[probe])} for {probe}."
    turn = run.typed.index(probe)
    if all(fits(secret, other, cows, bulls) for other, (bulls, cows) in known.items()):
        return Failure(f"{facts} Your two counts are swapped.", "swaps-bulls-and-cows", run, turn)
    if all(sum(counts) == game.length for counts in known.values()):
        return Failure(f"{facts} A digit that is not in the secret is no cow.", "counts-misses-as-cows", run, turn)
    return Failure(facts, "wrong-feedback", run, turn)
