"""HTML fragments for the boards. The code in script.py acts on their data attributes.

A part that comes and goes is hidden rather than removed, so that a redraw keeps the others in place.
"""

from html import escape

from autograder.games.rules import Feedback, Rules
from autograder.text import counted

GAME_OVER = "This game is over. For another, press Enter or New game."


def peg(kind: str, rules: Rules) -> str:
    """Returns a peg of the kind B, C or X, which shows the rules' own letter."""
    return f'<span class="bc-peg bc-{kind}">{rules.spelled(kind)}</span>'


def legend(rules: Rules) -> str:
    meanings = {"B": "in place", "C": "elsewhere", "X": "absent"}
    items = "".join(f"<span>{peg(kind, rules)} {meaning}</span>" for kind, meaning in meanings.items())
    return f'<div class="bc-soft bc-legend">{items}</div>'


def in_words(feedback: Feedback) -> str:
    return f"{counted(feedback.bulls, 'bull')} and {counted(feedback.cows, 'cow')}"


def pegs(feedback: Feedback, rules: Rules) -> str:
    """Returns the feedback's pegs, always in the order bull, cow, miss, so that they give away no positions."""
    marks = "".join(peg(kind, rules) for kind in str(feedback))
    return f'<span class="bc-pegs" role="img" aria-label="{in_words(feedback)}">{marks}</span>'


def row(label: object, code: str, rules: Rules, feedback: Feedback | None = None, kind: str = "") -> str:
    length = rules.length
    tiles = "".join(f'<span class="bc-tile">{escape(symbol)}</span>' for symbol in code[:length].ljust(length))
    marks = (
        pegs(feedback, rules)
        if feedback
        else f'<span style="width:{min(length * 26 + 6, 110) if length < 5 else 84}px;flex:none"></span>'
    )
    kind = kind or ("won" if feedback and feedback.bulls == length else "done")
    classes = f"bc-row bc-{kind}{' bc-long' if length > 4 else ''}"
    return f'<div class="{classes}"><small>{label}</small><span class="bc-code">{tiles}</span>{marks}</div>'


def panel(rows: list[str]) -> str:
    return f'<div class="bc-rows">{"".join(rows)}</div>'


def heading(left: str, right: str) -> str:
    return f'<div class="bc-top"><span>{escape(left)}</span><b>{escape(right)}</b></div>'


def say(text: str, tone: str = "plain") -> str:
    sign = {"bad": "⚠ ", "good": "★ "}.get(tone, "")
    return f'<div class="bc-say bc-{tone}" role="status">{sign}{escape(text)}</div>'


def soft(text: object) -> str:
    return f'<div class="bc-soft">{escape(str(text))}</div>'


def stack(*parts: str, shown: bool = True) -> str:
    return f'<div class="bc-stack"{"" if shown else " hidden"}>{"".join(parts)}</div>'


def side_by_side(*parts: str) -> str:
    return f'<div class="bc-side">{"".join(parts)}</div>'


def folded(title: str, *parts: str, attributes: str = "") -> str:
    return f"<details {attributes}><summary>{title}</summary>{stack(*parts)}</details>"


def board(name: str, seen: str, *parts: str) -> str:
    return f'<div class="bc-stack" data-board="{name}" data-for="{name}" data-seen="{seen}">{"".join(parts)}</div>'


def button(label: str, verb: str, style: str = "quiet", shown: bool = True, attributes: str = "") -> str:
    """Returns a button that sends a move with this verb and the fields of its form."""
    hidden = "" if shown else " hidden"
    return f'<button type="button" class="bc-{style}" data-do="{verb}" {attributes}{hidden}>{label}</button>'


def form(*parts: str, shown: bool = True, clears: bool = False) -> str:
    """Returns a form, in which Enter presses the first button that has a verb."""
    flags = ("" if shown else " hidden") + (' data-clears="yes"' if clears else "")
    return f'<form class="bc-stack" autocomplete="off"{flags}>{"".join(parts)}</form>'


def keypad(symbols: str, length: int, label: str, shown: bool = True) -> str:
    """Returns a key for each symbol, and a text box. Tab skips the keys, since a keyboard can type in the box."""
    keys = "".join(
        f'<button type="button" tabindex="-1" data-type="{escape(key)}">{escape(key)}</button>' for key in symbols
    )
    box = (
        f'<input type="text" class="bc-box" name="text" data-length="{length}" placeholder="Or type" '
        f'aria-label="{label}: type here" inputmode="{"numeric" if symbols.isdigit() else "text"}" spellcheck="false">'
    )
    erase = '<button type="button" tabindex="-1" data-erase>Undo</button>'
    rows = f'<div class="bc-side bc-wrap{" bc-five" if len(symbols) in (9, 10) else ""}">{keys}</div>'
    return form(rows, side_by_side(box, erase, button(label, "submit", "main")), shown=shown, clears=True)


def choices(name: str, values: str, kind: str) -> str:
    """A row of radio buttons, of which the first is chosen, or of check boxes."""
    inputs = "".join(
        f'<label class="bc-pick"><input type="{kind}" name="{name}" value="{escape(value)}"'
        f"{' checked' if kind == 'radio' and not place else ''}><span>{escape(value)}</span></label>"
        for place, value in enumerate(values)
    )
    return f'<div class="bc-side bc-wrap" role="group" aria-label="{name.capitalize()}">{inputs}</div>'


def text_field(label: str, name: str, value: object = "") -> str:
    field = f'<input type="text" name="{name}" value="{escape(str(value))}" data-key="{escape(str(value))}">'
    return f'<label class="bc-side"><b>{label}</b>{field}</label>'


def check_box(label: str, name: str, is_checked: bool, attributes: str = "") -> str:
    box = f'<input type="checkbox" name="{name}" {attributes}{" checked" if is_checked else ""}>'
    return f'<label class="bc-side">{box}{label}</label>'
