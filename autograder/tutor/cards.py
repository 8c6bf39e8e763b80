"""What `check()` and `hint()` show."""

from html import escape

from autograder.checks.harness.runs import TraceLine
from autograder.checks.results import StepResult
from autograder.tutor.lesson import Lesson
from autograder.tutor.render import CSS, SIGNS, WORDS, details_html, details_text, prose, sign, trace_html, trace_text

_BONUS = " (bonus)"
AFTER_A_RESTART = "A restart forgets all cells: run each of yours again from the top, those with `import` too."
WAITS = "waits-for-a-helper"  # In place of a mistake, for a step that cannot be judged yet.


class Card:
    """A message in both HTML and plain text."""

    def __init__(self, kind: str, html: str, text: str) -> None:
        self.html, self.text = f'<style>{CSS}</style><div class="ag ag-{kind}">{html}</div>', text


def _verdict(result: StepResult) -> tuple[str, str]:
    if WAITS in result.mistakes:
        return "untested", "waits for an earlier step"
    return result.status, WORDS[result.status]


def step_card(name: str, result: StepResult, bonuses: list[str], has_hints: bool) -> Card:
    status, verdict = _verdict(result)
    verdict += ". Well done!" if status == "passed" else ""
    bonus = _BONUS if name in bonuses else ""
    html = f"<b>{sign(status)}<code>{name}</code>{bonus} {verdict}</b>{details_html(result)}"
    if status == "failed":
        offer = f' Stuck? Run <code>hint("{name}")</code>.' if has_hints else ""
        html += f'<p class="ag-soft">After a change, run your cell again before you check.{offer}</p>'
    text = f"{SIGNS[status]} {name}{bonus}: {verdict}\n{details_text(result)}".strip()
    return Card(status, html, text)


def table_card(results: dict[str, StepResult], bonuses: list[str], lesson: Lesson) -> Card:
    passed = [result.status == "passed" for name, result in results.items() if name not in bonuses]
    heading = f"{sum(passed)} of {len(passed)} steps passed."
    unchecked = [(name, "tried only in grading") for name in lesson.tests if name not in results]
    unchecked += [(title, "marked by hand") for title in lesson.by_hand]
    if unchecked:
        heading += f" That leaves {len(unchecked)} more, which a check can't judge: make sure of those yourself."
    ending = (
        "Grading also tries cases that you haven't seen."
        if all(passed)
        else f'For the details, check one step: `check("{_first_open(results)}")`.'
    )
    if any(result.status == "not_attempted" for result in results.values()):
        ending = f"A check sees only cells that have been run. {AFTER_A_RESTART} {ending}"
    notes = [*dict.fromkeys(note for result in results.values() for note in result.notes), ending]
    notes += ["Make sure that your team's names are at the top."] if lesson.has_team else []
    rows, lines = [], []
    for name, result in results.items():
        bonus, message = _BONUS if name in bonuses else "", result.message if result.status != "not_attempted" else ""
        status, verdict = _verdict(result)
        cells = [f"{sign(status)}<code>{name}</code>{bonus}", verdict, prose(message)]
        rows.append("<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>")
        lines.append(f"{SIGNS[status]} {name}{bonus}: {verdict}")
    for title, verdict in unchecked:
        rows.append(f"<tr><td>{sign('pending')}{escape(title)}</td><td>{verdict}</td><td></td></tr>")
        lines.append(f"{SIGNS['pending']} {title}: {verdict}")
    html = f"<b>{heading}</b><table>{''.join(rows)}</table>"
    html += "".join(f'<p class="ag-soft">{prose(note)}</p>' for note in notes if note)
    return Card(
        "passed" if all(passed) and not unchecked else "hint", html, "\n".join([heading, *lines, *notes]).strip()
    )


def _first_open(results: dict[str, StepResult]) -> str:
    return next(name for name, result in results.items() if result.status != "passed")


def trace_card(call: str, trace: list[TraceLine], ending: str) -> Card:
    html = f"<b><code>{escape(call)}</code></b>{trace_html(trace)}<p>{prose(ending)}</p>"
    return Card("hint", html, f"{call}\n{trace_text(trace)}\n{ending}")
