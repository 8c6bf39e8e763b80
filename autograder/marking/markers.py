"""Who may use the site. Each marker has a link of their own, which stays the same from one start to the next."""

import json
import secrets
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.files import digest, printable, write_whole
from autograder.gradebook.journal import user_name


@dataclass(frozen=True)
class Marker:
    name: str
    token: str
    is_owner: bool

    @property
    def form_token(self) -> str:
        """Forms carry it. Another site's page cannot know it, though the browser might send it the cookie."""
        return digest("form", self.token)


class Markers:
    """The first is whoever started the site."""

    def __init__(self, root: Path) -> None:
        folder = root / "results" / ".markers"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(folder / ".gitignore", "*\n")
        self._path, self._tokens = folder / "tokens.json", dict[str, str]()
        try:
            self._tokens = dict(json.loads(self._path.read_bytes())) if self._path.exists() else {}
        except (ValueError, TypeError):
            raise UserError(f"{self._path} is damaged. Delete it, and everybody gets a new link.") from None
        if not self._tokens:
            self.add(user_name())

    @property
    def everyone(self) -> list[Marker]:
        return [Marker(name, token, place == 0) for place, (name, token) in enumerate(self._tokens.items())]

    def with_token(self, token: str) -> Marker | None:
        return next(
            (each for each in self.everyone if secrets.compare_digest(each.token.encode(), token.encode())), None
        )

    def add(self, name: str) -> None:
        name = printable(" ".join(name.split()))[:60]
        if not name or name.casefold() in map(str.casefold, self._tokens):
            raise UserError("Give a name that no other marker has.")
        self._save(self._tokens | {name: secrets.token_urlsafe(24)})

    def remove(self, name: str) -> None:
        self._save({each.name: each.token for each in self.everyone if each.is_owner or each.name != name})

    def _save(self, tokens: dict[str, str]) -> None:
        write_whole(self._path, json.dumps(tokens))
        self._tokens = tokens
