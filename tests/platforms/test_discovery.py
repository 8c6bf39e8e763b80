"""A new platform is one file."""

import sys

import pytest

from autograder import platforms
from autograder.intake.sorter import collect
from autograder.platforms.base import Origin
from tests.support import write_files

SLATE = """
from autograder.platforms.base import Origin, Platform, Stamp

class Slate(Platform):
    name = "slate"

    def read_name(self, name):
        student, found, own_name = name.partition("~")
        return Stamp(Origin(student, platform=self.name), own_name) if found else None

PLATFORM = Slate()
"""


@pytest.fixture
def slate(tmp_path, monkeypatch):
    write_files(tmp_path, {"more/slate.py": SLATE})
    monkeypatch.setattr(platforms, "__path__", [*platforms.__path__, str(tmp_path / "more")])
    platforms.all_platforms.cache_clear()
    yield
    platforms.all_platforms.cache_clear()
    sys.modules.pop("autograder.platforms.slate", None)


def test_a_new_module_is_used_without_being_listed(slate, tmp_path):
    write_files(tmp_path / "download", {"ana~a.ipynb": "x", "ana~tools.py": "y"})
    (submission,) = collect([tmp_path / "download"], "ps1", tmp_path / "out")
    assert submission.origin == Origin("ana", platform="slate")


@pytest.mark.parametrize("name", ["canvas", "moodle", "blackboard", "brightspace", "nbgrader", ""])
def test_the_names_in_stored_files_lead_to_their_platforms(name):
    platform = platforms.platform_of(Origin("ana", platform=name))
    assert platform.name == name


def test_an_unknown_name_leads_to_the_plain_default():
    platform = platforms.platform_of(Origin("ana", platform="retired"))
    assert platform.name == ""
