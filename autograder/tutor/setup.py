"""The setup cell's work: it defines `check`, `hint` and `trace`, and under nbgrader keeps the kernel from hanging."""

import ast
import base64
import builtins
import json
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.checks.harness.patches import nothing
from autograder.checks.harness.program import TICK, LoopCounter, Stop, add_ticks
from autograder.checks.harness.values import decode
from autograder.checks.steps import Mistake, Raises, Step, steps_in
from autograder.limits import Limits
from autograder.tutor.lesson import Lesson, apply_solved_facts
from autograder.tutor.live import start_history
from autograder.tutor.tutor import Tutor


class KeepChecksWorking(ast.NodeTransformer):
    """Keeps `check("step")` and `hint("step")` working after a student has reassigned those names."""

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


def start_released(
    shell: Any,
    checks: ModuleType | None,
    data: str,
    lesson: str,
    solved: str,
    skips: bool = True,
    questions: str = "[]",
    files: dict[str, str] | None = None,
) -> None:
    """The entry point of a released notebook's setup cell. Its texts are JSON, and the `files` are in base64.

    `data` has the limits, and each known mistake's answers to the examples.
    """
    steps, (limits, mistakes) = steps_in(checks) if checks else {}, json.loads(data)
    for question in json.loads(questions):
        from autograder.checks.against_solution.checks import add_released

        add_released(question, steps)
    for name, content in (files or {}).items():
        if not Path(name).exists():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(content))
    for name, known in mistakes.items():
        for id, message, answers in known:
            decoded = [Raises(error) if error else decode(value) for value, error in answers]
            steps[name].mistakes.append(Mistake(id, message, answers=decoded))
    apply_solved_facts(json.loads(solved), steps)
    start(shell, steps, Limits(**limits), Lesson(**json.loads(lesson)), skips)


def start(shell: Any, steps: dict[str, Step], limits: Limits, lesson: Lesson, skips: bool) -> None:
    """Defines `check`, `hint` and `trace`. With `skips`, nbgrader's run skips statements that would hang."""
    start_history(shell)
    for name, source in lesson.tests.items():
        from autograder.tutor.visible_tests import visible_step

        steps = steps | visible_step(name, source)
    steps = {name: steps[name] for name in [*lesson.order, *steps] if name in steps}
    tutor = Tutor(shell, steps, limits, lesson)
    shell.user_ns.update(check=tutor.check, hint=tutor.hint, _course_check=tutor.check, _course_hint=tutor.hint)
    shell.user_ns.update(trace=tutor.trace, _course_call=tutor.call)
    others = [transformer for transformer in shell.ast_transformers if not hasattr(transformer, "course_steps")]
    shell.ast_transformers[:] = [*others, KeepChecksWorking(steps)]
    if skips and os.environ.get("NBGRADER_EXECUTION"):
        _guard_kernel(shell, limits)
    first = next(iter(steps), "name")
    tutor.say(f'Ready. `check("{first}")` checks a step, `hint("{first}")` gives a hint, and `check()` shows them all.')


class StatementSkipper:
    """A context manager that skips a top-level statement if it asks for input, exits or never ends."""

    def __init__(self, limits: Limits) -> None:
        self.loops, self._steps = LoopCounter(), limits.steps

    def __enter__(self) -> None:
        self.loops.start(self._steps)
        vars(builtins)["input"] = lambda prompt="": self.loops.stop("waiting")

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> bool:
        if kind in (Stop, SystemExit):
            # On stderr, so that nbgrader gives a skipped test cell no marks.
            print("Skipped a statement that asks for input, exits or never ends.", file=sys.stderr)
        return kind in (Stop, SystemExit)


class GuardStatements(ast.NodeTransformer):
    def visit_Module(self, module: ast.Module) -> ast.Module:
        add_ticks(module)
        guarded = []
        for statement in module.body:
            # A cell's last expression stays unwrapped, since in a test its value is the score.
            is_value = statement is module.body[-1] and isinstance(statement, ast.Expr)
            is_bare = is_value or isinstance(statement, ast.ImportFrom)
            guarded += (
                [_skipping(ast.Pass()), statement] if is_bare else [ast.copy_location(_skipping(statement), statement)]
            )
        module.body = guarded
        return ast.fix_missing_locations(module)


def _skipping(statement: ast.stmt) -> ast.stmt:
    return ast.With([ast.withitem(ast.Name("_course_skipping", ast.Load()))], [statement])


def _guard_kernel(shell: Any, limits: Limits) -> None:
    if "_course_skipping" not in shell.user_ns:
        skipping = StatementSkipper(limits)
        shell.user_ns.update(
            {"_course_skipping": skipping, TICK: skipping.loops.tick, "exit": sys.exit, "quit": sys.exit}
        )
        shell.ast_transformers.append(GuardStatements())
        # Install lines are for the student's own machine.
        shell.system = nothing
        for magic in ("pip", "conda"):
            shell.register_magic_function(nothing, "line", magic)
