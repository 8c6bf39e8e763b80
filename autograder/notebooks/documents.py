"""Reads a submitted file of any name into cells, and writes cells as a notebook file."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from autograder.errors import Unreadable
from autograder.files import decode_text
from autograder.notebooks.cells import Cell, Json
from autograder.notebooks.python_files import split_python_file
from autograder.text import clean

MAX_CELLS = 5_000
MAX_CODE_CHARACTERS = 2_000_000
_MOST_OUTPUTS = 200
_LONGEST_TEXT = 3_000
_SIGNATURES = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip or an Office document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def read_document(name: str, data: bytes) -> list[Cell]:
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise Unreadable(f"is {kind}, not a notebook.")
    text = decode_text(data)
    start = text.lstrip()[:200].lower()
    if not start:
        raise Unreadable("is empty.")
    if start.startswith(("<!doctype", "<html", "<?xml")):
        raise Unreadable("is a web page, not a notebook. It may have been saved from a browser instead of downloaded.")
    if start.startswith("version https://git-lfs"):
        raise Unreadable("is a Git LFS pointer, not the notebook itself.")
    is_python = not start.startswith("{") and _is_python_file(name.rpartition("/")[2].lower(), text)
    if is_python and len(text) <= MAX_CODE_CHARACTERS:
        cells = split_python_file(text)
    else:
        cells = [Cell(text)] if is_python else _notebook_cells(text)
    if len(cells) > MAX_CELLS or sum(len(cell.source) for cell in cells if cell.kind == "code") > MAX_CODE_CHARACTERS:
        raise Unreadable(f"is over the limit of {MAX_CELLS:,} cells or {MAX_CODE_CHARACTERS:,} characters of code.")
    return cells


def _is_python_file(name: str, text: str) -> bool:
    if "\0" in text:
        return False
    if re.search(r"\.py\b", name):
        return True
    unlabelled = not re.search(r"\.(?!txt$)\w{1,5}$|\.ipynb", name)
    return unlabelled and bool(re.search(r"(?m)^(def \w+\(.*:|import \w+$|from \w+ import )", text))


def _notebook_cells(text: str) -> list[Cell]:
    try:
        notebook = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise Unreadable(_json_problem(text, error)) from None
    except (RecursionError, ValueError):
        raise Unreadable("is not a notebook: its JSON is too deep or holds an enormous number.") from None
    cells = _get(notebook, "cells")
    if cells is None and isinstance(sheets := _get(notebook, "worksheets"), list):
        cells = [cell for sheet in sheets for cell in _list(_get(sheet, "cells"))]
    if not isinstance(cells, list):
        raise Unreadable("is JSON, but not a notebook: it has no list of cells (line 1).")
    positions = count(1)
    return [_cell(cell, positions) for cell in cells if isinstance(cell, dict)]


def _json_problem(text: str, error: json.JSONDecodeError) -> str:
    if not text.lstrip().startswith("{"):
        return f"is not a notebook: line {error.lineno} does not start as a notebook's JSON does."
    if "\n<<<<<<< " in text:
        return f"holds an unresolved Git merge conflict at line {error.lineno}."
    if not text[error.pos :].strip() or error.msg.startswith("Unterminated") or not text.rstrip().endswith("}"):
        return f"is cut off at line {error.lineno}. The upload or download may have been interrupted."
    return f"is damaged at line {error.lineno}, column {error.colno}: {error.msg}."


def _cell(cell: dict[str, Any], positions: Iterator[int]) -> Cell:
    kind = cell.get("cell_type") or ("code" if "outputs" in cell else "markdown")
    metadata, outputs, attachments = _dict(cell.get("metadata")), cell.get("outputs"), _dict(cell.get("attachments"))
    grade_id = _text(_get(metadata["nbgrader"], "grade_id")) if "nbgrader" in metadata else ""
    return Cell(
        kind="code" if kind == "code" else "markdown",
        source=_text(cell.get("source", cell.get("input"))).replace("\r\n", "\n").replace("\r", "\n"),
        id=_text(cell.get("id")) or _text(metadata.get("id")),
        position=next(positions) if kind == "code" else 0,
        label={"grade_id": grade_id} if grade_id else {},
        outputs=plain_outputs(outputs) if outputs else [],
        tags=[tag for tag in _list(metadata.get("tags")) if isinstance(tag, str)],
        attachments={clean(name): _bundle(bundle) for name, bundle in attachments.items()},
    )


def plain_outputs(outputs: Any) -> list[Json]:
    """Saved outputs in one shape, whatever wrote them."""
    every = _list(outputs)
    half = _MOST_OUTPUTS // 2  # An error comes last.
    return list(map(_output, every if len(every) <= _MOST_OUTPUTS else every[:half] + every[-half:]))


def _output(output: Any) -> Json:
    if (name := _text(_get(output, "ename"))) or _get(output, "output_type") == "error":
        name = name or "Error"
        return {"output_type": "error", "ename": name[:200], "evalue": _shortened(_text(_get(output, "evalue")))}
    if data := _bundle(_get(output, "data")):
        return {"output_type": "display_data", "data": data}
    stream = "stderr" if _get(output, "name") == "stderr" else "stdout"
    return {"output_type": "stream", "name": stream, "text": _shortened(_text(_get(output, "text")))}


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "\n…"


def _bundle(data: Any) -> dict[str, str]:
    """Returns an output's text by MIME type. An interactive part is JSON, of which only the presence is kept."""
    texts = {kind: _text(each) or "{}" * kind.startswith("application/vnd.") for kind, each in _dict(data).items()}
    return {clean(kind): text for kind, text in texts.items() if text}


def _dict(data: Any) -> dict[str, Any]:
    return data if isinstance(data, dict) else {}


def _get(data: Any, key: str) -> Any:
    return _dict(data).get(key)


def _list(data: Any) -> list[Any]:
    return data if isinstance(data, list) else []


def _text(data: Any) -> str:
    try:
        return clean(data if isinstance(data, str) else "".join(_list(data)))
    except TypeError:
        return _text([part for part in data if isinstance(part, str)])


def notebook_json(cells: Iterable[Cell], metadata: Json) -> Json:
    """A notebook file. Of the `metadata`, only the kernel is kept. Outputs must already be in nbformat's shape."""
    metadata = {key: value for key, value in metadata.items() if key in ("kernelspec", "language_info")}
    written = [_cell_json(cell) | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    return {"cells": written, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _cell_json(cell: Cell) -> Json:
    metadata = {"nbgrader": cell.label, "tags": list(dict.fromkeys(tag for tag in cell.tags if "," not in tag))}
    written = {
        "cell_type": cell.kind,
        "metadata": {key: value for key, value in metadata.items() if value},
        "source": cell.source,
    }
    if cell.kind == "code":
        return written | {"execution_count": None, "outputs": cell.outputs}
    return written | ({"attachments": cell.attachments} if cell.attachments else {})
