"""`check()` and `hint()` in a student's notebook."""

import difflib
import os
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from types import MethodType
from typing import Any

from autograder.checks.results import StepResult
from autograder.checks.steps import Step
from autograder.limits import Limits
from autograder.notebooks.code import Code
from autograder.tutor.advice.checked_advice import add_advice
from autograder.tutor.cards import WAITS, Card, step_card, table_card, trace_card
from autograder.tutor.lesson import Lesson
from autograder.tutor.live import LiveNotebook, history_cells, trace_call
from autograder.tutor.live_version import LiveVersion
from autograder.tutor.mending import Mending, has_slips
from autograder.tutor.reminders import reminders
from autograder.tutor.render import prose
from autograder.tutor.repair.checked_line import LineFinder
from autograder.tutor.traces import add_traces


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Tutor:
    def __init__(self, shell: Any, steps: dict[str, Step], limits: Limits, lesson: Lesson) -> None:
        self._shell, self._steps, self._limits, self._lesson = shell, steps, limits, lesson
        self._hints_given: Counter[str] = Counter()
        self._just_passed: set[str] = set()

    def check(self, step: object = None) -> None:
        """Check one step, as in check("name"), or all of them with check()."""
        mode = os.environ.get("NBGRADER_EXECUTION")
        if mode == "autograde":  # The hidden tests alone give marks.
            return
        if isinstance(step, str) and step in self._lesson.tests.keys() - self._steps.keys():
            self.say(f"All of `{step}` is hidden, so only grading tries it.")
            return
        name = None if step is None else self._find(step)
        if step is not None and name is None:
            return
        try:
            results = self._results([name] if name else list(self._steps), in_detail=bool(name))
        except KeyboardInterrupt:
            self.say("You stopped the check, so nothing was judged.")
            return
        self._just_passed -= results.keys()
        self._just_passed |= {name for name, result in results.items() if result.status == "passed"}
        bonuses = [name for name, step in self._steps.items() if step.bonus]
        if name:
            card = step_card(name, results[name], bonuses, bool(self._steps[name].hint_texts))
        else:
            card = table_card(results, bonuses, self._lesson)
        self._show(card)
        if mode == "validate" and any(r.status != "passed" and n not in bonuses for n, r in results.items()):
            raise CheckFailed(card.text)

    def hint(self, step: object = None) -> None:
        """Show one more hint for a step, as in hint("name")."""
        name = self._find(step)
        if name is None:
            return
        if name in self._just_passed:  # The student may only be running each cell in turn.
            self._just_passed.remove(name)
            self.say(f"`{name}` has passed its check, so you need no hint. To see one anyway, run this again.")
            return
        self._hints_given[name] += 1
        hints = self._steps[name].hint_texts
        shown = [f"Hint {n} of {len(hints)}: {text}" for n, text in enumerate(hints[: self._hints_given[name]], 1)]
        if len(shown) < len(hints):
            ending = "Run this again for the next hint."
        else:
            ending = "There are no more hints. " if hints else "This step has no hints. "
            ending += "Under a failed check, open Watch it run, and find the first surprise."
        self.say(*shown, ending)

    def trace(self, function: object = None, /, *arguments: Any, inputs: Iterable[object] = (), **named: Any) -> None:
        """Show a call line by line, as in trace(count_cows, [1, 2], [2, 1]). `inputs` are typed at its prompts."""
        name = function if isinstance(function, str) else str(getattr(function, "__qualname__", ""))
        arguments = (function.__self__, *arguments) if isinstance(function, MethodType) else arguments
        owner = name.partition(".")[0]
        try:
            notebook = self._notebook([owner])
            if any(owner in each.callables for each in notebook.code.statements if each.is_definition):
                self._show(trace_card(*trace_call(notebook, name, arguments, named, inputs)))
            else:
                example = "`trace(my_function, 1, 2)` shows the call `my_function(1, 2)`."
                self.say(f"Give the name of a function that you made with `def`, and its arguments: {example}")
        except KeyboardInterrupt:
            self.say("You stopped the trace.")

    def call(self, function: str, *arguments: Any) -> tuple[Any, str]:
        """Calls a student's function for a widget. Returns its value, and a problem such as "asks for input", or ""."""
        if not callable(self._shell.user_ns.get(function)):
            return None, "has not been run yet. After a restart, run all your cells again from the top"
        run = self._notebook([function]).student().call(function, *arguments)
        if run.error == "NotImplementedError":
            return None, "is not written yet"
        if run.ending == "raised":
            return None, f"stopped with {run.error}: {run.error_text}"
        return run.value, {"returned": "", "waiting": "asks for input"}.get(run.ending, "does not finish")

    def _find(self, step: object) -> str | None:
        name = str(getattr(step, "__name__", step))
        if name in self._steps:
            return name
        close = [] if name in ("step", "name") else difflib.get_close_matches(name, self._steps, n=1)
        known = ", ".join(f'`"{known}"`' for known in close or self._steps)
        if close:
            self.say(f"There is no such step. Did you mean {known}?")
        else:
            self.say(f"Name one of these steps, in quotes: {known}.")
        return None

    def say(self, *paragraphs: str) -> None:
        self._show(Card("hint", "".join(f"<p>{prose(text)}</p>" for text in paragraphs), "\n".join(paragraphs)))

    def _show(self, card: Card) -> None:
        self._shell.display_pub.publish({"text/html": card.html, "text/plain": card.text})

    def _history(self) -> Code:
        return Code(history_cells(self._shell, self._lesson.answers), is_history=True)

    def _notebook(self, functions: Collection[str]) -> LiveNotebook:
        return LiveNotebook(self._shell, self._history(), self._limits, functions)

    def _version(self, code: Code) -> LiveVersion:
        return LiveVersion(
            code, self._steps, lambda edited: LiveNotebook(self._shell, edited, self._limits, self._steps)
        )

    def _results(self, names: list[str], in_detail: bool) -> dict[str, StepResult]:
        try:
            version, mending = self._version(self._history()), None
            statuses = {version.verdict(name).status for name in names}
            if statuses != {"passed"} and has_slips(version, self._steps):
                mending = Mending(version.completed(), self._steps, lambda code: self._version(code).completed())
                mending.mend()
            return {name: self._result(name, version, mending, in_detail) for name in names}
        except Exception as error:
            message = f"The check itself went wrong, which is not your fault. Please tell your instructor: `{error!r}`"
            return {name: StepResult("needs_review", 0, 1, message=message) for name in names}

    def _result(
        self, name: str, version: LiveVersion, mending: Mending[LiveVersion] | None, in_detail: bool
    ) -> StepResult:
        step, result, student = self._steps[name], version.verdict(name), version.student_of(name)
        slips = mending.slips if mending and result.status != "passed" else []
        broken = [each for each in version.helpers(name) if version.verdict(each).status != "passed"]
        if mending and any(slip.step == name for slip in slips):
            mending.add_help()
            result = mending.result(name)
            result.groups, result.notes = [], []  # They would speak of mended code, which the student does not have.
        elif result.status == "failed" and broken:
            _wait(
                result, f'`{name}` relies on `{broken[0]}`, which isn\'t right yet. Start with `check("{broken[0]}")`.'
            )
        elif mending and slips and mending.best.results[name].score > result.score:
            result.findings = mending.result(slips[0].step).findings
            _wait(result, f"`{name}` relies on code that can't run yet. {result.findings[0].message}")
        elif result.findings:
            add_advice(result, step, student)
            if in_detail:
                add_traces(result, student)
                LineFinder(result, step, student, regrade=partial(self._regrade, version)).add_checked_line()
        result.notes += filter(None, [version.notes.get(name)])
        result.notes += reminders(step, version.notebook, mention_starter="starter-left-in" not in result.mistakes)
        result.notes += [note for note in student.notes if in_detail or note in student.warnings]
        return result

    def _regrade(self, version: LiveVersion, code: Code) -> dict[str, StepResult]:
        return (version if code is version.code else self._version(code)).completed().results


def _wait(result: StepResult, message: str) -> None:
    """Replaces a step's diagnosis with a pointer to an earlier fault, which may be the only one."""
    result.status, result.message = "failed", message
    result.findings = [replace(finding, message=result.message) for finding in result.findings[:1]]
    result.mistakes = [WAITS]
    result.groups = []
