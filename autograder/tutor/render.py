"""Step results as HTML and as plain text, for the notebook and for feedback pages."""

import re
from html import escape

from autograder.checks.failures import Finding, Line
from autograder.checks.harness.runs import TraceLine
from autograder.checks.results import Chart, StepResult

# Text inherits the page's colour and tints are translucent, so one style serves light and dark themes.
CSS = """
.ag{--ag:#8a8f98;border-left:4px solid var(--ag);background:rgba(128,128,128,.08);border-radius:6px;
padding:.7em 1em;margin:.4em 0;max-width:52em;line-height:1.5;font-family:system-ui,sans-serif;overflow-wrap:anywhere}
.ag-passed{--ag:#1f9d55}.ag-failed{--ag:#e0533d}.ag-needs_review,.ag-pending{--ag:#c98a00}.ag-hint,.ag-partly{--ag:#3f83e8}
.ag.ag p{margin:.45em 0;text-align:left}
.ag.ag code,.ag.ag pre{font-family:ui-monospace,Menlo,Consolas,monospace;font-size:.92em;color:inherit}
.ag.ag code{background:rgba(128,128,128,.16);padding:.08em .3em;border-radius:4px;white-space:pre-wrap}
.ag.ag pre{background:rgba(128,128,128,.12);padding:.5em .7em;margin:.45em 0;border-radius:6px;white-space:pre-wrap}
.ag.ag mark{background:rgba(224,83,61,.25);color:inherit;border-radius:3px}
.ag.ag li{padding-left:1.4em;text-indent:-1.4em}.ag-sign{text-indent:0}
.ag.ag ul{list-style:none;margin:.5em 0;padding:0}
.ag.ag dl{display:grid;grid-template-columns:max-content 1fr;gap:.2em .9em;margin:.5em 0;overflow:visible}
.ag.ag dt,.ag.ag dd{float:none;width:auto;margin:0;padding:0;font-weight:400}
.ag.ag dt,.ag-soft{opacity:.78}
.ag-sign{display:inline-block;width:1.4em;font-weight:700;color:var(--ag)}
.ag-bar{display:inline-block;height:.9em;border-radius:3px;background:#3f83e8;vertical-align:-.1em}
.ag-finding+.ag-finding{border-top:1px solid rgba(128,128,128,.3);margin-top:.7em;padding-top:.3em}
.ag.ag summary{cursor:pointer;display:list-item}
.ag.ag table{border-collapse:collapse;margin:.4em 0;font-size:1em;color:inherit;table-layout:auto}
.ag.ag.ag tr{background:none}
.ag.ag td{text-align:left;vertical-align:top;padding:.25em 1em .25em 0;border:0;max-width:none}
.ag.ag td:nth-child(-n+2),.ag.ag td:first-child code{white-space:nowrap}
.ag-trace{overflow-x:auto;font:.88em/1.35 ui-monospace,Menlo,Consolas,monospace}
.ag.ag .ag-trace td{padding:.15em .8em .15em 0;border-top:1px solid rgba(128,128,128,.18)}
.ag.ag .ag-trace td:first-child{opacity:.7;text-align:right;white-space:nowrap}
.ag.ag .ag-trace td:nth-child(2){white-space:pre-wrap;overflow-wrap:anywhere;min-width:14em}
.ag.ag .ag-trace td:last-child{min-width:11em;white-space:normal;font-weight:600}
"""
SIGNS = {
    "passed": "✓",
    "failed": "✗",
    "needs_review": "?",
    "pending": "…",
    "not_attempted": "○",
    "untested": "○",
    "partly": "◐",
}
WORDS = {
    "passed": "passed",
    "failed": "not right yet",
    "needs_review": "for your instructor to judge",
    "pending": "waiting for your instructor's mark",
    "not_attempted": "not attempted",
}


