"""The step read_guess."""

import ast

from autograder.checks import Failure, Question, Rule, Step, Student, Untested, syntax
from autograder.games.guess_rules import length_rule, letters_rule, repeats_rule


class Guess(Question):
    """The question at one length. The `others`, at other lengths, are tested with it, for the same marks."""

    def __init__(self, legal: list[str], lengths: list[str], repeats: list[str], letters: list[str], *others: "Guess"):
        self.length, self.others = len(legal[0]), others
        super().__init__(
            "read_guess",
            self.length,
            title="Returns the first legal guess as a string, at any length",
            legal=legal,
            answers=lambda typed: [typed],
            wanted="the guess as a string, just as it was typed",
            rules=[length_rule(self.length, lengths), repeats_rule(repeats), letters_rule(letters)],
        )

    def require_answer(self, student: Student) -> None:
        super().require_answer(student)
        for other in self.others:
            run = student.call("read_guess", other.length, inputs=[other.legal[0], self.legal[0]])
            if run.asked_after(0) and run.finished:
                message = f"Your function refuses {other.length} digits and takes 4. Use the parameter `length`."
                raise Failure(message, "assumes-length", run, 0, call=f"read_guess({other.length})")
            other.require_answer(student)

    def require_refusal(self, student: Student, rule: Rule) -> None:
        super().require_refusal(student, rule)
        if rule.mistake == "accepts-letters":
            return  # Letters are the same at any length.
        for other in self.others:
            if student.call("read_guess", other.length, inputs=other.legal).finished:
                other.require_refusal(student, other.rules[self.rules.index(rule)])


TWO = Guess(["70"], ["7", "7012"], [], [])
NINE = Guess(["908172635"], ["9081"], ["908172639"], [])
FOUR = Guess(["5032", "0987"], ["503", "50321", "12341"], ["5035", "7712"], ["50a2", "moo!"], TWO, NINE)

guess = Step("read_guess")
guess.asks(FOUR)
guess.hints(
    'Test for `"exit"` first, since it would fail all the other tests.',
    "A legal guess has the right length, digits only, and no repeats. `.isdigit()` and `set()` can help.",
    "Return the text just as it was typed. Converting it to a number would lose a leading zero.",
)


@guess.check
def exit_gives_none(student: Student) -> None:
    """Returns None for exit."""
    legal, first, later = student.play("read_guess", 4, games=[(0, FOUR.legal[:1]), (0, ["exit"]), (0, ["5", "exit"])])
    if not legal.typed:
        FOUR.require_answer(student)
    gives_none = [run.finished and run.value is None and len(run.typed) == 1 for run in (first, legal, later)]
    if gives_none[0] and any(gives_none[1:]) and not syntax.has(student, "read_guess", is_exit):
        raise Untested("`exit` can't be told from the other answers that give `None`.")
    for run in [first, later] if later.asked_after(0) else [first]:
        if run.ending not in ("returned", "waiting"):
            raise student.crash(run)
        if run.ending == "waiting" or run.value is not None:
            outcome = "asks again" if run.ending == "waiting" else f"returns `{repr(run.value)[:60]}`"
            when = "" if run is first else "after an illegal guess "
            message = f"Typing `exit` should make `read_guess` return `None`, but {when}yours {outcome}."
            raise Failure(message, "exit-ignored", run, -1)


def is_exit(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and str(node.value).lower() == "exit"
