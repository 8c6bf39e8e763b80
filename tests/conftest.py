import os
import shutil
from unittest import mock

import pytest
from hypothesis import settings

from autograder.grading.grader import Grader
from autograder.pipeline.pool import Pool
from tests.support import ROOT, as_bytes, assignment

# Every Jupyter program that a test starts would spend seconds importing packages that none of them uses.
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(ROOT / "tests/stubs")]))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the slow tests too")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session")
def grade():
    """Grades one file's content in a confined worker."""
    graders = {}

    def grade(content, id="bulls_cows", name="work.ipynb", with_lines=True):
        if id not in graders:
            graders[id] = Grader(assignment(id))
        result = graders[id].grade({name: as_bytes(content)}, classmates=None if with_lines else {})
        assert not result.faults
        return result

    yield grade
    for grader in graders.values():
        grader.close()


@pytest.fixture
def course(tmp_path):
    """A copy of the course that a test may change."""
    root = tmp_path / "course"
    for folder in ("solutions", "assignments"):
        shutil.copytree(ROOT / folder, root / folder)
    shutil.copy(ROOT / "course.toml", root)
    return root


@pytest.fixture(scope="session", autouse=True)
def one_grading_process():
    """Each takes a second to start, and the cores are busy with other tests. Commands still use them all."""
    with mock.patch("autograder.pipeline.pool.Pool", lambda jobs, _: Pool(jobs, 1)):
        yield
