"""Builds the autograder zip."""

import base64
import hashlib
import io
import sys
import zipfile
from importlib.metadata import PackageNotFoundError, distribution, packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import autograder
from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.course.nbgrader.config import CONFIG_FILE
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.grading.imports import imported_modules
from autograder.release.notebooks import require_full_marks

_PACKAGE = Path(autograder.__file__).parent
_NEEDED = [
    "chardet>=7.8,<8",
    "ipython>=8",
    "numpy",
    "psutil",
    "pydantic>=2.7,<3",
    "py-landlock>=0.1.1,<0.2",
    "pyseccomp",
]
_FOR_CELLS = ["ipykernel", "nbgrader>=0.9.6,<0.10"]


def pack(course: Course, id: str, to: Path) -> None:
    assignment = course.assignment(id)
    if id not in course.own_ids:
        raise UserError(f"{assignment.folder} is in an nbgrader course. Only our own format is packed for Gradescope.")
    require_full_marks(assignment)
    files = {name: (_PACKAGE / "gradescope" / name).read_bytes() for name in ("setup.sh", "run_autograder")}
    files |= {f"course/solutions/{id}/{name}": content for name, content in assignment.files.items()}
    files["course/course.toml"] = (course.root / "course.toml").read_bytes()
    if course.nbgrader and (config := course.root / CONFIG_FILE).is_file():
        files[f"course/{CONFIG_FILE}"] = config.read_bytes()
    files["assignment.txt"] = id.encode()
    requirements = _requirements(course, assignment)
    files["requirements.txt"] = "\n".join([*requirements, ""]).encode()
    files["constraints.txt"] = "\n".join([*pins(requirements), ""]).encode()
    files["python-version.txt"] = f"{sys.version_info.major}.{sys.version_info.minor}".encode()
    files[f"autograder-{autograder.__version__}-py3-none-any.whl"] = _wheel()
    write_whole(to, _zip(files))


def _requirements(course: Course, assignment: Assignment) -> list[str]:
    """The pip requirements: ours, and the distributions of the packages that the notebook imports."""
    installed, needed = packages_distributions(), list(_NEEDED)
    if assignment.parts_of_kind("test") or course.nbgrader:
        needed += _FOR_CELLS
    for module in imported_modules(assignment):
        needed += installed.get(module.partition(".")[0], [])
    return [name for name in dict.fromkeys(needed) if name != "autograder"]


def _wheel() -> bytes:
    """A wheel of the running package, without the bundled course. An installed copy has no sources to build from."""
    paths = (path.relative_to(_PACKAGE) for path in sorted(_PACKAGE.rglob("*")) if path.is_file())
    kept = (path for path in paths if not {"bundled", "__pycache__"} & set(path.parts))
    files = {f"autograder/{path.as_posix()}": (_PACKAGE / path).read_bytes() for path in kept}
    info, installed = f"autograder-{autograder.__version__}.dist-info", distribution("autograder")
    files |= {
        f"{info}/{name}": (installed.read_text(name) or "").encode()
        for name in ("METADATA", "WHEEL", "entry_points.txt")
    }
    rows = [f"{name},sha256={_digest(content)},{len(content)}" for name, content in files.items()]
    return _zip(files | {f"{info}/RECORD": "\n".join([*rows, f"{info}/RECORD,,", ""]).encode()})


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def _zip(files: dict[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the mode below is read.
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def pins(requirements: list[str]) -> list[str]:
    """Lines for pip's constraints file, which installs nothing: a package that only a Mac needs does no harm there."""
    versions: dict[str, str] = {}
    seen: set[Requirement] = set()
    waiting = [Requirement(text) for text in requirements]
    while waiting:
        requirement = waiting.pop()
        if requirement in seen:
            continue
        seen.add(requirement)
        try:
            installed = distribution(requirement.name)
        except PackageNotFoundError:  # Such as one that only Linux needs.
            continue
        # No registry has a local build such as 2.1+cpu.
        versions[canonicalize_name(requirement.name)] = installed.version.partition("+")[0]
        dependencies = map(Requirement, installed.requires or [])
        waiting += [dependency for dependency in dependencies if _applies(dependency, requirement.extras)]
    return [f"{name}=={version}" for name, version in sorted(versions.items())]


def _applies(dependency: Requirement, extras: set[str]) -> bool:
    marker = dependency.marker
    return marker is None or any(marker.evaluate({"extra": extra}) for extra in ["", *extras])
