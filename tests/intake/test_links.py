"""Work handed in as a link. GitHub and Google are stand-ins on the loopback address."""

import base64
import shutil
import ssl
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from autograder.errors import Unreadable
from autograder.intake import download
from autograder.intake.links import ORIGINS, find_link, resolve_link
from autograder.intake.sorter import collect
from tests.support import write_files, zipped

ID = "1aB_cD-eF2gH3iJ4kL5mN6oP7qR8sT9uV"
SHA = "0123456789abcdef0123456789abcdef01234567"
NOTEBOOK = b'{"cells": []}'
REPOSITORY = zipped({"hw-main/a.ipynb": NOTEBOOK})
FILE_LINK, FILE = "https://github.com/mira/hw/blob/main/a.ipynb", "/file/mira/hw/main/a.ipynb"
DRIVE_LINK, DRIVE = f"https://colab.research.google.com/drive/{ID}", f"/drive/uc?id={ID}&export=download"
CONTENT = f"/drive_content/download?id={ID}&export=download"
SIGN_IN = b"<!DOCTYPE html><html><title>Sign in</title></html>"
GO_ON = "again goes on from here"


def collected(path, out):
    return collect([path], "bulls_cows", out)


def content(entry):
    try:
        return entry.read()
    except Unreadable as problem:
        return str(problem)


class Web(ThreadingHTTPServer):
    """A page is its bytes, or (status, headers, bytes), or a function that gives either from the request's headers."""

    request_queue_size = 32

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.pages, self.asked, self.tokens = folder, {}, [], {}
        self.address = f"http://127.0.0.1:{self.server_port}"

    def submissions(self, *links):
        rows = "".join(f"s{number};{link}\n" for number, link in enumerate(links))
        write_files(self.folder, {"links.csv": f"ID;Link\n{rows}"})
        return collected(self.folder / "links.csv", self.folder / "out")

    def fetched(self, *links):
        return [content(entry) for submission in self.submissions(*links) for entry in submission.files]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.tokens[self.path] = self.headers["Authorization"]
        page = self.server.pages.get(self.path, (404, {}, b""))
        page = page(self.headers) if callable(page) else page
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def redirect(address):
    return 302, {"Location": address}, b""


@pytest.fixture
def web(tmp_path, monkeypatch):
    with Web(tmp_path) as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("GITHUB_TOKEN", raising=False)
        monkeypatch.delenv("GH_TOKEN", raising=False)
        for kind in ORIGINS:
            monkeypatch.setitem(ORIGINS, kind, f"{server.address}/{kind}")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("link", "path"),
    [
        ("github.com/m/hw/blob/main/a.ipynb?short_path=1", "/file/m/hw/main/a.ipynb"),
        ("https://github.com/m/hw/blob/fix/lab/a.ipynb", "/file/m/hw/fix/lab/a.ipynb"),
        ("https://raw.githubusercontent.com/m/hw/refs/heads/main/a.ipynb", "/file/m/hw/refs/heads/main/a.ipynb"),
        ("https://colab.research.google.com/github/m/hw/blob/main/A%20B.ipynb#x=1", "/file/m/hw/main/A%20B.ipynb"),
        ("https://github.com/m/hw.git", "/repository/m/hw/zip/HEAD"),
        ("https://github.com/m/hw/tree/main/lab", "/repository/m/hw/zip/main"),
        ("https://github.com/m/hw/tree/fix/lab/src", "/repository/m/hw/zip/fix/lab"),
        ("https://github.com/m/hw/tree/fix%2Flab", "/repository/m/hw/zip/fix/lab"),
        (f"https://github.com/m/hw/commit/{SHA}#diff-1", f"/repository/m/hw/zip/{SHA}"),
        (f"https://github.com/m/hw/pull/1/commits/{SHA}", f"/repository/m/hw/zip/{SHA}"),
        ("https://github.com/m/hw/archive/refs/heads/fix/lab.zip", "/repository/m/hw/zip/refs/heads/fix/lab"),
        ("https://github.com/m/hw/archive/v1.0.tar.gz", "/repository/m/hw/zip/v1.0"),
        ("https://codeload.github.com/m/hw/tar.gz/main", "/repository/m/hw/zip/main"),
        ("https://github.com/m/hw/releases/tag/v1.0", "/repository/m/hw/zip/refs/tags/v1.0"),
        ("https://gist.github.com/m/abc#file-a-ipynb", "/gist/m/abc/raw"),
        (f"https://gist.github.com/m/abc/{SHA}", f"/gist/m/abc/raw/{SHA}"),
        (f"https://gist.githubusercontent.com/m/abc/raw/{SHA}/a.ipynb", f"/gist/m/abc/raw/{SHA}/a.ipynb"),
        ("https://colab.research.google.com/gist/m/abc/a.ipynb", "/gist/m/abc/raw"),
        (f"{DRIVE_LINK}?usp=sharing#scrollTo=x", DRIVE),
        (f"colab.research.google.com/drive/{ID}", DRIVE),
        (f"https://colab.research.google.com/notebook#fileId={ID}&offline=true", DRIVE),
        (f"https://drive.google.com/file/d/{ID}/view?usp=drive_link", DRIVE),
        (f"https://drive.google.com/file/u/1/d/{ID}/edit", DRIVE),
        (f"https://drive.google.com/a/school.example/file/d/{ID}", DRIVE),
        (f"https://drive.google.com/file/d/{ID}/view?resourcekey=0-k", f"{DRIVE}&resourcekey=0-k"),
        (f"https://drive.google.com/open?id={ID}", DRIVE),
        (f"https://docs.google.com/uc?export=download&id={ID}", DRIVE),
        (f"https://drive.usercontent.google.com/download?id={ID}&authuser=0", DRIVE),
    ],
)
def test_each_form_of_link_is_fetched(web, link, path):
    web.pages[path] = REPOSITORY if path.startswith("/repository") else NOTEBOOK
    (submission,) = web.submissions(link)
    (file,) = submission.files
    assert file.name.endswith(".ipynb")
    assert content(file) == NOTEBOOK


