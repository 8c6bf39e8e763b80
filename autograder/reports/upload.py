"""The files that a learning platform takes back: its gradebook export with one column filled in, and the feedback."""

import io
import re
import zipfile
from dataclasses import dataclass

from autograder.errors import OptionError, UserError
from autograder.gradebook.attempts import History
from autograder.gradebook.book import Book
from autograder.gradebook.events import Owner
from autograder.gradebook.grades import Grade
from autograder.gradebook.record import value_of
from autograder.platforms import all_platforms, platform_of
from autograder.platforms.base import Platform, safe_id
from autograder.platforms.people import NUMBER, Roster
from autograder.reports.pages import number
from autograder.sheets import Sheet
from autograder.text import counted
from autograder.words import tokens

_NUMBERING = re.compile(
    r"( ((hw|homework|lab|assignment|week|project|ps|unit|a"
    r"|aufgabe|blatt|devoir|tarea|tarefa|trabalho|compito|opdracht|uppgift|inlamningsuppgift)\d*|\d+))*"
)
_EXCUSED = {"ex", "excused", "exempt", "n/a"}


@dataclass
class Upload:
    """A file for the platform, what went into it, and what to tell the instructor."""

    content: bytes
    summary: str
    notes: list[str]


@dataclass
class GradeColumn:
    """The column to fill, and what it is out of if that is known."""

    sheet: Sheet
    roster: Roster
    index: int
    out_of: float | None

    @property
    def heading(self) -> str:
        return self.sheet.cell(self.roster.header, self.index)


def find_column(sheet: Sheet, roster: Roster, title: str, wanted: str | None, out_of: float | None) -> GradeColumn:
    """Returns the column for the assignment with this `title`. `wanted` and `out_of` are the instructor's options."""
    if not sheet.encoding:
        raise UserError(
            f"{sheet.name} is an Excel workbook. Export the gradebook as CSV, which the platforms take back."
        )
    headings = sheet.rows[roster.header] if roster.header >= 0 else []
    index = platform_of(roster).grade_column(sheet, roster) if wanted is None else None
    index = _titled_column(sheet, headings, title, wanted) if index is None else index
    maxima = (platform.maximum(sheet, roster, index) for platform in all_platforms())
    stated = next((float(text.replace(",", ".")) for text in maxima if NUMBER.fullmatch(text)), None)
    column = GradeColumn(sheet, roster, index, out_of or stated)
    if out_of and stated and out_of != stated:
        raise OptionError(f"{sheet.name} says that '{column.heading}' is out of {number(stated)}. Leave out", "out-of")
    for platform in all_platforms():
        if not column.out_of and (advice := platform.maximum_to_ask_for(headings, column.heading)):
            raise OptionError(
                f"{sheet.name} does not say what '{column.heading}' is out of. Add", "out-of", f" {advice}"
            )
    return column


def _titled_column(sheet: Sheet, headings: list[str], title: str, wanted: str | None) -> int:
    suffix = "|".join(platform.heading_suffix for platform in all_platforms() if platform.heading_suffix)
    names = [_words(re.sub(rf"(?i)\s*({suffix})$", "", heading)) for heading in headings]
    target = _words(wanted or title)
    found = [n for n, heading in enumerate(headings) if heading == wanted]
    found = found or [n for n, name in enumerate(names) if name == target]
    # "HW 2: Sorting" will do for Sorting. "Sorting quiz" is something else.
    found = found or [
        n for n, name in enumerate(names) if name.endswith(target) and _NUMBERING.fullmatch(name.removesuffix(target))
    ]
    if len(found) == 1:
        return found[0]
    listed = ", ".join(f"'{headings[n]}'" for n in found or range(len(headings)))
    problem = "several columns for" if found else "no column for"
    before = f"{sheet.name} has {problem} '{wanted or title}'. Name one with"
    raise OptionError(before, "column", f": {listed or 'it has no headings'}.")


def _words(text: str) -> str:
    return f" {' '.join(tokens(text.replace('&', ' and ')))} "


