"""The worker process that runs one notebook's cells in ipykernel's shell, without the kernel's sockets."""

import asyncio
import builtins
import contextvars
import functools
import getpass
import importlib
import json
import logging
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import tokenize
import traceback
import zlib
from collections.abc import Callable
from contextlib import nullcontext, suppress
from io import BufferedIOBase, StringIO
from types import TracebackType
from typing import Any

from ipykernel.compiler import get_tmp_directory
from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp
from IPython.core.formatters import DisplayFormatter
from IPython.core.inputtransformer2 import TransformerManager
from traitlets.config import Config

from autograder.limits import Limits
from autograder.sandbox.colab import colab_for
from autograder.sandbox.dialogue import Dialogue
from autograder.sandbox.scratch import WORKING_FOLDER
from autograder.sandbox.seeding import seed_numpy
from autograder.sandbox.shell_outputs import Json, Outputs, RecordingSession, Stream, decode_output
from autograder.sandbox.wire import pack

_FRAMES_KEPT = 30
_kernels: list["Kernel"] = []
_MAY_BE_MAGIC = re.compile(r"(?m)^[^\S\n]*[%!?,;/]|=[\s\\]*[%!]|\?\s*(#|\\|$)")


class Kernel:
    def __init__(self) -> None:
        self._outputs = Outputs()
        self._streams = [Stream("stdout", 1, self._outputs), Stream("stderr", 2, self._outputs)]
        self._session = RecordingSession()
        self._session.outputs = self._outputs
        app = IPKernelApp.instance(config=Config(HistoryManager={"hist_file": ":memory:"}))
        # On macOS, turning App Nap off starts Objective-C, after which a forked process can crash.
        self._kernel = app.kernel = IPythonKernel.instance(
            parent=app, _darwin_app_nap=False, session=self._session, log=logging.getLogger("kernel")
        )
        self._shell = self._kernel.shell
        self._shell.builtin_trap.__enter__()  # Libraries that are loaded early must find that they are in a notebook.
        self._shell.extension_manager.load_extension("storemagic")
        self._store_type = type(self._shell.db)
        self._shell.system = self._run_command
        self._shell.ask_exit = self._note_exit
        self._shell.InteractiveTB.structured_traceback = self._short_traceback
        self._cache_code, self._shell.compile.cache = self._shell.compile.cache, self._name_code
        _take_shortcuts(self._shell)
        self._cells_by_file: dict[str, int] = {}
        self._context = contextvars.copy_context()  # One for all cells, since numpy and decimal keep settings there.
        self._number, self._asked_to_exit = 0, False
        self._frames: list[tuple[int | str, int]] = []
        sys.stdout, sys.stderr = self._streams
        sys.argv = ["ipykernel_launcher.py", "-f", "kernel.json"]
        self._asked_for_input = self._raised_in_library = False
        self._input = self._noting_input(self._kernel.raw_input)
        builtins.input, getpass.getpass = self._input, self._noting_input(self._kernel.getpass)

    def start(self, limits: Limits, seed: int) -> None:
        """Prepares a forked kernel for one notebook: its streams, working folder, seed and event loop."""
        self._outputs.text_limit = limits.output_kb * 1000
        self._outputs.take()
        folder = tempfile.mkdtemp()  # A new one, since a submission's notebooks share their scratch folder.
        for stream in self._streams:
            stream.attach(os.path.join(folder, stream.name))
        self._shell.db = self._store_type(os.path.abspath(".stored"))  # For %store, from one notebook to the next.
        os.chdir(WORKING_FOLDER)
        self._shell.starting_dir = os.getcwd()
        # As in IPython, the working folder comes after the standard library and before installed packages.
        installed = (index for index, path in enumerate(sys.path) if path.endswith(("site-packages", "dist-packages")))
        sys.path.insert(next(installed, 0), "")
        # Forks would otherwise all draw the same numbers.
        random.seed(seed)
        seed_numpy(seed)
        self._loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self._loop)

    def run(self, number: int, source: str, records_dialogue: bool) -> Json:
        self._number, self._asked_to_exit, self._frames = number, False, []
        self._asked_for_input = self._raised_in_library = False
        dialogue = Dialogue(self._shell.user_ns, self._streams[0], self._input)
        # As in a kernel, an event loop is running.
        task = self._loop.create_task(self._execute(source), context=self._context)
        while not task.done():
            try:
                signal.signal(signal.SIGINT, signal.default_int_handler)
                with dialogue.recording() if records_dialogue else nullcontext():
                    self._loop.run_until_complete(task)
            except (KeyboardInterrupt, SystemExit, asyncio.CancelledError):
                task.cancel()
            finally:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
        for stream in self._streams:
            stream.flush()
        outputs = self._outputs.take()
        error = None if task.cancelled() else task.exception() or task.result()
        name = type(error).__name__
        if error is not None and not any(output.get("ename") == name for output in outputs):
            outputs.append({"output_type": "error", "ename": name, "evalue": _text_of(error), "traceback": []})
        if error is not None and not self._frames:
            self._frames = self._frames_of(error, error.__traceback__)
        return {
            "outputs": outputs,
            "frames": self._frames,
            "asked_to_exit": self._asked_to_exit,
            "asked_for_input": self._asked_for_input,
            "raised_in_library": self._raised_in_library,
            "dialogue": dialogue.turns,
        }

    async def _execute(self, source: str) -> BaseException | None:
        shell = self._shell
        self._kernel.set_parent([], self._session.msg("execute_request"))
        if not (translated := self._if_it_awaits(source)):
            result = shell.run_cell(source, store_history=True)
        else:
            result = None
            try:
                result = await shell.run_cell_async(source, store_history=True, transformed_cell=translated)
            finally:
                shell.events.trigger("post_execute")
                shell.events.trigger("post_run_cell", result)
        shell.payload_manager.clear_payload()
        error: BaseException | None = (
            result.error_in_exec if result.error_before_exec is None else result.error_before_exec
        )
        return error

    def _if_it_awaits(self, source: str) -> str | None:
        if not _may_await(source):
            return None
        with suppress(Exception):  # run_cell will report it.
            translated: str = self._shell.transform_cell(source)
            if self._shell.should_run_async(source, transformed_cell=translated):
                return translated
        return None

    def _name_code(self, *arguments: Any, **options: Any) -> str:
        name: str = self._cache_code(*arguments, **options)
        self._cells_by_file[name] = self._number
        return name

    def _frames_of(self, error: BaseException, trace: TracebackType | None) -> list[tuple[int | str, int]]:
        """Returns the traceback's frames in cells or in the working folder, and notes if the last is not."""
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(trace)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno or 1))
        folder = self._shell.starting_dir + os.sep
        innermost = places[-1][0] if places else ""
        self._raised_in_library = not (innermost in self._cells_by_file or innermost.startswith(folder))
        frames = [
            (self._cells_by_file.get(file, file.removeprefix(folder).replace(os.sep, "/")), line or 1)
            for file, line in places
            if file in self._cells_by_file or file.startswith(folder)
        ]
        return frames if len(frames) <= _FRAMES_KEPT else [frames[0], *frames[-_FRAMES_KEPT:]]

    def _short_traceback(self, kind: type, error: BaseException, trace: Any = None, *_: Any, **__: Any) -> list[str]:
        """Replaces IPython's traceback, which takes up to a second and would quote hidden tests."""
        self._frames = self._frames_of(error, trace)
        return [f"{kind.__name__}: {_text_of(error)}"]

    def _noting_input(self, ask: Callable[..., str]) -> Callable[..., str]:
        """Wraps the kernel's `input`, to note a call even if the cell catches the error that it raises."""

        @functools.wraps(ask)
        def noted(*arguments: Any, **options: Any) -> str:
            self._asked_for_input = True
            return ask(*arguments, **options)

        return noted

    def _note_exit(self) -> None:
        self._asked_to_exit = True

    def _run_command(self, command: str) -> None:
        """Runs a `!` line through a pipe. IPython would open a terminal, which a worker may not."""
        if command.rstrip().endswith("&"):
            raise OSError("Background processes not supported.")
        command = self._shell.var_expand(command, depth=1)
        with subprocess.Popen(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            assert process.stdout
            while line := process.stdout.readline(2**16):
                sys.stdout.write(decode_output(line).replace("\n", "\r\n"))
        self._shell.user_ns["_exit_code"] = process.returncode


def _text_of(error: BaseException) -> str:
    try:
        return str(error)[:10_000]
    except Exception:
        return ""


def warm_up() -> None:
    _kernels.append(Kernel())
    # IPython imports these at its first cell.
    for module in ("IPython.core.guarded_eval", "IPython.core.logger", "IPython.lib.pretty", "IPython.display", "bdb"):
        with suppress(ImportError):
            importlib.import_module(module)
    # These are slow at first use. The shell's own must stay unused: its formatter notes whether numpy is loaded yet.
    list(tokenize.generate_tokens(StringIO("pass").readline))
    TransformerManager().transform_cell("pass")  # type: ignore[no-untyped-call]
    DisplayFormatter().format([1, "a"])  # type: ignore[no-untyped-call]


def serve(reader: BufferedIOBase, writer: BufferedIOBase, limits: Limits) -> None:
    kernel, own_pid, loads = _kernels[0], os.getpid(), json.JSONDecoder().decode
    try:
        kernel.start(limits, loads(reader.readline().decode("ascii"))[1])
        writer.write(pack("started", ""))
    except Exception as error:
        writer.write(pack("failed", repr(error)))
    writer.flush()
    while line := reader.readline():
        cell = loads(line.decode("ascii"))[1]
        with colab_for(cell["source"]):
            answer = kernel.run(**cell)
        if os.getpid() != own_pid:  # The cell forked, and this is the child.
            return
        writer.write(pack("ran", answer))
        writer.flush()


def _take_shortcuts(shell: Any) -> None:
    """Speeds up IPython: no search for magics or `await` in cells that can have none, and a faster hash."""
    manager = shell.input_transformer_manager
    translate, should_await = manager.do_token_transforms, shell.should_run_async
    manager.do_token_transforms = lambda lines: translate(lines) if may_be_magic(lines) else lines
    shell.should_run_async = lambda source, **options: _may_await(source) and should_await(source, **options)
    shell.compile.get_code_name = lambda source, *_: _file_name(source)


def may_be_magic(lines: list[str]) -> bool:
    return bool(_MAY_BE_MAGIC.search("\n".join(lines)))


def _may_await(source: str) -> bool:
    return "await" in source or "async" in source


def _file_name(source: str) -> str:
    return os.path.join(get_tmp_directory(), f"{zlib.crc32(source.encode(errors='replace'))}.py")