@pytest.mark.parametrize("link", [FILE_LINK, DRIVE_LINK, "https://github.com/m/hw/tree/fix/lab"])
def test_a_second_run_uses_the_first_copy(web, link):
    web.pages = {FILE: NOTEBOOK, DRIVE: NOTEBOOK, "/repository/m/hw/zip/fix/lab": REPOSITORY}
    web.fetched(link)
    web.asked.clear()
    files = web.fetched(link)
    assert files == [NOTEBOOK]
    assert not web.asked


@pytest.mark.parametrize(
    "link",
    [
        "https://github.com.example.org/a/b",
        "https://github.com@example.org/a/b",
        "https://github.com/a/b/blob/../../x",
        "https://github.com/a/b/issues/1",
        "https://github.com/a",
        "https://[github.com/a/b",
        f"https://drive.google.com.example.org/file/d/{ID}",
        f"https://drive.google.com/drive/folders/{ID}",
        f"https://docs.google.com/document/d/{ID}/edit",
        "https://drive.google.com/open?id=a%26b%3Dccccccccccc",
        "https://colab.research.google.com/",
    ],
)
def test_other_links_have_no_address(link):
    with pytest.raises(Unreadable):
        resolve_link(link)


def test_the_link_that_can_be_fetched_is_preferred():
    link = find_link(f"See https://example.org/rules, https://github.com/mira and ({DRIVE_LINK}).")
    assert link == DRIVE_LINK


def test_a_canvas_link_entry_is_fetched(web, tmp_path):
    web.pages[FILE] = NOTEBOOK
    page = f'<meta http-equiv="Refresh" content="0; url={FILE_LINK}" />'
    write_files(tmp_path / "class", {"okaformira_4821_link.html": page})
    (submission,) = collected(tmp_path / "class", tmp_path / "out")
    assert list(map(content, submission.files)) == [NOTEBOOK]


def test_nothing_is_fetched_from_elsewhere(web):
    web.pages = {FILE: redirect("/elsewhere"), DRIVE: redirect(FILE + "x")}
    direct, moved, across, none = web.fetched(f"{web.address}/elsewhere", FILE_LINK, DRIVE_LINK, "")
    assert "not fetched" in direct
    assert "leads away" in moved
    assert "leads away" in across
    assert none == "has no link."
    assert set(web.asked) == {FILE, DRIVE}


