import re
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support import IDS, ROOT, cli, filled, plain, results, run, write_files


@pytest.mark.slow
def test_the_wheel_bundles_the_course_and_grades_outside_the_checkout(tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env" / "bin" / "python"
    packages = Path(run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").stdout.strip())
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--target",
        packages,
        next(tmp_path.glob("*.whl")),
    )
    write_files(packages, {"dependencies.pth": sysconfig.get_path("purelib")})
    # The bundled course lies among the packages that student code may import, yet must stay out of its reach.
    peek = f"open({str(packages / 'autograder/bundled/course.toml')!r})"
    write_files(tmp_path, {"a.ipynb": filled(after=[peek])})
    done = run(python, "-m", "autograder", "grade", "bulls_cows", "a.ipynb", cwd=tmp_path)
    row = results(tmp_path / "grading")["a"]
    assert row["score"] == 22
    assert "PermissionError" in row["notes"][0] or "protection is off" in done.stderr
    run(python, "-m", "autograder", "init", "mine", cwd=tmp_path)
    assert (tmp_path / "mine" / "course.toml").read_bytes() == (ROOT / "course.toml").read_bytes()
    assert all((tmp_path / "mine" / "solutions" / id / "hidden.py").exists() for id in IDS)


def test_init_overwrites_nothing(course):
    assert "already exists" in cli("init", course, status=2).stderr


@pytest.mark.slow
def test_the_demo_names_pages_that_exist_even_inside_another_course(tmp_path):
    write_files(tmp_path, {"nbgrader_config.py": "", "source/ps/ps.ipynb": plain("1"), "course.toml": "[limits]"})
    pages = re.findall(r"(?m)^  (\S+\.html)", cli("demo", cwd=tmp_path).stdout)
    assert all(any(f"/{id}/" in page for page in pages) for id in IDS)
    assert all((tmp_path / page).is_file() for page in pages)
