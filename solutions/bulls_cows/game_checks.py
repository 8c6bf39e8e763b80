"""The step bulls_cows, whose checks judge the game only by what it prints."""

import re

from autograder.checks import Failure, Run, Step, Student, Unclear, Untested, counted, once, reading
from autograder.games.codes import codes_from, weight

from .game_study import TURNS, Game, Study, codes_in, lose_games, play, weight_of

LOSS_WORDS = re.compile(
    r"\b(lose|lost|loser|sorry|failed|better luck|bad luck|(ran|run|"
    r"are|'re) out|out of (guesses|tries|turns|attempts)|no more)\b",
    re.I,
)
TEXT_VERSUS_NUMBER = (
    "Every guess gets XXXX, even one that shares digits with the secret. That happens when one list holds text, "
    'like `"3"`, and the other holds numbers, like `3`: they are never equal. Make both the same type.'
)
RANGE_ADVICE = "`range(a, b)` starts at `a` and stops just before `b`."

game = Step("bulls_cows", uses=["get_guess", "response"])
game.hints(
    "Draw the secret once, before the loop. Then loop six times: get a guess, and compare it with the secret.",
    '`3` and `"3"` are not equal. Does your secret hold the same type of thing as your guess?',
    "`return` ends the function at once, which is just what a win needs.",
    "Code after the loop runs only if the player never won. That is the place for the bad news.",
)
SEEDS = game.samples("seeds", range(10))


@once
def study_game(student: Student) -> Study:
    return lose_games(student, SEEDS)


@once
def winnable_games(student: Student) -> list[Game]:
    """Games whose secret is known and can be typed. Where that is rare, more are played."""
    study, legal = study_game(student), codes_from("123456")
    games = study.games
    for start in range(1000, 1080, 20):
        found = [played for played in games if played.secret in legal]
        if found or not any(played.secret for played in games):
            return found
        seeds = range(start, start + 20)
        runs = play(student, seeds, study.games[0].run.typed)
        games = [played for played in map(study.game, seeds, runs) if not played.was_lucky]
    return []


@once
def changing_secret(student: Student) -> Game | None:
    """A game in which the same guess gets different feedback."""
    study = study_game(student)
    if all(played.fitting() for played in study.games):
        return None
    games = (study.game(0, run) for run in play(student, range(3), [study.games[0].run.typed[0]] * 4))
    return next((played for played in games if len(set(played.feedback) - {""}) > 1), None)


def never_matches(student: Student) -> bool:
    return {letters for played in study_game(student).games for letters in played.feedback if letters} == {"XXXX"}


@game.check
def draws_secret(student: Student) -> None:
    """Draws a new random secret of 4 different digits from 1 to 6."""
    games = study_game(student).games
    if changing := changing_secret(student):
        message = "The same guess gets different feedback, so the secret changes during the game."
        turn = next(turn for turn, letters in enumerate(changing.feedback) if letters != changing.feedback[0])
        raise changing.failure(f"{message} Draw it once, before the loop.", "secret-changes", turn)
    known = [played for played in games if played.secret]
    for played in known:
        if not set(played.secret) <= set("123456"):
            message = f"The secret of this game was {played.secret}, but it may only use the digits 1 to 6."
            raise played.failure(f"{message} {RANGE_ADVICE}", "secret-out-of-range")
    for played in known:
        if len(set(played.secret)) < 4:
            message = f"The secret of this game was {played.secret}, which repeats a digit."
            raise played.failure(f"{message} Draw all four digits together, so that they differ.", "secret-repeats")
    impossible = [played for played in games if not played.fitting()]
    if impossible and len(known) < len(games) and all(played.fitting("123456000") for played in games):
        message = "This feedback fits only a secret with a digit outside 1 to 6. Check the range that you draw from."
        raise impossible[0].failure(message, "secret-out-of-range")
    secrets = {played.secret for played in known}
    if len(known) < 5:
        raise Untested("The game shows too little to tell what its secret is.")
    if len(secrets) == 1:
        advice = "Draw it at random inside `bulls_cows`, so that each game is new."
        raise Failure(f"The secret was {min(secrets)} in every game. {advice}", "secret-not-random")
    if missing := set("123456").difference(*secrets):
        message = f"In {len(known)} games the secret never had a {min(missing)}."
        raise Failure(f"{message} {RANGE_ADVICE}", "secret-out-of-range")


