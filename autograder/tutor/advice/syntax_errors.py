"""Searches for the one token that makes a cell parse, and explains the error by that edit."""

import difflib
import keyword
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from autograder.checks.failures import Failure
from autograder.notebooks.cells import Cell
from autograder.notebooks.syntax import parse
from autograder.tutor.advice.guesses import Guess

UNREADABLE = "Python can't read this cell, so none of it ran."
_LONGEST_CELL, _MOST_TRIED, _MOST_FOUND = 8000, 500, 6
_TOKEN = re.compile(r"""[rf]?"[^"]*"|[rf]?'[^']*'|#.*|[\w.]+|[<>=!]=|\S""")
_OPENING = {")": "(", "]": "[", "}": "{"}
_PLAIN = str.maketrans("“”„‘’´（）：，–−\xa0\u200b", "\"\"\"'''():,--  ")
_STATEMENT_WORDS = ["def", "return", "if", "elif", "else", "while", "for", "in", "import", "from", "try", "except"]
_STATEMENT_WORDS += ["and", "or", "not"]
# The pattern, its replacement and the advice, for what is written as in English or in another language.
_HABITS = [
    (r"\belse\s*if\b|\belsif\b", "elif", "Python writes `else if` as one word: `elif`."),
    (r"\belse(?=\s+[^:\s].*:)", "elif", "`else` takes no condition. `elif` does."),
    (r"\belif\s*:", "else:", "`elif` needs a condition. `else` takes none."),
    (r"=([<>!])", r"\1=", "Python writes these comparisons as `<=`, `>=` and `!=`, with the `=` last."),
    (r"([-+<>=!]) +=", r"\1=", "The two signs belong together, with no space between them."),
    (r"<>", "!=", "Python writes `<>` as `!=`."),
    (r"\bprint +([^(\s].*)", r"print(\1)", "`print` needs round brackets around what it is to show."),
    (r"\bfor each (?=\w+ in\b)", "for ", "Python writes `for item in items:`, without `each`."),
    (r"&&", " and ", "Python writes `&&` as `and`."),
    (r"\|\|", " or ", "Python writes `||` as `or`."),
    (r"([-+])\1;?\s*$", r" \1= 1", "Python has no `++` or `--`. It writes `+= 1` and `-= 1`."),
    (r"^(\s*)function\b", r"\1def", "A function starts with `def`."),
    (r"\bdef +(\w+) *:", r"def \1():", "A `def` line needs round brackets after the name, even empty ones."),
    (r";\s*$", ":", "This line has to end with a colon, and not a semicolon."),
]
_HALF_COMPARISON = re.compile(r"([\w.]+(?:\([^()]*\)|\[[^\]]*\])?)(\s*[<>=!]=?[^<>=!]+?\b(?:or|and)\s+)(?=[<>]|[=!]=)")

_Change = tuple[int, list[str], str]  # The index of the line to point at, all the lines, and the advice.


def explain_syntax_error(cell: Cell, guess: Guess | None = None) -> Failure:
    """Returns the failure for a cell that does not parse, with the advice of this guess or the likeliest one."""
    guess = guess or next(iter(syntax_guesses(cell)), None)
    failure = Failure(f"{UNREADABLE} {guess.advice if guess else ''}".strip(), "syntax-error")
    if cell.error:
        failure.finding.error = f"{type(cell.error).__name__}: {cell.error.msg}"
        failure.finding.point_at(cell, guess.line if guess else cell.error.lineno or 1)
    return failure


def syntax_guesses(cell: Cell) -> list[Guess]:
    """Returns the edits after which the cell parses, the likeliest first. With several errors, they mend the first."""
    found = _search(cell.python) if cell.error and len(cell.python) < _LONGEST_CELL else []
    return [Guess({cell.number: new}, cell.number, line, "syntax-error", advice, True) for line, new, advice in found]


@lru_cache(maxsize=64)
def _search(source: str) -> list[tuple[int, str, str]]:
    lines, stop = source.split("\n"), _error_line(source)
    whole, partial = [], []
    for index, edited, advice in islice(_changes(lines, min(stop, len(lines)) - 1), _MOST_TRIED if stop else 0):
        new = "\n".join(edited)
        if not (line := _error_line(new)):
            whole.append((index + 1, new, advice))
        elif line > max(stop, index + 1) + 1 and not _error_line(_closed(edited[: line - 1])):
            partial.append((index + 1, new, advice))
        if len(whole) == _MOST_FOUND:
            break
    return list({new: (line, new, advice) for line, new, advice in (whole or partial[:1])[::-1]}.values())[::-1]


def _error_line(source: str) -> int:
    try:
        parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return getattr(error, "lineno", 1) or 1
    return 0


def _closed(lines: list[str]) -> str:
    """Returns the first lines of a cell, with a `pass` if they end by opening a block."""
    text = "\n".join(lines).rstrip()
    return text + " pass" * text.endswith(":")


def _changes(lines: list[str], stop: int) -> Iterator[_Change]:
    """Yields edits near the line at which Python stopped, which may be the one after the slip."""
    filled = [index for index in range(stop, -1, -1) if lines[index].partition("#")[0].strip()][:2]
    text = "\n".join(lines)
    if (plain := text.translate(_PLAIN)) != text:
        is_quote = any(mark in lines[stop] for mark in "“”„‘’´")
        advice = "Python needs straight quotes, and these are curly." if is_quote else "A sign here only looks right."
        yield stop, plain.split("\n"), f"{advice} Type the line again here."
    if filled[1:] and lines[filled[0]].strip() == lines[filled[1]].strip():
        yield filled[0], [*lines[: filled[1]], "", *lines[filled[1] + 1 :]], "This line stands there twice."
    for edits in (_likely_edits, _bracket_edits, _other_edits):
        for index in filled:
            end = next((each.start() for each in _TOKEN.finditer(lines[index]) if each[0][0] == "#"), None)
            for line, advice in edits(lines[index][:end].rstrip()):
                yield index, [*lines[:index], line, *lines[index + 1 :]], advice
        if edits is _likely_edits:
            yield from _indentations(lines, filled)


