"""Students' Markdown and outputs in a form that runs no script and loads nothing from elsewhere."""

import base64
import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from html import escape, unescape
from typing import Any
from urllib.parse import unquote

from autograder.notebooks.cells import Json
from autograder.notebooks.formulas import Formula, split_formulas

Attachments = Mapping[str, Mapping[str, str]]
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
_EMBEDDED = re.compile(rf"data:({'|'.join(map(re.escape, _PICTURES))});base64,{_BASE64.pattern}")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_OVERWRITTEN = re.compile(r"(?m)^[^\n]*\r(?=[^\n])")  # A progress bar's earlier states.
_ACTIVE_TEX = re.compile(r"\\(href|require|style|class|cssId|data|unicode|mmlToken|bbox|includegraphics)(?![A-Za-z])")
_MAY_BE_ACTIVE = re.compile(rf"<[A-Za-z/!?]|\][(:]|&#?\w+;|{_ACTIVE_TEX.pattern}")
_PRODUCT_SIGN = re.compile(r"(?<=[A-Za-z\d)\]])\*(?=[A-Za-z\d(])")
_TAG = re.compile(r'(<(?:[^>"]|"[^"]*")*>)')  # As nh3 writes one.
_PLACEHOLDER = f"f{secrets.token_hex(8)}x"
_INTERACTIVE_HTML = re.compile(r"<(script|iframe|canvas|video|audio|object|embed)\b", re.IGNORECASE)
_LEFT_OUT = "(An interactive plot or widget was left out here. Open the notebook to see it.)"
_LONGEST_HTML = 4_000_000
_MOST_TYPESET = 200_000  # Characters of TeX in one text.

FormulaWriter = Callable[[Formula], str]


def markdown_as_html(source: str, attachments: Attachments) -> str:
    """Returns safe HTML for a page, with its formulas typeset."""
    return _markdown_html(source, attachments, _typesetter())


def text_as_html(text: str) -> str:
    """Returns plain text, such as a title, escaped and with its formulas typeset."""
    return _with_formulas(text, _typesetter())


def safe_markdown(source: str, attachments: Attachments) -> str:
    """For a viewer that trusts what it renders. Text that could hold a tag or a link becomes one block of HTML."""
    if not _MAY_BE_ACTIVE.search(source):
        return source
    html = _inert(_markdown_html(source, attachments, _for_mathjax)).strip()
    # As entities, delimiters get past Jupyter's Markdown, which would escape a formula twice, and reach MathJax.
    return "<div>" + html.replace("\n", "&#10;").replace("$", "&#36;").replace("\\", "&#92;") + "</div>"


def _markdown_html(source: str, attachments: Attachments, write: FormulaWriter) -> str:
    """Renders Markdown as Jupyter does: formulas are taken out first, so that none is read as emphasis or a list."""
    html, formulas = _rendered(source)

    def filled(piece: str, is_prose: bool) -> str:
        written = write if is_prose else lambda formula: escape(formula.typed)
        return re.sub(rf"{_PLACEHOLDER}(\d+)x", lambda match: written(formulas[int(match[1])]), piece)

    html = safe_html(html, attachments)
    return "".join(filled(*each) for each in _pieces(html)) if formulas else html


@lru_cache(maxsize=256)  # Every page repeats the questions.
def _rendered(source: str) -> tuple[str, list[Formula]]:
    """Returns unsafe HTML with a placeholder for each formula, and the formulas."""
    text, formulas = [], list[Formula]()
    for piece in split_formulas(source):
        text.append(piece if isinstance(piece, str) else f"{_PLACEHOLDER}{len(formulas)}x")
        formulas += [] if isinstance(piece, str) else [piece]
    return str(_markdown().render("".join(text))), formulas


def _pieces(html: str) -> Iterator[tuple[str, bool]]:
    """Yields the tags and texts of sanitised HTML, each with whether it is text outside code."""
    depth = 0
    for place, piece in enumerate(_TAG.split(html)):
        if code := re.match(r"<(/?)(code|pre)\b", piece):
            depth += -1 if code[1] else 1
        yield piece, place % 2 == 0 and not depth


