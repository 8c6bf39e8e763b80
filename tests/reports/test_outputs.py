import pytest

from autograder.notebooks.cells import Cell
from autograder.notebooks.safe_html import outputs_as_html
from autograder.reports.listings import Lister

PLOTLY = {"application/vnd.plotly.v1+json": {"data": []}}


def display(data):
    return {"output_type": "display_data", "data": data, "metadata": {}}


@pytest.mark.parametrize(
    "data",
    [
        PLOTLY,
        {},
        {"application/vnd.jupyter.widget-view+json": {}, "text/plain": "IntSlider(value=0)"},
        {"text/html": "<div id='plot'></div><script>draw()</script>"},
        {"text/html": "<img id='frame'><label>Loop</label><script>play()</script>"},
    ],
)
def test_an_interactive_output_is_said_to_be_left_out(data):
    (html,) = outputs_as_html([display(data)])
    assert "was left out" in html


def test_an_interactive_plot_shows_its_still_picture():
    (html,) = outputs_as_html([display(PLOTLY | {"image/png": "AAAA"})])
    assert html.startswith('<img src="data:image/png')


def test_a_saved_run_is_labelled():
    cell = Cell("input()", outputs=[{"output_type": "stream", "name": "stdout", "text": "Hi"}], shows_saved_run=True)
    listing = Lister(set()).whole(cell)
    assert "saved in the notebook" in listing.note


def test_a_missing_saved_run_is_said_to_be_missing():
    listing = Lister(set()).whole(Cell("input()", shows_saved_run=True))
    assert "no saved run" in listing.note
