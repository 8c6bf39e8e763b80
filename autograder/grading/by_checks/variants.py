"""Judges a function step at its best: with each of its definitions, and with stand-ins for failed helpers."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from autograder.checks.harness.requests import AskSolution, CallRequest, CodeEdit, Request, Runner, View
from autograder.checks.harness.runs import Loaded, Run
from autograder.checks.harness.values import encode
from autograder.checks.results import StepResult
from autograder.checks.steps import Shape, Step
from autograder.checks.student import Student
from autograder.course.assignment import Assignment
from autograder.grading.imports import missing_module
from autograder.notebooks.code import Code, Function, Statement, is_stub
from autograder.tutor import crashes
from autograder.tutor.absent import judge_absent
from autograder.tutor.judge import judge

MAX_DEFINITIONS = 12
MAX_STAND_IN_SETS = 8


@dataclass(frozen=True)
class StandIn:
    """A right helper that gives its result the way the student's own does: converted, or printed."""

    name: str
    shape: Shape | None = None
    prints: bool = False

    def adapt(self, run: Run) -> Run:
        if run.ending != "returned":
            return run
        if self.shape:
            run = replace(run, encoded=encode(self.shape(run.value)))
        if self.prints:
            run = replace(run, screens=[*run.screens[:-1], f"{run.screens[-1]}{run.value}\n"], encoded=None)
        return run


@dataclass
class Variant:
    """One way to try a step. `definition` is the statement that defined the function; None is as the notebook ends."""

    definition: int | None = None
    view: View = field(default_factory=View)
    stand_ins: tuple[StandIn, ...] = ()
    used: set[str] = field(default_factory=set, compare=False)  # The stand-ins that were really called.


