"""Keeps what a download holds: its files in received/, and each attempt in the journal."""

import os
from collections.abc import Iterable
from dataclasses import replace

from autograder.course.assignment import Assignment
from autograder.errors import Unreadable
from autograder.gradebook.attempts import Attempt, content_of
from autograder.gradebook.folder import OutputFolder, content_hash
from autograder.grading.files import Files, read_documents, should_hold_work
from autograder.intake.entries import DownloadedFile
from autograder.intake.folders import FolderReader
from autograder.intake.submissions import Submission
from autograder.notebooks.generated import own_part
from autograder.notebooks.regions import is_unchanged
from autograder.platforms import platform_of
from autograder.platforms.base import Origin, plain_origin
from autograder.platforms.people import Roster
from autograder.roster.matcher import Directory
from autograder.roster.names import Names, name_keys, read_names

_FIRST_CELLS, _MOST_FILES = 20, 4


def receive(submissions: list[Submission], folder: OutputFolder, assignment: Assignment, roster: Roster | None) -> None:
    """Stores the submissions' files, and adds the new attempts to the journal. A worksheet as `roster` dates them."""
    known = {attempt.id: attempt for attempt in folder.journal.attempts()}
    latest_at = {attempt.path: attempt for attempt in sorted(known.values(), key=lambda attempt: attempt.downloaded)}
    dated = [each for each in known.values() if each.origin.submitted_at]
    timed = {(each.origin.student, each.content): each.origin.submitted_at for each in dated}
    people = roster.people if roster else []
    times = {person.platform_id: person.hand_in.submitted_at for person in people if person.hand_in}
    changed = []
    for submission in submissions:
        attempt = _keep(submission, folder)
        if platform_of(origin := attempt.origin).has_worksheet:
            origin.submitted_at = timed.get((origin.student, attempt.content)) or times.get("".join(origin.ids), "")
        earlier, there = known.get(attempt.id), latest_at.get(attempt.path)
        if earlier and there and there.id == earlier.id:
            attempt.downloaded = earlier.downloaded
        elif there:  # It has taken another file's place, so it is the newer one whatever its date.
            attempt.downloaded = max(attempt.downloaded, there.downloaded + 1)
        attempt.names = earlier.names if earlier else names_in(folder.contents(attempt.files), assignment)
        if attempt != earlier:
            changed.append(attempt)
    folder.journal.add_attempts(changed)


def not_yet_received(submissions: list[Submission], attempts: Iterable[Attempt]) -> list[str]:
    """Returns the students whose folder in submitted/ has other files or another time than when it was last read."""
    collected = [each for each in attempts if platform_of(each.origin).overwrites_attempts]
    last = {each.origin.student: each for each in sorted(collected, key=lambda attempt: attempt.downloaded)}

    def is_received(new: Submission) -> bool:
        if (old := last.get(new.origin.student)) is None or old.origin.submitted_at != new.origin.submitted_at:
            return False
        return sorted(map(content_of, old.files)) == sorted(map(_content_of_entry, new.files))

    return [each.origin.student for each in submissions if not is_received(each)]


def _content_of_entry(entry: DownloadedFile) -> str:
    """Returns what `content_of` would, once the file is stored."""
    try:
        return content_hash(entry.read())
    except Unreadable as problem:
        return str(problem)


def _keep(submission: Submission, folder: OutputFolder) -> Attempt:
    files, exchange_files, _ = (
        [folder.keep(submission.origin.student, entry) for entry in entries]
        for entries in (submission.files, submission.exchange_files, submission.kept)
    )
    download = submission.download
    # A folder's own date changes whenever somebody else's file is added to it.
    on_disk = [path for entry in submission.files if os.path.isfile(path := download / entry.name)] or [download]
    date = max(path.stat().st_mtime_ns for path in on_disk)
    return Attempt(submission.origin, files, exchange_files, Names(), download.as_posix(), submission.place, date)


def names_in(files: Files, assignment: Assignment) -> Names:
    """The names at the top of the first of these files that has any."""
    given = [cell for notebook in assignment.notebooks for cell in notebook.cells[:_FIRST_CELLS]]
    likely = sorted(filter(should_hold_work, files), key=lambda name: ".ipynb" not in name) or list(files)
    unconfirmed = Names()  # Lines that only a roster could show to be names.
    for name in likely[:_MOST_FILES]:
        for document in read_documents({name: files[name]})[0].values():
            cells = [replace(cell, source=own_part(cell.source)) for cell in document[:_FIRST_CELLS]]
            own = [cell for cell in cells if cell.source and not any(is_unchanged(each, cell.source) for each in given)]
            names = read_names(own)
            if names.given or names.possible:
                return names
            unconfirmed = unconfirmed if unconfirmed.candidates else names
    return unconfirmed


def folder_reader(assignment: Assignment, roster: Roster | None) -> FolderReader:
    reader = FolderReader([assignment.id, assignment.spec.title], [notebook.name for notebook in assignment.notebooks])
    directory = Directory(roster, reader.vocabulary) if roster else None

    def authors(entry: DownloadedFile) -> set[str]:
        try:
            return name_keys(names_in({entry.name: entry.read()}, assignment).authors)
        except Unreadable:
            return set()

    def person(label: str) -> int | None:
        found = directory.find(plain_origin(label)) if directory else []
        return found[0].row if len(found) == 1 else None

    def count_listed(table: Roster, origins: list[Origin]) -> int:
        return sum(map(bool, map(Directory(table, reader.vocabulary).find, origins)))

    others = [folder.name for folder in assignment.folder.parent.iterdir() if folder != assignment.folder]
    return replace(
        reader, authors=authors, person=person, count_listed=count_listed, roster=roster, other_assignments=others
    )
