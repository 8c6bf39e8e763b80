"""Turns a solved question into a step's cases and checks."""

from functools import partial
from typing import Any

from autograder.checks.against_solution.replays import Replayer, changed_by
from autograder.checks.against_solution.spec import QuestionSpec, Trial
from autograder.checks.against_solution.trials import TrialJudge
from autograder.checks.harness.requests import ProbeRequest
from autograder.checks.harness.values import decode, same
from autograder.checks.steps import Case, Raises, Step
from autograder.checks.student import Student
from autograder.notebooks.code import Statement
from autograder.notebooks.syntax import names_in, parse

CALLS = "The calls in the notebook's question"
PLOTTING = {"plt", "plot", "hist", "bar", "barh", "scatter", "pie", "sns", "imshow", "pyplot"}


def add_to(step: Step, spec: QuestionSpec) -> None:
    are_variables = spec.marked_by == "values" and all(trial.source.isidentifier() for trial in spec.trials)
    step.is_all_or_nothing = not (step.cases or step.checks or are_variables)
    step.hints(spec.hints)
    cases = [(_case(spec, trial), trial) for trial in spec.trials if trial.call is not None]
    step.examples += [case for case, trial in cases if not trial.is_hidden]
    if any(trial.is_hidden for _, trial in cases):  # The examples are in the group too, so that it is all or nothing.
        step.groups[CALLS] = [case for case, _ in cases]
    others = [trial for trial in spec.trials if trial.call is None]
    if spec.marked_by == "values" and not spec.is_function:
        step.checks += [(f"The value of `{each.source}`", partial(_require, spec, [each])) for each in others]
    elif others:
        step.checks.append((f"The {spec.marked_by}", partial(_require, spec, others)))


def add_released(fields: dict[str, Any], steps: dict[str, Step]) -> None:
    """Adds a released question to the steps."""
    spec = QuestionSpec(**fields)
    spec.trials = [Trial(**each) for each in fields["trials"]]
    add_to(steps.setdefault(spec.name, Step(spec.name, uses=spec.uses, function=spec.is_function)), spec)


def _case(spec: QuestionSpec, trial: Trial) -> Case:
    arguments, value = decode(trial.call)
    expected = Raises(trial.raises) if trial.raises else value
    matches = partial(_same_in_any_order if spec.order == "any" else same, tolerance=spec.tolerance)
    return Case(spec.name, tuple(arguments), expected, matches=matches, is_made_up=trial.is_made_up, is_question=True)


def _same_in_any_order(expected: Any, actual: Any, tolerance: float) -> bool:
    if isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        expected, actual = sorted(expected, key=repr), sorted(actual, key=repr)
    return same(expected, actual, tolerance)


def request_for(spec: QuestionSpec, trial: Trial) -> ProbeRequest:
    return ProbeRequest(trial.code, inputs=trial.typed, watches_plots=spec.marked_by == "plot")


def replayer(spec: QuestionSpec, trials: list[Trial], student: Student) -> Replayer:
    names, code = names_in(statement for trial in trials for statement in parse(trial.code)), student.code

    def fits(statements: list[Statement]) -> bool:
        used = code.reachable_from({name for each in statements for name in each.names})
        if names:
            return any(names & changed_by(each) for each in statements)
        if spec.marked_by == "plot":
            return bool(used & PLOTTING)
        return ("input" in used) == bool(trials[0].typed) and not used & {"check", "hint"}

    return Replayer(spec, student, request_for(spec, trials[0]), fits, names)


def _require(spec: QuestionSpec, trials: list[Trial], student: Student) -> None:
    judge = TrialJudge(spec, trials, student)
    if not spec.is_function:
        replayer(spec, trials, student).require(judge)
    elif failure := judge(request_for(spec, trials[0])):
        raise failure
