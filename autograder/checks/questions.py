"""Checks for a function that asks until it gets a legal answer."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from typing import Any

from autograder.checks import reading
from autograder.checks.failures import Failure, require_id_and_words
from autograder.checks.harness.runs import Run
from autograder.checks.student import Student, once


@dataclass
class Rule:
    """Texts that must be refused. `fault` says what is wrong with them, as in "repeats a digit".

    Rule(["-1", "200"], "accepts-out-of-range", "is no age", title="Asks again if the age is impossible")
    """

    texts: list[str]
    mistake: str
    fault: str
    title: str = ""

    def __post_init__(self) -> None:
        order = "a Rule takes a list of texts, then the mistake's id, then the fault in words"
        if not isinstance(self.mistake, str):
            raise TypeError(order)
        require_id_and_words(self.mistake, self.fault, order)


class Question:
    """`answers(text)` lists the values that the function may return for a legal text; `wanted` says so in words.

    A crash in `int()` counts against the last rule only, since it is one mistake whatever else the text breaks.
    """

    def __init__(
        self,
        function: str,
        *arguments: Any,
        legal: list[str],
        rules: list[Rule],
        answers: Callable[[str], list[Any]],
        wanted: str,
        title: str = "Returns the first legal answer",
    ) -> None:
        if legal and not isinstance(answers(legal[0]), Container):
            raise TypeError("answers must give a list of values, as in answers=lambda text: [int(text)]")
        self.function, self.arguments, self.legal, self.rules = function, arguments, legal, rules
        self.title, self._answers, self._wanted = title, answers, wanted
        self._legal_runs, self._illegal_runs = once(self._try_legal), once(self._try_illegal)

    def require_answer(self, student: Student) -> None:
        """Fails unless the first legal text is returned, however many illegal ones came before it."""
        for typed, run in zip(self.legal, self._legal_runs(student), strict=True):
            if run.ending != "returned" or not run.typed:
                raise self._legal_failure(student, run)
            if run.value not in self._answers(typed):
                raise self._wrong_value(run, typed)
        scripts = list(self._retries(student))
        for script, run in zip(scripts, self._ask(student, scripts), strict=True):
            self._require_retry(student, script, run)

    def require_refusal(self, student: Student, rule: Rule) -> None:
        """Fails unless each of the rule's texts gets a new prompt."""
        runs = self._illegal_runs(student)
        crashes = [typed for typed, run in runs.items() if _is_parsing_crash(typed, run)]
        if crashes and rule is self.rules[-1]:
            failure = student.crash(runs[crashes[0]])
            failure.finding.mistake = "crashes-on-letters"
            failure.finding.message = (
                "`int()` crashes on text that is not a number. Test the characters first, and convert them afterwards."
            )
            raise failure
        for typed in rule.texts:
            if not runs[typed].asked_after(0) and typed not in crashes:
                raise self._accepted(student, runs[typed], rule)

    def _ask(self, student: Student, scripts: list[list[str]]) -> list[Run]:
        return student.play(self.function, *self.arguments, games=[(0, script) for script in scripts])

    def _try_legal(self, student: Student) -> list[Run]:
        """Refusing illegal texts counts only for a function that accepts a legal one."""
        runs = self._ask(student, [[typed] for typed in self.legal])
        if any(run.ending == "returned" and run.typed for run in runs):
            return runs
        raise self._legal_failure(student, runs[0])

    def _try_illegal(self, student: Student) -> dict[str, Run]:
        self._legal_runs(student)
        illegal = [typed for rule in self.rules for typed in rule.texts]
        return dict(zip(illegal, self._ask(student, [[typed, self.legal[0]] for typed in illegal]), strict=True))

    def _retries(self, student: Student) -> Iterator[list[str]]:
        """Several illegal texts in a row, of those that are refused on their own."""
        runs, then = self._illegal_runs(student), self.legal[0]
        refused = [typed for rule in self.rules for typed in rule.texts[:1] if runs[typed].asked_after(0)]
        yield from ([typed, then] for typed in refused)
        yield from ([one, other, then] for one in refused for other in refused)
        yield [*refused * 3, then]

    def _legal_failure(self, student: Student, run: Run) -> Failure:
        if run.ending == "waiting":
            message = f"`{run.typed[0]}` is legal, but your function asks again."
            advice = 'Check that it reaches `return`, and remember that `input()` gives text: `"3"` is not `3`.'
            return Failure(f"{message} {advice}", "refuses-valid-guess", run, 0)
        if run.ending == "returned":
            return Failure(f"`{self.function}` never asks for anything. Use `input()` inside it.", "never-asks")
        return student.crash(run)

    def _wrong_value(self, run: Run, typed: str) -> Failure:
        answers = self._answers(typed)
        if run.value is None and typed in "".join(filter(str.isalnum, run.screens[1])):
            message, mistake = (
                "`print` only shows the answer. Use `return` to hand it back.",
                "prints-instead-of-returning",
            )
        elif run.value is None:
            message, mistake = "Your function accepts the answer, but doesn't `return` it.", "missing-return"
        else:
            is_same_type = type(run.value) in map(type, answers)
            message, mistake = f"Return {self._wanted}.", "" if is_same_type else "wrong-type"
        failure = Failure(message, mistake or None, run, actual=run.value)
        failure.finding.expected = " or ".join(map(repr, answers))
        return failure

    def _require_retry(self, student: Student, script: list[str], run: Run) -> None:
        if run.ending == "waiting":
            message = f"After an illegal answer, your function refuses the legal `{script[-1]}` too."
            raise Failure(f"{message} Is something left over from the earlier try?", "refuses-valid-guess", run, -1)
        if 0 < len(run.typed) < len(script) and (run.finished or _is_parsing_crash(run.typed[-1], run)):
            message = f"`{run.typed[-1]}` is refused on the first try, but not on a later one."
            raise Failure(
                f"{message} Every new try has to go through all the tests again.", "checks-only-once", run, -1
            )
        if run.ending != "returned":
            raise student.crash(run)
        if run.value not in self._answers(script[-1]):
            message = f"After asking again, your function returns `{repr(run.value)[:80]}` instead of the legal answer."
            advice = "If it calls itself to ask again, it must `return` what that call gives."
            raise Failure(f"{message} {advice}", "loses-the-retry", run, -1)

    def _accepted(self, student: Student, run: Run, rule: Rule) -> Failure:
        if run.ending != "returned" or not run.typed:
            return student.crash(run)
        problem = f"`{run.typed[0]}` {rule.fault}" if run.typed[0] else f"An empty answer {rule.fault}"
        if run.value is None or run.value is False:
            return Failure(
                f"{problem}. Your function gives up there, but it should ask again.", "does-not-ask-again", run, 0
            )
        # Words that are printed for no legal text, an echo aside, are a warning.
        usual = {word for other in self._legal_runs(student) for word in reading.words(other.printed)}
        if not usual.union(reading.words(run.typed[0]), run.typed[0]).issuperset(reading.words(run.screens[1])):
            message = "Your function prints a warning, but then returns the illegal answer anyway."
            return Failure(
                f"{message} Only a legal one may reach `return`; otherwise ask again.", "warns-but-accepts", run, 0
            )
        return Failure(f"{problem}, but your function accepts it. It should ask again.", rule.mistake, run, 0)


def _is_parsing_crash(typed: str, run: Run) -> bool:
    return not typed.isdigit() and run.error == "ValueError" and "int()" in run.error_text
