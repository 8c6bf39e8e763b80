"""Loading an assignment in our own format."""

import shutil

from autograder.course.discovery import bundled_root, find_course


def test_what_the_checks_print_stays_off_stdout(tmp_path, capsys):
    shutil.copytree(bundled_root() / "solutions", tmp_path / "solutions")
    shutil.copy(bundled_root() / "course.toml", tmp_path)
    with (tmp_path / "solutions/bulls_cows/checks.py").open("a", encoding="utf-8") as checks:
        checks.write("print('loaded')\n")
    find_course(tmp_path).assignment("bulls_cows")
    assert capsys.readouterr() == ("", "loaded\n")
