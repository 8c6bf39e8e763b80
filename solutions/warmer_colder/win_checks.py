"""The step win."""

from autograder.checks import Failure, Run, Step, Unclear, counted, reading

from .game_study import Game

WIN_WORDS = {"you", "correct", "right", "win", "won"}

win = Step("win", function=False)
win.hints(
    "Test for the right guess before you give any hint, so that a first guess can win too.",
    "If every guess goes into your list, the winning one too, its length is the count.",
    "`break` leaves the loop.",
)


@Game.check(win)
def ends_with_count(game: Game) -> None:
    """The right guess ends the game and reports the number of guesses."""
    draw = game.draws[0]
    games = [[*opener, draw.secret] for opener in game.openers]
    runs = game.play(draw, games)
    # Later wins first: where they fail too, the first turn is not the cause.
    for moves, run in reversed(list(zip(games, runs, strict=True))):
        if run.crashed or len(run.typed) < len(moves):
            raise game.student.crash(run)
        if run.ending == "waiting" and _asks_for_a_guess(game, run):
            if game.unusual(run, len(moves) - 1):
                message = "The game goes on after the win. Leave the loop with `break`."
                raise Failure(message, "continues-after-win", run, -1)
            if len(moves) == 1 and len(games) > 1:
                message = f"{draw.secret} is the secret, but a right first guess isn't noticed."
                raise Failure(f"{message} Test for a win before you give a hint.", "misses-first-win", run, -1)
            raise Failure(f"{draw.secret} is the secret, but the game doesn't notice.", "win-not-noticed", run, -1)
    game.require_one_turn()
    for run in reversed(runs):
        _require_count(run, draw.secret, is_longest=run is runs[-1])


def _asks_for_a_guess(game: Game, run: Run) -> bool:
    prompts = [prompt for other in game.ordinary_runs for prompt in other.prompts]
    return not reading.news(run.prompts[-1], prompts) or "guess" in run.prompts[-1].lower()


def _require_count(run: Run, secret: int, is_longest: bool) -> None:
    count, numbers = len(run.typed), reading.numbers(run.screens[-1])
    if count in numbers:
        return
    took = f"This game took {counted(count, 'guess', 'guesses')}"
    for shown in numbers:
        if abs(shown - count) == 1 and shown != secret:
            advice = "Is a placeholder being counted?" if shown > count else "The winning guess counts too."
            raise Failure(f"{took}, but yours says {shown}. {advice}", "count-off-by-one", run, -1)
    if not is_longest and not reading.lines(run.screens[-1]):
        raise Failure("A right first guess ends the game without a word.", "misses-first-win", run, -1)
    if not is_longest and count == 1 and WIN_WORDS.isdisjoint(reading.words(run.screens[-1])):
        raise Unclear("Your instructor will read whether this says that one guess was enough.", run=run)
    if any(number < 20 and number != secret for number in numbers) and len(numbers) < 3:
        raise Failure(f"{took}, but yours reports another number. Count each guess once.", "count-wrong", run, -1)
    raise Failure(f"{took}. Tell the player that number when they win.", "count-missing", run, -1)
