import json
import os
import shutil
import zipfile
from importlib.metadata import version

import pytest

from tests.support import cli, filled, run, write_files


@pytest.mark.slow
def test_the_zip_sets_itself_up_and_grades_a_submission(tmp_path):
    cli("gradescope", "bulls_cows", cwd=tmp_path)
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "bulls_cows-gradescope.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall(root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    settings = {"PIP_NO_COMPILE": "0", "UV_PYTHON_DOWNLOADS": "never"}
    log = run("bash", root / "source" / "setup.sh", cwd=root, env=settings).stdout
    assert "The autograder is ready" in log
    assert "WARNING" not in log
    assert {path.name for path in root.iterdir()} == {"source", "run_autograder"}
    installed = run(root / "source/env/bin/pip", "freeze").stdout.split()
    assert f"traitlets=={version('traitlets')}" in installed

    def graded(files):
        shutil.rmtree(root / "submission", ignore_errors=True)
        write_files(root / "submission", files)
        run(
            "bash",
            "-c",
            "ulimit -v 786432 && bash run_autograder" if os.uname().sysname == "Linux" else "bash run_autograder",
            cwd=root,
        )
        return json.loads((root / "results" / "results.json").read_bytes())

    results = graded({"my work.ipynb": filled(edit={"count_cows": [" - ", " + "]}, before=["herd = [0] * 10**9"])})
    assert (results["score"], results["output_format"], len(results["tests"])) == (20, "text", 8)
    assert [test["name"] for test in results["tests"] if test["status"] == "failed"] == ["count_cows"]
    assert "is empty" in graded({"a.ipynb": ""})["output"]
