"""The boards' style sheet, and the HTML that they are drawn with."""

import math
from html import escape

from autograder.games.rules import Feedback

# The card brings its own colours, so it reads the same on a light page and a dark one.
STYLE = """<style>
.bc{--ink:#f6f2e7;--soft:#b4cbc0;--well:#0e241e;--key:#2c574a;--gold:#ffd166;--mint:#7fe3b0;
--jp-widgets-color:var(--ink);--jp-widgets-label-color:var(--ink);
box-sizing:border-box;width:100%;max-width:440px;margin:0 auto!important;padding:14px;border-radius:20px;gap:10px;
background:#16352c;color:var(--ink);border:1px solid #3b6557}
.bc.bc *{font-family:system-ui,sans-serif;box-sizing:border-box}
.bc.bc .widget-box,.bc.bc .widget-html,.bc.bc .widget-text,.bc.bc .widget-dropdown,
.bc.bc .widget-checkbox{margin:0;overflow:visible;min-width:0}
.bc .widget-vbox{gap:10px}.bc .widget-hbox{gap:6px;align-items:center}
.bc.bc .widget-html-content{font-size:15px;line-height:1.4;color:var(--ink);min-width:0;overflow-wrap:anywhere}
.bc.bc .widget-label,.bc.bc .widget-label-basic{color:var(--ink);font-size:15px}
.bc.bc .widget-button{flex:1 1 0;width:auto;min-width:0;height:44px;margin:0;padding:0 6px;border:0;border-radius:10px;
background:var(--key);color:var(--ink);font-size:15px;font-weight:600;line-height:1.15;white-space:normal;cursor:pointer}
.bc.bc .widget-button:hover:enabled{filter:brightness(1.15);box-shadow:none}
.bc.bc .widget-button:disabled{opacity:.4;cursor:default}
.bc.bc :is(button,input,select):focus-visible{outline:3px solid #fff!important;outline-offset:1px}
.bc.bc .bc-main{background:var(--gold);color:#2b2100}
.bc.bc .bc-quiet{background:none;box-shadow:inset 0 0 0 1px #4d7a6b;height:38px;font-size:14px}
.bc.bc .bc-on{background:var(--ink);color:#16352c}
.bc .bc-keys{flex-wrap:wrap;justify-content:center}
.bc.bc .bc-keys .widget-button{flex:1 0 14%;max-width:32%;font-size:20px}
.bc.bc .bc-five .widget-button{flex-basis:18%;max-width:20%}
.bc.bc :is(.widget-text,.widget-dropdown,.widget-checkbox){width:auto;height:auto;flex:1 1 0;align-items:center}
.bc.bc .widget-checkbox{flex:none}.bc.bc input[type=checkbox]{width:18px;height:18px;accent-color:var(--gold);
vertical-align:middle}
.bc.bc :is(input[type=text],input[type=number],select){height:44px;width:100%;min-width:0;padding:0 10px;font-size:16px;
border:1px solid #4d7a6b;border-radius:10px;background:var(--well);color:var(--ink);color-scheme:dark;appearance:auto}
.bc.bc input::placeholder{color:var(--soft)}.bc.bc .bc-entry{flex:2 1 0}
.bc-top{display:flex;justify-content:space-between;gap:4px 12px;flex-wrap:wrap}
.bc-legend{display:flex;flex-wrap:wrap;gap:2px 12px;margin-bottom:6px;font-size:13px!important}
.bc-title{font-size:22px;font-weight:800}.bc-soft{color:var(--soft);font-size:14px}
.bc-rows{display:flex;flex-direction:column;gap:5px;background:var(--well);border-radius:14px;padding:10px}
.bc-row{display:flex;align-items:center;gap:8px}.bc-row>small{width:18px;flex:none;color:var(--soft);text-align:right}
.bc-code{display:flex;gap:4px;flex:1;min-width:0}
.bc-tile{flex:0 1 54px;min-width:0;height:40px;display:grid;place-items:center;border-radius:9px;font-size:21px;
font-weight:700;background:var(--ink);color:#16352c}
.bc-empty .bc-tile,.bc-now .bc-tile{background:none;color:var(--ink);box-shadow:inset 0 0 0 1px #3b6557}
.bc-now .bc-tile{box-shadow:inset 0 0 0 2px var(--gold)}.bc-won .bc-tile{background:var(--mint)}
.bc-pegs{display:flex;flex-wrap:wrap;gap:3px;flex:none;max-width:113px;padding-left:8px;border-left:1px solid #3b6557}
.bc-long .bc-pegs{width:84px}.bc-long .bc-tile{font-size:16px}.bc-long .bc-code{gap:2px}
.bc-peg{display:inline-grid;place-items:center;width:23px;height:23px;font-size:13px;font-weight:800;border-radius:50%}
.bc-B{background:var(--mint);color:#06281a}.bc-C{background:var(--gold);color:#2b2100;border-radius:5px}
.bc-X{color:var(--soft);box-shadow:inset 0 0 0 1px #4d7a6b}
.bc-say{min-height:42px;display:flex;align-items:center;padding:6px 12px;border-radius:10px;background:#1f463a}
.bc-bad{background:#ffe1db;color:#6b1607}.bc-good{background:var(--mint);color:#06281a;font-weight:700}
.bc-bar{display:grid;grid-template-columns:minmax(52px,max-content) 1fr 56px;gap:4px 8px;align-items:center}
.bc-bar i{height:14px;border-radius:4px;background:var(--gold)}.bc-bar b{text-align:right}
.bc-chips{display:flex;flex-wrap:wrap;gap:6px}.bc-chip{padding:5px 10px;border-radius:9px;background:var(--key)}
.bc-resting{opacity:.45}.bc-line .bc-Same{box-shadow:0 0 0 1px var(--ink)}
.bc-Warm,.bc-Warmer{background:#ffb48a;color:#4a1a00}.bc-Cold,.bc-Colder{background:#b5dcff;color:#062a4a}
.bc-Found{background:var(--mint);color:#06281a}
.bc-line{position:relative;height:10px;margin:26px 10px 2px;border-radius:5px;background:var(--key)}
.bc-line b{position:absolute;top:-3px;width:16px;height:16px;margin-left:-8px;border-radius:50%}
.bc-line b:last-child::after{content:attr(title);position:absolute;bottom:17px;left:50%;transform:translateX(-50%);
color:var(--ink);white-space:nowrap}
@media (prefers-reduced-motion:no-preference){.bc-won .bc-tile{animation:bc-hop .5s}
.bc-won .bc-tile:nth-child(even){animation-delay:.12s}}
@keyframes bc-hop{40%{transform:translateY(-9px)}}
</style>"""


