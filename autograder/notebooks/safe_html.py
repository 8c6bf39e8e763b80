"""Students' Markdown and outputs in a form that runs no script and loads nothing from elsewhere."""

import base64
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from html import escape
from typing import Any
from urllib.parse import unquote

from autograder.notebooks.cells import Json

Attachments = Mapping[str, Mapping[str, str]]
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
_EMBEDDED = re.compile(rf"data:({'|'.join(map(re.escape, _PICTURES))});base64,{_BASE64.pattern}")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_OVERWRITTEN = re.compile(r"(?m)^[^\n]*\r(?=[^\n])")  # A progress bar's earlier states.
_ACTIVE_TEX = re.compile(r"\\(href|require|style|class|cssId|data|unicode)\b")
_MAY_BE_ACTIVE = re.compile(rf"<[A-Za-z/!?]|\][(:]|{_ACTIVE_TEX.pattern}")
_LONGEST_HTML = 4_000_000


def markdown_as_html(source: str, attachments: Attachments) -> str:
    return safe_html(_rendered(source), attachments)


@lru_cache(maxsize=256)  # Every page repeats the questions.
def _rendered(source: str) -> str:
    return str(_markdown().render(source))


def safe_markdown(source: str, attachments: Attachments) -> str:
    """For a viewer that trusts what it renders. Text that could hold a tag or a link becomes one block of HTML."""
    if not _MAY_BE_ACTIVE.search(source):
        return source
    return "<div>" + markdown_as_html(source, attachments).strip().replace("\n", "&#10;") + "</div>"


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
    cleaned = nh3.clean(html, tags=nh3.ALLOWED_TAGS - {"area", "map"}, attribute_filter=filtered, url_schemes=schemes)
    return _ACTIVE_TEX.sub(r"\\ \1", cleaned)


def safe_outputs(outputs: list[Json]) -> list[Json]:
    """Valid nbformat outputs: text, errors, and displays that have "text/plain" and perhaps a safe "text/html"."""
    safe: list[Json] = []
    for output in outputs:
        if output["output_type"] == "error":
            name, text = plain_text(output["ename"]), plain_text(output["evalue"])
            safe.append({"output_type": "error", "ename": name, "evalue": text, "traceback": [f"{name}: {text}"]})
        elif output["output_type"] != "stream":
            safe.append({"output_type": "display_data", "data": _safe_bundle(output["data"]), "metadata": {}})
        elif safe and safe[-1].get("name") == output["name"]:
            safe[-1]["text"] += output["text"]
        elif output["text"]:
            safe.append(dict(output))
    return [output | {"text": plain_text(output["text"])} if "text" in output else output for output in safe]


def output_as_html(output: Json) -> str:
    """One of the outputs that `safe_outputs` gives."""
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


def _safe_bundle(data: Mapping[str, str]) -> dict[str, str]:
    safe = {"text/plain": plain_text(data.get("text/plain") or data.get("text/latex", ""))[:100_000]}
    for kind in ("image/png", "image/jpeg"):
        if _BASE64.fullmatch(data.get(kind, "")):
            return safe | {kind: "".join(data[kind].split())}
    if address := _data_address(data):
        return safe | {"text/html": _image(address, safe["text/plain"])}
    if "text/html" in data and len(data["text/html"]) <= _LONGEST_HTML:
        html = safe_html(data["text/html"], {})
    else:
        html = markdown_as_html(data["text/markdown"], {}) if "text/markdown" in data else ""
    # What a script would have drawn leaves only empty boxes behind.
    is_empty = "<img" not in html and not re.sub(r"<[^>]*>", "", html).strip()
    return safe if is_empty else safe | {"text/html": html}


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
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def as_typed(tex: str, options: dict[str, Any]) -> str:
        dollars = "$$" if options["display_mode"] else "$"
        return escape(f"{dollars}{tex}{dollars}")

    def tag_or_text(renderer: Any, tokens: Any, index: int, *others: object) -> str:
        """Students write <class 'int'>, which is no tag, and must not vanish as an unknown one."""
        import nh3

        html: str = tokens[index].content
        name = re.match(r"\s*</?(\w+|!--)", html)
        return html if name and name[1].lower() in {*nh3.ALLOWED_TAGS, "!--", "font", "style"} else escape(html)

    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for rule in ("html_inline", "html_block"):
        markdown.add_render_rule(rule, tag_or_text)
    return markdown.use(dollarmath_plugin, double_inline=True, allow_labels=False, renderer=as_typed)
