"""What the setup cell does: it puts `check`, `hint` and `trace` into the notebook."""

import ast
import json
import os
from types import ModuleType
from typing import Any

from autograder.checks.harness.values import decode
from autograder.checks.steps import Mistake, Raises, Step, steps_in
from autograder.limits import Limits
from autograder.tutor.history import start_history
from autograder.tutor.lesson import Lesson
from autograder.tutor.solved import take_in
from autograder.tutor.tutor import Tutor
from autograder.tutor.unattended import guard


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


def start_released(shell: Any, checks: ModuleType, data: str, lesson: str, solved: str, skips: bool = True) -> None:
    """`data` is JSON: the limits, and each known mistake's answers to the examples. So are the next two."""
    steps, (limits, mistakes) = steps_in(checks), json.loads(data)
    for name, known in mistakes.items():
        for id, message, answers in known:
            decoded = [Raises(error) if error else decode(value) for value, error in answers]
            steps[name].mistakes.append(Mistake(id, message, answers=decoded))
    take_in(json.loads(solved), steps)
    start(shell, steps, Limits(**limits), Lesson(**json.loads(lesson)), skips)


def start(shell: Any, steps: dict[str, Step], limits: Limits, lesson: Lesson, skips: bool) -> None:
    """With `skips`, nbgrader's run passes over statements that ask for input or never end."""
    start_history(shell)
    tutor = Tutor(shell, steps, limits, lesson)
    shell.user_ns.update(check=tutor.check, hint=tutor.hint, _course_check=tutor.check, _course_hint=tutor.hint)
    shell.user_ns.update(trace=tutor.trace, _course_call=tutor.call)
    others = [transformer for transformer in shell.ast_transformers if not hasattr(transformer, "course_steps")]
    shell.ast_transformers[:] = [*others, KeepChecksWorking(steps)]
    if skips and os.environ.get("NBGRADER_EXECUTION"):
        guard(shell, limits)
    first = next(iter(steps), "name")
    tutor.say(
        [f'Ready. `check("{first}")` checks a step, `hint("{first}")` gives a hint, and `check()` shows them all.']
    )
