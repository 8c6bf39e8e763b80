"""Reads the names that students write at the top of a notebook.

This runs when a file is received, perhaps before there is a roster. So it keeps every line that could be names for
a roster to confirm later, and uses word lists only to guess what to do without one.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal

from autograder.files import printable
from autograder.notebooks.cells import Cell
from autograder.words import name_key, tokens

_CELLS_WITH_HEADINGS = 12
_CELLS_WITH_BARE_NAMES = 3

# "other" is for people who are not on the team, and "bare" for text under no heading.
Role = Literal["author", "partner", "id", "other", "bare"]

_HEADINGS: dict[Role, str] = {
    "author": r"((your|my|our|full|students?'?s?|group|team) )*(members?'? )?(?<!team )(?<!group )names?( and \w+)?"
    r"|(team|group) names|((team|group|project) )?members?|team|group|students?|authors?|my name is"
    r"|((submitted|written|made|done|created|completed|prepared) )?by|nombres?|noms?|integrantes|autore?s?",
    "partner": r"((my|lab|project) )?(partner|team ?mate)s?('?s?'? names?)?( is| was| are| were)?"
    r"|(i )?(worked|working|partnered)( together)? with",
    "id": r"(student |net ?|user ?|nu)?ids?|(student|roll|matriculation) (number|no)s?|e-?mails?( address)?|username",
    "other": r"collaborat\w+( with)?|instructors?|prof(essor)?|teachers?|lecturers?|tas?|teaching assistants?|tutors?"
    r"|supervisors?|advisors?|(taught|supervised) by|submitted to|(acknowledge?ment|reference|source|credit)s?"
    r"|date|section|course|class|(team|group) name",
}
_CREDIT = re.compile(  # Whoever is named beside one of these is not on the team.
    r"(?i)\b(thanks?|thx|kudos|shout ?-?outs?|help(ed)?|credits?|acknowledg\w+|ideas?|adapted|based|inspired|from|"
    r"asked|template|taught|(?!submit|creat|complet|prepar)\w{3,}ed (by|with)|prof(essor)?|dr|instructors?|teachers?|"
    r"tutors?|mentors?|graders?|reviewers?|lecturers?|assistants?|supervisors?|advis[eo]rs?)\b|(?<!\w )\b(?-i:TA)\b"
)
_FULL_NAME = re.compile(r" |@|\d{5}|^[\u3400-\ud7a3]{2,4}$")  # One word or one short id could be anything.
_ASIDE = r"\([^()]*\)|\[[^\[\]]*\]"
_ID = re.compile(
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\b(?:[A-Za-z]{0,3}\d{5,}\w*|[A-Z]{1,3}\d{4}|[a-z]{1,12}\d{1,4}[a-z]?)\b"
)
_BULLET = re.compile(r"^[\s#>]*(?:[-+*•](?=\s|$)|\d{1,2}[.)])\s*")
_VARIABLE = re.compile(  # Lower-case `name` is left out, since exercises use it.
    r"(?m)^(NAMES?|AUTHORS?|STUDENTS?|TEAM|PARTNERS?|__authors?__"
    r"|(?i:(?:student|partner)_(?:names?|id)\d?|(?:team|group)_members))\s*(?:=|<-)\s*(\[[^\[\]]{0,500}\]|[\"'].*)"
)
_PROSE = re.compile(  # Placeholders, and the words of sentences. An, Do, He and To are names too.
    r"(?i)^n[ao]$|\b(the|of|or|for|with|by|on|at|is|are|was|this|it|we|our|your|me|myself|not|none|nobody|one|todo|alone|"
    r"solo|only|here|all|please|names?|(first|last)(name)?|student|members?|partner|team|group|doe|section|homework|hw|"
    r"tbd|assignment|lab|project|exercise|problem|question|chatgpt|python)\b"
)
_TITLE_WORDS = """
    about add algebra algorithm analysis answer apply array ask attempt average basic begin board build calculate call
    case cell challenge chapter chart check class classic clean code coding college column compare compute computer
    condition constant convert correct count course create data dataframe dataset debug deep default define department
    dictionary digit display draft draw end engineer error evaluate exam example explore extra fall feature figure file
    filter final find finish fix format function game generate get global graph guess helper hint implement import index
    initialize input install institute intro keep learn lesson letter libraries library line linear list load logic loop
    machine main make math matplotlib matrix method midterm model module network neural new note notebook number numpy
    object output overview package panda parameter part physics pick play plot practice prepare print process program
    programming quiz random read remove report result return review rule run sample save school science score script
    search secret semester set setup show simple solve sort split spring start statistics step store string structure
    summary table task test time total train tutorial university update use user valid value variable week work
