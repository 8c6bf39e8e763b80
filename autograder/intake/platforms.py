"""Reads the names that learning platforms give to the files in a bulk download."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from autograder.files import printable
from autograder.intake.entries import DownloadedFile, text_of
from autograder.roster.months import read_time
from autograder.roster.origins import Origin, endings, safe_id

_CANVAS = re.compile(
    r"(?P<name>[^\sA-Z]*?)(?P<late>_(?:LATE|late))?_(?P<user>[1-9]\d*)_(?P<rest>(?:[1-9]\d*)_.+|(?:link|text)\.html)"
)
_CANVAS_LONG_IDS = re.compile(_CANVAS.pattern.replace(r"[1-9]\d*", r"[1-9]\d\d+"))
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]+)_(?P<rest>\d+_.+|(?:link|text)\.html)"
)
_CANVAS_COPY = re.compile(r"-(\d{1,2}|[0-9a-f]{8}-[0-9a-f-]{27})(?=\.\w+$)")
_MOODLE = re.compile(r"(?P<who>(?P<name>.+?)(?:_(?P<number>\d+))?)_assignsubmission_(?P<plugin>[a-z]+)(?P<file>_.*)?")
_BLACKBOARD = re.compile(r"(?P<head>.+_.+)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?P<file>_.+|\.txt)")
_BRIGHTSPACE = re.compile(
    r"(?P<prefix>(?P<user>\d+)-\d+ ?- ?(?P<who>.+?) ?- ?(?P<time>(?:\w+\.? \d\d?|"
    r"\d\d?\.? (?:de )?\w+\.?(?: de)?),? \d{4},? [\d_:.h]+(?:\s?[AaPp]\.?\s?[Mm]\.?)?))(?P<file> ?-.+|\.zip)?"
)
_RECEIPT_FILE = re.compile(r"(?m)^[ \t]+[^:\n]+: *(.+?) *\n[ \t]+[^:\n]+: *(.+?) *$")


@dataclass
class Stamp:
    """What a file's name says. Of a student's files in the same `series`, those with the highest `attempt` count."""

    origin: Origin
    attempt: tuple[str | int, ...] = ()
    series: str = ""
    is_receipt: bool = False
    renamed: str = ""  # Where the platform has mangled the student's own name for the file.


def _canvas(part: str) -> Stamp | None:
    # Names and file names may hold numbers too, so a pair of long ones is likeliest to be the two ids.
    match = _CANVAS_ANONYMOUS.fullmatch(part) or _CANVAS_LONG_IDS.fullmatch(part) or _CANVAS.fullmatch(part)
    if not match:
        return None
    attachment, _, file = match["rest"].partition("_")
    prefix = part.removesuffix(file or match["rest"])
    student = safe_id(f"{match['name']}_{match['user']}")
    origin = Origin(student, "", "canvas", [match["user"]], flagged_late=bool(match["late"]), upload_prefix=prefix)
    origin.order = int(attachment) if file else 0
    return Stamp(origin, (origin.order,), _CANVAS_COPY.sub("", file))


def _moodle(part: str) -> Stamp | None:
    if not (match := _MOODLE.fullmatch(part)):
        return None
    is_folder = match["file"] in (None, "_")
    prefix = f"{match['who']}_assignsubmission_file" + (f"{match['file'] or ''}/" if is_folder else "_")
    ids = [match["number"]] if match["number"] else []
    return Stamp(Origin(safe_id(match["who"]), match["name"], "moodle", ids, upload_prefix=prefix))


def _blackboard(part: str) -> Stamp | None:
    if not (match := _BLACKBOARD.fullmatch(part)):
        return None
    ids = endings(match["head"], "_")[1:]
    origin = Origin(safe_id(ids[0]), "", "blackboard", ids, _iso(*map(int, match["time"].split("-"))))
    return Stamp(origin, (match["time"],), is_receipt=match["file"] == ".txt")


def _brightspace(part: str) -> Stamp | None:
    if not (match := _BRIGHTSPACE.fullmatch(part)):
        return None
    # A group's folder gives the group, and then whichever member handed it in.
    group, _, member = match["who"].rpartition(" - ")
    numbers = re.findall(r"\b[A-Za-z]?\d{4,}\b", match["who"])
    name = re.sub(r"\b[A-Za-z]?\d{4,}\b", "", member if re.search(r"[^\W\d]{2}", member) else group).strip(" -_")
    is_group = bool(re.search(r"[^\W\d]{2}", group)) and name == member
    time, prefix = read_time(match["time"]), match["prefix"] + (" - " if match["file"] else "/")
    student = safe_id(f"{group if is_group else name}_{match['user']}")
    origin = Origin(student, name, "brightspace", numbers, time, upload_prefix=prefix)
    if is_group:
        origin.notes.append(f"{name} handed this in for {group}.")
    return Stamp(origin, (time or match["time"],))


def _iso(*parts: int) -> str:
    try:
        return datetime(*parts).isoformat()  # type: ignore[arg-type]
    except ValueError:
        return ""


_READERS: list[Callable[[str], Stamp | None]] = [_moodle, _blackboard, _brightspace, _canvas]


def canvas_order(part: str) -> int:
    stamp = _canvas(part)
    return stamp.origin.order if stamp else 0


def own_names(part: str) -> list[str]:
    """A file's name, and what it was called if a platform has renamed it."""
    for pattern in (_MOODLE, _BLACKBOARD, _BRIGHTSPACE):
        if (match := pattern.fullmatch(part)) and (file := (match["file"] or "").lstrip("_- ")):
            return [part, file]
    stamp = _canvas(part)
    return [part, stamp.series] if stamp and stamp.series else [part]


