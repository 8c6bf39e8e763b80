"""The grader's end of the pipe to a shell that runs one notebook."""

import json
import math
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from autograder.errors import UserError
from autograder.limits import Limits
from autograder.notebooks.cells import Json
from autograder.sandbox.launcher import Alarm, Excess, Launcher
from autograder.sandbox.scratch import Scratch
from autograder.sandbox.wire import pack, unpack

CellEnding = Literal["finished", "interrupted", "died"] | Excess
_MAX_LINE_BYTES = 64 * 2**20


@dataclass
class CellRun:
    """The result of one cell. `frames` is its traceback, outermost first: a cell number or file name, and a line.

    `dialogue` has the turns of the last one with a stand-in for `input`: the text before, the prompt and the answer.
    """

    outputs: list[Json] = field(default_factory=list)
    frames: list[tuple[int | str, int]] = field(default_factory=list)
    asked_to_exit: bool = False
    ending: CellEnding = "finished"
    asked_for_input: bool = False
    raised_in_library: bool = False
    dialogue: list[tuple[str, str, str | None]] = field(default_factory=list)

    @property
    def is_fatal(self) -> bool:
        return self.ending not in ("finished", "interrupted")

    @property
    def hit_clock(self) -> bool:
        return self.ending in ("interrupted", "time")


class _Stream(BaseModel):
    output_type: Literal["stream"]
    name: Literal["stdout", "stderr"]
    text: str


class _Display(BaseModel):
    output_type: Literal["display_data", "execute_result"]
    data: dict[str, str]


class _Error(BaseModel):
    output_type: Literal["error"]
    ename: str
    evalue: str


_OUTPUTS = TypeAdapter(list[Annotated[_Stream | _Display | _Error, Field(discriminator="output_type")]])
_ANSWER = TypeAdapter(tuple[Literal["ran"], CellRun])


class ConfinedShell:
    def __init__(self, launcher: Launcher, scratch: Scratch, limits: Limits, seed: int, end_time: float) -> None:
        """Starts a shell with its random generators seeded. It is killed at `end_time` (monotonic)."""
        self._launcher, self._end_time = launcher, end_time
        self._worker = launcher.start(limits, scratch)
        self._is_open = True
        self._worker.writer.write(pack("start", seed))
        self._worker.writer.flush()
        # No student code has run yet, so a failure here must not become anybody's zero.
        outcome, cause = json.loads(self._worker.reader.readline() or '["failed", "it ended at once"]')
        if outcome != "started":
            self.close()
            raise UserError(f"A shell for students' code could not be started: {cause}. Are the limits too low?")

    def run(self, number: int, source: str, seconds: float | None, records_dialogue: bool = False) -> CellRun:
        """Runs a cell, interrupting it after `seconds`. If the result `is_fatal`, the shell is closed."""
        worker = self._worker
        worker.was_interrupted, worker.deadline = False, self._end_time
        worker.alarm = Alarm(worker.pid, seconds) if seconds else None
        try:
            worker.writer.write(
                pack("cell", {"number": number, "source": source, "records_dialogue": records_dialogue})
            )
            worker.writer.flush()
            run = _ANSWER.validate_python(unpack(worker.reader.readline(_MAX_LINE_BYTES)))[1]
            run.outputs = [output.model_dump() for output in _OUTPUTS.validate_python(run.outputs)]
        except (OSError, ValueError, RecursionError):
            return CellRun(ending=self.close() or "died")
        worker.alarm, worker.deadline = None, math.inf
        run.ending = "interrupted" if worker.was_interrupted else "finished"
        return run

    def close(self) -> Excess | None:
        was_open, self._is_open = self._is_open, False
        return self._launcher.end(self._worker) if was_open else None