"""
# The commonest words of titles and comments. No ending is one that names have, as Xiaoming and Petrovics show.
_TITLE = re.compile(rf"(?i)\w\w([st]ion|ology)s?\b|\b({'|'.join(_TITLE_WORDS.split())})(s|es|d|ed|ing)?\b")


@dataclass
class Names:
    """What a notebook says of its authors. The journal stores it. A line is like "Mira Okafor s1001, Ben Ito"."""

    given: list[str] = field(default_factory=list)  # Lines that a heading or the team cell marks as names.
    possible: list[str] = field(default_factory=list)  # Unmarked lines that look like names, for use without a roster.
    partners: list[str] = field(default_factory=list)  # Lines that name somebody other than the writer.
    candidates: list[str] = field(default_factory=list)  # Other lines, which count where they spell a roster's names.

    @property
    def authors(self) -> list[str]:
        return [line for line in self.given if line not in self.partners]


def read_names(cells: list[Cell]) -> Names:
    """Returns the names in a notebook's first cells and its team cell, without those that the template came with."""
    names = Names()
    for place, cell in enumerate(cell for cell in cells if not cell.is_setup):
        if place >= _CELLS_WITH_HEADINGS and not cell.id.endswith("-team"):
            continue
        takes_bare_names = place < _CELLS_WITH_BARE_NAMES and not (cell.is_answer and cell.kind != "code")
        template = _labelled_lines(replace(cell, source=cell.released))
        for role, line in (each for each in _labelled_lines(cell) if each not in template):
            if role == "bare" and takes_bare_names:
                guess = _likely_names(line, is_marked=False)
                names.possible.append(guess)
                names.candidates.append(guess if line.islower() else line)  # "will test" is a comment, on any roster.
            elif role in ("author", "partner"):
                guess = _likely_names(line, is_marked=True)
                rest = ", ".join(part for part in split_names(line) if part not in split_names(guess))
                names.given.append(guess)
                names.candidates.append(rest)
                names.partners += [guess, rest] if role == "partner" else []
    names.possible = [line for line in names.possible if line not in names.given]
    return Names(**{kind: list(dict.fromkeys(filter(None, lines))) for kind, lines in vars(names).items()})


def split_names(line: str) -> list[str]:
    parts = re.split(r"(?i)[,;&/+|、，]| [-–—] |(?<![\w-])and(?![\w-])", line)
    return [name for part in parts if (name := part.strip())]


def name_keys(lines: list[str]) -> set[str]:
    """Returns a `name_key` for each line, and for each name of two or more words in it."""
    names = [name for line in lines for name in split_names(line) if len(tokens(name)) > 1]
    return set(map(name_key, lines + names)) - {""}


def _likely_names(line: str, is_marked: bool) -> str:
    """Returns the parts of a line that are names as far as one can tell without a roster."""
    parts = split_names(line)
    names = [part for part in parts if _has_shape_of_name(part) and not _PROSE.search(_ID.sub("", part))]
    if is_marked:  # Ana Test is a name if a heading says so. Test Results is not.
        names = [name for name in names if not all(map(_TITLE.search, name.split()))]
        return ", ".join(names) if names[:1] == parts[:1] else ""
    are_full = names == parts and all(map(_FULL_NAME.search, names))
    return line if are_full and not _TITLE.search(_ID.sub("", line)) else ""


def _has_shape_of_name(text: str) -> bool:
    letters = "".join(c for c in _ID.sub("", text) if not unicodedata.category(c).startswith("M"))  # No vowel signs.
    words = letters.split()
    if not words:
        return bool(text)
    is_sentence = words[0] in ("I", "i") or len(words) > 7 or max(map(len, words)) < 2
    return not is_sentence and all(re.fullmatch(r"[^\W\d_]+(?:['.-][^\W\d_]+)*\.?", word) for word in words)


