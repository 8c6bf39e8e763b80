import pytest

from tests.pipeline.classes import ROSTER, with_team
from tests.pipeline.conftest import instructor  # noqa: F401
from tests.support import filled

pytestmark = pytest.mark.slow
TEAM = with_team("Mira Okafor", "Ben Ito")


@pytest.mark.parametrize(
    "files, roster, pairs",
    [
        ({"s1001.ipynb": TEAM, "s1002.ipynb": TEAM}, ROSTER, []),
        ({"s1001.ipynb": TEAM, "s1002.ipynb": with_team("Ben Ito")}, ROSTER, [["s1001", "s1002"]]),
        ({"s1001.ipynb": TEAM, "s1002.ipynb": with_team("Ben Ito")}, None, [["s1001", "s1002"]]),
        ({"s1001.ipynb": TEAM, "s1005.ipynb": filled()}, ROSTER, [["s1001", "s1005"]]),
        ({"Ana Li.ipynb": filled(), "Ana Li (1).ipynb": filled(after=["1"])}, None, []),
    ],
    ids=[
        "a team on the roster",
        "named one way only",
        "likewise, with no roster",
        "a team and a stranger",
        "a second download",
    ],
)
def test_the_same_code_is_a_pair_only_between_strangers(instructor, files, roster, pairs):  # noqa: F811
    instructor.grade(files, roster)
    assert [pair.students for pair in instructor.results.similar] == pairs


def test_a_team_that_the_instructor_has_named_is_no_pair(instructor):  # noqa: F811
    instructor.grade({"s1001.ipynb": filled(), "s1005.ipynb": filled(after=["1"])}, ROSTER)
    instructor.decide("s1001", "team", "s1005")
    assert instructor.results.similar == []
