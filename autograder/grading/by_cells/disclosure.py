"""Decides what a student may see of each cell's run, given the values and names that hidden tests left behind."""

import ast
import builtins
import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from autograder.course.assignment import Assignment
from autograder.grading.by_cells.assertions import MAY_QUOTE_VALUES, QUOTES_VALUES, Messages, kind_of_mismatch
from autograder.grading.by_cells.effects import EVERY_NAME
from autograder.grading.by_cells.flow import Flow, Link
from autograder.grading.by_cells.runners import Execution
from autograder.notebooks.cells import Cell, Json
from autograder.notebooks.regions import has_hidden_part
from autograder.notebooks.safe_html import plain_text

MASK = "…"
WITHHELD = "(This output is not shown, since it could give away a hidden test.)\n"
ASSERTIONS = ("AssertionError", "Failed")
_TOKEN = re.compile(
    r"""(?<!\w)(?<!no attribute )(['"])(?P<quoted>.+?)\1|(?P<called>\w+)(?=\(\))|(?<![\w.])(?P<number>\d[\d.]+\d)"""
)
_RUNNERS_REPORT = re.compile(r"(?m)^\s*(Traceback|File |Failed example)")
_WHOS_TABLE = re.compile(r"Variable +Type +Data/Info")
_TYPES = {"NoneType", *dir(builtins)}


class Secrets:
    """What only an assignment's hidden tests say."""

    def __init__(self, assignment: Assignment) -> None:
        cells = [cell for notebook in assignment.notebooks for cell in notebook.cells]
        given = [cell.source for cell in cells if cell.kind == "code" and not cell.is_answer]
        files = assignment.support_files.items()
        self.messages = Messages(
            given + [text.decode(errors="replace") for name, text in files if name.endswith(".py")]
        )
        self.are_shown = bool(assignment.spec.show_hidden)
        self.public = "\n".join(cell.released for cell in cells)
        self._cells = cells

    @cached_property
    def hidden_text(self) -> str:
        return "\n".join(cell.source for cell in self._cells if has_hidden_part(cell)).lower()

    @cached_property
    def strings(self) -> list[str]:
        trees = (statement for cell in self._cells if has_hidden_part(cell) for statement in cell.statements)
        values = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
        return sorted({each for each in values if isinstance(each, str) and len(each) > 2}, key=len, reverse=True)

    @cached_property
    def answers_names(self) -> set[str]:
        """The variables, functions and attributes that the model answers define, and so students must."""
        code = "\n".join(cell.source for cell in self._cells if cell.is_answer and cell.kind == "code")
        return {first or second for first, second in re.findall(r"(?:def|class|as|import) +(\w+)|(\w+) *=", code)}


