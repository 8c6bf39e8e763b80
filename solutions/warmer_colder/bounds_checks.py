"""The step bounds."""

from autograder.checks import Failure, Run, Step, reading

from .game_study import Game, hints_in

bounds = Step("bounds", function=False)
bounds.hints(
    "A guess is out of bounds in two cases. Does it need both to be true, or only one?",
    "Make this test in every turn, right after you read the guess.",
    "`continue` jumps back to the top of the loop, so the rest of that turn is skipped.",
)
OUTSIDE = bounds.samples("guesses", [0, 101, -7, 130])


@Game.check(bounds)
def refuses_first(game: Game) -> None:
    """A first guess far outside 1 to 100 is refused, and the game goes on."""
    _refusals(game, game.openers[:1], _far())


@Game.check(bounds)
def refuses_later(game: Game) -> None:
    """So is a later one."""
    # A game that never gets to a second guess loses marks for that under another step.
    _refusals(game, game.openers[1:3] or game.openers, _far())


@Game.check(bounds)
def refuses_neighbours(game: Game) -> None:
    """0 and 101 are refused."""
    _refusals(game, game.openers[:2], [[0], [101]])


@Game.check(bounds)
def accepts_ends(game: Game) -> None:
    """1 and 100 are accepted."""
    draw, refusals = game.draws[0], _refusals(game, game.openers[:1], _far())
    games = [[*opener, edge] for opener in game.openers[:2] for edge in (1, 100) if edge != draw.secret]
    for moves, run in game.played(draw, games):
        _refuse_new_crash(game, run)
        if any(_repeats(run, len(moves) - 1, refusal) for refusal in refusals.values()):
            failure = Failure(
                f"{moves[-1]} is a valid guess, but it is refused.", "refuses-valid-guess", run, len(moves) - 1
            )
            failure.guess(r"range\((\d), 100\)", r"range(\1, 101)", "`range` leaves out its end.")
            raise failure.guess(r"(<)= (1)\b|(>)= (100)\b", r"\1\3 \2\4", "`<=` and `>=` are true for the end itself.")


def _far() -> list[list[int]]:
    far = [guess for guess in OUTSIDE if guess not in (0, 101)]
    return [*([guess] for guess in far), far[:2]]


def _refusals(game: Game, openers: list[list[int]], outside: list[list[int]]) -> dict[int, list[str]]:
    """Requires that these guesses are refused after each opener, and returns what the game says to each."""
    draw = game.draws[0]
    valid = draw.guesses([-1])
    if len(game.openers) == 1 and any(run.crashed for run in game.ordinary_runs):
        # Only the right guess can show that the game accepts any.
        if game.wins[0].crashed:
            raise game.student.crash(game.wins[0])
        valid = [draw.secret]
    for _, run in game.first_turns:
        if run.typed and any("out of bound" in line.lower() for line in game.said(run, 0)):
            raise Failure(f"{run.typed[0]} is a valid guess, but it is refused.", "refuses-valid-guess", run, 0)
    refusals: dict[int, list[str]] = {}
    for moves, run in game.played(draw, [[*opener, *bad, *valid] for opener in openers for bad in outside]):
        for turn in (turn for turn, move in enumerate(moves) if move in OUTSIDE):
            refusal = _require_refusal(game, run, turn)
            _require_same_game(game, run, turn, refusal)
            refusals.setdefault(moves[turn], refusal)
        _require_answer_after(game, run, refusal)
    return refusals


def _repeats(run: Run, turn: int, refusal: list[str]) -> bool:
    return not reading.news("\n".join(refusal), [run.reply(turn)])


def _refuse_new_crash(game: Game, run: Run) -> None:
    if run.crashed and not game.step_that_crashes_like(run):
        raise game.student.crash(run)


def _require_refusal(game: Game, run: Run, turn: int) -> list[str]:
    if run.crashed and len(run.typed) <= turn + 1:
        raise game.crash_or_wait(run)
    guess, refusal = run.typed[turn], game.unusual(run, turn)
    if refusal and run.asked_after(turn):
        return refusal
    if refusal:
        message = "The game ends after a guess that is out of bounds. It should ask again."
        advice = "`break` leaves the loop, and `continue` doesn't."
        raise Failure(message, "ends-on-refusal", run, turn).guess(r"(?s)\A(.*?)\bbreak\b", r"\1continue", advice)
    if run.asked_after(turn) and not game.said(run, turn) and any(game.said(other, 0) for other in game.ordinary_runs):
        message = f"{guess} is passed over without a word. Tell the player that it is OUT OF BOUNDS."
        raise Failure(message, "silent-refusal", run, turn)
    failure = Failure(f"{guess} should get OUT OF BOUNDS and a new prompt.", "accepts-out-of-range", run, turn)
    advice = "One of your tests asks for below 1 and above 100 at once, which no number is."
    raise failure.guess(r"([<>]=? \d+) and (\w+ [<>])", r"\1 or \2", advice)


def _require_same_game(game: Game, run: Run, turn: int, refusal: list[str]) -> None:
    won = [line for line in game.unusual(game.wins[0], 0) if line in game.wins[0].printed and reading.words(line)]
    if won and _repeats(run, turn, won) and reading.news("\n".join(refusal), won):
        message = f"{run.typed[turn]} is out of bounds, but it also gets your message for a win."
        raise Failure(message, "wins-on-refusal", run, turn)
    draws_again = turn == 0 and run.draws > game.first_run.draws
    if draws_again and game.changes_secret([int(run.typed[0])]) and not game.changes_secret([17]):
        raise Failure("A refused guess changes the secret. The same game should go on.", "restarts", run, turn)


def _require_answer_after(game: Game, run: Run, refusal: list[str]) -> None:
    """The last guess of this run is a valid one, after a refusal."""
    _refuse_new_crash(game, run)
    turn = len(run.typed) - 1
    if run.ending != "waiting" or any(map(hints_in, game.said(run, turn))):
        return
    if _repeats(run, turn, refusal):
        message = f"{run.typed[turn]} is a valid guess, but after a refused one it is refused too."
        raise Failure(message, "keeps-refusing", run, turn)
    always_answers = all(game.said(other, n) for other in game.ordinary_runs for n in range(len(other.typed)))
    if always_answers and not game.said(run, turn):
        raise Failure("The guess after a refused one gets no answer.", "ignores-guess-after-refusal", run, turn)
