"""Keeps a kernel going when nbgrader runs the notebook with nobody at the keyboard."""

import ast
import builtins
import sys
from typing import Any

from autograder.checks.harness.meter import TICK, Meter, Stop, add_ticks
from autograder.checks.harness.runs import Limits
from autograder.checks.harness.surroundings import nothing


class Skipping:
    """Around each top-level statement: one that asks for input, exits or never ends is skipped."""

    def __init__(self, limits: Limits) -> None:
        self.meter, self._steps = Meter(), limits.steps

    def __enter__(self) -> None:
        self.meter.start(self._steps)
        vars(builtins)["input"] = lambda prompt="": self.meter.stop("waiting")

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> bool:
        return kind in (Stop, SystemExit)


class GuardStatements(ast.NodeTransformer):
    def __init__(self, shell: Any) -> None:
        self._shell = shell

    def visit_Module(self, module: ast.Module) -> ast.Module:
        source = self._shell.course_history[-1]
        add_ticks(module)
        # A test must fail where it is stopped, and its last value is its score.
        if "HIDDEN " + "TESTS" in source:
            module.body = [part for statement in module.body for part in (_skipping(ast.Pass()), statement)]
        else:
            module.body = [part for statement in module.body for part in _guarded(statement)]
        return ast.fix_missing_locations(module)


def _skipping(statement: ast.stmt) -> ast.stmt:
    return ast.With([ast.withitem(ast.Name("_course_skipping", ast.Load()))], [statement])


def _guarded(statement: ast.stmt) -> list[ast.stmt]:
    if isinstance(statement, ast.ImportFrom | ast.Assert):
        return [_skipping(ast.Pass()), statement]
    return [ast.copy_location(_skipping(statement), statement)]


def guard(shell: Any, limits: Limits) -> None:
    if "_course_skipping" not in shell.user_ns:
        skipping = Skipping(limits)
        shell.user_ns.update(
            {"_course_skipping": skipping, TICK: skipping.meter.tick, "exit": sys.exit, "quit": sys.exit}
        )
        shell.ast_transformers.append(GuardStatements(shell))
        # Install lines are for the student's own machine.
        shell.system = nothing
        for magic in ("pip", "conda"):
            shell.register_magic_function(nothing, "line", magic)
