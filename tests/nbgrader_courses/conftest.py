import pytest

from tests.nbgrader_courses.building import NbgraderCourse


@pytest.fixture
def course(tmp_path):
    return NbgraderCourse(tmp_path / "course")
