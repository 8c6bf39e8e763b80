"""The steps that come before the first guess: secret and intro."""

import ast
import re

from autograder.checks import Failure, NotAttempted, Script, Step, Student, Untested, quiet_script, reading
from autograder.checks.revisions import is_outdated

from . import cell_kinds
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
    if game.first_run.crashed and game.first_run.ending != "raised":
        # A game that has to be stopped leaves its variables at no fixed point, so only what precedes it is tried.
        stuck, game = game, _before_the_stop(game)
        if not game.variable and any(map(cell_kinds.draws, stuck.script.cells)):
            if re.search(r"= (random\.)?randint\(1, 100\)\n", stuck.source):
                return
            raise Untested("The secret can't be tried until the game gets as far as asking for a guess.")
    ends = [game.secret_at(0, luck) for luck in (0, 1)]
    if not game.variable and len(set(ends)) == 1:
        raise _no_random_secret(game, ends[0])
    values = {value for value in ends if value is not None}
    # Steered draws reach both ends at once. Other sources, such as a shuffle or numpy, have to be sampled.
    if values != {1, 100} and game.variable and not 0 < game.script.play([[17]], luck=0.5)[0].draws < 10:
        runs = game.script.start(range(STARTS))
        values |= {run.numbers[game.variable] for run in runs if game.variable in run.numbers}
    if any(value != int(value) for value in values):
        raise Failure("Your secret has decimals, so nobody can guess it. Draw a whole number.", "secret-not-whole")
    if len(values) < 2:
        message = "No guess from 1 to 100 wins when the draw lands at one end of its range."
        raise Failure(f"{message} The secret should run from 1 to 100.", "secret-out-of-range")
    if (min(values), max(values)) != (1, 100):
        message = f"Your secret runs from {min(values):g} to {max(values):g}, but it should run from 1 to 100."
        failure = Failure(message, "secret-out-of-range")
        failure.guess(r"(rand\w+|integers|range)\(1, 100\)", r"\1(1, 101)", "That function stops just before its end.")
        raise failure.guess(r"randint\([01], 10[01]\)", "randint(1, 100)", "`randint` includes both ends.")
    if game.changes_secret([17, 83]):
        raise Failure("The secret changes during the game. Draw it once, before the loop.", "secret-changes")
    _require_name(game)


def _require_name(game: Game) -> None:
    """The lesson asks for the name `secret`. Another is as good once the student's game uses it."""
    code = game.student.code
    drawing = [s for s in game.script.setup if s.cell.grade_id == "secret" and game.variable in s.binds]
    is_used = any(game.variable in s.names for s in code.statements if drawing and s.cell is not drawing[0].cell)
    if drawing and not is_used and not any("secret" in s.binds for s in game.script.setup):
        failure = Failure(
            f"Your number is called `{game.variable}`, but the task asks for `secret`.", "misnamed-secret"
        )
        failure.earned = 0.8
        raise failure.at(drawing[0].cell, drawing[0].node.lineno)


def _before_the_stop(game: Game) -> Game:
    stop = game.first_run.cell, game.first_run.line
    before = [s for s in game.script.body if (s.cell.number, s.node.end_lineno or 0) < stop]
    quiet = [s for s in before if not game.student.code.asks(s)]
    return Game(Script(game.student, game.script.setup + quiet, []))


def _no_random_secret(game: Game, constant: float | None) -> Exception:
    if constant is not None:
        failure = Failure(f"Your secret is {constant:g} every time. It should be drawn at random.", "secret-not-random")
        return failure.guess(r"\S*seed\(\w+\)", "pass", "A fixed seed makes `random` draw the same number again.")
    if broken := _unreadable(game.student, "secret", r"rand"):
        return broken
    quiet = [s for s in game.script.setup + game.script.body if not game.student.code.asks(s)]
    for statement in quiet:
        if statement.is_definition or not any("rand" in name for name in statement.names):
            continue
        (run,) = Script(game.student, quiet[: quiet.index(statement)], [statement]).play([[]])
        if run.crashed:
            return game.student.crash(run)
        if run.draws and isinstance(statement.node, ast.Expr):
            return Failure("You draw a number, but don't keep it. Give it a name with `=`.", "secret-not-kept")
        if statement.binds:
            failure = Failure("After this line, no variable holds one random number.", "secret-not-kept")
            failure.finding.point_at(statement.cell, statement.node.lineno)
            return failure
    return NotAttempted("No secret number has been drawn yet.")


def _unreadable(student: Student, answer: str, pattern: str) -> Failure | None:
    """The syntax error in this step's answer cell or, without labels, in a cell that looks like it."""
    code = student.code
    is_labelled = any(cell.is_answer for cell in code.cells)
    for cell in reversed(code.cells):
        is_meant = cell.grade_id == answer if is_labelled else re.search(pattern, cell.source)
        if cell.error and is_meant and not is_outdated(code, cell):
            return student.unreadable(cell)
    return None


intro = Step("intro", function=False)
intro.hints("Use `print` to tell the player what to guess, and what the hints mean.")


@intro.check
def explains(student: Student) -> None:
    """The game is explained before the first guess."""
    game = Game.best(student)
    first_run, earlier = game.first_run, _printed_earlier(game)
    drawn = f"{first_run.numbers.get(game.variable or '', -1):g}"
    # What is printed again after a guess is a prompt, unless it is long enough to hold the rules.
    again = [game.script.play([[17]], luck=0.5)[0].reply(0)]
    for text in (first_run.opening, earlier.play([[]], luck=0.5)[0].printed):
        fresh = reading.news(text, again + first_run.prompts)
        words = reading.words(" ".join(line for line in fresh if not line.endswith(f" {drawn}")))
        if sum(len(word) for word in words if word not in ("true", "false")) >= 12 or len(reading.words(text)) >= 20:
            return
    for cell in student.code.cells:
        match cell.statements:
            case [*_, ast.Expr(ast.Constant(str(text)))] if len(reading.words(text)) >= 8:
                return  # A notebook shows a cell's last value.
    if broken := _unreadable(student, "intro", r"\A(#.*\n|\s)*[Pp]rint"):
        raise broken
    if answer := [s for s in earlier.setup if s.cell.grade_id == "intro"]:
        (run,) = Script(student, earlier.setup[: earlier.setup.index(answer[0])], answer).play([[]])
        if run.crashed:
            raise student.crash(run)
    if not first_run.prompts and not answer and not any(cell_kinds.explains(s.cell) for s in earlier.setup):
        raise NotAttempted("Nothing explains the game yet.")
    raise Failure("Before the first guess, `print` a few lines that explain the game.", "intro-missing", first_run)


def _printed_earlier(game: Game) -> Script:
    """What may explain the game without being played with it, such as the top of a practice cell."""
    code = game.student.code
    first_question = {s.cell.number: s.number for s in reversed(code.statements) if code.asks(s)}
    last_cell = max((s.cell.number for s in game.script.body), default=None)
    kept = []
    for statement in quiet_script(game.student).setup:
        cell = statement.cell
        is_before = last_cell is None or cell.number <= last_cell or cell.is_answer or code.is_history
        if is_before and statement.number < first_question.get(cell.number, len(code.statements)):
            kept.append(statement)
    chatter = {number for number, cell in {s.cell.number: s.cell for s in kept}.items() if cell_kinds.is_chatter(cell)}
    return Script(game.student, [s for s in kept if s.cell.number not in chatter or "print" not in s.names], [])
