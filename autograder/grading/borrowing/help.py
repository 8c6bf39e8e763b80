"""Gives a failed step its checked line in grading: by small edits first, and then by borrowing."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from autograder.grading.borrowing.differences import Difference
from autograder.grading.borrowing.lenders import anonymous, in_names_of, nearest
from autograder.grading.borrowing.search_cache import SearchCache, SearchOutcome, search_key
from autograder.notebooks.code import Function
from autograder.tutor.repair.checked_line import LineFinder, Suspect, quoted_line, shown_number
from autograder.tutor.repair.rows import CELL, rows_of
from autograder.tutor.repair.search import Abandoned, Search

MOST_LINES, _LAST_TRIES = 3, 8
# The lenders, the tries with each, and the most lines that may differ. A dialogue is far slower to judge.
_FUNCTION_BUDGET, _DIALOGUE_BUDGET = (12, 60, 40), (2, 15, 8)


def find_line(finder: LineFinder, listed: Sequence[str], classmates: Sequence[str] | None, cache: SearchCache) -> str:
    """Adds a checked line, if there is one. Otherwise returns the student's code, for which the class may have one.

    `listed` starts with the solution. With `classmates`, the small edits have already been tried.
    """
    if not (suspects := finder.suspects()):
        return ""
    key = search_key(finder, suspects, listed, classmates)
    outcome = cache.get(key)
    # A line is checked on this student's own notebook, whoever it was first found for.
    if outcome is None or (outcome.edits and not suspects[outcome.suspect].search.credit(outcome.edits[-1].rows)):
        outcome = _search(finder, suspects, listed, classmates)
        if not finder.student.hit_clock:  # A busy machine may have cut the search short.
            cache.put(key, outcome)
    suspect = suspects[outcome.suspect]
    if outcome.rethink:
        finder.say(_what_to_rethink(suspect, *outcome.rethink))
    elif outcome.edits:
        finder.report(suspect, outcome.edits)
    return anonymous(suspect.function) if outcome.may_borrow else ""


def _search(
    finder: LineFinder, suspects: list[Suspect], listed: Sequence[str], classmates: Sequence[str] | None
) -> SearchOutcome:
    def is_own(function: Function) -> bool:
        return function.name in (finder.step.name, CELL)

    def lender_for(function: Function) -> Function | None:
        return in_names_of(function, listed[0]) if listed and is_own(function) else None

    for index, suspect in enumerate(suspects if classmates is None else ()):
        if edits := finder.small_edits(suspect, lender_for(suspect.function)):
            return SearchOutcome(index, edits)
    suspect, difference = suspects[0], None
    if not is_own(suspect.function) or not suspect.start_search():
        return SearchOutcome()
    with suppress(Abandoned):
        difference = _smallest_difference(suspect, nearest(anonymous(suspect.function), [*listed, *(classmates or ())]))
    if difference and suspect.search.credit(difference.rows()) == 1:
        if difference.size <= MOST_LINES:
            return SearchOutcome(0, difference.edits())
        staying, changing = difference.lines_to_rethink()
        if len(staying) >= 2 and len(staying) * 2 >= len(changing):  # With fewer left, naming them is no help.
            return SearchOutcome(0, difference.edits(), (staying, changing), may_borrow=True)
    return SearchOutcome(may_borrow=True)


def _smallest_difference(suspect: Suspect, lenders: list[str]) -> Difference | None:
    most_lenders, most_tries, most_lines = _FUNCTION_BUDGET if isinstance(suspect.search, Search) else _DIALOGUE_BUDGET
    works, best = suspect.search.works, None
    for source in lenders[:most_lenders]:
        if not (lent := rows_of(in_names_of(suspect.function, source))):
            continue
        difference = Difference(suspect.rows, lent)
        if not 0 < difference.size <= most_lines or not works(difference.rows()):
            continue
        difference.shrink(works, most_tries)
        if difference.size <= MOST_LINES:  # The student is to be told of each, so none may be needless.
            difference.shrink(works, _LAST_TRIES)
        is_rewrite = len(suspect.rows) > 2 and works(difference.borrowed_only())
        if not is_rewrite and (best is None or difference.size < best.size):
            best = difference
        if best and best.size < MOST_LINES:
            break
    return best


def _what_to_rethink(suspect: Suspect, staying: list[int], changing: list[int]) -> str:
    order = sorted(staying + changing)

    def listed(lines: list[int]) -> str:
        runs = [list(run) for is_listed, run in groupby(order, lines.__contains__) if is_listed]
        ends = [dict.fromkeys(str(shown_number(suspect.cell, line)) for line in (run[0], run[-1])) for run in runs]
        return ("lines " if lines[1:] else "line ") + ", ".join("–".join(each) for each in ends)

    return (
        f"We found no small change that mends this. There is a right answer in which {listed(staying)} stay as they "
        f"are. Rethink {listed(changing)}, and what follows there. {quoted_line(suspect.cell, changing[0])}"
    )
