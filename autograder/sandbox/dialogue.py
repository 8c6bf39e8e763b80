"""Records the dialogue between a program and a function that stands in for `input`, without replacing either."""

import builtins
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from autograder.sandbox.shell_outputs import Stream

_MOST_EVENTS = 100_000  # Calls and returns. After these, the cell runs at full speed.
_MOST_TURNS = 200
_LONGEST = 2_000


class Dialogue:
    """Each of the `turns` is what was printed, the prompt, and the answer, which is None if there was none."""

    def __init__(self, namespace: dict[str, Any], stdout: Stream, real_input: object) -> None:
        self.turns: list[list[str | None]] = []
        self._namespace, self._stdout = namespace, stdout
        self._real = real_input
        self._stand_in: object = None
        self._asking: FrameType | None = None
        self._events = self._printed = 0

    @contextmanager
    def recording(self) -> Iterator[None]:
        self._stdout.copy = io.StringIO()
        sys.setprofile(self._observe)
        try:
            yield
        finally:
            sys.setprofile(None)
            self._stdout.copy = None

    def _observe(self, frame: FrameType, event: str, value: object) -> None:
        self._events += 1
        if event == "return" and frame is self._asking:
            self._asking = None
            self.turns[-1][2] = None if value is None else value[:_LONGEST] if type(value) is str else ""
            if value is None:  # Whatever the program does next, the dialogue is over.
                sys.setprofile(None)
        elif self._events > _MOST_EVENTS or len(self.turns) > _MOST_TURNS:
            self.turns = []
            sys.setprofile(None)
        elif event == "call" and self._asking is None:
            function = self._namespace.get("input", builtins.input)
            if function is not self._real:
                self._note_call(frame, function)

    def _note_call(self, frame: FrameType, function: Any) -> None:
        code = frame.f_code
        is_object = code.co_name == "__call__" and frame.f_locals.get("self") is function
        if not is_object and code is not getattr(function, "__code__", None):
            return
        values = [frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount + 1]]
        values = [each for value in values for each in (value if type(value) is tuple else [value])]
        screen = self._stdout.copy if sys.stdout is self._stdout else sys.stdout
        printed = screen.getvalue() if isinstance(screen, io.StringIO) and not screen.closed else ""
        if function is not self._stand_in:  # Another dialogue, whose start among the printed lines is not known.
            self._printed = len(printed) if self.turns else 0
            self._stand_in, self.turns = function, []
        prompt = next((value for value in values if type(value) is str), "")
        self.turns.append([printed[self._printed :][-_LONGEST:], prompt[-_LONGEST:], None])
        self._asking, self._printed = frame, len(printed)
