"""Jupyter servers on the loopback address, for browser tests."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.support import PATH, write_files


@contextmanager
def serving(arguments, folder):
    """Runs `python -m ARGUMENTS`, and gives the address that it prints."""
    settings = {
        "JUPYTERLAB_SETTINGS_DIR": str(folder / ".settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(folder / ".workspaces"),
    }
    log = folder / ".server.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", *map(str, arguments)],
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
def jupyterlab(folder, theme="Light"):
    """Gives a function that opens a notebook in a page and runs all its cells."""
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
    with serving(["jupyterlab", *options], folder) as address:

        def open_and_run(page, name):
            page.goto(address.replace("/lab?", f"/lab/tree/{name}?reset&"))
            page.wait_for_function(
                "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
            )
            page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")

        yield open_and_run
