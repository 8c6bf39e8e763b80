"""Judges what comes before the first guess: the secret and the introduction."""

import ast

from autograder.checks import Failure, NotAttempted, Script, quiet_script, reading

from .game import Game

# Enough that a uniform draw from 101 values misses one of them less than once in a million.
SAMPLES = 1500


def judge_secret(game: Game) -> None:
    ends = [game.secret_at(0, luck) for luck in (0, 1)]
    if not game.variable and len(set(ends)) == 1:
        raise _no_random_secret(game, ends[0])
    values = {value for value in ends if value is not None}
    # Steered draws reach both ends at once. Other sources, such as a shuffle or numpy, have to be sampled.
    if values != {1, 100} and game.variable and not 0 < game.script.play([[17]], luck=0.5)[0].draws < 10:
        values |= {
            run.numbers[game.variable] for run in game.script.start(range(SAMPLES)) if game.variable in run.numbers
        }
    if any(value != int(value) for value in values):
        raise Failure("Your secret has decimals, so nobody can guess it. Draw a whole number.", "secret-not-whole")
    if (min(values, default=0), max(values, default=0)) != (1, 100):
        span = f"runs from {min(values):g} to {max(values):g}" if len(values) > 1 else "can be outside the range"
        advice = "`randint(a, b)` includes both ends, while `range` and `randrange` stop just before `b`."
        raise Failure(f"Your secret {span}, but it should run from 1 to 100. {advice}", "secret-out-of-range")
    if game.variable:
        during = [
            {game.variables(seed, None, moves).get(game.variable) for moves in ([17], [17, 83])} for seed in range(3)
        ]
        if all(len(seen - {None}) > 1 for seen in during):
            raise Failure("The secret changes during the game. Draw it once, before the loop.", "secret-changes")


def _no_random_secret(game: Game, constant: float | None) -> Exception:
    student = game.script.student
    drawing = [s for s in quiet_script(student).setup if s.is_import or any("rand" in name for name in s.names)]
    run = Script(student, [], [s for s in drawing if not s.is_definition]).play([[]])[0]
    if run.crashed and constant is None:
        return student.crash(run)
    if constant is not None:
        return Failure(
            f"Your secret is {constant:g} every time. Draw it with `random`, without a fixed seed.", "secret-not-random"
        )
    if run.draws:
        return Failure("You draw a number, but don't keep it. Give it a name with `=`.", "secret-not-kept")
    return NotAttempted("No secret number has been drawn yet.")


def judge_intro(game: Game) -> None:
    student, opening = game.script.student, game.opening
    secret = f"{opening.numbers.get(game.variable or '', -1):g}"
    quiet = quiet_script(student)
    last = max((statement.number for statement in game.script.body), default=None)
    earlier = Script(
        student, [s for s in quiet.setup if last is None or s.number < last or student.code.is_history], []
    )
    # What is printed again after a guess is a prompt, unless it is long enough to hold the rules.
    again = [game.script.play([[17]], luck=0.5)[0].reply(0)]
    for text in (opening.reply(-1), earlier.play([[]], luck=0.5)[0].printed):
        fresh = reading.news(text, again + opening.prompts)
        lines = [line for line in fresh if not line.endswith(f" {secret}")]
        if sum(map(str.isalpha, "".join(lines))) >= 12 or len(reading.words(text)) >= 20:
            return
    for cell in student.code.cells:
        match cell.statements:
            case [*_, ast.Expr(ast.Constant(str(text)))] if len(reading.words(text)) >= 8:
                return  # A notebook shows a cell's last value.
    if not opening.prompts and not any("print" in statement.names for statement in quiet.setup):
        raise NotAttempted("Nothing is printed before the game yet.")
    raise Failure("Before the first guess, `print` a few lines that explain the game.", "intro-missing", opening)
