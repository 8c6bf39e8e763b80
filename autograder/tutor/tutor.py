"""`check()` and `hint()` in a student's notebook."""

import difflib
import os
from collections import Counter
from dataclasses import replace
from typing import Any

from autograder.checks.harness.harness import Harness
from autograder.checks.harness.requests import View
from autograder.checks.results import StepResult
from autograder.checks.steps import Step
from autograder.checks.student import Student
from autograder.limits import Limits
from autograder.notebooks.code import Code
from autograder.tutor import crashes
from autograder.tutor.absent import judge_absent
from autograder.tutor.cards import Card, step_card, table_card
from autograder.tutor.history import history_cells
from autograder.tutor.judge import judge
from autograder.tutor.lesson import Lesson
from autograder.tutor.render import prose


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Tutor:
    def __init__(self, shell: Any, steps: dict[str, Step], limits: Limits, lesson: Lesson) -> None:
        self._shell, self._steps, self._limits, self._lesson = shell, steps, limits, lesson
        self._hints_given: Counter[str] = Counter()

    def check(self, step: object = None) -> None:
        """Check one step, as in check("name"), or all of them with check()."""
        mode = os.environ.get("NBGRADER_EXECUTION")
        if mode == "autograde":  # The hidden tests alone give marks.
            return
        name = None if step is None else self._find(step)
        if step is not None and name is None:
            return
        results = self._results([name] if name else list(self._steps))
        card = step_card(name, results[name]) if name else table_card(results)
        self._show(card)
        if mode == "validate" and any(r.status != "passed" and not self._steps[n].bonus for n, r in results.items()):
            raise CheckFailed(repr(card))

    def hint(self, step: object = None) -> None:
        """Show one more hint for a step, as in hint("name")."""
        name = self._find(step)
        if name is None:
            return
        self._hints_given[name] += 1
        hints = self._steps[name].hint_texts
        shown = [f"Hint {n} of {len(hints)}: {text}" for n, text in enumerate(hints[: self._hints_given[name]], 1)]
        if len(shown) < len(hints):
            self.say([*shown, "Run this again for the next hint."])
        else:
            self.say([*shown, "There are no more hints. Ask your instructor!"])

    def call(self, function: str, *arguments: Any) -> tuple[Any, str]:
        """For widgets: what a student's function returns, or what went wrong, as in "is not written yet"."""
        if not callable(self._shell.user_ns.get(function)):
            return None, "is missing"
        run = self._student()[0].call(function, *arguments)
        if run.error == "NotImplementedError":
            return None, "is not written yet"
        if run.ending == "raised":
            return None, f"stopped with {run.error}: {run.error_text}"
        return run.value, {"returned": "", "waiting": "asks for input"}.get(run.ending, "does not finish")

    def _find(self, step: object) -> str | None:
        name = str(getattr(step, "__name__", step))
        if name in self._steps:
            return name
        close = difflib.get_close_matches(name, self._steps, n=1)
        known = ", ".join(f'`"{known}"`' for known in close or self._steps)
        if close:
            self.say([f"There is no such step. Did you mean {known}?"])
        else:
            self.say([f"Name one of these steps, in quotes: {known}."])
        return None

    def say(self, paragraphs: list[str]) -> None:
        self._show(Card("hint", "".join(f"<p>{prose(text)}</p>" for text in paragraphs), "\n".join(paragraphs)))

    def _show(self, card: Card) -> None:
        self._shell.display_pub.publish({"text/html": card._repr_html_(), "text/plain": repr(card)})

    def _results(self, names: list[str]) -> dict[str, StepResult]:
        try:
            student, defined = self._student()
            results = {name: self._judge(name, student, defined) for name in names}
            for name, result in results.items():
                if result.status == "failed" and (helper := self._broken_helper(name, student, defined)):
                    _point_at(helper, name, result)
            return results
        except Exception as error:
            message = f"The check itself went wrong, which is not your fault. Please tell your instructor: `{error!r}`"
            return {name: StepResult("needs_review", 0, 1, message=message) for name in names}

    def _broken_helper(self, name: str, student: Student, defined: set[str]) -> str | None:
        reached = student.code.reachable_from({name})
        for helper in self._steps[name].uses:
            if helper in reached and self._judge(helper, student, defined).status != "passed":
                return helper
        return None

    def _student(self) -> tuple[Student, set[str]]:
        """The variables as they are now, with the latest definitions recompiled so that loops can be stopped."""
        code = Code(history_cells(self._shell, self._lesson.answers), is_history=True)
        live = {
            name: value
            for name, value in self._shell.user_ns.items()
            if not name.startswith("_") and name not in ("In", "Out", "input")
        }
        # A name that now holds a lambda is left as it is.
        replaced = {
            name for name, value in live.items() if callable(value) and getattr(value, "__name__", "") == "<lambda>"
        }
        again = [
            s.number for s in code.statements if s.is_import or (s.is_definition and replaced.isdisjoint(s.callables))
        ]
        harness = Harness(code.sources, self._limits)
        harness.load(again, live)
        defined = {
            name for name, value in live.items() if callable(value) and (name not in code.functions or name in replaced)
        }
        return Student(code, lambda requests: harness.run(View(), requests), crashes), defined

    def _judge(self, name: str, student: Student, defined: set[str]) -> StepResult:
        step = self._steps[name]
        absent = judge_absent(step, student.code, name in defined, self._steps, 1) if step.function else None
        return absent or judge(step, student, 1)


def _point_at(helper: str, name: str, result: StepResult) -> None:
    """The fault may be the helper's alone, so no diagnosis is given yet."""
    result.message = f'`{name}` relies on `{helper}`, which isn\'t right yet. Start with `check("{helper}")`.'
    result.findings = [replace(finding, message=result.message) for finding in result.findings[:1]]
    result.groups = []
