"""The HTML that the boards are drawn with. A part that comes and goes is hidden, so the others keep their place."""

from html import escape

from autograder.games.rules import Feedback
from autograder.text import counted


def peg(letter: str) -> str:
    return f'<span class="bc-peg bc-{letter}">{letter}</span>'


_MEANINGS = {"B": "in place", "C": "elsewhere", "X": "absent"}
LEGEND = f'<div class="bc-soft bc-legend">{"".join(f"<span>{peg(k)} {v}</span>" for k, v in _MEANINGS.items())}</div>'


def in_words(feedback: Feedback) -> str:
    return f"{counted(feedback.bulls, 'bull')} and {counted(feedback.cows, 'cow')}"


def pegs(feedback: Feedback) -> str:
    """Set apart from the code and always in the order B, C, X, so that they show no positions."""
    return (
        f'<span class="bc-pegs" role="img" aria-label="{in_words(feedback)}">{"".join(map(peg, str(feedback)))}</span>'
    )


def row(label: object, code: str, length: int, feedback: Feedback | None = None, kind: str = "") -> str:
    tiles = "".join(f'<span class="bc-tile">{escape(symbol)}</span>' for symbol in code[:length].ljust(length))
    marks = (
        pegs(feedback)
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


EXAMPLE = folded(
    "How to play",
    "<p>Crack my secret code. Say that it is 1326, and you guess 4316:</p>",
    panel([row("=", "1326", 4, kind="won"), row(1, "4316", 4, Feedback(2, 1, 1))]),
    f"<p>{peg('B')} A <b>bull</b> is right, and in its place: the 3 and the 6.</p>",
    f"<p>{peg('C')} A <b>cow</b> is right, but in another place: the 1.</p>",
    f"<p>{peg('X')} A <b>miss</b> is not in the secret: the 4.</p>",
    "<p>Where repeats are allowed, each digit of the secret is matched only once. Any more are misses.</p>",
    "<p>The pegs <b>don't line up</b> with the digits. Bulls always come first, and which is which is your puzzle.</p>",
    attributes='class="bc-help" open',
)
