"""Runs the product on Windows's CPython under Wine, and compares it with Linux. docs/safety.md has what it needs.

python -m tests.windows.compare DIR [CHECK ...]

Wine's files are kept in DIR. Without a CHECK, all of them run.
"""

import csv
import io
import json
import re
import shutil
import sys
import time
from pathlib import Path
from unittest.mock import patch

from autograder import programs
from tests.nbgrader_courses.building import NbgraderCourse, answer, cell, graded, notebook
from tests.support import IDS, ROOT, cli, code_cell, filled, results, run, write_files, zipped
from tests.windows.wine import Wine

RIGHT = "def double(n):\n    return 2 * n\n"
# Runs a command while a file is open as Excel opens it: others may read it, and may not replace it.
HOLDING = "import subprocess, sys; held = open(sys.argv[1]); sys.exit(subprocess.call([sys.executable, *sys.argv[2:]]))"
# Starts the marking site, and prints the page that its link opens.
VISITING = """
import subprocess, sys, urllib.request as web
command = [sys.executable, "-m", "autograder", "mark", "--no-browser", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as site:
    try:
        print(web.build_opener(web.HTTPCookieProcessor()).open(site.stdout.readline().split()[-1]).read())
    finally:
        site.kill()
"""


class Systems:
    """Runs commands on both systems, each in a folder of its own."""

    def __init__(self, wine, folder):
        shutil.rmtree(folder, ignore_errors=True)
        self.wine, self.linux, self.windows = wine, folder / "linux", folder / "windows é"
        self.linux.mkdir(parents=True)

    def copy_to_windows(self):
        shutil.copytree(self.linux, self.windows)

    def python(self, *arguments, status=0):
        """Returns all that Python printed on Windows."""
        done = self.wine.run(self.wine.python, *arguments, cwd=self.windows)
        said = (done.stdout + done.stderr).decode("cp1252", "replace").replace("\r\n", "\n")
        if done.returncode != status or "Traceback" in said:
            raise RuntimeError(f"{arguments} ended with {done.returncode}:\n{said[-3000:]}")
        return said

    def in_cmd(self, line):
        write_files(self.windows, {"typed.bat": f"@{line}\r\n".encode("cp437")})
        return self.wine.run("cmd", "/c", "typed.bat", cwd=self.windows).stdout.decode("cp1252")

    def on_windows(self, *arguments):
        return self.python("-m", "autograder", *arguments)

    def on_both(self, *arguments):
        cli(*arguments, cwd=self.linux)
        return self.on_windows(*arguments)

    def differing(self, top):
        """Returns the files under a folder whose bytes are not the same on both systems."""
        ours, linux = (
            {str(path.relative_to(folder)): path.read_bytes() for path in (folder / top).rglob("*") if path.is_file()}
            for folder in (self.windows, self.linux)
        )
        return sorted(name for name in ours | linux if ours.get(name) != linux.get(name)) if linux else [top]

    def grades(self, out, id):
        """Returns each student's verdicts on Windows, and on Linux."""
        return [
            {
                student: {name: (step["status"], step["score"]) for name, step in row["steps"].items()}
                for student, row in results(folder / out, id).items()
            }
            for folder in (self.windows, self.linux)
        ]


def copy_course(folder):
    """Copies the course, with room on the wall clock: a busy Linux's waits are not left out under Wine."""
    for part in ("solutions", "assignments"):
        shutil.copytree(ROOT / part, folder / part)
    settings = (ROOT / "course.toml").read_text(encoding="utf-8")
    write_files(folder, {"course.toml": f"{settings}\n[limits]\nwall_seconds = 120\ntotal_seconds = 1200\n"})


