"""The names that students write at the top of a notebook.

They are evidence of whose work a file is, so a line in doubt gives nothing.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from autograder.files import printable
from autograder.notebooks.cells import Cell

MAX_TEAM = 3
_CELLS_WITH_HEADINGS = 12
_CELLS_WITH_BARE_NAMES = 3

# "other" is for people who are not on the team, and "bare" for names under no heading.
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
_ANY_HEADING = "|".join(_HEADINGS.values())
_ASIDE = r"\([^()]*\)|\[[^\[\]]*\]"
_ID = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?<![\w./-])(?:[A-Za-z]{0,3}\d{5,}\w*|[A-Za-z]{1,3}\d{4})(?![\w/-])")
_LOGIN = re.compile(r"[A-Za-z]{2,12}\d{1,4}[a-z]?")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’.-][^\W\d_]+)*\.?")
_BULLET = re.compile(r"^[\s#>]*(?:[-+*•](?=\s|$)|\d{1,2}[.)])\s*")
_SEPARATOR = re.compile(r"[,;&/+|、，]| [-–—] |(?<![\w-])and(?![\w-])", re.IGNORECASE)
# Lower-case `name` is left out, since exercises use it.
_VARIABLE = re.compile(
    r"^(NAMES?|AUTHORS?|STUDENTS?|TEAM|PARTNERS?|__authors?__"
    r"|(?i:(?:student|partner)_(?:names?|id)\d?|(?:team|group)_members))\s*(?:=|<-)\s*(\[[^\[\]]{0,500}\]|[\"'].*)",
    re.MULTILINE,
)

# One of these shows that a text is no name. Words that are also names, such as An, Do, He and To, are left out.
_NEVER_IN_A_NAME = """
    the of for with from by on at is are was were be been this that these it its we our you your me myself not
    none nobody one na tbd todo alone solo only here each all if or into using please write enter name names
    first last firstname lastname full student member members partner team group id doe prof professor dr instructor
    tutor section homework hw assignment lab project exercise problem question chatgpt github email python
"""
# These are what titles and comments are made of. Endings such as -s and -ing are taken off before looking.
_ORDINARY = """
    about add again algebra algorithm all analysis answer apply array ask attempt average basic begin below biology
    board break build bull calculate calculus call case cell challenge chapter chart check chemistry choose class
    classic clean code codebreaker coding cold college color colour column compare compute computer condition constant
    continue convert correct count course cow create credit cs data dataframe dataset date debug december deep default
    define department description dictionary digit display draft draw due economics end engineer enter error evaluate
    exact exam example exit explore extra fall feature february feedback figure file filter final find finish fit fix
    format friday function game generate get global goal going graph guess hand helper hint history hw idea implement
    import index initialize input install institute instruction intro introduction january keep lab length lesson
    letter libraries library line linear list load logic loop lose machine main make march mastermind match math
    matplotlib matrices matrix method midterm model module monday mount need network neural new next no note notebook
    november number numpy object october option other output overview package panda parameter part physics pick plan
    play player plot position practice prepare print process program programming quiz random read regression remove
    repeat report response result return review right round rule run same sample saturday save school science score
    script search secret section semester september set setup show simple simulation solution solve sort split spring
    start statistics step stop store string structure submission summary sunday table task test thank thursday time
    today total train try tuesday turn tutorial university until update use user valid validate value variable version
    visualize warm wednesday week word work wrong
"""
_NEVER_WORDS, _ORDINARY_WORDS = frozenset(_NEVER_IN_A_NAME.split()), frozenset(_ORDINARY.split())


@dataclass(frozen=True)
class _Found:
    role: Role
    names: str


def team_lines(cells: list[Cell]) -> list[str]:
    """The lines that a heading or the team cell marks as names. An id follows its name: "Mira Okafor s1001".

    Each line may hold one name or several; only a roster can tell "Okafor, Mira" from "Mira, Ben".
    """
    return _lines_with(cells, "author", "partner", "id")


def partner_lines(cells: list[Cell]) -> list[str]:
    """Those of `team_lines` that name somebody other than the writer, and so don't say whose file it is."""
    return _lines_with(cells, "partner")