def _labelled_lines(cell: Cell) -> list[tuple[Role, str]]:
    """Returns the lines that may hold names, with their roles. A heading covers its own line, or the list below it."""
    usual: Role = "author" if cell.id.endswith("-team") else "bare"
    role, found = usual, list[tuple[Role, str]]()
    is_started = after_gap = False
    for raw in (_code_lines if cell.kind == "code" else _markdown_lines)(cell.source[:10_000]):
        is_item = bool(_BULLET.match(raw))
        if is_started and after_gap and not is_item and (cell.kind == "code" or raw.startswith("#") or role == "other"):
            role = usual
        after_gap = not _plain(raw)
        for heading, text in _fields(_plain(raw)):
            if heading == "id":
                _add_ids(found, text)
                continue
            own = heading or role
            if not heading and own in ("author", "partner") and not is_item:
                is_listed = _likely_names(_marked_names(text), is_marked=not is_started or usual == "author")
                own = own if is_listed else usual  # Prose ends a list.
            lines = _bare_names(text) if own in ("bare", "other") else [_marked_names(text)]
            found += [(own, line) for line in lines if line]
            is_started = bool(text)
            # "Name: Mira Okafor" says nothing of the next line. A list of helpers goes on while it has names.
            heading_is_spent = not lines if own == "other" else bool(heading)
            role = usual if text and heading_is_spent and not is_item else own
    return found


def _add_ids(found: list[tuple[Role, str]], text: str) -> None:
    """Joins an id to the one name before it, or else gives it a line of its own."""
    ids = [word for word in re.split(r"[\s,;&<>()#]+", text) if _ID.fullmatch(word.lower())]
    role, line = found[-1] if found else ("bare", "")
    if role == "other" or (role != "bare" and len(split_names(line)) == 1):
        found[-1] = role, " ".join([line, *ids])
    elif ids:
        found.append(("author", ", ".join(ids)))


def _marked_names(text: str) -> str:
    """Returns the text after a heading without dates, asides and thanks, and with commas between its parts."""
    text = re.sub(
        r"\b\d{1,4}([/.-])\d\d?\1\d{1,4}\b| (on|for) (this|the|all|parts?|problems?|questions?)\b.*", "", text
    )
    text = re.sub(_ASIDE, lambda m: m[0] if _CREDIT.fullmatch(m[0][1:-1]) else f" {' '.join(_ID.findall(m[0]))} ", text)
    text = re.sub(r" [-–—] (\w+)$", lambda m: f" ({m[1]})" if _CREDIT.fullmatch(m[1]) else m[0], text)  # "Bo Lind - TA"
    text = re.sub(rf"(?i)\b({_HEADINGS['id']})\b ?:?|[<>#\"]", " ", text)
    parts = (" ".join(part.strip(" .!:-").split()) for part in split_names(text))
    return ", ".join(part for part in takewhile(lambda part: not _CREDIT.search(part), parts) if part)


def _bare_names(text: str) -> list[str]:
    """Returns a line if it is shaped like names, or such pieces of a title, as in "Homework 3 - Mira Okafor"."""
    text = re.sub(r"\([a-z]+ [^()]*\)", "", text)  # A remark, such as "(thanks to Ben Ito)".
    pieces = re.split(r" [-–—|] |: | [Bb]y |[()]", text)
    has_own_heading = re.match(r"[^\d:]*:", text)  # As in "Topic: Monte Carlo", unlike "Lab 3: Mira Okafor".
    if _CREDIT.search(text) or has_own_heading or (len(pieces) > 1 and len(pieces[0].split()) > 6):
        return []
    lines = [line for line in map(_marked_names, pieces) if _FULL_NAME.search(line)]
    lines = [line for line in lines if text.islower() or not re.search(r" [a-z]+$", line)]  # Else it is a sentence.
    return [line for line in lines if all(map(_has_shape_of_name, split_names(line)))]


def _fields(line: str) -> Iterator[tuple[Role | None, str]]:
    """Splits "Name: A  ID: 1" before each heading, and yields each heading's role, if any, with the text after it."""
    headings = re.finditer(rf"(?i)\b(?:{'|'.join(_HEADINGS.values())}) ?:", line)
    starts = [0, *(each.start() for each in headings if re.search(r":|([,|–—]| -) ?$", line[: each.start()]))]
    for start, end in zip(starts, [*starts[1:], len(line)], strict=True):
        if text := line[start:end].strip(" ,;|-–—"):
            yield _split_heading(text)


