"""Collects a cell's output in nbformat's form, as a kernel and nbclient together would."""

import io
import json
import os
import sys
import threading
from typing import Any

from jupyter_client.jsonutil import json_default
from jupyter_client.session import Session

Json = dict[str, Any]
_MAX_RICH_BYTES = 16 * 2**20
_MOST_OUTPUTS = 2_000
_KEPT_OVER_THE_LIMIT = 200  # Characters. That something was written to stderr can decide a score.


class Outputs:
    def __init__(self) -> None:
        self.text_limit = 0
        self._capturing_widgets: set[str] = set()
        self._lock = threading.RLock()
        self._clear()

    def take(self) -> list[Json]:
        with self._lock:
            taken = self._outputs
            self._clear()
        return taken

    def _clear(self) -> None:
        self._outputs: list[Json] = []
        self._displays: list[tuple[str, Json]] = []
        self._clears_at_next = False
        self._text_size = self._rich_size = 0

    def receive(self, kind: str, content: Json) -> None:
        """Handles one message of the Jupyter protocol."""
        with self._lock:
            if kind == "comm_msg":
                self._follow_output_widget(content)
            elif kind == "update_display_data":
                self._update(content)
            elif self._capturing_widgets:
                return
            elif kind == "clear_output" and content.get("wait"):
                self._clears_at_next = True
            elif kind == "clear_output":
                self._clear()
            elif kind in ("stream", "display_data", "execute_result", "error"):
                self._add(kind, content)

    def _add(self, kind: str, content: Json) -> None:
        if self._clears_at_next:
            self._clear()
        decides_score = kind in ("error", "execute_result") or content.get("name") == "stderr"
        if len(self._outputs) >= (2 * _MOST_OUTPUTS if decides_score else _MOST_OUTPUTS):
            return
        if kind == "stream":
            output = {"name": content["name"], "text": self._within_limit(content["text"])}
        elif kind == "error":
            output = {**content, "evalue": self._within_limit(content["evalue"])}
        else:
            output = {"data": self._plain_data(content["data"])}
            if display_id := content.get("transient", {}).get("display_id"):
                self._displays.append((display_id, output))
        output["output_type"] = kind
        self._outputs.append(output)

    def _update(self, content: Json) -> None:
        for display_id, output in self._displays:
            if display_id == content["transient"].get("display_id"):
                output["data"] = self._plain_data(content["data"])

    def _follow_output_widget(self, content: Json) -> None:
        """Tracks `with widgets.Output():` blocks, whose output is not the cell's."""
        state = content.get("data", {}).get("state", {})
        if state.get("msg_id"):
            self._capturing_widgets.add(content["comm_id"])
        elif "msg_id" in state:
            self._capturing_widgets.discard(content["comm_id"])

    def _within_limit(self, text: str) -> str:
        room = max(self.text_limit - self._text_size, _KEPT_OVER_THE_LIMIT)
        self._text_size += min(len(text), room)
        return text if len(text) <= room else text[:room] + "\n... Output truncated ..."

    def _plain_data(self, data: Json) -> Json:
        kept = {}
        for kind, value in json.loads(json.dumps(data, default=json_default)).items():
            if kind == "text/plain":
                kept[kind] = self._within_limit(str(value))
            elif isinstance(value, str) and self._rich_size + len(value) <= _MAX_RICH_BYTES:
                self._rich_size += len(value)
                kept[kind] = value
            elif kind.startswith("application/vnd."):  # So that a page can say that an interactive part was left out.
                kept[kind] = "{}"
        return kept


class RecordingSession(Session):
    """A Jupyter session that passes messages to `outputs` instead of a socket."""

    outputs: Outputs

    def send(self, stream: Any, msg_or_type: Any, content: Any = None, *others: Any, **options: Any) -> Any:
        if isinstance(msg_or_type, str):
            self.outputs.receive(msg_or_type, content)
        else:
            self.outputs.receive(msg_or_type["header"]["msg_type"], msg_or_type["content"])


def decode_output(data: bytes) -> str:
    """Returns what programs wrote as text. On Windows, Python writes UTF-8 here, and others the console's code page."""
    if sys.platform == "win32":
        return "".join(map(_decode_line, data.replace(b"\r\n", b"\n").splitlines(keepends=True)))
    return data.decode(errors="replace")


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("oem", "replace")


class Stream(io.TextIOBase):
    """Replaces sys.stdout or sys.stderr, and also captures what subprocesses and C code write to its descriptor."""

    encoding = "UTF-8"

    def __init__(self, name: str, descriptor: int, outputs: Outputs) -> None:
        self.name, self._descriptor, self._outputs = name, descriptor, outputs
        self._held: list[str] = []
        self._held_size = 0
        self._file: io.FileIO | None = None
        self._owner = self._null = -1
        self.copy: io.StringIO | None = None  # If it is set, it gets the text too.

    def attach(self, path: str) -> None:
        """Redirects the descriptor to this file. Each new worker calls it once."""
        self._owner, self._null = os.getpid(), os.open(os.devnull, os.O_WRONLY)
        self._held, self._held_size = [], 0
        with open(path, "ab") as writer:
            os.dup2(writer.fileno(), self._descriptor)
        self._file = io.FileIO(path)

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text)}")
        if self._file and os.getpid() != self._owner:
            os.write(self._descriptor, text.encode(errors="replace"))
        elif self._held_size <= self._outputs.text_limit:
            self._held.append(text)
            if self.copy:
                self.copy.write(text)
            self._held_size += len(text)
        return len(text)

    def flush(self) -> None:
        if os.getpid() != self._owner or self._file is None:
            return
        held, self._held, self._held_size = self._held, [], 0
        if os.fstat(self._file.fileno()).st_size > self._file.tell():
            held.append(decode_output(self._file.read(self._outputs.text_limit) or b""))
            self._file.seek(0, os.SEEK_END)
        if text := "".join(held):
            self._outputs.receive("stream", {"name": self.name, "text": text})

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        """Returns a descriptor of the null device: as in a kernel, writes to it are not the cell's output."""
        return self._null

    def close(self) -> None:
        """Does nothing, since later cells still need the stream."""