def possible_names(cells: list[Cell]) -> list[str]:
    """Lines that look like names but that nothing marks as such. They need a roster to confirm them."""
    marked = team_lines(cells)
    return [line for line in _lines_with(cells, "bare") if line not in marked]


def split_names(line: str) -> list[str]:
    return [name for part in _SEPARATOR.split(line) if (name := part.strip())]


def _lines_with(cells: list[Cell], *roles: Role) -> list[str]:
    lines = []
    for place, cell in enumerate(cell for cell in cells if not cell.is_setup):
        if place >= _CELLS_WITH_HEADINGS and not _is_team_cell(cell):
            continue
        is_essay = cell.is_answer and cell.kind != "code"
        takes_bare_names = place < _CELLS_WITH_BARE_NAMES and not is_essay
        given = _read(replace(cell, source=cell.released))  # Such as the template's own author.
        for found in _read(cell):
            if found.role in roles and found not in given and (takes_bare_names or found.role != "bare"):
                lines.append(found.names)
    return list(dict.fromkeys(lines))


def _is_team_cell(cell: Cell) -> bool:
    return cell.id.endswith("-team")


# From a cell to lines of plain text.


def _code_lines(source: str) -> Iterator[str]:
    """The comments and docstrings above the code, imports aside, and then variables such as nbgrader's NAME."""
    quotes = ""
    for line in source.splitlines():
        line = line.strip()
        if not quotes and line.startswith(('"""', "'''")):
            quotes, line = line[:3], line[3:]
        if quotes:
            text, closing, _ = line.partition(quotes)
            quotes = "" if closing else quotes
            yield text
        elif line.startswith("#"):
            yield line.lstrip("# ").removeprefix("@title")
        elif not line or line.startswith(("import ", "from ", "%", "!")):
            yield ""
        else:
            break
    for variable, value in _VARIABLE.findall(source):
        for _, text in re.findall(r"""(["'])(.*?)\1""", value.partition(" #")[0]):
            yield f"{variable.replace('_', ' ')}: {text}"


def _markdown_lines(source: str) -> Iterator[str]:
    source = re.sub(r"(?s)```.*?(```|$)", "", source)
    source = re.sub(r"(?i)<br ?/?>(?!\s*$)\n?|</(p|li|h\d|div)>", "\n", source)
    columns: list[str] = []
    for line in source.splitlines():
        line = re.sub(r"</?[A-Za-z]\w*( [^<>]*)?/?>", "", line[:500])
        line = html.unescape(re.sub(r"(?<!!)\[([^\[\]]*)\]\([^()]*\)", r"\1", line))
        row = [_plain(text) for text in line.strip().strip("|").split("|")]
        if len(row) < 2 or not (columns or line.lstrip().startswith("|") or all(map(_role_of, row))):
            columns = []
            yield line
        elif not any(row):
            continue
        elif columns:
            yield from _table_row(columns, row)
        elif len(row) == 2 and _role_of(row[0]) and _names_in(row[1], strict=True) and not _role_of(row[1]):
            yield f"{row[0]}: {row[1]}"
        else:
            columns = row


def _table_row(columns: list[str], row: list[str]) -> Iterator[str]:
    if len(row) == 2 and _role_of(row[0]):  # The headings run down the side.
        yield f"{row[0]}: {row[1]}"
    elif all(_role_of(column) or column.lower() in ("", "no", "no.", "role") for column in columns):  # Else it is data.
        fields = [(column, text) for column, text in zip(columns, row, strict=False) if _role_of(column) and text]
        fields.sort(key=lambda field: _role_of(field[0]) == "id")
        yield from (f"{column}: {text}" for column, text in fields)


