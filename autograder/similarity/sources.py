"""Reads the code to compare: what students wrote, what they were given, and earlier work."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from textwrap import dedent

from autograder.course.assignment import Assignment
from autograder.errors import CourseError, Unreadable
from autograder.files import MAX_FILE_BYTES, decode_text, printable
from autograder.gradebook.book import Book
from autograder.gradebook.events import Verb
from autograder.gradebook.submissions import StoredSubmission
from autograder.notebooks.documents import read_document
from autograder.notebooks.generated import without_generated
from autograder.roster.names import name_keys
from autograder.similarity.fingerprints import Block, blocks_in

_MOST_NAMES = 20
_FENCED = re.compile(r"(?ms)^[ \t]*```.*?\n(.*?)^[ \t]*```")


def blocks_at(paths: list[str]) -> list[Block]:
    """Returns the code in these notebooks and scripts. A file that cannot be read has none."""
    blocks = []
    for path in map(Path, paths):
        with suppress(Unreadable, OSError):
            cells = read_document(path.name, path.read_bytes()) if path.stat().st_size <= MAX_FILE_BYTES else []
            code = [without_generated(cell.source) for cell in cells if cell.kind == "code"]
            blocks += [block for source in code for block in blocks_in(source)]
    return blocks


def given_code(assignment: Assignment) -> list[str]:
    """Returns the released cells, the tests, the course's modules, and any code in the text or in comments."""
    cells = [cell for notebook in assignment.notebooks for cell in notebook.cells]
    code = [cell.released for cell in cells if cell.kind == "code"] + [cell.source for cell in cells if cell.is_test]
    code += [re.sub(r"(?m)^([ \t]*)# ?", r"\1", source) for source in code]
    code += [dedent(each) for cell in cells if cell.kind != "code" for each in _FENCED.findall(cell.released)]
    modules = assignment.format.released_data(assignment)
    return code + [decode_text(content) for name, content in modules.items() if name.endswith(".py")]


def graded_files(submission: StoredSubmission, book: Book) -> list[str]:
    """Returns where the output folder has the files that were graded, and the modules beside them."""
    result = submission.result
    graded = {result.source, *result.files.values()} if result else set()
    copies = [each.copy for each in submission.files if each.name in graded or each.name.endswith(".py")]
    return [os.path.join(book.folder.root, copy) for copy in copies if copy]


def teams_in(book: Book) -> dict[str, str]:
    """Returns one id for each student's team. Its members name each other, are confirmed, or may be one student."""
    linked = [
        {student, *(each.student for each in history.teams if history in each.teams)}
        | {each.student for each in book.record.confirmed_teams(history)}
        | {each.value for doubt in history.doubts for each in doubt.choices if each.verb is Verb.IS}
        for student, history in book.histories.items()
    ]
    if not book.roster:  # Then a team is those whose notebooks give the same names, and enough of them.
        names = {student: name_keys(history.counted.names.given) for student, history in book.histories.items()}
        naming: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for student, keys in names.items():
            for two in combinations(sorted(keys)[:_MOST_NAMES], 2):
                naming[two].add(student)
        linked += [team for team in naming.values() if len(team) <= len(set.intersection(*(names[id] for id in team)))]
    teams = {student: {student} for student in book.histories}
    for link in linked:
        joined = set[str]().union(*(teams[each] for each in link if each in teams))
        teams |= dict.fromkeys(joined, joined)
    return {student: min(team) for student, team in teams.items()}


def earlier_files(book: Book) -> dict[str, Path]:
    """Returns the notebooks and scripts that `compare_with` names, each by its path as course.toml spells it."""
    root, found = book.course.root, dict[str, Path]()
    for name in book.course.entry(book.assignment.id).compare_with:
        top = Path(os.path.realpath(root / os.path.expanduser(name)))
        start = f"{root / 'course.toml'}: compare_with names {top}, which"
        if not os.path.exists(top):
            raise CourseError(f"{start} does not exist.")
        if any(each.is_relative_to(top) for each in (book.folder.root, book.folder.layout.folder("submitted", "."))):
            raise CourseError(f"{start} holds this class's own work. Name a folder with only other work in it.")
        if top.is_relative_to(book.assignment.folder.resolve()):
            raise CourseError(f"{start} is in the assignment's folder, from where it could reach students.")
        paths = [each for each in [top, *sorted(top.rglob("*"))] if each.suffix.lower() in (".ipynb", ".py")]
        inside = [each.relative_to(top) for each in paths if os.path.isfile(each)]
        shown = [each for each in inside if not any(part.startswith(".") for part in each.parts)]
        if not shown:
            raise CourseError(f"{start} has no .ipynb or .py file that can be read. If it is a zip, unpack it.")
        found |= {printable(Path(name, each).as_posix()): top / each for each in shown}
    return found
