"""The output folder: an nbgrader course directory, with our own files beside it."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from autograder.course.assignment import Assignment
from autograder.course.course import Course, has_nbgrader_files
from autograder.course.finding import is_course
from autograder.course.layout import Layout, Stage, usual_layout
from autograder.errors import Unreadable, UserError
from autograder.files import write_whole
from autograder.gradebook.graded_notebooks import GradedNotebooks
from autograder.gradebook.submissions import StoredFile, StoredSubmission, Submissions
from autograder.grading.files import Files
from autograder.intake.entries import Entry
from autograder.intake.submissions import Submission
from autograder.notebooks.alignment import align
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import read_document
from autograder.roster.origins import safe_id
from autograder.roster.people import Roster

_STORED = TypeAdapter(StoredSubmission)
_EXECUTED = TypeAdapter(dict[str, list[Cell]])
USUAL_FOLDER = Path("grading")


@dataclass(frozen=True)
class OutputFolder:
    """With a `course_layout`, it is an nbgrader course's own folder, whose files are the instructor's."""

    root: Path
    id: str
    course_layout: Layout | None = None

    @property
    def layout(self) -> Layout:
        return self.course_layout or usual_layout(self.root)

    @property
    def gradebook(self) -> Path:
        return self.layout.database

    @property
    def results(self) -> Path:
        return self.root / "results" / self.id

    @property
    def has_results(self) -> bool:
        return (self.results / "records").is_dir()

    @property
    def copy_stages(self) -> list[Stage]:
        """Where a clean copy of each notebook goes."""
        return ["autograded"] if self.course_layout else ["submitted", "autograded"]

    def file(self, stage: Stage, student: str, name: str) -> Path:
        return self.layout.folder(stage, self.id, student) / name

    def receive(self, submission: Submission, stored: Submissions) -> None:
        """Keep every file, and make this the student's submission unless a later one is stored."""
        origin = submission.origin
        files = [self._keep(origin.student, entry) for entry in submission.files]
        exchange_files = [self._keep(origin.student, entry) for entry in submission.exchange_files]
        for entry in submission.kept:
            self._keep(origin.student, entry)
        current = stored.setdefault(origin.student, StoredSubmission(origin, files))
        is_in_course = origin.platform == "nbgrader"  # What lies in the course's submitted/ is what counts.
        if "" < origin.submitted_at < current.origin.submitted_at and not is_in_course:
            return
        if {file.copy for file in current.files} != {file.copy for file in files}:
            current.notes = ["This replaces an earlier submission. Any marks given by hand to that one still stand."]
        current.origin, current.files, current.exchange_files = origin, files, exchange_files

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
        return {file.name: Unreadable(file.problem) if file.problem else self.read(file) for file in submission.files}

    def graded_notebooks(self, submission: StoredSubmission, assignment: Assignment) -> GradedNotebooks:
        result, notebooks = submission.result, GradedNotebooks()
        if result is None or result.status == "unreadable":
            return notebooks
        if assignment.runs_cells:
            notebooks.executed = _EXECUTED.validate_json(self.outputs_file(submission).read_bytes())
        if not assignment.is_nbgraders:
            file = next(file for file in submission.files if file.name == result.source)
            notebooks.aligned = align(read_document(file.name, self.read(file)), assignment.cells)
        return notebooks

    def outputs_file(self, submission: StoredSubmission) -> Path:
        return self.results / "outputs" / f"{submission.origin.teammate_of or submission.student}.json"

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
        (self.results / "records" / f"{student}.json").unlink(missing_ok=True)

    def remember(self, course_root: Path, roster: Roster | None) -> None:
        """Keep these for later runs, which need not name them again."""
        write_whole(self.results / "course.txt", "." if course_root == self.root else str(course_root))
        for folder in (self.results, self.root / "received") if self.course_layout else ():
            write_whole(folder / ".gitignore", "*\n")
        if roster:
            write_whole(self.results / "roster.json", TypeAdapter(Roster).dump_json(roster))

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
        for path in sorted((self.results / "records").glob("*.json")):
            try:
                submissions[path.stem] = _STORED.validate_json(path.read_bytes())
            except ValidationError:
                raise UserError(
                    f"{path} is damaged or from a newer version. Delete it, and grade that student again."
                ) from None
        return submissions


def output_folder(course: Course, id: str, out: Path | None) -> OutputFolder:
    nbgrader = course.nbgrader_for(id)
    if nbgrader and (out is None or out.resolve() in (course.root, nbgrader.layout.root)):
        return OutputFolder(nbgrader.layout.root, id, nbgrader.layout)
    root = (out or USUAL_FOLDER).resolve()
    if has_nbgrader_files(root) and not OutputFolder(root, id).has_results:
        raise UserError(f"{root} is another nbgrader course, whose files would be replaced. Choose another with --out.")
    return OutputFolder(root, id)
