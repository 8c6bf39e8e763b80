"""Carries moves from the browser to Python, and the board as HTML back, through three stock widgets."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape

import ipywidgets as widgets
from IPython.display import display

from autograder.games.widgets.script import SCRIPT
from autograder.games.widgets.style import STYLE

_SILENCE = (
    "⚠ Python is not answering. It may be busy with another cell, or it may have stopped. "
    "If this stays, start the game again."
)
# The picture fails to load, which is how a widget's HTML gets to run a script.
_SHELL = (
    f'<div class="bc-view" data-lm-suppress-shortcuts="true" data-silence="{_SILENCE}">'
    "The board is loading. It needs scripts to be allowed.</div>"
    f'<img hidden alt="" src="data:," onerror="{escape(SCRIPT)}">'
)


@dataclass
class Move:
    """One action in the browser. `seen` identifies the board state that the player saw, which may be stale."""

    board: str
    verb: str
    fields: dict[str, str] = field(default_factory=dict)
    seen: str = ""
    number: int = 0

    @property
    def text(self) -> str:
        return self.fields.get("text", "").strip()


class Page:
    def __init__(self, draw: Callable[[], str], act: Callable[[Move], None], more_style: str = "") -> None:
        self._draw, self._act = draw, act
        self._heard: dict[str, int] = {}  # The number of the last move, from each view of this page.
        self.mail = widgets.HTML().add_class("bc-mail")
        self.outbox = widgets.Text().add_class("bc-outbox")
        self.outbox.observe(self._receive, "value")
        shell = widgets.HTML(f"<style>{STYLE}{more_style}</style>{_SHELL}")
        self.widget = widgets.VBox([shell, self.mail, self.outbox]).add_class("bc")
        self._send()

    def show(self) -> None:
        display(self.widget)  # type: ignore[no-untyped-call]

    def _receive(self, change: dict[str, str]) -> None:
        letter = json.loads(change["new"])
        player = letter["player"]
        for move in (Move(**each) for each in letter["moves"]):
            if move.number > self._heard.get(player, 0):
                self._heard[player] = move.number
                self._act(move)
        self._send()

    def _send(self) -> None:
        self.mail.value = f'<template data-heard="{escape(json.dumps(self._heard))}">{self._draw()}</template>'
