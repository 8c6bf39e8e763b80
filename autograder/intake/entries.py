"""Lists the files in a download, looking inside zips. Nothing is unpacked to disk and no link is followed."""

import io
import lzma
import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from autograder.errors import Unreadable, UserError
from autograder.files import MAX_FILE_BYTES, MB, OFFICE_LOCK, decode_text, digest, printable

MAX_UNPACKED_BYTES = 4096 * MB
MAX_ENTRIES = 100_000
MAX_NESTING = 3
MAX_FOLDER_DEPTH = 32
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "node_modules", "site-packages", "venv"}
_HIDDEN_CLUTTER = (".git", ".venv", "._*", ".DS_Store", f"{OFFICE_LOCK}*")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, EOFError, OSError, ValueError)
_LONGEST_NAME = 1000
_IS_A_LINK = "is a link, and links are not followed."
_TOO_LARGE = f"is larger than the limit of {MAX_FILE_BYTES // MB} MB."
_TOO_DEEP = f"is more than {MAX_FOLDER_DEPTH} folders deep."


@dataclass(eq=False)
class DownloadedFile:
    """A file in a download. `read` raises Unreadable if it cannot be had."""

    parts: tuple[str, ...]
    read: Callable[[], bytes]

    @property
    def name(self) -> str:
        return "/".join(self.parts)


def list_entries(path: Path, leave_out: Path) -> list[DownloadedFile]:
    """Returns the files at `path`, named relative to it. The folder `leave_out` is skipped."""
    if path.is_dir():
        return list(_walk(path, (), leave_out.resolve()))
    if not path.is_file():
        raise UserError(f"{path} does not exist." if not path.exists() else f"{path} is not a file or a folder.")
    if not is_zip(path.name):
        return [DownloadedFile((printable(path.name),), partial(_read_file, path))]
    try:
        return _unzip(path, (), 1, _Allowance())
    except Unreadable as problem:
        raise UserError(f"{path} {problem}") from None


def list_as_they_are(folder: Path, ignored: list[str], parts: tuple[str, ...] = ()) -> list[DownloadedFile]:
    """Returns a folder's files, except `ignored` ones. Hidden files stay and zips stay closed, for code to read."""
    try:
        children = sorted(os.scandir(folder), key=lambda child: child.name)
    except OSError as error:
        return [refused(parts or (folder.name,), f"cannot be opened: {error.strerror}.")]
    entries = []
    for child in children:
        path, inner = Path(child.path), (*parts, printable(child.name))
        if any(fnmatch(path.name, pattern) for pattern in [*ignored, *_CLUTTER, *_HIDDEN_CLUTTER]):
            continue
        if child.is_symlink():
            entries.append(refused(inner, _IS_A_LINK))
        elif child.is_dir() and len(inner) > MAX_FOLDER_DEPTH:
            entries.append(refused(inner, _TOO_DEEP))
        elif child.is_dir():
            entries += list_as_they_are(path, ignored, inner)
        elif child.is_file():
            entries.append(DownloadedFile(inner, partial(_read_file, path)))
    return entries


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def refused(parts: tuple[str, ...], reason: str) -> DownloadedFile:
    """Returns a file that raises Unreadable with `reason` when it is read."""

    def read() -> bytes:
        raise Unreadable(reason)

    return DownloadedFile(parts, read)


def _is_clutter(name: str) -> bool:
    return name in _CLUTTER or name.startswith((".", OFFICE_LOCK))


def _walk(folder: Path, parts: tuple[str, ...], leave_out: Path) -> Iterator[DownloadedFile]:
    try:
        children = sorted(os.scandir(folder), key=lambda child: child.name)
    except OSError as error:
        yield refused(parts or (folder.name,), f"cannot be opened: {error.strerror}.")
        return
    if parts[1:] == () and parts and all(_is_clutter(child.name) for child in children):
        yield refused(parts, "is an empty folder.")
    for child in children:
        path, inner = Path(child.path), (*parts, printable(child.name))
        if _is_clutter(child.name):
            continue
        if child.is_symlink():
            yield refused(inner, _IS_A_LINK)
        elif child.is_dir() and len(inner) > MAX_FOLDER_DEPTH:
            yield refused(inner, _TOO_DEEP)
        elif child.is_dir():
            yield from _walk(path, inner, leave_out) if path.resolve() != leave_out else ()
        elif not child.is_file():
            yield refused(inner, "is not an ordinary file.")
        elif is_zip(child.name):
            yield from _unzip_inner(partial(_read_file, path), inner, 1, _Allowance(), path)
        else:
            yield DownloadedFile(inner, partial(_read_file, path))


