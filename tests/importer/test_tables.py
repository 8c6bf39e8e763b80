"""An imported data sheet, whose table is loaded by given code."""

from contextlib import closing

import pytest

from autograder.grading.grader import Grader
from tests.importer.notebooks import imported
from tests.importer.test_kinds import graded

pytestmark = pytest.mark.slow
SHEET = """
-- text
# Bikes
-- code
# Provided
import pandas as pd
df = pd.DataFrame({"station": ["b", "a", "b"], "rides": [5, 7, 11], "temp": [20.5, None, 17]})
-- text
## Q1
Store the mean temperature in `mean_temp`.
-- code
mean_temp = df.temp.mean()
-- text
## Q2
Make `totals`, the rides of each station in the DataFrame, to predict demand.
-- code
totals = df.groupby("station").rides.sum()
"""
PYPLOT = "import matplotlib.pyplot as plt\n"
GROUPED = "totals = df.groupby('station').rides"


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with closing(Grader(imported(tmp_path_factory.mktemp("bikes"), SHEET)[1])) as grader:
        yield grader


@pytest.fixture(scope="module")
def months(tmp_path_factory):
    sheet = f"-- text\n## Q1\nDraw the counts by month.\n-- code\n{PYPLOT}plt.bar([4, 5, 6], [7, 9, 2])"
    with closing(Grader(imported(tmp_path_factory.mktemp("months"), sheet)[1])) as grader:
        yield grader


@pytest.mark.parametrize(
    ("source", "waits_on"),
    [
        (f"{GROUPED}.sum().reset_index()", ["a DataFrame for a Series"]),
        (f"{GROUPED}.sum().to_dict()", ["a dictionary for a Series"]),
        (f"{GROUPED}.max().to_dict()", []),
        ("totals = {'a': 23, 'b': 0}", []),
    ],
)
def test_right_values_in_a_container_that_the_task_leaves_open_wait(grader, source, waits_on):
    step = graded(grader, "q2", source).steps["q2"]
    assert list(step.unconfirmed) == waits_on


def test_an_earlier_answer_that_spoils_given_data_costs_no_later_one(grader):
    step = graded(grader, "q1", "df = df.dropna()\nmean_temp = df.temp.mean()").steps["q2"]
    assert step.status == "passed", step.message


def test_no_case_is_made_up_on_which_the_model_answer_gives_nan(tmp_path):
    code = "import numpy as np\ndef scaled(x):\n    return (x - x.min()) / np.ptp(x)\nscaled(np.array([1.5, 4, 2]))"
    _, assignment = imported(tmp_path, f"-- text\n## Q1\nWrite `scaled(x)`.\n-- code\n{code}")
    shown = [trial.shown for trial in assignment.questions["scaled"].trials]
    assert len(shown) > 5
    assert not any("nan" in each for each in shown)


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("plt.bar([6, 5, 4], [2, 9, 7])", "passed"),
        ("plt.bar(['Apr', 'May', 'Jun'], [7, 9, 2])", "passed"),
        ("plt.bar([6, 5, 4], [7, 9, 2])", "failed"),
        ("plt.bar(['4', '5', '6'], [2, 7, 9])", "failed"),
    ],
)
def test_bars_on_a_scale_of_numbers_have_to_stand_in_their_places(months, source, status):
    assert graded(months, "q1", PYPLOT + source).steps["q1"].status == status