class StepJudge:
    """Judges one submission's steps, in order: each may rely on what was learnt of the earlier ones."""

    def __init__(self, assignment: Assignment, code: Code, runner: Runner, ask: AskSolution) -> None:
        self._assignment, self._code, self._runner, self._ask = assignment, code, runner, ask
        self.missing_modules: set[str] = set()
        self.loaded: Loaded = runner.load()
        self.student = self._student(Variant())
        self._results: dict[str, StepResult] = {}
        self._best: dict[str, Variant] = {}
        self._students: dict[str, Student] = {}

    def judge(self, step: Step, points: float) -> StepResult:
        if not step.function:
            student = self.student
            if step.name in self._assignment.questions:  # Its notes and its cells are its own.
                student = self._students[step.name] = self._student(Variant())
            result = judge(step, student, points)
            result.graded_lines = student.graded_lines
            result.notes += [] if student is self.student else student.notes
            return result
        defined = bool(self._definitions(step.name))
        absent = judge_absent(step, self._code, defined, self._assignment.steps, points)
        result = self._results[step.name] = absent or self._best_result(step, points)
        result.graded_lines = self._graded_lines(step, result)
        return result

    def student_of(self, step: str) -> Student:
        """Returns the version of the student's code on which the step was judged."""
        return self._students.get(step, self.student)

    def graded_definition(self, step: str) -> Statement | None:
        if step not in self._best or step not in self.loaded.definitions:
            return None
        number = self._best[step].definition
        return self._code.statements[self.loaded.definitions[step][-1] if number is None else number]

    def _graded_lines(self, step: Step, result: StepResult) -> list[tuple[int, int, int]]:
        if statement := self.graded_definition(step.name):
            return [(statement.cell.number, statement.node.lineno, statement.node.end_lineno or statement.node.lineno)]
        cell = self._code.cell(result.findings[0].cell) if result.findings else None
        return [(cell.number, 1, cell.source.count("\n") + 1)] if cell else []

    def _best_result(self, step: Step, points: float) -> StepResult:
        tried: list[tuple[StepResult, Variant, Student]] = []
        for variant in self._variants(step):
            student = self._student(variant)
            student.trusted = [name for name in self._helpers(step) if self._has_passed(name)]
            if variant == Variant():
                student.memory, student.notes = self.student.memory, self.student.notes
            result = judge(step, student, points)
            tried.append((result, variant, student))
            if result.status == "passed":
                break
        # Among equals, a variant with right helpers shows the step's own mistake.
        result, variant, self._students[step.name] = max(
            tried, key=lambda each: (each[0].status == "passed", _share(each[0]), bool(each[1].used))
        )
        self._best[step.name] = variant
        result.notes += self._notes(step, variant)
        result.hit_clock = result.status != "passed" and any(other.hit_clock for other, *_ in tried)
        return result

    def _has_passed(self, name: str) -> bool:
        return name in self._results and self._results[name].status == "passed"

    def _variants(self, step: Step) -> Iterator[Variant]:
        """The ways to try a step. Stand-ins come first, since a step that calls a failed helper seldom passes."""
        helpers = self._helpers(step)
        failed = [name for name in helpers if name in self._results and self._results[name].status != "passed"]
        sets = list(itertools.islice(self._stand_in_sets(failed), MAX_STAND_IN_SETS))
        for stand_ins in [*sets[:1], (), *sets[1:]]:
            for definition, view in self._versions(step, helpers):
                yield Variant(definition, replace(view, stand_ins=[each.name for each in stand_ins]), stand_ins)

    def _versions(self, step: Step, helpers: list[str]) -> Iterator[tuple[int | None, View]]:
        """The notebook as it ends, then each definition as its cell left it, with the helpers' best definitions."""
        definitions = self._definitions(step.name)
        pins = {name: best for name in helpers if (best := self._best.get(name, Variant()).definition) is not None}
        ends_well = not definitions or (
            step.name not in self.loaded.rebound and definitions[0] == self.loaded.definitions[step.name][-1]
        )
        if ends_well:
            yield None, View()
            if pins:
                yield None, View(pins=pins)
        for definition in definitions:
            moment = self._moment(definition)
            if not ends_well or definition != definitions[0] or self._changes_after(step.name, moment):
                yield definition, View(moment, pins | {step.name: definition})

    def _definitions(self, name: str) -> list[int]:
        """The statements that gave the name a real function, newest first."""
        statements = [self._code.statements[number] for number in reversed(self.loaded.definitions.get(name, []))]
        written = [each.number for each in statements if not (isinstance(each.node, Function) and is_stub(each.node))]
        return written[:MAX_DEFINITIONS]

    def _moment(self, definition: int) -> int:
        """The end of the definition's cell: the state in which the student last tried it."""
        cell = self._code.statements[definition].cell
        return max(statement.number for statement in self._code.statements if statement.cell is cell)

    def _changes_after(self, name: str, moment: int) -> bool:
        """Whether a later statement may rebind something that this function uses."""
        needed = self._code.reachable_from({name})
        return any(not needed.isdisjoint(later.binds) for later in self._code.statements[moment + 1 :])

    def _helpers(self, step: Step) -> list[str]:
        """The earlier steps that this one may use and that the student's version does use."""
        allowed, waiting = [], list(step.uses)
        while waiting:
            if (name := waiting.pop(0)) not in allowed:
                allowed.append(name)
                waiting += self._assignment.steps[name].uses
        return [name for name in allowed if name in self._code.reachable_from({step.name})]

    def _stand_in_sets(self, failed: list[str]) -> Iterator[tuple[StandIn, ...]]:
        """All the failed helpers first, then fewer: a step may have been written around a helper's quirk."""
        choices = {name: self._stand_ins(name) for name in failed}
        for size in range(len(failed), 0, -1):
            for names in itertools.combinations(failed, size):
                yield from itertools.product(*(choices[name] for name in names))

    def _stand_ins(self, name: str) -> list[StandIn]:
        shapes = self._assignment.steps[name].shapes
        if shapes:
            student = self._student(self._best.get(name, Variant()))
            choices = [StandIn(name, shape) for shape in shapes(student)]
        else:
            choices = [StandIn(name)]
        if "prints-instead-of-returning" in self._results[name].mistakes:
            choices.append(StandIn(name, prints=True))
        return choices

    def _student(self, variant: Variant) -> Student:
        by_name = {stand_in.name: stand_in for stand_in in variant.stand_ins}

        def ask(request: CallRequest) -> Run:
            variant.used.add(request.function)
            return by_name[request.function].adapt(self._ask(request))

        def run(requests: Sequence[Request], edit: CodeEdit | None) -> list[Run]:
            runs = self._runner.run(replace(variant.view, edit=edit), requests, ask)
            errors = (missing_module(each.error, each.error_text) for each in runs if each.error and not edit)
            self.missing_modules.update(filter(None, errors))
            return runs

        return Student(self._code, run, crashes)

    def _notes(self, step: Step, variant: Variant) -> list[str]:
        notes = []
        if variant.definition is not None:
            statements = self._code.statements
            latest = self.loaded.definitions[step.name][-1]
            if step.name in self.loaded.rebound:
                why = f"{statements[self.loaded.rebound[step.name]].where} reuses its name for a value"
            elif latest != variant.definition:
                why = f"the later one at {statements[latest].where} does not work as well"
            else:
                why = "a later cell changes something that it needs"
            notes.append(
                f"The definition of `{step.name}` at {statements[variant.definition].where} "
                f"was graded as it stood then, since {why}."
            )
        if variant.used:
            names = " and ".join(f"`{each.name}`" for each in variant.stand_ins if each.name in variant.used)
            notes.append(
                f"This was graded with a correct {names} in place of yours, so that one mistake costs marks only once."
            )
        return notes


def _share(result: StepResult) -> tuple[int, bool, int]:
    """Sort key: the groups that passed, then failing on unconfirmed cases only, and on as few as possible."""
    return sum(group.status == "passed" for group in result.groups), bool(result.unconfirmed), -len(result.unconfirmed)