def cells(systems):
    """Plain tests: interrupts, the environment, and programs' output."""
    course = NbgraderCourse(systems.linux)
    environment = "import getpass, os, pathlib\nassert getpass.getuser()\nassert pathlib.Path.home().is_dir()"
    program = "!python -c \"import sys; sys.exit(7)\"\nassert _exit_code == 7\nassert os.system('hostname') == 0"
    course.write(
        answer("double", RIGHT),
        graded("doubles", "assert double(2) == 4", 2),
        graded("environment", environment),
        graded("program", program),
        config="c.Execute.timeout = 15",
    )
    endings = {
        "loop": "while True:\n    pass",
        "sleep": "import time\ntime.sleep(3600)",
        "program": '!python -c "import time; time.sleep(3600)"',
        "echo": r"""!python -c "import os; os.write(1, b'caf\x82\r\n')" """,  # As cmd writes. Wine's own does not.
    }
    for student, ending in endings.items():
        course.hand_in(student, course.filled(double=RIGHT + ending))
    systems.copy_to_windows()
    earlier = systems.wine.scratch_folders()
    systems.on_both("grade", "ps1")
    ours, linux = systems.grades(".", "ps1")
    for student in ("loop", "sleep", "program"):
        yield f"a right function before an endless {student} keeps its marks", ours[student]["doubles"], ("passed", 2)
    yield "a worker has a user and a home", ours["echo"]["environment"], ("passed", 1)
    yield "a worker finds the system's programs", ours["echo"]["program"], ("passed", 1)
    yield "all verdicts are Linux's", ours, linux
    copy = json.loads((systems.windows / "autograded/echo/ps1/one.ipynb").read_bytes())
    printed = "".join("".join(output["text"]) for output in copy["cells"][0]["outputs"])
    yield "a program's output is read in the console's code page", printed, "café\n"
    yield "no scratch folder is left", systems.wine.scratch_folders() - earlier, set()


def names(systems):
    """Checks, on a download with names that Windows refuses; then commands, warnings and an open table."""
    copy_course(systems.linux)
    slow = "import time\nstart = time.process_time()\nwhile time.process_time() < start + 3: sum(range(10**5))"
    download = {
        "aux.ipynb": filled("classic"),
        "who?.ipynb": filled("classic", before=[slow]),
        "con.smith/nul.ipynb": filled("classic"),
        "con.smith/what?.txt": "notes",
        "~$marks.xlsx": "Excel's lock",
    }
    write_files(systems.linux, {"class.zip": zipped(download)})
    systems.copy_to_windows()
    out = ["--out", "my grades"]
    said = systems.on_both("grade", "classic", "class.zip", *out)
    ours, linux = systems.grades("my grades", "classic")
    yield "aux, con.smith and who? are graded as on Linux", list(ours.values()), list(linux.values())
    yield "Excel's lock file is nobody's work", list(ours), ["aux_", "con_.smith", "who"]
    notes = [results(folder / "my grades", "classic")["who"]["notes"] for folder in (systems.windows, systems.linux)]
    yield "a statement over the CPU limit is skipped as on Linux", *notes
    yield "grade warns of the missing protections", "A protection is off" in said, True
    yield "decide does not repeat that", "A protection is off" in systems.on_windows("decide", "classic", *out), False

    table = systems.windows / "my grades/results/classic/grades.csv"
    said = systems.python("-c", HOLDING, table, "-m", "autograder", "decide", "classic", "who", "score", "3", *out)
    yield "an open grades.csv stops nothing", results(systems.windows / "my grades", "classic")["who"]["score"], 3
    command = re.search(r"has it open\. Close it, and run: autograder (.*)", said)[1]
    systems.in_cmd(f"python -m autograder {command}")
    rows = {row["student"]: row for row in csv.DictReader(io.StringIO(table.read_text(encoding="utf-8-sig")))}
    yield "the printed command runs in cmd, and mends the table", float(rows["who"]["score"]), 3


def moved(systems):
    """An output folder that was graded and marked on Linux, and goes on under Windows."""
    copy_course(systems.linux)
    roster = "Name,ID,Classic Bulls and Cows\r\nJosé Núñez,1001,\r\n".encode("cp1252")
    write_files(systems.linux, {"class/José Núñez.ipynb": filled("classic"), "roster.csv": roster})
    cli("grade", "classic", "class", "--roster", "roster.csv", cwd=systems.linux)
    cli("decide", "classic", "1001", "score", "7", cwd=systems.linux)
    systems.copy_to_windows()
    systems.on_windows("grade", "classic", "class", "--course", ".")
    scores = [row["score"] for row in results(systems.windows / "grading", "classic").values()]
    yield "the decision outlives a regrade", scores, [7]
    systems.on_both("export", "classic", "--gradebook", "roster.csv", "--to", "upload.csv")
    uploads = [(folder / "upload.csv").read_bytes() for folder in (systems.windows, systems.linux)]
    yield "the upload has Linux's bytes", *uploads
    yield "the marking site opens", "Classic Bulls and Cows" in systems.python("-c", VISITING), True


