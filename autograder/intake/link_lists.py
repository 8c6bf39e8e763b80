"""Submissions that are links: a table of them, and fetching them all."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder.errors import Unreadable, UserError
from autograder.intake import links
from autograder.intake.entries import DownloadedFile, refused
from autograder.intake.submissions import Submission
from autograder.platforms import read_roster
from autograder.platforms.base import Origin, plain_origin, safe_id
from autograder.sheets import parse_sheet

_FETCHES_AT_ONCE = 8


def listed_links(entry: DownloadedFile) -> list[Submission]:
    """Returns one submission for each student in a table of links. A student's last row counts."""
    if not entry.name.lower().endswith((".csv", ".tsv", ".xlsx")):
        return []
    try:
        sheet = parse_sheet(entry.name, entry.read())
    except (Unreadable, UserError):
        return []
    found = {row: link for row, cells in enumerate(sheet.rows) if (link := links.find_link("\n".join(_whole(cells))))}
    if not found:
        return []
    sheet.rows = [[cell if not links.find_link(cell) else "" for cell in cells] for cells in sheet.rows]
    submissions: dict[str, Submission] = {}
    for person in read_roster(sheet).people:
        student = safe_id(person.ids[0] if person.ids else person.name)
        missing = [refused((entry.name, f"row {person.row + 1}"), "has no link.")]
        origin = Origin(student, person.name, ids=person.ids)
        key = student if person.ids and person.ids[0] != person.name else f"{student} {person.row}"
        submissions[key] = Submission(
            origin, [] if person.row in found else missing, [entry], found.pop(person.row, "")
        )
    for row, link in found.items():
        submissions[f"row {row}"] = Submission(plain_origin(f"row {row + 1}"), [], [entry], link)
    return list(submissions.values())


def _whole(cells: list[str]) -> list[str]:
    """A cell that is one link keeps the spaces in its file name."""
    return [cell.replace(" ", "%20") if cell.startswith("http") and cell.endswith(".ipynb") else cell for cell in cells]


def fetch_links(submissions: list[Submission], store: Path) -> None:
    linked = [submission for submission in submissions if submission.link]
    if not linked:
        return
    from autograder.intake.download import Downloader  # Slow to import, and most classes have no links.

    downloader = Downloader()

    def fetch(submission: Submission) -> None:
        submission.files = links.fetch(submission.link, submission.kept[0].parts, store, downloader.download)
        submission.origin.notes.append(f"Handed in as the link {submission.link[:300]}")

    with ThreadPoolExecutor(_FETCHES_AT_ONCE) as pool:
        try:
            list(pool.map(fetch, linked))
        finally:
            downloader.stop()
