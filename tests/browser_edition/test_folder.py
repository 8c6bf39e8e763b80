import pytest

from autograder.browser import folder as site_folder
from autograder.browser.folder import MANIFEST, entry, require_own_folder, write_site
from autograder.course.support_files import read_folder
from autograder.errors import UserError
from tests.support import COURSE, ROOT, write_files

FIRST = {"index.html": b"first", "files/old/old.ipynb": b"old"}
SECOND = {"index.html": b"second", "files/new/new.ipynb": b"new"}


def test_a_rebuild_replaces_its_own_files_and_keeps_the_rest(tmp_path):
    write_site(write_files(tmp_path, {"CNAME": "example.org"}), FIRST)
    write_site(tmp_path, SECOND)
    assert read_folder(tmp_path) == SECOND | {"CNAME": b"example.org"}
    assert not (tmp_path / "files/old").exists()


@pytest.mark.parametrize("name", ["index.html", "files", "index.html/notes.txt"])
def test_a_file_in_the_way_stops_the_build_before_it_writes(tmp_path, name):
    write_files(tmp_path, {name: "mine"})
    with pytest.raises(UserError, match="is in the way"):
        write_site(tmp_path, FIRST)
    assert read_folder(tmp_path) == {name: b"mine"}


def test_an_edited_file_is_not_replaced(tmp_path):
    write_site(tmp_path, FIRST)
    write_files(tmp_path, {"index.html": "edited"})
    with pytest.raises(UserError, match="index.html is in the way"):
        write_site(tmp_path, SECOND)


def test_an_edited_file_is_not_removed(tmp_path):
    write_site(tmp_path, FIRST)
    write_files(tmp_path, {"files/old/old.ipynb": "edited"})
    write_site(tmp_path, SECOND)
    assert (tmp_path / "files/old/old.ipynb").read_bytes() == b"edited"


def test_a_manifest_reaches_nothing_outside_the_folder(tmp_path):
    name, checksum = entry("../notes.txt", b"mine")
    write_files(tmp_path, {"notes.txt": "mine", f"site/{MANIFEST}": f"{checksum}  {name}"})
    write_site(tmp_path / "site", FIRST)
    assert (tmp_path / "notes.txt").exists()


def test_an_interrupted_build_does_not_block_the_next(tmp_path, monkeypatch):
    write_site(tmp_path, FIRST)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(site_folder.os, "removedirs", lambda _: 1 / 0)
        write_site(tmp_path, SECOND)
    write_site(tmp_path, FIRST)
    assert read_folder(tmp_path) == FIRST


@pytest.mark.parametrize("folder", [ROOT, ROOT.parent, ROOT / "solutions/site", ROOT / "assignments"])
def test_the_courses_own_folders_are_refused(folder):
    with pytest.raises(UserError, match="holds the course's own files"):
        require_own_folder(COURSE, folder)
