"""The one folder that a worker may write in."""

import errno
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from autograder.files import suits_windows

WORKING_FOLDER = "work"  # Where a shell runs. The folder around it is its home, and holds temporary files.
MAX_NEW_FILES = 10_000
_MOST_BYTES_READ = 10 * 2**20
# The errors that a file's name can cause. Others, such as a full disk, are no fault of one student's.
_BAD_NAME = {errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENOENT, errno.EINVAL, errno.EILSEQ}
_IS_WINDOWS = os.name == "nt"


class Scratch:
    def __init__(self, root: str, files: Mapping[str, bytes]) -> None:
        """Creates the folder with `files`, by relative path. Of two that clash, the first is kept.

        `left_out` lists the paths that clashed, or that this system cannot have.
        """
        self.path = tempfile.mkdtemp(dir=root)
        self._given_files = self._given_bytes = 0
        self.left_out = [name for name, content in files.items() if not self._add(name, content)]

    def _add(self, name: str, content: bytes) -> bool:
        """Writes one file, and returns whether its name allowed that."""
        path = Path(self.path, name)
        if ".." in path.parts[1:] or not path.is_relative_to(self.path):
            return False
        if _IS_WINDOWS and not suits_windows(name):
            return False
        self._given_files += name.count("/") + 1
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(content)
        except (ValueError, RecursionError):
            return False
        except OSError as error:
            if error.errno in _BAD_NAME or os.path.isdir(path):  # Windows denies access to a folder.
                return False
            raise
        if content.startswith((b"#!", b"\x7fELF")) or name.endswith(".sh"):
            path.chmod(0o755)
        self._given_bytes += len(content)
        return True

    def has_grown_by(self, most_bytes: int) -> bool:
        """Whether the worker has added too many bytes or files. The system limits only single files."""
        waiting, files, size = [self.path], -self._given_files, -self._given_bytes
        while waiting:
            with suppress(OSError), os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    # On Windows, `entry.stat` has the size from before a file was opened.
                    files, size = files + 1, size + os.lstat(entry.path).st_size
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
                    if files > MAX_NEW_FILES or size > most_bytes:
                        return True
        return False

    def names_in(self, folder: str) -> list[str]:
        with suppress(OSError):
            return sorted(os.listdir(Path(self.path, folder)))
        return []

    def read(self, name: str) -> bytes | None:
        """Returns a regular file's bytes, or None if it is huge or outside the folder. End the worker first."""
        with suppress(OSError, ValueError, RuntimeError):
            path = Path(self.path, name).resolve()
            if (
                path.is_relative_to(Path(self.path).resolve())
                and path.is_file()
                and path.stat().st_size <= _MOST_BYTES_READ
            ):
                return path.read_bytes()
        return None

    def close(self) -> None:
        remove_folder(self.path)


def remove_folder(folder: str) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.path.exists(folder) and os.name == "posix":  # It is very deep, or was made without permissions.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True)
