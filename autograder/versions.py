"""Identifies the installed code, on which all that is stored from a run depends."""

import hashlib
import site
from functools import cache
from pathlib import Path


@cache
def package_fingerprint() -> str:
    """Returns a hash of this package's code and templates."""
    package = Path(__file__).parent
    files = sorted(path for pattern in ("*.py", "*.html") for path in package.rglob(pattern))
    own = [path for path in files if not path.is_relative_to(package / "bundled")]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in own)).hexdigest()


def installed_packages() -> list[str]:
    """The names in site-packages, which include each distribution's version. `package_fingerprint` covers ours."""
    folders = [Path(folder) for folder in (*site.getsitepackages(), site.getusersitepackages())]
    names = (path.name for folder in folders for path in folder.glob("*"))
    return sorted(name for name in names if not name.lstrip("_").startswith(("pycache", "autograder")))
