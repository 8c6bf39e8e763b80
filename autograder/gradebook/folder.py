"""The output folder: an nbgrader course directory, with our own files beside it."""

import hashlib
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from pydantic import TypeAdapter, ValidationError

from autograder.course.assignment import Assignment, Generated
from autograder.course.course import Course, has_nbgrader_files
from autograder.course.discovery import is_course
from autograder.course.nbgrader.config import CONFIG_FILE
from autograder.course.nbgrader.layout import STAGES, Layout, Stage, usual_layout
from autograder.errors import Unreadable, UserError
from autograder.files import DEVICE_NAME, suits_windows, write_whole
from autograder.gradebook.answers import GradedNotebooks
from autograder.gradebook.journal import Journal
from autograder.gradebook.submissions import StoredFile, StoredSubmission, Submissions
from autograder.grading.files import Files
from autograder.intake.entries import DownloadedFile
from autograder.notebooks.alignment import align
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import read_document
from autograder.platforms.base import safe_id
from autograder.platforms.people import HandIn, Roster
from autograder.programs import quoted

_STORED = TypeAdapter(StoredSubmission)
_EXECUTED = TypeAdapter(dict[str, list[Cell]])
_HAND_INS = TypeAdapter(dict[str, HandIn])
USUAL_FOLDER = Path("grading")


