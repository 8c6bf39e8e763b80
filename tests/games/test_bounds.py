"""The stored bounds of Codebreaker's strategies."""

import pytest

from autograder.games.bounds import STORED, played, records
from autograder.games.rules import Rules


@pytest.mark.slow
@pytest.mark.parametrize(("count", "length"), STORED)
def test_playing_gives_the_stored_records(count, length):
    found = played(Rules("0123456789"[-count:], length))
    assert found == STORED[count, length]


def test_a_game_that_is_not_stored_is_played():
    found = records(Rules("12", 2))
    assert found.first_fit == (3, 2)
