"""Finds the files that a notebook reads, beside it or elsewhere, so that the assignment can take them along."""

import glob
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.errors import UserError
from autograder.files import decode_text
from autograder.notebooks.cells import Cell

MOST_BYTES, _MOST_FILES = 100_000_000, 2000
_QUOTED = re.compile(r"""(["'])([^"'\n]{2,200})\1""")
_LINKED = re.compile(r"""(?:!\[[^\]]*\]\(|src=["'])([^)"' ]+)""")
_IMPORTED = re.compile(r"(?m)^\s*(?:from|import) +(\w+)")
_WRITES = re.compile(r"""(?:\.to_\w+|save\w*|imwrite)\((.*)|open\((.*),\s*(?:mode=)?["'][wx]|%%writefile +(\S+)""")
_LOAD = re.compile(r"(?m)^#? *%load +(\S+) *$")


def _written_by(code: str) -> set[str]:
    """Returns the paths that the code writes to, by their text or through a variable."""
    targets = " ".join("".join(groups) for groups in _WRITES.findall(code))
    assigned = (each for each in re.findall(r"(?m)^\s*(\w+) *=(.*)", code) if not re.search("read|load", each[1]))
    values = [value for name, value in assigned if re.search(rf"\b{name}\b", targets)]
    return {name for _, name in _QUOTED.findall(" ".join([targets, *values]))} | set(targets.split())


@dataclass
class DataFiles:
    """`files` are by their names in the assignment. `moved` has the new name of each path from outside."""

    folder: Path
    files: dict[str, bytes] = field(default_factory=dict)
    moved: dict[str, str] = field(default_factory=dict)

    def gather(self, cells: list[Cell]) -> list[Cell]:
        """Reads the files that the cells name, and returns the cells with those paths as they will be."""
        cells = [replace(cell, source=_LOAD.sub(self._loaded, cell.source)) for cell in cells]
        code = "\n".join(cell.source for cell in cells if cell.kind == "code")
        written = _written_by(code)  # Those hold an answer.
        names = [name for _, name in _QUOTED.findall(re.sub(r"(?m)^\s*#.*", "", code)) if name not in written]
        names += [name for cell in cells if cell.kind == "markdown" for name in _LINKED.findall(cell.source)]
        modules = _IMPORTED.findall(code)
        for module in modules:  # The list grows with what those import in turn.
            if (path := self.folder / f"{module}.py").is_file() and path.name not in written | self.files.keys():
                self._take(path.name)
                modules += _IMPORTED.findall(decode_text(path.read_bytes()))
            elif (self.folder / module / "__init__.py").is_file():
                self._take(module)
        for name in dict.fromkeys(names):
            self._take(name)
        for old, new in self.moved.items():
            quoted = re.compile(rf"""(?<=["'(]){re.escape(old)}(?=["')])""")
            cells = [replace(cell, source=quoted.sub(new, cell.source)) for cell in cells]
        return cells

    def _loaded(self, magic: re.Match[str]) -> str:
        """Returns the answer that `%load` would fetch, unless the cell has it already."""
        path = self.folder / magic[1]
        is_alone = not Cell(magic.string.replace(magic[0], "")).statements
        return f"# Solution\n{decode_text(path.read_bytes()) if is_alone else ''}" if path.is_file() else magic[0]

    def _take(self, name: str) -> None:
        pattern, path = re.sub(r"\{[^}]*\}", "*", name), Path(name)
        if not re.search(r"\w", pattern) or "://" in name or "\0" in name or "**" in pattern:
            return
        is_outside = path.is_absolute() or ".." in path.parts or name.startswith("~") or "\\" in name
        if is_outside:  # It may name a place on another machine, with the file now beside the notebook.
            base = re.split(r"[/\\]", name)[-1]
            found = [each for each in (self.folder / name, self.folder / base) if "." in base and each.is_file()]
            if found:
                self.moved[name] = base
                self._add(base, found[0])
            return
        is_pattern = "*" in pattern and ("/" in pattern or re.search(r"\.\w+$", pattern))
        for match in sorted(glob.glob(pattern if is_pattern else glob.escape(name), root_dir=self.folder)):
            top = self.folder / match
            for each in sorted(top.rglob("*"))[: _MOST_FILES + 1] if top.is_dir() else [top]:
                self._add(each.relative_to(self.folder).as_posix(), each)

    def _add(self, name: str, path: Path) -> None:
        is_hidden = any(part.startswith((".", "__pycache__")) for part in name.split("/"))
        if path.is_file() and not is_hidden and path.suffix != ".ipynb" and name not in self.files:
            if len(self.files) >= _MOST_FILES or sum(map(len, self.files.values())) + path.stat().st_size > MOST_BYTES:
                limit = f"{MOST_BYTES // 10**6} MB or {_MOST_FILES} files"
                raise UserError(f"{path} takes the notebook's data past {limit}. Give students a smaller sample.")
            self.files[name] = path.read_bytes()
