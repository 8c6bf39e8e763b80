"""Cuts a notebook's cells into blocks, so that each question and each answer starts a block of its own."""

import ast
import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise, takewhile

from autograder.importer import words
from autograder.importer.markers import is_declared_an_answer, with_our_markers
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import DEFINITIONS, Code, is_placeholder

_HEADING = re.compile(r"\s{0,3}(#{1,6})(?!#)|\s*(?:<[^h/][^>]*>\s*)*<h([1-6])")
_ITEM = re.compile(r"\(?(\d+(?:\.\d+)+|\d+[a-z]?(?=[.):])|[a-h](?=\)))[.):]*(?:\s|$)")
_ANY_WORD_NUMBERED = re.compile(r"[^\W\d]+\.? ?(\d+(?:\.\d+)*[a-z]?)(?:[.:) ]|$)")
_FENCED = re.compile(r"(?ms)^ *```(?:python|py|ipython3?)? *\n(.*?)^ *```")
_MARKED = re.compile(r"(?ms)^[^\w\n]*BEGIN SOLUTION[^\w\n]*$.*?END SOLUTION[^\n]*")
_OTTER = re.compile(r"#+ *(BEGIN|END) (QUESTION|SOLUTION|TESTS|PROMPT)|# ASSIGNMENT CONFIG")


class Role(Enum):
    RELEASED = auto()  # Students get it as it is.
    ANSWER = auto()
    EXAMPLE = auto()  # Released, and read for calls.
    TEST = auto()
    WITHHELD = auto()  # It stays in the source only.
    DROPPED = auto()


@dataclass(eq=False)
class Block:
    """A cell or a part of one. `number` is that cell's, counting all cells from 1."""

    cell: Cell
    number: int
    label: str = ""  # Such as "3" for "Exercise 3".
    is_start: bool = False  # Whether its layout says that it starts a question.
    is_declared: bool = False  # Whether it says that it is an answer.
    stated_points: float | None = None
    role: Role = Role.RELEASED

    @property
    def is_code(self) -> bool:
        return self.cell.kind == "code"

    @cached_property
    def text(self) -> str:
        return plain(self.cell.source)

    @property
    def level(self) -> int:
        """Of the heading that it starts with, or 0."""
        return 0 if self.is_code else _level(self.cell.source.strip().split("\n"), 0)

    @property
    def has_body(self) -> bool:
        return len(words.POINTS.sub("", self.text)) > 30 or "?" in self.text or self.asks

    @property
    def asks(self) -> bool:
        return bool(words.ASKS.search(self.text) or re.search(r"(?m)\?\s*$", self.text)) and not self.is_hint

    @property
    def has_markers(self) -> bool:
        return "BEGIN SOLUTION" in self.cell.source

    @property
    def is_hint(self) -> bool:
        return bool(words.HINT.match(self.text))

    @property
    def statements(self) -> list[ast.stmt]:
        return [each for each in self.cell.statements if not _is_stub(each)] if self.is_code else []

    @property
    def defines(self) -> list[str]:
        return [name for statement in self.statements for name in defined_by(statement)]

    @property
    def names(self) -> set[str]:
        """Every name and attribute that its code mentions."""
        return {name for each in Code([self.cell]).statements for name in each.names}

    @property
    def sets(self) -> set[str]:
        """The names that its code gives a value, other than by an import."""
        return {name for each in Code([self.cell]).statements if not each.is_import for name in each.binds}

    @property
    def is_starter(self) -> bool:
        """Whether it is code that ends where the student is to go on."""
        last = self.cell.source.strip().rpartition("\n")[2].strip()
        return self.is_code and last.startswith("#") and bool(words.PLACEHOLDER.fullmatch(last))

    @property
    def comments(self) -> str:
        return "\n".join(re.findall(r"(?m)^\s*#+(.*)", self.cell.source))

    def mentions(self, name: str) -> bool:
        """Whether the text has a name as a name, and not as an ordinary word."""
        text, name = self.cell.source.replace("\\_", "_"), re.escape(name)
        if re.search(rf"(?:[`*'\"]|<(?:code|b|tt|i|em|strong)>)\s*{name}\s*[`*'\"<(=]|(?<![A-Za-z_.]){name}\(", text):
            return True
        is_no_word = re.search(r"[_\d]|[a-z][A-Z]", name)
        called = "" if is_no_word else rf"(?i:{words.CALLED}|function\s+|class\s+)"
        return bool(re.search(rf"(?<![A-Za-z_]){called}{name}(?![A-Za-z_\d])(?![ ]+(?:of|order)\b)", text))


