"""Buttons, and the keypad with its text box."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets

from autograder.games.widgets import look

# The browser can send Enter before the text that it ends, so a refused text is tried again if more follows at once.
_LATE_TEXT_SECONDS = 0.6


def button(label: str, action: Callable[[], object], *styles: str) -> Any:
    made = widgets.Button(description=label)
    made.on_click(lambda _: action())
    return styled(made, *styles)


def styled(widget: Any, *styles: str) -> Any:
    for style in styles:
        widget.add_class(f"bc-{style}")
    return widget


def show(widget: Any, visible: bool) -> None:
    widget.layout.display = None if visible else "none"


def card(title: str, *parts: Any) -> Any:
    return widgets.VBox([widgets.HTML(f'{look.STYLE}<div class="bc-title">{title}</div>'), *parts]).add_class("bc")


class Keypad:
    """`submit` gets the text and says whether it was accepted.

    With `changed`, which is called on each keystroke, Enter may overtake the last keys. Only use it where an
    unfinished text is always refused.
    """

    def __init__(self, label: str, submit: Callable[[str], bool], changed: Callable[[], None] | None = None) -> None:
        self._submit, self._changed = submit, changed
        self._retry_until = 0.0
        self.text = styled(widgets.Text(placeholder="Or type", continuous_update=bool(changed)), "entry")
        self.text.observe(self._on_text, "value")
        self.text.on_msg(self._on_message)
        self._keys = styled(widgets.HBox(), "keys")
        entry = widgets.HBox([self.text, button("Undo", self._undo), button(label, self._send, "main")])
        self.widget = widgets.VBox([self._keys, entry])

    def reset(self, symbols: str, length: int) -> None:
        self._length, self._retry_until = length, 0.0
        if symbols != "".join(key.description for key in self._keys.children):
            self._keys.children = [button(symbol, partial(self._press, symbol)) for symbol in symbols]
        (self._keys.add_class if len(symbols) in (9, 10) else self._keys.remove_class)("bc-five")
        self.text.value = ""

    def _press(self, symbol: str) -> None:
        self._retry_until = 0.0
        if len(self.text.value) < self._length:
            self.text.value += symbol

    def _undo(self) -> None:
        self._retry_until = 0.0
        self.text.value = self.text.value[:-1]

    def _send(self) -> bool:
        self._retry_until = 0.0
        if accepted := self._submit(self.text.value):
            self.text.value = ""
        return accepted

    def _on_message(self, widget: object, content: dict[str, str], buffers: object) -> None:
        if content.get("event") == "submit" and not self._send():
            self._retry_until = time.monotonic() + _LATE_TEXT_SECONDS

    def _on_text(self, change: dict[str, str]) -> None:
        if time.monotonic() < self._retry_until and (not self._changed or change["new"].startswith(change["old"])):
            self._send()
        if self._changed:
            self._changed()
