"""Names that a disk refuses. A student's file is kept under any of them."""

import errno
from pathlib import PureWindowsPath

import pytest

from autograder.gradebook import folder as folder_module
from autograder.gradebook.folder import OutputFolder
from autograder.intake.sorter import collect
from tests.support import write_files, zipped


def kept(tmp_path, files):
    write_files(tmp_path, {"class/ana.zip": zipped(files), "class/bo.ipynb": "x"})
    folder = OutputFolder(tmp_path / "out", "hw")
    ana, _ = collect([tmp_path / "class"], "hw", folder.root)
    return folder, [folder.keep("ana", entry) for entry in ana.files]


@pytest.mark.parametrize(
    "name",
    ["é" * 129 + ".ipynb", "a_1_" * 15_000, "/".join(["d" * 250] * 20), "nul.txt", "COM1 .a?", "C:/a|b.", "a\tb"],
    ids=["long", "very long", "long path", "device", "device once tidied", "refused letters", "tab"],
)
def test_a_file_is_kept_under_a_name_that_windows_takes(tmp_path, name):
    folder, (file,) = kept(tmp_path, {name: "work"})
    assert folder.read(file) == b"work"
    assert not PureWindowsPath(file.copy).is_reserved()
    assert set(file.copy).isdisjoint('<>:"|?*\t')


def test_names_that_differ_only_in_case_get_copies_of_their_own(tmp_path):
    _, files = kept(tmp_path, {"Data.csv": "1", "data.csv": "2"})
    assert len({file.copy.casefold() for file in files}) == 2


def test_a_path_that_is_too_long_for_the_system_is_kept_under_a_short_one(tmp_path, monkeypatch):
    def write_short(path, content, write=folder_module.write_whole):
        if len(path.name) > 100:
            raise OSError(errno.ENAMETOOLONG, "File name too long")
        write(path, content)

    monkeypatch.setattr(folder_module, "write_whole", write_short)
    folder, (file,) = kept(tmp_path, {"a" * 150: "work"})
    assert folder.read(file) == b"work"


def test_a_copy_that_the_system_refuses_is_skipped(tmp_path):
    folder = OutputFolder(tmp_path, "hw")
    folder.write_copy("autograded", "ana", "a" * 264, b"work")
    assert not any(path.is_file() for path in tmp_path.rglob("*"))
