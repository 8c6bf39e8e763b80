"""Works out why a function gave a wrong answer."""

import ast
import builtins
from typing import Any

from autograder.checks.failures import Failure
from autograder.checks.harness.runs import RUNAWAY
from autograder.checks.harness.values import Opaque, same
from autograder.checks.steps import Raises, Step
from autograder.checks.student import Student
from autograder.tutor.trials import Trial, run_trials

_KINDS = {
    bool: "True or False",
    int: "a number",
    float: "a number",
    str: "a string",
    list: "a list",
    tuple: "a tuple",
    dict: "a dictionary",
    set: "a set",
}


def diagnose(step: Step, student: Student, trials: list[Trial], shown: Trial) -> Failure:
    run, name = shown.run, step.name
    if shown.right:
        message = "The answer is right, but your function changes what it was given, which the caller still needs."
        return Failure(f"{message} Read it without changing it, or work on a copy.", "changes-arguments")
    if known := _known_mistake(step, trials):
        return known
    if run.ending == "waiting":
        return Failure(
            f"`{name}` gets all it needs through its parameters, so it shouldn't call `input()`.", "asks-for-input"
        )
    if run.ending not in RUNAWAY and (ignored := _ignored_arguments(step, student, trials)):
        return ignored
    if run.ending != "returned":
        return student.crash(run)
    if shown.answer is None:
        return _no_value(name, trials, shown)
    if isinstance(shown.case.expected, Raises):
        return Failure(f"This call should raise a `{shown.case.expected.error}`, but yours returned a value.")
    wanted, got = _kind(shown.case.expected), _kind(shown.answer)
    if wanted != got and {wanted, got} != {"a list", "a tuple"}:
        return Failure(f"`{name}` should return {wanted}, but yours returns {got}.", "wrong-type")
    if run_trials([shown.case], student)[0].passed:
        message = (
            "This call works once, but not after other calls: a variable outside the function keeps its old value."
        )
        return Failure(f"{message} Start it afresh inside the function.", "remembers-earlier-calls")
    return Failure("This call gives the wrong answer. Work it out by hand, then follow your code line by line.")


def _known_mistake(step: Step, trials: list[Trial]) -> Failure | None:
    cases = step.cases
    if len(trials) < len(cases):
        return None
    for mistake in step.mistakes:
        if mistake.program and not mistake.answers:
            mistake.answers = [case.answer_of(mistake.program) for case in cases]
        if all(same(answer, trial.answer) for answer, trial in zip(mistake.answers, trials, strict=True)):
            return Failure(mistake.message, mistake.id)
    return None


def _ignored_arguments(step: Step, student: Student, trials: list[Trial]) -> Failure | None:
    versions = student.code.written(step.name)
    if not versions or not all(trial.run.screens == trials[0].run.screens for trial in trials):
        return None
    function = versions[-1]
    parameters = {argument.arg for argument in function.args.args}
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    written = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    outside = read - written - parameters - set(student.code.functions) - set(vars(builtins))
    constant = all(same(trials[0].answer, trial.answer) for trial in trials)
    if constant and parameters and (parameters.isdisjoint(read) or parameters <= written):
        source = f"`{min(outside)}`, from outside the function" if outside else "values of its own"
        message = f"Your function does the same whatever it is given, because it works with {source}."
        return Failure(f"{message} Use the parameters in its `def` line.", "ignores-arguments")
    return None


def _no_value(name: str, trials: list[Trial], shown: Trial) -> Failure:
    if any(trial.answer is not None for trial in trials if trial.run.ending == "returned"):
        return Failure(
            "For this call your function reaches its end without a `return`, so it gives `None`.", "missing-return"
        )
    if not shown.run.printed.strip():
        return Failure(f"`{name}` gives back `None`. End it with `return` and the answer.", "missing-return")
    message = "`print` only shows a value on the screen. Use `return` to hand it back to the code that made the call."
    for trial in sorted(trials, key=lambda trial: trial is not shown):
        printed = trial.run.printed.strip()
        if printed and "\n" not in printed and len(printed.split()) == 1 and printed != str(trial.case.expected):
            message += f" The value needs another look too: `{trial.case.call}` prints `{printed[:60]}`"
            message += f", and the answer is `{trial.case.expected}`."
            break
    return Failure(message, "prints-instead-of-returning")


def _kind(value: Any) -> str:
    if isinstance(value, Opaque):
        return f"a `{value.kind}` object"
    return _KINDS.get(type(value), "nothing")
