"""A seeded choice of each kind of slip, in each lesson. `python -m tests.benchmarks.slips` makes them all."""

import random

import pytest

from tests.lessons.agreement import lesson_kernel
from tests.lessons.slips import all_slips, graded_slips
from tests.support import IDS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("id", IDS)
def test_one_slip_is_graded_fairly_and_explained_truly(id, grade, tmp_path):
    slips = list(all_slips(id))
    random.Random(1326).shuffle(slips)
    one_of_each_kind = list({slip.kind: slip for slip in slips}.values())
    chosen = one_of_each_kind[:3] if id == "codebreaker" else one_of_each_kind  # Each of its gradings plays 720 games.

    with lesson_kernel(id, tmp_path) as run:
        graded = list(graded_slips(id, chosen, lambda notebook: grade(notebook, id), run))

    faults = [f"{slip}: {fault}" for slip, _, faults in graded for fault in faults]
    assert len(one_of_each_kind) >= 8
    assert not faults, "\n".join(faults)
