"""Marks and comments that were given by hand."""

from dataclasses import dataclass, replace

from autograder.roster.origins import Origin


@dataclass
class Mark:
    """What the instructor entered for one cell in the formgrader."""

    score: float | None = None
    extra: float = 0
    comment: str = ""
    is_teams: bool = False


Marks = dict[str, Mark]  # By the cell's key.


def marks_for(origin: Origin, marks: dict[str, Marks]) -> Marks:
    """A student's marks. A teammate who handed in nothing starts from the team's."""
    found = {id: replace(mark, is_teams=True) for id, mark in marks.get(origin.teammate_of, {}).items()}
    for id, own in marks.get(origin.student, {}).items():
        found[id] = replace(found[id], comment=own.comment) if id in found and own.score is None else own
    return found
