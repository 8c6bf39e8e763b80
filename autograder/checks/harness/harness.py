"""Runs a notebook's statements and calls its functions, each within the limits."""

import ast
import builtins
import importlib
import inspect
import json
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import partial, reduce
from types import CodeType, FrameType, ModuleType
from typing import Any

from autograder.checks.harness.console import Console
from autograder.checks.harness.edited_calls import compile_guarded, guards, try_edits
from autograder.checks.harness.inspection import Refused, arguments_after, describe, numbers_in
from autograder.checks.harness.patches import Input, Patch, notebook_names, nothing, patched
from autograder.checks.harness.program import (
    TICK,
    LoopCounter,
    Program,
    Stop,
    cell_of,
    compile_counted,
    is_in_students_code,
)
from autograder.checks.harness.randomness import Randomness, generators_kept
from autograder.checks.harness.requests import (
    AskSolution,
    CallRequest,
    CodeEdit,
    Conditions,
    EditRequest,
    ProbeRequest,
    Request,
    ScriptRequest,
    View,
    no_solution,
)
from autograder.checks.harness.runs import RUNAWAY, Loaded, Outcome, Run
from autograder.checks.harness.snapshots import Names, Snapshots
from autograder.checks.harness.tracer import Tracer
from autograder.checks.harness.values import brief, decode, encode
from autograder.limits import Limits
from autograder.notebooks.syntax import no_warnings, parse

_BUILT_ON_NUMPY = ("numpy", "pandas", "scipy", "sklearn", "matplotlib", "seaborn")
_IMPORT = builtins.__import__
_NO_EDIT = CodeEdit("", 0)


