"""What `check()` and `hint()` show."""

from autograder.checks.results import StepResult
from autograder.tutor.render import CSS, SIGNS, WORDS, details_html, details_text, prose, sign


class Card:
    """Output with an HTML form and a plain one."""

    def __init__(self, kind: str, html: str, text: str) -> None:
        self._html, self._text = f'<style>{CSS}</style><div class="ag ag-{kind}">{html}</div>', text

    def _repr_html_(self) -> str:
        return self._html

    def __repr__(self) -> str:
        return self._text


def step_card(name: str, result: StepResult) -> Card:
    verdict = "passed. Well done!" if result.status == "passed" else WORDS[result.status]
    html = f"<b>{sign(result.status)}<code>{name}</code> {verdict}</b>{details_html(result)}"
    if result.status == "failed":
        html += (
            '<p class="ag-soft">After a change, run your cell again before you check. '
            f'Stuck? Run <code>hint("{name}")</code>.</p>'
        )
    return Card(result.status, html, f"{SIGNS[result.status]} {name}: {verdict}\n{details_text(result)}".strip())


def table_card(results: dict[str, StepResult]) -> Card:
    passed = sum(result.status == "passed" for result in results.values())
    heading = f"{passed} of {len(results)} steps passed."
    ending = (
        "Grading also tries cases that you haven't seen."
        if passed == len(results)
        else 'For the details, run `check("name")` with a step\'s name.'
    )
    rows = "".join(
        f"<tr><td>{sign(result.status)}<code>{name}</code></td><td>{WORDS[result.status]}</td>"
        f"<td>{prose(result.message) if result.status != 'not_attempted' else ''}</td></tr>"
        for name, result in results.items()
    )
    lines = [f"{SIGNS[result.status]} {name}: {WORDS[result.status]}" for name, result in results.items()]
    html = f'<b>{heading}</b><table>{rows}</table><p class="ag-soft">{prose(ending)}</p>'
    return Card("passed" if passed == len(results) else "hint", html, "\n".join([heading, *lines, ending]))
