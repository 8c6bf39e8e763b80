"""Records the student's lines in the order that they run, with what each of them changes."""

import ast
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from types import FrameType, ModuleType
from typing import Any

from autograder.checks.harness.inspection import Refused
from autograder.checks.harness.program import LoopCounter, Program, Stop, cell_of
from autograder.checks.harness.runs import Run, TraceLine
from autograder.checks.harness.values import brief, decode, encode
from autograder.text import counted

FIRST_LINES, LAST_LINES = 30, 15
_MOST_WATCHED, _MOST_ITEMS, _DEEPEST = 2000, 400, 100
Watcher = Callable[[FrameType, str, Any], Any]


class Tracer:
    def __init__(self, program: Program, loops: LoopCounter, steps_over: Collection[str]) -> None:
        self.program, self.loops, self._steps_over = program, loops, steps_over
        self.depth, self.is_paused = 0, False
        self.top_level: dict[str, str] = {}
        self.printed: list[str] = []
        self.with_none: dict[int, TraceLine] = {}
        self._first: list[TraceLine] = []
        self._last: deque[TraceLine] = deque(maxlen=LAST_LINES)
        self._count, self._is_too_deep = 0, False

    @contextmanager
    def installed(self) -> Iterator[None]:
        previous = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(previous)

    @property
    def is_full(self) -> bool:
        return self._count >= _MOST_WATCHED or self._is_too_deep

    def add(self, line: TraceLine) -> TraceLine:
        (self._first if len(self._first) < FIRST_LINES else self._last).append(line)
        self._count += 1
        self._is_too_deep |= self.depth > _DEEPEST
        if self.is_full:
            sys.settrace(None)
        return line

    def record(self, run: Run) -> None:
        """Stores the trace in the run, with a remark in place of any lines that were left out."""
        rest = list(self._last)
        if self.is_full:
            run.trace_gap, rest = "end", [TraceLine("… and on, for too many lines to follow")]
        elif left_out := self._count - len(self._first) - len(rest):
            run.trace_gap = "middle"
            rest.insert(0, TraceLine(f"… {counted(left_out, 'more line')} ran here"))
        run.trace = self._first + rest
        run.none_lines = [line.line for line in run.trace if id(line) in self.with_none]

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Watcher | None:
        name, cell = frame.f_code.co_name, cell_of(frame.f_code)
        # A comprehension or a lambda is part of its line.
        if cell is None or self.is_paused or (name.startswith("<") and name != "<module>"):
            return None
        if self.depth and name in self._steps_over:
            self.is_paused, frame.f_trace_lines = True, False
            return self._until_return
        return _Call(self, frame, cell).on_event

    def _until_return(self, frame: FrameType, event: str, argument: Any) -> Watcher:
        self.is_paused = event != "return"
        return self._until_return


class _Call:
    """Traces one call of a function, or one top-level statement."""

    def __init__(self, tracer: Tracer, frame: FrameType, cell: int) -> None:
        self._tracer, self._cell, self._depth = tracer, cell, tracer.depth
        self._is_function = frame.f_code.co_name != "<module>"
        self._shown = {} if self._is_function else tracer.top_level
        self._line, self._error = TraceLine(), ""
        self._statement: ast.stmt | None = None
        tracer.depth += 1
        given = ", ".join(self._changes(frame))
        if self._is_function:
            tracer.add(TraceLine(given, cell, frame.f_code.co_firstlineno, self._depth))
        elif given:
            tracer.add(TraceLine(f"with {given}"))

    def on_event(self, frame: FrameType, event: str, argument: Any) -> Watcher:
        if event == "exception" and not issubclass(argument[0], StopIteration):
            self._error = self._error_effect(argument[0])
        elif event == "return":
            self._finish_line(frame, None)
            self._finish_call(argument)
        elif event == "line":
            statement = self._tracer.program.statement_at(self._cell, frame.f_lineno)
            if statement and statement is not self._statement:
                self._finish_line(frame, statement)
                self._line = self._tracer.add(TraceLine("", self._cell, statement.lineno, self._depth))
                self._statement, self._error = statement, ""
        return self.on_event

    def _error_effect(self, kind: type[BaseException]) -> str:
        if kind is Stop:
            return "waits for input" if self._tracer.loops.reason == "waiting" else "is stopped here"
        return "cannot make this call" if kind is Refused else f"raises {kind.__name__}"

    def _show(self, value: object) -> str:
        """Returns a value that the current line produced, as text, and notes whether it shows a `None`."""
        text = brief(value)
        if repr(None) in text:
            self._tracer.with_none[id(self._line)] = self._line
        return text

    def _finish_line(self, frame: FrameType, following: ast.stmt | None) -> None:
        printed = "".join(self._tracer.printed).strip()
        self._tracer.printed.clear()
        effects = [*self._changes(frame), f"prints {brief(printed)}" if printed else ""]
        self._line.effect = ", ".join(filter(None, [*effects, self._error or _branch(self._statement, following)]))

    def _finish_call(self, value: object) -> None:
        self._tracer.depth -= 1
        if self._error or not self._is_function:
            return
        if isinstance(self._statement, ast.Return) or value is not None:
            self._line.effect = ", ".join(filter(None, [self._line.effect, f"returns {self._show(_plain(value))}"]))
        else:
            self._tracer.add(TraceLine("reaches its end, and returns None", depth=self._depth))

    def _changes(self, frame: FrameType) -> list[str]:
        names = {name: frame.f_globals[name] for name in frame.f_code.co_names if name in frame.f_globals}
        changes = []
        for name, value in (dict(frame.f_locals) | names if self._is_function else names).items():
            is_given = self._is_function and name not in names
            if is_given or not (callable(value) or isinstance(value, ModuleType) or name.startswith("_")):
                plain = _plain(value)
                if self._shown.get(name) != (text := repr(plain)):
                    self._shown[name] = text
                    changes.append(f"{name} = {self._show(plain)}")
        return changes


def _plain(value: object) -> object:
    """Returns a plain copy of a value, whose `repr` runs none of the student's code."""
    return decode(encode(value, _MOST_ITEMS))


def _branch(statement: ast.stmt | None, following: ast.stmt | None) -> str:
    if not isinstance(statement, ast.If | ast.While | ast.For) or statement.body[-1].lineno == statement.lineno:
        return ""
    enters = following is not None and statement.lineno < following.lineno <= (statement.body[-1].end_lineno or 0)
    if isinstance(statement, ast.For):
        return "" if enters else "no more items"
    return "" if isinstance(statement.test, ast.Constant) else "true" if enters else "false"
