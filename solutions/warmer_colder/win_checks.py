"""The step win."""

import re

from autograder.checks import Failure, Run, Step, Unclear, Untested, counted, reading

from .game_study import Game, hints_in

AT_ONCE = re.compile(r"\b(once(?! (more|again))|single|(right|straight) (away|off)|immediately|instantly)\b")
# A message that is made of these alone holds no count.
PLAIN_WIN = re.compile(
    r"(you|your|ve|have|the|it|is|was|that|s|a|my|got|guess\w*|found|number|secret|correct\w*|right"
    r"|win|won|well|done|good|great|job|congrat\w*)"
)

win = Step("win", function=False)
win.hints(
    "Test for the right guess before you give any hint, so that a first guess can win too.",
    "If every guess goes into your list, the winning one too, its length is the count.",
    "`break` leaves the loop.",
)


@Game.check(win)
def ends(game: Game) -> None:
    """The right guess ends the game."""
    secret, runs = game.draws[0].secret, game.wins
    if len(runs) == 1:
        _require_end(game, runs[0], secret, wins_later=False)
        _require_longer_game(game, secret)
    for run in reversed(runs[1:]):
        _require_end(game, run, secret, wins_later=False)


@Game.check(win)
def ends_at_once(game: Game) -> None:
    """So does a right first guess."""
    secret, runs = game.draws[0].secret, game.wins
    if runs[0].crashed:
        raise game.student.crash(runs[0])
    if len(runs) == 1 or runs[0].ending == runs[-1].ending == "waiting":
        ends(game)  # The first turn is not the cause.
    _require_end(game, runs[0], secret, wins_later=len(runs) > 1)
    if not reading.lines(runs[0].screens[-1]) and reading.lines(runs[-1].screens[-1]):
        raise Failure("A right first guess ends the game without a word.", "misses-first-win", runs[0], -1)
    for draw in game.edges:
        (run,) = game.play(draw, [[draw.secret]])
        if "bound" not in run.reply(0).lower():
            _require_end(game, run, draw.secret, wins_later=False)


@Game.check(win)
def counts(game: Game) -> None:
    """It reports the number of guesses."""
    secret, runs = game.draws[0].secret, game.wins
    # A game that misses the first win, or goes on after one, has lost the marks for that.
    announced = [run for run in runs if not run.crashed and game.unusual(run, len(run.typed) - 1)]
    if len(runs) == 1 or runs[-1] not in announced:
        ends(game)
    for run in reversed(announced or runs):
        _require_count(game, run, secret)


def _require_end(game: Game, run: Run, secret: int, wins_later: bool) -> None:
    if run.crashed:
        raise game.crash_or_wait(run)
    if run.ending != "waiting" or not _asks_for_a_guess(game, run):
        return
    if game.unusual(run, len(run.typed) - 1) and not game.text_comparison:
        raise Failure("The game goes on after the right guess.", "continues-after-win", run, -1)
    if wins_later:
        message = f"{secret} is the secret, but a right first guess isn't noticed."
        if any(map(hints_in, game.said(run, 0))):
            message += " Test for a win before you give a hint."
        raise Failure(message, "misses-first-win", run, -1)
    raise _unnoticed(game, run, secret)


def _unnoticed(game: Game, run: Run, secret: int) -> Failure:
    message = f"{secret} is the secret, but the game answers as it does to a wrong guess."
    return game.blame_text(message, run, -1) or Failure(message, "win-not-noticed", run, -1)


def _require_longer_game(game: Game, secret: int) -> None:
    """A game that only ever lasts one guess cannot show that it counts them."""
    if crashed := next((run for run in game.ordinary_runs if run.crashed), None):
        raise game.crash_or_wait(crashed)
    if not game.unusual(game.wins[0], 0):
        raise _unnoticed(game, game.wins[0], secret)
    raise Untested("The count can't be tried yet, since your game doesn't ask again after a wrong guess.")


def _asks_for_a_guess(game: Game, run: Run) -> bool:
    prompts = [prompt for other in game.ordinary_runs for prompt in other.prompts]
    return not reading.news(run.prompts[-1], prompts) or "guess" in run.prompts[-1].lower()


def _require_count(game: Game, run: Run, secret: int) -> None:
    count, text = len(run.typed), run.screens[-1].lower()
    numbers = [number for number in reading.numbers(text) if number != secret or number == count]
    if count in numbers or (count == 1 and AT_ONCE.search(text)) or (count == 2 and "twice" in text):
        return
    took = f"This game took {counted(count, 'guess', 'guesses')}"
    for shown in numbers:
        if abs(shown - count) == 1:
            message = f"{took}, but yours says {shown}."
            message += " Every guess counts, the first and the winning one too." if shown < count else ""
            advice = "Your list has an item before the first guess."
            raise Failure(message, "count-off-by-one", run, -1).guess(r"= \[(0|None)\]", "= []", advice)
    own_words = set(reading.words(text)) - set(reading.words(game.wins[-1].screens[-1]))
    if count == 1 and not all(map(PLAIN_WIN.fullmatch, own_words)):
        raise Unclear("It is not clear whether this says that one guess was enough.", run=run)
    if any(number < 20 for number in numbers) and len(numbers) < 3:
        raise Failure(f"{took}, but the number that yours shows is {min(numbers)}.", "count-wrong", run, -1)
    failure = Failure(f"{took}. Tell the player that number when they win.", "count-missing", run, -1)
    raise failure.guess(
        r"(\(|, )('[^']*\{\w)", r"\1f\2", "Braces are filled in only if the string has an `f` before it."
    )
