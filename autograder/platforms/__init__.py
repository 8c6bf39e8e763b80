"""Learning platforms: how each names its files, lists its students and takes grades back.

Every module here that defines `PLATFORM`, an instance of `base.Platform`, is found at run time. So a new platform is
one new file, and no other code needs to know which platform it is dealing with.
"""

import pkgutil
from functools import cache
from importlib import import_module

from autograder.errors import UserError
from autograder.platforms.base import FolderListing, Origin, Platform, Stamp
from autograder.platforms.people import Roster, RosterTable
from autograder.sheets import Sheet

_PLAIN = Platform()


@cache
def all_platforms() -> list[Platform]:
    """Returns the platforms in the alphabetical order of their modules."""
    modules = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return [module.PLATFORM for module in modules if hasattr(module, "PLATFORM")]


def platform_of(source: Origin | Roster) -> Platform:
    """Returns the platform that a submission or a roster came from, or the plain default."""
    return next((platform for platform in all_platforms() if platform.name == source.platform), _PLAIN)


def read_roster(sheet: Sheet) -> Roster:
    """Returns the students in a platform's gradebook export, a table with headings or a bare list."""
    table = RosterTable.with_headings(
        sheet, [heading for platform in all_platforms() for heading in platform.id_headings]
    )
    roster = next(filter(None, (platform.read_roster(table) for platform in all_platforms())), None)
    roster = roster or Roster(_PLAIN.name, table.header, (table if table.columns else RosterTable.bare(sheet)).people())
    if not roster.people:
        raise UserError(f"{sheet.name} lists no students.")
    return roster


def read_stamps(listing: FolderListing) -> dict[str, Stamp]:
    """Returns, by name, the stamps of those files and folders in one folder that a platform has named."""
    return next(filter(None, (platform.read_names(listing) for platform in _strictest_first())), {})


def own_names(name: str) -> list[str]:
    """Returns a file's name, followed by the student's own name for it if a platform has added to that."""
    stamps = (platform.read_name(name) for platform in _strictest_first())
    return next(([name, stamp.own_name] for stamp in stamps if stamp and stamp.own_name), [name])


def is_link_page(name: str) -> bool:
    """Whether a file is a page in which a platform has saved a link or text that the student typed."""
    return any(name.endswith(platform.link_pages) for platform in all_platforms())


def _strictest_first() -> list[Platform]:
    return sorted(all_platforms(), key=lambda platform: -platform.strictness)
