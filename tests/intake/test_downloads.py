"""Limits and guards on what a download may hold."""

import io
import stat
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from autograder.errors import Unreadable, UserError
from autograder.intake import entries, links
from autograder.intake.collecting import collect
from tests.support import write_files, zipped


def received(path, out):
    def content(entry):
        try:
            return entry.read()
        except Unreadable as problem:
            return str(problem)

    return {found.origin.student: list(map(content, found.files)) for found in collect([path], "bulls_cows", out)}


def test_entries_cannot_leave_their_folder_and_links_are_not_followed(tmp_path):
    data = io.BytesIO(zipped({"../../up.ipynb": "x", "/abs.ipynb": "x", "..\\win.ipynb": "x", "ok.ipynb": "fine"}))
    with zipfile.ZipFile(data, "a") as archive:
        link = zipfile.ZipInfo("link.ipynb")
        link.external_attr = stat.S_IFLNK << 16
        archive.writestr(link, str(tmp_path / "private"))
    write_files(tmp_path, {"a.zip": data.getvalue(), "private": "secret", "class/ok.ipynb": "fine"})
    (tmp_path / "class" / "link.ipynb").symlink_to(tmp_path / "private")
    expected = {"ok": [b"fine"], "link": ["is a link, and links are not followed."]}
    assert received(tmp_path / "class", tmp_path / "out") == expected
    leaving = dict.fromkeys(["up", "abs", "win"], ["has a path that leads out of its zip."])
    assert received(tmp_path / "a.zip", tmp_path / "out") == expected | leaving


def test_one_students_oversized_or_nested_file_is_refused_alone(tmp_path):
    deep = b"x"
    for name in ("a.ipynb", "1.zip", "2.zip", "3.zip"):
        deep = zipped({name: deep})
    write_files(
        tmp_path, {"class/deep.zip": deep, "class/big.zip": zipped({"a.ipynb": bytes(entries.MAX_FILE_BYTES + 1)})}
    )
    write_files(tmp_path, {"class/ok.zip": zipped({"a.ipynb": "fine"})})
    assert received(tmp_path / "class", tmp_path / "out") == {
        "big": ["is larger than the limit of 50 MB."],
        "deep": ["is nested deeper than the limit of 3 zips."],
        "ok": [b"fine"],
    }


@pytest.mark.parametrize(
    ("allowance", "message"), [({"size": 5}, "unpacks to more"), ({"entries": 1}, "more than the limit")]
)
def test_a_download_past_its_limits_is_refused_at_once(tmp_path, monkeypatch, allowance, message):
    real = entries._Allowance
    monkeypatch.setattr(entries, "_Allowance", lambda: real(**allowance))
    write_files(tmp_path, {"a.zip": zipped({"a.py": "x = 1", "b.py": "x = 2"})})
    with pytest.raises(UserError, match=f"a.zip .*{message}"):
        received(tmp_path / "a.zip", tmp_path / "out")


def test_plain_names_with_numbers_are_not_taken_for_canvas(tmp_path):
    write_files(tmp_path / "class", {"hw_1_2_mira.ipynb": "a", "hw_1_2_ben.ipynb": "b"})
    assert set(received(tmp_path / "class", tmp_path / "out")) == {"hw_1_2_mira", "hw_1_2_ben"}


def test_cloned_repositories_are_known_by_the_end_of_their_names(tmp_path):
    write_files(
        tmp_path / "class", {"lab-1-mira-o/.git/HEAD": "", "lab-1-mira-o/a.ipynb": "a", "lab-1-ben/src/a.py": "b"}
    )
    ben, mira = collect([tmp_path / "class"], "bulls_cows", tmp_path / "out")
    assert "mira-o" in mira.origin.ids and [entry.name for entry in ben.files + mira.files] == [
        "lab-1-ben/src/a.py",
        "lab-1-mira-o/a.ipynb",
    ]


@pytest.fixture
def github(monkeypatch):
    """A stand-in for GitHub on the loopback address. /elsewhere is outside it."""
    pages = {
        "/file/mira/hw/main/My%20Lab.ipynb": b"mira's",
        "/repository/ben/hw/zip/HEAD": zipped({"hw-main/a.ipynb": "ben's"}),
    }
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(302 if "moved" in self.path else 200 if self.path in pages else 404)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(pages.get(self.path, b""))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(links, "ORIGINS", {kind: f"{address}/{kind}" for kind in links.ORIGINS})
        threading.Thread(target=server.serve_forever).start()
        yield address, pages, asked
        server.shutdown()


def test_links_are_fetched_from_github_only_and_the_copy_is_kept(tmp_path, github):
    address, pages, asked = github
    table = f"""Name;Link
mira;https://colab.research.google.com/github/mira/hw/blob/main/My%20Lab.ipynb#scrollTo=1
ben;https://github.com/ben/hw.git
cy;https://github.com/cy/hw/blob/main/a.ipynb
dee;{address}/elsewhere
eve;https://github.com/eve/moved/blob/main/a.ipynb
fay;
"""
    write_files(tmp_path, {"links.csv": table})
    first = received(tmp_path / "links.csv", tmp_path / "out")
    assert (first["mira"], first["ben"], first["fay"]) == ([b"mira's"], [b"ben's"], ["has no link."])
    assert (
        "private or does not exist" in first["cy"][0]
        and "not fetched" in first["dee"][0]
        and "leads away" in first["eve"][0]
    )
    assert "/elsewhere" not in asked
    pages.clear()
    assert received(tmp_path / "links.csv", tmp_path / "out") == first


def test_a_canvas_link_entry_is_fetched(tmp_path, github):
    page = '<meta http-equiv="Refresh" content="0; url=https://github.com/mira/hw/blob/main/My%20Lab.ipynb" />'
    write_files(tmp_path / "class", {"okaformira_4821_link.html": page})
    assert received(tmp_path / "class", tmp_path / "out") == {"okaformira_4821": [b"mira's"]}


@pytest.mark.parametrize(
    "link",
    [
        "https://github.com.example.org/a/b",
        "https://github.com@example.org/a/b",
        "https://github.com/a/b/blob/../../x",
        "https://colab.research.google.com/drive/1x",
    ],
)
def test_a_link_that_only_looks_like_github_has_no_address(link):
    with pytest.raises(Unreadable):
        links.download_address(link)
