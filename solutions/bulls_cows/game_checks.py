"""The step bulls_cows, whose checks judge the game only by what it prints. Its code is read for advice alone."""

import ast
import re

from autograder.checks import Failure, Run, Step, Student, Unclear, Untested, counted, once, reading, syntax
from autograder.games.claims import fits, what_is_off
from autograder.games.turn_loops import draws_in_turn, in_turn_loop, why_one_turn

from .game_study import ODD_LIST, TURNS, Game, Study, codes_in, counts_of, is_legal, lose_games, play

NAME = "bulls_cows"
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
ALL_MISSES = (
    "Every guess gets XXXX, though a legal guess always shares digits with a legal secret. "
    'Print the two lists that you compare, and look for quotes: the text `"3"` never equals the number `3`.'
)
DRAWN_IN_TURN = "Your game draws at random inside the loop that asks for guesses. Draw the secret once, before it."

game = Step(NAME, uses=["get_guess", "response"])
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
    study = study_game(student)
    games = study.games
    for start in range(1000, 1080, 20):
        found = [played for played in games if is_legal(played.secret)]
        if found or not any(played.secret for played in games):
            return found
        seeds = range(start, start + 20)
        runs = play(student, seeds, study.games[0].run.typed)
        games = [played for played in map(study.game, seeds, runs) if not played.was_lucky]
    return []


@once
def changing_secret(student: Student) -> Game | None:
    """A game that keeps drawing, and in which the same guess gets different feedback."""
    study = study_game(student)
    if all(played.fitting() for played in study.games):
        return None
    for lost in study.games[:3]:
        played = study.game(lost.seed, play(student, [lost.seed], lost.run.typed[:1] * 4)[0])
        keeps_drawing = played.run.draws != lost.run.draws or draws_in_turn(student, NAME)
        if keeps_drawing and len(set(played.feedback) - {""}) > 1:
            return played
    return None


def clearest_loss(games: list[Game]) -> Game:
    return max(games, key=lambda played: (played.turns, bool(played.revealed)))


@once
def false_win(student: Student) -> Run | None:
    """A game that ends at four cows or at three bulls."""
    if not (games := winnable_games(student)) or changing_secret(student):
        return None
    lost = clearest_loss(games)
    near_misses = [lost.secret[1:] + lost.secret[0], lost.secret[:3] + min(set("123456") - set(lost.secret))]
    (run,) = play(student, [lost.seed], near_misses)
    return run if run.finished and len(run.typed) < lost.turns else None


def surely_lost(student: Student, games: list[Game]) -> list[Game]:
    """Where a wrong guess can win, some of our probes will have won."""
    return [clearest_loss(games)] if games and false_win(student) else games


def never_matches(student: Student) -> bool:
    return {letters for played in study_game(student).games for letters in played.feedback if letters} == {"XXXX"}


def early_crash(student: Student) -> Run | None:
    """A crash in an ordinary turn, rather than where the loss is due."""
    games = study_game(student).games
    last = min(TURNS, max(TURNS - 1, *(played.turns for played in games)))
    return next((played.run for played in games if played.run.crashed and len(played.run.typed) < last), None)


@game.check
def draws_secret(student: Student) -> None:
    """Draws a new random secret of 4 different digits from 1 to 6."""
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
    if missing := set("123456").difference(*secrets):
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
    lists = [ODD_LIST.search(played.last_words) for played in games if not codes_in(played.last_words)]
    if len({found[0] for found in lists if found}) > len(games) / 2 and (shown := ODD_LIST.search(games[0].last_words)):
        raise games[0].failure(f"The game reveals {shown[0]}, but a secret has 4 digits.", "secret-wrong-length")
    known = [played for played in games if played.secret]
    for played in known:
        if not set(played.secret) <= set("123456"):
            message = f"The secret of this game was {played.secret}, but it may only use the digits 1 to 6."
            raise out_of_range(played, message)
    for played in known:
        if len(set(played.secret)) < 4:
            message = f"The secret of this game was {played.secret}, which repeats a digit."
            raise played.failure(f"{message} `random.sample` draws without repeats.", "secret-repeats")
    impossible = [played for played in games if not played.fitting()]
    if impossible and len(known) < len(games) and all(played.fitting("123456000") for played in games):
        raise out_of_range(impossible[0], "This feedback fits only a secret with a digit outside 1 to 6.")


def out_of_range(played: Game, message: str) -> Failure:
    failure = played.failure(message, "secret-out-of-range")
    failure.guess(r"randint\(\d, \d+\)", "randint(1, 6)", "`randint(a, b)` can give both `a` and `b`.")
    advice = "`range(a, b)` starts at `a` and stops just before `b`, and `range(b)` starts at 0."
    return failure.guess(r"((sample|choice|list)\(|rand)range\([\d, ]+\)", r"\1range(1, 7)", advice)


@game.check
def gives_feedback(student: Student) -> None:
    """Gives the right feedback after each wrong guess."""
    games = study_game(student).games
    if crashed := early_crash(student):
        raise student.crash(crashed)
    if not any(letters for played in games for letters in played.feedback):
        if len({played.run.reply(0) for played in games}) > 1 and games[0].turns > 1:
            message = "The feedback is not in the letters B, C and X, so it cannot be read automatically."
            raise Unclear(message, run=games[0].run)
        message = "This guess should get four letters of feedback, such as BBCX."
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
        if not played.secret and not played.fitting("123456000"):
            if ODD_LIST.search(played.last_words):
                raise Untested("The feedback can't be judged until the secret is right.")
            raise played.failure("No secret of 4 different digits gives all of this feedback.", "wrong-feedback")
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
    if len(letters) != 4:
        raise played.failure(f"{letters} has {len(letters)} letters, but feedback has 4.", "wrong-feedback", turn)
    if letters != "".join(sorted(letters)):
        reason = "In any other order it can give away which digit is which."
        raise played.failure(f"The feedback must list all Bs, then Cs, then Xs. {reason}", "reveals-positions", turn)


@game.check
def illegal_guesses_are_free(student: Student) -> None:
    """An illegal guess costs no turn."""
    study = study_game(student)
    played = max(study.games, key=lambda played: played.turns)
    if played.run.crashed and not any(played.feedback) and played.turns == 1:
        raise Untested("Turns can't be counted until the crash is fixed.")
    probes, illegal = played.run.typed, ["12", "1123", "1290", "moo!"]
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


@game.check
def announces_win(student: Student) -> None:
    """Announces a win and stops, whether it comes on the first guess or on the game's last."""
    study, games = study_game(student), winnable_games(student)
    if not games or changing_secret(student):
        raise Untested("A win can't be tried until the secret is right.")
    lost = clearest_loss(games)
    if ended := false_win(student):
        message = f"The secret was {lost.secret}, but the game ends at {ended.typed[-1]}. Only four bulls win."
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


@game.check
def announces_loss(student: Student) -> None:
    """After six wrong guesses, announces the loss and reveals the secret."""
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
            advice = "Announce it only after the sixth wrong guess."
            raise played.failure(f"The loss is announced while guesses are left. {advice}", "loses-too-early", 0)
        shown = codes_in(played.last_words) or ODD_LIST.findall(played.last_words)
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