def _typesetter() -> FormulaWriter:
    """Returns the writer of one text's formulas: as MathML, or else exactly as typed."""
    spent = 0

    def write(formula: Formula) -> str:
        nonlocal spent
        spent += len(formula.typed)
        math = _typeset(formula) if spent <= _MOST_TYPESET else None
        kind = "formula block" if formula.is_block else "formula"
        return f'<span class="{kind}">{math}</span>' if math else f'<code class="tex">{escape(formula.typed)}</code>'

    return write


@lru_cache(maxsize=1024)
def _typeset(formula: Formula) -> str | None:
    from autograder.notebooks.mathml import mathml  # The library reads its table of symbols on import.

    return mathml(formula.tex, formula.is_block)


def _for_mathjax(formula: Formula) -> str:
    """Returns the TeX in an element of its own, so that MathJax cannot pair its dollars with a price's."""
    dollars = "$$" if formula.is_block else "$"
    return f"<span>{dollars}{escape(formula.tex)}{dollars}</span>"


def _with_formulas(text: str, write: FormulaWriter) -> str:
    return "".join(escape(each) if isinstance(each, str) else write(each) for each in split_formulas(text))


def _inert(text: str) -> str:
    """Returns the text without the commands by which MathJax would link, style or load something."""
    return _ACTIVE_TEX.sub(r"\\ \1", text)


