"""Dates as platforms print them, in the user's language."""

import re
import unicodedata
from datetime import datetime

# The starts of each month's name in English, German, Dutch, French, Spanish, Portuguese, Italian and the Nordic three.
_MONTHS = [
    "jan ene gen", "feb fev", "mar mrz maa mrt", "apr avr abr", "may mai mei mag maj", "jun juin giu",
    "jul juil lug", "aug aou ago", "sep set", "oct okt out ott", "nov", "dec dez dic des",
]  # fmt: skip
_DATE = re.compile(
    r"(?:(\d\d?) (?:de )?([a-z]+)|([a-z]+) (\d\d?)) (?:de )?(\d{4}) (\d\d?) ?h?(\d\d)(?: \d\d)? ?([ap] ?m)?"
)


def read_time(text: str) -> str:
    """In ISO form, or "" if there is none. It reads "Sep 14, 2026 905 PM" and "Freitag, 2. Oktober 2026, 14:10"."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"['’]", "", plain)))
    for start in (0, *(space.end() for space in re.finditer(" ", words))):
        if (match := _DATE.match(words, start)) and (month := _month(match[2] or match[3])):
            hour = int(match[6]) % 12 + (12 if match[8][0] == "p" else 0) if match[8] else int(match[6])
            try:
                return datetime(int(match[5]), month, int(match[1] or match[4]), hour, int(match[7])).isoformat()
            except ValueError:
                return ""
    return ""


def _month(word: str) -> int:
    return next((number for number, starts in enumerate(_MONTHS, 1) if word.startswith(tuple(starts.split()))), 0)
