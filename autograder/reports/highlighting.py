"""Python code as coloured HTML. base.html styles Pygments' classes."""

from functools import lru_cache

from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

_LONGEST_HIGHLIGHTED = 20_000
_LEXER = PythonLexer(stripnl=False)
_FORMATTER = HtmlFormatter(nowrap=True)


@lru_cache(maxsize=4096)  # A class shares many cells.
def highlighted_lines(source: str) -> list[Markup]:
    lines = source.split("\n")
    if len(source) > _LONGEST_HIGHLIGHTED:
        return list(map(escape, lines))
    return list(map(Markup, highlight(source, _LEXER, _FORMATTER).split("\n")[: len(lines)]))
