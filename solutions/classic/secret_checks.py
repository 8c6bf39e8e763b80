"""Checks for make_secret, over many seeds."""

from autograder.checks import Failure, Step, Student, once

DIGITS = set("0123456789")
SEEDS = list(range(150))
AS_NUMBER = (
    "A number can't start with 0, and nothing keeps its digits from repeating. Build the secret as text, from digits."
)

secret = Step("make_secret")


def failure(message: str, mistake: str | None, length: int, value: object) -> Failure:
    problem = Failure(message, mistake)
    problem.finding.call, problem.finding.actual = f"make_secret({length})", repr(value)[:200]
    return problem


def draw(student: Student, length: int, seeds: list[int]) -> list[object]:
    runs = student.play("make_secret", length, games=[(seed, []) for seed in seeds])
    for run in runs:
        if run.ending != "returned":
            raise student.crash(run)
        if run.value is None and run.printed:
            message = "`print` only shows the secret. Use `return` to hand it to the game."
            raise failure(message, "prints-instead-of-returning", length, None)
    return [run.value for run in runs]


@once
def secrets(student: Student) -> list[str]:
    """Many secrets of length 4. Nothing is earned unless they are text, and random."""
    values = draw(student, 4, SEEDS)
    if isinstance(values[0], int):
        raise failure(AS_NUMBER, "secret-as-number", 4, values[0])
    texts = [value for value in values if isinstance(value, str) and value]
    if len(texts) < len(values):
        odd = next(value for value in values if value not in texts)
        raise failure(
            "Return the secret as one string of digits.", "missing-return" if odd is None else "wrong-type", 4, odd
        )
    if len(set(texts)) < 20:
        raise failure(
            "The secret is the same again and again. Draw it with `random` on every call.",
            "secret-not-random",
            4,
            texts[0],
        )
    return texts


def was_a_number(texts: list[str]) -> bool:
    return all(text.isdigit() and text[0] != "0" for text in texts) and any(
        len(set(text)) < len(text) for text in texts
    )


@secret.check
def has_the_length(student: Student) -> None:
    """Has the length that was asked for, from 2 to 9."""
    usual = secrets(student)
    for length in range(2, 10):
        for value in usual if length == 4 else draw(student, length, SEEDS[:8]):
            if isinstance(value, str) and len(value) == length:
                continue
            if isinstance(value, str) and len(value) == 4 and all(len(text) == 4 for text in usual):
                raise failure(
                    "Your secret always has 4 digits. Use the parameter `length`.", "assumes-length", length, value
                )
            if was_a_number(usual):
                raise failure(AS_NUMBER, "secret-as-number", length, value)
            raise failure(f"This secret should be a string of {length} digits.", None, length, value)


@secret.check
def has_no_repeats(student: Student) -> None:
    """Never repeats a digit."""
    texts = secrets(student)
    for text in (text for text in texts if len(set(text)) < len(text) and set(text) <= DIGITS):
        if was_a_number(texts):
            raise failure(AS_NUMBER, "secret-as-number", 4, text)
        raise failure(
            "This secret repeats a digit. Draw the digits together, so that they differ.", "secret-repeats", 4, text
        )


@secret.check
def uses_all_digits(student: Student) -> None:
    """Can have any digit in any place, 0 in the first too."""
    texts = secrets(student)
    for text in (text for text in texts if not set(text) <= DIGITS):
        raise failure("The secret should hold digits and nothing else.", None, 4, text)
    if was_a_number(texts):
        raise failure(AS_NUMBER, "secret-as-number", 4, texts[0])
    if missing := DIGITS.difference(*texts):
        raise Failure(
            f"In {len(texts)} secrets there was never a {min(missing)}. Draw from 0 to 9.", "secret-out-of-range"
        )
    if all(text[0] != "0" for text in texts):
        raise Failure(f"None of {len(texts)} secrets started with 0, but a secret may.", "no-leading-zero")
    if all(list(text) == sorted(text) for text in texts):
        raise Failure("The digits are always in rising order, which gives the secret away.", "secret-not-random")
