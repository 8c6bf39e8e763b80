"""Rewrites TeX into the part of it that latex2mathml converts faithfully, and refuses the rest.

The library passes over what it does not know, and misreads some of what it does, such as `aligned` and `\\sqrt 23`.
"""

import re
import unicodedata
from collections.abc import Iterator

from latex2mathml import commands
from latex2mathml.symbols_parser import convert_symbol

# Private characters that carry a table's layout through the library, to mathml.py.
COLUMNS, RULE = "\ue000", "\ue001"
ALIGNED = "RL"  # Pairs of columns that meet at a relation.
_LONGEST, _DEEPEST = 10_000, 30

_TOKEN = re.compile(
    r"""(?P<unseen>\\label\s*\{[^{}]*\}|\\(?:nonumber|notag|nolimits|(?:begin|end)\{(?:equation\*?|displaymath)\})(?![a-z])
        |(?<=\\\\)\[[-\d.]+[a-z]{2}\])
    |\\begin\s*\{(?:array\}\s*\{(?P<columns>[lcr|\s]+)\}|(?P<begin>[A-Za-z]+)\*?\}(?:(?<=at\})\{\d\}|(?<=at\*\})\{\d\})?)
    |\\end\s*\{(?P<end>[A-Za-z]+)\*?\}
    |\\(?P<style>text(?:bf|it|rm|sf|tt|normal)?|mbox|tag)\s*\{(?P<text>(?:\\.|[^{}\\]|\{[^{}]*\})*)\}
    |(?P<whole>\\operatorname\*?\{[A-Za-z]+\}|\\(?:text)?color\{(?:[A-Za-z]+|\#[0-9A-Fa-f]{3,6})\}
        |\\hspace\{[\d.]{1,4}(?:em|ex|pt|mm|cm)\})
    |\\not\s*(?P<negated>\\[A-Za-z]+|[=<>])
    |(?P<number>[0-9]+(?:\.[0-9]+)?)|\\[A-Za-z]+|\\.|\S""",
    re.VERBOSE | re.DOTALL,
)
# Each environment's left fence, columns and right fence. Capitals are columns in display style.
_TABLES = {
    **dict.fromkeys(["align", "aligned", "alignat", "alignedat", "flalign", "split"], (".", ALIGNED, ".")),
    **dict.fromkeys(["gather", "gathered", "multline"], (".", "C", ".")),
    **dict.fromkeys(["matrix", "smallmatrix"], (".", "c", ".")),
    "eqnarray": (".", "RCL", "."),
    "cases": (r"\{", "l", "."),
    "pmatrix": ("(", "c", ")"),
    "bmatrix": ("[", "c", "]"),
    "Bmatrix": (r"\{", "c", r"\}"),
    "vmatrix": ("|", "c", "|"),
    "Vmatrix": (r"\|", "c", r"\|"),
}
_TAKES_ARGUMENTS = {
    *commands.DIACRITICS,
    *commands.LOCAL_FONTS,
    *commands.COMMANDS_WITH_TWO_PARAMETERS,
    *commands.EXTENSIBLE_ARROWS,
    *re.split(
        " ", r"^ _ \sqrt \boxed \cancel \phantom \pmod \mod \mathop \mathrel \mathbin \substack \bra \ket \braket"
    ),
}
_KNOWN = {
    *_TAKES_ARGUMENTS,
    *commands.FUNCTIONS,
    *commands.LIMIT,
    *commands.BIG,
    *commands.BIG_OPEN_CLOSE,
    *commands.STYLES,
    *commands.MSTYLE_SIZES,
    *commands.GLOBAL_FONTS,
    *re.split(" ", r"\left \middle \right \over \choose \limits \bmod \det \gcd \Pr \liminf \limsup \argmax \argmin"),
    *re.split(" ", r"\\ \, \: \; \> \! \quad \qquad \enspace \thinspace \space \LaTeX \TeX"),
}
_SYNONYMS = {
    "&": "& {}",  # The library drops a last row whose last cell is empty.
    r"\hline": RULE,
    r"\newline": r"\\",
    r"\cr": r"\\",
    r"\arg": r"\operatorname{arg}",
    r"\iff": "⟺",
    r"\sim": "∼",
}