@dataclass(frozen=True)
class OutputFolder:
    """A folder of our own, such as grading/. We make it an nbgrader course, and may replace any file in it."""

    root: Path
    id: str
    copy_stages: ClassVar[list[Stage]] = ["submitted", "autograded"]  # Each gets a clean copy of every notebook.

    @cached_property
    def layout(self) -> Layout:
        return usual_layout(self.root)

    @property
    def config_folder(self) -> Path:
        """Where nbgrader's commands are run."""
        return self.root

    @property
    def is_default(self) -> bool:
        """Whether commands find this folder without --out."""
        return self.root.name == USUAL_FOLDER.name

    @property
    def generated_paths(self) -> list[Path]:
        """The parts of an nbgrader course that `write_course` makes, and that it cannot do without."""
        return [self.root / CONFIG_FILE, self.layout.folder("source", self.id)]

    def write_course(self, config: str, generated: Generated) -> None:
        """Writes source/ and release/, and the config unless there is one."""
        for name, text in {CONFIG_FILE: config, ".gitignore": "*\n"}.items():
            if not (self.root / name).exists():
                write_whole(self.root / name, text)
        _replace_files(self.layout.folder("source", self.id), generated.sources)
        _replace_files(self.layout.folder("release", self.id), generated.released)

    def gradebook_copy(self, original: Path) -> Path:
        """Where an nbgrader course's gradebook is copied before the first run. Here, the copy becomes ours."""
        return self.gradebook

    @property
    def gradebook(self) -> Path:
        return self.layout.database

    @property
    def journal(self) -> Journal:
        return Journal(self.root / "marks-and-decisions.db", self.id)

    @cached_property
    def results(self) -> Path:
        return self.root / "results" / self.id

    @property
    def graded_stamp(self) -> Path:
        """A file that `grade` touches when it ends, so that the marking site knows to reload the class."""
        return self.results / ".graded"

    @property
    def has_results(self) -> bool:
        return (self.results / "records").is_dir()

    def command(self, name: str) -> str:
        """Returns an `autograder` command for this assignment and folder, to be copied into a shell."""
        return f"autograder {name}{self.out_option} {quoted(self.id)}"

    @property
    def out_option(self) -> str:
        return "" if self.is_default else f" --out {quoted(str(self.root))}"

    def file(self, stage: Stage, student: str, name: str) -> Path:
        return self.layout.folder(stage, self.id, student) / name

    def keep(self, student: str, entry: DownloadedFile) -> StoredFile:
        """Keep a copy of a file, in a folder named for its content so that no attempt replaces another."""
        try:
            data = entry.read()
        except Unreadable as problem:
            return StoredFile(entry.name, problem=str(problem))
        name, content = entry.parts[-1], content_hash(data)
        name = name if suits_windows(name) and len(name.encode()) < 200 else DEVICE_NAME.sub(r"_\g<0>", safe_id(name))
        try:
            copy = self._write_once(Path("received", student, self.id, content, name), data)
        except OSError:  # The path is too long, or the file system refuses it. A full disk fails here too.
            copy = self._write_once(Path("received", ".other", content, "file"), data)
        return StoredFile(entry.name, copy)

    def _write_once(self, path: Path, data: bytes) -> str:
        if not (self.root / path).exists():
            write_whole(self.root / path, data)
        return path.as_posix()

    def write_copy(self, stage: Stage, student: str, name: str, content: bytes) -> None:
        """Puts a handed-in file beside a student's notebook, unless this system cannot have a file of that name."""
        if os.name != "nt" or suits_windows(name):
            with suppress(OSError):
                write_whole(self.file(stage, student, name), content)

    def contents(self, files: list[StoredFile]) -> Files:
        return {file.name: Unreadable(file.problem) if file.problem else self.read(file) for file in files}

    def graded_notebooks(self, submission: StoredSubmission, assignment: Assignment) -> GradedNotebooks:
        result, notebooks = submission.result, GradedNotebooks()
        if result is None or result.status == "unreadable":
            return notebooks
        if self.outputs_file(submission).exists() and assignment.executed_notebooks:
            notebooks.executed = _EXECUTED.validate_json(self.outputs_file(submission).read_bytes())
        for source in assignment.aligned_notebooks:
            file = next(file for file in submission.files if file.name == result.source)
            notebooks.aligned = align(read_document(file.name, self.read(file)), source.cells)
        return notebooks

    def returned(self, student: str) -> Path:
        """The folder for a student's feedback as notebooks, if their platform takes back nothing else."""
        return self.results / "returned" / student

    def outputs_file(self, submission: StoredSubmission) -> Path:
        return self.results / "outputs" / f"{submission.attempt}.json"

    def save_outputs(self, submission: StoredSubmission, notebooks: dict[str, list[Cell]]) -> None:
        write_whole(self.outputs_file(submission), _EXECUTED.dump_json(notebooks, exclude_defaults=True))

    def read(self, file: StoredFile) -> bytes:
        try:
            return (self.root / file.copy).read_bytes()
        except FileNotFoundError:
            raise UserError(f"{self.root / file.copy} has been deleted. Grade the original download again.") from None

    def save(self, submission: StoredSubmission) -> None:
        write_whole(
            self.results / "records" / f"{submission.student}.json", _STORED.dump_json(submission, by_alias=True)
        )

    def forget(self, student: str) -> None:
        stages: list[Stage] = [*self.copy_stages, "feedback"]
        for stage in stages:
            shutil.rmtree(self.layout.folder(stage, self.id, student), ignore_errors=True)
        shutil.rmtree(self.returned(student), ignore_errors=True)
        (self.results / "records" / f"{student}.json").unlink(missing_ok=True)

    def remember(self, course_root: Path, roster: Roster | None) -> None:
        """Stores the course's path and the roster, so that later commands need not name them."""
        write_whole(self.results / "course.txt", "." if course_root == self.root else str(course_root))
        if roster:
            write_whole(self.results / "roster.json", TypeAdapter(Roster).dump_json(roster))
            self._remember_hand_ins(roster)

    def _remember_hand_ins(self, roster: Roster) -> None:
        """Stores hand-in times in a file of their own, since a later roster may lack them. The latest time wins."""
        known = self.hand_ins()
        given = {person.platform_id: person.hand_in for person in roster.people if person.hand_in}
        pairs = [(new.submitted_at, known[id].submitted_at) for id, new in given.items() if id in known]
        # A worksheet has no date of its own, but an older one lacks somebody's latest submission.
        is_older = any(new < old for new, old in pairs) and not any(new > old for new, old in pairs)
        for id, new in given.items():
            known[id] = _updated(known.get(id, HandIn()), new, is_older and any(time for time, _ in pairs))
        if known:
            write_whole(self.results / "worksheet.json", _HAND_INS.dump_json(known))

    def hand_ins(self) -> dict[str, HandIn]:
        path = self.results / "worksheet.json"
        try:
            return _HAND_INS.validate_json(path.read_bytes()) if path.exists() else {}
        except ValidationError:
            raise UserError(f"{path} is damaged. Delete it, and give the worksheet as --roster again.") from None

    def course_root(self) -> Path | None:
        path = self.results / "course.txt"
        root = self.root / path.read_text(encoding="utf-8") if path.exists() else None
        return root if root and is_course(root) else None

    def roster(self) -> Roster | None:
        path = self.results / "roster.json"
        try:
            return TypeAdapter(Roster).validate_json(path.read_bytes()) if path.exists() else None
        except ValidationError:
            raise UserError(f"{path} is damaged. Give --roster again.") from None

    def submissions(self) -> Submissions:
        submissions = {}
        for path in sorted((self.results / "records").glob("*.json"), key=str):
            try:
                submissions[path.stem] = _STORED.validate_json(path.read_bytes())
            except ValidationError:
                raise UserError(f"{path} is damaged or from a newer version. Delete it, and grade again.") from None
        return submissions


