"""The names in a notebook's team cell."""

import re

from autograder.files import printable
from autograder.notebooks.cells import Cell

MAX_TEAM = 3
_HEADING = re.compile(
    r"(?i)[\W_]*(team|group)( members| names)?\b[*_ ]*(\(.*?\))?[*_ ]*(:|$)|[\W_]*(names?|authors?)[*_ ]*:"
)
_BULLET = re.compile(r"^[\s#>*_-]*(\d[.)])?[\s*_]*|[\s*_\"]*$")


def team_lines(cells: list[Cell]) -> list[str]:
    """Each line may hold one name or several; only a roster can tell "Okafor, Mira" from "Mira, Ben"."""
    for cell in cells[:12]:
        lines = [printable(line[:300].expandtabs()) for line in cell.source.strip().splitlines()[:12]]
        if cell.kind == "code":
            lines = [line for line in lines if line.startswith("#")]
        heading = _HEADING.match(lines[0]) if lines else None
        if heading or cell.id.endswith("-team"):
            lines[:1] = [lines[0][heading.end() :]] if heading else lines[:1]
            if names := [name for line in lines if (name := _BULLET.sub("", line))]:
                return names
    return []


def split_names(line: str) -> list[str]:
    return [name for part in re.split(r"[,;&/]|\band\b", line) if (name := part.strip())]
