"""An assignment as the `rules` in course.toml make it. Only its own custom_rules.py knows what they mean."""

import re
import runpy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.course_code import located, running_course_code
from autograder.errors import CourseError
from autograder.notebooks.cells import Json

RULES_FILE = "custom_rules.py"
OTHER_RULES = "other-rules"  # The mistake of a step that is right for the usual rules alone.
CustomRules = Mapping[str, Mapping[str, object]]  # Each `rules` setting, by the id of its assignment.


@dataclass(frozen=True)
class Edition:
    """What differs from the assignment as it is written.

    `description` gives the rules in words, and is "" if they are the usual ones. `phrases` maps old text to new, in the
    notebook and in answers.toml. `modules` replace files that the checks import. `notice` is for the instructor.
    """

    description: str = ""
    phrases: Mapping[str, str] = field(default_factory=dict)
    modules: Mapping[str, str] = field(default_factory=dict)
    notice: str = ""

    def rewritten(self, text: str) -> str:
        """Returns the text with each phrase replaced, the longest first. None matches part of a word or number."""
        if not self.phrases:
            return text
        longest_first = sorted(self.phrases, key=len, reverse=True)
        return re.sub("|".join(map(_whole, longest_first)), lambda found: self.phrases[found[0]], text)

    def notebook(self, document: Json) -> Json:
        if not self.phrases:
            return document
        sources = (self.rewritten("".join(cell["source"])).splitlines(keepends=True) for cell in document["cells"])
        return document | {"cells": [cell | {"source": next(sources)} for cell in document["cells"]]}


def _whole(phrase: str) -> str:
    before, after = phrase[0].isalnum(), phrase[-1].isalnum()
    return r"(?<!\w)" * before + re.escape(phrase) + r"(?!\w)" * after


def edition_of(folder: Path, settings: CustomRules) -> Edition:
    """Asks the folder's custom_rules.py, which names the setting that it `FOLLOWS` and has `edition(setting)`."""
    path = folder / RULES_FILE
    with _running(path):
        names = runpy.run_path(str(path)) if settings and path.is_file() else {}
    followed = names.get("FOLLOWS", "")
    if folder.name in settings and followed != folder.name:
        why = f"It follows those of {followed}." if followed else f"That needs {path}: see docs/rules.md."
        raise CourseError(f"course.toml: assignments.{folder.name} cannot have rules of its own. {why}")
    if followed not in settings:
        return Edition()
    with _running(path):
        try:
            edition = names["edition"](settings[followed]) if "edition" in names else None
        except ValueError as error:
            raise CourseError(f"course.toml: assignments.{followed}.rules: {error}") from None
    if not isinstance(edition, Edition):
        raise CourseError(f"{path} needs a function edition(setting) that returns an Edition: see docs/rules.md.")
    return edition


@contextmanager
def _running(path: Path) -> Iterator[None]:
    try:
        with running_course_code():
            yield
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(located(error, path.__eq__, otherwise=path)) from None
