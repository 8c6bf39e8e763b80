import json

import pytest
from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION

from autograder.browser.lessons import Lesson
from autograder.browser.runtime import local_runtime
from autograder.errors import UserError
from tests.support import assignment, write_files

DEPENDS = {"ipython": [], "jedi": [], "micropip": [], "numpy": [], "pandas": ["numpy"]}


@pytest.fixture
def folder(tmp_path):
    """A stand-in for Pyodide, in which pandas lacks numpy."""
    packages = {
        name: {"file_name": f"{name}-1-py3-none-any.whl", "version": "1", "depends": depends, "imports": [name]}
        for name, depends in DEPENDS.items()
    }
    files = dict.fromkeys(["pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "notes.txt"], "")
    files |= {package["file_name"]: "" for name, package in packages.items() if name != "numpy"}
    return write_files(
        tmp_path, files | {"pyodide.mjs": f'"{PYODIDE_VERSION}"', "pyodide-lock.json": {"packages": packages}}
    )


def test_only_pyodide_and_its_usable_packages_are_taken(folder):
    files = local_runtime(folder).files
    assert list(json.loads(files["pyodide-lock.json"])["packages"]) == ["ipython", "jedi", "micropip"]
    assert "notes.txt" not in files


def test_a_wheel_of_another_version_stands_in(folder):
    write_files(folder, {"numpy-2-cp314-cp314-pyemscripten_2026_0_wasm32.whl": ""})
    assert local_runtime(folder).modules == set(DEPENDS)


def test_an_import_that_the_runtime_lacks_is_found(folder):
    lesson = Lesson(
        assignment(), {"helper.py": b"import os, other\nimport other\nfrom pandas.io import x", "other.py": b""}
    )
    assert local_runtime(folder).lacks(lesson) == ["pandas"]


@pytest.mark.parametrize(
    ("name", "message"), [("jedi-1-py3-none-any.whl", "pip download .* jedi==1$"), ("pyodide.mjs", "There is no")]
)
def test_a_missing_file_is_named(folder, name, message):
    (folder / name).unlink()
    with pytest.raises(UserError, match=message):
        local_runtime(folder)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("pyodide.mjs", "another version"),
        ("pyodide-lock.json", "damaged"),
        ("numpy-2-cp314-cp314-win_amd64.whl", "not for Pyodide"),
    ],
)
def test_a_wrong_file_is_refused(folder, name, message):
    write_files(folder, {name: "other"})
    with pytest.raises(UserError, match=message):
        local_runtime(folder)


@pytest.mark.parametrize("lock", ["{}", "[]", '{"packages": {}}', '{"packages": []}'])
def test_a_lock_file_without_the_kernels_packages_is_damaged(folder, lock):
    write_files(folder, {"pyodide-lock.json": lock})
    with pytest.raises(UserError, match="damaged"):
        local_runtime(folder)
