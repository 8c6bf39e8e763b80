"""Typesets TeX as MathML Core, which every browser draws. reports/templates/formulas.css styles it."""

import re
import unicodedata
from contextlib import suppress
from html import unescape
from itertools import cycle, pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from autograder.notebooks.tex import ALIGNED, COLUMNS, RULE, CannotTypeset, plain_tex

_CHILDREN = dict.fromkeys(["mfrac", "mroot", "msub", "msup", "munder", "mover"], 2) | {"msubsup": 3, "munderover": 3}
_TAGS = re.compile(r"math|m(row|i|n|o|text|space|sqrt|style|padded|phantom|table|tr|td)")
_ATTRIBUTES = re.compile(
    r"accent|class|display(style)?|fence|form|linethickness|math(color|size|variant)|(max|min)size|movablelimits"
    r"|[lr]space|scriptlevel|stretchy|voffset|width|height|depth"
)
_DEEPEST, _LONGEST_UNBROKEN = 150, 8
_BREAKS, _CLOSING = set("=≠<>≤≥≈≡⇒⟹⟺+−"), set(")]}|‖⟩!")
_WITH_LIMITS = {*"∑∏∐⋃⋂⨁⨂⋁⋀", "lim", "max", "min", "sup", "inf"}
_LIMITS = {"msub": "munder", "msup": "mover", "msubsup": "munderover"}
_SPACES = {"thinmathspace": "0.167em", "negativethinmathspace": "0em"}
# Accents as the characters that fonts place and stretch.
_ACCENTS = {"^": "ˆ", "~": "˜", "→": "\u20d7"} | {mark: mark for mark in "¯˙¨ˇ˘´`˚"}
# Unicode's name for each alphabet, and the name of those of its letters that were encoded earlier.
_ALPHABETS = {"fraktur": "BLACK-LETTER", "double-struck": "DOUBLE-STRUCK", "script": "SCRIPT"}


def mathml(tex: str, is_block: bool) -> str | None:
    """Returns <math> elements with only harmless tags and attributes, or None if it would not be faithful."""
    try:
        math = convert_to_element(plain_tex(tex), display="block" if is_block else "inline")
        _convert(math, 0)
    except Exception:  # The library's errors have no common base, and include StopIteration and IndexError.
        return None
    return "".join(tostring(piece, encoding="unicode", short_empty_elements=False) for piece in _wrappable(math))


def _wrappable(math: Element) -> list[Element]:
    """Splits a long formula before its outermost relations and signs, since a browser never wraps within one."""
    if len(math[0]) <= _LONGEST_UNBROKEN:
        return [math]
    pieces = [Element("math", math.attrib)]
    pieces[0].append(math[0][0])
    for before, term in pairwise(math[0]):
        follows_term = before.tag != "mo" or before.text in _CLOSING
        if follows_term and term.tag == "mo" and term.text in _BREAKS:
            pieces.append(Element("math", math.attrib))
            term.set("form", "infix")
        pieces[-1].append(term)
    return pieces


def _convert(element: Element, depth: int) -> None:
    """Rewrites an element and its children in place."""
    if element.tag == "mtable":
        _lay_out(element)
    elif element.tag == "menclose":
        element.tag, element.attrib = "mrow", {"class": element.attrib["notation"]}
    elif element.tag in ("mi", "mo") and len(element):
        element.tag = "mrow"
    _group_binomials(element)
    for child in element:
        _convert(child, depth + 1)
    is_whole = len(element) == _CHILDREN.get(element.tag, len(element)) and "linebreak" not in element.attrib
    if depth > _DEEPEST or not (element.tag in _CHILDREN or _TAGS.fullmatch(element.tag)) or not is_whole:
        raise CannotTypeset(element.tag)
    if element.text:
        _convert_token(element, element.text)
    elif element.tag in _CHILDREN:
        _place_scripts(element)
    element.attrib = {key: _SPACES.get(value, value) for key, value in element.items() if _ATTRIBUTES.fullmatch(key)}


