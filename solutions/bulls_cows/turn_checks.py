"""The game's checks of an ordinary turn: its feedback, and that an illegal guess is free."""

import ast

from autograder.checks import Failure, Student, Unclear, Untested, syntax
from autograder.games.claims import fits, what_is_off
from autograder.games.turn_loops import in_turn_loop

from . import samples
from .game_rules import RULES
from .game_study import (
    BULL,
    COW,
    MISS,
    NAME,
    TURNS,
    WITH_STRANGERS,
    Game,
    changing_secret,
    counts_of,
    early_crash,
    never_matches,
    play,
    study_game,
    surely_lost,
    winnable_games,
)
from .screen import odd_lists

ALL_MISSES = (
    f"Every guess gets {MISS * RULES.length}, even one that shares digits with the secret. "
    'Print the two lists that you compare, and look for quotes: the text `"3"` never equals the number `3`.'
)


def gives_feedback(student: Student) -> None:
    """Gives the right feedback after each wrong guess."""
    games = study_game(student).games
    if crashed := early_crash(student):
        raise student.crash(crashed)
    if not any(letters for played in games for letters in played.feedback):
        if len({played.run.reply(0) for played in games}) > 1 and games[0].turns > 1:
            message = (
                f"The feedback is not in the letters {BULL}, {COW} and {MISS}, so it cannot be read automatically."
            )
            raise Unclear(message, run=games[0].run)
        message = f"This guess should get {RULES.length} letters of feedback, each {BULL}, {COW} or {MISS}."
        advice = "`response` only returns them: the game has to `print` them."
        raise games[0].failure(message, "no-feedback", 0).guess(r"(?m)^( +)(response\(.*)", r"\1print(\2)", advice)
    if never_matches(student):
        raise games[0].failure(ALL_MISSES, "text-versus-number", min(2, games[0].turns - 1))
    if changing_secret(student) or not (winnable := winnable_games(student)) and any(played.secret for played in games):
        raise Untested("The feedback can't be judged until the secret is right.")
    for played in surely_lost(student, winnable):
        for turn in range(min(played.turns, TURNS)):
            require_feedback(student, played, turn)
    for played in games:
        if not played.secret and not played.fitting(WITH_STRANGERS):
            if odd_lists(played.last_words):
                raise Untested("The feedback can't be judged until the secret is right.")
            message = f"No secret of {RULES.length} different digits gives all of this feedback."
            raise played.failure(message, "wrong-feedback")
    if not winnable:
        raise Untested("The game shows too little to judge its feedback.")


def require_feedback(student: Student, played: Game, turn: int) -> None:
    letters, probe = played.feedback[turn], played.run.typed[turn]
    is_last = turn == played.turns - 1
    if not letters:
        if is_last and played.run.crashed:
            return
        if is_last and any(played.feedback):
            message = "The last guess gets no feedback. Show it before you announce the loss."
            raise played.failure(message, "no-final-feedback")
        message = "This guess gets no feedback."
        if in_turn_loop(student, NAME, lambda loop: list(map(syntax.called, ast.walk(loop))).count("get_guess") > 1):
            message += " Your loop has `get_guess()` more than once, and each call asks anew. Keep one call's result."
        raise played.failure(message, "no-feedback", turn)
    if not fits(played.secret, probe, *counts_of(letters)):
        off = what_is_off(played.secret, probe, *counts_of(letters))
        message = f"The secret was {played.secret}, so {letters} shows {off} for {probe}."
        if not syntax.mentions(student, NAME, "response"):
            message += " Your game doesn't use `response`, which is there to work this out."
        raise played.failure(message, "wrong-feedback", turn)
    if len(letters) != RULES.length:
        message = f"{letters} has {len(letters)} letters, but feedback has {RULES.length}."
        raise played.failure(message, "wrong-feedback", turn)
    if letters != "".join(sorted(letters, key=RULES.letters.index)):
        reason = "In any other order it can give away which digit is which."
        message = f"The feedback must list all {BULL}s, then {COW}s, then {MISS}s. {reason}"
        raise played.failure(message, "reveals-positions", turn)


def illegal_guesses_are_free(student: Student) -> None:
    """An illegal guess costs no turn."""
    study = study_game(student)
    played = max(study.games, key=lambda played: played.turns)
    if played.run.crashed and not any(played.feedback) and played.turns == 1:
        raise Untested("Turns can't be counted until the crash is fixed.")
    probes = played.run.typed
    illegal = [samples.PLAIN[:2], samples.REPEATING[0], *samples.OUT_OF_RANGE[:2], samples.NOT_DIGITS[-1]]
    moves = [illegal[0], probes[0], *illegal[1:], *probes[1:]] if probes[1:] else illegal + probes
    (run,) = play(student, [played.seed], moves)
    advice = "" if syntax.mentions(student, NAME, "get_guess") else " Let `get_guess()` do the asking."
    for turn, typed in enumerate(run.typed):
        if typed in illegal and run.crashed and turn == len(run.typed) - 1:
            if run.ending != "raised":
                raise student.crash(run)
            # The line that crashed may be right, and only have been handed what it should never get.
            message = f"`{typed}` is not a legal guess, but the game crashes on it instead of asking again."
            raise Failure(message + advice, "accepts-illegal-guess", run, turn)
        if typed in illegal and study.read(run.screens[turn + 1]) and len(run.typed) < len(moves):
            message = f"`{typed}` is not a legal guess, but the game gives feedback on it."
            raise Failure(message + advice, "accepts-illegal-guess", run, turn)
    if len(run.typed) < len(moves):
        if run.crashed and not played.run.crashed:
            raise student.crash(run)
        message = "The illegal guesses used up turns here. Count a turn only once the guess is legal."
        raise Failure(message, "illegal-guess-costs-turn", run, -1)
