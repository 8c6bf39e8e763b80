"""The steps that come before the first guess: secret and intro."""

import ast

from autograder.checks import Failure, NotAttempted, Script, Step, Student, quiet_script, reading

from .game_study import Game

# Enough that a uniform draw from 101 values misses one of them less than once in a million.
STARTS = 1500

secret = Step("secret", function=False)
secret.hints(
    "The `random` module has to be imported before you can use it.",
    "`random.randint(a, b)` gives a whole number from `a` to `b`, and both ends are possible.",
    "Keep the result in a variable, so that the game can compare guesses with it.",
)


@secret.check
def is_random(student: Student) -> None:
    """The secret is a random whole number from 1 to 100."""
    game = Game.best(student)
    ends = [game.secret_at(0, luck) for luck in (0, 1)]
    if not game.variable and len(set(ends)) == 1:
        raise _no_random_secret(student, ends[0])
    values = {value for value in ends if value is not None}
    # Steered draws reach both ends at once. Other sources, such as a shuffle or numpy, have to be sampled.
    if values != {1, 100} and game.variable and not 0 < game.script.play([[17]], luck=0.5)[0].draws < 10:
        runs = game.script.start(range(STARTS))
        values |= {run.numbers[game.variable] for run in runs if game.variable in run.numbers}
    if any(value != int(value) for value in values):
        raise Failure("Your secret has decimals, so nobody can guess it. Draw a whole number.", "secret-not-whole")
    if (min(values, default=0), max(values, default=0)) != (1, 100):
        span = f"runs from {min(values):g} to {max(values):g}" if len(values) > 1 else "can be outside the range"
        advice = "`randint(a, b)` includes both ends, while `range` and `randrange` stop just before `b`."
        raise Failure(f"Your secret {span}, but it should run from 1 to 100. {advice}", "secret-out-of-range")
    if game.variable and all(_changes(game, game.variable, seed) for seed in range(3)):
        raise Failure("The secret changes during the game. Draw it once, before the loop.", "secret-changes")


def _changes(game: Game, variable: str, seed: int) -> bool:
    seen = {game.variables(seed, None, moves).get(variable) for moves in ([17], [17, 83])}
    return len(seen - {None}) > 1


def _no_random_secret(student: Student, constant: float | None) -> Exception:
    drawing = [s for s in quiet_script(student).setup if s.is_import or any("rand" in name for name in s.names)]
    run = Script(student, [], [s for s in drawing if not s.is_definition]).play([[]])[0]
    if run.crashed and constant is None:
        return student.crash(run)
    if constant is not None:
        message = f"Your secret is {constant:g} every time. Draw it with `random`, without a fixed seed."
        return Failure(message, "secret-not-random")
    if run.draws:
        return Failure("You draw a number, but don't keep it. Give it a name with `=`.", "secret-not-kept")
    return NotAttempted("No secret number has been drawn yet.")


intro = Step("intro", function=False)
intro.hints("Use `print` to tell the player what to guess, and what the hints mean.")


@intro.check
def explains(student: Student) -> None:
    """The game is explained before the first guess."""
    game = Game.best(student)
    first_run, quiet = game.first_run, quiet_script(student).setup
    drawn = f"{first_run.numbers.get(game.variable or '', -1):g}"
    last = max((statement.number for statement in game.script.body), default=None)
    earlier = Script(student, [s for s in quiet if last is None or s.number < last or student.code.is_history], [])
    # What is printed again after a guess is a prompt, unless it is long enough to hold the rules.
    again = [game.script.play([[17]], luck=0.5)[0].reply(0)]
    for text in (first_run.opening, earlier.play([[]], luck=0.5)[0].printed):
        fresh = reading.news(text, again + first_run.prompts)
        lines = [line for line in fresh if not line.endswith(f" {drawn}")]
        if sum(map(str.isalpha, "".join(lines))) >= 12 or len(reading.words(text)) >= 20:
            return
    for cell in student.code.cells:
        match cell.statements:
            case [*_, ast.Expr(ast.Constant(str(text)))] if len(reading.words(text)) >= 8:
                return  # A notebook shows a cell's last value.
    if not first_run.prompts and not any("print" in statement.names for statement in quiet):
        raise NotAttempted("Nothing is printed before the game yet.")
    raise Failure("Before the first guess, `print` a few lines that explain the game.", "intro-missing", first_run)