def _convert_token(token: Element, text: str) -> None:
    if token.tag == "mo" and (code := convert_symbol(text)):  # The library leaves the delimiter of \big\{ as typed.
        text = chr(int(code, 16))
    elif text in ("&", "{", "}", "^", "_", RULE) or text.startswith(("\\", COLUMNS)):
        raise CannotTypeset(text)
    text, variant = unescape(text), token.attrib.pop("mathvariant", "")
    if token.tag == "mtext":
        token.attrib |= {"class": variant} if variant else {}
    elif text in "∞∂∇∅…⋯⋮⋱/.′″‴":
        token.tag, variant = "mi", variant or "normal"
    elif len(text) > 1 and text[0].isalpha():  # A function's name.
        token.tag, token.attrib = "mo", token.attrib | {"lspace": "0.167em", "rspace": "0.167em"}
    elif token.tag == "mi" and unicodedata.category(text[0]) in ("Sm", "Po", "Ps", "Pe"):
        token.tag, token.attrib = "mo", {"stretchy": "false"}
    elif "minsize" in token.attrib:
        token.set("stretchy", "true")
    elif token.tag == "mo" and text in "|‖" and token.get("stretchy") != "true":
        token.attrib |= {"lspace": "0em", "rspace": "0em", "stretchy": "false"}
    if token.tag == "mi" and (variant == "normal" or (not variant and "Α" <= text <= "Ω")):
        token.set("mathvariant", "normal")
    elif variant and token.tag != "mtext":
        text = "".join(_styled(letter, variant) for letter in text)
    token.text = text


def _styled(letter: str, variant: str) -> str:
    """Returns the letter from one of Unicode's mathematical alphabets, since Core has no `mathvariant` for them."""
    name = re.sub(r"^(LATIN|GREEK) |LETTER |LUNATE ", "", unicodedata.name(letter, ""))
    style = variant.upper().replace("-ITALIC", " ITALIC")
    for styled in (f"MATHEMATICAL {style} {name}", f"{_ALPHABETS.get(variant)} {name}"):
        with suppress(KeyError):
            return unicodedata.lookup(styled)
    if letter.isalpha() and variant != "italic" and variant != "normal":
        raise CannotTypeset(letter)
    return letter


def _place_scripts(element: Element) -> None:
    """Puts limits under and over their operator, and accents close to their letter."""
    base, script = element[0], element[1]
    if base.tag == "mo" and base.text in _WITH_LIMITS and element.tag in _LIMITS:
        element.tag = _LIMITS[element.tag]
        base.set("movablelimits", "true")
    elif element.tag in ("mover", "munder") and script.tag == "mo":
        if script.text == "―":  # Few fonts can stretch this bar.
            element.tag, element.attrib = "mrow", {"class": f"{element.tag}-line"}
            element.remove(script)
        elif script.text in _ACCENTS and element.tag == "mover":
            element.set("accent", "true")
            script.text = _ACCENTS[script.text or ""]


def _group_binomials(element: Element) -> None:
    """Makes one child of each binomial and its brackets, so that it can take an exponent."""
    for place in reversed(range(1, len(element) - 1)):
        group = element[place - 1 : place + 2]
        if len(group) == 3 and group[1].get("linethickness") == "0" and "minsize" in group[0].attrib:
            group[0].attrib = group[2].attrib = {}
            row = Element("mrow")
            row.extend(group)
            element[place - 1 : place + 2] = [row]


def _lay_out(table: Element) -> None:
    """Gives a table's cells classes for their alignment and rules, from the marks that tex.py left in it."""
    mark = table[0][0][0]
    if not (mark.text or "").startswith(COLUMNS):
        return
    table[0][0].remove(mark)
    layout = (mark.text or "").removeprefix(COLUMNS)
    table.attrib = {"displaystyle": str(layout.isupper()).lower()} | ({"class": "aligned"} if layout == ALIGNED else {})
    for row in table:
        rules = [each for each in row[0] if each.text == RULE]
        row[0][:] = [each for each in row[0] if each not in rules]
        for cell, (left, side, right) in zip(row, cycle(re.findall(r"(\|*)(\w)(\|*)", layout))):
            borders = [name for name, has in [("before", left), ("after", right), ("above", rules)] if has]
            cell.attrib = {"class": " ".join([f"align-{side.lower()}", *(f"rule-{name}" for name in borders)])}
            if side == "L":
                cell.insert(0, Element("mi"))  # So that a leading + or = is spaced as between two terms.
