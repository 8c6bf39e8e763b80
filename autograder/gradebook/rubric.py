"""A question's rubric: the items that the assignment came with, and those that were made while marking."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.course.rubric import WrittenItem
from autograder.files import digest
from autograder.gradebook.decisions import Decisions
from autograder.gradebook.journal import Entry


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
    decisions: Decisions

    def items(self, key: str) -> list[Item]:
        """In a steady order, since they are applied by number."""
        items = {item.id: Item(item.id, item.points, item.text) for item in self.written.get(key, [])}
        for id, entry in self.decisions.rubric_items(key).items():
            if entry.value is None:
                items.pop(id, None)
            # A copy only keeps an item alive for those who have it, should the file lose it.
            elif entry.kind == "item" or id not in items:
                items[id] = Item(id, *entry.value)
        return list(items.values())

    def applied(self, key: str, ids: Sequence[str]) -> list[Item]:
        return [item for item in self.items(key) if item.id in ids] if ids else []

    def copies(self, key: str, items: list[Item]) -> list[Entry]:
        """To be added with a mark that uses these items."""
        known = self.decisions.rubric_items(key)
        return [
            item_entry(key, item, "item copy")
            for item in items
            if item.id not in known or known[item.id].value != [item.points, item.text]
        ]


def item_entry(key: str, item: Item, kind: str = "item") -> Entry:
    return Entry(kind, [item.points, item.text], question=key, items=(item.id,))


def score_for(items: list[Item], out_of: float) -> float:
    """Items that only take points off start from full marks."""
    start = out_of if min(item.points for item in items) < 0 and max(item.points for item in items) <= 0 else 0
    return round(min(max(start + sum(item.points for item in items), 0), out_of), 6)
