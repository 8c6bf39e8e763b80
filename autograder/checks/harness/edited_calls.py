"""Calls many edited versions of a function, quickly, and on a short lead: any of them may be nonsense."""

import sys
from collections.abc import Callable
from typing import Any

from autograder.checks.harness.loop_counter import TICK, LoopCounter
from autograder.checks.harness.observing import arguments_after
from autograder.checks.harness.requests import EditRequest
from autograder.checks.harness.runs import Outcome
from autograder.checks.harness.snapshots import Names
from autograder.checks.harness.values import decode, encode

_MOST_BYTES, _MOST_ITEMS = 20_000, 2000
_UNWATCHED_TURNS = 4


def try_edits(request: EditRequest, names: Names, loops: LoopCounter, reset: Callable[[], None]) -> list[list[Outcome]]:
    """The sources already count their loops' turns. `reset` undoes what one of them did to the notebook."""

    def tick() -> None:
        loops.tick()
        # A value that doubles in each turn would fill the memory long before the turns are used up.
        is_watched = request.turns - loops.left > _UNWATCHED_TURNS
        if is_watched and max(map(sys.getsizeof, sys._getframe(1).f_locals.values()), default=0) > _MOST_BYTES:
            loops.stop("memory")

    def call(encoded: Any) -> Outcome:
        loops.start(request.turns)
        arguments = decode(encoded)
        try:
            value = encode(names[request.function](*arguments), _MOST_ITEMS)
        except BaseException as error:
            if loops.reason == "time":
                raise
            return type(error).__name__, None, None
        return "Stop" if loops.reason else "", value, arguments_after(arguments, encoded)

    outcomes: list[list[Outcome]] = []
    for source in request.sources:
        reset()
        names[TICK] = tick
        try:
            exec(compile(source, "<edit>", "exec", dont_inherit=True), names)
        except Exception:
            outcomes.append([])
        else:
            outcomes.append(list(map(call, request.calls)))
    loops.start(request.turns)
    return outcomes
