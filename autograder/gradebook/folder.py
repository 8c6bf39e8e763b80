"""The output folder: an nbgrader course directory, with our records beside it."""

import hashlib
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from autograder.errors import Unreadable, UserError
from autograder.files import write_whole
from autograder.grading.results import Verdict
from autograder.intake.entries import Entry
from autograder.roster.lateness import Lateness
from autograder.roster.origins import Sender, safe_id
from autograder.roster.people import Roster


@dataclass
class Received:
    """A submitted file: where its copy is, or why there is none."""

    name: str
    copy: str = ""
    problem: str = ""


@dataclass
class Placing:
    """What the roster and the due dates say of a student."""

    name: str = ""
    roster_id: str = ""
    lateness: Lateness = field(default_factory=Lateness)


@dataclass
class Record:
    """All that is known of one student's submission. The two keys say what the verdict and the page were made from."""

    sender: Sender
    files: list[Received]
    verdict: Verdict | None = None
    verdict_key: str = ""
    page_key: str = ""
    notes: list[str] = field(default_factory=list)
    placing: Placing = field(default_factory=Placing)
    format: Literal[1] = 1


_RECORD = TypeAdapter(Record)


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

    def place(self, stage: str, student: str, extension: str) -> Path:
        return self.root / stage / student / self.id / f"{self.id}.{extension}"

    def receive(self, student: str, entry: Entry) -> Received:
        """Keep a copy of a file, in a folder named for its content so that no attempt replaces another."""
        try:
            data = entry.read()
        except Unreadable as problem:
            return Received(entry.name, problem=str(problem))
        name = entry.parts[-1]
        plain = len(name.encode()) < 200 and not set(name) & set('<>:"\\|?*') and not name.endswith((" ", "."))
        copy = Path(
            "received", student, self.id, hashlib.sha256(data).hexdigest()[:16], name if plain else safe_id(name)
        )
        if not (self.root / copy).exists():
            write_whole(self.root / copy, data)
        return Received(entry.name, copy.as_posix())

    def contents(self, record: Record) -> dict[str, bytes | str]:
        """Each file's bytes, or the reason why it cannot be had."""
        return {file.name: file.problem or self._read(file) for file in record.files}

    def _read(self, file: Received) -> bytes:
        try:
            return (self.root / file.copy).read_bytes()
        except FileNotFoundError:
            raise UserError(f"{self.root / file.copy} has been deleted. Grade the original download again.") from None

    def save(self, record: Record) -> None:
        write_whole(self.results / "records" / f"{record.sender.student}.json", _RECORD.dump_json(record))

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

    def records(self) -> dict[str, Record]:
        records = {}
        for path in sorted((self.results / "records").glob("*.json")):
            try:
                records[path.stem] = _RECORD.validate_json(path.read_bytes())
            except ValidationError:
                raise UserError(
                    f"{path} is damaged or from a newer version. Delete it, and grade that student again."
                ) from None
        return records
