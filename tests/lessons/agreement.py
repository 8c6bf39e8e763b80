"""Compares `check()` in a real kernel with `grade`, for many notebooks in turn."""

import re
from contextlib import contextmanager

from autograder.tutor.render import SIGNS
from tests.kernels import kernel
from tests.support import labelled, released

# A student presses the stop button on a cell that runs on. `forget` makes the kernel as it was after the setup.
HELPERS = """
def _install(shell):
    import signal
    names, history = dict(shell.user_ns), list(shell.course_history[:-1])

    def start(info):
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0 if info.raw_cell.startswith("check(") else 1)

    def forget():
        shell.user_ns.clear()
        shell.user_ns.update(names)
        shell.course_history[:] = history

    shell.events.register("pre_run_cell", start)
    shell.events.register("post_run_cell", lambda result: signal.setitimer(signal.ITIMER_REAL, 0))
    shell.forget = forget
    shell.showtraceback = lambda *arguments, **options: None  # It is slow.
_install(get_ipython())
"""


@contextmanager
def lesson_kernel(id, folder):
    with kernel("newest", folder) as run:
        run(labelled(released(id), "setup")["source"])
        assert run(HELPERS) == ""
        yield run


def passed_in_kernel(run, notebook, steps, sends_ids):
    run("get_ipython().forget()")
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code" and not source.startswith(("check(", "hint(", "#@title", "# Your")):
            run(source, cell["id"] if sends_ids else None)
    table = run("check()")
    assert all(re.search(rf"(?m)^\S+ {name}\b", table) for name in steps), table
    return {name for name in steps if re.search(rf"(?m)^{SIGNS['passed']} {name}\b", table)}


def contradictions(run, notebook, graded, steps, sends_ids):
    passed = passed_in_kernel(run, notebook, steps, sends_ids)
    for name in steps:
        if name in passed and graded[name].status != "passed":
            yield f"only check() passes {name}. {graded[name].message}"
        elif name not in passed and graded[name].status == "passed":
            said = run(f'check("{name}")')
            if "relies on" not in said and "until the problem shown under" not in said:
                yield f"only grade passes {name}. {said}"
