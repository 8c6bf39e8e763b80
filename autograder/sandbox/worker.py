"""A worker's startup: it loads its libraries, confines itself, and serves the grader."""

import importlib
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from autograder.limits import Limits
from autograder.sandbox.confinement import Confinement
from autograder.sandbox.interrupts import handle_interrupts
from autograder.sandbox.plan import Kind, Plan
from autograder.sandbox.self_test import Report, Targets, attempt
from autograder.sandbox.wire import pack

# Takes the reader and the writer of the grader's pipe.
Serve = Callable[[BufferedIOBase, BufferedIOBase, Limits], None]


def warm_up(kind: Kind, home: str) -> Serve:
    """Loads harness_worker.py or shell_worker.py, and returns its `serve`."""
    _make_home(home)
    module = importlib.import_module(f"autograder.sandbox.{kind}_worker")
    module.warm_up()
    serve: Serve = module.serve
    return serve


def preload(modules: list[str]) -> None:
    for module in modules:
        with suppress(Exception):  # The student's own import will report the error.
            importlib.import_module(module)
    if "numpy" in sys.modules:  # numpy imports this lazily, which every worker would pay for.
        with suppress(Exception):
            importlib.import_module("numpy.random")
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        with suppress(Exception):  # The first figure loads the fonts and the backend.
            figure, axes = pyplot.subplots()
            axes.set_title("Warm")
            figure.savefig(os.devnull, format="png")
            pyplot.close(figure)


def _make_home(folder: str) -> None:
    on_windows = ["USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMP"] if sys.platform == "win32" else []
    os.environ.update(dict.fromkeys(["HOME", "TMPDIR", "TEMP", "MPLCONFIGDIR", "IPYTHONDIR", *on_windows], folder))
    tempfile.tempdir = folder


def get_ready(plan: Plan, confinement: Confinement) -> None:
    confinement.choose_layer(plan)
    preload(plan.preload)
    confinement.restrict_server(plan)
    importlib.invalidate_caches()  # They list folders that may now be closed.
    if plan.kind == "shell":
        for name in [name for name in sys.modules if name.partition(".")[0] == "autograder"]:
            sys.modules[name].__file__ = None  # %autoreload would try to read it.


def work(serve: Serve, channel: tuple[int, int], order: dict[str, Any], confinement: Confinement) -> None:
    """Confines this process, and serves on the read and write descriptors until the grader closes them. Never returns.

    `order` has "scratch", "limits" and "targets". Given targets, the worker runs only the self-test.
    """
    scratch, limits = order["scratch"], Limits(**order["limits"])
    try:
        _detach(0, 1, 2)
        os.chdir(scratch)
        _make_home(scratch)
        for descriptor in channel:
            os.set_inheritable(descriptor, False)
        # Never closed, since that would wait for a thread that is reading.
        reader, writer = open(channel[0], "rb"), open(channel[1], "wb")  # noqa: SIM115
        unlimited = confinement.restrict_worker(scratch, limits)
        report = Report(confinement.layer, confinement.problem)
        if order["targets"] and not report.broken:
            report.broken, left_open = attempt(Targets(**order["targets"]), scratch)
            report.left_open = left_open + unlimited
        # Sent before any student code is here, so this message alone can be trusted.
        writer.write(pack("ready", report))
        writer.flush()
        if not order["targets"] and not report.broken:
            serve(reader, writer, limits)
    finally:
        os._exit(1)


def _detach(*descriptors: int) -> None:
    with open(os.devnull, "r+b", buffering=0) as null:
        for descriptor in descriptors:
            os.dup2(null.fileno(), descriptor)


def work_alone(fields: dict[str, Any], order: dict[str, Any]) -> None:
    """The entry point on systems without fork. It serves on standard input and output."""
    plan, channel = Plan(**fields), (os.dup(0), os.dup(1))
    _detach(0, 1)  # A library may print as it loads.
    confinement = Confinement(plan.kind, Path(order["scratch"]).parent)
    serve = warm_up(plan.kind, order["scratch"])
    get_ready(plan, confinement)

    def serve_with_interrupts(reader: BufferedIOBase, writer: BufferedIOBase, limits: Limits) -> None:
        serve(handle_interrupts(reader), writer, limits)

    work(serve_with_interrupts if plan.kind == "shell" else serve, channel, order, confinement)