def defined_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Assign([ast.Name(name)], ast.Lambda()):
            return [name]
    return [statement.name] if isinstance(statement, DEFINITIONS) else []


def _is_stub(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ClassDef):
        return all(map(is_placeholder, statement.body)) and not statement.bases
    is_gap = isinstance(statement, ast.Assign) and getattr(statement.value, "value", 0) is ...
    is_answer = isinstance(statement, ast.Expr) and type(getattr(statement.value, "value", None)) in (int, float, bool)
    return is_gap or (is_placeholder(statement) and not is_answer)


def plain(markdown: str) -> str:
    text = html.unescape(re.sub(r"</?[A-Za-z][^<>]*>", "", unicodedata.normalize("NFKC", markdown)))
    return re.sub(r"(?m)^[ \t#>]+|\*+|(?<!\w)_+|_+(?!\w)|^[-=_]{3,} *$", "", text).strip()


def blocks_in(cells: list[Cell]) -> list[Block]:
    blocks: list[Block] = []
    has_text = sum(cell.kind == "markdown" for cell in cells) > 1
    otter_part, points = "", None
    for number, cell in enumerate(cells, 1):
        if cell.kind == "raw":
            if (marker := _OTTER.match(cell.source.strip())) is None:
                blocks.append(Block(replace(cell, kind="markdown"), number))
                continue
            otter_part = marker[2] if marker[1] == "BEGIN" else ""
            points = _points(re.sub(r"(?s).*?(points: *[\d.]+|$).*", r"\1", cell.source)) or points
        elif cell.kind == "code":
            follows_text = bool(blocks) and not blocks[-1].is_code
            blocks += _code_blocks(cell, number, takes_comments=not has_text and not follows_text)
            blocks[-1].is_declared |= otter_part == "SOLUTION"
            blocks[-1].role = Role.TEST if cell.is_test or otter_part == "TESTS" else Role.RELEASED
        else:
            new = list(_text_blocks(cell, number, cells))
            new[0].is_declared |= otter_part == "SOLUTION"
            if otter_part == "QUESTION":
                new[0].is_start, new[0].stated_points, otter_part, points = True, points, "", None
            blocks += new
    _unmark_titles(blocks)
    return blocks


def _unmark_titles(blocks: list[Block]) -> None:
    """Takes back the starts that are only titles. "Lab 4" is one, but "Kata 1" and "Kata 2" are questions."""
    openings = Counter(block.text.split()[0].lower() for block in blocks if block.is_start and block.text)
    for block in blocks:
        may_be_title = block.label and not block.is_code and (block.stated_points is None or block is blocks[0])
        if may_be_title and _ANY_WORD_NUMBERED.match(block.text) and not words.NUMBERED.search(block.text[:40]):
            block.is_start &= openings[block.text.split()[0].lower()] > 1
    if blocks and blocks[0].level and not (blocks[0].label and blocks[0].is_start):  # Its points are the total.
        blocks[0].is_start, blocks[0].label, blocks[0].stated_points = False, "", None


def _level(lines: list[str], place: int) -> int:
    if heading := _HEADING.match(lines[place]):
        return len(heading[1] or "") or int(heading[2])
    below = "".join(lines[place + 1 : place + 2]).strip()
    is_alone = lines[place].strip() and not "".join(lines[max(place - 1, 0) : place]).strip()
    return 1 + (below[0] == "-") if is_alone and re.fullmatch(r"={3,}|-{3,}", below) and len(lines[place]) < 80 else 0


