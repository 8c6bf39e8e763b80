"""Builds a site's files: JupyterLite's notebook app, the lessons, and our pages and scripts around them."""

import json
import os
import subprocess
import sys
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.parse import quote

from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL, PYODIDE_KERNEL_NPM_NAME, PYODIDE_KERNEL_PLUGIN_ID

from autograder.browser.lessons import GAME, Lesson, handed_out
from autograder.browser.runtime import Runtime, carried_packages
from autograder.course.course import Course
from autograder.course.support_files import read_folder
from autograder.errors import UserError
from autograder.files import digest, write_whole
from autograder.release.packed_cell import release_content
from autograder.reports.pages import environment_for

_EXTENSIONS = [PYODIDE_KERNEL_NPM_NAME, "@jupyter-widgets/jupyterlab-manager"]
_APP = "notebooks/index.html"
# course.js has its own title and Download. The rest would rename or erase work, or lead to apps that are left out.
_DISABLED = [
    "@jupyter-notebook/application-extension:tab-title",
    "@jupyter-notebook/application-extension:title",
    "@jupyter-notebook/notebook-extension:tab-icon",
    "@jupyter-notebook/notebook-extension:checkpoints",
    "@jupyter-notebook/notebook-extension:open-tree-tab",
    "@jupyterlite/application-extension:clear-browser-data",
    "@jupyterlite/application-extension:download",
    "@jupyterlite/notebook-application-extension:logo",
    # Their badges say "Not Trusted", and "Kernel Unknown" during a restart, when nothing is wrong.
    "@jupyter-notebook/notebook-extension:trusted",
    "@jupyter-notebook/notebook-extension:kernel-status",
]
# The usual File menu makes notebooks that the start page could not find again.
_FILE_ITEMS = [{"command": name} for name in ("docmanager:save", "docmanager:download", "notebook:trust")]
_MENUS = [
    {"id": "jp-mainmenu-file", "disabled": True},
    {"id": "course-file", "label": "File", "rank": 1, "items": _FILE_ITEMS},
]
_SETTINGS = {
    "@jupyterlab/mainmenu-extension:plugin": {"menus": _MENUS},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},  # course.js saves after each change instead.
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},  # Or a board is redrawn as it scrolls by.
}


def site_files(course: Course, lessons: list[Lesson], runtime: Runtime | None) -> dict[str, bytes]:
    """Returns the whole site by path. Without a local `runtime`, browsers fetch Pyodide from its usual host."""
    contents = handed_out(course, lessons)
    files = _jupyterlite(contents, is_local=runtime is not None)
    additions = b'<link rel="stylesheet" href="../course/course.css"><script type="module" src="../course/course.js">'
    files[_APP] = files[_APP].replace(b"</head>", additions + b"</script></head>")
    files |= {f"course/{name}": data for name, data in read_folder(Path(__file__).parent / "static").items()}
    files |= {f"pyodide/{name}": data for name, data in (runtime.files if runtime else {}).items()}
    files["course/packages.zip"] = carried_packages()
    files["course/site.json"] = json.dumps(_description(course, lessons, contents, runtime), indent=1).encode()
    templates = environment_for("autograder.browser")
    cards = [(course.entry(lesson.assignment.id), _links(lesson)) for lesson in lessons]
    start = templates.get_template("start.html").render(title=_title(course), cards=cards, has_game=GAME in contents)
    files["index.html"], files[".nojekyll"] = start.encode(), b""
    # Jupyter sends a lesson's links to its data files to the apps edit/ and tree/, with a path.
    forwards = {"edit": "../", "tree": "../"} | ({"play": f"../{_address(GAME)}"} if GAME in contents else {})
    for name, target in forwards.items():
        files[f"{name}/index.html"] = templates.get_template("forward.html").render(target=target).encode()
    return files


def _title(course: Course) -> str:
    return course.settings.title or "Lessons"


def _address(notebook: str) -> str:
    return f"{_APP}?path={quote(notebook)}"


def _links(lesson: Lesson) -> dict[str, str]:
    """Returns the address of each of a lesson's notebooks, by its name."""
    return {name.removesuffix(".ipynb"): _address(f"{lesson.assignment.id}/{name}") for name in lesson.notebooks}


def _description(course: Course, lessons: list[Lesson], contents: dict[str, bytes], runtime: Runtime | None) -> object:
    """What course.js and runtime.js need to know. A notebook's `version` outlasts an upgrade of this package."""
    notebooks: dict[str, object] = (
        {GAME: {"title": _title(course), "files": [], "isGame": True}} if GAME in contents else {}
    )
    for lesson in lessons:
        id, title = lesson.assignment.id, lesson.assignment.spec.title
        data = {name: content for name, content in sorted(lesson.files.items()) if name not in lesson.notebooks}
        for name in lesson.notebooks:
            notebooks[f"{id}/{name}"] = {
                "title": f"{title}: {PurePosixPath(name).stem}" if lesson.notebooks[1:] else title,
                "files": [f"{id}/{each}" for each in data],
                "version": f"{digest(release_content(lesson.files[name]))} {digest(data)}",
            }
    return {"pyodide": "../pyodide/" if runtime else f"{PYODIDE_CDN_URL}/", "notebooks": notebooks}


def _jupyterlite(contents: dict[str, bytes], is_local: bool) -> dict[str, bytes]:
    """Runs JupyterLite's build in a scratch folder, since it empties its output folder and reads configs near it."""
    extensions = Path(sys.prefix, "share", "jupyter", "labextensions")
    kernel = {"pyodideUrl": "./course/runtime.js", "disablePyPIFallback": is_local}
    page = {
        "appUrl": "./notebooks",
        "exposeAppInBrowser": True,
        "disabledExtensions": _DISABLED,
        "settingsOverrides": _SETTINGS,
        "litePluginSettings": {PYODIDE_KERNEL_PLUGIN_ID: kernel},
    }
    build = {
        "apps": ["notebooks"],
        "contents": ["../contents"],
        "ignore_contents": [],
        "output_dir": "../site",
        "federated_extensions": [str(extensions / name) for name in _EXTENSIONS],
        "ignore_sys_prefix": True,  # Other extensions, such as nbgrader's, need a server.
        "disable_addons": ["archive", "report", "translation", "jupyterlite-pyodide-kernel-lock"],
        "no_sourcemaps": True,
    }
    with TemporaryDirectory() as scratch:
        for name, content in contents.items():
            write_whole(Path(scratch, "contents", name), content)
        lite = Path(scratch, "lite")
        write_whole(lite / "jupyter-lite.json", json.dumps({"jupyter-config-data": page}))
        write_whole(lite / "jupyter_lite_config.json", json.dumps({"LiteBuildConfig": build}))
        variables = {name: value for name, value in os.environ.items() if not name.startswith("JUPYTERLITE_")}
        variables["JUPYTER_NO_CONFIG"] = "1"
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        done = subprocess.run(command, cwd=lite, env=variables, capture_output=True, text=True, errors="replace")
        if done.returncode:
            last_line = (done.stdout + done.stderr).strip().rpartition("\n")[2]
            raise UserError(f"JupyterLite could not build the site: {last_line}")
        return read_folder(Path(scratch, "site"))
