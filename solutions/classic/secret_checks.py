"""The step make_secret, whose checks draw with many seeds."""

from autograder.checks import Failure, Step, Student, once

DIGITS = set("0123456789")
CALL = "make_secret(4)"
AS_NUMBER = (
    "A number can't start with 0, and nothing keeps its digits from repeating. Build the secret as text, from digits."
)

secret = Step("make_secret")
secret.hints(
    'Think of the secret as text, not as a number: `"0123"` keeps its zero, and `123` has lost it.',
    "`random.sample` draws without repeats, and it can draw from the characters of a string.",
    '`"".join(...)` glues a list of characters into one string.',
)


def draw(student: Student, length: int, count: int) -> list[object]:
    runs = student.play("make_secret", length, games=[(seed, []) for seed in range(count)])
    for run in runs:
        if run.ending != "returned":
            raise student.crash(run)
        if run.value is None and run.printed:
            message = "`print` only shows the secret. Use `return` to hand it to the game."
            raise Failure(message, "prints-instead-of-returning", call=f"make_secret({length})", actual=None)
    return [run.value for run in runs]


@once
def secrets(student: Student) -> list[str]:
    """Many secrets of length 4. Nothing is earned unless they are text, and random."""
    values = draw(student, 4, count=150)
    if isinstance(values[0], int):
        raise Failure(AS_NUMBER, "secret-as-number", call=CALL, actual=values[0])
    for value in values:
        if not (isinstance(value, str) and value):
            mistake = "missing-return" if value is None else "wrong-type"
            raise Failure("Return the secret as one string of digits.", mistake, call=CALL, actual=value)
    if len(set(values)) < 20:
        message = "The secret is the same again and again. Draw it with `random` on every call."
        raise Failure(message, "secret-not-random", call=CALL, actual=values[0])
    return list(map(str, values))


def refuse_number(texts: list[str], call: str, shown: object) -> None:
    """Fails if the secrets were drawn as numbers, which is then the cause of whatever else is wrong."""
    has_repeats = any(len(set(text)) < len(text) for text in texts)
    if has_repeats and all(text.isdigit() and text[0] != "0" for text in texts):
        raise Failure(AS_NUMBER, "secret-as-number", call=call, actual=shown)


@secret.check
def has_the_length(student: Student) -> None:
    """Has the length that was asked for, from 2 to 9."""
    usual = secrets(student)
    for length in range(2, 10):
        call = f"make_secret({length})"
        for value in usual if length == 4 else draw(student, length, count=8):
            if isinstance(value, str) and len(value) == length:
                continue
            if isinstance(value, str) and len(value) == 4 and all(len(text) == 4 for text in usual):
                message = "Your secret always has 4 digits. Use the parameter `length`."
                raise Failure(message, "assumes-length", call=call, actual=value)
            refuse_number(usual, call, value)
            raise Failure(f"This secret should be a string of {length} digits.", call=call, actual=value)


@secret.check
def has_no_repeats(student: Student) -> None:
    """Never repeats a digit."""
    texts = secrets(student)
    for text in texts:
        if len(set(text)) < len(text) and set(text) <= DIGITS:
            refuse_number(texts, CALL, text)
            message = "This secret repeats a digit. Draw the digits together, so that they differ."
            raise Failure(message, "secret-repeats", call=CALL, actual=text)


@secret.check
def uses_all_digits(student: Student) -> None:
    """Can have any digit in any place, 0 in the first too."""
    texts = secrets(student)
    for text in texts:
        if not set(text) <= DIGITS:
            raise Failure("The secret should hold digits and nothing else.", call=CALL, actual=text)
    refuse_number(texts, CALL, texts[0])
    if missing := DIGITS.difference(*texts):
        message = f"In {len(texts)} secrets there was never a {min(missing)}. Draw from 0 to 9."
        raise Failure(message, "secret-out-of-range")
    if all(text[0] != "0" for text in texts):
        raise Failure(f"None of {len(texts)} secrets started with 0, but a secret may.", "no-leading-zero")
    if all(list(text) == sorted(text) for text in texts):
        raise Failure("The digits are always in rising order, which gives the secret away.", "secret-not-random")