class CannotTypeset(ValueError):
    """A formula would not come out as its author meant it."""


def plain_tex(tex: str) -> str:
    """Returns the same formula in TeX that the library reads rightly, or raises `CannotTypeset`."""
    if len(tex) > _LONGEST or COLUMNS in tex or RULE in tex:
        raise CannotTypeset(tex)
    tokens: list[str] = []
    opened: list[str] = []
    has_lines = False
    for match in _TOKEN.finditer(tex):
        _follow_nesting(match, opened)
        tokens += _rewritten(match, tokens[-2:])
        has_lines |= not opened and tokens[-1:] == [r"\\"]
    if opened:
        raise CannotTypeset(tex)
    return " ".join([_table("C"), *tokens, r"\end{matrix}"] if has_lines else tokens)


def _follow_nesting(match: re.Match[str], opened: list[str]) -> None:
    """Keeps `opened` as the stack of groups and environments, and refuses one that is too deep or closed wrongly."""
    if match[0] in ("{", r"\left") or match["begin"] or match["columns"]:
        opened.append("array" if match["columns"] else match["begin"] or match[0])
    closed = match["end"] or {"}": "{", r"\right": r"\left"}.get(match[0])
    if len(opened) > _DEEPEST or (closed and (not opened or opened.pop() != closed)):
        raise CannotTypeset(match[0])


def _rewritten(match: re.Match[str], before: list[str]) -> Iterator[str]:
    token = match[0]
    if match["columns"]:
        yield "{ " + _table("".join(match["columns"].split()))
    elif match["begin"] in _TABLES:
        left, columns, right = _TABLES[match["begin"]]
        yield "{ " + (rf"\left {left} " if left != "." else "") + _table(columns)
    elif match["end"]:
        left, _, right = _TABLES.get(match["end"], _TABLES["matrix"])
        yield r"\end{matrix} " + (rf"\right {right} " if left != "." else "") + "}"
    elif match["style"] == "tag":
        yield r"\qquad " + _text("text", f"({match['text']})")
    elif match["style"]:
        yield _text(match["style"], match["text"])
    elif match["negated"]:
        yield unicodedata.normalize("NFC", _symbol(match["negated"]) + "\N{COMBINING LONG SOLIDUS OVERLAY}")
    elif match["number"] and (not _TAKES_ARGUMENTS.isdisjoint(before) or ("}" in before and "." not in token)):
        yield from re.findall(r"\.?\d", token)  # An argument without braces is one digit.
    elif token in ("%", "#", "$", "\\"):  # After "50%", TeX would drop the rest of the line.
        raise CannotTypeset(token)
    elif token in "<>" and before[-1:] in ([r"\left"], [r"\right"]):
        yield r"\langle" if token == "<" else r"\rangle"
    elif token in _SYNONYMS:
        yield _SYNONYMS[token]
    elif token[1:].isspace():
        yield "~"
    elif not match["unseen"]:
        if token.startswith("\\") and not match["whole"] and token not in _KNOWN:
            _symbol(token)
        yield token


def _symbol(token: str) -> str:
    """Returns the character that a command stands for, and refuses any other command."""
    code = convert_symbol(token)
    if not code or token in commands.CONVERSION_MAP or unicodedata.category(chr(int(code, 16))).startswith("M"):
        raise CannotTypeset(token)
    return chr(int(code, 16))


def _table(columns: str) -> str:
    return rf"\begin{{matrix}} \text{{{COLUMNS}{columns}}} {{}}"


def _text(style: str, content: str) -> str:
    """Returns a command for text, with its characters as entities, and any formulas in it moved outside."""
    pieces = re.split(r"(?<!\\)\$", content)
    if len(pieces) % 2 == 0 or any(re.search(r"\\[^ ,%&#_${}]", words) for words in pieces[::2]):
        raise CannotTypeset(content)
    for place, piece in enumerate(pieces):
        if place % 2:
            pieces[place] = plain_tex(piece)
        else:
            words = re.sub(r"\\(.)|[{}]", r"\1", re.sub(r"\\,|~|\s+", "\N{NO-BREAK SPACE}", piece))
            pieces[place] = rf"\{style}{{{''.join(f'&#{ord(letter)};' for letter in words)}}}"
    return "{ " + " ".join(pieces) + " }"
