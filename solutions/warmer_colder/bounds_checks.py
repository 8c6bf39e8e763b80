"""The step bounds."""

from autograder.checks import Failure, Run, Step, reading

from .game_study import Game

bounds = Step("bounds", function=False)
bounds.hints(
    "A guess is out of bounds in two cases. Does it need both to be true, or only one?",
    "Make this test in every turn, right after you read the guess.",
    "`continue` jumps back to the top of the loop, so the rest of that turn is skipped.",
)
OUTSIDE = bounds.samples("guesses", [0, 101])


@Game.check(bounds)
def refuses(game: Game) -> None:
    """A guess below 1 or above 100 is refused, on any turn."""
    draw = game.draws[0]
    game.require_one_turn()
    valid = draw.guesses([-1])
    games = [[*opener, *bad, *valid] for opener in game.openers[:3] for bad in (*([n] for n in OUTSIDE), OUTSIDE)]
    always_answers = all(game.said(run, turn) for run in game.ordinary_runs for turn in range(len(run.typed)))
    refusals = []
    for moves, run in zip(games, game.play(draw, games), strict=True):
        for turn in (turn for turn, move in enumerate(moves) if move in OUTSIDE):
            refusals += _require_refusal(game, run, turn)
        _refuse_new_crash(game, run)
        if run.ending == "waiting" and always_answers and not game.said(run, len(moves) - 1):
            message = "The guess after a refused one gets no answer. Is it asked for in two places?"
            raise Failure(message, "ignores-guess-after-refusal", run, len(moves) - 1)
    games = [[*opener, edge] for opener in game.openers[:2] for edge in (1, 100) if edge != draw.secret]
    for moves, run in zip(games, game.play(draw, games), strict=True):
        turn = len(moves) - 1
        _refuse_new_crash(game, run)
        if len(reading.news(run.reply(turn), refusals)) < len(reading.lines(run.reply(turn))):
            message = f"{moves[-1]} is a valid guess, but it is refused."
            advice = "Compare `<` with `<=`; `range` leaves out its end."
            raise Failure(f"{message} {advice}", "refuses-valid-guess", run, turn)


def _refuse_new_crash(game: Game, run: Run) -> None:
    """A crash that ordinary guesses meet too belongs to the hints."""
    known = [(other.cell, other.line) for other in game.ordinary_runs if other.crashed]
    if run.crashed and (run.cell, run.line) not in known:
        raise game.student.crash(run)


def _require_refusal(game: Game, run: Run, turn: int) -> list[str]:
    if run.crashed and len(run.typed) <= turn + 1:
        raise game.student.crash(run)
    guess, refusal = run.typed[turn], game.unusual(run, turn)
    if refusal and run.asked_after(turn):
        return refusal
    if refusal and len(game.openers) > 1:
        advice = "It should ask again: `continue` does, `break` doesn't."
        raise Failure(f"The game ends after a guess that is out of bounds. {advice}", "ends-on-refusal", run, turn)
    if run.asked_after(turn) and not game.said(run, turn) and any(game.said(other, 0) for other in game.ordinary_runs):
        message = f"{guess} is passed over without a word. Tell the player that it is OUT OF BOUNDS."
        raise Failure(message, "silent-refusal", run, turn)
    advice = "Test every guess, not only the first." if turn else "A guess is out if it is below 1 `or` above 100."
    raise Failure(f"{guess} should get OUT OF BOUNDS and a new prompt. {advice}", "accepts-out-of-range", run, turn)
