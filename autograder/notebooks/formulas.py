"""Finds the formulas in a text, by the delimiters that Jupyter knows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_OPENER = re.compile(
    r"^[ >]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})|`+|\$\$?|\\begin\{[A-Za-z]+\*?\}|\\\\?[(\[]|\\[\\$`]", re.MULTILINE
)
_CLOSERS = {"$": r"(?<!\\)\$", "$$": r"\$\$", r"\(": r"\\\)", r"\[": r"\\\]", r"\\(": r"\\\\\)", r"\\[": r"\\\\\]"}
_BLANK_LINE = r"\n[ \t\r]*\n"
_MOST_OPENERS, _MOST_KINDS = 20_000, 50  # Each kind of delimiter costs a pass over the text.


@dataclass(frozen=True)
class Formula:
    """`typed` has the delimiters, and `tex` is what stands between them."""

    typed: str
    tex: str
    is_block: bool


def split_formulas(text: str) -> Iterator[str | Formula]:
    """Yields the text in pieces. Code in backticks, escaped dollars and prices are not formulas."""
    finder, done, place = _Finder(text), 0, 0
    for _ in range(_MOST_OPENERS):
        if len(finder.found) > _MOST_KINDS or not (opener := _OPENER.search(text, place)):
            break
        place = opener.end()
        if opener["fence"]:
            place = finder.next(rf"\n[ >]*{opener['fence']}", place)[1]
        elif opener[0].startswith("`"):
            start, end = finder.next(rf"(?<!`){opener[0]}(?!`)", place)
            place = end if start < finder.next(_BLANK_LINE, place)[0] else place
        elif formula := _formula_at(opener, finder):
            yield text[done : opener.start()]
            yield formula
            done = place = opener.start() + len(formula.typed)
    yield text[done:]


class _Finder:
    """Searches forwards and remembers each match, so that many unclosed delimiters cost one pass."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.found: dict[str, tuple[int, int]] = {}

    def next(self, pattern: str, place: int) -> tuple[int, int]:
        """Returns the span of the next match, or an empty one at the end of the text."""
        if self.found.get(pattern, (-1, -1))[0] < place:
            match = re.compile(pattern).search(self.text, place)
            self.found[pattern] = match.span() if match else (len(self.text), len(self.text))
        return self.found[pattern]


def _formula_at(opener: re.Match[str], finder: _Finder) -> Formula | None:
    text, mark, (start, inside) = finder.text, opener[0], opener.span()
    paragraph_end = finder.next(_BLANK_LINE, inside)[0]
    if mark.startswith(r"\begin"):
        close, end = finder.next(re.escape(mark.replace("begin", "end", 1)), inside)
        end = end if close < end else paragraph_end  # An unclosed one is still kept from Markdown.
        return Formula(text[start:end], _unquoted(text, start, text[start:end]), True)
    if mark not in _CLOSERS:
        return None
    close, end = finder.next(_CLOSERS[mark], inside)
    is_block = mark == "$$" or mark.endswith("[")
    if close == end or (close > paragraph_end and not (is_block and text[inside] in "\r\n")):
        return None
    tex = text[inside:close]
    if not tex.strip() or (mark == "$" and _is_price(text[start - 1 : start], tex, text[end : end + 1])):
        return None
    if mark == r"\[" and re.fullmatch(r"[^\W_]+(,? [^\W_]+)*", tex):  # Markdown's escaped brackets, as in \[1\].
        return None
    return Formula(text[start:end], _unquoted(text, start, tex), is_block)


def _is_price(before: str, between: str, after: str) -> bool:
    """Whether two dollar signs belong to amounts or names, as in "$5 and $10" or "$HOME or $PATH"."""
    if "\\" in between:
        return between[0].isdigit() and between[-1].isspace() and (after.isalnum() or after == "\\")
    if after.isdigit() or (between[-1].isspace() and not between[0].isspace() and after.isalpha()):
        return True
    if before.isalpha() and after.isalpha() and between[-1].isalnum() and re.match(r"\w+[\s,)\]]", between):
        return True  # R's columns, as in "df$a and df$b".
    is_amount = before.isdigit() or between[0].isdigit()
    return is_amount and not re.search(r"[_^=]", between) and bool(re.search(r"\s[A-Za-z]{2,}\b", between))


def _unquoted(text: str, start: int, tex: str) -> str:
    """Returns the TeX without the marks of the block quote that it stands in, if any."""
    is_quoted = "\n" in tex and text[text.rfind("\n", 0, start) + 1 : start].lstrip().startswith(">")
    return re.sub(r"\n[ >]*>", "\n", tex) if is_quoted else tex
