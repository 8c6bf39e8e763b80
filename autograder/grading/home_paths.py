"""Rewrites the paths that only hold on a student's own machine or in Colab, so that they lead into the working folder.

Only the text of the student's cells changes. A path that a test passes in is untouched, and so is the sandbox.
"""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment
from autograder.grading.results import Result, ask_for_review, shortened
from autograder.notebooks.cells import Cell
from autograder.notebooks.generated import without_generated
from autograder.sandbox.colab import needs_colab

_HOME = re.compile(
    r"(/content|/gdrive|/Users|/home|/Volumes|(\./)?g?drive/My ?Drive)(/|$)"
    r"|(~|[A-Za-z]:|Desktop|Downloads|Documents)[/\\]"
)
_QUOTED = re.compile(r"""(["'])(?P<path>[^"'\n]{0,500})\1""")
_CD = re.compile(r"""(?m)^[ \t]*%?cd +(?P<path>[^"'\s][^"'\n]*?) *$""")
_FILE_NAME = re.compile(r"\.\w{1,8}$")
_WRITES = re.compile(r"""\.to_\w+\(|save|download|["'][wax]b?["']""")
_USES_FILES = re.compile(
    r"(?m)(open|(read|load)\w{0,40}|\wtxt|chdir|listdir|glob|walk|exists|connect|\wFile)\(|^\s*%?cd "
)
_IS_ONLY_TEXT = re.compile(r"""\s*(print\b|return\b|assert\b|'{3}|"{3})""")
_COLAB = "`google.colab` is not available in grading, so a stand-in was used. It mounts and downloads nothing."
_NOT_FOUND = "Your code looks for a file on your own computer or in Colab, which grading may not have found."
_MOST_LISTED = 5


class HomePaths:
    """The paths of one submission. `moved` maps each to its replacement, and `sources` a new cell text to the old."""

    def __init__(self, assignment: Assignment, own_files: Collection[str], sources: list[str]) -> None:
        """`sources` are those of the student's code cells."""
        self._files = [PurePosixPath(name) for name in dict.fromkeys([*assignment.support_files, *own_files])]
        self._folders = list(dict.fromkeys(folder for file in self._files for folder in file.parents[:-1]))
        self._readable = assignment.spec.readable
        self._given = {cell.released for notebook in assignment.notebooks for cell in notebook.cells}
        self._uses_files = any(map(_reads_files, [*self._given, *sources])) or any(map(_writes_files, sources))
        self.moved: dict[str, str] = {}
        self.sources: dict[str, str] = {}
        self._uses_colab = self._uploads = self._has_folder = self._lacks_file = False

    def rewritten(self, cell: Cell) -> Cell:
        """Returns the cell with its paths replaced, if it is the student's own."""
        if cell.kind != "code" or cell.is_locked or cell.source in self._given:
            return cell
        own = without_generated(cell.source)
        self._uses_colab |= needs_colab(own)
        self._uploads |= "files.upload(" in own
        writes = _writes_files(own) and not re.search(r"read|load", own)
        source = "\n".join(
            self._rewritten_line(line, writes) if is_own and self._may_lead_to_a_file(line) else line
            for line, is_own in zip(cell.source.split("\n"), own.split("\n"), strict=False)
        )
        if source == cell.source:
            return cell
        self.sources[source] = cell.source
        return replace(cell, source=source)

    def _may_lead_to_a_file(self, line: str) -> bool:
        """Whether a path on this line may be opened. In an exercise on strings, it is only data."""
        if ".mount(" in line or line.lstrip().startswith("#") or not self._uses_files:
            return False
        return bool(_USES_FILES.search(line) or _WRITES.search(line) or not _IS_ONLY_TEXT.match(line))

    def _rewritten_line(self, line: str, cell_only_writes: bool) -> str:
        def replacement(match: re.Match[str]) -> str:
            path = match["path"]
            if (local := self._local(path, is_written=cell_only_writes or bool(_WRITES.search(line)))) is None:
                return match[0]
            self.moved[path] = local
            return match[0].replace(path, local)

        return (_CD if _CD.match(line) else _QUOTED).sub(replacement, line)

    def _local(self, path: str, is_written: bool) -> str | None:
        """Returns the path within the working folder that `path` stands for, or None to leave it as it is."""
        is_home = bool(_HOME.match(path))
        if not (is_home or path.startswith(("/", "../"))) or any(
            map(PurePosixPath(path).is_relative_to, self._readable)
        ):
            return None
        parts = re.split(r"[/\\]+", path)
        # A path like '/weather.csv' is mostly the second half of one.
        if (len(parts) > 2 or is_home) and (file := _closest(parts, self._files)):
            return file
        if not is_home:
            return None
        # The tail is what follows the folder: a file's name, a template's fields, or nothing after a last slash.
        fields = (place for place, part in enumerate(parts) if re.search(r"[{*%]", part))
        is_file = bool(_FILE_NAME.search(parts[-1]))
        cut = next(fields, len(parts) - (is_file or not parts[-1]))
        is_named = is_file and cut == len(parts) - 1 and not re.search(r"[{*%]", parts[-1])
        self._lacks_file |= is_named and not is_written
        self._has_folder |= not is_named
        return "/".join([_closest(parts[:cut], self._folders) or ".", *parts[cut:]])

    def report(self, result: Result, is_rewritten: bool) -> None:
        """Adds the notes, and asks for a review of each failure that a path or an upload may have caused."""
        notes = [_COLAB] if self._uses_colab else []
        if is_rewritten:
            moved = list(self.moved.items())[:_MOST_LISTED]
            notes += [f"The path `{shortened(old)}` is not here, so `{shortened(new)}` was used." for old, new in moved]
        result.notes += notes
        result.repairs = result.repairs + notes
        for step in result.steps.values():
            if step.status == "failed" and self._may_explain(step):
                ask_for_review(step, _NOT_FOUND)
                result.status = "needs_review"

    def _may_explain(self, step: StepResult) -> bool:
        if self._lacks_file or (self._uploads and len(self._files) != 1):
            return True
        for finding in step.findings:
            kind, _, text = finding.error.partition(": ")
            is_elsewhere = self.moved or re.search(r"/(content|Users|home|Desktop|Downloads|Documents)/", text)
            if (
                (kind == "FileNotFoundError" and is_elsewhere)
                or (kind == "NameError" and (self._has_folder or self._uploads))
                or (kind == "KeyError" and self._uploads)
            ):
                return True
        return False


@lru_cache(maxsize=256)  # A class shares most of its cells.
def _reads_files(source: str) -> bool:
    return bool(_USES_FILES.search(without_generated(source)))


def _writes_files(source: str) -> bool:
    return bool(_WRITES.search(without_generated(source)))


def _closest(parts: list[str], known: list[PurePosixPath]) -> str | None:
    """Returns the one known path that shares the most last parts with these, in any letter case."""

    def shared(path: PurePosixPath) -> tuple[int, bool]:
        pairs = zip(reversed(parts), reversed(path.parts), strict=False)
        same = [ours.casefold() == theirs.casefold() for ours, theirs in pairs]
        count = [*same, False].index(False)
        return count, count == len(path.parts)

    best = max(map(shared, known), default=(0, False))
    closest = [str(path) for path in known if shared(path) == best]
    # The name goes between quotes in the student's code.
    return closest[0] if best[0] and len(closest) == 1 and not re.search(r"""["'\\\n]""", closest[0]) else None
