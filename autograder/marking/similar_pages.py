"""A similar pair's code, side by side. Only the site's owner sees it, since a suspicion would colour the marking."""

from flask import Blueprint, abort, g

from autograder.marking.site import class_page, using
from autograder.reports.listings import Listing, highlighted_lines
from autograder.similarity.fingerprints import Block
from autograder.similarity.pairs import code_of

pages = Blueprint("similar", __name__)


@pages.get("/class/<id>/similar/<pair_id>")
def pair(id: str, pair_id: str) -> str:
    if not g.marker.is_owner:
        abort(403, "Only the site's owner sees similar work.")
    with using(id) as open_class:
        pairs = open_class.results().similar
        found = next((each for each in pairs if each.id == pair_id), None) or abort(404, "That pair is not listed now.")
        rows = _side_by_side(code_of(found, open_class.book), set(found.prints))
        return class_page("similar.html", open_class, pair=found, number=pairs.index(found) + 1, pairs=pairs, rows=rows)


def _side_by_side(sides: list[list[Block]], shared: set[int]) -> list[tuple[list[Listing], list[Listing]]]:
    """Returns rows that put each statement beside the one that it shares most with. The last row has all the rest."""
    left, right = sides
    rows, unmatched, waiting = [], [], dict(enumerate(right))
    for block in left:
        prints = set(block.prints[1:])  # Every function starts with the same one.
        overlaps = {place: prints.intersection(other.prints) for place, other in waiting.items()}
        best = max(overlaps, key=lambda place: (len(overlaps[place] & shared), len(overlaps[place])), default=0)
        if (overlap := overlaps.get(best)) and (overlap & shared or overlap == prints):
            rows.append(([_listing(block, shared)], [_listing(waiting.pop(best), shared)]))
        else:
            unmatched.append(_listing(block, shared))
    return [*rows, (unmatched, [_listing(block, shared) for block in waiting.values()])]


def _listing(block: Block, shared: set[int]) -> Listing:
    marked, lines = block.rows_with(shared), highlighted_lines("\n".join(block.lines))
    return Listing("", [(row + 1, text, row in marked) for row, text in enumerate(lines)])
