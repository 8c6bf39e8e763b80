"""The game's checks of a win and of a loss."""

import re

from autograder.checks import Failure, Run, Student, Unclear, Untested, counted, reading
from autograder.games.turn_loops import why_one_turn

from .game_rules import RULES
from .game_study import (
    NAME,
    TURNS,
    Game,
    changing_secret,
    clearest_loss,
    early_crash,
    false_win,
    never_matches,
    study_game,
    surely_lost,
    winnable_games,
)
from .screen import codes_in, odd_lists
from .turn_checks import ALL_MISSES

LOSS_WORDS = re.compile(
    r"\b(lose|lost|loser|sorry|failed|better luck|bad luck|(ran|run|"
    r"are|'re) out|out of (guesses|tries|turns|attempts)|no more)\b",
    re.I,
)
# Words that suit a winner as well as a loser.
NEUTRAL_WORDS = re.compile(
    r"the|my|our|your|secret|hidden|correct|right|code|number|digits|answer|solution|was|were|is|it|"
    r"game|over|end|of|thanks?|you|for|playing|good|bye|goodbye|guess(es)?|tries|turns|attempts|used|took"
)


def announces_win(student: Student) -> None:
    """Announces a win and stops, whether it comes on the first guess or on the game's last."""
    study, games = study_game(student), winnable_games(student)
    if not games or changing_secret(student):
        raise Untested("A win can't be tried until the secret is right.")
    lost = clearest_loss(games)
    if ended := false_win(student):
        message = (
            f"The secret was {lost.secret}, but the game ends at {ended.typed[-1]}. Only {RULES.length} bulls win."
        )
        raise Failure(message, "ends-too-early", ended, -1)
    turns = sorted({0, min(2, lost.turns - 1), min(lost.turns, TURNS) - 1})
    wins = student.play(NAME, games=[(lost.seed, [*lost.run.typed[:turn], lost.secret]) for turn in turns])
    for turn, run in zip(turns, wins, strict=True):
        looks_different = run.screens[: turn + 1] != lost.run.screens[: turn + 1]
        if looks_different and study.game(0, run).feedback[:turn] != lost.feedback[:turn]:
            raise Unclear("The game goes differently with the same random draws, so a win can't be tried.", run=run)
        if run.crashed and not (lost.run.crashed and (run.cell, run.line) == (lost.run.cell, lost.run.line)):
            raise student.crash(run)
        if run.crashed:
            raise Untested("A win can't be tried until the crash is fixed.")
        require_win(student, run, lost, wins)
    if early_crash(student):
        raise Untested("A late win can't be tried until the crash is fixed.")
    returns_text = lost.run.value and isinstance(lost.run.value, str | tuple)
    if returns_text and not study.announcement(lost.run.screens[lost.turns]):
        raise returned_message(lost.run)


def returned_message(run: Run) -> Failure:
    message = f"The game returns `{repr(run.value)[:60]}` instead of printing how it ended."
    return Failure(f"{message} Print that, and return nothing.", "returns-instead-of-printing", run)


def require_win(student: Student, run: Run, lost: Game, wins: list[Run]) -> None:
    study = study_game(student)
    on_loss = study.announcement(lost.last_words) if lost.run.ending != "waiting" else []

    def winners_lines(run: Run) -> list[str]:
        return reading.news("\n".join(study.announcement(run.screens[-1])), on_loss)

    goes_on = study.asks_for_guess(run, len(run.typed) - 1)
    said, only_on_win = study.announcement(run.screens[-1]), winners_lines(run)
    if not only_on_win:
        if isinstance(run.value, str | tuple) and not goes_on and (not said or isinstance(run.value, str)):
            raise returned_message(run)
        if not goes_on and (not said or len(run.typed) < lost.turns):
            message = "The game stops at the right guess, but doesn't tell the player that they won."
            raise Failure(message, "win-not-announced", run, -1)
        if never_matches(student):
            raise Failure(ALL_MISSES, "text-versus-number", run, -1)
        if lost.is_doubted and not lost.revealed:
            raise Untested("A win can't be tried until the feedback shows what the secret is.")
        message = f"{lost.secret} is the secret, but the game doesn't announce a win."
        if said:
            message = f"{lost.secret} is the secret, but the game's message is one that a wrong guess gets too."
        if noticed := next(filter(winners_lines, wins), None):
            message += f" A win is announced on guess {len(noticed.typed)}, but not on guess {len(run.typed)}."
        raise Failure(message, "win-not-noticed", run, -1)
    if goes_on:
        message = "The game goes on after the win. End the function there with `return`."
        raise Failure(message, "continues-after-win", run, -1)
    shared, advice = [line for line in said if line not in only_on_win], "Show the loss only when no guess was right."
    if any(map(LOSS_WORDS.search, shared)):
        raise Failure(f"The player won, but is told that they lost as well. {advice}", "win-and-loss", run, -1)
    # If the loser is told nothing of their own, the bad news can only be in what the winner reads too.
    telling = [line for line in shared if not all(map(NEUTRAL_WORDS.fullmatch, reading.words(line)))]
    if telling and not reading.news("\n".join(on_loss), said):
        message = f"The winner is also told all that a loser is told, such as `{telling[0][:80]}`. {advice}"
        raise Unclear(message, run=run, turn=-1)


def announces_loss(student: Student) -> None:
    """After the last wrong guess, announces the loss and reveals the secret."""
    study = study_game(student)
    games = [played for played in study.games if not (played.run.crashed and early_crash(student))]
    if not games:
        raise Untested("A loss can't be tried until the crash is fixed.")
    for played in surely_lost(student, games):
        if played.run.crashed and played.turns == len(played.run.typed):
            raise student.crash(played.run)
        if played.turns != TURNS:
            raise wrong_limit(student, played)
        early = played.run.screens[1]
        if played.secret in codes_in(early) and LOSS_WORDS.search(early):
            advice = "Announce it only after the last wrong guess."
            raise played.failure(f"The loss is announced while guesses are left. {advice}", "loses-too-early", 0)
        shown = codes_in(played.last_words) or odd_lists(played.last_words)
        if not (played.revealed or played.secret in shown or (shown and (not played.secret or played.is_doubted))):
            raise played.failure("After the last guess, tell the player what the secret was.", "secret-not-revealed")
        if played.secret and played.secret not in shown and not played.is_doubted:
            message = f"The feedback shows that the secret was {played.secret}, but the game reveals {played.revealed}."
            raise played.failure(message, "secret-not-revealed")
        if not study.announcement(played.last_words):
            raise played.failure("After the last guess, tell the player in words that they lost.", "loss-not-announced")


def wrong_limit(student: Student, played: Game) -> Failure:
    guesses = counted(played.turns, "guess", "guesses")
    if played.run.ending == "waiting":
        guesses = f"{played.turns} or more guesses"
    why = why_one_turn(student, NAME) if played.turns == 1 and played.run.ending != "waiting" else ""
    message = f"The player gets {guesses} here, but should get {TURNS}.{why}"
    failure = played.failure(message, "wrong-guess-limit", min(played.turns, TURNS) - 1)
    loop = f"range(1, {played.turns + 1})"
    return failure.guess(
        f" in {re.escape(loop)}:", f" in range(1, {TURNS + 1}):", f"`{loop}` stops just before its end."
    )
