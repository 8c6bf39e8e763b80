"""Limits and guards on what a download may hold."""

import io
import stat
import zipfile

import pytest

from autograder.errors import Unreadable, UserError
from autograder.intake import entries
from autograder.intake.sorter import collect
from tests.support import write_files, zipped


def collected(path, out):
    return collect([path], "bulls_cows", out)


def received(path, out):
    def content(entry):
        try:
            return entry.read()
        except Unreadable as problem:
            return str(problem)

    return {found.origin.student: list(map(content, found.files)) for found in collected(path, out)}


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


def test_cloned_repositories_are_one_submission_each(tmp_path):
    write_files(
        tmp_path / "class", {"lab-1-mira-o/.git/HEAD": "", "lab-1-mira-o/a.ipynb": "a", "lab-1-ben/src/a.py": "b"}
    )
    ben, mira = collected(tmp_path / "class", tmp_path / "out")
    assert [entry.name for entry in ben.files + mira.files] == [
        "lab-1-ben/src/a.py",
        "lab-1-mira-o/a.ipynb",
    ]


@pytest.mark.parametrize("download", ["class", "class.zip", "zips"])
def test_the_folder_limit_is_the_same_on_disk_and_in_zips(tmp_path, download):
    own = {
        "ana": {"d/" * 31 + "a.ipynb": "at the limit"},
        "bo": {"a.ipynb": "fine", "d/" * 32 + "a.ipynb": "x", "d/" * 40 + "b.ipynb": "x"},
    }
    files = {f"{student}/{name}": text for student in own for name, text in own[student].items()}
    write_files(tmp_path / "class", files)
    write_files(tmp_path, {"class.zip": zipped(files)} | {f"zips/{name}.zip": zipped(own[name]) for name in own})
    assert received(tmp_path / download, tmp_path / "out") == {
        "ana": [b"at the limit"],
        "bo": [b"fine", "is more than 32 folders deep."],
    }


def test_folders_are_counted_through_nested_zips(tmp_path):
    inner = zipped({"d/" * 20 + "a.ipynb": "x"})
    write_files(tmp_path / "class", {"ana.zip": zipped({"d/" * 20 + "in.zip": inner}), "bo.ipynb": "fine"})
    assert received(tmp_path / "class", tmp_path / "out") == {"ana": ["is more than 32 folders deep."], "bo": [b"fine"]}


def test_a_folder_past_the_limit_is_named_among_an_nbgrader_students_files(tmp_path):
    write_files(tmp_path, {"d/" * 33 + "data.csv": "x"})
    (entry,) = entries.list_as_they_are(tmp_path, [])
    with pytest.raises(Unreadable, match="32 folders deep"):
        entry.read()
