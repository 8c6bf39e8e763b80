"""The interface that every platform implements, and what it reads from a download."""

import os
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from autograder.files import DEVICE_NAME
from autograder.platforms.people import Person, Roster, RosterTable
from autograder.sheets import Sheet

# The names in a folder, each with a function that reads the file's text, or with None for a subfolder.
FolderListing = Mapping[str, Callable[[], str] | None]


@dataclass
class Origin:
    """Who handed in a submission, and when, as far as the download tells. The journal stores it."""

    student: str  # Names the student's output folders.
    name: str = ""
    platform: str = ""  # A `Platform.name`.
    ids: list[str] = field(default_factory=list)  # What a roster may know the student by, the likeliest first.
    submitted_at: str = ""  # In ISO form, with no offset where the platform gives none.
    flagged_late: bool = False
    upload_prefix: str = ""  # Starts the name under which the platform takes feedback back.
    teammate_of: str = ""
    notes: list[str] = field(default_factory=list)
    order: int = 0  # The platform's own id for the attempt, which grows with time.


@dataclass
class Stamp:
    """What a platform's name for a file says. Of a student's files in one `series`, the highest `attempt` counts."""

    origin: Origin
    own_name: str = ""  # What the student called the file.
    attempt: tuple[str | int, ...] = ()
    series: str = ""
    is_receipt: bool = False
    renamed: str = ""  # The name to restore, where the platform has mangled it.


def safe_id(text: str) -> str:
    """Returns a student's id as a folder name that every system, and nbgrader's patterns, take literally."""
    slug = re.sub(r"[^\w.@-]+", "_", unicodedata.normalize("NFC", text)).strip("._-@")
    slug = slug.encode()[:100].decode(errors="ignore").rstrip(".")
    if os.name == "nt":  # Elsewhere, an id such as con.smith is harmless, and may be in a journal already.
        slug = DEVICE_NAME.sub(r"\g<0>_", slug)
    return f"{slug}_" if DEVICE_NAME.fullmatch(slug) else slug or "student"


def plain_origin(name: str) -> Origin:
    """Returns the origin of a file or folder that no platform has named."""
    return Origin(safe_id(name), ids=[name])


class Platform:
    """Plain files and plain tables. A platform overrides only what it does differently."""

    name = ""  # Stored in journals and rosters, so it must never change.
    title = ""  # For messages.

    # Downloads

    strictness = 0  # Where a file's name fits several platforms, the highest wins.
    link_pages: tuple[str, ...] = ()  # The endings of the pages that hold a link or text that a student typed.
    has_worksheet = False  # Times and drafts come from the roster, as `Person.hand_in`, and not from the download.
    overwrites_attempts = False  # The download is a live folder: what it holds now counts, whatever its time.
    fixes_student_ids = False  # Its id for a student is kept when their work also comes from elsewhere.

    def read_name(self, name: str) -> Stamp | None:
        """Returns what the name of one file or folder says, or None if this platform did not name it."""
        return None

    def read_names(self, listing: FolderListing) -> dict[str, Stamp]:
        """Returns the stamps in one folder, by name. Override it where one name alone is not enough."""
        return {name: stamp for name in listing if (stamp := self.read_name(name))}

    def attempt_order(self, name: str) -> int:
        """Returns the `Origin.order` in a file's name, or 0."""
        stamp = self.read_name(name)
        return stamp.origin.order if stamp else 0

    # Rosters

    id_headings: tuple[str, ...] = ()  # Its headings for students' ids, as `heading_key` spells them.

    def read_roster(self, table: RosterTable) -> Roster | None:
        """Returns the students, or None unless the table is this platform's export and needs its own reading."""
        return None

    def is_owner(self, person: Person, origin: Origin) -> bool:
        """Whether a person on this platform's roster, whose `platform_id` is in a file's name, handed that file in."""
        return True

    def ids_and_name(self, origin: Origin) -> tuple[list[str], str]:
        """Returns what to look a student up by on a roster from elsewhere."""
        return origin.ids, origin.name

    def group_name(self, origin: Origin) -> str:
        """Returns what to look for among the roster's groups, or "" if files are not named for them."""
        return ""

    def is_same_group(self, origin: Origin, other: Origin) -> bool:
        """Whether two submissions are one group's, though they are filed under different members."""
        return False

    def why_unmatched(self, origin: Origin, roster: Roster) -> str:
        """Returns advice if this kind of download cannot be matched to this kind of roster, or else ""."""
        return ""

    # Grades. An export that has lost some columns keeps its headings, so every platform is asked about those.

    heading_suffix = ""  # A regex for what it adds to an assignment's title in a heading.
    excused_cell = ""  # What marks a student as excused, if anything does.
    skips_extra_credit = False  # Its import ignores a grade above the maximum.

    def grade_column(self, sheet: Sheet, roster: Roster) -> int | None:
        """Returns the column to fill, or None if that is the one with the assignment's title."""
        return None

    def maximum(self, sheet: Sheet, roster: Roster, column: int) -> str:
        """Returns the text that says what a column is out of, or "" if the sheet has none in this platform's way."""
        return ""

    def maximum_to_ask_for(self, headings: list[str], heading: str) -> str:
        """Returns the end of "Add --out-of ..." for a column of its own whose maximum it does not export, or ""."""
        return ""

    # Feedback

    takes_notebooks = False  # Feedback goes back as a notebook, and not as a page.
    needs_upload_prefix = False  # Feedback reaches a student only under their `Origin.upload_prefix`.

    def feedback_name(self, origin: Origin, notebook: str, file: str) -> str:
        """Returns the name in the zip for the feedback on a notebook that was handed in as `file`, or "" for none."""
        return f"{origin.upload_prefix or origin.student + '-'}{notebook}-feedback.html"