class Disclosure:
    def __init__(self, secrets: Secrets, execution: Execution, flow: Flow) -> None:
        self._secrets, self._execution, self._flow = secrets, execution, flow
        self._own_code = "\n".join(cell.source for cell in execution.cells if not cell.is_locked)
        self._secret_links = [] if secrets.are_shown else _secret_links(execution, flow, self.is_public)

    def has_secrets(self, index: int) -> bool:
        """Whether a cell ran hidden code, or used what such code left behind."""
        return any(link.index == index for link in self._secret_links)

    def fails_in_secret(self, index: int) -> bool:
        return any(link in self._secret_links for link in self._flow.failing(index))

    def is_public(self, text: str) -> bool:
        return any(stands_in(text, known) for known in (self._own_code, self._secrets.public))

    def error(self, index: int) -> str:
        """Returns a cell's error, as "Kind: text", without a hidden test's names and values."""
        kind, _, text = self._execution.error(index).partition(": ")
        if not text or not self.fails_in_secret(index):
            return self._execution.error(index)
        if self.is_librarys_assertion(index):
            return f"{kind}: {self._secrets.messages.within(text) or kind_of_mismatch(text)}"
        is_own = self._execution.own_frame(index) is not None
        if kind in ASSERTIONS and not is_own:
            return f"{kind}: {text}"
        if is_own and self._execution.own_line(index).startswith(("raise", "assert")):  # It may quote its arguments.
            for value in (each for each in self._secrets.strings if each in text and not self.is_public(each)):
                text = text.replace(value, MASK)
        if kind == "KeyError" and not text.startswith(("'", '"')) and (text.isdigit() or not self.is_public(text)):
            text = MASK
        return f"{kind}: {self._masked(text)}"

    def is_librarys_assertion(self, index: int) -> bool:
        """Whether a cell stopped at a hidden assertion whose text, with its values, a library wrote."""
        run, error = self._execution.runs[index], self._execution.error(index)
        if not self.fails_in_secret(index):
            return False
        if not run.frames:
            return bool(QUOTES_VALUES.search(error) or MAY_QUOTE_VALUES.search(error))
        text = error.partition(": ")[2]
        return bool(QUOTES_VALUES.search(text)) or (
            run.raised_in_library and error.startswith(ASSERTIONS) and bool(text)
        )

    def instructors_message(self, index: int) -> str:
        return self._secrets.messages.within(self._execution.error(index).partition(": ")[2])

    def stderr(self, index: int, text: str) -> str:
        """Returns what a cell wrote to stderr. Of a test runner's report, which quotes its tests, only the errors."""
        if not self.has_secrets(index):
            return text
        text = plain_text(text)
        if not (_RUNNERS_REPORT.search(text) or QUOTES_VALUES.search(text)):
            return self._masked(text)
        errors = re.findall(r"(?ms)^(\w*Error)\b:? ?(.*?)(?=^[-=]{20}|^Traceback|\Z)", text)
        return "".join(f"{kind}: {self._reported(kind, said.strip())}\n" for kind, said in errors) or WITHHELD

    def _reported(self, kind: str, text: str) -> str:
        if kind in ASSERTIONS:
            return self._secrets.messages.within(text) or kind_of_mismatch(text)
        return self._masked(text.partition("\n")[0])

    def _masked(self, text: str) -> str:
        """Returns the text without the quoted words, functions and numbers that only hidden tests have."""

        def mask(match: re.Match[str]) -> str:
            token = match["quoted"] or match["called"] or match["number"]
            is_known = token in _TYPES or token in self._secrets.answers_names or self.is_public(token)
            # A long number may have been worked out from hidden ones.
            if (match["number"] or token.lower() in self._secrets.hidden_text) and not is_known:
                return match[0].replace(token, MASK)
            return match[0].replace(token, self._masked(token)) if match["quoted"] else match[0]

        return _TOKEN.sub(mask, text)

    def outputs(self, index: int) -> list[Json]:
        """Returns a cell's outputs to keep. What a hidden test prints is kept for the marker, and no page shows it."""
        run, cell = self._execution.runs.get(index), self._execution.cells[index]
        if run is None or not self.has_secrets(index):
            return run.outputs if run else []
        kept, rest = self._split_at_table(index)
        for output in rest:
            if output["output_type"] == "error":
                output = {"output_type": "error", "ename": output["ename"], "evalue": ""}
                is_told = cell.is_test or output["ename"] == "NameError"  # That one holds no value.
                output["evalue"] = self.error(index).partition(": ")[2] if is_told else MASK
            elif cell.is_test and output.get("name") == "stderr":
                output = output | {"text": self.stderr(index, output["text"])}
            elif _is_withheld(output, cell):
                output = {"output_type": "stream", "name": "stdout", "text": WITHHELD}
            if output not in kept or output.get("text") != WITHHELD:
                kept.append(output)
        return kept

    def _split_at_table(self, index: int) -> tuple[list[Json], list[Json]]:
        """Returns a cell's outputs before the table of `%whos`, if only that is secret, and all the other outputs."""
        cell, outputs = self._execution.cells[index], self._execution.runs[index].outputs
        if all(
            cell.text_at(link.effect.first).startswith("%whos") for link in self._secret_links if link.index == index
        ):
            for place, output in enumerate(outputs):
                if table := _WHOS_TABLE.search(output.get("text", "")):
                    return [*outputs[:place], output | {"text": output["text"][: table.start()]}], outputs[place:]
        return [], outputs


def _is_withheld(output: Json, cell: Cell) -> bool:
    if has_hidden_part(cell):
        return bool(QUOTES_VALUES.search(plain_text(output.get("text", ""))))
    return not any(kind.startswith("image/") for kind in output.get("data", ()))  # A marker needs the plots.


def stands_in(text: str, whole: str) -> bool:
    """Whether the text is there, and not as part of a longer word. The text leads the pattern, which is far quicker."""
    return text in whole and bool(re.search(rf"{re.escape(text)}(?<!\w{re.escape(text)})(?!\w)", whole))


def _secret_links(execution: Execution, flow: Flow, is_public: Callable[[str], bool]) -> list[Link]:
    """Returns the hidden statements that were run, and the later ones that read what those set, at any remove."""
    found, secret, students = [], set[str](), set[str]()
    for link in flow.links:
        effect, cell, stop = link.effect, execution.cells[link.index], execution.stop_line(link.index)
        if link.is_owed or (stop and effect.first > stop) or (cell.error and not cell.is_test and stop is not None):
            continue
        reads_secret = bool(secret) and (EVERY_NAME in effect.reads or not secret.isdisjoint(effect.reads))
        if _is_hidden(link, cell) or (reads_secret and not effect.is_definition):
            found.append(link)
            touched = set() if effect.is_import else effect.sets | effect.changes
            # `words.sort()` puts nothing of the test's into the student's own variable.
            is_harmless = not reads_secret and all(map(is_public, _literals(cell.source, effect.first, effect.last)))
            secret |= touched - (students & effect.reads if is_harmless else set())
        elif link.has_finished:
            secret -= effect.sets
            students |= effect.sets
    return found


@lru_cache(maxsize=1024)  # The hidden tests are the same for the whole class.
def _literals(source: str, first: int, last: int) -> list[str]:
    own = (each for each in Cell(source).statements if first <= each.lineno <= last)
    values = (node.value for each in own for node in ast.walk(each) if isinstance(node, ast.Constant))
    return [text for text in map(str, values) if len(text) > 1 and text not in ("True", "False", "None")]


def _is_hidden(link: Link, cell: Cell) -> bool:
    if not has_hidden_part(cell):
        return False
    given = {"", *(line.strip() for line in cell.released.split("\n"))}
    return any(line.strip() not in given for line in cell.source.split("\n")[link.effect.first - 1 : link.effect.last])