@game.check
def gives_feedback(student: Student) -> None:
    """Gives the right feedback after each wrong guess."""
    games = study_game(student).games
    for played in games:
        if played.run.crashed and len(played.run.typed) < min(TURNS, max(other.turns for other in games)):
            raise student.crash(played.run)
    if not any(letters for played in games for letters in played.feedback):
        if len({played.run.reply(0) for played in games}) > 1 and games[0].turns > 1:
            message = "The feedback is not in the letters B, C and X, so your instructor will read it."
            raise Unclear(message, run=games[0].run)
        message = "No feedback is shown after a guess. `response` only returns it: the game has to `print` it."
        raise games[0].failure(message, "no-feedback", 0)
    if never_matches(student):
        raise games[0].failure(TEXT_VERSUS_NUMBER, "text-versus-number", min(2, games[0].turns - 1))
    if changing_secret(student) or not (winnable := winnable_games(student)) and any(played.secret for played in games):
        raise Untested("The feedback can't be judged until the secret is right.")
    for played in winnable:
        for turn in range(min(played.turns, TURNS)):
            require_feedback(played, turn)
    for played in games:
        if not played.secret and not played.fitting("123456000"):
            message = "No secret of 4 different digits gives all of this feedback."
            raise played.failure(f"{message} Check the secret, and what you pass to `response`.", "wrong-feedback")
    if not winnable:
        raise Untested("The game shows too little to judge its feedback.")


def require_feedback(played: Game, turn: int) -> None:
    letters, probe = played.feedback[turn], played.run.typed[turn]
    is_last = turn == played.turns - 1
    if not letters:
        if is_last and played.run.crashed:
            return
        if is_last and any(played.feedback):
            message = "The last guess gets no feedback. Show it before you announce the loss."
            raise played.failure(message, "no-final-feedback")
        advice = "Call `get_guess()` once in each turn, keep its result, and print the response to it."
        raise played.failure(f"This guess gets no feedback. {advice}", "no-feedback", turn)
    right = weight(played.secret, probe)
    if weight_of(letters) != right or len(letters) != 4:
        b, c = divmod(right, 10)
        message = f"The secret was {played.secret}, so {probe} should get {b} B, {c} C and {4 - b - c} X."
        raise played.failure(f"{message} Check what you pass to `response`.", "wrong-feedback", turn)
    if letters != "".join(sorted(letters)):
        reason = "In any other order it gives away which digit is which."
        raise played.failure(f"The feedback must list all Bs, then Cs, then Xs. {reason}", "reveals-positions", turn)


@game.check
def illegal_guesses_are_free(student: Student) -> None:
    """An illegal guess costs no turn."""
    study = study_game(student)
    played = max(study.games, key=lambda played: played.turns)
    probes, illegal = played.run.typed, ["12", "1123", "1290", "moo!"]
    moves = [illegal[0], probes[0], *illegal[1:], *probes[1:]] if probes[1:] else illegal + probes
    (run,) = play(student, [played.seed], moves)
    for turn, typed in enumerate(run.typed):
        if typed in illegal and run.crashed and turn == len(run.typed) - 1:
            raise student.crash(run)
        if typed in illegal and study.read(run.screens[turn + 1]) and len(run.typed) < len(moves):
            message = f"`{typed}` is not a legal guess, but the game scores it. Let `get_guess()` do the asking."
            raise Failure(message, "accepts-illegal-guess", run, turn)
    if len(run.typed) < len(moves):
        message = "The illegal guesses used up turns here. Count a turn only once the guess is legal."
        raise Failure(message, "illegal-guess-costs-turn", run, -1)


