"""Explains a failed case: by its cause where one is found, and otherwise by how the answer differs."""

import ast
import builtins
from dataclasses import replace
from typing import Any

from autograder.checks.failures import Failure
from autograder.checks.harness.runs import Run, TraceLine
from autograder.checks.harness.values import same
from autograder.checks.steps import Raises, Step
from autograder.checks.student import Student
from autograder.notebooks.code import Code
from autograder.notebooks.syntax import names_in
from autograder.text import counted
from autograder.tutor.advice.definitions import return_outside
from autograder.tutor.advice.guesses import as_failure
from autograder.tutor.advice.scene import enclosing, kind_of, quoted, shown
from autograder.tutor.advice.traits import shared_trait
from autograder.tutor.case_results import CaseResult, all_alike, run_cases

_FEW_TURNS = 1000


def diagnose(step: Step, student: Student, results: list[CaseResult], result: CaseResult) -> Failure:
    """Returns the failure that explains `result`, the failed case to show. `results` are all the cases."""
    run, name = result.run, step.name
    if result.right and not result.works_in_place:
        message = "The answer is right, but your function changes what it was given, which the caller still needs."
        return Failure(f"{message} Read it without changing it, or work on a copy.", "changes-arguments")
    if known := _known_mistake(step, results):
        return known
    if run.ending == "waiting":
        return Failure(
            f"`{name}` gets all it needs through its parameters, so it shouldn't call `input()`.", "asks-for-input"
        )
    if run.ending == "returned" and (ignored := _ignored_arguments(step, student, results)):
        return ignored
    if run.ending in ("time", "memory"):  # A rerun with a low loop limit shows which loop it was in.
        (short,) = student.run([replace(result.case.request, turns=_FEW_TURNS)])
        is_looping = short.ending == "steps" and (failure := student.crash(short)).finding.mistake == "never-ends"
        return failure if is_looping else student.crash(run)
    if run.ending == "raised" and isinstance(result.case.expected, Raises) and _raised_on_purpose(run, student.code):
        return Failure(f"This call should raise a `{result.case.expected.error}`, but yours raises a `{run.error}`.")
    if run.ending != "returned":
        return _with_pattern(student.crash(run), results)
    if run_cases(step, [result.case], student)[0].passed and "random" not in student.code.reachable_from({name}):
        message = "This call works on its own, but not after other calls: something keeps its value between them."
        return Failure(message, "remembers-earlier-calls")
    if result.answer is None and not result.right and (stray := return_outside(name, student.code)):
        return as_failure(stray, student.code)
    if result.answer is None and not result.works_in_place:
        (traced,) = student.run([replace(result.case.request, is_traced=True, steps_over=student.trusted)])
        return _no_value(name, results, result, student.code, traced.trace)
    return _with_pattern(_wrong_answer(name, result), results)


def _with_pattern(failure: Failure, results: list[CaseResult]) -> Failure:
    """Adds what the failing calls have in common, which checked advice replaces."""
    if failure.vague_ending or not (pattern := shared_trait(results)):
        return failure
    failure.vague_ending = pattern
    failure.finding.message += f" {pattern}"
    return failure


def _raised_on_purpose(run: Run, code: Code) -> bool:
    is_starter = run.error == "NotImplementedError"
    return not is_starter and any(isinstance(node, ast.Raise) for node in enclosing(code, run.cell, run.line))


def _wrong_answer(name: str, result: CaseResult) -> Failure:
    expected, answer = result.case.expected, result.answer
    if result.works_in_place:
        return _not_in_place(name, result)
    if isinstance(expected, Raises):
        return Failure(f"This call should raise a `{expected.error}`, but yours returned a value.")
    wanted, got = kind_of(expected), kind_of(answer)
    if wanted != got and {type(expected), type(answer)} != {list, tuple}:
        return Failure(f"For this call `{name}` should return {wanted}, but yours returns {got}.", "wrong-type")
    return Failure(_difference(expected, answer))


def _not_in_place(name: str, result: CaseResult) -> Failure:
    if not result.right:
        return Failure(f"`{name}` should change what it is given and return nothing, but yours returns a value.")
    pairs = zip(result.wanted_arguments, result.left_arguments, strict=False)
    wanted, left = next((pair for pair in pairs if not same(*pair)), (result.wanted_arguments, result.left_arguments))
    outcome = f"leaves it as {shown(left)}" if result.run.changed_arguments else "doesn't change it"
    return Failure(f"After this call, what it was given should be {shown(wanted)}, but your function {outcome}.")


def _known_mistake(step: Step, results: list[CaseResult]) -> Failure | None:
    cases = step.cases
    if len(results) < len(cases):
        return None
    for mistake in step.mistakes:
        if mistake.program and not mistake.answers:
            mistake.answers = [case.answer_of(mistake.program) for case in cases]
        if all(same(answer, result.answer) for answer, result in zip(mistake.answers, results, strict=True)):
            return Failure(mistake.message, mistake.id)
    return None


