"""Stops endless loops by counting their turns, which is alike on every machine."""

import ast
from typing import NoReturn

from autograder.checks.harness.runs import Ending

TICK = "__tick__"
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


class Stop(BaseException):
    """Unwinds student code. Not an Exception, so that `except Exception` lets it through."""


class LoopCounter:
    def __init__(self) -> None:
        self.left = 0
        self.reason: Ending | None = None

    def start(self, steps: int) -> None:
        self.left, self.reason = steps, None

    def tick(self) -> None:
        self.left -= 1
        if self.left < 0:
            self.stop("steps")

    def stop(self, reason: Ending) -> NoReturn:
        # Every later tick raises too, which gets past a bare `except:`.
        self.left, self.reason = -1, self.reason or reason
        raise Stop


def add_ticks(node: ast.AST) -> None:
    """Make every loop turn and every `except` block under `node` count as a turn."""
    for block in _BLOCKS:
        for child in getattr(node, block, ()):
            add_ticks(child)
    if isinstance(node, ast.While | ast.For | ast.AsyncFor | ast.ExceptHandler):
        tick = ast.Expr(ast.Call(ast.Name(TICK, ast.Load()), [], []))
        node.body.insert(0, ast.fix_missing_locations(ast.copy_location(tick, node)))
