"""Checks for play, which judge the game by what it prints and returns."""

from autograder.checks import Failure, Run, Step, Student, Unclear, Untested, once, reading

from .play_study import Game, counts_in, play, probes, study

SEEDS = [0, 1]  # hidden.py adds to these.

game = Step("play", uses=["make_secret", "score_guess", "read_guess"])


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
        if len(games[0].run.typed) == 1:
            raise Failure(
                "The game ends after one guess. Keep asking until the guess is right.",
                "ends-too-early",
                games[0].run,
                0,
            )
        message = f"The secret was {games[0].secret} in every game. Draw it inside `play`, so that each game is new."
        raise Failure(message, "secret-not-random")


def wins(student: Student, played: Game) -> list[Run]:
    wrong = [probe for probe in probes(played.length) if probe != played.secret]
    return play(student, played.length, [(played.seed, [*wrong[:count], played.secret]) for count in (11, 6, 0)])


def require_score(student: Student, played: Game) -> None:
    for run in wins(student, played):
        count, turn = len(run.typed), len(run.typed) - 1
        if run.crashed:
            raise student.crash(run)
        if run.ending == "waiting":
            raise Failure(
                f"{played.secret} is the secret, but the game goes on. End it with `return`.",
                "continues-after-win",
                run,
                turn,
            )
        shown = reading.numbers(run.screens[-1].replace(played.secret, ""))
        took = f"This game took {count} guess{'es' * (count > 1)}"
        if run.value in (count - 1, count + 1) or (
            run.value is None and count not in shown and {count - 1, count + 1} & {*shown}
        ):
            raise Failure(
                f"{took}, but your score is one off. The winning guess counts, once.", "count-off-by-one", run, turn
            )
        if count not in shown:
            raise Failure(f"{took}. That is the score: print it, and return it too.", "count-missing", run, turn)
        if run.value != count:
            raise Failure(
                f"{took}, but `play` returns `{repr(run.value)[:60]}`. Return the score as a number.",
                "score-not-returned",
                run,
                turn,
            )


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
    usual_games(student)
    for run in play(student, 4, [(SEEDS[0], ["exit"]), (SEEDS[0], [*probes(4)[:2], "exit"])]):
        if run.crashed and "NoneType" not in run.error_text:
            raise student.crash(run)
        if not run.finished or run.typed[-1:] != ["exit"]:
            message = (
                "Typing `exit` should end the game. `read_guess` gives `None` then, so test for that before you score."
            )
            raise Failure(message, "exit-ignored", run, len(run.typed) - 1)


@game.check
def other_lengths(student: Student) -> None:
    """Works with 2 digits and with 9."""
    usual = usual_games(student)[0]
    for length in (2, 9):
        run = play(student, length, [(SEEDS[0], [*probes(length)[:1], *probes(4)[:1]])])[0]
        if counts_in(run.reply(1)) and not counts_in(run.reply(0)):
            raise Failure(
                f"`play({length})` still wants 4 digits. Pass `length` on to your helpers.", "assumes-length", run, 0
            )
        played = study(student, length, SEEDS[0])
        if played.problem and not usual.problem:
            raise played.problem
        if not played.secret:
            raise usual.problem if isinstance(usual.problem, Unclear) else Untested("Other lengths can't be tried yet.")
        try:
            require_score(student, usual)
        except Failure:
            continue  # That is reported above, and costs marks once.
        try:
            require_score(student, played)
        except Failure as failure:
            failure.finding.mistake = "assumes-length"
            failure.finding.message = (
                f"`play({length})` goes wrong at the win. Does your test for a win use 4 in place of `length`?"
            )
            raise
