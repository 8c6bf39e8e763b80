"""Cuts code into top-level statements, and fingerprints each without its names, comments, strings and layout."""

import builtins
import keyword
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import import_module, util
from types import ModuleType

Line = list[tuple[re.Match[str], int]]  # Tokens, each with the index of its line in the source.
K = 10  # The tokens in a fingerprint.
# A lexer and not a parser, since code with a syntax error is copied too.
_TOKEN = re.compile(
    r"""(?P<skipped>\#.*|\\\n|^[ \t]*[%!][A-Za-z%].*)
    |(?P<string>[rRbBfFuU]{0,2}(?:\"\"\"(?s:.*?)(?:\"\"\"|\Z)|'''(?s:.*?)(?:'''|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?))
    |(?P<number>\d[\w.]*)|(?P<name>\w+)|(?P<newline>\n)|(?P<operator>[-+*/%<>=!]=|\*\*|//|\S)""",
    re.MULTILINE | re.VERBOSE,
)
_STARTS_STATEMENT = {"def", "class", "return", "while", "elif"}  # Even after a bracket that was left open.
_CONTINUES_STATEMENT = {"else", "elif", "except", "finally"}
_IN_TRIALS = {"CALL", "print", "assert", "==", "is"}
_LAYOUT = {"(", ")", ",", ":", ";"}
_LITERAL = re.compile(r"STRING|LIST|\d.*|True|False|None|[-{}\[\]]")
_BUILTINS = {name for name in vars(builtins) if name[0].islower() or name.endswith("Error")}


@dataclass(frozen=True)
class Block:
    """A top-level statement, such as a function. For each token, `prints` hashes the K that end with it, `contexts`
    hashes the K - 1 before it, and `rows` has its index in `lines`."""

    lines: list[str]
    prints: list[int]
    contexts: list[int]
    rows: list[int]

    def rows_with(self, prints: set[int]) -> set[int]:
        """Returns the rows of which at least half lies within these fingerprints."""
        covered = {n for end, each in enumerate(self.prints) if each in prints for n in range(end - K + 1, end + 1)}
        counts, sizes = Counter(row for n, row in enumerate(self.rows) if n in covered), Counter(self.rows)
        return {row for row, count in counts.items() if 2 * count >= sizes[row]}


@lru_cache(maxsize=2048)  # A class shares many cells.
def blocks_in(source: str) -> list[Block]:
    statements: list[list[Line]] = []
    for line in _logical_lines(source):
        start, word = line[0][0].start(), line[0][0][0]
        if not statements or (source[start - 1] == "\n" and word not in _CONTINUES_STATEMENT):
            statements.append([])
        statements[-1].append(line)
    lines, blocks = source.split("\n"), []
    for statement in statements:
        words = [each for line in statement for each in _normalised(line)]
        # A trial only calls functions on constants, and is often pasted from the task or from feedback.
        if not all(word in _IN_TRIALS or _LITERAL.fullmatch(word) for word, _ in words):
            codes = (0,) * (K - 1) + tuple(zlib.crc32(word.encode(errors="replace")) for word, _ in words)
            prints, contexts = (_copydetect().hashed_kgrams(codes, k).tolist() for k in (K, K - 1))
            first, last = statement[0][0][1], statement[-1][-1][1]
            blocks.append(Block(lines[first : last + 1], prints, contexts[:-1], [row - first for _, row in words]))
    return blocks


def given_prints(sources: Iterable[str]) -> set[int]:
    return {each for source in sources for block in blocks_in(source) for each in block.prints}


def _logical_lines(source: str) -> Iterator[Line]:
    line: Line = []
    depth = row = 0
    for token in _TOKEN.finditer(source):
        text, kind = token[0], token.lastgroup
        ends_signature = line and line[0][0][0] == "def" and line[-1][0][0] == ":"
        if line and (text in _STARTS_STATEMENT if depth else kind == "newline" or ends_signature):
            yield line
            line, depth = [], 0
        if kind == "operator":
            depth = max(0, depth + (text in "([{") - (text in ")]}"))
        if kind not in ("skipped", "newline"):
            line.append((token, row))
        row += text.count("\n")
    if line:
        yield line


def _normalised(line: Line) -> list[tuple[str, int]]:
    """Returns a line's tokens with all that is easy to change taken out, each with its row."""
    texts = [token[0] for token, _ in line]
    if texts[0] in ("import", "from", "pass") or all(token.lastgroup == "string" for token, _ in line):
        return []
    if texts[0] == "def":  # The task dictates the signature.
        return [("def", line[0][1])]
    words: list[tuple[str, int]] = []
    opened: list[int] = []  # Where each bracket starts that has held only constants so far.
    for (token, row), before, after in zip(line, ["", *texts], [*texts[1:], ""], strict=False):
        word = token[0]
        if token.lastgroup == "string":
            word = "STRING"
        elif token.lastgroup == "name" and not keyword.iskeyword(word):
            is_library = before == "." and [each for each, _ in words[-2:]] != ["self", "."] or word == "self"
            word = word if is_library or (after == "(" and word in _BUILTINS) else "CALL" if after == "(" else "NAME"
        if word in ("[", "{"):
            opened.append(len(words))
        elif word in ("]", "}") and opened:
            if len(words) - (start := opened.pop()) > 2:  # A list of constants is data, and often the task's.
                words[start:], word = [], "LIST"
        elif word not in _LAYOUT and not _LITERAL.fullmatch(word):
            opened.clear()
        if word not in _LAYOUT:
            words.append((word, row))
    return [] if {word for word, _ in words} == {"print", "STRING"} else words  # A message is easy to add or drop.


@cache
def _copydetect() -> ModuleType:
    """Imports copydetect.utils without its package's __init__, which takes a second to load matplotlib."""
    spec = util.find_spec("copydetect")
    if spec is None:
        raise ModuleNotFoundError("No module named 'copydetect'")
    sys.modules["_copydetect"] = util.module_from_spec(spec)
    return import_module("_copydetect.utils")
