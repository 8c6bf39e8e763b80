"""What to call each question on a page: the heading that the students saw above it."""

import html
import re
from collections import Counter

from autograder.notebooks.cells import Cell, Json

_HEADING = re.compile(r"(?m)^ {0,3}#{1,6} +(.+?)[ #]*$|<h[1-6][^>]*>(.+?)</h[1-6]>|\A\s*\*\*(\w* ?\d[^*\n]{0,60})\*\*")
_POINTS = re.compile(r"(?i)\s*[(\[][^()\[\]]*\b(points?|pts?|marks?)\b[^()\[\]]*[)\]]")
_ONLY_A_SECTION = re.compile(r"(?i)((auto|sanity|visible|public|hidden|your)[ -]?)?(test|check|hint|answer|solution)s?")
_LONGEST = 70


def titles_in(document: Json, cells: list[Cell], ids: list[str]) -> dict[str, str]:
    """Returns a different title for each of the cells with these grade ids.

    A cell's own title, in its metadata, comes first. Cells under one heading are told apart by their ids.
    """
    metadata = (cell["metadata"] for cell in document["cells"])
    own = {each.get("nbgrader", {}).get("grade_id"): each.get("autograder", {}).get("title") for each in metadata}
    headings, heading = {}, ""
    for cell in cells:
        if cell.kind == "markdown" and not cell.is_answer:
            heading = _last_heading(cell.released) or heading
        if cell.grade_id in ids and not own.get(cell.grade_id):
            headings[cell.grade_id] = heading
    uses, titles = Counter(headings.values()), {}
    for id in ids:
        heading, words = headings.get(id, ""), re.sub(r"^tests?[_-]", "", id).replace("_", " ")
        shared = f"{heading}: {words}" if heading else words[:1].upper() + words[1:]
        titles[id] = str(own.get(id) or (heading if heading and uses[heading] == 1 else shared))
    uses = Counter(titles.values())
    return {id: title if uses[title] == 1 else f"{title} ({id})" for id, title in titles.items()}


def _last_heading(text: str) -> str:
    """Returns the last heading in a Markdown cell as plain text, without the points that it may state."""
    found = map("".join, _HEADING.findall(re.sub(r"(?s)```.*?```", "", text)))
    unmarked = (_POINTS.sub("", html.unescape(re.sub(r"<[^<>]*>|[*`]", "", heading))) for heading in found)
    headings = [" ".join(heading.split()).strip(" .:") for heading in unmarked]
    plain = next((heading for heading in reversed(headings) if not _ONLY_A_SECTION.fullmatch(heading)), "")
    return plain if len(plain) <= _LONGEST else f"{plain[:_LONGEST].rpartition(' ')[0]}…"
