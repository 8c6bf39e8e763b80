"""Grades submissions in confined workers. One Grader serves one process."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager, closing

from autograder.checks.harness.requests import CallRequest, View
from autograder.checks.harness.runs import Run
from autograder.course.assignment import Assignment
from autograder.errors import Unreadable
from autograder.grading.asserts import judge_asserts
from autograder.grading.by_checks.notebook import grade_work, passes_checks, unreadable
from autograder.grading.by_checks.stand_ins import Reference
from autograder.grading.results import Verdict
from autograder.notebooks.alignment import StudentNotebook, align
from autograder.notebooks.code import Code
from autograder.notebooks.documents import read_document
from autograder.sandbox.harness_client import ConfinedHarness
from autograder.sandbox.launcher import Launcher

MOST_FILES_GRADED = 4


class Grader:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self._launcher = Launcher(hidden=[assignment.folder.parent])
        # Students' values reach the solution as arguments, so it is confined too.
        self._solution = ConfinedHarness(self._launcher, assignment.solution, assignment.spec.limits)
        self._reference = Reference(self._call_solution)

    def close(self) -> None:
        self._launcher.close()

    def grade(self, work: StudentNotebook) -> Verdict:
        with self._open(work.code) as session:
            verdict = grade_work(self.assignment, work, session, self._reference, self._open)
        verdict.left_open = self._launcher.left_open
        return verdict

    def passes(self, notebook: bytes) -> bool:
        """Whether a notebook gets all the automatic points."""
        work = align(read_document("answer.ipynb", notebook), self.assignment.cells)
        with self._open(work.code) as session:
            if not passes_checks(self.assignment, work, session, self._reference):
                return False
        plain = [part for part in self.assignment.parts if part.kind == "asserts"]
        return not plain or all(step.status == "passed" for step in judge_asserts(plain, work, self._open).values())

    def _open(self, code: Code) -> AbstractContextManager[ConfinedHarness]:
        return closing(ConfinedHarness(self._launcher, code, self.assignment.spec.limits))

    def grade_files(self, files: Mapping[str, bytes | str]) -> tuple[Verdict, StudentNotebook | None]:
        """Grade the best of one student's files. A file that could not be had is given as the reason why."""
        works: dict[str, StudentNotebook] = {}
        problems: dict[str, str] = {}
        for name, content in files.items():
            try:
                if isinstance(content, str):
                    raise Unreadable(content)
                works[name] = align(read_document(name, content), self.assignment.cells)
            except Unreadable as problem:
                problems[name] = f"{name} {problem}"
        damaged = [name for name in problems if re.search(r"\.(ipynb|py|zip)\b", name.lower())]
        if not works:
            source = (damaged or list(problems))[0]
            verdict = unreadable(self.assignment, problems[source])
            verdict.source = source
            verdict.notes += [problem for name, problem in problems.items() if name != source][:10]
            return verdict, None
        likely = sorted(works, key=lambda name: -self._likeness(works[name]))[:MOST_FILES_GRADED]
        verdicts = {name: self.grade(works[name]) for name in likely}
        source = max(verdicts, key=lambda name: _merit(verdicts[name]))
        verdict = verdicts[source]
        verdict.source = source
        if others := [name for name in files if name != source]:
            listed = ", ".join(others[:8]) + (f" and {len(others) - 8} more" if len(others) > 8 else "")
            verdict.notes.insert(
                0 if verdict.status == "graded" else 1,  # The reason for a review stays first.
                f"Graded {source}, which holds the most of this assignment, and not {listed}.",
            )
            verdict.notes += [problems[name] for name in damaged[:10]]
            if damaged and verdict.score == 0:
                verdict.status = "needs_review"
        return verdict, works[source]

    def _likeness(self, work: StudentNotebook) -> int:
        """How many of the assignment's words a file's own cells use."""
        text = "\n".join(cell.source for cell in work.own_cells).lower()
        words = {*self.assignment.points, *self.assignment.spec.title.lower().split(), "input("}
        return sum(word in text for word in words) + sum(bool(cell.grade_id) for cell in work.own_cells)

    def _call_solution(self, request: CallRequest) -> Run:
        self._solution.renew()
        return self._solution.run(View(), [request])[0]


def _merit(verdict: Verdict) -> tuple[float, int, int]:
    statuses = [step.status for step in verdict.steps.values()]
    return verdict.score, -statuses.count("not_attempted"), statuses.count("pending")
