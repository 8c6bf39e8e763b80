"""Parses the times that learning platforms print, in the user's language."""

import re
from functools import lru_cache

# The time of day after the year. Brightspace puts it in file names, so it has no colon: "905 PM", "14h10", "14_10".
_CLOCK = re.compile(r"(?<=\d{4})\D+(\d\d?) ?[:._h]?(\d\d)(?:[:._]\d\d)?\s*(?:([ap])\.?\s?m)?.*", re.IGNORECASE)
# Punctuation, but for the hyphen of "sexta-feira", and the "d." that Danish puts before the day.
_SEPARATORS = re.compile(r"(?:[\s,._]|(?<=\d)-|-(?=\d)|\bd\.)+")
# These need a whole date with the month in words, so that neither "yesterday" nor "01/02/2026" is guessed at.
_FORMATS = [
    f"{weekday}{date} {clock}"
    for weekday in ("%A ", "")
    for date in ("%d %B %Y", "%B %d %Y")
    for clock in ("%H:%M", "%I:%M %p", "%H:%M %p")
]


@lru_cache(maxsize=4096)
def read_time(text: str) -> str:
    """Returns the time in ISO format, to the minute, or "" unless the text has a whole date and a time of day.

    "Sep 14, 2026 905 PM" gives "2026-09-14T21:05:00". "Freitag, 2. Oktober 2026, 14:10" is read too.
    """
    from dateparser.date import DateDataParser  # Slow to import, and most downloads have no such times.

    text = _CLOCK.sub(lambda clock: f" {clock[1]}:{clock[2]}" + (f" {clock[3]}m" if clock[3] else ""), text)
    parser = DateDataParser(settings={"PARSERS": ["custom-formats"]})
    time = parser.get_date_data(_SEPARATORS.sub(" ", text), _FORMATS).date_obj
    return time.isoformat() if time else ""
