"""The output folder: an nbgrader course directory, with our own files beside it."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from autograder.errors import Unreadable, UserError
from autograder.files import write_whole
from autograder.gradebook.submissions import StoredFile, StoredSubmission, Submissions
from autograder.grading.grader import Files
from autograder.intake.entries import Entry
from autograder.intake.submissions import Submission
from autograder.notebooks.alignment import StudentNotebook, align
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import read_document
from autograder.roster.origins import safe_id
from autograder.roster.people import Roster

_STORED = TypeAdapter(StoredSubmission)


@dataclass(frozen=True)
class OutputFolder:
    root: Path
    id: str

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def results(self) -> Path:
        return self.root / "results" / self.id

    def file(self, stage: str, student: str, extension: str) -> Path:
        return self.root / stage / student / self.id / f"{self.id}.{extension}"

    def receive(self, submission: Submission, stored: Submissions) -> None:
        """Keep every file, and make this the student's submission unless a later one is stored."""
        origin = submission.origin
        files = [self._keep(origin.student, entry) for entry in submission.files]
        for entry in submission.kept:
            self._keep(origin.student, entry)
        current = stored.setdefault(origin.student, StoredSubmission(origin, files))
        if "" < origin.submitted_at < current.origin.submitted_at:
            return
        if {file.copy for file in current.files} != {file.copy for file in files}:
            current.notes = ["This replaces an earlier submission. Any marks given by hand to that one still stand."]
        current.origin, current.files = origin, files

    def _keep(self, student: str, entry: Entry) -> StoredFile:
        """Keep a copy of a file, in a folder named for its content so that no attempt replaces another."""
        try:
            data = entry.read()
        except Unreadable as problem:
            return StoredFile(entry.name, problem=str(problem))
        name = entry.parts[-1]
        plain = len(name.encode()) < 200 and not set(name) & set('<>:"\\|?*') and not name.endswith((" ", "."))
        copy = Path(
            "received", student, self.id, hashlib.sha256(data).hexdigest()[:16], name if plain else safe_id(name)
        )
        if not (self.root / copy).exists():
            write_whole(self.root / copy, data)
        return StoredFile(entry.name, copy.as_posix())

    def contents(self, submission: StoredSubmission) -> Files:
        return {file.name: Unreadable(file.problem) if file.problem else self._read(file) for file in submission.files}

    def graded_notebook(self, submission: StoredSubmission, originals: list[Cell]) -> StudentNotebook | None:
        """The file that was graded, read again."""
        result = submission.result
        if result is None or result.status == "unreadable":
            return None
        file = next(file for file in submission.files if file.name == result.source)
        return align(read_document(file.name, self._read(file)), originals)

    def _read(self, file: StoredFile) -> bytes:
        try:
            return (self.root / file.copy).read_bytes()
        except FileNotFoundError:
            raise UserError(f"{self.root / file.copy} has been deleted. Grade the original download again.") from None

    def save(self, submission: StoredSubmission) -> None:
        write_whole(
            self.results / "records" / f"{submission.student}.json", _STORED.dump_json(submission, by_alias=True)
        )

    def forget(self, student: str) -> None:
        for stage in ("submitted", "autograded", "feedback"):
            shutil.rmtree(self.root / stage / student / self.id, ignore_errors=True)
        (self.results / "records" / f"{student}.json").unlink(missing_ok=True)

    def remember(self, course_root: Path, roster: Roster | None) -> None:
        """Keep these for later runs, which need not name them again."""
        write_whole(self.results / "course.txt", str(course_root))
        if roster:
            write_whole(self.results / "roster.json", TypeAdapter(Roster).dump_json(roster))

    def course_root(self) -> Path | None:
        path = self.results / "course.txt"
        root = Path(path.read_text(encoding="utf-8")) if path.exists() else None
        return root if root and (root / "course.toml").is_file() else None

    def roster(self) -> Roster | None:
        path = self.results / "roster.json"
        try:
            return TypeAdapter(Roster).validate_json(path.read_bytes()) if path.exists() else None
        except ValidationError:
            raise UserError(f"{path} is damaged. Give --roster again.") from None

    def submissions(self) -> Submissions:
        submissions = {}
        for path in sorted((self.results / "records").glob("*.json")):
            try:
                submissions[path.stem] = _STORED.validate_json(path.read_bytes())
            except ValidationError:
                raise UserError(
                    f"{path} is damaged or from a newer version. Delete it, and grade that student again."
                ) from None
        return submissions
