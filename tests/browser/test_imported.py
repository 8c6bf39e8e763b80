"""An imported homework in JupyterLab, with no file beside it."""

import os

import pytest
from playwright.sync_api import expect

from tests.browser.test_lesson import run_cell
from tests.importer.conftest import homework  # noqa: F401
from tests.servers import jupyterlab

pytestmark = pytest.mark.slow
READ = "import pandas as pd\ndf = pd.read_csv('weather.csv')\nmean_temp = df.groupby('city').temp_c"
LOOP = "bill = 0\nwhile (text := input()) != 'done': bill {} float(text)\nprint(bill)"
# For each question: a wrong answer, what it is told, and the edit that puts it right.
TRIES = {
    "running_total": (
        "def running_total(xs): return [sum(xs[:n]) for n in range(len(xs))]",
        "first difference",
        ":n",
        ":n+1",
    ),
    "q3": (LOOP.format("-="), "not the right one", "-=", "+="),
    "q4": (f"{READ}.max()", "first wrong value", "max", "mean"),
    "q5": ("mean_temp.plot.line(ylabel='C')", "a bar chart", "line", "bar"),
}


def test_each_kind_of_question_fails_usefully_and_then_passes(page, homework, tmp_path):  # noqa: F811
    (tmp_path / "hw.ipynb").write_bytes(homework.filled(**{name: f"# {name}!" for name in TRIES}))

    def tried(name, source):
        cell = run_cell(page, f"# {name}!", f"# {name}!\n{source}")
        if "input" in source:
            cell.locator(".jp-Stdin-input").fill("done")
            page.keyboard.press("Enter")
        return run_cell(page, f'check("{name}")').locator(".ag")

    with jupyterlab(tmp_path, "Light", "newest") as open_notebook:
        open_notebook(page, "hw.ipynb", runs=False)
        expect(run_cell(page, "Setup: run this cell first").locator(".ag")).to_contain_text("Ready.")
        for name, (wrong, words, old, new) in TRIES.items():
            expect(tried(name, wrong)).to_contain_text(words)
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=f"{folder}/imported-{name}.png")
            expect(tried(name, wrong.replace(old, new))).to_contain_text("Well done")
