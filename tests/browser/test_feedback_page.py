import pytest

from autograder.reports.pages import environment_for

pytestmark = pytest.mark.slow

PAGE = "{% extends 'base.html' %}{% block policy %}{% endblock %}{% block body %}{{ text|markdown }}{% endblock %}"
TERMS = " + ".join(f"a_{n} x^{n}" for n in range(30))


def show(page, text):
    """Shows Markdown on a page with no content security policy, so that only the sanitising protects it."""
    page.set_content(environment_for("autograder.reports").from_string(PAGE).render(text=text))


def test_long_formulas_do_not_widen_the_page_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    show(page, rf"${TERMS}$ and $${TERMS}$$ \begin{{align}} f &= {TERMS} \end{{align}}")
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width == 360


def test_a_formula_makes_nothing_that_could_run_or_load(page):
    formulas = [
        r"\href{javascript:run()}{x}",
        r"\style{background:url(x.png)}{x}",
        r"\includegraphics{x.png}",
        r"\text{</mtext><img src=x.png onerror=run()><script>run()</script>}",
    ]
    show(page, " ".join(f"${each}$" for each in formulas))
    active = page.locator("body :is(script, img, [href], [style])").count()
    assert active == 0
