import pytest

from autograder.checks import Student
from autograder.checks.harness.harness import Harness
from autograder.checks.harness.requests import View
from autograder.limits import Limits
from autograder.notebooks.cells import numbered
from autograder.notebooks.code import Code
from autograder.tutor import crashes


@pytest.fixture
def student_with():
    """Makes a student whose notebook has these cells."""

    def student(*cells):
        code = Code(numbered(list(cells)))
        harness = Harness(code.sources, Limits())
        harness.load()
        return Student(code, lambda requests, edit: harness.run(View(edit=edit), requests), crashes)

    return student
