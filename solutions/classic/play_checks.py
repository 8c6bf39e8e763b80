"""The step play, whose checks judge the game by what it prints and returns."""

import ast

from autograder.checks import Failure, Step, Student, Unclear, Untested, counted, once, reading, syntax
from autograder.games.claims import counts_in

from .play_study import PROBES, Game, arguments, study

game = Step("play", uses=["make_secret", "score_guess", "read_guess"])
game.hints(
    "Pass `length` on to the functions that need it.",
    "Add 1 to a count for every guess, the winning one too.",
    "There are two ways out of the loop: the guess is `None`, or every digit is a bull.",
)
SEEDS = game.samples("seeds", [0, 1])


@once
def usual_games(student: Student) -> list[Game]:
    return [study(student, 4, seed) for seed in SEEDS]


@game.check
def reports_counts(student: Student) -> None:
    """Draws a secret, and reports the bulls and cows of each wrong guess."""
    games = usual_games(student)
    for played in games:
        if played.problem:
            raise played.problem
    if len({played.secret for played in games}) == 1:
        message = f"The secret was {games[0].secret} in every game. Each call of `play` has to draw a new one."
        raise Failure(message, "secret-not-random", games[0].run, 2)


def require_score(student: Student, played: Game) -> None:
    wrong = [probe for probe in PROBES[played.length] if probe != played.secret]
    for misses in (11, 6, 0):
        run = student.game("play", *arguments(played.length), moves=[*wrong[:misses], played.secret], seed=played.seed)
        if run.ending == "waiting":
            message = f"{played.secret} is the secret, but the game asks for another guess."
            raise Failure(message, "continues-after-win", run, -1)
        count, shown = len(run.typed), reading.numbers(run.screens[-1].replace(played.secret, ""))
        took = f"This game took {counted(count, 'guess', 'guesses')}"
        near = [number for number in (count - 1, count + 1) if number in shown and count not in shown]
        score = near[0] if near and run.value is None else run.value
        if type(score) is int and abs(score - count) == 1:
            raise Failure(f"{took}, the winning one included, but your score is {score}.", "count-off-by-one", run, -1)
        if type(score) is int and score in shown and count not in shown:
            raise Failure(f"{took}, but your score is {score}.", "count-missing", run, -1)
        if count not in shown:
            raise Failure(f"{took}. That is the score, but the game doesn't print it.", "count-missing", run, -1)
        if run.value != count:
            message = f"{took}, but `play` returns `{repr(run.value)[:60]}`. Return the score as a number."
            raise Failure(message, "score-not-returned", run, -1)


@game.check
def gives_the_score(student: Student) -> None:
    """Ends at the right guess, then prints and returns the number of guesses."""
    games = usual_games(student)
    played = next((played for played in games if len(set(played.secret)) == 4 and len(played.run.typed) > 1), None)
    if played is None:
        raise games[0].problem if isinstance(games[0].problem, Unclear) else Untested("A win can't be tried yet.")
    require_score(student, played)


@game.check
def exit_ends_it(student: Student) -> None:
    """Ends when the player types exit."""
    if all(played.run.finished and len(played.run.typed) == 1 for played in usual_games(student)):
        raise Untested("The game ends after any guess, so `exit` can't be told from one.")
    for run in student.play("play", games=[(SEEDS[0], ["exit"]), (SEEDS[0], [*PROBES[4][:2], "exit"])]):
        if run.finished or run.typed[-1:] != ["exit"]:
            continue  # What stops a game before `exit` is typed is reported above.
        if run.crashed and "NoneType" not in run.error_text:
            raise student.crash(run)
        message = f"Typing `exit` should end the game, but yours {'crashes' if run.crashed else 'goes on'}."
        if run.crashed and syntax.calls(student, "play", "read_guess"):
            message += " `read_guess` gives `None` then, so test for that before you use the guess."
        raise Failure(message, "exit-ignored", run, -1)


@game.check
def other_lengths(student: Student) -> None:
    """Works with 2 digits and with 9."""
    usual = usual_games(student)[0]
    for length in (2, 9):
        (run,) = student.play("play", length, games=[(SEEDS[0], [PROBES[length][0], PROBES[4][0]])])
        if counts_in(run.reply(1)) and not counts_in(run.reply(0)):
            message = f"`play({length})` scores a guess of 4 digits, and not one of {length}."
            raise Failure(message, "assumes-length", run, 0)
        played = study(student, length, SEEDS[0])
        if played.problem and not usual.problem:
            played.problem.finding.call = f"play({length})"
            raise played.problem
        if not played.secret or played.problem:
            raise usual.problem if isinstance(usual.problem, Unclear) else Untested("Other lengths can't be tried yet.")
        try:
            require_score(student, usual)
        except Failure:
            continue  # That is reported above, and costs marks once.
        try:
            require_score(student, played)
        except Failure as failure:
            failure.finding.call = f"play({length})"
            if failure.finding.mistake == "continues-after-win" and syntax.has(student, "play", compares_with_four):
                failure.finding.mistake = "assumes-length"
                advice = "Your game compares something with 4, but the length is in a parameter."
                failure.guess(r"(?s)\A(def play\((\w+).*[=<] )4\b", r"\1\2", advice)
            raise


def compares_with_four(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare) and any(getattr(part, "value", None) == 4 for part in ast.walk(node))