@dataclass(frozen=True)
class CourseFolder(OutputFolder):
    """An nbgrader course that is graded in place. Its config, source/, release/ and submitted/ are never written."""

    instructors_layout: Layout
    instructors_folder: Path
    copy_stages: ClassVar[list[Stage]] = ["autograded"]

    @property
    def layout(self) -> Layout:
        return self.instructors_layout

    @property
    def config_folder(self) -> Path:
        return self.instructors_folder

    @property
    def is_default(self) -> bool:
        return True

    @property
    def generated_paths(self) -> list[Path]:
        return []

    def write_course(self, config: str, generated: Generated) -> None:
        """The course has all of these already."""

    def gradebook_copy(self, original: Path) -> Path:
        """A backup, since the original is about to be changed."""
        return original.with_name(f"{original.stem}.before-{safe_id(self.id)}.db")

    def remember(self, course_root: Path, roster: Roster | None) -> None:
        for folder in (self.results, self.root / "received"):
            write_whole(folder / ".gitignore", "*\n")
        super().remember(course_root, roster)


def content_hash(data: bytes) -> str:
    """Returns the name of the folder under received/ that a file with this content is kept in."""
    return hashlib.sha256(data).hexdigest()[:16]


def _updated(earlier: HandIn, new: HandIn, is_older: bool) -> HandIn:
    """Returns what is known of a student after another worksheet. One that `is_older` takes no extension away."""
    if not new.has_status or "" < new.submitted_at < earlier.submitted_at:
        extension = earlier.extension
    else:
        extension = (earlier.extension if is_older else "") or new.extension
    times = sorted({*earlier.times, new.submitted_at} - {""})
    return replace(new if new.submitted_at >= earlier.submitted_at else earlier, times=times, extension=extension)


def _replace_files(folder: Path, files: dict[str, bytes]) -> None:
    for path in [*folder.glob("*.py"), *folder.glob("*.ipynb")]:
        if path.name not in files:
            path.unlink()
    for name, content in files.items():
        write_whole(folder / name, content)


def output_folder(course: Course, id: str, out: Path | None) -> OutputFolder:
    """The folder that --out names. The default is an nbgrader course's own folder, or else grading/."""
    layout = course.format_of(id).layout
    if layout and (out is None or out.resolve() in (course.root, layout.root)):
        return CourseFolder(layout.root, id, layout, course.root)
    root = (out or USUAL_FOLDER).resolve()
    stages = [layout.folder(stage, ".") for stage in STAGES] if layout else []
    if stage := next((stage for stage in stages if root.is_relative_to(stage)), None):
        raise UserError(f"{stage} holds the course's own files. Choose a folder outside it with --out.")
    if has_nbgrader_files(root) and not OutputFolder(root, id).has_results:
        raise UserError(f"{root} is another nbgrader course, whose files would be replaced. Choose another with --out.")
    return OutputFolder(root, id)
