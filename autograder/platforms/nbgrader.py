"""nbgrader's submitted/, where a folder's name is the student's id and timestamp.txt holds the time."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from autograder.course.nbgrader import import_nbgrader
from autograder.platforms.base import Platform


class Nbgrader(Platform):
    name, title = "nbgrader", "nbgrader"
    overwrites_attempts = True
    fixes_student_ids = True
    time_file = "timestamp.txt"
    exchange_files = (time_file, "submission_secret.txt")

    def read_time(self, text: str) -> str:
        """Returns the time in `time_file` in ISO form, or "". The usual forms avoid nbgrader's slow import."""
        match = re.fullmatch(r"(\S+[ T][\d:.]+) ?(\S*)", text.strip())
        try:
            if match and match[2][:1].isalpha() and match[2] != "Z":
                return datetime.fromisoformat(match[1]).replace(tzinfo=ZoneInfo(match[2])).isoformat()
            time = datetime.fromisoformat("".join(match.groups()) if match else "")
            return time.replace(tzinfo=time.tzinfo or UTC).isoformat()
        except (ValueError, KeyError, OSError):
            return _parsed_by_nbgrader(text.strip())


def _parsed_by_nbgrader(text: str) -> str:
    """nbgrader's parser takes more forms, such as a zone's abbreviation."""
    import_nbgrader()
    from nbgrader.utils import parse_utc

    try:
        return str(parse_utc(text).replace(tzinfo=UTC).isoformat()) if text else ""
    except (ValueError, OverflowError):
        return ""


PLATFORM = Nbgrader()