def _split_heading(text: str) -> tuple[Role | None, str]:
    if not re.search(r":.*\d", text) and (role := _role_of(text)):
        return role, ""
    heading, *rest = re.split(r":| [-–—=] |(?<=\)) ", text, maxsplit=1)
    if rest and (role := _role_of(heading)):
        is_team_name = re.fullmatch(r"(?i)(team|group) ?#?\d*\W+[a-z]+", text)  # As in "Team: Teal".
        return "other" if is_team_name else role, rest[0].strip(" :")
    # Only a phrase can do without the colon: "Group Photos" and "Name Mangling" are titles.
    phrase = re.match(r"(?i)(.*?\b(?:by|with|is|was|are|were)) (.+)", text)
    is_doubtful = phrase and phrase[2].islower()  # "by hand", "worked with pygame"
    if phrase and (role := _role_of(phrase[1])) and (not is_doubtful or _likely_names(phrase[2], is_marked=False)):
        return role, phrase[2]
    is_unknown_heading = text.endswith(":") and len(text.split()) < 4
    heads_credits = _CREDIT.search(text) and re.search(r"(?i)(:|\b(thanks|you|help|asked|to|from|by))$", text)
    return ("other", "") if is_unknown_heading or heads_credits else (None, text)


def _role_of(heading: str) -> Role | None:
    heading = " ".join(re.sub(rf"{_ASIDE}|[#\d.:]", "", heading).split())
    return next((role for role, words in _HEADINGS.items() if re.fullmatch(words, heading, re.IGNORECASE)), None)


def _code_lines(source: str) -> Iterator[str]:
    """Yields the comments and docstrings above the code, imports aside, and then variables such as nbgrader's NAME."""
    top = re.match(r"""(?:\s+|(?:[#%!]|import |from ).*|(\"\"\"|''')[\s\S]*?(?:\1|\Z))*+""", source)
    for line in re.sub(r"\"\"\"|'''", "", top[0] if top else "").splitlines():
        yield "" if re.match(r"\s*(import |from |[%!])", line) else line.strip().lstrip("# ").removeprefix("@title")
    for variable, value in _VARIABLE.findall(source):
        for _, text in re.findall(r"""(["'])(.*?)\1""", value.partition(" #")[0]):
            yield f"{variable.replace('_', ' ')}: {text}"


def _markdown_lines(source: str) -> Iterator[str]:
    """Yields lines without code, tags or links. A table's cells become lines such as "Name: Mira Okafor"."""
    source = re.sub(r"(?i)<br ?/?>(?!\s*$)\n?|</(p|li|h\d|div)>", "\n", re.sub(r"(?s)```.*?(```|$)", "", source))
    columns: list[str] = []
    for line in source.splitlines():
        line = re.sub(r"</?[A-Za-z]\w*( [^<>]*)?/?>", "", line[:500])
        line = html.unescape(re.sub(r"(?<!!)\[([^\[\]]*)\]\([^()]*\)", r"\1", line))
        row = [_plain(text).strip(":-") for text in line.strip().strip("|").split("|")]
        if len(row) < 2 or not (columns or line.lstrip().startswith("|") or all(map(_role_of, row))):
            columns = []
            yield line
        elif len(row) == 2 and _role_of(row[0]) and not _role_of(row[1]) and (columns or " " in row[1]):
            yield ": ".join(row)  # The headings run down the side.
        elif not columns:
            columns = row
        elif all(_role_of(column) or column.lower() in ("", "no", "no.", "role") for column in columns):  # Else data.
            cells = sorted(zip(columns, row, strict=False), key=lambda cell: _role_of(cell[0]) == "id")
            yield from (f"{column}: {text}" for column, text in cells if _role_of(column) and text)


def _plain(line: str) -> str:
    line = " ".join(unicodedata.normalize("NFKC", line[:300]).replace("’", "'").split())
    line = re.sub(r"[*`]|(?<![^\W_])_+|_+(?![^\W_])", "", _BULLET.sub("", line))
    return printable(line).strip(' #>-="\\@')