@pytest.mark.parametrize(("body", "name"), [(NOTEBOOK, "drive.ipynb"), (b"x = 1", "drive.py"), (REPOSITORY, "a.ipynb")])
def test_drives_redirect_is_followed_and_the_file_is_named_by_its_content(web, body, name):
    web.pages = {DRIVE: redirect(CONTENT), CONTENT: body}
    (submission,) = web.submissions(DRIVE_LINK)
    assert submission.files[0].parts[-1] == name


def test_drives_virus_warning_is_confirmed(web):
    web.pages = {DRIVE: b"<html>Virus scan warning</html>", f"{CONTENT}&confirm=t": NOTEBOOK}
    files = web.fetched(DRIVE_LINK)
    assert files == [NOTEBOOK]


@pytest.mark.parametrize(
    ("link", "page", "message"),
    [
        (DRIVE_LINK, redirect("/accounts/ServiceLogin?continue=x"), "not shared"),
        (DRIVE_LINK, SIGN_IN, "not shared"),
        (DRIVE_LINK, (200, {"Content-Type": "text/html; charset=utf-8"}, b"Sign in"), "not shared"),
        (DRIVE_LINK, (403, {}, SIGN_IN), "not shared"),
        (FILE_LINK, (404, {}, b""), "private or does not exist"),
        (FILE_LINK, SIGN_IN, "a web page"),
        (FILE_LINK, b"", "empty"),
        (FILE_LINK, (500, {}, b""), "answered 500"),
        (FILE_LINK, (200, {"Content-Length": "99"}, b"{"), "98 more expected"),
        (FILE_LINK, redirect(FILE), "lead nowhere"),
    ],
)
def test_a_failure_is_explained_and_never_kept(web, tmp_path, link, page, message):
    web.pages = dict.fromkeys([FILE, DRIVE, f"{CONTENT}&confirm=t"], page)
    (problem,) = web.fetched(link)
    assert message in problem
    assert GO_ON in problem
    assert not any(path.is_file() for path in tmp_path.glob("out/received/.links/**/*"))
    web.pages = dict.fromkeys([FILE, DRIVE], NOTEBOOK)
    files = web.fetched(link)
    assert files == [NOTEBOOK]


@pytest.mark.parametrize("variable", ["GITHUB_TOKEN", "GH_TOKEN"])
def test_the_token_goes_to_github_and_not_across_hosts(web, monkeypatch, variable):
    monkeypatch.setenv(variable, "made-up\n")
    web.pages = {FILE: redirect("/file/new"), "/file/new": redirect("/gist/x"), "/gist/x": NOTEBOOK, DRIVE: NOTEBOOK}
    files = web.fetched(FILE_LINK, DRIVE_LINK)
    assert files == [NOTEBOOK, NOTEBOOK]
    assert web.tokens == {FILE: "Bearer made-up", "/file/new": "Bearer made-up", "/gist/x": None, DRIVE: None}


@pytest.mark.parametrize("token", ["expired", "two\nlines"])
def test_a_bad_token_does_not_hide_public_work(web, monkeypatch, token):
    monkeypatch.setenv("GITHUB_TOKEN", token)
    web.pages[FILE] = lambda headers: (404, {}, b"") if headers["Authorization"] else NOTEBOOK
    files = web.fetched(FILE_LINK)
    assert files == [NOTEBOOK]


def a_class(web, page, size=30):
    web.pages |= {f"/file/s{number}/hw/main/a.ipynb": page for number in range(size)}
    return [f"https://github.com/s{number}/hw/blob/main/a.ipynb" for number in range(size)]


@pytest.mark.parametrize("status", [403, 429, 503])
def test_a_short_pause_is_waited_out(web, status):
    times = []

    def page(headers):
        times.append(time.monotonic())
        return (status, {"Retry-After": "1"}, b"") if times[-1] < times[0] + 1 else NOTEBOOK

    files = web.fetched(*a_class(web, page))
    assert files == [NOTEBOOK] * 30
    assert len(web.asked) <= 30 + 8  # Each thread is refused once.


