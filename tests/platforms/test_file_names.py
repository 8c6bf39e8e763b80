"""What each platform reads from the names in a download. All names are made up."""

import pytest

from autograder.platforms import own_names, platform_of, read_stamps
from autograder.platforms.base import Origin

CANVAS = "liana_LATE_4821_99310_lab1-1.ipynb"
MOODLE = "Ana Li_5512_assignsubmission_file_lab1.ipynb"
BLACKBOARD_STEM = "Lab 1_ali_attempt_2026-09-14-21-05-33"
BLACKBOARD = f"{BLACKBOARD_STEM}_lab1.ipynb"
BRIGHTSPACE_STEM = "30412-88107 - Ana Li - Sep 14, 2026 905 PM - "
BRIGHTSPACE = f"{BRIGHTSPACE_STEM}lab1.ipynb"


def origin_of(name):
    return read_stamps({name: None})[name].origin


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (CANVAS, Origin("liana_4821", "", "canvas", ["4821"], "", True, "liana_LATE_4821_99310_", order=99310)),
        (MOODLE, Origin("Ana_Li_5512", "Ana Li", "moodle", ["5512"], upload_prefix=MOODLE.removesuffix("lab1.ipynb"))),
        (BLACKBOARD, Origin("ali", "", "blackboard", ["ali"], "2026-09-14T21:05:33")),
        (
            BRIGHTSPACE,
            Origin("Ana_Li_30412", "Ana Li", "brightspace", [], "2026-09-14T21:05:00", False, BRIGHTSPACE_STEM),
        ),
    ],
)
def test_a_name_gives_the_origin_that_journals_store(name, expected):
    origin = origin_of(name)
    assert origin == expected


@pytest.mark.parametrize("name", [CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE])
def test_the_students_own_file_name_is_recovered(name):
    names = own_names(name)
    assert names == [name, "lab1.ipynb"]


def test_the_stricter_pattern_wins():
    origin = origin_of("ana_5512_assignsubmission_file_lab_10_20_a.ipynb")
    assert origin.platform == "moodle"


def test_a_file_that_blackboard_renamed_is_found_through_its_receipt():
    receipt = "Name: Ana Li (ali)\n\nFiles:\n\tOriginal filename: übung.ipynb\n\tFilename: 3f2a9c.ipynb\n"
    stamps = read_stamps({f"{BLACKBOARD_STEM}.txt": lambda: receipt, "3f2a9c.ipynb": lambda: "work"})
    assert stamps["3f2a9c.ipynb"].origin.name == "Ana Li"
    assert stamps["3f2a9c.ipynb"].renamed == f"{BLACKBOARD_STEM}_übung.ipynb"


def test_brightspaces_group_folders_name_who_handed_in():
    origin = origin_of("7731-88107 - Group 3 - Ana Li - okt 2, 2026 1410")
    assert origin.name == "Ana Li"
    assert origin.submitted_at == "2026-10-02T14:10:00"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (CANVAS, CANVAS),
        ("liana_4821_99310_lab1.py", ""),
        (MOODLE, "Ana Li_5512_assignsubmission_file_ps1-feedback.html"),
        (BLACKBOARD, "ali-ps1-feedback.html"),
        (BRIGHTSPACE, f"{BRIGHTSPACE_STEM}ps1-feedback.html"),
    ],
)
def test_feedback_is_named_as_the_platform_takes_it_back(name, expected):
    origin = origin_of(name)
    feedback_name = platform_of(origin).feedback_name(origin, "ps1", name)
    assert feedback_name == expected
