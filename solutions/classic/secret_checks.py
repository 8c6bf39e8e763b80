"""The step make_secret, whose checks draw with many seeds."""

import ast

from autograder.checks import Failure, Run, Step, Student, Untested, once, syntax

DIGITS = set("0123456789")
AS_NUMBER = (
    "A number can't start with 0, and nothing keeps its digits from repeating. Build the secret as text, from digits."
)

secret = Step("make_secret")
secret.hints(
    'Think of the secret as text, not as a number: `"0123"` keeps its zero, and `123` has lost it.',
    "`random.sample` draws without repeats, and it can draw from the characters of a string.",
    '`"".join(...)` glues a list of characters into one string.',
)


def failure(message: str, mistake: str | None, run: Run, length: int = 4) -> Failure:
    return Failure(message, mistake, run, call=f"make_secret({length})", actual=run.value)


def draw(student: Student, length: int, count: int) -> list[Run]:
    runs = student.play("make_secret", length, games=[(seed, []) for seed in range(count)])
    for run in runs:
        if run.ending != "returned":
            raise student.crash(run, call=f"make_secret({length})")
        if run.value is None and not DIGITS.isdisjoint(run.printed):
            message = "`print` only shows the secret. Use `return` to hand it to the game."
            raise failure(message, "prints-instead-of-returning", run, length)
    return runs


@once
def secrets(student: Student) -> dict[str, Run]:
    """Many secrets of length 4, each with a run that drew it. Nothing is earned unless they are text, and random."""
    runs = draw(student, 4, count=150)
    if isinstance(runs[0].value, int):
        message = "Your secret is a number, and a number can't start with 0. Return it as text."
        raise failure(message, "secret-as-number", runs[0])
    for run in runs:
        if not (isinstance(run.value, str) and run.value):
            mistake = "missing-return" if run.value is None else "wrong-type"
            raise failure("Return the secret as one string of digits.", mistake, run)
    drawn = {run.value: run for run in runs}
    if len(drawn) == 1:
        message = "The secret is the same again and again. Draw it with `random` on every call."
        raise failure(message, "secret-not-random", runs[0])
    if len(drawn) < 20 and all(len(text) == 4 for text in drawn):
        raise failure(f"{len(runs)} calls gave only {len(drawn)} different secrets.", "secret-not-random", runs[0])
    return drawn


def refuse_number(student: Student, run: Run, length: int = 4) -> None:
    """Fails if the secrets were drawn as numbers, which is then the cause of whatever else is wrong."""
    texts = secrets(student)
    has_repeats = any(len(set(text)) < len(text) for text in texts)
    look_like_numbers = has_repeats and all(text.isdigit() and text[0] != "0" for text in texts)
    if look_like_numbers and syntax.has(student, "make_secret", is_large_number):
        raise failure(AS_NUMBER, "secret-as-number", run, length)


def is_large_number(node: ast.AST) -> bool:
    return isinstance(node, ast.Pow) or (isinstance(node, ast.Constant) and type(node.value) is int and node.value > 98)


def require_several_digits(texts: dict[str, Run]) -> None:
    if all(sum(map(str.isdigit, text)) < 2 for text in texts):
        raise Untested("This can't be judged until the secret has several digits.")


@secret.check
def has_the_length(student: Student) -> None:
    """Has the length that was asked for, from 2 to 9."""
    usual = secrets(student)
    for length in range(2, 10):
        for run in usual.values() if length == 4 else draw(student, length, count=8):
            value = run.value
            if isinstance(value, str) and len(value) == length:
                continue
            if isinstance(value, str) and len(value) == 4 and all(len(text) == 4 for text in usual):
                message = f"Your secret has 4 digits when {length} are asked for. Use the parameter `length`."
                raise failure(message, "assumes-length", run, length)
            refuse_number(student, run, length)
            raise failure(f"This secret should be a string of {length} digits.", None, run, length)


@secret.check
def has_no_repeats(student: Student) -> None:
    """Never repeats a digit."""
    texts = secrets(student)
    require_several_digits(texts)
    for text, run in texts.items():
        if any(text.count(digit) > 1 for digit in DIGITS):
            refuse_number(student, run)
            raise failure("This secret repeats a digit. `random.sample` draws without repeats.", "secret-repeats", run)


@secret.check
def uses_all_digits(student: Student) -> None:
    """Can have any digit in any place, 0 in the first too."""
    texts = secrets(student)
    for text, run in texts.items():
        if not set(text) <= DIGITS:
            raise failure("The secret should hold digits and nothing else.", None, run)
    require_several_digits(texts)
    first = next(iter(texts.values()))
    refuse_number(student, first)
    if missing := DIGITS.difference(*texts):
        message = f"In {len(texts)} different secrets there was never a {min(missing)}. Draw from 0 to 9."
        raise failure(message, "secret-out-of-range", first)
    if all(text[0] != "0" for text in texts):
        raise failure(f"None of {len(texts)} secrets started with 0, but a secret may.", "no-leading-zero", first)
    if all(list(text) == sorted(text) for text in texts):
        raise failure("The digits are always in rising order, which gives the secret away.", "secret-not-random", first)
