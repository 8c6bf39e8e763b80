"""The Jinja environment that all pages share."""

from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from autograder.notebooks.safe_html import markdown_as_html, text_as_html
from autograder.tutor import render

if TYPE_CHECKING:
    from jinja2 import Environment


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


@cache
def environment_for(package: str) -> "Environment":
    """Returns a Jinja environment with a package's templates, and those of the reports."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined  # The verdict does not wait for it.

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("autograder.reports")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        number=number,
        prose=lambda text: Markup(render.prose(text)),
        markdown=lambda text, attachments=None: Markup(markdown_as_html(text, attachments or {})),
        formulas=lambda text: Markup(text_as_html(text)),
        details=lambda step: Markup(render.details_html(step)),
        sign=lambda status: Markup(render.sign(status)),
    )
    environment.globals.update(card_css=Markup(render.CSS), words=render.WORDS)
    return environment


def render_page(template: str, **values: object) -> str:
    return environment_for("autograder.reports").get_template(template).render(**values)