def prose(text: str) -> str:
    """Escaped text, with backticks turned into code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


def sign(status: str) -> str:
    return (
        f'<span class="ag-sign ag-{status}" '
        f'style="{"" if status != "untested" else "--ag:#8a8f98"}">{SIGNS[status]}</span>'
    )


def details_html(result: StepResult) -> str:
    """Returns the HTML under a step's heading. The first finding is open, and the others are folded."""
    parts = [_finding_html(finding) for finding in result.findings[:1]]
    if not parts and result.message:
        parts.append(f"<p>{prose(result.message)}</p>")
    if result.status == "needs_review" and result.unconfirmed:
        parts.append("<p>Your instructor has yet to confirm this check, and will decide if it counts.</p>")
    if others := result.findings[1:]:
        more = "One more thing" if len(others) == 1 else f"{len(others)} more things"
        parts.append(f"<details><summary>{more} to look at</summary>{''.join(map(_finding_html, others))}</details>")
    if result.status != "passed" and len(result.groups) > 1:
        items = (
            f"<li>{sign(group.status)}{prose(group.title)}"
            + (' <span class="ag-soft">(could not be tried yet)</span>' if group.status == "untested" else "")
            + "</li>"
            for group in result.groups
        )
        parts.append(f"<ul>{''.join(items)}</ul>")
    parts += map(_chart_html, result.charts)
    parts += [f'<p class="ag-soft">{prose(note)}</p>' for note in result.notes]
    return "".join(parts)


def _chart_html(chart: Chart) -> str:
    most = max(chart.bars.values(), default=0) or 1
    bars = "".join(
        f'<dt>{escape(label)}</dt><dd><span class="ag-bar" style="width:{80 * size / most:.1f}%"></span> {size:g}</dd>'
        for label, size in chart.bars.items()
    )
    return f"<p>{prose(chart.title)}</p><dl>{bars}</dl>"


def _facts(finding: Finding) -> list[tuple[str, str]]:
    facts = [
        ("We tried", finding.call),
        ("Expected", finding.expected),
        ("Yours gave", finding.actual),
        (finding.where.capitalize(), finding.code),
        ("Python said", finding.error),
    ]
    return [(label, value) for label, value in facts if value]


def _finding_html(finding: Finding) -> str:
    facts = "".join(
        f"<dt>{escape(label)}</dt><dd><code>{escape(value)}</code></dd>" for label, value in _facts(finding)
    )
    dialogue = "\n".join(map(_line_html, finding.transcript))
    evidence = (f"<pre>{dialogue}</pre>" if dialogue else "") + (f"<dl>{facts}</dl>" if facts else "")
    run = f"<details><summary>Watch it run</summary>{trace_html(finding.trace)}</details>" if finding.trace else ""
    checked = f"<p><b>{prose(finding.checked_line)}</b></p>" if finding.checked_line else ""
    return f'<div class="ag-finding">{evidence}<p>{prose(finding.message)}</p>{checked}{run}</div>'


def trace_html(trace: list[TraceLine]) -> str:
    rows = "".join(
        f"<tr><td>{line.line}</td><td>{escape(_nested(line))}</td><td>{escape(line.effect)}</td></tr>"
        if line.line
        else f'<tr><td></td><td colspan="2">{escape(line.effect)}</td></tr>'
        for line in trace
    )
    return f'<div class="ag-trace"><table>{rows}</table></div>'


def trace_text(trace: list[TraceLine]) -> str:
    width = min(max(len(_nested(line)) for line in trace), 50)
    return "\n".join(
        f"{line.line:>4}  {_nested(line):{width}}  {line.effect}".rstrip() if line.line else f"      {line.effect}"
        for line in trace
    )


def _nested(line: TraceLine) -> str:
    return "│ " * line.depth + line.code


def _line_html(line: Line) -> str:
    text = escape(line.text)
    if line.typed is not None:
        text += f"<b><u>{escape(line.typed)}</u></b>" if line.typed else "<i>(just Enter)</i>"
    return f"<mark>{text}</mark> ◀ here" if line.marked else text


def details_text(result: StepResult) -> str:
    lines = []
    for finding in result.findings[:1]:
        lines += [
            f"| {line.text}{line.typed or ''}{'   <-- here' if line.marked else ''}" for line in finding.transcript
        ]
        lines += [f"{label}: {value}" for label, value in _facts(finding)]
    lines += filter(None, [result.message])
    for finding in result.findings[:1]:
        lines += ["Watch it run:", trace_text(finding.trace)] if finding.trace else []
    for chart in result.charts:
        lines += [chart.title, *(f"  {label}: {size:g}" for label, size in chart.bars.items())]
    return "\n".join([*lines, *result.notes])
