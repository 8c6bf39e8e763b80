"""`check()` and `hint()` in a student's notebook."""

import ast
import difflib
import json
import os
from collections import Counter
from dataclasses import replace
from types import ModuleType
from typing import Any

from autograder.checks.failures import StepResult
from autograder.checks.harness.harness import Harness
from autograder.checks.harness.runs import Limits, View
from autograder.checks.harness.values import decode
from autograder.checks.steps import Mistake, Raises, Step, steps_in
from autograder.checks.student import Student
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code
from autograder.notebooks.generated import own_part
from autograder.tutor.cards import Card, step_card, table_card
from autograder.tutor.judge import judge, judge_absent
from autograder.tutor.render import prose
from autograder.tutor.unattended import guard


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def history_cells(shell: Any) -> list[Cell]:
    """The cells that this kernel has run, each where it was last run."""
    numbers = {own_part(source): number for number, source in enumerate(shell.course_history)}
    cells = sorted((number, source) for source, number in numbers.items() if source.strip())
    return [Cell(number, source) for number, source in cells]


class Tutor:
    def __init__(self, shell: Any, steps: dict[str, Step], limits: Limits) -> None:
        self._shell, self._steps, self._limits = shell, steps, limits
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
        if name := self._find(step):
            self._hints_given[name] += 1
            hints = self._steps[name].hint_texts
            shown = [f"Hint {n} of {len(hints)}: {text}" for n, text in enumerate(hints[: self._hints_given[name]], 1)]
            more = len(shown) < len(hints)
            self.say(
                [
                    *shown,
                    "Run this again for the next hint." if more else "There are no more hints. Ask your instructor!",
                ]
            )

    def call(self, function: str, *arguments: Any) -> tuple[Any, str]:
        """For widgets: what a student's function returns, or what went wrong, as in "is not written yet"."""
        if not callable(self._shell.user_ns.get(function)):
            return None, "is missing"
        run = self._student()[0].call(function, *arguments)
        if run.ending == "raised":
            return (
                None,
                "is not written yet"
                if run.error == "NotImplementedError"
                else f"stopped with {run.error}: {run.error_text}",
            )
        return run.value, {"returned": "", "waiting": "asks for input"}.get(run.ending, "does not finish")

    def _find(self, step: object) -> str | None:
        name = str(getattr(step, "__name__", step))
        if name in self._steps:
            return name
        close = difflib.get_close_matches(name, self._steps, n=1)
        known = ", ".join(f'`"{known}"`' for known in close or self._steps)
        self.say(
            [
                f"There is no such step. Did you mean {known}?"
                if close
                else f"Name one of these steps, in quotes: {known}."
            ]
        )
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
                if result.status == "failed":
                    broken = (
                        used
                        for used in self._helpers(name, student.code)
                        if self._judge(used, student, defined).status != "passed"
                    )
                    if helper := next(broken, None):
                        _point_at(helper, name, result)
            return results
        except Exception as error:
            message = f"The check itself went wrong, which is not your fault. Please tell your instructor: `{error!r}`"
            return {name: StepResult("needs_review", 0, 1, message=message) for name in names}

    def _helpers(self, name: str, code: Code) -> list[str]:
        return [used for used in self._steps[name].uses if used in code.reachable_from({name})]

    def _student(self) -> tuple[Student, set[str]]:
        """The variables as they are now, with the latest definitions recompiled so that loops can be stopped."""
        code = Code(history_cells(self._shell), is_history=True)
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
        return Student(code, lambda requests: harness.run(View(), requests)), defined

    def _judge(self, name: str, student: Student, defined: set[str]) -> StepResult:
        step = self._steps[name]
        absent = judge_absent(step, student.code, name in defined, self._steps, 1) if step.function else None
        return absent or judge(step, student, 1)


def _point_at(helper: str, name: str, result: StepResult) -> None:
    """The fault may be the helper's alone, so no diagnosis is given yet."""
    result.message = f'`{name}` relies on `{helper}`, which isn\'t right yet. Start with `check("{helper}")`.'
    result.findings = [replace(finding, message=result.message) for finding in result.findings[:1]]
    result.groups = []


class KeepChecksWorking(ast.NodeTransformer):
    """Lets `check("step")` and `hint("step")` work after a student has used those names for something else."""

    def __init__(self, steps: dict[str, Step]) -> None:
        self.course_steps = steps

    def visit_Module(self, module: ast.Module) -> ast.Module:
        for statement in module.body:
            match statement:
                case ast.Expr(ast.Call(ast.Name("check" | "hint") as name, arguments)):
                    named = len(arguments) == 1 and getattr(arguments[0], "value", None) in list(self.course_steps)
                    if named or (not arguments and len(module.body) == 1):
                        name.id = f"_course_{name.id}"
        return module


def start_released(shell: Any, checks: ModuleType, data: str) -> None:
    """`data` is JSON: the limits, and each known mistake's answers to the examples."""
    steps, (limits, mistakes) = steps_in(checks), json.loads(data)
    for name, known in mistakes.items():
        for id, message, answers in known:
            decoded = [Raises(error) if error else decode(value) for value, error in answers]
            steps[name].mistakes.append(Mistake(id, message, answers=decoded))
    start(shell, steps, Limits(**limits))


def start(shell: Any, steps: dict[str, Step], limits: Limits) -> None:
    """Put `check` and `hint` into the notebook."""
    if not hasattr(shell, "course_history"):
        # Kept here as well as by IPython, since tools such as nbval turn its history off.
        shell.course_history = list(shell.history_manager.input_hist_raw)
        shell.events.register("pre_run_cell", lambda info: shell.course_history.append(info.raw_cell))
    tutor = Tutor(shell, steps, limits)
    shell.user_ns.update(check=tutor.check, hint=tutor.hint, _course_check=tutor.check, _course_hint=tutor.hint)
    shell.user_ns["_course_call"] = tutor.call
    others = [transformer for transformer in shell.ast_transformers if not hasattr(transformer, "course_steps")]
    shell.ast_transformers[:] = [*others, KeepChecksWorking(steps)]
    if os.environ.get("NBGRADER_EXECUTION"):
        guard(shell, limits)
    tutor.say(['Ready. Run `check("name")` to check a step, `hint("name")` for a hint, and `check()` to see them all.'])
