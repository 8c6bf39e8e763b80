"""Keeps hidden tests out of what a student is shown. Warnings, tracebacks and `In` all quote source."""

import re
from dataclasses import replace
from functools import lru_cache
from html import unescape

from autograder.course.assignment import Assignment
from autograder.notebooks.cells import Cell, Json

HIDDEN = "(a line of a hidden test)"
_SHORTEST = 8
_PROSE = re.compile(r"[A-Z][\w ,.'!?:-]*")  # A plain sentence is part of a message.


def hidden_lines(assignment: Assignment) -> list[str]:
    cells = [cell for notebook in assignment.notebooks for cell in notebook.cells]
    given = "\n".join(cell.released for cell in cells)
    lines = {line.strip() for cell in cells if cell.is_locked for line in cell.source.split("\n")}
    lines |= {line[4:] for line in lines if line.startswith((">>> ", "... "))}
    return [line for line in lines if len(line) >= _SHORTEST and not _PROSE.fullmatch(line) and line not in given]


@lru_cache(maxsize=16)
def _pattern_for(secrets: tuple[str, ...]) -> re.Pattern[str]:
    # As it stands, and as repr() would show it.
    forms = {form for line in secrets for form in (line, repr(line)[1:-1], repr(f'"{line}')[2:-1])}
    return re.compile("|".join(map(re.escape, sorted(forms, key=len, reverse=True))) or "(?!)")


class Hider:
    def __init__(self, hidden: list[str], own_code: str) -> None:
        """Hides the `hidden` lines, except those that are also in the student's `own_code`."""
        self._pattern = _pattern_for(tuple(line for line in hidden if line not in own_code))

    def text(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, text)

    def outputs(self, outputs: list[Json]) -> list[Json]:
        return list(map(self._output, outputs))

    def _output(self, output: Json) -> Json:
        if "data" not in output:
            return output | {key: self.text(output[key]) for key in ("text", "evalue") if key in output}
        data = {}
        for kind, content in output["data"].items():
            if kind == "text/plain":
                data[kind] = self.text(content)
            elif kind in ("image/png", "image/jpeg") or not self._pattern.search(unescape(content)):
                data[kind] = content
        # Highlighting cuts a line into pieces, so a richer form of text that was hidden goes too.
        quotes_a_test = data.get("text/plain") != output["data"].get("text/plain")
        return output | {"data": {"text/plain": data["text/plain"]} if quotes_a_test else data}


def as_given(cell: Cell) -> Cell:
    """A locked cell without its hidden tests or mark scheme."""
    return replace(cell, source=cell.released) if cell.is_locked else cell
