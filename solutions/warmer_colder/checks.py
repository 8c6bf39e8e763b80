"""The steps of Warmer or Colder. This file, and those it imports, ship inside the student's notebook."""

from collections.abc import Callable

from autograder.checks import Failure, NotAttempted, Step, Student, Unclear, Untested, once, quiet_script, scripts

from .game import Game
from .hint_checks import judge_first_hint, judge_later_hints
from .rule_checks import judge_bounds, judge_win
from .start_checks import judge_intro, judge_secret

Judge = Callable[[Game], None]
PLAYED: list[Judge] = [judge_bounds, judge_first_hint, judge_later_hints, judge_win]


def outcome(judge: Judge, game: Game) -> Exception | None:
    try:
        if game.opening.crashed:
            raise game.script.student.crash(game.opening)
        if not game.opening.prompts:
            raise Failure(
                "The game ends before it asks for a guess. Is the loop's condition true at the start?", "never-asks"
            )
        judge(game)
    except (Failure, Untested) as problem:
        return problem
    return None


@once
def best_reading(student: Student) -> tuple[Game, dict[Judge, Exception | None]]:
    """The reading of the notebook that works best, with its outcomes. Among equals, the likeliest."""
    readings = []
    for script in scripts(student):
        # An earlier cell is part of this game only if it hands over after a guess or two.
        if script.lead and not script.lead.play([[3, 97]], luck=0.5)[0].finished:
            continue
        game = Game(script)
        outcomes = {judge: outcome(judge, game) for judge in PLAYED}
        merit = sum(2 if problem is None else isinstance(problem, Unclear) for problem in outcomes.values())
        readings.append(((game.looks_like_the_game, merit), game, outcomes))
        if not any(outcomes.values()):
            break
    if readings:
        _, game, outcomes = max(readings, key=lambda reading: reading[0])
        game.script.report()
    else:
        game = Game(quiet_script(student))
        outcomes = dict.fromkeys(PLAYED, NotAttempted("No cell asks for a guess yet. Write the game and run it once."))
    last = max((statement.cell.number for statement in game.script.body), default=0)
    for cell in student.code.cells:
        is_newer = student.code.is_history and cell.number > last
        if cell.error and "input" in cell.source and (is_newer or not game.looks_like_the_game):
            outcomes = dict.fromkeys(PLAYED, student.unreadable(cell))
    return game, outcomes


def require(judge: Judge, student: Student) -> None:
    if problem := best_reading(student)[1][judge]:
        raise problem


secret = Step("secret", function=False)
secret.hints(
    "The `random` module has to be imported before you can use it.",
    "`random.randint(a, b)` gives a whole number from `a` to `b`, and both ends are possible.",
    "Keep the result in a variable, so that the game can compare guesses with it.",
)
intro = Step("intro", function=False)
intro.hints("Use `print` to tell the player what to guess, and what the hints mean.")
bounds = Step("bounds", function=False)
bounds.hints(
    "A guess is out of bounds in two cases. Does it need both to be true, or only one?",
    "Make this test in every turn, right after you read the guess.",
    "`continue` jumps back to the top of the loop, so the rest of that turn is skipped.",
)
first_hint = Step("first_hint", function=False)
first_hint.hints(
    "`abs(a - b)` is the distance between two numbers, whichever is larger.",
    "The length of your list of guesses tells you whether this is the first one.",
    "Try a guess that is exactly 10 away. It should be warm.",
)
later_hints = Step("later_hints", function=False)
later_hints.hints(
    "You need two distances from the secret: this guess's, and the previous guess's.",
    "In a list, `[-1]` is the last item and `[-2]` the one before it.",
    "`[-2]` exists only from the second guess on, so keep it out of the first turn.",
)
win = Step("win", function=False)
win.hints(
    "Test for the right guess before you give any hint, so that a first guess can win too.",
    "If every guess goes into your list, the winning one too, its length is the count.",
    "`break` leaves the loop.",
)


@secret.check
def is_random(student: Student) -> None:
    """The secret is a random whole number from 1 to 100."""
    judge_secret(best_reading(student)[0])


@intro.check
def explains(student: Student) -> None:
    """The game is explained before the first guess."""
    judge_intro(best_reading(student)[0])


@bounds.check
def refuses(student: Student) -> None:
    """A guess below 1 or above 100 is refused, on any turn."""
    require(judge_bounds, student)


@first_hint.check
def warm_or_cold(student: Student) -> None:
    """The first guess gets WARM! within 10 of the secret, else COLD!."""
    require(judge_first_hint, student)


@later_hints.check
def warmer_or_colder(student: Student) -> None:
    """Later guesses get WARMER! or COLDER!."""
    require(judge_later_hints, student)


@win.check
def ends_with_count(student: Student) -> None:
    """The right guess ends the game and reports the number of guesses."""
    require(judge_win, student)
