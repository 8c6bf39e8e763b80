import json
from math import inf, nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.checks.harness.values import Opaque, decode, encode, same

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.sets(SCALARS) | st.dictionaries(SCALARS, inner),
    max_leaves=10,
)


@given(VALUES)
def test_plain_values_cross_unchanged(value):
    assert decode(json.loads(json.dumps(encode(value)))) == value


def test_what_is_not_plain_equals_nothing():
    circle = []
    circle.append(circle)
    for value in (object(), circle, 10**5000, "x" * 10**6, print):
        assert isinstance(decode(encode(value)), Opaque)
        assert decode(encode(value)) != decode(encode(value))


@pytest.mark.parametrize(
    ("expected", "actual", "is_same"),
    [
        (inf, inf, True),
        ([-inf, 1e305], (-inf, 1e305), True),
        ({"mean": nan}, {"mean": nan}, True),
        (0.3, 0.1 + 0.2, True),
        (inf, -inf, False),
        (inf, 1e308, False),
        (nan, 0, False),
        (1.0, 10**400, False),
    ],
)
def test_floats_are_compared_as_a_person_would(expected, actual, is_same):
    assert same(expected, actual) == is_same