def fill_column(column: GradeColumn, grades: dict[int, Grade], excused_rows: list[int]) -> Upload:
    """Returns the export with `grades`, which are by row, filled in. Every other byte stays as it is."""
    sheet, out_of, platform = column.sheet, column.out_of, platform_of(column.roster)
    notes = [
        f"The column is out of {number(out_of)} and the assignment out of {number(most)}, so the scores were scaled."
        for most in {grade.max_score for grade in grades.values()}
        if out_of and most and out_of != most
    ]
    decimals = [cell for row in sheet.rows for cell in row if NUMBER.fullmatch(cell) and not cell.isdigit()]
    has_comma = "," in decimals[0] if decimals else sheet.delimiter == ";"
    values = {}
    for person in column.roster.people:
        grade, cell = grades.get(person.row), sheet.cell(person.row, column.index)
        is_excused = person.row in excused_rows or (grade and grade.excused)
        if is_excused and platform.excused_cell:
            values[person.row] = platform.excused_cell
        elif is_excused:
            notes.append(f"{person.label} is excused, so their cell is as it was. Excuse them on the platform too.")
        elif grade and cell.casefold() in _EXCUSED:
            notes.append(f"{person.label} keeps '{cell}'.")
        elif grade and grade.status != "unreadable":
            score = grade.score * (out_of / grade.max_score if out_of and grade.max_score else 1)
            if platform.skips_extra_credit and out_of and score > out_of:
                score, reason = out_of, f"{platform.title} skips a grade above the maximum"
                notes.append(f"{person.label} is capped at {number(out_of)}, since {reason}.")
            values[person.row] = number(score).replace(".", "," if has_comma else ".")
    summary = f"{len(values)} of {len(column.roster.people)} cells filled in '{column.heading}'"
    return Upload(sheet.with_column(column.index, values), summary, notes)


def pack_feedback(book: Book, grades: list[Grade]) -> Upload:
    """Returns a zip of everybody's feedback, under the names that their platform takes back."""
    files, without, reassigned = dict[str, bytes](), [], []
    for grade in grades:
        history = book.histories[grade.student]
        if _is_under_another_name(book, history):
            reassigned.append(grade.label)
            continue
        platform = platform_of(history.counted.origin)
        own = (_notebooks if platform.takes_notebooks else _pages)(book, grade, platform)
        files |= own
        if not own or (platform.needs_upload_prefix and not history.origin.upload_prefix):
            without.append(grade.label)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name.replace("\\", "_"), content)
    folder = book.folder.layout.folder("feedback", book.folder.id, "STUDENT")
    reasons = {
        "the platform has no notebook of theirs to return it under": without,
        "their work came under another name, and the feedback could go to somebody else": reassigned,
    }
    notes = [
        f"These get nothing from the upload, since {reason}: {'; '.join(labels)}. Send them their pages from {folder}."
        for reason, labels in reasons.items()
        if labels
    ]
    return Upload(data.getvalue(), counted(len(files), "feedback page"), notes)


def _is_under_another_name(book: Book, history: History) -> bool:
    """Whether the work that counts was given to this student, but came under a name that may be somebody else's."""
    if history.origin.teammate_of:
        return False  # A teammate's page bears their own name, and no platform's.
    received = book.attempts[history.counted.id].origin
    if book.directory and history.person:
        fitting = book.directory.group_of(received) or book.directory.find(received)
        is_named_for_sender = received.platform or (fitting and history.student == received.student)
        return bool(is_named_for_sender) and history.person not in fitting
    sender = next(name for name, attempts in history.senders.items() if history.counted in attempts)
    events = [event for attempt in history.senders[sender] for event in book.record.on_attempt(attempt)]
    owner = value_of(events, Owner) or book.record.aliases.get(sender) or sender
    ids = {safe_id(name).casefold() for name in (received.student, sender, owner)}
    return bool(received.platform) and len(ids) > 1


def _pages(book: Book, grade: Grade, platform: Platform) -> dict[str, bytes]:
    origin, files = book.histories[grade.student].origin, {}
    for notebook in book.assignment.notebooks:
        page = book.folder.file("feedback", grade.student, f"{notebook.name}.html")
        files[platform.feedback_name(origin, notebook.name, grade.source)] = page.read_bytes()
    return files


def _notebooks(book: Book, grade: Grade, platform: Platform) -> dict[str, bytes]:
    submission = book.submission(grade.student)
    if grade.teammate_of or submission.result is None:
        return {}
    graded = submission.result.files or {book.assignment.notebooks[0].name: submission.result.source}
    names = {notebook: platform.feedback_name(submission.origin, notebook, file) for notebook, file in graded.items()}
    return {
        name: (book.folder.returned(grade.student) / f"{notebook.name}.ipynb").read_bytes()
        for notebook in book.assignment.notebooks
        if (name := names.get(notebook.name))
    }