def safe_html(html: str, attachments: Attachments) -> str:
    import nh3

    def filtered(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            name = value.removeprefix("attachment:")
            bundle = attachments.get(name) or attachments.get(unquote(name)) or {}
            return value if _EMBEDDED.fullmatch(value) else _data_address(bundle)
        if attribute == "href" and not value.lower().startswith(("https://", "http://", "mailto:", "#")):
            return None
        return value

    schemes = {"http", "https", "mailto", "data", "attachment"}
    return nh3.clean(html, tags=nh3.ALLOWED_TAGS - {"area", "map"}, attribute_filter=filtered, url_schemes=schemes)


def safe_outputs(outputs: list[Json]) -> list[Json]:
    """Returns valid nbformat outputs for a notebook that we write. Formulas stay TeX, for Jupyter to typeset."""
    return _cleaned(outputs, _notebook_bundle)


def outputs_as_html(outputs: list[Json]) -> list[str]:
    """Returns the HTML of each output for a page, with its formulas typeset."""
    return [_output_html(output) for output in _cleaned(outputs, _page_bundle)]


def _cleaned(outputs: list[Json], bundle: Callable[[Json], dict[str, str]]) -> list[Json]:
    safe: list[Json] = []
    for output in outputs:
        if output["output_type"] == "error":
            name, text = plain_text(output["ename"]), plain_text(output["evalue"])
            safe.append({"output_type": "error", "ename": name, "evalue": text, "traceback": [f"{name}: {text}"]})
        elif output["output_type"] != "stream":
            display = {"output_type": "display_data", "data": bundle(output["data"]), "metadata": {}}
            is_repeated = display["data"] == {"text/plain": _LEFT_OUT} and safe[-1:] == [display]
            safe += [] if is_repeated else [display]
        elif safe and safe[-1].get("name") == output["name"]:
            safe[-1]["text"] += output["text"]
        elif output["text"]:
            safe.append(dict(output))
    return [output | {"text": plain_text(output["text"])} if "text" in output else output for output in safe]


def _output_html(output: Json) -> str:
    if output["output_type"] == "error":
        return f'<pre class="error">{escape(output["traceback"][0])}</pre>'
    if output["output_type"] == "stream":
        return f'<pre class="{output["name"]}">{escape(output["text"].rstrip())}</pre>'
    data: dict[str, str] = output["data"]
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            return _image(f"data:{kind};base64,{data[kind]}", data["text/plain"])
    return data.get("text/html") or f"<pre>{escape(data['text/plain'])}</pre>"


def plain_text(text: str) -> str:
    """What a terminal would be left showing."""
    return _OVERWRITTEN.sub("", _TERMINAL_CODES.sub("", text).replace("\r\n", "\n")).replace("\x1b", "")


def _notebook_bundle(data: Json) -> dict[str, str]:
    safe = _safe_bundle(data, _for_mathjax)
    if "text/html" in safe:
        return safe | {"text/html": _inert(safe["text/html"])}
    if "text/latex" in data and len(safe) == 1:
        return safe | {"text/latex": re.sub(r"<(?=[A-Za-z/!?])", "< ", _inert(data["text/latex"][:100_000]))}
    return safe


def _page_bundle(data: Json) -> dict[str, str]:
    write = _typesetter()
    safe = _safe_bundle(data, write)
    if "text/latex" in data and len(safe) == 1:
        return safe | {"text/html": _with_formulas(data["text/latex"][:100_000], write)}
    return safe


def _safe_bundle(data: Json, write: FormulaWriter) -> dict[str, str]:
    """Returns a display's text, with its picture or its safe HTML if it has one."""
    safe = {"text/plain": plain_text(data.get("text/plain") or data.get("text/latex", ""))[:100_000]}
    for kind in ("image/png", "image/jpeg"):
        if _BASE64.fullmatch(data.get(kind, "")):
            return safe | {kind: "".join(data[kind].split())}
    if address := _data_address(data):
        return safe | {"text/html": _image(address, safe["text/plain"])}
    if "text/html" in data and len(data["text/html"]) <= _LONGEST_HTML:
        pieces = _pieces(safe_html(data["text/html"], {}))
        html = "".join(_with_formulas(unescape(piece), write) if is_prose else piece for piece, is_prose in pieces)
    else:
        html = _markdown_html(data["text/markdown"], {}, write) if "text/markdown" in data else ""
    # What a script would have drawn leaves only empty boxes behind.
    is_empty = ' src="' not in html and not re.sub(r"<[^>]*>", "", html).strip()
    if not _is_interactive(data) or ' src="' in html or "<table" in html:
        return safe if is_empty else safe | {"text/html": html}
    return {"text/plain": _LEFT_OUT} | ({} if is_empty else {"text/html": f"{html}<p>{_LEFT_OUT}</p>"})


def _is_interactive(data: Json) -> bool:
    """Whether a display needs a script or a player, as a widget, a Plotly figure or an animation does."""
    has_viewer = any(kind.startswith(("application/vnd.", "application/javascript")) for kind in data)
    is_colab_note = "application/vnd.google.colaboratory.intrinsic+json" in data  # It comes with any plain string.
    is_emptied = not data  # Only a display's texts are stored, so one that held just JSON has nothing left.
    return is_emptied or (has_viewer and not is_colab_note) or bool(_INTERACTIVE_HTML.search(data.get("text/html", "")))


def _image(address: str, description: str) -> str:
    return f'<img src="{address}" alt="{escape(description[:100])}">'


def _data_address(bundle: Mapping[str, str]) -> str | None:
    """As an <img>, even an SVG runs nothing and loads nothing."""
    for kind in _PICTURES:
        content = bundle.get(kind, "")
        if kind == "image/svg+xml" and "<" in content:
            content = base64.b64encode(content.encode(errors="replace")).decode()
        if _BASE64.fullmatch(content):
            return f"data:{kind};base64,{''.join(content.split())}"
    return None


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    def tag_or_text(renderer: Any, tokens: Any, index: int, *others: object) -> str:
        """Students write <class 'int'>, which is no tag, and must not vanish as an unknown one."""
        import nh3

        html: str = tokens[index].content
        name = re.match(r"\s*</?(\w+|!--)", html)
        return html if name and name[1].lower() in {*nh3.ALLOWED_TAGS, "!--", "font", "style"} else escape(html)

    def product_sign(state: Any, silent: bool) -> bool:
        """In 2*x*y, the stars multiply. Read as emphasis, they would vanish."""
        if not _PRODUCT_SIGN.match(state.src, state.pos):
            return False
        state.pending += "" if silent else "*"
        state.pos += 1
        return True

    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.inline.ruler.before("emphasis", "product_sign", product_sign)
    for rule in ("html_inline", "html_block"):
        markdown.add_render_rule(rule, tag_or_text)
    return markdown
