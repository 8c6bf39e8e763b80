"""The game's check of its secret."""

from autograder.checks import Failure, Student, Untested
from autograder.games.turn_loops import draws_in_turn

from .game_rules import RULES
from .game_study import NAME, WITH_STRANGERS, Game, changing_secret, never_matches, study_game
from .samples import STRANGERS
from .screen import codes_in, odd_lists

DRAWN_IN_TURN = "Your game draws at random inside the loop that asks for guesses. Draw the secret once, before it."


def draws_secret(student: Student) -> None:
    """Draws a new random secret that follows the rules."""
    try:
        games = study_game(student).games
    except Failure as failure:
        if failure.finding.mistake in ("never-asks", "ends-too-early"):
            raise Untested("The game shows too little to tell what its secret is.") from None
        raise
    require_one_secret(student, games)
    require_legal_secret(games)
    known = [played for played in games if played.revealed or (played.secret and not played.is_doubted)]
    if len(known) < 5:
        raise Untested("The game shows too little to tell what its secret is.")
    secrets = {played.secret for played in known}
    if len(secrets) == 1:
        message = f"The secret was {min(secrets)} in every game. Each call of `bulls_cows` has to draw a new one."
        same = known[0].failure(message, "secret-not-random")
        raise same.guess(r"\S*seed\(\w+\)", "pass", "`seed` makes the same draws come again.")
    if missing := set(RULES.symbols).difference(*secrets):
        raise out_of_range(known[0], f"In {len(known)} games the secret never had a {min(missing)}.")


def require_one_secret(student: Student, games: list[Game]) -> None:
    if changing := changing_secret(student):
        turn = next(turn for turn, letters in enumerate(changing.feedback) if letters != changing.feedback[0])
        advice = DRAWN_IN_TURN if draws_in_turn(student, NAME) else "The secret has to stay the same all game."
        raise changing.failure(f"The same guess gets different feedback. {advice}", "secret-changes", turn)
    # Feedback that says nothing would not show a change either.
    is_mute = never_matches(student) or not any(any(played.feedback) for played in games)
    if is_mute and draws_in_turn(student, NAME):
        raise games[0].failure(DRAWN_IN_TURN, "secret-changes")


def require_legal_secret(games: list[Game]) -> None:
    lists = [odd_lists(played.last_words) for played in games if not codes_in(played.last_words)]
    if len({found[0] for found in lists if found}) > len(games) / 2 and (shown := odd_lists(games[0].last_words)):
        message = f"The game reveals {shown[0]}, but a secret has {RULES.length} digits."
        raise games[0].failure(message, "secret-wrong-length")
    known = [played for played in games if played.secret]
    for played in known:
        if not set(played.secret) <= set(RULES.symbols):
            message = f"The secret of this game was {played.secret}, but it may only use the digits {RULES.choices}."
            raise out_of_range(played, message)
    for played in known:
        if len(set(played.secret)) < RULES.length:
            message = f"The secret of this game was {played.secret}, which repeats a digit."
            raise played.failure(f"{message} `random.sample` draws without repeats.", "secret-repeats")
    impossible = [played for played in games if not played.fitting()]
    if impossible and len(known) < len(games) and STRANGERS and all(played.fitting(WITH_STRANGERS) for played in games):
        raise out_of_range(impossible[0], f"This feedback fits only a secret with a digit outside {RULES.choices}.")


def out_of_range(played: Game, message: str) -> Failure:
    failure = played.failure(message, "secret-out-of-range")
    low, high = int(RULES.symbols[0]), int(RULES.symbols[-1])
    failure.guess(r"randint\(\d, \d+\)", f"randint({low}, {high})", "`randint(a, b)` can give both `a` and `b`.")
    advice = "`range(a, b)` starts at `a` and stops just before `b`, and `range(b)` starts at 0."
    return failure.guess(r"((sample|choice|list)\(|rand)range\([\d, ]+\)", rf"\1range({low}, {high + 1})", advice)
