"""A student's first minutes, in JupyterLab."""

import os
import shutil

import pytest
from playwright.sync_api import expect

from tests.servers import jupyterlab, serving
from tests.support import ROOT

pytestmark = pytest.mark.slow
CHECK, HINT = 'check("count_bulls")', 'hint("count_bulls")'
ANSWER = """def count_bulls(first, second):
    bulls = {}
    for place in range(len(first)):
        if first[place] == second[place]:
            bulls += 1
    return bulls"""


def run_cell(page, containing, new_source=None):
    inputs = page.locator(".jp-Cell-inputWrapper", has_text=containing)
    cell = page.locator(".jp-CodeCell", has=inputs).first
    cell.locator(".jp-InputArea:visible, .jp-InputPlaceholder:visible").first.click()
    if new_source:
        cell.locator(".cm-content").fill(new_source)
    page.keyboard.press("Shift+Enter")
    return cell


@pytest.mark.parametrize(("theme", "versions"), [("Light", "newest"), ("Dark", "newest"), ("Dark", "colab")])
def test_set_up_fail_take_a_hint_and_pass(page, tmp_path, theme, versions):
    shutil.copy(ROOT / "assignments" / "bulls_cows" / "bulls_cows.ipynb", tmp_path)
    with jupyterlab(tmp_path, theme, versions) as open_notebook:
        open_notebook(page, "bulls_cows.ipynb", runs=False)
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
        setup = run_cell(page, "Setup: run this cell first")
        expect(setup.locator(".ag")).to_contain_text("Ready.")
        assert setup.bounding_box()["height"] < 300
        run_cell(page, "def count_bulls(", ANSWER.format(1))
        verdict = run_cell(page, CHECK).locator(".ag")
        expect(verdict).to_contain_text("One small change on line 2")
        verdict.get_by_text("Watch it run").click()
        expect(verdict.locator(".ag-trace")).to_be_visible()
        expect(run_cell(page, HINT).locator(".ag")).to_contain_text("Hint 1 of 3")
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/lesson-{theme}-{versions}.png")
        run_cell(page, "def count_bulls(", ANSWER.format(0))
        expect(run_cell(page, CHECK).locator(".ag")).to_contain_text("Well done")


def test_learn_opens_the_start_page_and_its_links_lead_to_the_lessons(page, tmp_path):
    with serving(["autograder", "learn", "mine", "--no-browser"], tmp_path) as address:
        page.goto(address)
        page.get_by_role("link", name="Warmer or Colder").click()
        expect(page.get_by_role("heading", name="Before you start")).to_be_visible()
