"""Highlights Python code as HTML. base.html styles Pygments' classes."""

from functools import cache, lru_cache

import pygments
from markupsafe import Markup, escape
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text, _TokenType

_LONGEST_HIGHLIGHTED = 20_000
_COLOURED = [Keyword, String, Number, Comment, Name.Builtin, Name.Function]
_ALIASES = {Operator.Word: Keyword, Name.Class: Name.Function, Name.Exception: Name.Builtin}
_FORMATTER = HtmlFormatter(nowrap=True)


@lru_cache(maxsize=512)  # A class shares many cells.
def highlighted_lines(source: str) -> list[Markup]:
    """Returns the HTML of each line of the source."""
    lines = source.split("\n")
    if len(source) > _LONGEST_HIGHLIGHTED:
        return list(map(escape, lines))
    tokens = ((_colour(kind), text) for kind, text in PythonLexer(stripnl=False).get_tokens(source))
    return list(map(Markup, pygments.format(tokens, _FORMATTER).split("\n")[: len(lines)]))


@cache
def _colour(kind: _TokenType) -> _TokenType:
    """Returns the token type that base.html colours this one as. Plain text gets no tag, which keeps pages small."""
    return next((parent for parent in kind.split() if parent in _COLOURED), _ALIASES.get(kind, Text))
