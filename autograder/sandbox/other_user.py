"""For root without Landlock or namespaces: each worker becomes an unused user, who owns only its scratch folder."""

import os
from pathlib import Path

from autograder.sandbox.plan import Reach

_UNUSED_IDS = range(50_000, 60_000)


class OtherUser:
    def restrict_server(self, reach: Reach, scratch_root: Path, own_folders: list[str]) -> None:
        scratch_root.chmod(0o711)

    def restrict_worker(self, scratch: str) -> None:
        user = _UNUSED_IDS[os.getpid() % len(_UNUSED_IDS)]
        for folder, _, files in os.walk(scratch):
            for path in (folder, *(os.path.join(folder, name) for name in files)):
                os.chown(path, user, user, follow_symlinks=False)
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)


def prepare() -> OtherUser | None:
    return OtherUser() if os.geteuid() == 0 else None
