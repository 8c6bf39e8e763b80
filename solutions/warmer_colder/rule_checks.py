"""Judges the bounds and the win."""

from autograder.checks import Failure, Run, Unclear, reading

from .game import Game, alive, hints_in

OUTSIDE = [0, 101]  # hidden.py adds to these.


def _refusal(game: Game, run: Run, turn: int) -> list[str]:
    """What a reply says that no reply to a valid guess says, hints aside."""
    lines = reading.news(run.reply(turn), [*game.ordinary_replies, *game.opening.prompts])
    return [line for line in lines if not hints_in(line) or "bound" in line.lower() or "100" in line]


def _is_new_crash(game: Game, run: Run) -> bool:
    """A crash that ordinary guesses meet too belongs to the hints."""
    return run.crashed and all(
        (run.cell, run.line) != (other.cell, other.line) for other in game.ordinary_runs if other.crashed
    )


def judge_bounds(game: Game) -> None:
    student, draw = game.script.student, game.draws[0]
    if len(game.openers) == 1 and (crash := next((run for run in game.ordinary_runs if run.crashed), None)):
        raise student.crash(crash)
    valid = draw.guesses([-1])
    games = [[*opener, *bad, *valid] for opener in game.openers[:3] for bad in (*([n] for n in OUTSIDE), OUTSIDE)]
    refusals = []
    for moves, run in zip(games, game.play(draw, games), strict=True):
        for turn in (turn for turn, move in enumerate(moves) if move in OUTSIDE):
            refusals += _require_refusal(game, run, turn)
        if _is_new_crash(game, run):
            raise student.crash(run)
        if (
            alive(run)
            and not game.said(run, len(moves) - 1)
            and all(game.said(r, n) for r in game.ordinary_runs for n in range(len(r.typed)))
        ):
            message = "The guess after a refused one gets no answer. Is it asked for in two places?"
            raise Failure(message, "ignores-guess-after-refusal", run, len(moves) - 1)
    games = [[*opener, edge] for opener in game.openers[:2] for edge in (1, 100) if edge != draw.secret]
    for moves, run in zip(games, game.play(draw, games), strict=True):
        turn = len(moves) - 1
        if _is_new_crash(game, run):
            raise student.crash(run)
        if len(reading.news(run.reply(turn), refusals)) < len(reading.lines(run.reply(turn))):
            message = (
                f"{moves[-1]} is a valid guess, but it is refused. Compare `<` with `<=`; `range` leaves out its end."
            )
            raise Failure(message, "refuses-valid-guess", run, turn)


def _require_refusal(game: Game, run: Run, turn: int) -> list[str]:
    if run.crashed and len(run.typed) <= turn + 1:
        raise game.script.student.crash(run)
    guess, refusal = run.typed[turn], _refusal(game, run, turn)
    if refusal and run.asked_after(turn):
        return refusal
    if refusal and len(game.openers) > 1:
        message = (
            "The game ends after a guess that is out of bounds. It should ask again: `continue` does, `break` doesn't."
        )
        raise Failure(message, "ends-on-refusal", run, turn)
    if run.asked_after(turn) and not game.said(run, turn) and any(game.said(other, 0) for other in game.ordinary_runs):
        raise Failure(
            f"{guess} is passed over without a word. Tell the player that it is OUT OF BOUNDS.",
            "silent-refusal",
            run,
            turn,
        )
    advice = "Test every guess, not only the first." if turn else "A guess is out if it is below 1 `or` above 100."
    raise Failure(f"{guess} should get OUT OF BOUNDS and a new prompt. {advice}", "accepts-out-of-range", run, turn)


def judge_win(game: Game) -> None:
    student, draw = game.script.student, game.draws[0]
    games = [[*opener, draw.secret] for opener in game.openers]
    runs = game.play(draw, games)
    # Later wins first: where they fail too, the first turn is not the cause.
    for moves, run in reversed(list(zip(games, runs, strict=True))):
        turn = len(moves) - 1
        if run.crashed or len(run.typed) < len(moves):
            raise student.crash(run)
        if alive(run) and _asks_for_a_guess(game, run):
            if _refusal(game, run, turn):
                raise Failure(
                    "The game goes on after the win. Leave the loop with `break`.", "continues-after-win", run, turn
                )
            if turn == 0 and len(games) > 1:
                message = (
                    f"{draw.secret} is the secret, but a right first guess isn't noticed. "
                    "Test for a win before you give a hint."
                )
                raise Failure(message, "misses-first-win", run, turn)
            raise Failure(f"{draw.secret} is the secret, but the game doesn't notice.", "win-not-noticed", run, turn)
    if len(games) == 1 and (crash := next((run for run in game.ordinary_runs if run.crashed), None)):
        raise student.crash(crash)
    _require_count(runs[::-1], draw.secret)


def _asks_for_a_guess(game: Game, run: Run) -> bool:
    prompts = [prompt for other in game.ordinary_runs for prompt in other.prompts]
    return not reading.news(run.prompts[-1], prompts) or "guess" in run.prompts[-1].lower()


def _require_count(runs: list[Run], secret: int) -> None:
    for run in runs:
        count, numbers = len(run.typed), reading.numbers(run.screens[-1])
        if count in numbers:
            continue
        took = f"This game took {count} guess{'es' * (count > 1)}"
        for shown in (number for number in numbers if abs(number - count) == 1 and number != secret):
            advice = "Is a placeholder being counted?" if shown > count else "The winning guess counts too."
            raise Failure(f"{took}, but yours says {shown}. {advice}", "count-off-by-one", run, count - 1)
        if not reading.lines(run.screens[-1]) and run is not runs[0]:
            raise Failure("A right first guess ends the game without a word.", "misses-first-win", run, count - 1)
        if (
            run is not runs[0]
            and count == 1
            and not set(reading.words(run.screens[-1])) & {"you", "correct", "right", "win", "won"}
        ):
            raise Unclear("Your instructor will read whether this says that one guess was enough.", run=run)
        if any(number < 20 and number != secret for number in numbers) and len(numbers) < 3:
            raise Failure(
                f"{took}, but yours reports another number. Count each guess once.", "count-wrong", run, count - 1
            )
        raise Failure(f"{took}. Tell the player that number when they win.", "count-missing", run, count - 1)
