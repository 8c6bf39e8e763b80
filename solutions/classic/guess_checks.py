"""Checks for read_guess. hidden.py adds more texts."""

from autograder.checks import Failure, Question, Rule, Step, Student


def question(legal: list[str], lengths: list[str], repeats: list[str], letters: list[str]) -> Question:
    length = len(legal[0])
    rules = [
        Rule(lengths, "accepts-wrong-length", f"does not have exactly {length} digits"),
        Rule(repeats, "accepts-repeats", "repeats a digit"),
        Rule(letters, "accepts-letters", "is not all digits"),
    ]
    return Question(
        "read_guess",
        length,
        legal=legal,
        rules=rules,
        answers=lambda typed: [typed],
        wanted="the guess as a string, just as it was typed",
    )


FOUR = question(["5032", "0987"], ["503", "50321"], ["5035", "7712"], ["50a2", "moo!"])
OTHERS = [question(["70"], ["7", "7012"], [], []), question(["908172635"], ["9081"], ["908172639"], [])]

guess = Step("read_guess")


@guess.check
def returns_the_guess(student: Student) -> None:
    """Returns the first legal guess as a string, at any length."""
    FOUR.require_answer(student)
    for other in OTHERS:
        (length,) = other.arguments
        run = student.call("read_guess", length, inputs=[other.legal[0], FOUR.legal[0]])
        if run.asked_after(0) and run.finished:
            message = f"`read_guess({length})` still wants 4 digits. Use the parameter `length`."
            raise Failure(message, "assumes-length", run, 0)
        other.require_answer(student)


def require_refusal(student: Student, rule: int) -> None:
    FOUR.require_refusal(student, FOUR.rules[rule])
    for other in OTHERS:
        if student.call("read_guess", *other.arguments, inputs=other.legal).finished:
            other.require_refusal(student, other.rules[rule])


@guess.check
def refuses_wrong_length(student: Student) -> None:
    """Asks again if the guess is too short or too long."""
    require_refusal(student, 0)


@guess.check
def refuses_repeats(student: Student) -> None:
    """Asks again if a digit repeats."""
    require_refusal(student, 1)


@guess.check
def refuses_letters(student: Student) -> None:
    """Asks again, without crashing, if the guess is not a number."""
    FOUR.require_refusal(student, FOUR.rules[2])


@guess.check
def exit_gives_none(student: Student) -> None:
    """Returns None for exit."""
    legal, first, later = student.play("read_guess", 4, games=[(0, FOUR.legal), (0, ["exit"]), (0, ["5", "exit"])])
    if legal.value is None:
        FOUR.require_answer(student)  # Returning None for everything earns nothing.
    for run in [first, later] if later.asked_after(0) else [first]:
        if run.ending not in ("returned", "waiting"):
            raise student.crash(run)
        if run.ending == "waiting" or run.value is not None:
            message = "Typing `exit` should make `read_guess` return `None`. Test for it first, in every try."
            raise Failure(message, "exit-ignored", run, len(run.typed) - 1)
