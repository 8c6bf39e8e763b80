"""Keeps a kernel going when nbgrader runs the notebook with nobody at the keyboard."""

import ast
import builtins
import sys
from typing import Any

from autograder.checks.harness.loop_counter import TICK, LoopCounter, Stop, add_ticks
from autograder.checks.harness.notebook_names import nothing
from autograder.limits import Limits


class Skipping:
    """Around each top-level statement: one that asks for input, exits or never ends is skipped."""

    def __init__(self, limits: Limits) -> None:
        self.loops, self._steps = LoopCounter(), limits.steps

    def __enter__(self) -> None:
        self.loops.start(self._steps)
        vars(builtins)["input"] = lambda prompt="": self.loops.stop("waiting")

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> bool:
        if kind in (Stop, SystemExit):
            # nbgrader gives no marks to a test cell that writes here.
            print("Skipped a statement that asks for input, exits or never ends.", file=sys.stderr)
        return kind in (Stop, SystemExit)


class GuardStatements(ast.NodeTransformer):
    def visit_Module(self, module: ast.Module) -> ast.Module:
        add_ticks(module)
        guarded = []
        for statement in module.body:
            # A cell's last value must stay one: in a test it is the score.
            is_value = statement is module.body[-1] and isinstance(statement, ast.Expr)
            is_bare = is_value or isinstance(statement, ast.ImportFrom)
            guarded += (
                [_skipping(ast.Pass()), statement] if is_bare else [ast.copy_location(_skipping(statement), statement)]
            )
        module.body = guarded
        return ast.fix_missing_locations(module)


def _skipping(statement: ast.stmt) -> ast.stmt:
    return ast.With([ast.withitem(ast.Name("_course_skipping", ast.Load()))], [statement])


def guard(shell: Any, limits: Limits) -> None:
    if "_course_skipping" not in shell.user_ns:
        skipping = Skipping(limits)
        shell.user_ns.update(
            {"_course_skipping": skipping, TICK: skipping.loops.tick, "exit": sys.exit, "quit": sys.exit}
        )
        shell.ast_transformers.append(GuardStatements())
        # Install lines are for the student's own machine.
        shell.system = nothing
        for magic in ("pip", "conda"):
            shell.register_magic_function(nothing, "line", magic)
