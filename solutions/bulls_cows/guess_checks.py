"""Checks for get_guess: what it accepts, what it refuses, and what it returns."""

from collections.abc import Iterator

from autograder.checks import Failure, Run, Step, Student, once, reading

# hidden.py adds to these.
LEGAL = ["1326", "6541"]
WRONG_LENGTH = ["123", "12345"]
OUT_OF_RANGE = ["1237", "0123"]
REPEATS = ["1123", "4564"]
NOT_DIGITS = ["12a4", "moo!"]

THEN = "2653"
RULES = [
    (WRONG_LENGTH, "accepts-wrong-length", "does not have exactly 4 digits"),
    (OUT_OF_RANGE, "accepts-out-of-range", "has a digit outside 1 to 6"),
    (REPEATS, "accepts-repeats", "repeats a digit"),
    (NOT_DIGITS, "accepts-letters", "is not all digits"),
]

guess = Step("get_guess")


def ask(student: Student, scripts: list[list[str]]) -> list[Run]:
    return student.play("get_guess", games=[(0, script) for script in scripts])


def is_digits_of(value: object, typed: str) -> bool:
    return value in (list(typed), [int(digit) for digit in typed])


@once
def legal_runs(student: Student) -> list[Run]:
    """Refusing bad guesses counts only for a function that accepts a good one."""
    runs = ask(student, [[typed] for typed in LEGAL])
    if any(run.ending == "returned" and run.typed for run in runs):
        return runs
    raise legal_failure(student, runs[0])


def legal_failure(student: Student, run: Run) -> Failure:
    if run.ending == "waiting":
        message = f"`{run.typed[0]}` is a legal guess, but your function asks again."
        advice = 'Check that it reaches `return`, and remember that `input()` gives text: `"3"` is not `3`.'
        return Failure(f"{message} {advice}", "refuses-valid-guess", run, 0)
    if run.ending == "returned":
        return Failure("`get_guess` never asks for a guess. Use `input()` inside it.", "never-asks")
    return student.crash(run)


@once
def illegal_runs(student: Student) -> dict[str, Run]:
    legal_runs(student)
    illegal = [typed for texts, _, _ in RULES for typed in texts]
    return dict(zip(illegal, ask(student, [[typed, THEN] for typed in illegal]), strict=True))


def is_parsing_crash(typed: str, run: Run) -> bool:
    return not typed.isdigit() and run.error == "ValueError" and "int()" in run.error_text


def require_refusal(student: Student, rule: int) -> None:
    texts, mistake, fault = RULES[rule]
    runs = illegal_runs(student)
    # A crash in int() is one mistake, whichever other rule the text breaks too.
    crashes = [typed for typed, run in runs.items() if is_parsing_crash(typed, run)]
    if crashes and texts is NOT_DIGITS:
        failure = student.crash(runs[crashes[0]])
        failure.finding.mistake = "crashes-on-letters"
        failure.finding.message = (
            "`int()` crashes on text that is not a number. Test the characters first, and convert them afterwards."
        )
        raise failure
    for typed in texts:
        run = runs[typed]
        if run.asked_after(0) or typed in crashes:
            continue
        if run.ending != "returned":
            raise student.crash(run)
        if run.value in (None, False):
            message = (
                f"`{typed}` {fault}. Your function gives up there, but it should ask again until the guess is legal."
            )
            raise Failure(message, "does-not-ask-again", run, 0)
        if says_more(run, legal_runs(student)):
            message = "Your function prints a warning, but then returns the illegal guess anyway."
            raise Failure(
                f"{message} Only a legal guess may reach `return`; otherwise ask again.", "warns-but-accepts", run, 0
            )
        shown = f"`{typed}`" if typed else "An empty guess"
        raise Failure(f"{shown} {fault}, but your function accepts it. It should ask again.", mistake, run, 0)


def says_more(run: Run, legal: list[Run]) -> bool:
    """Whether it prints words that it prints for no legal guess, an echo of the guess aside."""
    known = {word for other in legal for word in reading.words(other.printed)}
    known |= {*reading.words(run.typed[0]), *run.typed[0].lower()}
    return not known.issuperset(reading.words(run.screens[1]))


def retries(student: Student) -> Iterator[list[str]]:
    """Scripts with several illegal guesses in a row, using only those that are refused on their own."""
    runs = illegal_runs(student)
    refused = [typed for texts, _, _ in RULES for typed in texts[:1] if runs[typed].asked_after(0)]
    yield from ([typed, THEN] for typed in refused)
    yield from ([one, other, THEN] for one in refused for other in refused)
    yield [*refused * 3, THEN]


@guess.check
def returns_digits(student: Student) -> None:
    """Returns the first legal guess, as a list of its digits."""
    for typed, run in zip(LEGAL, legal_runs(student), strict=True):
        if run.ending != "returned" or not run.typed:
            raise legal_failure(student, run)
        if not is_digits_of(run.value, typed):
            raise wrong_value(run, typed)
    scripts = list(retries(student))
    for script, run in zip(scripts, ask(student, scripts), strict=True):
        last = len(run.typed) - 1
        if run.ending == "waiting":
            message = f"After an illegal guess, your function refuses the legal `{THEN}` too."
            raise Failure(f"{message} Is something left over from the earlier try?", "refuses-valid-guess", run, last)
        if len(run.typed) < len(script) and (run.finished or is_parsing_crash(run.typed[-1], run)):
            message = f"`{run.typed[-1]}` is refused as a first guess, but not as a later one."
            raise Failure(
                f"{message} Every new guess has to go through all the tests again.", "checks-only-once", run, last
            )
        if run.ending != "returned":
            raise student.crash(run)
        if not is_digits_of(run.value, THEN):
            message = f"After asking again, your function returns `{run.value!r}` instead of the legal guess."
            advice = "If it calls itself to ask again, it must `return` what that call gives."
            raise Failure(f"{message[:200]} {advice}", "loses-the-retry", run, last)


def wrong_value(run: Run, typed: str) -> Failure:
    if run.value is None and typed in "".join(filter(str.isdigit, run.screens[1])):
        failure = Failure(
            "`print` only shows the guess. Use `return` to hand it to the game.", "prints-instead-of-returning", run
        )
    elif run.value is None:
        failure = Failure("Your function accepts the guess, but doesn't `return` it.", "missing-return", run)
    elif isinstance(run.value, list) and len(run.value) > 1:
        failure = Failure("The list should hold the digits that were typed, in the same order.", run=run)
    else:
        failure = Failure(
            "Return a list with one item for each digit, so that `response` can use it.", "wrong-type", run
        )
    failure.finding.expected = f"{[int(digit) for digit in typed]} or {list(typed)}"
    failure.finding.actual = repr(run.value)[:200]
    return failure


@guess.check
def refuses_wrong_length(student: Student) -> None:
    """Asks again if the guess is too short or too long."""
    require_refusal(student, 0)


@guess.check
def refuses_other_digits(student: Student) -> None:
    """Asks again if a digit is not from 1 to 6."""
    require_refusal(student, 1)


@guess.check
def refuses_repeats(student: Student) -> None:
    """Asks again if a digit repeats."""
    require_refusal(student, 2)


@guess.check
def refuses_letters(student: Student) -> None:
    """Asks again, without crashing, if the guess is not a number."""
    require_refusal(student, 3)