def _label(line: str, is_heading: bool) -> str | None:
    """Returns the number of the question that a line starts, "" if it has none, and None if it starts none."""
    text = plain(line).lstrip("【[(✏️📝 ")
    is_bold = bool(re.match(r"\s*(\*\*|__|(<\w+[^>]*>)*<(b|strong)>)", line))
    found = words.NUMBERED.match(text)
    if found and not (is_heading or is_bold or re.match(r"\s*([.:)(\[–—-]|$)", text[found.end() :])):
        return None
    if is_heading or is_bold:
        found = found or _ITEM.match(plain(line)) or _ANY_WORD_NUMBERED.match(text) or words.NUMBERED.search(text[:40])
    return found[1] if found else "" if (is_heading or is_bold) and words.UNNUMBERED.match(text) else None


def _points(text: str) -> float | None:
    """Returns the points that stand in brackets, or in a text's first or last line."""
    first, last = text.partition("\n")[0], text.rpartition("\n")[2]
    places = [*re.findall(r"[(\[【][^()\[\]]{1,30}[)\]】]", text), first[:60], last if len(last) < 40 else ""]
    for place in (place for place in places if not words.TOTAL.search(place) or words.NUMBERED.match(text)):
        if found := words.POINTS.search(place):
            return sum(float(each.replace(",", ".")) for each in (found[1] or found[2]).split("+"))
    bare = re.search(r"[(\[]\s*/?(\d{1,2}(?:[.,]\d+)?)(?: [^\W\d]+)?\s*[)\]]\W*$", first) if len(first) < 60 else None
    return float(bare[1].replace(",", ".")) if bare and not re.search(r"\w[(\[]", first) else None


def _text_blocks(cell: Cell, number: int, cells: list[Cell]) -> Iterator[Block]:
    if not cell.label and (marked := _MARKED.search(cell.source)):
        above = replace(cell, source=cell.source[: marked.start()])
        below = replace(cell, source=cell.source[marked.end() :])
        questions = list(_text_blocks(above, number, cells))
        has_its_question = any(block.asks or (block.is_start and block.has_body) for block in questions)
        if has_its_question:
            yield from [*questions, Block(replace(cell, source=marked[0]), number, is_declared=True)]
            yield from _text_blocks(below, number, cells) if below.source.strip() else ()
            return
    if cell.is_answer or cell.is_manual or is_declared_an_answer(cell):
        yield Block(cell, number, is_declared=not cell.is_task)
        return
    lines, is_fenced, starts, items = cell.source.split("\n"), False, {0}, []
    for place, line in enumerate(lines):
        is_fenced ^= line.lstrip().startswith("```")
        if is_fenced or line.startswith("    "):
            continue
        is_heading = bool(_level(lines, place))
        if is_heading or _label(line, False) is not None or _starts_an_answer(lines, place):
            starts.add(place)
        elif _ITEM.match(line):
            items.append(place)
        elif "</details>" in line:
            starts.add(place + 1)
    is_list = _is_a_list_of_questions(lines, items, cells[number:])
    for start, end in pairwise(sorted({*starts, *(items if is_list else ()), len(lines)})):
        block = Block(replace(cell, source="\n".join(lines[start:end])), number)
        first = next((place for place in range(start, end) if plain(lines[place])), start)
        item = _ITEM.match(lines[first]) if is_list or items == [first] else None
        label = item[1] if item else _label(lines[first], bool(_level(lines, first)))
        block.is_declared = _starts_an_answer(lines, first) or _starts_an_answer(lines, start)
        if not block.is_declared:
            block.stated_points = _points(block.text)
            block.is_start = label is not None or (block.stated_points is not None and bool(block.level or block.asks))
        if block.is_declared and (numbered := re.search(r"\d+(?:\.\d+)*[a-z]?", block.text.split("\n")[0][:40])):
            label = numbered[0] if words.ONLY_SOLUTION.fullmatch(block.text.split("\n")[0].partition(":")[0]) else ""
        block.label = label or ""
        yield block
        if block.is_declared:  # The code of an answer that was written as text.
            sources = (code for code in _FENCED.findall(block.cell.source) if Cell(code).statements)
            yield from (Block(Cell(code.rstrip()), number, is_declared=True) for code in sources)


def _starts_an_answer(lines: list[str], place: int) -> bool:
    if "<details" in lines[place]:
        summary = re.search(r"(?s)<summary.*?</summary>", "\n".join(lines[place : place + 5]))
        return bool(summary and re.search(rf"(?i)\b({words.SOLUTION})\b", summary[0]))
    is_heading = bool(_level(lines, place)) and bool(words.ONLY_SOLUTION.fullmatch(plain(lines[place])))
    text = plain(lines[place])
    return is_heading or bool(words.STARTS_AN_ANSWER.match(text) or words.NAMES_AN_ANSWER.fullmatch(text))


