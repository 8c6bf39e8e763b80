"""Works out why a function gave a wrong answer."""

import ast
import builtins
from dataclasses import replace

from autograder.checks.failures import Failure
from autograder.checks.harness.runs import Run, TraceLine
from autograder.checks.harness.values import same
from autograder.checks.steps import Raises, Step
from autograder.checks.student import Student
from autograder.notebooks.code import Code
from autograder.tutor.advice.differences import difference
from autograder.tutor.advice.scene import enclosing, kind_of, nodes_in, quoted, shown
from autograder.tutor.advice.slips import find_slip, return_outside, unreached
from autograder.tutor.trials import Trial, run_trials

_FEW_TURNS = 1000


def diagnose(step: Step, student: Student, trials: list[Trial], trial: Trial) -> Failure:
    """`trial` is the one that the student is shown."""
    run, name = trial.run, step.name
    if trial.right and not trial.works_in_place:
        message = "The answer is right, but your function changes what it was given, which the caller still needs."
        return Failure(f"{message} Read it without changing it, or work on a copy.", "changes-arguments")
    if known := _known_mistake(step, trials):
        return known
    if run.ending == "waiting":
        return Failure(
            f"`{name}` gets all it needs through its parameters, so it shouldn't call `input()`.", "asks-for-input"
        )
    if run.ending == "returned" and (ignored := _ignored_arguments(step, student, trials)):
        return ignored
    if run.ending in ("time", "memory"):  # A run on a shorter lead shows which loop it was in.
        (short,) = student.run([replace(trial.case.request, turns=_FEW_TURNS)])
        is_looping = short.ending == "steps" and (failure := student.crash(short)).finding.mistake == "never-ends"
        return failure if is_looping else student.crash(run)
    if run.ending == "raised" and isinstance(trial.case.expected, Raises) and _raised_on_purpose(run, student.code):
        return Failure(f"This call should raise a `{trial.case.expected.error}`, but yours raises a `{run.error}`.")
    if run.ending != "returned":
        return student.crash(run)
    if run_trials(step, [trial.case], student)[0].passed:
        message = "This call works on its own, but not after other calls: something keeps its value between them."
        return Failure(f"{message} Start each variable afresh inside the function.", "remembers-earlier-calls")
    trace = student.run([replace(trial.case.request, is_traced=True, steps_over=student.trusted)])[0].trace
    if trial.answer is None and not trial.right and (stray := return_outside(name, student.code)):
        return stray
    if slip := find_slip(name, student.code, trace):
        return slip
    if trial.answer is None and not trial.works_in_place:
        return _no_value(name, trials, trial, student.code, trace)
    failure = _wrong_answer(name, trial)
    if not trial.works_in_place and trial.case.expected and not trial.answer:
        failure.finding.message += unreached(name, student.code, trace)
    return failure


def _raised_on_purpose(run: Run, code: Code) -> bool:
    is_starter = run.error == "NotImplementedError"
    return not is_starter and any(isinstance(node, ast.Raise) for node in enclosing(code, run.cell, run.line))


def _wrong_answer(name: str, trial: Trial) -> Failure:
    expected, answer = trial.case.expected, trial.answer
    if trial.works_in_place:
        return _not_in_place(name, trial)
    if isinstance(expected, Raises):
        return Failure(f"This call should raise a `{expected.error}`, but yours returned a value.")
    wanted, got = kind_of(expected), kind_of(answer)
    if wanted != got and {wanted, got} != {"a list", "a tuple"}:
        return Failure(f"For this call `{name}` should return {wanted}, but yours returns {got}.", "wrong-type")
    return Failure(difference(expected, answer))


def _not_in_place(name: str, trial: Trial) -> Failure:
    if not trial.right:
        return Failure(f"`{name}` should change what it is given and return nothing, but yours returns a value.")
    pairs = zip(trial.wanted_arguments, trial.left_arguments, strict=False)
    wanted, left = next((pair for pair in pairs if not same(*pair)), (trial.wanted_arguments, trial.left_arguments))
    outcome = f"leaves it as {shown(left)}" if trial.run.changed_arguments else "doesn't change it"
    return Failure(f"After this call, what it was given should be {shown(wanted)}, but your function {outcome}.")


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
    if len(versions) != 1 or not all(trial.run.screens == trials[0].run.screens for trial in trials):
        return None
    function = versions[0]
    parameters = {argument.arg for argument in function.args.args}
    names = nodes_in(function, ast.Name)
    read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    written = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    outside = read - written - parameters - set(student.code.functions) - set(vars(builtins))
    constant = all(same(trials[0].answer, trial.answer) and not trial.run.changed_arguments for trial in trials)
    if constant and parameters and parameters.isdisjoint(read - _overwritten(function)):
        source = f"`{min(outside)}`, which is none of its parameters" if outside else "values of its own"
        message = f"Your function does the same whatever it is given, because it works with {source}."
        return Failure(f"{message} Use the parameters in its `def` line.", "ignores-arguments")
    return None


def _overwritten(function: ast.FunctionDef | ast.AsyncFunctionDef) -> set[str]:
    """The names that are given a new value before anything reads the old one."""
    read, overwritten = set[str](), set[str]()
    for statement in function.body:
        names = nodes_in(statement, ast.Name)
        read |= {node.id for node in names if isinstance(node.ctx, ast.Load)}
        if isinstance(statement, ast.Assign):
            overwritten |= {node.id for node in names} - read
    return overwritten


def _no_value(name: str, trials: list[Trial], trial: Trial, code: Code, trace: list[TraceLine]) -> Failure:
    last = trace[-1] if trace else TraceLine()
    ending = enclosing(code, last.cell, last.line)[-1:]
    if ending and isinstance(ending[0], ast.Return) and not (ending[0].value and trial.run.printed):
        value = ending[0].value
        reason = (
            f"{quoted(value)} is `None` by then" if value and not isinstance(value, ast.Constant) else "it gives `None`"
        )
        failure = Failure(f"This call ends at this `return`, and {reason}.", "missing-return" if not value else None)
        failure.finding.point_at(code.cell(last.cell), last.line)
        return failure
    if any(other.answer is not None for other in trials if other.run.ending == "returned"):
        message = "For this call your function gets to its end without returning an answer, so it gives `None`."
        return Failure(message, "missing-return")
    if not any(other.run.printed.strip() for other in trials):
        return Failure(f"`{name}` gives back `None`. It has to `return` the answer.", "missing-return")
    message = "`print` only shows a value on the screen. Use `return` to hand it back to the code that made the call."
    for other in sorted(trials, key=lambda other: other is not trial):
        printed = other.run.printed.strip()
        if (
            printed
            and "\n" not in printed
            and len(printed.split()) == 1
            and printed != str(other.case.expected).strip()
        ):
            message += f" The value needs another look too: `{other.case.call}` prints `{printed[:60]}`"
            message += f", and the answer is `{other.case.expected}`."
            break
    return Failure(message, "prints-instead-of-returning")
