"""What `trace()` does: it runs one call of the student's own choosing, and changes nothing of theirs."""

import os
from collections.abc import Iterable
from typing import Any

from autograder.checks.harness.runs import TraceLine
from autograder.checks.harness.values import brief, decode, encode
from autograder.tutor.crashes import explain_crash
from autograder.tutor.live import LiveNotebook
from autograder.tutor.traces import shown_trace


def watch(
    notebook: LiveNotebook, name: str, arguments: tuple[Any, ...], named: dict[str, Any], inputs: Iterable[object]
) -> tuple[str, list[TraceLine], str]:
    """The call as text, its trace, and how it ended."""
    given: dict[Any, Any] = {**dict(enumerate(arguments)), **named}
    texts = [("" if isinstance(key, int) else f"{key}=") + brief(decode(encode(value))) for key, value in given.items()]
    given |= notebook.copies(given, given)
    typed = list(map(str, inputs if isinstance(inputs, list | tuple) else [inputs]))
    positional = [given.pop(index) for index in range(len(arguments))]
    run = notebook.harness.trace(name, positional, given, typed, seed=os.urandom(1)[0])
    if run.ending == "returned":
        ending = f"It returns `{brief(run.value, 200)}`."
    elif run.ending == "waiting" or (not run.line and "input" in notebook.code.reachable_from({name})):
        ending = (
            'This function asks for input. Say what to type by adding, for example, `inputs=["12", "yes"]` to `trace`.'
        )
    else:
        finding = explain_crash(run, notebook.code).finding
        ending = f"`{finding.error}`. {finding.message}" if finding.error else finding.message
    return f"{name}({', '.join(texts)})", shown_trace(run, notebook.code), ending