def _plain(line: str) -> str:
    line = " ".join(unicodedata.normalize("NFKC", line[:300]).replace("’", "'").split())
    line = re.sub(r"[*`]|(?<![^\W_])_+|_+(?![^\W_])", "", _BULLET.sub("", line))
    return printable(line).strip(' #>-="\\@')


# From lines to names.


def _read(cell: Cell) -> list[_Found]:
    """A heading counts for the rest of its line, and for the list below it."""
    source = cell.source[:10_000]
    is_code = cell.kind == "code"
    usual: Role = "author" if _is_team_cell(cell) else "bare"
    role, has_names, after_gap = usual, False, False
    found: list[_Found] = []
    for line in _code_lines(source) if is_code else _markdown_lines(source):
        if not _plain(line):
            after_gap = True
            continue
        is_item = bool(_BULLET.match(line))
        if has_names and after_gap and not is_item and (is_code or line.startswith("#") or role == "other"):
            role = usual
        for text in _fields(_plain(line)):
            heading, text = _split_heading(text)
            if heading == "id":
                _add_ids(found, text, role)
                continue
            is_listed = is_item or not has_names or usual == "author"
            names = _names_in(text, strict=not heading and (role == "bare" or not is_listed))
            if heading:
                role, has_names = heading, bool(text)
            elif not names and text:
                role = usual
                names = _names_in_title(text)
            if names:
                found.append(_Found(role, names))
                has_names = True
            if heading == "other" and text and not names:
                role = usual  # "Date: today" heads no list.
            elif heading not in (None, "other") and names and not is_item:
                role = usual  # "Name: Mira Okafor" says nothing of the next line.
        after_gap = False
    return found


def _fields(line: str) -> list[str]:
    """Cuts "Name: A  ID: 1  Date: today" before each heading."""
    starts = [
        match.start()
        for match in re.finditer(rf"(?i)\b(?:{_ANY_HEADING}) ?:", line)
        if ":" in line[: match.start()] or line[: match.start()].rstrip().endswith((",", "|", " -", "–", "—"))
    ]
    return [line[start:end].strip(" ,;|-–—") for start, end in zip([0, *starts], [*starts, len(line)], strict=True)]


def _role_of(heading: str) -> Role | None:
    heading = " ".join(re.sub(rf"{_ASIDE}|[#\d.:]", "", heading).split())
    return next((role for role, words in _HEADINGS.items() if re.fullmatch(words, heading, re.IGNORECASE)), None)


def _split_heading(text: str) -> tuple[Role | None, str]:
    """What a line's heading says of the rest of it. An unknown heading on a line of its own is "other"."""
    if not re.search(r":.*\d", text) and (role := _role_of(text)):
        return role, ""
    heading, *rest = re.split(r":| [-–—=] |(?<=\)) ", text, maxsplit=1)
    if rest and (role := _role_of(heading)):
        value = rest[0].strip(" :")
        if re.fullmatch(r"(?i)(team|group) ?#?\d*", heading.strip()) and value.isalpha() and value.isascii():
            return "other", value  # "Team: Teal" is what the team calls itself.
        return role, value
    # Only a phrase can do without the colon: "Group Photos" and "Name Mangling" are titles.
    phrase = re.match(r"(?i)(.*?\b(?:by|with|is|was|are|were)) (.+)", text)
    if phrase and (role := _role_of(phrase[1])):
        is_doubtful = phrase[1].lower() == "by" or phrase[2].islower()  # "by hand", "worked with pygame"
        if _names_in(phrase[2], strict=is_doubtful):
            return role, phrase[2]
    if text.endswith(":") and len(text.split()) < 4:
        return "other", ""
    return None, text


def _add_ids(found: list[_Found], text: str, role: Role) -> None:
    ids = [word for word in re.split(r"[\s,;&<>()#]+", text) if _ID.fullmatch(word) or _LOGIN.fullmatch(word)]
    if not ids or (role == "other" and found and found[-1].role == "other"):  # The instructor's address, say.
        return
    if found and found[-1].role != "bare" and len(split_names(found[-1].names)) == 1:
        found[-1] = _Found(found[-1].role, " ".join([found[-1].names, *ids]))
    else:
        found.append(_Found("id", ", ".join(ids)))