def read_stamps(entries: list[DownloadedFile], depth: int) -> dict[str, Stamp]:
    """The stamp of each file or folder at this depth that a platform has named."""
    parts = list(dict.fromkeys(entry.parts[depth] for entry in entries))
    for reader in _READERS:
        stamps = {part: stamp for part in parts if (stamp := reader(part))}
        if stamps and (reader is not _canvas or _is_canvas(stamps, len(parts))):
            if reader is _blackboard:
                _add_renamed_files(stamps, entries, depth)
                _use_receipts(stamps, entries, depth)
            return stamps
    return {}


def _is_canvas(stamps: dict[str, Stamp], count: int) -> bool:
    """Plain names such as hw_1_2_mira.ipynb fit the pattern too, but not its rule that ids are unique."""
    attachments = [(stamp.origin.student, stamp.attempt) for stamp in stamps.values() if stamp.series]
    students = {stamp.origin.student: stamp.origin.ids[0] for stamp in stamps.values()}
    is_one_name_each = len(set(students.values())) == len(students)
    return len(stamps) >= count / 2 and is_one_name_each and len(set(attachments)) == len(attachments)


def _add_renamed_files(stamps: dict[str, Stamp], entries: list[DownloadedFile], depth: int) -> None:
    """Blackboard gives a file with an awkward name a code for a name. Only the receipt says whose and what it is."""
    parts = {entry.parts[depth] for entry in entries}
    files = {entry.parts[depth] for entry in entries if len(entry.parts) == depth + 1}
    for receipt in [
        entry for entry in entries if entry.parts[depth] in stamps and stamps[entry.parts[depth]].is_receipt
    ]:
        own = stamps[receipt.parts[depth]]
        for original, stored in _RECEIPT_FILE.findall(text_of(receipt)):
            if stored in parts and not stored.endswith(original):
                name = f"{receipt.parts[depth].removesuffix('.txt')}_{printable(original).replace('/', '_')}"
                stamps[stored] = Stamp(replace(own.origin), own.attempt, renamed=name if stored in files else "")


def _use_receipts(stamps: dict[str, Stamp], entries: list[DownloadedFile], depth: int) -> None:
    """A receipt gives the name, and settles where the username starts in "Lab_1_m_okafor"."""
    known: dict[str, tuple[str, str]] = {}
    for entry in entries:
        stamp = stamps.get(entry.parts[depth])
        if stamp and stamp.is_receipt:
            match = re.match(r"[^:\n]+: *(.*) \((.+)\)", text_of(entry)[:500])
            if match and match[2] in stamp.origin.ids:
                known[stamp.origin.ids[0]] = match[1], match[2]
    for origin in (stamp.origin for stamp in stamps.values() if stamp.origin.ids[0] in known):
        origin.name, username = known[origin.ids[0]]
        origin.student, origin.ids = safe_id(username), [username]
