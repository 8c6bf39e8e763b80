"""Takes the values out of a library's assertion, and leaves the instructor's message and the kind of mismatch."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property

from autograder.notebooks.cells import Cell

# The marks of numpy, pandas and pytest, which an instructor's own message has only if it quotes theirs.
QUOTES_VALUES = re.compile(r"(?m)^ ?(DESIRED:|\[right\]:|y: array\(|(E +)?assert .* (==|!=|in|is|[<>]=?) )")
# For where no traceback tells who raised the error: unittest, mock, and R's and Julia's test libraries too.
MAY_QUOTE_VALUES = re.compile(
    r" [!=]= | not (found in|equal|identical|true|false|None|an instance|less|greater)|unexpectedly|differ\b"
    r"|Expected:|Evaluated:|Element counts|Items in the|Regex"
)
_KINDS = {
    r"not raised|DID NOT RAISE": "An error that the test expects was not raised.",
    r"(?i)shapes? .*mismatch|length are different|additional elements": "The size or shape is not the expected one.",
    r"dtype.* (are different|mismatch)": "The data type is not the expected one.",
    r"not an instance of|Expected type|classes are different": "The type is not the expected one.",
    r"\.columns .*are different": "The columns are not the expected ones.",
    r"\.index .*are different": "The index is not the expected one.",
    r"nan location mismatch": "The missing values (NaN) are not in the expected places.",
    r"\ANone != |!= None( :|$)": "One of the two values that the test compared is `None`.",
    r"to tolerance|not almost equal|within \S+ (places|delta)": "A value is not close enough to the expected one.",
    r"not found in": "Something that the test looks for is missing.",
    r"expected call|to (have been|be) called|call not found": "A function was not called as the test expects.",
    r"!=|==|not equal|differ": "A value is not the expected one.",
}
_OTHER_KIND = "A check in a hidden test does not hold for your answer."
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-.\d]*[sdrfg]")
_ANY = r"(?:(?! : ).)*"
# Where libraries put a message: at the start of a line, after unittest's colon, or after numpy's heading.
_BEFORE = r"(?:^| : |^(?:Not equal to tolerance \S+ \S+|\w+ are not [\w -]*?(?:equal|ordered|decimals|digits):?) )"


def kind_of_mismatch(text: str) -> str:
    return next((kind for pattern, kind in _KINDS.items() if re.search(pattern, text)), _OTHER_KIND)


class Messages:
    """The texts that an instructor's code can put together, since any of them may be an assertion's message."""

    def __init__(self, sources: list[str]) -> None:
        self._sources = sources

    @cached_property
    def _templates(self) -> list[list[str]]:
        """Each text as the fixed pieces between its placeholders."""
        texts = {text.strip() for source in self._sources for text in _texts(Cell(source))}
        return [pieces for pieces in map(_PLACEHOLDER.split, sorted(texts)) if re.search(r"\w\w", "".join(pieces))]

    def within(self, text: str) -> str:
        """Returns the instructor's message in a library's text, or ""."""
        likely = (pieces for pieces in self._templates if all(piece in text for piece in pieces))
        found = (re.search(rf"(?m){_BEFORE}({_ANY.join(map(re.escape, pieces))}) *$", text) for pieces in likely)
        own = (match[1] for match in found if match and not QUOTES_VALUES.search(match[1]))
        return max(own, key=len, default="").strip()


def _texts(cell: Cell) -> Iterator[str]:
    if cell.error:
        yield from (text for _, text in re.findall(r"""(["'])(.+?)\1""", cell.source))
    for node in (node for statement in cell.statements for node in ast.walk(statement)):
        if isinstance(node, ast.Constant | ast.JoinedStr | ast.BinOp):
            yield _template(node)


def _template(node: ast.expr) -> str:
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(values):
            return "".join(map(_template, values))
        case ast.BinOp(left, ast.Add(), right):
            return _template(left) + _template(right)
    return "{}"
