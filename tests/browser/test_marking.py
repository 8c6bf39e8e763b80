"""Marking in Chromium, by keyboard alone."""

import csv
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from autograder.gradebook.events import Comment, ItemEdit, Score, Undo
from autograder.gradebook.folder import OutputFolder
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
    page.keyboard.press(key)
    settle(page)


def settle(page):
    expect(page.locator("body.saving")).to_have_count(0)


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
        expect(me.locator("h1")).to_contain_text("waits for a mark")
    wanted = {each: 24 + changes[each] for each in STUDENTS}
    with closing(sqlite3.connect(tmp_path / "grading/gradebook.db")) as database:
        assert dict(database.execute(TOTALS)) == wanted
    assert all(f"<b>{wanted[each]}</b> of 30" in support.page(tmp_path / "grading", each) for each in STUDENTS)
    assert "A draft" in support.page(tmp_path / "grading", student)
    cli("export", "bulls_cows", "--gradebook", "book.csv", "--to", "upload.csv", cwd=tmp_path)
    with open(tmp_path / "upload.csv", encoding="utf-8") as file:
        assert {row["Username"]: int(row["Bulls and Cows"]) for row in csv.DictReader(file)} == wanted


SLOW_SAVES = """
const send = fetch;
window.fetch = async (address, request) => {
  if (request?.method === "POST") await new Promise((done) => setTimeout(done, 1000));
  return send(address, request);
};
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """An output folder with six different answers, all waiting."""
    root = tmp_path_factory.mktemp("graded")
    write_files(root, {f"class/{each}.ipynb": filled(cells={"reflection": f"By {each}."}) for each in STUDENTS[:6]})
    cli("grade", "bulls_cows", "class", cwd=root)
    return root / "grading"


@pytest.fixture
def marker(page, graded, tmp_path):
    """A page with the first answer open, on which every save takes a second."""
    shutil.copytree(graded, tmp_path / "grading")
    with serving([*MARK, 0], tmp_path) as link:
        page.add_init_script(SLOW_SAVES)
        page.goto(link)
        page.goto(f"{link.partition('/?')[0]}/class/bulls_cows/mark?question=bulls_cows/reflection")
        yield page


def type_fast(page, keys):
    """Types at 30 ms a key, and never waits for the page. A named key stands in braces."""
    for named, plain in re.findall(r"\{(.+?)\}|(.)", keys):
        page.keyboard.press(named or plain, delay=30)
    settle(page)


def journal(root):
    """What was typed into the journal: each entry's student, counted in the order of marking, and its value."""
    order, entries = {}, []
    for event in OutputFolder(root / "grading", "bulls_cows").journal.events():
        if isinstance(event, Score | Comment):
            entries.append((order.setdefault(event.subject.student, len(order) + 1), event.value))
        elif type(event) in (ItemEdit, Undo):
            entries.append((event.kind, tuple(event.value) if isinstance(event, ItemEdit) else None))
    return entries


def test_the_journal_holds_exactly_what_a_quick_typist_typed(marker, tmp_path):
    type_fast(
        marker,
        "1"
        "r0.5{Tab}Too vague{Enter}"
        "cYou must justify 2 of your 3 cuts.{Enter}4"
        "cFulk{Backspace}l marks{Shift+Enter}for $f(x)${Enter}f"
        "s1,5{Enter}"
        "{Shift+Digit3}r-0.5{Tab}Untidy{Enter}{Shift+Digit4}{Enter}"
        "cnclear{Home}U{End}!{Enter}0",
    )
    assert journal(tmp_path) == [
        (1, 3),
        ("item", (0.5, "Too vague")),
        (2, 0.5),
        (2, "You must justify 2 of your 3 cuts."),
        (3, 3),
        (3, "Full marks\nfor $f(x)$"),
        (4, 1.5),
        ("item", (-0.5, "Untidy")),
        (5, 1.5),
        (6, 0),
        (6, "Unclear!"),
    ]


def test_keys_after_a_failed_save_are_listed_and_not_applied(marker, tmp_path):
    type_fast(marker, "fs9{Enter}" + "cunfair{Escape}1" * 12)  # It goes on after the failure.
    expect(marker.get_by_role("alert")).to_contain_text("Not saved. 9 is more than")
    expect(marker.get_by_role("alert")).to_contain_text("Not applied: " + "cunfair[Escape]1" * 12)
    assert journal(tmp_path) == [(1, 3)]


def test_a_comment_typed_past_the_last_answer_runs_no_shortcut(marker, tmp_path):
    type_fast(marker, "ffffffcunfair{Enter}0")
    expect(marker.get_by_role("alert")).to_contain_text("Not applied: cunfair[Enter]0")
    assert journal(tmp_path) == [(number, 3) for number in range(1, 7)]


def test_letters_after_a_click_during_a_save_run_no_shortcut(marker, tmp_path):
    box = marker.locator("textarea").bounding_box()
    marker.keyboard.press("f")
    marker.mouse.click(box["x"] + 9, box["y"] + 9)
    type_fast(marker, "fun")
    expect(marker.get_by_role("alert")).to_contain_text("Not applied: fun")
    assert journal(tmp_path) == [(1, 3)]


def test_a_capital_is_no_shortcut(marker, tmp_path):
    type_fast(marker, "{Shift+F}un")
    expect(marker.get_by_role("alert")).to_contain_text("Not applied: Fun")
    assert journal(tmp_path) == []


def test_a_comment_that_is_left_by_an_arrow_is_saved(marker, tmp_path):
    type_fast(marker, "cSee me.{Enter}{ArrowRight}f")
    assert journal(tmp_path) == [(1, "See me."), (2, 3)]


def test_the_report_is_sorted_and_leads_to_feedback_on_the_site(marker):
    type_fast(marker, "f{Escape}")
    marker.get_by_role("link", name="The class report").click()
    for _ in range(2):
        marker.get_by_role("button", name="Score", exact=True).click()
    marker.locator("#students tbody a").first.click()
    expect(marker.locator("#reflection")).to_contain_text("3 / 3")
