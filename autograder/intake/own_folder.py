"""Recognises one student's own folder, given as the download: lena, which holds hw/, or lena/hw itself."""

import re
from pathlib import Path

from autograder.files import printable
from autograder.intake.entries import DownloadedFile, by_part, text_of
from autograder.intake.folders import FolderReader, is_work, label_of, stamps_in
from autograder.intake.nbgrader_layout import is_collected, submission_in
from autograder.intake.submissions import Submission
from autograder.platforms.base import plain_origin


def own_submission(path: Path, entries: list[DownloadedFile], reader: FolderReader) -> Submission | None:
    """Returns the one submission in a student's own folder, or None if the folder may hold anybody else's work."""
    if not path.is_dir() or stamps_in(entries, 0):
        return None
    depth = 0 if reader.is_assignments_name(path.name) else 1
    student = printable(path.name if depth else path.parent.name)
    files = _assignments_folder(entries, reader) if depth else entries
    if not any(map(is_work, files)):
        return None
    is_own = is_collected(files, depth) or (reader.may_be_a_student(student) and _is_one_copy(files, depth, reader))
    return submission_in(plain_origin(student), files, depth) if is_own else None


def _assignments_folder(entries: list[DownloadedFile], reader: FolderReader) -> list[DownloadedFile]:
    """Returns the files in the folder named for the assignment, if the only work beside it is other assignments."""
    children = {name: files for name, files in by_part(entries, 0).items() if any(map(is_work, files))}
    ours = [name for name in children if reader.is_assignments_name(name)]
    if len(ours) != 1 or any(len(entry.parts) == 1 for files in children.values() for entry in files):
        return []
    files, others = children.pop(ours[0]), {id.casefold() for id in reader.other_assignments}
    return files if is_collected(files, 1) or {name.casefold() for name in children} <= others else []


def _is_one_copy(files: list[DownloadedFile], depth: int, reader: FolderReader) -> bool:
    """Whether the work is one copy of the assignment, under names that say nothing, with the modules it imports."""
    work = [entry for entry in files if is_work(entry)]
    main = [entry for entry in work if entry.name.lower().endswith(".ipynb")] or work
    if len(main) > max(len(reader.notebooks), 1) or stamps_in(files, depth):
        return False
    if any(reader.vocabulary.own_words(label_of(part)) for entry in main for part in entry.parts[depth:]):
        return False
    text = "".join(map(text_of, main))
    modules = {label_of(entry.parts[depth]) for entry in work if entry not in main}
    return all(re.search(rf"\b(import|from) {re.escape(module)}\b", text) for module in modules)
