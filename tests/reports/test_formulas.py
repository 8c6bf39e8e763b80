import re
import subprocess
import sys
import time
from html import escape, unescape

import pytest

from autograder.notebooks.safe_html import markdown_as_html, outputs_as_html, safe_markdown, safe_outputs


def html_of(source):
    return markdown_as_html(source, {})


def text_of(html):
    return "".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def display(data):
    return {"output_type": "display_data", "data": data, "metadata": {}}


@pytest.mark.parametrize(
    "form",
    ["$%s$", "$ %s $", "$$%s$$", r"\(%s\)", r"\\(%s\\)", r"\[%s\]", "> $$\n> %s\n> $$", "<center>$%s$</center>"]
    + [f"\\begin{{{name}}}\n%s\n\\end{{{name}}}" for name in ["equation", "equation*", "align", "gather", "matrix"]],
)
def test_each_delimiter_typesets_and_keeps_its_stars(form):
    html = html_of(form % "a*b + c*d")
    assert text_of(html) == "a*b+c*d"


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        ("a\n- b\n=\nc", "a−b=c"),
        (r"\mathbb{R} \mathbf{Ab1} \mathcal L \boldsymbol\theta", "ℝ𝐀𝐛𝟏ℒ𝜽"),
        (r"\begin{aligned} a &= b \\[2pt] &= c \label{x} \end{aligned}", "a=b=c"),
        (r"\begin{pmatrix} [a] & b \end{pmatrix}^T", "([a]b)T"),
        (r"\begin{cases} 1 & \text{if $x<0$, 5\%} \end{cases}", "{1ifx<0,5%"),
        (r"\begin{align} ^a &= b \\ c & \end{align}", "a=bc"),
        (r"X \sim \left< a \right>", "X∼⟨a⟩"),
        (r"\binom{n}{k}^2 \not= \big\{", "(nk)2≠{"),
    ],
)
def test_a_formula_shows_its_symbols_and_no_others(tex, shown):
    html = html_of(f"$${tex}$$")
    assert text_of(html) == shown


def test_a_price_does_not_swallow_the_formulas_after_it():
    html = html_of(r"It is $5. \[a*b\] $\pi$")
    assert html.count("<math") == 2


def test_a_decimal_after_a_group_stays_one_number():
    html = html_of(r"$\frac{1}{2} 0.25$")
    assert "<mn>0.25</mn>" in html


def test_an_argument_without_braces_is_one_digit():
    html = html_of(r"$\sqrt23$")
    assert "<msqrt><mn>2</mn></msqrt>" in html


def test_a_long_formula_can_wrap_before_its_signs():
    html = html_of("$$a = -b + c + d + e$$")
    assert html.count("<math") == 5


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "$5-$10",
        "5$ or 10$",
        "$HOME or $PATH",
        "df$a and df$b",
        "2*x*(1+y)*z",
        "`$x$`",
        "```\n$x$\n```",
        "    $x$",
        r"\$x\$",
    ],
)
def test_prices_and_code_stay_text(text):
    html = html_of(text)
    assert text_of(html) == re.sub(r"[`\\\s]", "", text)


@pytest.mark.parametrize(
    "typed",
    [
        *(r"$\foo *a*b$", r"$\mathfoo{x}$", r"$\frac{1}$", "$x = 50% + y$", "$a & b$", "${x$", "$x}$", "$x^$"),
        *(r"\begin{tabular}a*b*c\end{tabular}", r"\begin{equation}a*b*c", r"$\def\a{\a\a}\a$", r"$\text{\foo}$"),
        *(r"$\href{javascript:run()}{x}$", r"$\style{background:url(x)}{x}$", r"$\includegraphics{x}$"),
        *(r"$\unicode{x3C}$", r'$\color{red" onclick="run()}x$', r"$\class{ag}{x}$"),
    ],
)
def test_what_cannot_be_typeset_faithfully_is_shown_as_typed(typed):
    html = html_of(typed)
    assert html == f'<p><code class="tex">{escape(typed)}</code></p>\n'


@pytest.mark.parametrize(
    "source",
    [r"$\text{<script>run()</script>}$", r"$\text{&#60;script>}$", '<a title="$<script>$">x</a>', "$<script>$"],
)
def test_a_formula_cannot_make_a_tag(source):
    html = html_of(source)
    assert "<script" not in html


@pytest.mark.parametrize(
    "source", ["$" + "{" * 3000 + "}" * 3000 + "$", "$" + "x+" * 100_000 + "$", "$" + r"\sqrt" * 1500 + " x$"], ids=len
)
def test_a_huge_formula_is_refused_quickly(source):
    start = time.process_time()
    html = html_of(source)
    assert "<math" not in html
    assert time.process_time() - start < 1


@pytest.mark.parametrize("kind", ["text/latex", "text/markdown", "text/html"])
def test_an_output_is_typeset(kind):
    (html,) = outputs_as_html([display({kind: r"$\displaystyle \frac{1}{2}$", "text/plain": "<Math object>"})])
    assert "<mfrac>" in html


def test_a_notebook_keeps_an_output_as_tex():
    (output,) = safe_outputs([display({"text/latex": r"$\frac{1}{2} \href{x}{y}$"})])
    assert output["data"]["text/latex"] == r"$\frac{1}{2} \ href{x}{y}$"


def test_a_notebook_keeps_formulas_beside_html_as_tex():
    source = safe_markdown("<b>So</b> $a<b*c*d$", {})
    assert "$a<b*c*d$" in unescape(source)


def test_a_notebook_gets_no_link_that_is_spelled_in_entities():
    source = safe_markdown("&#36;&#92;href{javascript:run}{x}&#36;", {})
    assert r"\href" not in unescape(source)


@pytest.mark.slow
def test_the_library_is_not_imported_for_text_without_formulas():
    code = "import sys, autograder.notebooks.safe_html as s; s.markdown_as_html('$5', {}); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "latex2mathml" not in run.stdout