def _names_in_title(text: str) -> str:
    """The end of "Homework 3 - Mira Okafor" or "Bulls and Cows by Mira Okafor", or a name before such a title."""
    if re.search(r"(?i)\b(adapted|based|inspired|invented|taught|thanks|credits?|from|prof\w*|dr|instructor)\b", text):
        return ""
    if re.match(r"[^\d:]*:", text):  # "Topic: Monte Carlo" has a heading of its own, unlike "Lab 3: Mira Okafor".
        return ""
    pieces = re.split(r" [-–—|] |: | [Bb]y |[()]", text)
    if len(pieces) < 2 or _role_of(pieces[0]) == "other" or len(pieces[0].split()) > 6:
        return ""
    return ", ".join(filter(None, (_names_in(piece, strict=True) for piece in pieces if not piece.islower())))


def _names_in(text: str, strict: bool) -> str:
    """Just the names and ids in a text, or nothing. With `strict`, no heading vouches for it, so all of it must fit."""
    text = re.sub(r"\b\d{1,4}([/.-])\d\d?\1\d{1,4}\b", "", text)  # A date beside the name.
    text = re.sub(_ASIDE, lambda aside: f" {' '.join(_ids_in_aside(aside[0]))} ", text)
    if not strict:
        text = re.sub(r" (on|for) (this|the|all|parts?|problems?|questions?)\b.*", "", text)
    people: list[str] = []
    for part in split_names(text):
        ids = _ID.findall(part)
        rest = re.sub(rf"(?i)\b({_HEADINGS['id']})\b ?:?|[<>#\"]|(?<!\S)[-–—:](?!\S)", " ", _ID.sub(" ", part))
        words = rest.strip(" .!:").split()
        if not strict:
            ids += [word for word in words if _LOGIN.fullmatch(word) and not _is_ordinary(word.rstrip("0123456789"))]
            words = [word for word in words if word not in ids]
        if words and not _is_name(words, strict):
            if strict or not people:
                return ""
        else:
            people.append(" ".join(words + ids))  # An id after a comma stays apart: it may be another person's.
    names = ", ".join(filter(None, people))
    # One word could be anything, and one short id could be a course. Chinese and Korean names have no spaces.
    is_too_little = " " not in names and not re.search(r"@|\d{5}|^[\u3400-\ud7a3]{2,4}$", names)
    return "" if strict and is_too_little else names


def _ids_in_aside(aside: str) -> list[str]:
    return _ID.findall(aside) or [word for word in [aside[1:-1]] if _LOGIN.fullmatch(word) and word.islower()]


def _is_name(words: list[str], strict: bool) -> bool:
    # Vowel signs, as in Devanagari, don't count as letters.
    letters = ["".join(c for c in word if not unicodedata.category(c).startswith("M")) for word in words]
    if len(words) > (5 if strict else 7) or not all(map(_NAME_WORD.fullmatch, letters)):
        return False
    if words[0] in ("I", "i", "TA") or max(map(len, words)) < 2:  # Later on, these are an initial and a surname.
        return False
    if any(word.lower().rstrip(".") in _NEVER_WORDS for word in words):
        return False
    if not strict:
        return not all(map(_is_ordinary, words))  # Ana Bull is a name, if a heading says so.
    is_sentence = words[0].istitle() and words[-1].islower()
    is_file = any(re.search(r"\.[a-z]{2}", word) for word in words)
    return not (is_sentence or is_file or any(map(_is_ordinary, words)))


def _is_ordinary(word: str) -> bool:
    word = word.lower().rstrip(".")
    stems = {word.removesuffix(ending) for ending in ("", "s", "es", "d", "ed", "er", "ing")}
    stems.add(re.sub(r"(ing|ion|or)$", "e", word))
    return word.endswith(("tion", "tions", "ology")) or not stems.isdisjoint(_ORDINARY_WORDS)
