"""Runs as the browser's kernel starts. It adds what ipykernel has and JupyterLite lacks, with runtime.js's help."""

import builtins
import os
import re
import signal
import sys
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

import _course_page as page
import js
import pyodide_js
from pyodide.ffi import can_run_sync, run_sync, to_js

_STOP = "\x03"  # course.js answers an input box with this when the stop button is pressed.
_SLOWER = 2  # So that a slow Chromebook does not fail right code.
_MOST_WRITES, _MOST_CHARACTERS, _LAST_WRITES = 2000, 200_000, 40
_FLOODED = "\n… This cell prints so much that only its end will be shown. If it never ends, press the stop button ■.\n"
_NO_INPUT = "This browser could not show the box to type in. Reload the page. If that fails, try an up-to-date Chrome."
_PANDAS_PLOT = re.compile(r"\.(plot|hist|boxplot)\b")


class Output:
    """Holds back a flood of prints, which would freeze the page and its stop button."""

    def __init__(self) -> None:
        self._writes = self._characters = 0
        self._held: deque[tuple[Callable[[str], object], str]] = deque(maxlen=_LAST_WRITES)

    def limited(self, write: Callable[[str], object]) -> Callable[[str], int]:
        def limited_write(text: str) -> int:
            if self._writes < _MOST_WRITES and self._characters < _MOST_CHARACTERS:
                write(text)
            else:
                if not self._held:
                    write(_FLOODED)
                self._held.append((write, text[-1000:]))
            self._writes += 1
            self._characters += len(text)
            return len(text)

        return limited_write

    def catch_up(self) -> None:
        """Shows the end of what was held back, and starts counting again."""
        while self._held:
            write, text = self._held.popleft()
            write(text)
        self._writes = self._characters = 0


class Cells:
    """Runs cells so that the stop button reaches them: in a loop, at an input box, or asleep."""

    def __init__(self, shell: Any, output: Output) -> None:
        self._shell, self._output = shell, output
        self._run, self._sleep = shell.run_ast_nodes, time.sleep
        self._has_run = self._is_stop_due = False

    async def run(self, *arguments: Any, **options: Any) -> Any:
        if not self._has_run:  # Any sooner, and JupyterLite would change it again.
            os.chdir(page.folder)
        vars(builtins)["input"] = self.input  # The kernel puts its own back before each cell.
        self._has_run, self._is_stop_due = True, False
        page.watchForStop(True)
        try:
            return await self._run(*arguments, **options)
        finally:
            page.watchForStop(False)
            self._output.catch_up()

    def interrupt(self, number: int, frame: FrameType | None) -> None:
        """Raises only within a cell. While it sleeps, the event loop runs, where an error would hang the kernel."""
        while frame and frame.f_code is not Cells.run.__code__:
            frame = frame.f_back
        self._is_stop_due = frame is None
        if frame:
            raise KeyboardInterrupt

    def input(self, prompt: object = "") -> str:
        self._output.catch_up()
        typed = _typed(self._shell, str(prompt))
        if typed == _STOP:
            raise KeyboardInterrupt
        if not isinstance(typed, str):
            raise EOFError(_NO_INPUT)
        return typed

    def sleep(self, seconds: float) -> None:
        self._output.catch_up()
        end = time.monotonic() + seconds
        while True:
            self._sleep(min(seconds, 0.1))
            if self._is_stop_due:
                self._is_stop_due = False
                raise KeyboardInterrupt
            if (seconds := end - time.monotonic()) <= 0:
                return


def start(shell: Any) -> None:
    output, kernel = Output(), sys.modules["pyodide_kernel"]
    for stream in (kernel.stdout_stream, kernel.stderr_stream):
        stream.write = output.limited(stream.write)
    cells = Cells(shell, output)
    shell.run_ast_nodes = cells.run
    signal.signal(signal.SIGINT, cells.interrupt)
    vars(time)["sleep"], vars(signal)["setitimer"] = cells.sleep, _set_timer
    type(shell).parent_header = property(lambda shell: shell.kernel.get_parent())  # It tells check() which cell ran.
    shell.kernel.lite_transform_manager.line_transforms.append(_load_unseen_imports)


def _set_timer(which: int, seconds: float, interval: float = 0) -> tuple[float, float]:
    """Sets the timeout of check(). Pyodide's own timer cannot fire while Python is busy."""
    return page.setAlarm(seconds * _SLOWER, interval) / _SLOWER, interval


def _typed(shell: Any, prompt: str) -> object:
    """Asks for a line. JupyterLite's way needs a service worker, and so HTTPS. Ours needs WebAssembly's JSPI."""
    if not can_run_sync():
        return shell.input(prompt)
    return run_sync(page.ask(prompt, to_js(shell.parent_header["header"], dict_converter=js.Object.fromEntries)))


async def _load_unseen_imports(lines: list[str]) -> list[str]:
    """Loads the packages that a cell needs and does not import: those of the lesson's modules, and pandas' plots."""
    cell = "".join(lines)
    sources = (
        [path.read_text("utf-8", "replace") for path in Path(page.folder).rglob("*.py")] if "import" in cell else []
    )
    if _PANDAS_PLOT.search(cell) and ("pandas" in cell or "pandas" in sys.modules):
        sources.append("import matplotlib")
    for source in sources:
        await pyodide_js.loadPackagesFromImports(source)
    return lines
