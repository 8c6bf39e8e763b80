"""Calls many edited versions of a function for the repair search, under tight limits on loops and memory."""

import ast
import dis
import math
import re
import sys
from collections.abc import Callable
from functools import lru_cache
from operator import length_hint
from types import CodeType
from typing import Any

from autograder.checks.harness.inspection import arguments_after
from autograder.checks.harness.program import EDIT, TICK, LoopCounter
from autograder.checks.harness.requests import EditRequest
from autograder.checks.harness.runs import Outcome
from autograder.checks.harness.snapshots import Names
from autograder.checks.harness.values import decode, encode

_MOST_BYTES, _MOST_ITEMS = 20_000, 2000
_CLOSELY_WATCHED, _WATCH_INTERVAL = range(5, 40), 4  # Turns. Measuring is slow, and growth mostly shows early.
_PRODUCT = "__product__"
_COMPREHENSION = re.compile(r"\S for ")


class _Guard(ast.NodeTransformer):
    """Makes comprehensions count their iterations, and checks the size of each product and power beforehand."""

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        node.ifs.insert(0, ast.UnaryOp(ast.Not(), ast.Call(ast.Name(TICK, ast.Load()), [], [])))
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Mult | ast.Pow):
            return node
        is_power = ast.Constant(isinstance(node.op, ast.Pow))
        return ast.Call(ast.Name(_PRODUCT, ast.Load()), [node.left, node.right, is_power], [])


@lru_cache(maxsize=128)  # An edit of a dialogue is played, and then judged in several batches.
def compile_guarded(source: str, filename: str) -> CodeType:
    """Compiles a blind edit, which needs the names of `guards` to run."""
    is_plain = "*" not in source and not _COMPREHENSION.search(source)
    program = source if is_plain else ast.fix_missing_locations(_Guard().visit(ast.parse(source)))
    code: CodeType = compile(program, filename, "exec", dont_inherit=True)
    return code


def guards(loops: LoopCounter, turns: int) -> Names:
    """Returns the functions that stop a blind edit before it fills the memory."""

    def tick() -> None:
        loops.tick()
        # A value that doubles in each iteration would fill the memory long before the loop limit.
        turn = turns - loops.left
        is_watched = turn in _CLOSELY_WATCHED or (turn > _CLOSELY_WATCHED.start and not turn % _WATCH_INTERVAL)
        if is_watched and max(map(sys.getsizeof, sys._getframe(1).f_locals.values()), default=0) > _MOST_BYTES:
            loops.stop("memory")

    def product(left: Any, right: Any, is_power: bool) -> Any:
        sizes = [abs(each) if isinstance(each, int) else length_hint(each) for each in (left, right)]
        is_repeat = not (isinstance(left, int | float) and isinstance(right, int | float))
        if (is_power and sizes[0].bit_length() * sizes[1] > _MOST_BYTES) or (
            is_repeat and math.prod(sizes) > _MOST_BYTES
        ):
            loops.stop("memory")
        return left**right if is_power else left * right

    return {TICK: tick, _PRODUCT: product}


def try_edits(request: EditRequest, names: Names, loops: LoopCounter, reset: Callable[[], None]) -> list[list[Outcome]]:
    """Returns an outcome for each source and call. `reset` restores the notebook's variables between sources."""

    def call(encoded: Any) -> Outcome:
        loops.start(request.turns)
        arguments = decode(encoded)
        try:
            value = encode(names[request.function](*arguments), _MOST_ITEMS)
        except BaseException as error:
            if loops.reason == "time":
                raise
            return type(error).__name__, _is_deliberate(error), None
        return "Stop" if loops.reason else "", value, arguments_after(arguments, encoded)

    outcomes: list[list[Outcome]] = []
    for source in request.sources:
        reset()
        names.update(guards(loops, request.turns))
        try:
            exec(compile_guarded(source, EDIT), names)
        except Exception:
            outcomes.append([])
        else:
            outcomes.append(list(map(call, request.calls)))
    loops.start(request.turns)
    return outcomes


def _is_deliberate(error: BaseException) -> bool:
    """Whether the error came from a `raise` statement."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return trace is not None and dis.opname[trace.tb_frame.f_code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
