"""Keeps what each search for a checked line found, so that identical code is searched once in a class."""

import ast
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from autograder.files import digest, write_whole
from autograder.tutor.repair.checked_line import LineFinder, Suspect
from autograder.tutor.repair.statement_edits import Edit


@dataclass
class SearchOutcome:
    """`edits` mend the suspect at this index.

    If they are too many to name, `rethink` has the lines that stay and those that change.
    `may_borrow` says that a classmate's answer may still lend a line.
    """

    suspect: int = 0
    edits: list[Edit] = field(default_factory=list)
    rethink: tuple[list[int], list[int]] | None = None
    may_borrow: bool = False


_OUTCOME = TypeAdapter(SearchOutcome)


class SearchCache:
    """Outcomes by their `search_key`. Those in a `folder` are shared by all the processes of one run."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._own: dict[str, SearchOutcome] = {}

    def get(self, key: str) -> SearchOutcome | None:
        if key not in self._own and self._folder and (self._folder / key).exists():
            self._own[key] = _OUTCOME.validate_json((self._folder / key).read_bytes())
        return self._own.get(key)

    def put(self, key: str, outcome: SearchOutcome) -> None:
        self._own[key] = outcome
        if self._folder:
            write_whole(self._folder / key, _OUTCOME.dump_json(outcome))


def search_key(finder: LineFinder, suspects: list[Suspect], *lenders: object) -> str:
    """Returns a hash of what a search depends on: the code that the step runs, how it fails, the cases and lenders.

    Comments and spacing count only where they move a line of a suspect.
    """
    step, code = finder.step, finder.student.code
    needed = code.reachable_from({step.name})
    statements = [each for each in code.statements if not step.function or not needed.isdisjoint(each.binds)]
    return digest(
        step.name,
        [suspect.rows for suspect in suspects],
        [ast.unparse(each.node) for each in statements],
        [(each.mistake, each.call, each.actual, each.transcript) for each in finder.result.findings],
        finder.result.groups,
        [(case.call, case.expected) for case in [*step.cases, *step.derived]],
        lenders,
    )
