"""Checks for a function that asks until it gets a legal answer."""

from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from autograder.checks import reading
from autograder.checks.failures import UNSET, Failure, Untested, call_text, require_id_and_words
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
    """The checks for a function that asks until it gets a legal answer.

    `answers(text)` lists the values that it may return for a legal text, and `wanted` describes them in words.
    If `int()` crashes on the last rule's texts, that is one mistake, and it counts against no other rule.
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
        runs = self._legal_runs(student)
        for typed, run in zip(self.legal, runs, strict=True):
            if run.ending != "returned" or not run.typed:
                raise self._legal_failure(student, run, runs)
            if run.value not in self._answers(typed):
                raise self._wrong_value(run, typed)
        scripts = list(self._retries(student))
        for script, run in zip(scripts, self._ask(student, scripts), strict=True):
            self._require_retry(student, script, run)

    def require_refusal(self, student: Student, rule: Rule) -> None:
        """Fails unless each of the rule's texts gets a new prompt."""
        runs = self._illegal_runs(student)
        unrefused = [runs[typed] for typed in rule.texts if not runs[typed].asked_after(0)]
        crashes = list(filter(_is_parsing_crash, unrefused))
        is_excused = rule is not self.rules[-1] and any(_is_parsing_crash(runs[text]) for text in self.rules[-1].texts)
        if crashes and not is_excused:
            failure = self._crash(student, crashes[0])
            failure.finding.mistake = "crashes-on-letters"
            failure.finding.message = (
                "`int()` crashes on text that is not a number. Test the characters first, and convert them afterwards."
            )
            raise failure
        for run in unrefused:
            if run not in crashes:
                raise self._not_refused(student, run, rule)
        if crashes and len(crashes) == len(rule.texts):
            raise Untested("This rule can't be tried until the crash is fixed.")

    def _ask(self, student: Student, scripts: list[list[str]]) -> list[Run]:
        return student.play(self.function, *self.arguments, games=[(0, script) for script in scripts])

    def _try_legal(self, student: Student) -> list[Run]:
        """Returns a run for each legal text. Fails if none is accepted: refusing everything earns nothing."""
        runs = self._ask(student, [[typed] for typed in self.legal])
        if any(run.typed and not run.asked_after(0) for run in runs):
            return runs
        raise self._legal_failure(student, runs[0], runs)

    def _try_illegal(self, student: Student) -> dict[str, Run]:
        self._legal_runs(student)
        runs: dict[str, Run] = {}
        for rule in self.rules:  # A batch each, since an endless loop ends its batch.
            runs |= zip(rule.texts, self._ask(student, [[typed, self.legal[0]] for typed in rule.texts]), strict=True)
        return runs

    def _retries(self, student: Student) -> Iterator[list[str]]:
        """Yields input scripts of several illegal texts and then a legal one, using only texts that are refused."""
        runs, then = self._illegal_runs(student), self.legal[0]
        refused = [typed for rule in self.rules for typed in rule.texts[:1] if runs[typed].asked_after(0)]
        yield from ([typed, then] for typed in refused)
        yield from ([one, other, then] for one in refused for other in refused)
        yield [*refused * 3, then]

    @property
    def _call(self) -> str:
        """The call to show, or "" if it has no arguments."""
        return call_text(self.function, self.arguments) if self.arguments else ""

    def _failure(self, message: str, mistake: str | None, run: Run, turn: int | None, actual: Any = UNSET) -> Failure:
        return Failure(message, mistake, run, turn, call=self._call, actual=actual)

    def _crash(self, student: Student, run: Run) -> Failure:
        return student.crash(run, call=self._call)

    def _legal_failure(self, student: Student, run: Run, runs: list[Run]) -> Failure:
        if run.ending == "waiting":
            message = f"`{run.typed[0]}` is legal, but your function asks again."
            failure = self._failure(message + self._when_taken(student, run, runs), "refuses-valid-guess", run, 0)
            advice = "`.split()` finds nowhere to cut this text, so it leaves it in one piece."
            return failure.guess(r"(input\(.*\)|[\w.]+)\.split\(\)", r"list(\1)", advice)
        if run.ending == "returned":
            message = f"`{self.function}` ends without asking for anything. It has to call `input()`."
            return self._failure(message, "never-asks", run, None)
        return self._crash(student, run)

    def _when_taken(self, student: Student, run: Run, runs: list[Run]) -> str:
        if taken := next((other for other in runs if other.finished and other.typed), None):
            return f" It does take `{taken.typed[0]}`: which of your tests treats the two differently?"
        if self._ask(student, [run.typed * 2])[0].finished:
            return " It takes the same answer the second time, so it calls `input()` once too often."
        return ""

    def _wrong_value(self, run: Run, typed: str) -> Failure:
        answers = self._answers(typed)
        if run.value is None and typed in _characters(run.screens[1]):
            message = "`print` only shows the answer. Use `return` to hand it back."
            mistake = "prints-instead-of-returning"
        elif run.value is None:
            message, mistake = "Your function stops asking, but doesn't `return` the answer.", "missing-return"
        else:
            is_same_type = type(run.value) in map(type, answers)
            message, mistake = f"Return {self._wanted}.", "" if is_same_type else "wrong-type"
        failure = self._failure(message, mistake or None, run, None, run.value)
        failure.finding.expected = " or ".join(map(repr, answers))
        return failure

    def _require_retry(self, student: Student, script: list[str], run: Run) -> None:
        if run.ending == "waiting":
            message = f"Your function takes `{script[-1]}` on the first try, but refuses it after an illegal answer."
            advice = "One `input()` stands alone on its line, so what is typed there is not kept."
            failure = self._failure(message, "refuses-valid-guess", run, -1)
            raise failure.guess(r"(?s)((\w+) = input\(.*\n +)input\(", r"\1\2 = input(", advice)
        if 0 < len(run.typed) < len(script) and (run.finished or _is_parsing_crash(run)):
            message = f"`{run.typed[-1]}` is refused on the first try, but not on a later one."
            advice = "Every new try has to go through all the tests again."
            raise self._failure(f"{message} {advice}", "checks-only-once", run, -1)
        if run.ending != "returned":
            raise self._crash(student, run)
        if run.value not in self._answers(script[-1]):
            message = f"After asking again, your function returns `{repr(run.value)[:80]}` instead of the legal answer."
            if self._stands_for(run.value, script[0]):
                message += f" That comes from the refused `{script[0]}`."
            advice = "It calls itself to ask again, so it must `return` what that call gives."
            failure = self._failure(message, "loses-the-retry", run, -1)
            raise failure.guess(rf"(?m)^( +)({self.function}\()", r"\1return \2", advice)

    def _not_refused(self, student: Student, run: Run, rule: Rule) -> Failure | Untested:
        legal = self._legal_runs(student)
        if run.crashed and any(other.crashed and (other.cell, other.line) == (run.cell, run.line) for other in legal):
            return Untested("This rule can't be tried until the crash is fixed.")
        if not run.typed:
            return self._legal_failure(student, run, legal)
        typed, cell = run.typed[0], student.code.cell(run.cell)
        problem = f"`{typed}` {rule.fault}" if typed else f"An empty answer {rule.fault}"
        if run.error != "NotImplementedError" and cell and cell.text_at(run.line).lstrip().startswith("raise "):
            message = f"{problem}. Your function raises an error there, but it should ask again."
            return self._failure(message, "does-not-ask-again", run, 0)
        if run.ending != "returned":
            return self._crash(student, run)
        if not self._stands_for(run.value, typed):
            message = (
                f"{problem}. Your function ends there and gives `{repr(run.value)[:80]}`, but it should ask again."
            )
            return self._failure(message, "does-not-ask-again", run, 0)
        # Words that are printed for no legal text, an echo aside, show that the fault was noticed.
        usual = {word for other in legal for word in reading.words(other.printed)}
        if not usual.union(reading.words(typed), typed).issuperset(reading.words(run.screens[1])):
            message = f"{problem}. Your function prints a message, but then returns it anyway. It should ask again."
            return self._failure(message, "warns-but-accepts", run, 0)
        return self._failure(f"{problem}, but your function accepts it. It should ask again.", rule.mistake, run, 0)

    def _stands_for(self, value: Any, typed: str) -> bool:
        """Whether the returned value was made from the typed text, rather than being an error value."""
        if value is None or value is False:
            return False
        with suppress(Exception):  # `answers` is written for legal texts.
            if value in self._answers(typed):
                return True
        return bool(value or not typed) and set(_characters(str(value).lower())) <= set(typed.lower())


def _characters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _is_parsing_crash(run: Run) -> bool:
    is_int_error = run.error == "ValueError" and "int()" in run.error_text
    return is_int_error and bool(run.typed) and not run.typed[-1].isdigit()
