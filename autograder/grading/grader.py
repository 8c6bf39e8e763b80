"""Grades submissions in confined workers. One Grader serves one process."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager, closing

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment
from autograder.errors import Unreadable
from autograder.grading.asserts import judge_asserts
from autograder.grading.by_checks.all_steps import grade_by_checks, passes_checks
from autograder.grading.by_checks.solution import Solution
from autograder.grading.completing import complete, unreadable
from autograder.grading.results import Result, out_of_time
from autograder.notebooks.alignment import StudentNotebook, align
from autograder.notebooks.code import Code
from autograder.notebooks.documents import read_document
from autograder.sandbox.harness_client import ConfinedHarness, OutOfTime
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.plan import Plan

Files = Mapping[str, bytes | Unreadable]  # By name: each file's content, or why it could not be had.
MOST_FILES_GRADED = 4


class Grader:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self._launcher = Launcher(Plan(hidden=[str(assignment.folder.parent)]))
        try:
            self._solution = Solution(assignment, self._launcher)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._launcher.close()

    def grade(self, files: Files) -> Result:
        """Grade the best of one student's files."""
        notebooks, problems = self._read(files)
        damaged = [name for name in problems if re.search(r"\.(ipynb|py|zip)\b", name.lower())]
        if not notebooks:
            source = (damaged or list(problems))[0]
            result = unreadable(self.assignment, problems[source])
            result.source = source
            result.notes += [problem for name, problem in problems.items() if name != source][:10]
            return result
        likely = sorted(notebooks, key=lambda name: -self._likeness(notebooks[name]))[:MOST_FILES_GRADED]
        result = max((self._grade_notebook(name, notebooks[name]) for name in likely), key=_merit)
        if others := [name for name in files if name != result.source]:
            _note_the_choice(result, others)
            result.notes += [problems[name] for name in damaged[:10]]
            if damaged and result.score == 0:
                result.status = "needs_review"
        return result

    def passes(self, content: bytes) -> bool:
        """Whether a notebook gets all the automatic points."""
        notebook = align(read_document("answer.ipynb", content), self.assignment.cells)
        with self._open(notebook.code) as runner:
            if not passes_checks(self.assignment, notebook.code, runner, self._solution.answer):
                return False
        return all(step.status == "passed" for step in self._plain_tests(notebook).values())

    def _read(self, files: Files) -> tuple[dict[str, StudentNotebook], dict[str, str]]:
        """The files that hold a notebook, and what is wrong with each of the others."""
        notebooks, problems = {}, {}
        for name, content in files.items():
            try:
                if isinstance(content, Unreadable):
                    raise content
                notebooks[name] = align(read_document(name, content), self.assignment.cells)
            except Unreadable as problem:
                problems[name] = f"{name} {problem}"
        return notebooks, problems

    def _grade_notebook(self, name: str, notebook: StudentNotebook) -> Result:
        with self._open(notebook.code) as runner:
            result = grade_by_checks(self.assignment, notebook.code, runner, self._solution.answer)
        result.steps |= self._plain_tests(notebook)
        result.source, result.left_open = name, self._launcher.left_open
        return complete(result, self.assignment, notebook)

    def _plain_tests(self, notebook: StudentNotebook) -> dict[str, StepResult]:
        parts = self.assignment.parts_of_kind("asserts")
        try:
            return judge_asserts(parts, notebook, self._open) if parts else {}
        except OutOfTime:
            return {part.step: out_of_time(part.points) for part in parts}

    def _open(self, code: Code) -> AbstractContextManager[ConfinedHarness]:
        return closing(ConfinedHarness(self._launcher, code, self.assignment.spec.limits, {}))

    def _likeness(self, notebook: StudentNotebook) -> int:
        """How many of the assignment's words a file's own cells use."""
        text = "\n".join(cell.source for cell in notebook.own_cells).lower()
        words = {*self.assignment.points, *self.assignment.spec.title.lower().split(), "input("}
        return sum(word in text for word in words) + sum(bool(cell.grade_id) for cell in notebook.own_cells)


def _merit(result: Result) -> tuple[float, int, int]:
    statuses = [step.status for step in result.steps.values()]
    return result.score, -statuses.count("not_attempted"), statuses.count("pending")


def _note_the_choice(result: Result, others: list[str]) -> None:
    listed = ", ".join(others[:8]) + (f" and {len(others) - 8} more" if len(others) > 8 else "")
    position = 0 if result.status == "graded" else 1  # The reason for a review stays first.
    result.notes.insert(position, f"Graded {result.source}, which holds the most of this assignment, and not {listed}.")
