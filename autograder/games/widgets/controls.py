"""Buttons and boxes, as HTML. script.py gives their data attributes their meaning."""

from html import escape

from autograder.games.widgets.look import side_by_side


def button(label: str, verb: str, style: str = "quiet", shown: bool = True, attributes: str = "") -> str:
    """It sends a move with this verb, and with the fields of its form."""
    hidden = "" if shown else " hidden"
    return f'<button type="button" class="bc-{style}" data-do="{verb}" {attributes}{hidden}>{label}</button>'


def form(*parts: str, shown: bool = True, clears: bool = False) -> str:
    """Enter in one of its fields presses its first button that has a verb."""
    flags = ("" if shown else " hidden") + (' data-clears="yes"' if clears else "")
    return f'<form class="bc-stack" autocomplete="off"{flags}>{"".join(parts)}</form>'


def keypad(symbols: str, length: int, label: str, shown: bool = True) -> str:
    """A keyboard passes over the keys, since it can type into the box."""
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
