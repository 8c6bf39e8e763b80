"""Which answer each marker has open, so that no other is handed it."""

import time

_SECONDS = 90  # An open page renews its reservation well within this.


class Reservations:
    def __init__(self) -> None:
        self._held: dict[str, tuple[str, str, float]] = {}  # By marker: the question, the group and the time.

    def reserve(self, marker: str, key: str, group: str) -> None:
        """Reserves an answer in place of the marker's last one, unless another marker holds it."""
        if self.holder(key, group, marker) is None:
            self._held[marker] = key, group, time.monotonic()
        else:
            self.release(marker)

    def release(self, marker: str) -> None:
        self._held.pop(marker, None)

    def holder(self, key: str, group: str, other_than: str) -> str | None:
        recent = time.monotonic() - _SECONDS
        holders = (name for name, held in self._held.items() if held[:2] == (key, group) and held[2] > recent)
        return next((name for name in holders if name != other_than), None)
