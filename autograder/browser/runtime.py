"""The Python that a site runs on: a local copy of Pyodide, and the packages that Pyodide lacks."""

import hashlib
import io
import json
import re
import sys
import zipfile
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath

from jupyterlite_pyodide_kernel.constants import PYODIDE_LOCK, PYODIDE_MJS, PYODIDE_VERSION
from packaging.utils import canonicalize_name

from autograder.browser.lessons import Lesson
from autograder.errors import UserError
from autograder.notebooks.cells import Json
from autograder.notebooks.generated import own_part
from autograder.programs import quoted

_CORE = [PYODIDE_MJS, "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
_KERNEL_NEEDS = ["ipython", "jedi", "micropip"]
_CARRIED = ["comm", "ipywidgets"]
_IMPORT = re.compile(r"(?m)^\s*(?:from (\w+)[\w.]* import |import (\w+))")


@dataclass(frozen=True)
class Runtime:
    """A local Pyodide's `files`, and the `modules` that its packages provide."""

    files: dict[str, bytes]
    modules: set[str]

    def lacks(self, lesson: Lesson) -> list[str]:
        """Returns the modules that the lesson's solution imports, and that a student here could not."""
        cells = [cell for notebook in lesson.assignment.notebooks for cell in notebook.cells if cell.kind == "code"]
        code = [own_part(cell.source if cell.is_answer else cell.released) for cell in cells]
        code += [data.decode(errors="replace") for name, data in lesson.files.items() if name.endswith(".py")]
        imported = {"".join(names) for names in _IMPORT.findall("\n".join(code))}
        own = {part.removesuffix(".py") for name in lesson.files for part in PurePosixPath(name).parts}
        return sorted(imported - own - self.modules - sys.stdlib_module_names - set(_CARRIED))


def local_runtime(folder: Path) -> Runtime:
    """Reads Pyodide from a folder, with its lock file cut down to the packages that are there."""
    lock = _read_lock(folder)
    files = {name: (folder / name).read_bytes() for name in _CORE}
    listed = _packages_in(lock)
    wheels = {
        str(canonicalize_name(path.name.partition("-")[0])): path for path in sorted(folder.glob("*.whl"), key=str)
    }
    paths = {name: folder / package["file_name"] for name, package in listed.items()}
    paths = {name: path if path.is_file() else wheels.get(name, path) for name, path in paths.items()}
    absent = {name for name, path in paths.items() if not path.is_file()}
    if needed := sorted(_with_dependencies(_KERNEL_NEEDS, listed) & absent):
        pins = " ".join(f"{name}=={listed[name]['version']}" for name in needed)
        command = (
            f"pip download --no-deps --only-binary :all: --python-version 3.14 --dest {quoted(str(folder))} {pins}"
        )
        raise UserError(f"{folder} lacks packages that the kernel needs. To add them, run:\n{command}")
    kept = {}
    for name in (name for name in listed if absent.isdisjoint(_with_dependencies([name], listed))):
        path = paths[name]
        if path.suffix == ".whl" and not path.stem.endswith(("-any", "_wasm32")):
            raise UserError(f"{path} is built for a computer, and not for Pyodide. Remove it.")
        files[path.name] = path.read_bytes()
        # A wheel from pip has other bytes than Pyodide's own build, and perhaps another version.
        version = path.name.split("-")[1] if path.suffix == ".whl" else listed[name]["version"]
        checksum = hashlib.sha256(files[path.name]).hexdigest()
        kept[name] = listed[name] | {"file_name": path.name, "version": version, "sha256": checksum}
    files[PYODIDE_LOCK] = json.dumps(lock | {"packages": kept}).encode()
    return Runtime(files, {module for package in kept.values() for module in package["imports"]})


def _read_lock(folder: Path) -> Json:
    wanted = f"--runtime takes the unpacked folder of Pyodide {PYODIDE_VERSION}, as docs/browser.md describes."
    if lacking := next((name for name in [*_CORE, PYODIDE_LOCK] if not (folder / name).is_file()), None):
        raise UserError(f"There is no {folder / lacking}. {wanted}")
    if f'"{PYODIDE_VERSION}"'.encode() not in (folder / PYODIDE_MJS).read_bytes():
        raise UserError(f"{folder} holds another version of Pyodide. {wanted}")
    try:
        lock = dict(json.loads((folder / PYODIDE_LOCK).read_bytes()))
        _with_dependencies(_KERNEL_NEEDS, _packages_in(lock))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UserError(f"{folder / PYODIDE_LOCK} is damaged. {wanted}") from None
    return lock


def _packages_in(lock: Json) -> dict[str, Json]:
    return {canonicalize_name(name): package for name, package in lock["packages"].items()}


def _with_dependencies(names: list[str], listed: dict[str, Json]) -> set[str]:
    found, waiting = set[str](), list(names)
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found:
            found.add(name)
            waiting += listed[name]["depends"]
    return found


def carried_packages() -> bytes:
    """Zips this environment's copies of the pure packages that JupyterLite would otherwise fetch from a registry."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for file in (file for name in _CARRIED for file in distribution(name).files or ()):
            is_needed = file.suffix in (".py", ".json") or file.name in ("METADATA", "LICENSE")
            if is_needed and not {"..", "tests", "direct_url.json"} & set(file.parts):
                zipped.writestr(zipfile.ZipInfo(file.as_posix()), file.read_binary(), zipfile.ZIP_DEFLATED)
    return archive.getvalue()