def _is_a_list_of_questions(lines: list[str], items: list[int], later: list[Cell]) -> bool:
    """Whether each item of a list has an answer of its own, rather than being one of a question's requirements."""
    if len(items) < 2:
        return False
    texts = [Block(Cell("\n".join(lines[a:b]), "markdown"), 0) for a, b in pairwise([*items, len(lines)])]
    code = [Block(cell, 0) for cell in later if cell.kind == "code"]
    names = [name for block in code for name in block.defines]
    firsts = {next((text for text in texts if text.mentions(name)), None) for name in names} - {None}
    labels = {_comment_label(line) for block in code for line in block.comments.split("\n")}
    is_labelled = len(labels & {item[1] for place in items if (item := _ITEM.match(lines[place]))}) > 1
    below = [cell for cell in takewhile(lambda cell: cell.kind == "code", later) if Block(cell, 0).statements]
    has_solutions = any(words.ONLY_SOLUTION.fullmatch(plain(cell.source).split("\n")[0]) for cell in later)
    all_ask = sum(text.asks for text in texts) * 2 > len(texts)
    is_one_each = len(below) == len(items) and not firsts and not words.GIVEN.search("\n".join(lines))
    return len(firsts) > 1 or is_labelled or is_one_each or (has_solutions and all_ask and not below)


def _comment_label(comment: str) -> str:
    """Returns the number of the question that a comment names, or ""."""
    text = comment.strip("#-=* \t")
    after_solution = re.sub(rf"(?i)^({words.SOLUTION})( (to|for|zu|de|du|del))? ", "", text)
    found = words.NUMBERED.match(after_solution) or _ITEM.match(text)
    if after_solution != text or comment[:1].isdigit():  # Then a bare number will do.
        found = found or re.match(r"(\d+)\b", after_solution)
    return found[1] if found else ""


def _code_blocks(cell: Cell, number: int, takes_comments: bool) -> Iterator[Block]:
    """Yields a code cell in parts, one for each numbered comment. A question in comments becomes text."""
    lines = (cell.source if cell.is_test else with_our_markers(cell.source)).split("\n")
    labels = [_comment_label(line.lstrip("#")) if line.startswith("#") else "" for line in lines]
    labelled = [place for place, label in enumerate(labels) if label]
    if cell.label or "BEGIN SOLUTION" in "".join(lines) or not (takes_comments or _are_questions(lines, labelled)):
        labelled = []
    elif labelled and not Cell("\n".join(lines[: labelled[0]])).statements:
        del labelled[0]  # No code stands above it, so its part starts at the top.
    for start, end in pairwise([0, *labelled, len(lines)]):
        part = lines[start:end]
        comments = list(takewhile(_is_question_text, part))
        label = next(filter(None, labels[start:end][: len(comments) + 1]), "")
        text = "  \n".join(line.strip("#= ") for line in comments if re.search(r"\w", line))
        if takes_comments and not cell.label and len(text.split()) > 3:
            question = Block(Cell(text, "markdown"), number, label, is_start=bool(label))
            question.stated_points = _points(question.text) if label else None
            yield question
            part, label = part[len(comments) :], ""
        code = replace(cell, source="\n".join(part).strip("\n"))
        block = Block(code, number, label, is_declared=is_declared_an_answer(code))
        if block.is_declared and not code.error and not code.statements and len(block.comments.split()) > 4:
            block.cell = Cell(block.comments.strip(), "markdown")  # An answer in words.
        yield block


def _are_questions(lines: list[str], labelled: list[int]) -> bool:
    """Whether numbered comments part several questions' answers, rather than the steps of one."""
    return any(words.NUMBERED.match(lines[n].strip("#-=* ")) and "step" not in lines[n].lower() for n in labelled)


def _is_question_text(line: str) -> bool:
    is_marker = "BEGIN SOLUTION" in line or words.STARTS_AN_ANSWER.match(line) or words.PLACEHOLDER.fullmatch(line)
    return (line.startswith("#") or not line.strip()) and not is_marker