class Harness:
    """Runs code in this process. The sandbox's subclass overrides the `on_` hooks and the clock."""

    def __init__(self, cells: list[tuple[int, str]], limits: Limits, fatal: Collection[int] = ()) -> None:
        """`fatal` statements are known to kill the process, and are never run."""
        self.limits = limits
        self._program = Program(cells)
        self._loops = LoopCounter()
        self._console = Console(self._loops, limits.output_kb * 1000)
        self._randomness, self._input = Randomness(), Input(self._ask)
        self._counters: Names = {TICK: self._loops.tick}
        self._base = notebook_names() | self._counters
        self._edit = _NO_EDIT
        self._replacement: CodeType | None = None  # Of the edited cell.
        self._has_replaced = False
        self.module = ModuleType("__main__")
        self._names = vars(self.module)
        self._names.update(self._base)
        self._snapshots = Snapshots(self._names)
        self._runaways = set(fatal)
        self._numbers: dict[str, float] | None = None
        self._is_importing = self._is_interrupted = False
        self._tracer: Tracer | None = None
        self._uses_numpy = any(name in python for _, python in cells for name in _BUILT_ON_NUMPY)

    def load(self, only: Collection[int] | None = None, names: Names | None = None) -> Loaded:
        """Run the statements, skipping each one that fails. `names` are variables to start from."""
        self._names.update((names or {}) | self._base)
        with self._patched_python():
            self._randomness.start(0, None)  # Once, so that each statement draws where the last one stopped.
            for number in range(len(self._program.statements)) if only is None else only:
                if number in self._runaways:
                    continue
                self.on_statement(number)
                run = self._run_limited(Conditions(), partial(self._execute, number))
                if run.ending == "memory":
                    self.on_memory_filled()
                if run.ending != "returned":
                    self._snapshots.undo_rebinding()
                    run.screens, run.prompts = [""], []
                    self._snapshots.loaded.skipped[number] = run
                    if run.ending in RUNAWAY:
                        self._runaways.add(number)
                self._snapshots.record(number)
        self._snapshots.finish()
        return self._snapshots.loaded

    def run(self, view: View, requests: Sequence[Request], ask: AskSolution = no_solution) -> list[Run]:
        """Returns a run for each request, but stops after the first that hits a limit."""
        names = self._snapshots.names_in(view)
        names |= {name: self._stand_in(name, names.get(name), ask) for name in view.stand_ins}
        runs: list[Run] = []
        with self._patched_python(), self._edited(view.edit or _NO_EDIT, names) as refusal:
            if refusal:
                self.on_run(refusal)
                return [refusal]
            for request in requests:
                # Calls without input share their variables, which exposes a counter that is never reset.
                if not runs or request.inputs:
                    self._snapshots.restore(names)
                runs.append(self._answer(request, names))
                self.on_run(runs[-1])
                if runs[-1].ending in RUNAWAY:
                    break
        return runs

    @contextmanager
    def _edited(self, edit: CodeEdit, names: Names) -> Iterator[Run | None]:
        """Puts an edit into effect, and its definitions into `names`. Yields a failed run if that can't be done."""

        def install() -> None:
            file = f"<cell {edit.cell}>"
            code = compile_guarded(edit.source, file) if edit.turns else compile_counted(parse(edit.source), file)
            self._snapshots.restore(names | self._counters)
            if edit.replaces_cell:
                self._replacement = code
            else:
                exec(code, self._names)
            names.update(self._names)

        plain, self._edit = self._counters, edit
        self._counters = guards(self._loops, edit.turns) if edit.turns else plain
        try:
            has_failed = edit.source and self._run_limited(Conditions(), install).ending != "returned"
            yield Run("died") if has_failed else None
        finally:
            self._counters, self._edit, self._replacement = plain, _NO_EDIT, None

    def trace(self, name: str, arguments: list[Any], named: Names, inputs: list[str], seed: int) -> Run:
        """Traces one call. Its arguments are not encoded, so this works only in the caller's own process."""

        def call() -> object:
            with self._traced():
                owner, *methods = name.split(".")
                return reduce(getattr, methods, self._function(owner))(*arguments, **named)

        with self._patched_python():
            return self._run_limited(CallRequest(name, inputs=inputs, seed=seed, is_traced=True), call)

    def on_statement(self, number: int) -> None:
        """Called before each statement is loaded."""

    def on_memory_filled(self) -> None:
        """Called when a statement that is being loaded runs out of memory."""

    def on_run(self, run: Run) -> None:
        """Called with each run as it ends."""

    def arguments_of(self, request: CallRequest) -> Any:
        """Returns the arguments after a JSON round trip, so that `is` behaves as it does in a worker."""
        return decode(json.loads(json.dumps(request.arguments)))

    def set_clock(self, running: bool) -> None:
        # Wall time is all that a shared kernel can measure, so be generous.
        self.swap_clock(self.limits.cpu_seconds * 3 if running else 0)

    def swap_clock(self, seconds: float) -> float:
        """Sets the timeout, and returns the seconds that were left of the previous one."""
        return signal.setitimer(signal.ITIMER_REAL, seconds, 0.1)[0] if _has_alarm() else 0

    @contextmanager
    def around_runs(self) -> Iterator[None]:
        """Installs handlers for timeouts and interrupts, and restores the random state afterwards."""
        with ExitStack() as stack:
            stack.enter_context(generators_kept())
            if _has_alarm():
                stack.enter_context(_handled(signal.SIGALRM, self._on_alarm))
                stack.callback(self.set_clock, False)
            if threading.current_thread() is threading.main_thread():
                stack.enter_context(_handled(signal.SIGINT, self._interrupt))
            yield

    def _on_alarm(self, number: int, frame: FrameType | None) -> None:
        """Stops the student's code. The timer repeats, so it can skip a signal that lands in our own code."""
        if is_in_students_code(frame):
            self._loops.stop("time")

    def _interrupt(self, *_: object) -> None:
        """Handles the stop button, so that it gets past a bare `except:` and is not judged as a failure."""
        self._is_interrupted = True
        self._loops.left, self._loops.reason = -1, "time"
        raise KeyboardInterrupt

    @contextmanager
    def _patched_python(self) -> Iterator[None]:
        if self._uses_numpy:
            with suppress(ImportError):
                importlib.import_module("numpy.random")
        patches: list[Patch] = [(sys, stream, self._console) for stream in ("stdin", "stdout", "stderr")]
        patches += [(builtins, "input", self._input), (time, "sleep", nothing), (builtins, "__import__", self._import)]
        patches += [(builtins, name, nothing) for name in ("check", "hint", "trace")]
        with (
            no_warnings(),
            patched(patches),
            self.around_runs(),
            self._randomness.installed(),
        ):
            yield

    def _import(self, name: str, *arguments: Any, **options: Any) -> ModuleType:
        """Imports a module. Loading a large library takes seconds, so it does not count towards the timeout."""
        if self._is_importing or name.partition(".")[0] in sys.stdlib_module_names:
            return _IMPORT(name, *arguments, **options)
        self._is_importing = True
        left = self.swap_clock(self.limits.wall_seconds * 3)
        try:
            return _IMPORT(name, *arguments, **options)
        finally:
            self._is_importing = False
            self.swap_clock(left)

    def _answer(self, request: Request, names: Names) -> Run:
        if isinstance(request, CallRequest):
            return self._call(request)
        if isinstance(request, ProbeRequest):
            return self._probe(request, names)
        return self._play_script(request) if isinstance(request, ScriptRequest) else self._try_edits(request, names)

    def _call(self, request: CallRequest) -> Run:
        def call() -> object:
            with self._traced():
                return self._function(request.function)(*arguments)

        arguments = self.arguments_of(request)
        run = self._run_limited(request, call)
        run.arguments_after = arguments_after(arguments, request.arguments) if arguments else None
        return run

    def _try_edits(self, request: EditRequest, names: Names) -> Run:
        def reset() -> None:
            self._snapshots.restore(names)
            self._console.clear()

        outcomes: list[list[Outcome]] = []
        run = self._run_limited(request, lambda: outcomes.extend(try_edits(request, self._names, self._loops, reset)))
        return Run(run.ending, outcomes)

    def _function(self, name: str) -> Any:
        if name not in self._names:
            raise NameError(f"name {name!r} is not defined")
        return self._names[name]

    def _play_script(self, request: ScriptRequest) -> Run:
        def play() -> None:
            with patched([(builtins, "input", lambda *_: request.setup_answer)] if request.setup_answer else []):
                for number in request.setup:
                    if number not in self._runaways:
                        self._execute_or_skip(number, is_final=not request.setup_answer)
            self._names.pop("_", None)
            with self._traced():
                for number in request.body:
                    is_import = isinstance(self._program.statements[number][1], ast.Import | ast.ImportFrom)
                    (self._execute_or_skip if is_import else self._execute)(number)
                if request.function:
                    self._names.update(self._counters)
                    self._names["_"] = self._function(request.function)()
            if type(last_value := self._names.get("_")) is str:
                print(last_value)  # A notebook shows it.

        self._snapshots.restore(self._base)
        self._numbers = {}
        run = self._run_limited(request, play)
        run.numbers, self._numbers = numbers_in(self._names) | self._numbers, None
        return run

    def _probe(self, request: ProbeRequest, names: Names) -> Run:
        from autograder.checks.harness.probes import Probe  # Only a lesson that needs it is released with it.

        def play() -> object:
            with Probe(self._names, request, self._program) as probe:
                for number in (number for number in request.setup or () if number not in self._runaways):
                    self._execute_or_skip(number)
                probe.start()
                self._console.clear()
                with self._traced():
                    for number in request.body:
                        (self._execute_or_skip if request.skips_errors else self._execute)(number)
                    value = probe.evaluate()
                return vars(probe.seen(value))

        self._snapshots.restore(names if request.setup is None else self._base)
        run = self._run_limited(request, play)
        self._snapshots.restore(names)
        return run

    def _execute_or_skip(self, number: int, is_final: bool = True) -> None:
        """Runs a statement, ignoring errors. If `is_final`, one that hits a limit is never run again."""
        try:
            self._execute(number)
        except (Exception, SystemExit):
            pass
        except Stop:
            if self._loops.reason not in ("steps", "output"):
                raise
            self._runaways.update([number] if is_final and not self._edit.source else [])
            self._loops.start(self._edit.turns or self.limits.steps)
            self._console.clear()

    def _execute(self, number: int) -> None:
        code = self._program.compiled(number)
        if self._replacement and self._program.statements[number][0] == self._edit.cell:
            if self._has_replaced:
                return
            code, self._has_replaced = self._replacement, True
        self._names.update(self._counters)  # An earlier statement may have cleared the variables.
        result = eval(code, self._names)
        if code.co_flags & inspect.CO_COROUTINE:
            importlib.import_module("asyncio").run(result)

    def _ask(self, prompt: object = "") -> str:
        if self._numbers is not None and not self._console.remaining:
            frame: FrameType | None = sys._getframe(1)
            while frame:
                if cell_of(frame.f_code) is not None:
                    self._numbers |= numbers_in(dict(frame.f_locals))
                frame = frame.f_back
        return self._console.ask(prompt)

    def _run_limited(self, conditions: Conditions, action: Callable[[], object]) -> Run:
        """Calls `action` within the limits, and returns a record of what it did."""
        run = Run()
        self._has_replaced = False
        self._loops.start(conditions.turns or self._edit.turns or self.limits.steps)
        self._console.start(conditions)
        self._tracer = Tracer(self._program, self._loops, conditions.steps_over) if conditions.is_traced else None
        if isinstance(conditions, Request):
            self._randomness.start(conditions.seed, conditions.luck)
        self._randomness.draws = 0
        sys.stdout = sys.stderr = self._console
        try:
            try:
                self.set_clock(True)
                run.encoded = encode(action())
            finally:
                self.set_clock(False)
        except BaseException as error:
            describe(error, run)
        if self._is_interrupted:
            raise KeyboardInterrupt
        if self._tracer:
            self._tracer.record(run)
        run.ending = self._loops.reason or run.ending
        run.draws = self._randomness.draws
        self._console.record(run)
        return run

    def _traced(self) -> AbstractContextManager[None]:
        self._console.copy = self._tracer.printed if self._tracer else None
        return self._tracer.installed() if self._tracer else nullcontext()

    def _stand_in(self, name: str, original: Any, ask: AskSolution) -> Callable[..., Any]:
        """Returns a replacement for the student's failed helper, which forwards each call to the solution."""

        answers: dict[str, Run] = {}

        def stand_in(*arguments: object, **keywords: object) -> Any:
            if keywords:
                arguments = inspect.signature(original).bind(*arguments, **keywords).args
            seed = int(self._randomness.fraction() * 2**30)
            request = CallRequest(name, encode(list(arguments)), inputs=self._console.remaining, seed=seed)
            run = answers.get(key := repr((request.arguments, request.inputs))) or ask(request)
            if not run.draws:
                answers[key] = run
            self._console.replay(run)
            if run.ending != "returned":
                raise Refused(f"{name}({', '.join(map(brief, decode(request.arguments)))})")
            return run.value

        stand_in.__name__ = stand_in.__qualname__ = name
        return stand_in


@contextmanager
def _handled(number: int, handler: Callable[..., None]) -> Iterator[None]:
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous or signal.SIG_DFL)


def _has_alarm() -> bool:
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
