"""Serves the game through Voilà, as a page of its own."""

from pathlib import Path
from typing import Any

import nbformat
from traitlets.config import Config
from voila.app import Voila

# Styles Voilà's whole page, and polls the kernel so that the player is told when the server stops.
# A poll can fail while the game lives, as when a laptop wakes, so it takes three in a row, and polling goes on.
_PAGE = """<style>
body,body.jp-Notebook,#rendered_cells,#rendered_cells>div,.jp-Cell{background:#0b1c17!important;padding:0!important;margin:0!important}
.bc.bc{margin:min(3vw,24px) auto!important}.jp-OutputArea-output{overflow:visible!important}
.bc-alarm{position:fixed;inset:0 0 auto;z-index:9;padding:14px;text-align:center;
font:16px system-ui,sans-serif;background:#ffe1db;color:#6b1607}
.bc-alarm:empty{display:none}
</style><div class="bc-alarm" role="alert"></div><img hidden alt="" src="data:," onerror="
const kernel = JSON.parse(document.getElementById('jupyter-config-data').textContent).kernelId;
// Inside the page's scrolling panel, even a fixed element scrolls away.
const alarm = document.body.appendChild(this.previousSibling);
let failures = 0;
setInterval(async () => {
  failures = await fetch('/api/kernels/' + kernel).then(reply => reply.ok, () => false) ? 0 : failures + 1;
  const isDown = failures >= 3;
  const words = isDown ? 'The game has stopped. Run autograder play again, and reload this page.' : '';
  if (alarm.textContent != words) alarm.textContent = words;
  document.querySelector('.bc-view').inert = isDown;
}, 1000);
">"""
_SECONDS_TO_COME_BACK = 120  # How long a kernel outlives a page that closed without ending it.


def serve(notebook: Path, port: int) -> None:
    config = Config()
    config.VoilaConfiguration.theme = "dark"
    config.VoilaConfiguration.prelaunch_hook = _prepare
    config.MappingKernelManager.cull_idle_timeout = _SECONDS_TO_COME_BACK
    config.MappingKernelManager.cull_interval = _SECONDS_TO_COME_BACK // 4
    Voila.launch_instance([str(notebook), "--Voila.ip=127.0.0.1", f"--port={port}"], config=config)


def _prepare(request: Any, notebook: Any, cwd: str) -> Any:
    _ = request.xsrf_token  # This sets the cookie without which a closing page may not end its kernel.
    notebook.metadata["title"] = "Bulls and Cows"
    style = f"import ipywidgets\nipywidgets.HTML({_PAGE!r})"
    notebook.cells.append(nbformat.v4.new_code_cell(style))
    return notebook
