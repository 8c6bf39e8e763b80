"""Tells the course's own code in a notebook from the student's."""

import re

GENERATED_START = "# Made by the course. There is no need to read or change it."
GENERATED_END = "# End of the course's code."
_COURSE_IMPORT = re.compile(r"(?m)^from autograder\.")
# The badge and the due date, which the release adds.
ADDED_TEXT = re.compile(r"\[!\[Open in Colab\]\S+|\*\*Due:\*\* [\d-]+ [\d:]+ \(\S+\)")


def without_generated(source: str) -> str:
    """The source with the course's generated code blanked, and every other line where it was."""
    while (start := f"\n{source}".find(f"\n{GENERATED_START}\n")) >= 0:
        code, _, after = source[start:].partition(f"\n{GENERATED_END}")
        source = re.sub(r"#@title.*\n\Z", "\n", source[:start]) + "\n" * (code.count("\n") + 1) + after
    return source


def own_part(source: str) -> str:
    """A cell without the code that sets up or runs the course, which is no work of the student's."""
    source = without_generated(source).lstrip("\n") if GENERATED_START in source else source
    return "" if _COURSE_IMPORT.search(source) else source