def peg(letter: str) -> str:
    return f'<span class="bc-peg bc-{letter}">{letter}</span>'


_MEANINGS = {"B": "in place", "C": "elsewhere", "X": "absent"}
LEGEND = f'<div class="bc-soft bc-legend">{"".join(f"<span>{peg(k)} {v}</span>" for k, v in _MEANINGS.items())}</div>'


def pegs(feedback: Feedback) -> str:
    """Set apart from the code and always in the order B, C, X, so that they show no positions."""
    words = f"{feedback.bulls} bulls, {feedback.cows} cows, {feedback.misses} misses"
    return f'<span class="bc-pegs" role="img" aria-label="{words}">{"".join(map(peg, str(feedback)))}</span>'


def row(label: object, code: str, length: int, feedback: Feedback | None = None, kind: str = "") -> str:
    tiles = "".join(f'<span class="bc-tile">{escape(symbol)}</span>' for symbol in code[:length].ljust(length))
    marks = (
        pegs(feedback)
        if feedback
        else f'<span style="width:{min(length * 26 + 6, 110) if length < 5 else 84}px"></span>'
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


def chart(labels: list[str], sizes: list[int]) -> str:
    bars = "".join(
        f'<span>{escape(label)}</span><i style="width:{4 + 96 * math.log(max(size, 1)) / math.log(sizes[0]):.0f}%"></i>'
        f"<b>{size:,}</b>"
        for label, size in zip(labels, sizes, strict=True)
    )
    return panel([soft("Codes that still fit after each guess (log scale)"), f'<div class="bc-bar">{bars}</div>'])
