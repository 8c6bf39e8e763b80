"""The browser edition, from a plain file server, under a sub-path, with every other host unreachable."""

import json
import os
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.players import Player
from tests.browser.test_lesson import ANSWER, CHECK, HINT, run_cell
from tests.nbgrader_courses.building import NbgraderCourse, answer, cell, graded
from tests.support import ROOT, cli, missing, solution_cells, write_files

pytestmark = pytest.mark.slow
DATA = {"data/prices.json": b'{"tea": 1.0}', "names.csv": "Zoë".encode("cp1252")}
READ_DATA = "print(open('data/prices.json').read(), open('names.csv', encoding='cp1252').read(), input())"
STUBBORN = "while True:\n    try: print(input())\n    except: pass"


class Files(SimpleHTTPRequestHandler):
    """Serves one site as two courses. `changes` stand in for a later build of it."""

    changes = {}

    def translate_path(self, path):
        path = re.sub(r"^/school/(games|other)/", "/site/", path)
        return str(self.changes.get(path.partition("?")[0]) or super().translate_path(path))

    def log_message(self, *details):
        pass


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """Bulls and Cows, the game, and an nbgrader assignment with data."""
    runtime = os.environ.get("PYODIDE_FOLDER") or missing("no Pyodide: set PYODIDE_FOLDER to test the browser edition")
    root = tmp_path_factory.mktemp("site")
    course = NbgraderCourse(root / "course")
    for part in ("solutions/bulls_cows", "solutions/play", "assignments/bulls_cows"):
        shutil.copytree(ROOT / part, course.root / part)
    course.write(cell(READ_DATA), answer("a", "a = 1"), graded("t", "assert a"), files=DATA)
    write_files(course.root, {"course.toml": '[assignments.bulls_cows]\ntitle = "Bulls and Cows"'})
    write_files(course.root / "release/ps1", {"one.ipynb": course.filled(), **DATA})
    cli("site", root / "site", "--runtime", runtime, cwd=course.root)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=root)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield SimpleNamespace(folder=root / "site", host=f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


@pytest.fixture
def visit(browser, site):
    """Gives a function that follows a link of the start page, in a new browser profile."""
    contexts, requested = [], []

    def visit(link, **options):
        # Requests for other hosts end at our server, which is no proxy. A route would turn the cache off.
        proxy = {"server": site.host, "bypass": "127.0.0.1"}
        contexts.append(context := browser.new_context(viewport={"width": 1280, "height": 900}, proxy=proxy, **options))
        context.set_default_timeout(60_000)
        context.on("request", lambda request: requested.append(request.url.removeprefix("blob:")))
        page = context.new_page()
        page.goto(f"{site.host}/school/games/")
        page.get_by_role("link", name=link).click()
        return page

    yield visit
    for context in contexts:
        context.close()
    assert [url for url in requested if not url.startswith((f"{site.host}/", "data:"))] == []


def run_scratch(page, source):
    scratch = page.locator(".jp-CodeCell").nth(1)
    scratch.locator(".cm-content").fill(source)
    page.keyboard.press("Control+Enter")
    return scratch.locator(".jp-OutputArea")


def type_in(page, text):
    page.locator(".jp-Stdin-input:visible").fill(text)
    page.keyboard.press("Enter")


def press_stop(page):
    page.locator('[data-command="notebook:interrupt-kernel"]').click()


def reload_once_saved(page):
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    page.reload()


def downloaded(page, button="Download"):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    return download.value


def test_a_lesson_from_setup_to_its_grade(visit, grade):
    page = visit("Bulls and Cows")
    expect(page.locator(".course-bar")).to_be_visible()
    expect(run_cell(page, "Setup: run this cell first").locator(".ag")).to_contain_text("Ready.")
    expect(page.locator("#menu-panel-wrapper")).not_to_contain_text("Trusted")

    team = page.locator(".jp-MarkdownCell", has_text="double-click here").first
    team.dblclick()
    expect(page.locator(".jp-MarkdownCell .cm-focused")).to_be_visible()

    run_cell(page, "def count_bulls(", ANSWER.format(1))
    verdict = run_cell(page, CHECK).locator(".ag")
    expect(verdict).to_contain_text("One small change on line 2")
    verdict.get_by_text("Watch it run").click()
    expect(verdict.locator(".ag-trace")).to_be_visible()
    expect(run_cell(page, HINT).locator(".ag")).to_contain_text("Hint 1 of 3")

    # No loop that check() could count, so only the stop button ends it this soon.
    run_cell(page, "def count_bulls(", "def count_bulls(a, b): return any(n for n in iter(int, 1))")
    run_cell(page, CHECK)
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(1)
    page.wait_for_timeout(1500)
    press_stop(page)
    expect(verdict).to_contain_text("You stopped the check")
    run_cell(page, "def count_bulls(", ANSWER.format(0))
    expect(run_cell(page, CHECK).locator(".ag")).to_contain_text("Well done")

    output = run_scratch(page, "while True: print('again ' * 1000)")
    expect(output).to_contain_text("prints so much")
    press_stop(page)
    expect(output).to_contain_text("KeyboardInterrupt")

    others = [source for source in solution_cells() if "def " in source and "def count_bulls" not in source]
    output = run_scratch(page, "\n".join(["import random", *others, "bulls_cows()"]))
    type_in(page, "1234")
    expect(output).to_contain_text(re.compile("[BCX]{4}|cracked"))
    press_stop(page)
    expect(output).to_contain_text(re.compile("KeyboardInterrupt|cracked"))

    run_cell(page, "Your own game: run this cell")
    Player(page).guess("1234")

    reload_once_saved(page)
    expect(page.locator(".jp-CodeCell", has_text="bulls = 0").first).to_be_attached()
    handed_in = downloaded(page).path().read_bytes()
    page.close()  # Its new kernel would compete with the grader.
    result = grade(handed_in)
    assert [result.steps[name].status for name in ("count_bulls", "response")] == ["passed", "passed"]


def test_play_opens_straight_into_the_game(visit):
    page = visit("Play")
    player = Player(page)
    expect(player.box).to_be_focused()
    page.set_viewport_size({"width": 1366, "height": 657})  # What a Chromebook leaves of its screen.
    expect(player.box).to_be_in_viewport(ratio=1)
    player.guess("1234")
    expect(page.locator(".jp-InputArea:visible, .jp-InputPlaceholder:visible, .lm-MenuBar:visible")).to_have_count(0)


def test_data_input_and_stopping_need_no_service_worker_as_on_plain_http(visit):
    page = visit("ps1", service_workers="block")
    expect(page.locator(".course-bar")).to_be_visible()
    reader = run_cell(page, "prices.json")
    type_in(page, "héllo")
    expect(reader).to_contain_text('{"tea": 1.0} Zoë héllo')

    run_scratch(page, STUBBORN)
    expect(page.locator(".jp-Stdin-input")).to_be_visible()
    press_stop(page)
    page.get_by_role("button", name="Restart Python").click()
    expect(page.locator(".jp-Stdin-input:visible")).to_have_count(0)
    download = downloaded(page)
    assert download.suggested_filename == "one.ipynb"
    assert "except: pass" in download.path().read_text("utf-8")


def test_work_outlasts_a_new_version_and_stays_out_of_another_course(visit, site, tmp_path, monkeypatch):
    write_files(tmp_path, {"never.mjs": "await new Promise(() => {})"})  # Python is not needed, and is slow to start.
    monkeypatch.setattr(Files, "changes", {"/site/pyodide/pyodide.mjs": tmp_path / "never.mjs"})
    page = visit("ps1")
    answer_cell = page.locator(".jp-CodeCell .cm-content").nth(1)
    expect(page.locator(".course-bar")).to_be_visible()
    answer_cell.fill("a = 'mine'")
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    page.goto(page.url.replace("/games/", "/other/"))
    expect(answer_cell).to_contain_text("YOUR CODE HERE")

    description = json.loads((site.folder / "course/site.json").read_bytes())
    description["notebooks"]["ps1/one.ipynb"]["version"] = "later"
    later = (site.folder / "files/ps1/one.ipynb").read_text("utf-8").replace("YOUR CODE HERE", "NEW TASK")
    write_files(tmp_path, {"site.json": description, "one.ipynb": later})
    Files.changes["/site/course/site.json"] = tmp_path / "site.json"
    Files.changes["/site/files/ps1/one.ipynb"] = tmp_path / "one.ipynb"
    page.goto(page.url.replace("/other/", "/games/"))
    expect(answer_cell).to_have_text("a = 'mine'")

    page.get_by_role("button", name="Get the new one").click()
    backup = downloaded(page, "Download my work")
    expect(answer_cell).to_have_text("a = 'mine'")
    page.get_by_role("button", name="Yes, start again").click()
    expect(answer_cell).to_contain_text("NEW TASK")
    page.locator(".course-bar input").set_input_files(backup.path())
    page.get_by_role("button", name="Yes, open it").click()
    expect(answer_cell).to_have_text("a = 'mine'")
    expect(page.get_by_role("button", name="Get the new one")).to_be_visible()
