"""Python code as coloured HTML. base.html styles Pygments' classes."""

import builtins
import keyword
from functools import lru_cache
from typing import ClassVar

from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import RegexLexer, bygroups, words
from pygments.token import Comment, Keyword, Name, Number, String, Text

_LONGEST_HIGHLIGHTED = 20_000
_BUILT_IN = [name for name in vars(builtins) if not name.startswith("_")]


class _Lexer(RegexLexer):
    """It tells apart only what has a colour of its own. Pygments' Python lexer took a quarter of a page's time."""

    tokens: ClassVar = {
        "root": [
            (r"[^\w#'\"]+", Text),
            (r"(def|class)( +)(\w+)", bygroups(Keyword, Text, Name.Function)),  # type: ignore[no-untyped-call]
            (words(keyword.kwlist, suffix=r"\b"), Keyword),
            (words(_BUILT_IN, prefix=r"(?<!\.)", suffix=r"\b"), Name.Builtin),
            (r"""(?s)[rbfRBF]{0,2}('{3}|"{3})(\\.|[^\\])*?(\1|\\?\Z)""", String),
            (r"""[rbfRBF]{0,2}(['"])(\\[\s\S]|[^\\\n])*?(\1|$)""", String),
            (r"\d[\w.]*", Number),
            (r"\w+", Text),
            (r"#.*", Comment),
        ]
    }


_FORMATTER = HtmlFormatter(nowrap=True)


@lru_cache(maxsize=512)  # A class shares many cells.
def highlighted_lines(source: str) -> list[Markup]:
    lines = source.split("\n")
    if len(source) > _LONGEST_HIGHLIGHTED:
        return list(map(escape, lines))
    return list(map(Markup, highlight(source, _Lexer(stripnl=False), _FORMATTER).split("\n")[: len(lines)]))
