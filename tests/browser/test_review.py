"""Marking in the formgrader, and the class report, in Chromium."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests import support
from tests.servers import serving
from tests.support import bare_solution, cli, filled, write_files

pytestmark = pytest.mark.slow
GRADEBOOK = "Username,Bulls and Cows\nmira,{}\n"


def test_a_mark_and_a_comment_survive_a_regrade_and_reach_the_export_and_the_feedback(page, tmp_path):
    notebook = bare_solution()
    notebook["cells"].append(
        {"cell_type": "markdown", "metadata": {}, "source": "Use letters. <script>window.ran = 1</script>"}
    )
    write_files(
        tmp_path,
        {
            "class/mira.ipynb": notebook,
            "class/ben.ipynb": filled(edit={"count_cows": [" - ", " + "]}),
            "book.csv": GRADEBOOK.format(""),
        },
    )
    cli("grade", "bulls_cows", "class", cwd=tmp_path)
    with serving(["autograder", "review"], tmp_path) as address:
        page.goto(address)
        page.get_by_role("link", name="Manual Grading").click()
        for _ in ("the assignment", "its notebook"):
            page.locator("#main-table").get_by_role("link", name="bulls_cows", exact=True).click()
            page.wait_for_load_state("networkidle")
        with closing(sqlite3.connect(tmp_path / "grading" / "gradebook.db")) as database:
            query = "SELECT n.id FROM submitted_notebook n JOIN submitted_assignment a ON a.id = n.assignment_id"
            (id,) = database.execute(f"{query} WHERE student_id = 'mira'").fetchone()
        page.locator(f"a[href*='{id}']").first.click()
        expect(page.locator("body")).to_contain_text("Use letters. <script>")
        page.wait_for_load_state("networkidle")
        for field, text in (("#reflection", "2.5"), ("#reflection-comment", "Good <b>ideas</b>")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.locator(field).press("Tab")
        assert page.evaluate("window.ran") is None
    write_files(tmp_path, {"class/mira.ipynb": notebook | {"nbformat_minor": 1}})
    assert "Graded 1" in cli("grade", "bulls_cows", "class", cwd=tmp_path).stdout
    cli("export", "bulls_cows", "--gradebook", "book.csv", "--to", "upload.csv", "--allow-pending", cwd=tmp_path)
    assert (tmp_path / "upload.csv").read_text(encoding="utf-8") == GRADEBOOK.format("24.5")
    assert "Good <b>ideas</b>" in support.page(tmp_path / "grading", "mira")

    page.goto((tmp_path / "grading/results/bulls_cows/report.html").as_uri())
    for first in ("ben", "mira"):
        page.get_by_role("button", name="Score", exact=True).click()
        expect(page.locator("#students tbody a").first).to_have_text(first)
    page.locator("#students tbody a").first.click()
    expect(page.locator("#reflection")).to_contain_text("2.5 / 3")
