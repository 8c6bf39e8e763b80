"""The installed versions of some packages, and of all that they depend on."""

from importlib.metadata import PackageNotFoundError, distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def pins(requirements: list[str]) -> list[str]:
    """Lines for pip's constraints file, which installs nothing: a package that only a Mac needs does no harm there."""
    versions: dict[str, str] = {}
    seen: set[Requirement] = set()
    waiting = [Requirement(text) for text in requirements]
    while waiting:
        requirement = waiting.pop()
        if requirement in seen:
            continue
        seen.add(requirement)
        try:
            installed = distribution(requirement.name)
        except PackageNotFoundError:  # Such as one that only Linux needs.
            continue
        # No registry has a local build such as 2.1+cpu.
        versions[canonicalize_name(requirement.name)] = installed.version.partition("+")[0]
        dependencies = map(Requirement, installed.requires or [])
        waiting += [dependency for dependency in dependencies if _applies(dependency, requirement.extras)]
    return [f"{name}=={version}" for name, version in sorted(versions.items())]


def _applies(dependency: Requirement, extras: set[str]) -> bool:
    marker = dependency.marker
    return marker is None or any(marker.evaluate({"extra": extra}) for extra in ["", *extras])
