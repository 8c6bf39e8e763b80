"""Explains a cell that does not parse, from Python's own words and the line that they are about."""

import re

from autograder.checks.failures import Failure
from autograder.notebooks.cells import Cell

# Each has a pattern for Python's message and one for the line, without its strings and its comment.
_ADVICE = [
    ("", r"^else\s+if\b", "Python writes `else if` as one word: `elif`."),
    ("", r"^else\s+[^:\s].*:$", "`else` takes no condition. `elif` does."),
    ("", r"^(if|elif|while)\b.*=[<>]", "Python writes these comparisons as `<=` and `>=`, with the `=` last."),
    ("syntax|assign", r"^(if|elif|while)\b[^(:]*[^=!<>:(]=[^=]", "One `=` stores a value. To compare, write `==`."),
    ("meant '=='", "", "One `=` stores a value in a name on its left. To compare, write `==`."),
    ("expected ':'", r"^[^:]*$", "A line like this one has to end with a colon."),
    ("expected an indented block", "", "After a line that ends with a colon, the next one has to be indented further."),
    ("unexpected indent", "", "This line is indented further than the one above, which opens no block."),
    ("unindent does not match", "", "This line starts at a depth that lines up with none of the blocks above it."),
    ("inconsistent use of tabs", "", "Some lines are indented with tabs, and others with spaces. Use spaces only."),
    ("never closed", "", "A bracket on this line is opened, but never closed."),
    ("unmatched|does not match opening", "", "A closing bracket on this line has no opening one of its kind."),
    ("unterminated", "", "A quote on this line is opened, but never closed."),
    ("invalid character '[“”‘’]", "", "Python needs straight quotes, and these are curly. Type them again here."),
    (
        "invalid (non-printable )?character",
        "",
        "This line holds a character that is not part of Python. Type it again.",
    ),
    ("Missing parentheses in call", "", "`print` needs round brackets around what it is to show."),
    ("", r"^for each\b.*\w \w+ in\b", "Python writes `for item in items:`, without `each`."),
    ("", r"&&|\|\|", "Python writes `&&` as `and`, and `||` as `or`."),
    ("", r"(\+\+|--)$", "Python has no `++` or `--`. It writes `+= 1` and `-= 1`."),
    ("invalid syntax", r"[-=+*/<>]$", "This line stops too early: something has to follow its last sign."),
    (
        "invalid syntax",
        r"^(else:|elif\b.*:)$",
        "An `else` or `elif` has to line up with an `if`, right after its block.",
    ),
    ("invalid syntax", r"^(if|elif|while|for|def)\b[^:]*$", "A line like this one has to end with a colon."),
]


def explain_syntax_error(cell: Cell) -> Failure:
    said, line = (cell.error.msg, cell.error.lineno or 1) if cell.error else ("", 1)
    text = _bare(cell.text_at(line)).strip()
    fitting = (advice for message, code, advice in _ADVICE if re.search(message, said) and re.search(code, text))
    advice = next(fitting, "") or _unbalanced(cell)
    failure = Failure(f"Python can't read this cell, so none of it ran. {advice}".strip(), "syntax-error")
    if cell.error:
        failure.finding.error = f"{type(cell.error).__name__}: {said}"
        failure.finding.point_at(cell, line)
    return failure


def _bare(source: str) -> str:
    return re.sub(r"#.*", "", re.sub(r"""(?s:"{3}.*?"{3})|(["']).*?\1""", "_", source))


def _unbalanced(cell: Cell) -> str:
    text = _bare(cell.source)
    for opening, closing in ("()", "[]", "{}"):
        if text.count(opening) > text.count(closing):
            return f"It has more `{opening}` than `{closing}`."
    return ""