def _read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(_TOO_LARGE)
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be opened: {error.strerror}.") from None


@dataclass
class _Allowance:
    """The bytes and entries that a zip, with the zips inside it, may still hold."""

    size: int = MAX_UNPACKED_BYTES
    entries: int = MAX_ENTRIES

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        size = sum(member.file_size for member in members)
        if len(members) > self.entries:
            raise Unreadable(f"has more than the limit of {MAX_ENTRIES:,} entries.")
        if size > self.size:
            raise Unreadable(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // MB:,} MB.")
        self.size -= size
        self.entries -= len(members)


def _unzip(file: Path | io.BytesIO, parts: tuple[str, ...], depth: int, allowance: _Allowance) -> list[DownloadedFile]:
    if depth > MAX_NESTING:
        raise Unreadable(f"is nested deeper than the limit of {MAX_NESTING} zips.")
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_FAULTS as error:
        raise Unreadable(f"is not a whole zip file ({error}). Download it again.") from None
    allowance.spend(archive.infolist())
    entries = []
    too_deep: set[tuple[str, ...]] = set()
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        name = _member_name(member)
        steps = [step for step in name.split("/") if step not in ("", ".")]
        inner = (*parts, *(printable(_shortened(step)) for step in steps if step != ".."))
        if name.endswith("/") or inner == parts or any(map(_is_clutter, inner)):
            continue
        read = partial(_read_member, archive, member)
        if ".." in steps or name.startswith("/"):
            entries.append(refused((*parts, inner[-1]), "has a path that leads out of its zip."))
        elif len(inner) - 1 > MAX_FOLDER_DEPTH:
            too_deep.add(inner[: MAX_FOLDER_DEPTH + 1])  # As on disk, the first folder past the limit is refused, once.
        elif stat.S_ISLNK(member.external_attr >> 16):
            entries.append(refused(inner, _IS_A_LINK))
        elif is_zip(name):
            entries += _unzip_inner(read, inner, depth + 1, allowance)
        else:
            entries.append(DownloadedFile(inner, read))
    return entries + [refused(folder, _TOO_DEEP) for folder in sorted(too_deep)]


def unzip_inner(read: Callable[[], bytes], parts: tuple[str, ...]) -> list[DownloadedFile]:
    return _unzip_inner(read, parts, 1, _Allowance())


def _unzip_inner(
    read: Callable[[], bytes], parts: tuple[str, ...], depth: int, allowance: _Allowance, path: Path | None = None
) -> list[DownloadedFile]:
    """Returns the files in a zip within the download. A bad zip becomes one refused file, and stops nobody else."""
    try:
        # A large zip on disk is read in place; small ones are not kept open, since a class may have thousands.
        file = path if path and os.path.isfile(path) and path.stat().st_size > MAX_FILE_BYTES else io.BytesIO(read())
        return _unzip(file, parts, depth, allowance) or [refused(parts, "is an empty zip.")]
    except Unreadable as problem:
        return [refused(parts, str(problem))]


def _shortened(name: str) -> str:
    """Cuts the middle out of a name far longer than any disk allows, on which the platforms' patterns would hang."""
    return name if len(name) <= _LONGEST_NAME else f"{name[:300]}~{digest(name)}~{name[-100:]}"


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & 0x800:  # Many tools write UTF-8 without saying so.
        try:
            return name.encode("cp437").decode("utf-8")
        except UnicodeError:
            pass
    return name


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.file_size > MAX_FILE_BYTES:
        raise Unreadable(_TOO_LARGE)
    try:
        with archive.open(member) as stream:
            return stream.read(MAX_FILE_BYTES)
    except _ZIP_FAULTS as error:
        raise Unreadable(f"cannot be unpacked ({str(error)[:100]}).") from None


def by_part(entries: list[DownloadedFile], depth: int) -> dict[str, list[DownloadedFile]]:
    """Groups files by the part of their paths at `depth`."""
    groups: dict[str, list[DownloadedFile]] = {}
    for entry in entries:
        groups.setdefault(entry.parts[depth], []).append(entry)
    return groups


def text_of(entry: DownloadedFile) -> str:
    try:
        return decode_text(entry.read()[:200_000])
    except Unreadable:
        return ""
