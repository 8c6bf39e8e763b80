"""Grades top-level code: tries the checks on each candidate script, and keeps the one that does best."""

import ast
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, ClassVar

from autograder.checks.failures import Failure, NotAttempted, Unclear, Untested
from autograder.checks.revisions import is_outdated, revises, tokens
from autograder.checks.scripts import Script, quiet_script, scripts
from autograder.checks.steps import Step
from autograder.checks.student import Student, once
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, is_placeholder

if TYPE_CHECKING:
    from typing import Self

StudyCheck = Callable[[Any], None]
_MUCH_LONGER = 1.3


class ScriptStudy:
    """Runs the checks on one `script`. An assignment subclasses it, and caches shared work in the subclass.

    class Greeting(ScriptStudy):
        absent = "No cell asks for a name yet."

    @Greeting.check(step)
    def greets(greeting):
        "Greets by name."
        if "Ada" not in greeting.script.play([["Ada"]])[0].printed:
            raise Failure("Print the name that was typed.")
    """

    absent = "No cell asks for input yet. Write the program and run it once."
    answer = ""  # The grade id of the cell that is meant for the program. By default, any answer cell is.
    topic = ""  # A regex that matches any attempt at the task, but no unrelated cell.
    _checks: ClassVar[list[StudyCheck]]

    def __init_subclass__(cls) -> None:
        cls._checks = []

    def __init__(self, script: Script) -> None:
        self.script, self.student = script, script.student
        self._problems: dict[StudyCheck, Exception] = {}
        self._tried: set[StudyCheck] = set()

    @classmethod
    def prepares(cls, code: Code, cell: Cell) -> bool:
        """Override this to keep a cell out of the setup, unless the program needs a name from it."""
        return True

    def is_one_program(self) -> bool:
        """Override this to pass over a script that joins cells which don't belong together."""
        return True

    def is_on_topic(self) -> bool:
        """Override this to tell an attempt at the task from practice. Practice wins only by passing every check."""
        return True

    def require_start(self) -> None:
        """Override this to raise a failure that blocks all the checks."""

    @classmethod
    def check(cls, step: Step) -> Callable[[StudyCheck], StudyCheck]:
        """Like `step.check`, for a function that takes the study. Its result on the best script counts."""

        def register(function: StudyCheck) -> StudyCheck:
            @wraps(function)
            def on_the_best(student: Student) -> None:
                if problem := cls.best(student)._try_check(function):
                    raise problem

            step.check(on_the_best)
            cls._checks.append(function)
            return function

        return register

    @classmethod
    def best(cls, student: Student) -> "Self":
        """The study of the answer cell, or without an attempt there, of the script that does best."""
        return once(cls._choose)(student)

    @classmethod
    def _choose(cls, student: Student) -> "Self":
        if student.original:  # An edit is tried on the script that was chosen, one check at a time.
            return cls(replace(cls.best(student.original).script, student=student))
        ranked = []
        prepares = partial(cls.prepares, student.code)
        for study in map(cls, scripts(student, prepares)):
            if study.is_one_program() and study._may_be_meant():
                study._try_checks()
                ranked.append((study._merit(), study))
                if not study._problems:
                    break
        if ranked:
            _, best = max(ranked, key=lambda entry: entry[0])
            best.script.report()
        else:
            best = cls(quiet_script(student, prepares))
            best._problems = dict.fromkeys(cls._checks, NotAttempted(cls.absent))
        best._blame_silent_program()
        best._blame_unreadable_cell()
        best._warn_of_answer_cell()
        best._tried = set(cls._checks)
        return best

    def _is_answer(self, cell: Cell) -> bool:
        return cell.is_answer and self.answer in ("", cell.grade_id)

    def _holds_answer(self) -> bool:
        return any(map(self._is_answer, self.script.cells))

    def _may_be_meant(self) -> bool:
        """Whether the script may be an attempt at the task. Without answer cells, `topic` decides."""
        if self._holds_answer() or self.is_on_topic():
            return True
        is_labelled = any(cell.is_answer for cell in self.student.code.cells)
        return not (self.topic and is_labelled) and bool(re.search(self.topic, self.script.source))

    def _try_checks(self) -> None:
        for check in self._checks:
            self._try_check(check)

    def _try_check(self, check: StudyCheck) -> Exception | None:
        if check not in self._tried:
            self._tried.add(check)
            try:
                self.require_start()
                check(self)
            except (Failure, NotAttempted, Untested) as problem:
                self._problems[check] = problem
        return self._problems.get(check)

    def _merit(self) -> tuple[bool, bool, bool, float]:
        """Returns the sort key: faultless first, then in the answer cell or on topic, then by checks passed."""
        passed = len(self._checks) - len(self._problems)
        unclear = [problem for problem in self._problems.values() if isinstance(problem, Unclear)]
        signs = self._holds_answer(), self.is_on_topic()
        return not self._problems, all(signs), any(signs), passed + len(unclear) / 2

    def _blame_silent_program(self) -> None:
        """Fails every check if the intended program asks for nothing, and what was played before it was practice."""
        code, played = self.student.code, self.script.cells
        asking = {s.cell.number for s in code.statements if "input" in code.reachable_from(s.names)}
        for cell in (cell for cell in code.cells if cell.number not in asking and not is_outdated(code, cell)):
            has_loop = any(isinstance(node, ast.While) and not is_placeholder(node) for node in cell.statements)
            is_meant = (self.answer and self._is_answer(cell)) or (
                has_loop and not any(each.is_answer for each in code.cells)
            )
            alone = Script(self.student, self.script.setup, [s for s in code.statements if s.cell is cell])
            others = replace(self.script, body=[s for s in self.script.body if s.cell is not cell])
            is_attempt = is_meant and not all(map(is_placeholder, cell.statements)) and type(self)(alone).is_on_topic()
            if self._problems and is_attempt and not (played and type(self)(others).is_on_topic()):
                failure = Failure(
                    "Your program never asks for anything. It needs an `input()` of its own.", "never-asks"
                )
                self._problems = dict.fromkeys(self._checks, failure.at(cell, cell.statements[0].lineno))

    def _warn_of_answer_cell(self) -> None:
        """Says so if the answer cell holds an attempt, and another cell was played since it does better."""
        code = self.student.code
        for cell in (cell for cell in code.cells if self.answer and self._is_answer(cell) and not self._problems):
            if cell not in self.script.cells and (cell.error or not all(map(is_placeholder, cell.statements))):
                self.student.warnings.append(
                    "The program that works is not the one in your answer cell. Copy it there."
                )
                self.student.notes += self.student.warnings[-1:]

    def _blame_unreadable_cell(self) -> None:
        """Fails every check with a syntax error, if the intended program seems not to parse."""
        for cell in reversed(self.student.code.cells):
            if cell.error and self._was_meant(cell):
                self._problems = dict.fromkeys(self._checks, self.student.unreadable(cell))
                return

    def _was_meant(self, broken: Cell) -> bool:
        code, played = self.student.code, self.script.cells
        if is_outdated(code, broken):
            return False
        if any(revises(code, broken, cell) for cell in played):
            return True
        if not self._problems:
            return False
        if self._is_answer(broken):
            return bool(self.answer) or "input" in broken.source
        if self._holds_answer() or "input" not in broken.source or not re.search(self.topic, broken.source):
            return False
        if not played or not self.is_on_topic():
            return True
        # If the broken cell is later and much longer, the script that ran was only a draft of it.
        is_longer = len(tokens(broken)) > _MUCH_LONGER * sum(len(tokens(cell)) for cell in played)
        return is_longer and broken.number > played[-1].number