@pytest.fixture(params=["hourly limit", "long pause"])
def limited_class(web, request):
    """Returns 30 links to GitHub, which serves 12 and then asks for half an hour, and one link to Drive."""
    hourly = 403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) + 1790)}, b""
    refusal = hourly if request.param == "hourly limit" else (429, {"Retry-After": "1790"}, b"")
    allowed = iter(range(12))
    web.pages[DRIVE] = NOTEBOOK
    return [*a_class(web, lambda headers: refusal if next(allowed, None) is None else NOTEBOOK), DRIVE_LINK]


def test_a_long_limit_stops_github_alone(web, limited_class):
    *github, drive = web.fetched(*limited_class)
    (problem,) = set(github) - {NOTEBOOK}
    assert drive == NOTEBOOK
    assert github.count(problem) == 18
    assert len(web.asked) <= 12 + 8 + 1
    assert "about 30 minutes" in problem
    assert "GITHUB_TOKEN" in problem


def test_the_run_after_a_limit_fetches_only_what_is_missing(web, limited_class):
    web.fetched(*limited_class)
    a_class(web, NOTEBOOK)
    web.asked.clear()
    files = web.fetched(*limited_class)
    assert files == [NOTEBOOK] * 31
    assert len(web.asked) == 18


@pytest.mark.parametrize("page", [(503, {"Retry-After": "0"}, b""), (429, {"Retry-After": "1"}, b""), (429, {}, b"")])
def test_pauses_without_end_are_given_up(web, monkeypatch, page):
    monkeypatch.setattr(download, "MAX_WAIT_SECONDS", 1.5)
    (problem,) = set(web.fetched(*a_class(web, page)))
    assert "asks to wait a minute" in problem
    assert len(web.asked) <= 2 * 8


def test_stopping_ends_a_pause(web):
    web.pages[FILE] = 429, {"Retry-After": "60"}, b""
    downloader = download.Downloader()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(downloader.download, resolve_link(FILE_LINK))
        while not (web.asked or waiting.done()):
            time.sleep(0.01)
        downloader.stop()
        error = waiting.exception(timeout=10)
    assert isinstance(error, Unreadable)


def test_a_file_over_the_size_limit_is_refused(web, monkeypatch):
    monkeypatch.setattr(download, "MAX_FILE_BYTES", len(NOTEBOOK) - 1)
    web.pages[FILE] = NOTEBOOK
    (problem,) = web.fetched(FILE_LINK)
    assert "larger than the limit" in problem


@pytest.mark.parametrize("scheme", ["http://", ""])
def test_the_systems_proxy_is_used_with_its_password(web, monkeypatch, scheme):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", f"{scheme}mira:p%40ss@127.0.0.1:{web.server_port}")
    web.pages[web.address + FILE] = lambda headers: headers["Proxy-Authorization"].encode()
    files = web.fetched(FILE_LINK)
    assert files == [b"Basic " + base64.b64encode(b"mira:p@ss")]


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_certificate_counts_only_if_the_systems_store_has_it(web, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    options = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=stand-in"]
    options += ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(["openssl", *options, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    web.finish_request = lambda request, client: Handler(context.wrap_socket(request, server_side=True), client, web)
    web.pages[FILE] = 200, {"Content-Length": str(len(NOTEBOOK))}, NOTEBOOK
    ORIGINS["file"] = f"https://127.0.0.1:{web.server_port}/file"
    (problem,) = web.fetched(FILE_LINK)
    assert "certificate" in problem.lower()
    if sys.platform == "linux":  # Other systems' stores can't be added to from a test.
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        files = web.fetched(FILE_LINK)
        assert files == [NOTEBOOK]


QUOTA = b"<html><p>Too many users have viewed or downloaded this file recently.</p></html>"


@pytest.mark.parametrize("status", [200, 403, 404, 503])
def test_drives_throttling_is_not_blamed_on_the_student(web, status):
    web.pages[DRIVE] = status, {}, QUOTA
    (problem,) = web.fetched(DRIVE_LINK)
    assert problem.startswith("was not fetched yet: Google Drive limits downloads")


def test_a_notebook_may_quote_drives_throttling_page(web):
    web.pages[DRIVE] = notebook = b'{"cells": ["' + QUOTA + b'"]}'
    fetched = web.fetched(DRIVE_LINK)
    assert fetched == [notebook]
