"""What the commands print."""

import json
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from autograder.course.assignment import Assignment
from autograder.gradebook.changes import Change
from autograder.gradebook.grades import Grade
from autograder.pipeline.class_results import ClassResults, protection_warnings
from autograder.pipeline.update import Item, Watcher
from autograder.programs import quoted
from autograder.reports.pages import number
from autograder.text import counted

_SIGNS = {"passed": "+", "failed": "x", "not_attempted": ".", "needs_review": "?"}
_STYLES = {"+": Style(color="green"), "x": Style(color="red"), ".": Style(dim=True), "?": Style(color="yellow")}
WIDTH_IN_A_FILE = 400


def print_scores(assignment: Assignment, grades: list[Grade]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)  # Students' names stay text.
    if not console.is_terminal:
        console.width = WIDTH_IN_A_FILE
    rows = [["Student", "Score", "Pending", "Steps", "Notes"]]
    rows += [[grade.label[:60], *_cells(grade, assignment.automatic_steps)] for grade in grades]
    key = ", ".join(f"{sign} {status.replace('_', ' ')}" for status, sign in _SIGNS.items())
    console.print(f"\n{assignment.spec.title}\n")
    console.print(Segments(_table(rows, console.width)), crop=False, end="")
    console.print(f"\nSteps, in order: {', '.join(assignment.automatic_steps)} ({key})")


def _table(rows: list[list[str]], width: int) -> Iterator[Segment]:
    """Lines up the scores, and wraps the notes. Rich's own Table takes over half a second for 1,000 students."""
    widths = [max(cell_len(row[column]) for row in rows) + 2 for column in range(4)]
    for row in rows:
        *start, signs = map(set_cell_size, row, widths)
        if row is rows[0]:
            yield Segment("".join([*start, signs, row[-1]]), Style(bold=True))
        else:
            yield Segment("".join(start))
            yield from (Segment(sign, _STYLES.get(sign)) for sign in signs)
            yield Segment(f"\n{' ' * sum(widths)}".join(textwrap.wrap(row[-1], max(width - sum(widths), 20))))
        yield Segment.line()


def _cells(grade: Grade, steps: list[str]) -> list[str]:
    if grade.status == "unreadable":
        return ["-", "-", "", f"unreadable: {grade.reason}"]
    signs = " ".join(_SIGNS[grade.steps[name].status] for name in steps)
    return [f"{number(grade.score)}/{number(grade.max_score)}", number(grade.pending), signs, _notes(grade)]


def _notes(grade: Grade) -> str:
    notes: list[str] = []
    if grade.ignored or grade.excused:
        notes.append(grade.standing)
    elif grade.status == "needs_review":
        notes.append("NEEDS REVIEW")
    if grade.whole_score is not None:
        notes.append("whole score")
    if grade.repairs:
        notes.append("repaired")
    if grade.penalty:
        notes.append(f"late -{number(grade.penalty)}")
    mistakes = dict.fromkeys(step.mistakes[0] for step in grade.steps.values() if step.mistakes)
    notes.append(textwrap.shorten(", ".join(mistakes), 70, placeholder=" ..."))
    return " ".join(notes)


def short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


class ChangePrinter(Watcher):
    """Prints the scores that have changed, and on standard error, the news of waits and backups."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self._stream = stream or sys.stdout

    def tell(self, text: str) -> None:
        print(text, file=sys.stderr)

    def list_changes(self, changes: list[Change]) -> bool:
        if changes:
            print(f"\n{counted(len(changes), 'score')} changed:", *changes, sep="\n  ", file=self._stream, flush=True)
        return True


class Printer(ChangePrinter):
    """Also prints a run's progress and warnings on standard error, and with `table`, the scores."""

    def __init__(self, table: bool) -> None:
        super().__init__(sys.stdout if table else sys.stderr)
        self._table, self._warned = table, set[str]()

    def progress(self, graded: Iterable[Item], total: int) -> Iterable[Item]:
        if sys.stderr.isatty():
            from rich.progress import track  # Slow to import.

            yield from track(graded, "Grading", total, console=Console(stderr=True), transient=True)
            return
        for done, submission in enumerate(graded, 1):
            if done * 10 // total > (done - 1) * 10 // total and (total > 20 or done == total):
                self.tell(f"Grading: {done}/{total}")
            yield submission

    def settled(self, results: ClassResults) -> None:
        if self._table:
            print_scores(results.assignment, results.grades)
        if results.due:
            print(results.due, file=self._stream)
        if missing := results.book.missing:
            print(f"Not handed in ({len(missing)}): {'; '.join(missing)}", file=self._stream)
        self.warn(current_warnings(results))

    def warn(self, warnings: list[str]) -> None:
        for warning in warnings:
            if warning not in self._warned:
                self.tell(f"Warning: {warning}")
        self._warned.update(warnings)


def current_warnings(results: ClassResults) -> list[str]:
    """Returns the warnings to print. Those about protections are news only after students' code has run."""
    graded = [each.result for each in results.book.handed_in() if each.result]
    known = [] if results.graded_now else protection_warnings(graded)
    return [warning for warning in results.warnings if warning not in known]


def print_json(results: ClassResults) -> None:
    """Prints results.json indented, and with escapes that keep it valid whatever the terminal's encoding."""
    print(json.dumps(json.loads((results.folder.results / "results.json").read_bytes()), indent=1))


def print_places(results: ClassResults) -> None:
    unchanged = len(results.book.handed_in()) - results.graded_now
    print(
        f"\nGraded {results.graded_now}"
        + (f"; {unchanged} left as they were. --force grades those again." if unchanged else ".")
    )
    print(f"Report:   {short(results.folder.results / 'report.html')}")
    print(f"Grades:   {short(results.folder.results / 'grades.csv')}")
    student = results.grades[0].student if len(results.grades) == 1 else "STUDENT"
    print(f"Feedback: {short(_first_page(results, student))}")
    if pairs := results.similar:
        print(f"Similar:  {counted(len(pairs), 'pair')}, shown by: autograder mark{results.folder.out_option}")


def _first_page(results: ClassResults, student: str) -> Path:
    names = [*(part.notebook for part in results.assignment.parts), results.assignment.notebooks[0].name]
    return results.folder.file("feedback", student, f"{names[0]}.html")


def what_to_open(graded: list[ClassResults]) -> None:
    print("\nThese students are made up. Open these in a browser:")
    for results in graded:
        example = max(results.grades, key=lambda row: sum(len(step.mistakes) for step in row.steps.values()))
        print(f"  {short(results.folder.results / 'report.html')}")
        print(f"  {short(_first_page(results, example.student))}")
    print(f"Then mark their written answers: autograder mark --out {quoted(str(short(graded[0].folder.root)))}")


def print_audit(title: str, findings: Iterable[tuple[str, list[str], Sequence[str]]]) -> bool:
    """Prints an audit's findings, and returns whether all passed."""
    print(title)
    passed = True
    for claim, problems, notes in findings:
        passed &= not problems
        print(f"  FAIL  {claim}" if problems else f"  ok    {claim}", flush=True)
        for problem in [*problems, *notes]:
            print(textwrap.indent(problem, " " * 8), flush=True)
    return passed