def system(systems):
    """The pool's size, and quoting by way of cmd itself."""
    systems.copy_to_windows()
    pool = "import os; os.cpu_count = lambda: 128; from autograder.pipeline import pool as p"
    size = systems.python("-c", f"{pool}; print(p.ProcessPoolExecutor(p.cores())._max_workers)")
    yield "a pool starts on 128 cores", size, "61\n"
    words = ["Ana Li", "O'Neil", "a&b|c<d", "$HOME", "C:\\my grades\\"]
    with patch.object(programs, "users_shell", lambda: programs.Shell.CMD):  # Wine does not name a parent process.
        typed = " ".join(map(programs.quoted, words))
    shown = systems.in_cmd(f'python -c "import sys; print(sys.argv[1:])" {typed}')
    yield "cmd passes quoted words on unchanged", shown.strip(), str(words)


def release(systems):
    """The released course, with one imported assignment, byte for byte."""
    copy_course(systems.linux)
    homework = notebook(
        cell("import glob\ntexts = [open(path).read() for path in sorted(glob.glob('data/*.txt'))]"),
        cell("## Question 1\nWrite `total(texts)`, which counts the letters, as in “café”.", kind="markdown"),
        cell("def total(texts):\n    return sum(len(text) for text in texts)"),
        cell("assert total(['a', 'bc']) == 3\nassert total(texts) == 6"),
    )
    write_files(systems.linux, {"own/hw.ipynb": homework, "own/data/a.txt": "one", "own/data/B.txt": "two"})
    systems.copy_to_windows()
    systems.on_both("new", "hw", "--from", "own/hw.ipynb")
    systems.on_both("release", "--to", "site")
    yield "the released files have Linux's bytes", systems.differing("site"), []


def kernel(systems):
    """A student's notebook in a kernel of Jupyter's own."""
    lesson = filled("classic")
    lesson["cells"].append(code_cell("check()") | {"id": "last"})
    write_files(systems.linux, {"lesson.ipynb": lesson})
    systems.copy_to_windows()
    command = ["-m", "nbconvert", "--to", "notebook", "--execute", "--inplace", "--allow-errors", "lesson.ipynb"]
    run(sys.executable, *command, cwd=systems.linux)
    systems.python(*command)
    last = [json.loads((each / "lesson.ipynb").read_bytes())["cells"][-1] for each in (systems.windows, systems.linux)]
    yield "check() shows what it does on Linux", *(cell["outputs"] for cell in last)


def demo(systems):
    """The demo's classes."""
    copy_course(systems.linux)
    systems.copy_to_windows()
    systems.on_both("demo")
    for id in IDS:
        ours, linux = systems.grades("grading/demo", id)
        yield f"the {len(linux)} grades of {id} are Linux's", ours, linux
    yield "the feedback pages have Linux's bytes", systems.differing("grading/demo/feedback"), []


CHECKS = {check.__name__: check for check in (system, cells, names, moved, kernel, release, demo)}


def run_check(check, systems):
    """Prints each of the check's claims, and returns whether all held."""
    start, passed = time.monotonic(), True
    print(check.__doc__, flush=True)
    try:
        for claim, found, expected in check(systems):
            passed &= found == expected
            print(
                f"  ok    {claim}" if found == expected else f"  FAIL  {claim}: {found!r}, not {expected!r}", flush=True
            )
    except RuntimeError as error:
        passed = False
        print(f"  FAIL  {error}")
    print(f"        {time.monotonic() - start:.0f} s", flush=True)
    return passed


def main():
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(CHECKS):
        return f"{__doc__}The checks: {', '.join(CHECKS)}"
    home = Path(sys.argv[1]).resolve()
    with Wine(home).running() as wine:
        passed = [run_check(CHECKS[name], Systems(wine, home / "runs" / name)) for name in sys.argv[2:] or CHECKS]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
