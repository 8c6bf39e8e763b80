"""Maps Python's runtime and syntax errors to explanations for beginners."""

import re
from collections.abc import Callable

from autograder.checks.failures import Failure
from autograder.notebooks.cells import Cell
from autograder.tutor.advice import lookup_errors, type_errors
from autograder.tutor.advice.scene import Advice, Scene

# The first pattern that fits "Type: text" explains it. A function is given the scene and the pattern's groups.
_ERRORS: list[tuple[str, Advice | Callable[..., Advice | None]]] = [
    (
        r"NotImplementedError",
        ("starter-left-in", "The starter line `raise NotImplementedError()` is still there. Delete it."),
    ),
    (r"NameError: name '(\w+)'", lookup_errors.undefined_name),
    (r"(?:UnboundLocalError|NameError).*variable '(\w+)'", lookup_errors.used_before_set),
    (r"RecursionError", ("never-ends", "A function keeps calling itself, deeper than Python allows.")),
    (r"IndexError: pop from empty", ("index-out-of-range", "This line takes an item out of a list that is empty.")),
    (r"IndexError", lookup_errors.missing_position),
    (r"KeyError: (.*)", lookup_errors.missing_key),
    (r"(?:TypeError|AttributeError).*\bNoneType", type_errors.none_used),
    (r"AttributeError: '(\w+)' object has no attribute '(\w+)'", lookup_errors.missing_method),
    (
        r"TypeError: (?:unsupported operand|can only concatenate|can't multiply|'[<>]=?' not)",
        type_errors.mixed_operands,
    ),
    (r"TypeError: '(\w+)' object is not callable", type_errors.not_callable),
    (r"TypeError: '(\w+)' object is not iterable", type_errors.not_iterable),
    (r"TypeError: argument of type '(\w+)' is not", type_errors.has_no_items),
    (r"TypeError: object of type '(\w+)' has no len", type_errors.has_no_length),
    (r"TypeError: '(\w+)' object cannot be interpreted as an integer", type_errors.needs_whole_number),
    (r"TypeError: (?:type )?'(\w+)' (?:object )?is not subscriptable", type_errors.not_subscriptable),
    (r"TypeError: \w+ indices must be integers", type_errors.bad_index),
    (r"TypeError: (?:[\w.<>]+\.)?(\w+)\(\) (?:missing \d+ required|takes .*argument)", type_errors.wrong_arguments),
    (
        r"TypeError: '(?:str|tuple)' object does(?: not|n't) support item",
        (None, "A string or a tuple can't be changed once it is made. Build a new one instead."),
    ),
    (
        r"TypeError: sequence item \d+: expected str",
        ("joins-text-and-other", "`.join()` takes only strings, and one of these items isn't. `str()` makes one."),
    ),
    (
        r"TypeError: 'in <string>' requires string",
        ("text-versus-number", "`in` looks inside a string here, so what it looks for has to be a string too."),
    ),
    (
        r"TypeError: .*unhashable",
        (None, "A list, set or dictionary can't be a key of a dictionary or an item of a set."),
    ),
    (
        r"\w+Error: (?:too many values to|not enough values to|cannot) unpack",
        (None, "This line shares one value out among several names, but it doesn't hold one item for each name."),
    ),
    (r"ValueError: invalid literal for int", (None, "`int()` was given text that is not a whole number.")),
    (r"ValueError: .*(?:not in list|substring not found)", lookup_errors.missing_item),
    (r"ValueError: m(?:in|ax)\(\).*empty", (None, "This line asks for the smallest or largest of no items at all.")),
    (
        r"RuntimeError: .*changed (?:size )?during iteration",
        ("changes-what-it-loops-over", "Items are added or removed while a loop is going through them."),
    ),
    (r"ZeroDivisionError", type_errors.divides_by_zero),
]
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


def explain_error(scene: Scene) -> Advice:
    for pattern, words in _ERRORS:
        match = re.match(pattern, f"{scene.run.error}: {scene.text}")
        if match and (advice := words(scene, *match.groups()) if callable(words) else words):
            return advice
    return None, "Your code stopped with this error."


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
