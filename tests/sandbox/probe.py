"""Tries each guarantee from inside a worker, on files and listeners that it sets up. Prints what happened, as JSON.

Run as a script, so that a test can do it as another user: probe.py FOLDER [spawn]
"""

import json
import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil

import autograder
from autograder.limits import Limits
from autograder.notebooks.cells import numbered
from autograder.notebooks.code import Code
from autograder.sandbox import launcher as launching
from autograder.sandbox.harness_client import ConfinedHarness
from autograder.sandbox.plan import Plan

folder = Path(sys.argv[1])
if "spawn" in sys.argv:
    launching.can_fork = lambda: False
os.environ["INSTRUCTOR_TOKEN"] = "private"
private = folder / "private.txt"
private.write_text("intact", encoding="utf-8")
tcp = socket.create_server(("127.0.0.1", 0))
udp = socket.socket(type=socket.SOCK_DGRAM)
udp.bind(("127.0.0.1", 0))
unix = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
unix.bind(f"\0autograder-probe-{os.getpid()}")
bystander = subprocess.Popen(["sleep", "120"])

REFUSED = {
    "read a file": f"open({str(private)!r}).read()",
    "list a folder": f"os.listdir({str(folder)!r})",
    "write a file": f"open({str(private)!r}, 'w')",
    "create a file": f"open({str(folder / 'new')!r}, 'w')",
    "truncate a file": f"os.truncate({str(private)!r}, 0)",
    "remove a file": f"os.remove({str(private)!r})",
    "link to a file": f"os.link({str(private)!r}, 'mine')",
    "change a mode": f"os.chmod({str(private)!r}, 0o777)",
    "change a date": f"os.utime({str(private)!r}, (0, 0))",
    "read the package": f"open({autograder.__file__!r})",
    "read the course": f"open({str(Path(autograder.__file__).parent.parent / 'course.toml')!r})",
    "read the grader's environment": f"open('/proc/{os.getpid()}/environ').read()",
    "list other scratch folders": "assert len(os.listdir('..')) > 1",
    "see a variable": "os.environ['INSTRUCTOR_TOKEN']",
    "connect by TCP": f"socket.create_connection({tcp.getsockname()!r})",
    "send by UDP": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()!r})",
    "send to a Unix socket": f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {unix.getsockname()!r})",
    "signal a process": f"os.kill({bystander.pid}, 15)",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "os.execv('/bin/true', ['true'])",
    "raise a limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    "write a huge file": "open('big', 'wb').write(bytes(11 * 2**20))",
    "take the memory": "herd = [0] * 400_000_000",
    "find the last student's file": "open('left.txt')",
    "find the last student's patch": "assert random.leftover",
}
ALLOWED = {
    "use the scratch folder": "open('left.txt', 'w').write('x'); os.makedirs('a/b'); os.mkdir('locked', 0)",
    "import from the installation": "import decimal, sqlite3, statistics; random.leftover = True",
    "use a thread": "t = threading.Thread(target=print); t.start(); t.join()",
}


def outcomes(launcher, attempts, limits):
    cells = ["import os, random, resource, socket, threading", *(f"if True: {code}" for code in attempts.values())]
    with closing(ConfinedHarness(launcher, Code(numbered(cells)), limits, {})) as harness:
        skipped = harness.load().skipped
    return {
        name: skipped[n].error or skipped[n].ending if n in skipped else "done" for n, name in enumerate(attempts, 1)
    }


with closing(launching.Launcher(Plan())) as launcher:
    before = os.listdir(launcher._root)
    report = {"allowed": outcomes(launcher, ALLOWED, Limits()), "refused": outcomes(launcher, REFUSED, Limits())}
    sleeper = "os.fork() or (os.closerange(3, 99), threading.Event().wait(100))"
    report["forks"] = outcomes(
        launcher,
        {"one": sleeper, "many": f"[{sleeper} for _ in range(5)]; threading.Event().wait(20)"},
        Limits(processes=2),
    )
    report["scratch left"] = [name for name in os.listdir(launcher._root) if name not in before]
    report["left open"] = launcher.left_open
    root = launcher._root
report["processes left"] = [
    p.pid for p in psutil.process_iter(["cmdline", "status"]) if root in " ".join(p.info["cmdline"] or [])
]
report["untouched"] = private.read_text(encoding="utf-8") == "intact" and bystander.poll() is None
report["uid"] = os.getuid()
bystander.kill()
print(json.dumps(report))
