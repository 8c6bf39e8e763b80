"""Grades top-level code by the reading of the notebook that does best in the checks."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ClassVar, Self

from autograder.checks.failures import Failure, NotAttempted, Unclear, Untested
from autograder.checks.scripts import Script, quiet_script, scripts
from autograder.checks.steps import Step
from autograder.checks.student import Student, once

StudyCheck = Callable[[Any], None]


class ScriptStudy:
    """What the checks find out about one `script`. Each assignment has a subclass, which holds its shared work.

    class Greeting(ScriptStudy):
        absent = "No cell asks for a name yet."

    @Greeting.check(step)
    def greets(greeting):
        "Greets by name."
        if "Ada" not in greeting.script.play([["Ada"]])[0].printed:
            raise Failure("Print the name that was typed.")
    """

    absent = "No cell asks for input yet. Write the program and run it once."
    _checks: ClassVar[list[StudyCheck]]

    def __init_subclass__(cls) -> None:
        cls._checks = []

    def __init__(self, script: Script) -> None:
        self.script, self.student = script, script.student
        self._problems: dict[StudyCheck, Exception] = {}

    def is_one_program(self) -> bool:
        """Override this to pass over a script that joins cells which don't belong together."""
        return True

    def is_on_topic(self) -> bool:
        """Override this to tell an attempt at the task from practice. Practice wins only by passing every check."""
        return True

    def require_start(self) -> None:
        """Override this to raise what keeps all the checks from running."""

    @classmethod
    def check(cls, step: Step) -> Callable[[StudyCheck], StudyCheck]:
        """Like `step.check`, for a function of the study. It is tried on each script, and counts for the best."""

        def register(function: StudyCheck) -> StudyCheck:
            @wraps(function)
            def on_the_best(student: Student) -> None:
                if problem := cls.best(student)._problems.get(function):
                    raise problem

            step.check(on_the_best)
            cls._checks.append(function)
            return function

        return register

    @classmethod
    def best(cls, student: Student) -> Self:
        """The study of the script that does best. Among equals, it is the likeliest."""
        return once(cls._choose)(student)

    @classmethod
    def _choose(cls, student: Student) -> Self:
        ranked = []
        for study in map(cls, scripts(student)):
            if study.is_one_program():
                study._try_checks()
                ranked.append((study._merit(), study))
                if not study._problems:
                    break
        if ranked:
            _, best = max(ranked, key=lambda entry: entry[0])
            best.script.report()
        else:
            best = cls(quiet_script(student))
            best._problems = dict.fromkeys(cls._checks, NotAttempted(cls.absent))
        best._blame_unreadable_cell()
        return best

    def _try_checks(self) -> None:
        for check in self._checks:
            try:
                self.require_start()
                check(self)
            except (Failure, NotAttempted, Untested) as problem:
                self._problems[check] = problem

    def _merit(self) -> tuple[bool, float]:
        """A check that goes to the instructor counts as half passed."""
        passed = len(self._checks) - len(self._problems)
        unclear = [problem for problem in self._problems.values() if isinstance(problem, Unclear)]
        return self.is_on_topic(), passed + len(unclear) / 2

    def _blame_unreadable_cell(self) -> None:
        """A cell that does not parse is in no script, but it may be the program that the student meant."""
        code = self.student.code
        last = max((statement.cell.number for statement in self.script.body), default=0)
        for cell in code.cells:
            is_newer = code.is_history and cell.number > last
            if cell.error and "input" in cell.source and (is_newer or not self.is_on_topic()):
                self._problems = dict.fromkeys(self._checks, self.student.unreadable(cell))