def _likely_edits(line: str) -> Iterator[tuple[str, str]]:
    yield f"{line}:", "A line like this one has to end with a colon."
    if unfinished := re.search(r"[-+*/=<>]+$|\b(and|or|in)$", line):
        yield f"{line} None", f"This line is not finished: something has to follow `{unfinished[0]}`."
    for pattern, replacement, advice in _HABITS:
        if re.search(pattern, line):
            yield re.sub(pattern, replacement, line), advice
    if half := _HALF_COMPARISON.search(line):
        advice = f"Each side of `and` or `or` has to be a whole comparison, so name `{half[1]}` on both sides."
        yield _HALF_COMPARISON.sub(r"\1\2\1 ", line), advice
    for token in _TOKEN.finditer(line):
        before, word, after = line[: token.start()], token[0], line[token.end() :]
        if word == "=":
            yield f"{before}=={after}", "One `=` stores a value. To compare, write `==`."
        elif word.isalpha() and not keyword.iskeyword(word):
            for close in difflib.get_close_matches(word.lower(), _STATEMENT_WORDS, n=2, cutoff=0.66):
                yield before + close + after, f"Python's word is `{close}`, spelled exactly so, and not `{word}`."


def _bracket_edits(line: str) -> Iterator[tuple[str, str]]:
    """Yields edits of one quote or bracket. Closing marks are tried from the right, and opening ones from the left."""
    gaps = sorted({place for each in re.finditer(r"\w+|\S", line) for place in each.span()}, reverse=True)
    for quote in (quote for quote in "\"'" if line.count(quote) % 2):
        for place in (each.start() for each in re.finditer("[\"']", line) if each[0] != quote):
            yield line[:place] + quote + line[place + 1 :], "A text has to end with the quote that it starts with."
        ends = [place for place in gaps if line[place : place + 1] in "),:+]"]
        for place in ends + [place for place in gaps[::-1] if line[place - 1] in "(,=+["]:
            yield line[:place] + quote + line[place:], "A text needs a quote at each end, and one here is missing."
    if inner := re.fullmatch(r"([^'\"]*\(f?)(['\"])(.*\w'\w.*)\2(\)+)", line):
        yield f'{inner[1]}"{inner[3]}"{inner[4]}', "The `'` inside this text ends it. Put the text in double quotes."
    for closing, opening in _OPENING.items():
        if line.count(opening) > line.count(closing):
            for place in (each.start() for each in re.finditer(r"[)\]}]", line) if each[0] != closing):
                yield line[:place] + closing + line[place + 1 :], f"A `{opening}` has to be closed by a `{closing}`."
            for place in gaps:
                yield line[:place] + closing + line[place:], f"A `{opening}` on this line is never closed."
        elif line.count(opening) < line.count(closing):
            advice = f"This line has more `{closing}` than `{opening}`."
            for place in reversed([each.start() for each in re.finditer(re.escape(closing), line)]):
                yield line[:place] + line[place + 1 :], advice
            yield from ((line[:place] + opening + line[place:], advice) for place in gaps[::-1])


def _other_edits(line: str) -> Iterator[tuple[str, str]]:
    if words := re.fullmatch(r"(.*\b(?:print|input)\()([^'\"()]+ [^'\"()]+)(\)+)", line):
        yield f'{words[1]}"{words[2]}"{words[3]}', "Text needs quotes around it, or Python reads it as code."
    tokens = list(_TOKEN.finditer(line))
    for one, other in zip(tokens, tokens[1:], strict=False):
        if re.search(r"[\w\"')\]]$", one[0]) and re.match(r"[\w\"']", other[0]) and "(" in line[: one.start()]:
            yield f"{line[: one.end()]},{line[one.end() :]}", f"A comma or a sign is missing before `{other[0][:30]}`."
    for token in (token for token in tokens if token[0] in list(":,=.") and token[0] in line[token.end() - 1 :][:1]):
        yield line[: token.start()] + line[token.end() :], f"A `{token[0]}` on this line doesn't belong there."


def _indentations(lines: list[str], filled: list[int]) -> Iterator[_Change]:
    """Yields edits that line a statement up with one above it: alone, with its block, or with the lines after it."""
    if not filled:
        return
    if any(line.startswith("\t") for line in lines) and any(line.startswith(" ") for line in lines):
        yield filled[0], [line.expandtabs(4) for line in lines], "Some lines are indented with tabs. Use spaces only."
    depths = [len(line) - len(line.lstrip()) if line.partition("#")[0].strip() else -1 for line in lines]
    for index in filled:
        own, above = depths[index], [depth for depth in depths[:index] if depth >= 0] or [0]
        later = [end for end in range(index + 1, len(lines)) if depths[end] >= 0]
        block = next((end for end in later if depths[end] <= own), len(lines))
        level = next((end for end in later if depths[end] < own), len(lines))
        for depth in sorted({*above, above[-1] + 4} - {own}, key=lambda depth: (abs(depth - own), -depth)):
            way = "further" if depth > own else "less far"
            for end in dict.fromkeys([index + 1, block, level]):
                moved = [" " * (depths[n] + depth - own) + lines[n].lstrip() for n in range(index, end)]
                advice = f"This line has to be indented {way}, to line up with the block that it belongs to."
                yield index, [*lines[:index], *moved, *lines[end:]], advice
