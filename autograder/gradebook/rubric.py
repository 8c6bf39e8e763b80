"""A question's rubric: the items that the assignment came with, and those that were made while marking."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.course.rubric import WrittenItem
from autograder.files import digest
from autograder.gradebook.events import Event, ItemCopy, MarkedCell, RubricSlot, Score
from autograder.gradebook.record import Record


@dataclass(frozen=True)
class Item:
    """Points below 0 are taken off."""

    id: str
    points: float
    text: str

    @property
    def version(self) -> str:
        return digest(self)


@dataclass
class Rubrics:
    written: dict[str, list[WrittenItem]]
    record: Record

    def items(self, key: str) -> list[Item]:
        """A cell's items, in an order that stays the same, since markers apply them by number."""
        items = {item.id: Item(item.id, item.points, item.text) for item in self.written.get(key, [])}
        for id, event in self.record.rubric_items(key).items():
            if event.value is None:
                items.pop(id, None)
            elif not isinstance(event, ItemCopy) or id not in items:
                items[id] = Item(id, *event.value)
        return list(items.values())

    def applied(self, key: str, ids: Sequence[str]) -> list[Item]:
        return [item for item in self.items(key) if item.id in ids] if ids else []

    def copies(self, key: str, items: list[Item]) -> list[Event]:
        """The events that put these items in the journal, to be added with a mark that uses them."""
        known = self.record.rubric_items(key)
        return [
            ItemCopy(RubricSlot(key, (item.id,)), (item.points, item.text))
            for item in items
            if item.id not in known or known[item.id].value != (item.points, item.text)
        ]


def score_for(items: list[Item], out_of: float) -> float:
    """The score that these items add up to. If they only take points off, it starts from full marks."""
    start = out_of if min(item.points for item in items) < 0 and max(item.points for item in items) <= 0 else 0
    return round(min(max(start + sum(item.points for item in items), 0), out_of), 6)


def score_event(cell: MarkedCell, score: float | None, items: list[Item]) -> Score:
    """Returns the event for a score with these items, which follows them only if it is what they add up to."""
    is_typed = bool(items) and score != score_for(items, cell.out_of)
    return Score(cell, score, tuple(item.id for item in items), is_typed)
