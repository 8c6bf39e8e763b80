"""Two markers mark a class of 30 in Chromium, by keyboard alone."""

import csv
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests import support
from tests.servers import serving
from tests.support import cli, filled, write_files

pytestmark = pytest.mark.slow
STUDENTS = [f"s{number}" for number in range(1001, 1031)]
MARK = ["autograder", "mark", "--no-browser", "--port"]
TOTALS = """SELECT student_id, total(coalesce(manual_score, auto_score)) FROM grade
    JOIN submitted_notebook n ON n.id = grade.notebook_id
    JOIN submitted_assignment a ON a.id = n.assignment_id GROUP BY 1"""


def press(page, key):
    """For a key that leads to another page."""
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_class_is_marked_with_one_key_for_each_answer(browser, tmp_path):
    changes = {student: number % 3 + 1 for number, student in enumerate(STUDENTS)}
    files = {
        f"class/{student}.ipynb": filled(cells={"reflection": f"{student} has {changes[student]} changes."})
        for student in STUDENTS
    }
    write_files(
        tmp_path, files | {"book.csv": "Username,Bulls and Cows\n" + "".join(f"{student},\n" for student in STUDENTS)}
    )
    cli("grade", "bulls_cows", "class", cwd=tmp_path)
    me, kim = browser.new_page(), browser.new_page()
    with serving([*MARK, 0], tmp_path) as link:
        site = link.partition("/?")[0]
        me.goto(link)
        me.get_by_placeholder("Name").fill("Kim")
        press(me, "Enter")
        kim.goto(me.get_by_label("The link for Kim").input_value())
        me.goto(f"{site}/class/bulls_cows/mark?question=bulls_cows/testing")
        for key in ("a", "1", "1"):  # The class has one answer to each of these.
            press(me, key)
            press(me, "Enter")
        kim.goto(f"{site}/class/bulls_cows/mark?question=bulls_cows/reflection")
        seen = []
        for marker in [me, kim] * 14:
            student, count = re.search(r"(s\d+) has (\d)", marker.locator("#work").inner_text()).groups()
            seen.append(student)
            press(marker, str(4 - int(count)))
        assert len(set(seen)) == 28
        me.keyboard.press("c")
        me.keyboard.type("A draft")
        me.reload()
        expect(me.locator("textarea")).to_have_value("A draft")
    me.keyboard.press("1")
    expect(me.get_by_role("alert")).to_contain_text("Not saved")

    with serving([*MARK, site.rpartition(":")[2]], tmp_path):
        me.reload()
        expect(me.locator("textarea")).to_have_value("A draft")
        for marker in (kim, me):
            student, count = re.search(r"(s\d+) has (\d)", marker.locator("#work").inner_text()).groups()
            marker.keyboard.press("s")
            marker.keyboard.type(f"{count},0")
            press(marker, "Enter")
        expect(me.locator("h1")).to_contain_text("Nothing of reflection waits")
    wanted = {each: 24 + changes[each] for each in STUDENTS}
    with closing(sqlite3.connect(tmp_path / "grading/gradebook.db")) as database:
        assert dict(database.execute(TOTALS)) == wanted
    assert all(f"<b>{wanted[each]}</b> of 30" in support.page(tmp_path / "grading", each) for each in STUDENTS)
    assert "A draft" in support.page(tmp_path / "grading", student)
    cli("export", "bulls_cows", "--gradebook", "book.csv", "--to", "upload.csv", cwd=tmp_path)
    with open(tmp_path / "upload.csv", encoding="utf-8") as file:
        assert {row["Username"]: int(row["Bulls and Cows"]) for row in csv.DictReader(file)} == wanted
