"""A launcher's configuration, and the paths that it lets workers read."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Kind = Literal["harness", "shell"]
_FOR_LIBRARIES = """
/usr/lib /usr/lib64 /lib /lib64 /etc/ld.so.cache /usr/share/zoneinfo /etc/localtime /etc/mime.types /etc/os-release
/usr/share/fonts /usr/local/share/fonts /dev/urandom /dev/random /dev/zero
/proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup
""".split()  # noqa: SIM905
_FOR_PROGRAMS = """
/bin /usr/bin /usr/libexec /usr/share /usr/include /usr/local/bin /usr/local/lib
/etc/alternatives /etc/fonts /etc/passwd /etc/group /etc/nsswitch.conf /etc/ssl/certs /etc/ssl/openssl.cnf
/etc/debian_version /etc/gitconfig /etc/lsb-release /etc/timezone /etc/matplotlibrc /var/cache/fontconfig
""".split()  # noqa: SIM905
_IN_AN_ENVIRONMENT = ["bin", "share", "include", "ssl", "etc/fonts", "pyvenv.cfg"]


@dataclass(frozen=True)
class Plan:
    """What workers run. A harness answers the checks' requests. A shell runs cells, and may start programs.

    `preload` names the modules to import before the fork. `hidden` paths stay unreadable even inside the Python
    installation, and `readable` ones are opened to the workers. `without` lists the layers that failed here.
    """

    kind: Kind = "harness"
    preload: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    readable: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)


@dataclass
class Reach:
    """The paths that a worker may read: `trees`, except `hidden`. `named` has them with symlinks unresolved."""

    named: list[str]
    trees: list[Path]
    hidden: list[Path]


def reach_of(plan: Plan) -> Reach:
    system = _installation() + (_programs() if plan.kind == "shell" else [])
    hidden = _existing([*plan.hidden, *(os.path.join(folder, "autograder") for folder in sys.path)])
    return Reach([*system, *plan.readable], _outermost(_existing(system)) + _existing(plan.readable), hidden)


def _installation() -> list[str]:
    """Returns the folders of Python and its libraries. sys.path won't do: it may hold the whole course."""
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages(), *_FOR_LIBRARIES]
    folders += [os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    folders += [folder for folder in sys.path if folder.endswith(("site-packages", "dist-packages", "lib-dynload"))]
    # A framework on macOS, such as python.org's, keeps the interpreter and its library beside lib/.
    return [*folders, sys.base_prefix] if sysconfig.get_config_var("PYTHONFRAMEWORK") else folders


def _programs() -> list[str]:
    own = [os.path.join(prefix, part) for prefix in (sys.prefix, sys.base_prefix) for part in _IN_AN_ENVIRONMENT]
    return [*_FOR_PROGRAMS, *own, sys.executable]


def _existing(paths: Iterable[str]) -> list[Path]:
    return [Path(path).resolve() for path in paths if os.path.exists(path)]


def _outermost(paths: list[Path]) -> list[Path]:
    found = set(paths)
    return sorted(path for path in found if found.isdisjoint(path.parents))