def _ignored_arguments(step: Step, student: Student, results: list[CaseResult]) -> Failure | None:
    versions = student.code.written(step.name)
    if len(versions) != 1 or not all(result.run.screens == results[0].run.screens for result in results):
        return None
    function = versions[0]
    parameters = {argument.arg for argument in function.args.args}
    read, written = names_in(function, ast.Load), names_in(function, ast.Store)
    outside = read - written - parameters - set(student.code.functions) - set(vars(builtins))
    if all_alike(results) and parameters and parameters.isdisjoint(read - _overwritten(function)):
        source = f"`{min(outside)}`, which is none of its parameters" if outside else "values of its own"
        message = f"Your function does the same whatever it is given, because it works with {source}."
        return Failure(f"{message} Use the parameters in its `def` line.", "ignores-arguments")
    return None


def _overwritten(function: ast.FunctionDef | ast.AsyncFunctionDef) -> set[str]:
    """Returns the names that the function assigns before it reads them."""
    read, overwritten = set[str](), set[str]()
    for statement in function.body:
        read |= names_in(statement, ast.Load)
        if isinstance(statement, ast.Assign):
            overwritten |= names_in(statement) - read
    return overwritten


def _no_value(name: str, results: list[CaseResult], result: CaseResult, code: Code, trace: list[TraceLine]) -> Failure:
    last = trace[-1] if trace else TraceLine()
    ending = enclosing(code, last.cell, last.line)[-1:]
    if ending and isinstance(ending[0], ast.Return) and not (ending[0].value and result.run.printed):
        value = ending[0].value
        reason = (
            f"{quoted(value)} is `None` by then" if value and not isinstance(value, ast.Constant) else "it gives `None`"
        )
        message = f"This call ends at this `return`, and {reason}."
        return Failure(message, None if value else "missing-return").at(code.cell(last.cell), last.line)
    if any(other.answer is not None for other in results if other.run.ending == "returned"):
        message = "For this call your function gets to its end without returning an answer, so it gives `None`."
        return Failure(message, "missing-return")
    if not any(other.run.printed.strip() for other in results):
        return Failure(f"`{name}` gives back `None`. It has to `return` the answer.", "missing-return")
    message = "`print` only shows a value on the screen. Use `return` to hand it back to the code that made the call."
    for other in sorted(results, key=lambda other: other is not result):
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


def _difference(expected: Any, actual: Any) -> str:
    """Returns a sentence on how two values of the same type differ."""
    if isinstance(expected, dict):
        return _between_dictionaries(expected, actual)
    if isinstance(expected, str | list | tuple):
        return _between_sequences(expected, actual)
    if isinstance(expected, set) and expected - actual:
        return f"Your answer lacks {shown(min(expected - actual, key=repr))}."
    if type(expected) in (int, float) and type(actual) in (int, float) and abs(expected) + abs(actual) < 1e15:
        return f"Your answer is {abs(actual - expected):g} too {'high' if actual > expected else 'low'}."
    return "This call gives the wrong answer."


def _between_dictionaries(expected: dict[Any, Any], actual: dict[Any, Any]) -> str:
    for key in expected:
        if key not in actual:
            return f"Your answer lacks the key {shown(key)}."
    for key, value in actual.items():
        if key not in expected:
            return f"Your answer has the key {shown(key)}, which doesn't belong in it."
        if not same(expected[key], value):
            return f"The key {shown(key)} should have the value {shown(expected[key])}, but yours has {shown(value)}."
    return "This call gives the wrong answer."


def _between_sequences(expected: Any, actual: Any) -> str:
    noun = "character" if isinstance(expected, str) else "item"
    if not actual:
        return "Your answer is empty."
    if isinstance(expected, str) and expected.lower() == actual.lower():
        return "Your answer differs only in capital and small letters."
    if isinstance(expected, str) and expected.split() == actual.split():
        return "Your answer differs only in its spaces."
    if sorted(map(repr, expected)) == sorted(map(repr, actual)):
        return f"Your answer has the right {noun}s, but in another order."
    for position, (wanted, got) in enumerate(zip(expected, actual, strict=False)):
        if isinstance(expected, str) and not position and wanted != got:
            return "This call gives the wrong text."
        if not same(wanted, got):
            return f"The first difference is at position {position}: {shown(got)}, where {shown(wanted)} belongs."
    if len(actual) < len(expected):
        return f"Your answer starts right, but is {counted(len(expected) - len(actual), noun)} short."
    return f"Your answer has {counted(len(actual) - len(expected), noun)} too many" + (
        " at its end." if expected else "."
    )