@game.check
def announces_win(student: Student) -> None:
    """Announces a win and stops, on the first guess and on the sixth."""
    study, games = study_game(student), winnable_games(student)
    if not games or changing_secret(student):
        raise Untested("A win can't be tried until the secret is right.")
    lost = games[0]
    on_loss = study.announcement(lost.last_words) if lost.run.ending != "waiting" else []
    for turn in sorted({0, min(2, lost.turns - 1), min(lost.turns, TURNS) - 1}):
        (run,) = play(student, [lost.seed], [*lost.run.typed[:turn], lost.secret])
        looks_different = run.screens[: turn + 1] != lost.run.screens[: turn + 1]
        if looks_different and study.game(0, run).feedback[:turn] != lost.feedback[:turn]:
            raise Unclear("The game's secret doesn't come from `random`, so a win can't be replayed.", run=run)
        if run.crashed:
            raise student.crash(run)
        require_win(student, run, lost.secret, on_loss)
    returns_text = lost.run.value and isinstance(lost.run.value, str | tuple)
    if returns_text and not study.announcement(lost.run.screens[lost.turns]):
        raise returned_message(lost.run)


def returned_message(run: Run) -> Failure:
    message = "The game returns its last message instead of printing it, so only a notebook would show it."
    return Failure(f"{message} Print it, and return nothing.", "returns-instead-of-printing", run)


def require_win(student: Student, run: Run, secret: str, on_loss: list[str]) -> None:
    study = study_game(student)
    said = study.announcement(run.screens[-1])
    only_on_win = reading.news("\n".join(said), on_loss)
    goes_on = study.asks_for_guess(run, len(run.typed) - 1)
    if not only_on_win and (goes_on or said):
        if never_matches(student):
            raise Failure(TEXT_VERSUS_NUMBER, "text-versus-number", run, -1)
        if isinstance(run.value, str) and not goes_on:
            raise returned_message(run)
        message = f"{secret} is the secret, but the game doesn't announce a win."
        advice = "Test for a win before you test for the last turn."
        if len(run.typed) == 1:
            advice = 'Look at the test for a win: `[1, 2]`, `["1", "2"]` and `"12"` all differ.'
        raise Failure(f"{message} {advice}", "win-not-noticed", run, -1)
    if goes_on:
        message = "The game goes on after the win. End the function there with `return`."
        raise Failure(message, "continues-after-win", run, -1)
    if not only_on_win:
        if isinstance(run.value, str | tuple):
            raise returned_message(run)
        message = "The game stops at the right guess, but doesn't tell the player that they won."
        raise Failure(message, "win-not-announced", run, -1)
    if any(LOSS_WORDS.search(line) for line in said if line not in only_on_win):
        message = "The player won, but is told that they lost as well. Show the loss only when no guess was right."
        raise Failure(message, "win-and-loss", run, -1)


@game.check
def announces_loss(student: Student) -> None:
    """After six wrong guesses, announces the loss and reveals the secret."""
    study = study_game(student)
    longest = max(played.turns for played in study.games)
    for played in (played for played in study.games if played.turns == longest or not played.run.crashed):
        if played.run.crashed and played.turns == len(played.run.typed):
            raise student.crash(played.run)
        if played.turns != TURNS:
            raise wrong_limit(played)
        early = played.run.screens[1]
        if played.secret in codes_in(early) and LOSS_WORDS.search(early):
            advice = "That message belongs after the loop, not inside it."
            raise played.failure(f"The loss is announced while guesses are left. {advice}", "loses-too-early", 0)
        shown = codes_in(played.last_words)
        if not (played.revealed or played.secret in shown or (shown and not played.secret)):
            raise played.failure("After the last guess, tell the player what the secret was.", "secret-not-revealed")
        if played.secret and played.secret not in shown and not changing_secret(student):
            message = f"The feedback shows that the secret was {played.secret}, but the game reveals {played.revealed}."
            raise played.failure(message, "secret-not-revealed")
        if not study.announcement(played.last_words):
            raise played.failure("After the last guess, tell the player in words that they lost.", "loss-not-announced")


def wrong_limit(played: Game) -> Failure:
    guesses, advice = counted(played.turns, "guess", "guesses"), "Count how often your loop runs."
    if played.run.ending == "waiting":
        guesses = f"{played.turns} or more guesses"
    elif played.turns == 1:
        advice = "Is there a `return` or `break` that runs in every turn?"
    message = f"The player gets {guesses} here, but should get {TURNS}. {advice}"
    return played.failure(message, "wrong-guess-limit", min(played.turns, TURNS) - 1)
