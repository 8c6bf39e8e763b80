"""Real kernels, in an empty folder, that cannot import this package."""

import os
import sys
from contextlib import contextmanager

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

from tests.support import missing

_PYTHONS = {"colab": "COLAB_PYTHON", "oldest": "OLDEST_PYTHON"}


def python_for(versions):
    """`versions` is "newest", "colab", or "oldest", which is Python 3.10 with ipykernel and no ipywidgets."""
    if versions == "newest":
        return sys.executable
    return os.environ.get(_PYTHONS[versions]) or missing(f"{_PYTHONS[versions]} is not set: see .ci/run")


@contextmanager
def kernel(versions, folder):
    """Gives a function that runs a cell and returns its outputs as text."""
    python = python_for(versions)
    manager = KernelManager()
    manager._kernel_spec = KernelSpec(argv=[python, "-m", "ipykernel_launcher", "-f", "{connection_file}"])
    manager.start_kernel(cwd=str(folder), env=os.environ | {"IPYTHONDIR": str(folder / ".ipython")})
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(120)

    def run(source, id=None):
        """With an `id`, the cell is run as JupyterLab or Colab runs it."""
        client.session.metadata = {"cellId": id} if versions != "colab" else {"colab": {"cell_id": id}}
        outputs = []

        def keep(message):
            content = message["content"]
            if message["msg_type"] == "error":
                outputs.append(f"ERROR {content['ename']}: {content['evalue']}")
            elif message["msg_type"] in ("stream", "display_data", "execute_result"):
                outputs.append(content.get("text") or content["data"]["text/plain"])

        client.execute_interactive(
            "".join(source), output_hook=keep, allow_stdin=False, stop_on_error=False, timeout=120
        )
        return "".join(outputs)

    try:
        run("__import__('sys').modules['autograder'] = None")
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def run_all(run, notebook):
    return [run(cell["source"], cell.get("id")) for cell in notebook["cells"] if cell["cell_type"] == "code"]
