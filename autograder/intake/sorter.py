"""Sorts a download's files into submissions, whatever made the download."""

from collections.abc import Container
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import UserError
from autograder.intake.entries import DownloadedFile, by_part, is_zip, list_entries
from autograder.intake.folders import FolderReader, is_work, label_of, stamps_in
from autograder.intake.link_lists import fetch_links, listed_links
from autograder.intake.nbgrader_layout import nbgrader_submissions
from autograder.intake.own_folder import own_submission
from autograder.intake.rosters import is_roster, loose_table
from autograder.intake.submissions import Submission, stamped_submissions
from autograder.platforms.base import plain_origin


def collect(paths: list[Path], assignment: str, out: Path, reader: FolderReader | None = None) -> list[Submission]:
    """Returns one submission for each attempt in the downloads. Whose each is gets decided later, in gradebook/."""
    sorter, downloads = Sorter(assignment, reader or FolderReader([assignment])), {}
    for path in paths:
        downloads[path.resolve()] = list_entries(path, leave_out=out)
        if not downloads[path.resolve()]:
            raise UserError(f"{path} holds no files to grade.")
    submissions = sorter.sort_all(downloads)
    # Whether each loose table has links. The rest is sorted anew without them, since they hide a download's layout.
    if tables := {table: bool(each.kept) for each in submissions if (table := loose_table(each))}:
        others = sorter.sort_all(downloads, without=tables)
        rosters = [table for table, has_links in tables.items() if is_roster(table, has_links, others, sorter.reader)]
        submissions = sorter.sort_all(downloads, without=rosters)
        if not submissions:
            raise UserError(
                f"{paths[0]} holds a list of students, but no work and no links. Give a roster as --roster."
            )
    fetch_links(submissions, out / "received" / ".links" / assignment)
    return submissions


@dataclass
class Sorter:
    assignment: str
    reader: FolderReader

    def sort_all(
        self, downloads: dict[Path, list[DownloadedFile]], without: Container[DownloadedFile] = ()
    ) -> list[Submission]:
        return [
            replace(submission, download=path)
            for path, entries in downloads.items()
            if (wanted := [entry for entry in entries if entry not in without])
            for submission in self._sort(path, wanted)
        ]

    def _sort(self, path: Path, entries: list[DownloadedFile]) -> list[Submission]:
        if own := own_submission(path, entries, self.reader):
            return [own]
        is_repository = (path / ".git").exists() and not any(path.glob("*/.git"))
        if is_repository and len({entry.parts[0] for entry in entries if is_work(entry)}) < 2:
            return [Submission(plain_origin(path.name), entries)]
        return self._container(entries, 0, path.name, is_zip(path.name))

    def _container(self, entries: list[DownloadedFile], depth: int, name: str, is_archive: bool) -> list[Submission]:
        """Returns the submissions in one folder or zip, `depth` steps down, which may hold any number of students."""
        if collected := [
            entry for entry in entries if entry.parts[depth] == "submitted" and len(entry.parts) > depth + 3
        ]:
            return self._container(collected, depth + 1, "submitted", False)
        stamps = stamps_in(entries, depth)
        others = [
            e for e in entries if e.parts[depth] not in stamps and not (stamps and e.parts[depth] == "index.html")
        ]
        found = stamped_submissions([entry for entry in entries if entry.parts[depth] in stamps], stamps, depth)
        groups = by_part(others, depth)
        if is_archive and not stamps and len(groups) == 1 and _is_folder(others, depth):
            # Zipping a folder wraps everything in that folder's name.
            return self._unwrapped(others, depth + 1)
        return found + (nbgrader_submissions(others, depth, self.assignment, name) or self._plain(groups, depth, name))

    def _unwrapped(self, entries: list[DownloadedFile], depth: int) -> list[Submission]:
        name = entries[0].parts[depth - 1]
        inner = self._container(entries, depth, name, True)
        is_lone = len(by_part(entries, depth)) == 1 and len(inner) == 1 and not _is_folder(entries, depth)
        if is_lone and not inner[0].origin.platform and not inner[0].link and self.reader.vocabulary.own_words(name):
            return [replace(inner[0], origin=plain_origin(label_of(name)))]
        return inner

    def _plain(self, groups: dict[str, list[DownloadedFile]], depth: int, container: str) -> list[Submission]:
        submissions = []
        for name, files in groups.items():
            place = "/".join(files[0].parts[: depth + 1])
            if not _is_folder(files, depth):
                listed = [replace(each, place=f"{place}: {each.origin.student}") for each in listed_links(files[0])]
                submissions += listed or [Submission(plain_origin(label_of(name)), files, place=place)]
            elif section := self._section(files, depth + 1, name, is_alone=len(groups) == 1):
                submissions += section
            else:
                submissions.append(
                    Submission(plain_origin(label_of(name) if is_zip(name) else name), files, place=place)
                )
        return _with_distinct_labels(self._with_notebooks_together(submissions, depth, container), depth)

    def _section(self, files: list[DownloadedFile], depth: int, name: str, is_alone: bool) -> list[Submission]:
        """Returns the submissions in a folder that holds several students, or none if it is one student's."""
        if self.reader.holds_several_students(files, depth, is_alone):
            # One student's folder may look like a submitted/ that lacks the assignment, and must not stop the rest.
            with nullcontext() if is_alone else suppress(UserError):
                return self._container(files, depth, name, is_zip(name))
        return []

    def _with_notebooks_together(self, submissions: list[Submission], depth: int, container: str) -> list[Submission]:
        """Where an assignment has several notebooks, ana_part1.ipynb and ana_part2.ipynb are one submission."""
        together: dict[str, Submission] = {}
        others = []
        for submission in submissions:
            label = self.reader.without_notebook_name(submission.origin.student)
            if label is None or submission.link or submission.origin.platform or _is_folder(submission.files, depth):
                others.append(submission)
                continue
            place = "/".join([*submission.files[0].parts[:depth], label])
            merged = together.setdefault(label, Submission(plain_origin(label or label_of(container)), [], place=place))
            merged.files += submission.files
        if list(together) == [""]:  # It is one student's folder, so the rest is their data.
            together[""].files += [
                entry for other in others for entry in other.files if not entry.name.endswith(".ipynb")
            ]
            others = [other for other in others if any(entry.name.endswith(".ipynb") for entry in other.files)]
        return [*together.values(), *others]


def _is_folder(entries: list[DownloadedFile], depth: int) -> bool:
    return bool(entries) and all(len(entry.parts) > depth + 1 for entry in entries)


def _with_distinct_labels(submissions: list[Submission], depth: int) -> list[Submission]:
    """Numbers the ids of files that differ only in case, punctuation or extension, such as cy.py and cy.ipynb."""
    origins = [each.origin for each in submissions if not each.origin.platform and each.place.count("/") == depth]
    wanted = {origin.student.casefold() for origin in origins}
    taken: set[str] = set()
    for origin in origins:
        base, number = origin.student, 1
        while origin.student.casefold() in taken or (number > 1 and origin.student.casefold() in wanted):
            number += 1
            origin.student = f"{base}-{number}"
        if number > 1:
            origin.notes.append(f"Another submission is also called {base}, so this one is listed as {origin.student}.")
        taken.add(origin.student.casefold())
    return submissions
