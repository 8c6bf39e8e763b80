"""Turns the pictures that a Markdown cell takes from its folder into attachments, so that they travel with it."""

import base64
import mimetypes
import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote, unquote

from autograder.notebooks.cells import Cell

_LOCAL_PICTURE = re.compile(r"""(?i)(?:\]\(<?|src=["']?)([^:()<>"'\n]{1,300}?\.(?:png|jpe?g|gif|svg|webp))\b""")
_MOST_BYTES = 20 * 2**20


def with_pictures(cells: list[Cell], read: Callable[[str], bytes | None]) -> list[Cell]:
    room, result = _MOST_BYTES, []
    for cell in cells:
        found = {}
        for address in set(_LOCAL_PICTURE.findall(cell.source)) if cell.kind == "markdown" else ():
            if room > 0 and (content := read(unquote(address))):
                room -= len(content)
                kind = mimetypes.guess_type(address)[0] or "image/webp"
                found[address] = {kind: base64.b64encode(content).decode()}
        result.append(replace(cell, attachments=found | cell.attachments) if found else cell)
    return result


def saved_pictures(names: list[str], cells: list[Cell]) -> list[Cell]:
    """A cell that shows the pictures among the files that a notebook made, unless its text shows them already."""
    shown = "\n".join(cell.source for cell in cells if cell.kind == "markdown")
    pictures = [
        name for name in names if re.fullmatch(r"(?i)[\w .-]+\.(png|jpe?g|gif|svg)", name) and name not in shown
    ]
    lines = [f"`{name}`\n\n![]({quote(name)})" for name in pictures[:10]]
    text = "\n\n".join(["The notebook saved these pictures.", *lines])
    return [Cell(text, "markdown", is_saved_pictures=True)] if lines else []
