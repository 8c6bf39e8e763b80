"""Adds a trace to each finding, by repeating its run with tracing on."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.checks.failures import Failure, call_text
from autograder.checks.harness.requests import CallRequest, Request
from autograder.checks.harness.runs import RUNAWAY, Run, TraceLine
from autograder.checks.harness.values import brief, decode, same
from autograder.checks.results import StepResult
from autograder.checks.student import Student
from autograder.notebooks.code import Code

_TURNS_OF_A_RUNAWAY = 100


def add_traces(result: StepResult, student: Student) -> None:
    for failure in explained_failures(result, student):
        add_trace(failure, student)


def add_trace(failure: Failure, student: Student) -> None:
    if not failure.finding.trace and (found := find_run(failure, student)):
        failure.finding.trace = _trace(*found, failure.turn, student)


def explained_failures(result: StepResult, student: Student) -> list[Failure]:
    """Returns the failure behind each of the result's findings."""
    behind = {id(each.finding): each for each in reversed(student.failures)}
    return [behind[id(finding)] for finding in result.findings if id(finding) in behind]


def find_run(failure: Failure, student: Student) -> tuple[Sequence[Request], Run] | None:
    """Returns a failure's batch up to its request, and its run. Without a run, it matches the author's `call=`."""
    finding, likely = failure.finding, None
    for requests, runs in reversed(student.batches):
        for index, (request, run) in enumerate(zip(requests, runs, strict=False)):
            if run is failure.run:
                return requests[: index + 1], run
            if failure.run or not isinstance(request, CallRequest):
                continue
            if finding.call.startswith(f"{request.function}(") and repr(run.value).startswith(finding.actual):
                if finding.call == call_text(request.function, decode(request.arguments)):
                    return requests[: index + 1], run
                likely = likely or (requests[: index + 1], run)
    return likely if likely and finding.actual else None


def _trace(requests: Sequence[Request], run: Run, turn: int | None, student: Student) -> list[TraceLine]:
    request = replace(requests[-1], is_traced=True, steps_over=student.trusted)
    is_cut = turn is not None and 0 <= turn < len(run.typed) - 1
    if turn is not None and is_cut:
        request.inputs = request.inputs[: turn + 1]
    elif run.ending in RUNAWAY:
        request.turns = _TURNS_OF_A_RUNAWAY
    if run.ending == "died":
        return [TraceLine("shuts Python down")]
    (again,) = student.run([request])
    if not is_cut and run.ending not in RUNAWAY and not _is_alike(run, again):
        again = student.run([*requests[:-1], request])[-1]  # Earlier calls left something behind.
        if not _is_alike(run, again):
            again.trace.insert(0, TraceLine("Run once more, the call ends in another way. This is that second run."))
    return shown_trace(again, student.code, is_whole=not request.turns)


def _is_alike(one: Run, other: Run) -> bool:
    return (one.ending, one.error) == (other.ending, other.error) and (
        one.encoded == other.encoded or same(one.value, other.value)
    )


def shown_trace(run: Run, code: Code, is_whole: bool = True) -> list[TraceLine]:
    """Returns the trace with each line's source. If it was cut off and `is_whole`, the run's ending is added."""
    lines = [line for line in run.trace if code.cell(line.cell) or not line.line]
    if not lines or (is_whole and run.trace_gap == "end"):
        lines.append(TraceLine(_ending(run), run.cell, run.line))
    for line in lines:
        if line.line and (cell := code.cell(line.cell)):
            line.code = _indent(cell.source, line.line) + cell.text_at(line.line)
            line.line += (cell.first_line or 1) - 1
    return lines


def _indent(source: str, line: int) -> str:
    text = "".join(source.split("\n")[line - 1 : line]).expandtabs(4)
    return " " * min(len(text) - len(text.lstrip()), 24)


def _ending(run: Run) -> str:
    if run.ending == "returned":
        return f"returns {brief(run.value)}"
    return f"raises {run.error}" if run.ending == "raised" else "is stopped"
