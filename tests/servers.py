"""Servers on the loopback address."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from types import SimpleNamespace

from tests.kernels import python_for
from tests.support import PATH, write_files


@contextmanager
def serving(arguments, folder, versions="newest", python=sys.executable):
    """Runs `python -m ARGUMENTS`, and gives the address that it prints. Its kernels have those `versions`."""
    spec = {"argv": [python_for(versions), "-m", "ipykernel_launcher", "-f", "{connection_file}"], "language": "python"}
    write_files(folder, {".jupyter/kernels/python3/kernel.json": spec | {"display_name": "Python 3"}})
    settings = {
        "JUPYTER_PATH": str(folder / ".jupyter"),
        "JUPYTERLAB_SETTINGS_DIR": str(folder / ".settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(folder / ".workspaces"),
    }
    log = folder / ".server.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [python, "-m", *map(str, arguments)],
            cwd=folder,
            env=os.environ | settings | {"PATH": PATH, "BROWSER": "true"},
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        for _ in range(1200):
            if found := re.search(r"http://127\.0\.0\.1:[1-9]\S*\s", log.read_text(encoding="utf-8")):
                break
            assert server.poll() is None, log.read_text(encoding="utf-8")
            time.sleep(0.1)
        yield found[0].strip()
    finally:
        os.killpg(server.pid, signal.SIGTERM)
        server.wait(60)


@contextmanager
def jupyterlab(folder, theme="Light", versions="newest"):
    """Gives a function that opens a notebook in a page, and runs all its cells unless told not to."""
    settings = {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "apputils-extension/themes": {"theme": f"JupyterLab {theme}"},
        "notebook-extension/tracker": {"windowingMode": "none"},
    }
    write_files(
        folder / ".settings/@jupyterlab", {f"{name}.jupyterlab-settings": value for name, value in settings.items()}
    )
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",
    ]
    with serving(["jupyterlab", *options], folder, versions) as address:

        def open_and_run(page, name, runs=True):
            page.goto(address.replace("/lab?", f"/lab/tree/{name}?reset&"))
            page.wait_for_function(
                "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
            )
            if runs:
                page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")

        yield open_and_run


@contextmanager
def cluster(folder, workers=1):
    """A Dask scheduler's address and process, its workers' processes, and a function that starts one more."""
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def daemon(*arguments):
            command = [sys.executable, "-m", *map(str, arguments)]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        file = folder / "scheduler.json"
        scheduler = daemon("distributed.cli.dask_scheduler", *local, "--port", 0, "--scheduler-file", file)
        while not (found := file.exists() and re.search(r"tcp://127\.0\.0\.1:\d+(?=\")", file.read_text("utf-8"))):
            assert scheduler.poll() is None
            time.sleep(0.1)
        add_worker = partial(daemon, "distributed.cli.dask_worker", found[0], *local, "--no-nanny", "--nthreads", 1)
        yield SimpleNamespace(
            address=found[0], scheduler=scheduler, workers=[add_worker() for _ in range(workers)], add_worker=add_worker
        )
