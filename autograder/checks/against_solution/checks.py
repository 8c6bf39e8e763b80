"""Turns a solved question into a step's cases and checks."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from autograder.checks.against_solution.printed import Printed, tokens_in
from autograder.checks.against_solution.replays import Replayer, changed_by
from autograder.checks.against_solution.seals import Difference, Sealer
from autograder.checks.against_solution.spec import QuestionSpec, Trial
from autograder.checks.failures import Failure, NotAttempted, Unconfirmed
from autograder.checks.harness.grids import Grid, grid_of
from autograder.checks.harness.probes import Seen
from autograder.checks.harness.requests import ProbeRequest
from autograder.checks.harness.runs import RUNAWAY, Run
from autograder.checks.harness.values import decode, same
from autograder.checks.reading import words
from autograder.checks.steps import Case, Raises, Step
from autograder.checks.student import Student
from autograder.notebooks.code import Statement
from autograder.notebooks.syntax import parse

CALLS = "The calls in the notebook's question"
_PLOTTING = {"plt", "plot", "hist", "bar", "barh", "scatter", "pie", "sns", "imshow", "pyplot"}


def add_to(step: Step, spec: QuestionSpec) -> None:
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
    matches = partial(same, tolerance=spec.tolerance)
    return Case(spec.name, tuple(arguments), expected, matches=matches, is_made_up=trial.is_made_up, is_question=True)


def request_for(spec: QuestionSpec, trial: Trial) -> ProbeRequest:
    return ProbeRequest(trial.code, inputs=trial.typed, watches_plots=spec.marked_by == "plot")


def replayer(spec: QuestionSpec, trials: list[Trial], student: Student) -> Replayer:
    nodes = (node for trial in trials for statement in parse(trial.code) for node in ast.walk(statement))
    names, code = {node.id for node in nodes if isinstance(node, ast.Name)}, student.code

    def fits(statements: list[Statement]) -> bool:
        used = code.reachable_from({name for each in statements for name in each.names})
        if names:
            return any(names & changed_by(each) for each in statements)
        if spec.marked_by == "plot":
            return bool(used & _PLOTTING)
        return ("input" in used) == bool(trials[0].typed) and not used & {"check", "hint"}

    return Replayer(spec, student, request_for(spec, trials[0]), fits, names)


def _require(spec: QuestionSpec, trials: list[Trial], student: Student) -> None:
    judge = _Judge(spec, trials, student)
    if not spec.is_function:
        replayer(spec, trials, student).require(judge)
    elif failure := judge(request_for(spec, trials[0])):
        raise failure


def output_of(run: Run, is_last_screen: bool) -> str:
    """Returns what a run printed, and the value that it returned or showed."""
    return f"{run.screens[-1] if is_last_screen else run.printed}\n{run.value['text']}"


def given_tokens(trial: Trial) -> list[str]:
    return tokens_in(" ".join([trial.source.partition("(")[2], *trial.typed]))


@dataclass
class _Judge:
    """Runs the trials in the way that a request says, and returns the failure to show, if any."""

    spec: QuestionSpec
    trials: list[Trial]
    student: Student

    def __call__(self, how: ProbeRequest) -> Failure | None:
        runs: list[Run] = []
        for trial in self.trials:
            is_stuck = bool(runs) and runs[-1].ending in RUNAWAY - {"steps", "output"}  # Each would take seconds.
            runs += runs[-1:] if is_stuck else self.student.run([replace(how, source=trial.code, inputs=trial.typed)])
        if self.spec.is_function and all(run.error == "NotImplementedError" for run in runs):
            raise NotAttempted(f"`{self.spec.name}` has not been written yet.")
        sure, doubted = [], dict[str, Failure]()
        for trial, run in zip(self.trials, runs, strict=True):
            failure, doubt = self._failure(trial, run, runs)
            if failure and (doubt or trial.is_made_up):
                doubted.setdefault(trial.label if trial.is_made_up and not doubt else doubt, failure)
            elif failure:
                sure.append(failure)
        return sure[0] if sure else Unconfirmed(doubted) if doubted else None

    def _failure(self, trial: Trial, run: Run, runs: list[Run]) -> tuple[Failure | None, str]:
        call = trial.code.replace("\n", "; ") if self.spec.is_function else ""
        if trial.raises:
            is_raised = trial.raises in (run.error, *run.error_parents)
            return None if is_raised else Failure(f"This should raise a `{trial.raises}`.", call=call), ""
        if run.ending != "returned" and not (run.ending == "exited" and trial.typed):
            return self._crash(trial, run, call), ""
        run = run if run.encoded else replace(run, encoded={"dict": [["text", ""]]})  # It ended with exit().
        seen = Seen(**run.value)
        compare: Callable[[Trial, Seen], Difference | None] = (
            self._in_plot if "plot" in trial.expected else self._in_value
        )
        found = self._in_output(trial, run, runs) if "tokens" in trial.expected else compare(trial, seen)
        if found is None:
            return None, ""
        failure = Failure(found.message, found.mistake, run if run.printed or run.prompts else None, call=call)
        failure.finding.expected, failure.run = trial.shown, run
        if trial.shown and "kind" in trial.expected:
            failure.finding.actual = seen.values[0]["text"]
        return failure, found.doubt or ("" if self.spec.is_confirmed else f"another {self.spec.marked_by}")

    def _crash(self, trial: Trial, run: Run, call: str) -> Failure:
        if run.ending == "waiting" and trial.typed:
            failure = Failure("Your program asks for more input, where it should have finished.", "asks-again", run)
        elif run.ending == "raised" and not run.line:  # It stopped in the trial's own code.
            name = trial.source if trial.source.isidentifier() and run.error == "NameError" else ""
            message = f"Your code does not set `{name}`. Spell it exactly so." if name else "This stops with an error."
            failure = Failure(message, "undefined-name" if name else None, call=call)
            failure.finding.error, failure.run = "" if name else f"{run.error}: {run.error_text}", run
        else:
            failure = self.student.crash(run, call=call)
        return failure

    def _in_value(self, trial: Trial, seen: Seen) -> Difference | None:
        if not trial.expected:  # The solution gives nothing to compare, so it only has to run.
            return None
        wanted, sealer = Grid(**trial.expected), Sealer(self.spec.name, self.spec.tolerance)
        name = "Your answer" if self.spec.is_function or not trial.source else f"`{trial.source}`"
        values = [Grid(**each) for each in seen.values]
        if not trial.source and wanted.kind == "a number":  # It may stand in a sentence.
            texts = (str(each.cells[0][0]) for each in values if each.kind == "text")
            values[:0] = [grid_of(float(each)) for text in texts for each in tokens_in(text) if each[-1].isdigit()]
        found = [(sealer.difference(name, wanted, each, self.spec.minds_order), each) for each in values[::-1]]
        if not found:
            return Difference("Your cell shows no result. Put it on the last line, or print it.", "prints-nothing")
        return min(
            found, key=lambda each: (each[0] is not None, not (each[0] and each[0].doubt), each[1].kind != wanted.kind)
        )[0]

    def _in_output(self, trial: Trial, run: Run, runs: list[Run]) -> Difference | None:
        wanted = Printed(**trial.expected)
        if len(run.typed) < len(trial.typed):
            message = f"Your program finishes before it has asked for `{trial.typed[len(run.typed)]}`."
            return Difference(message, "stops-early")
        texts = [output_of(each, wanted.is_last_screen) if each.encoded else each.printed for each in [run, *runs]]
        found = wanted.difference(texts[0], given_tokens(trial))
        if found and len({repr(each.expected) for each in self.trials}) > 1:  # Such as a greeting or the rules.
            fixed = {line for line in set.intersection(*(set(text.splitlines()) for text in texts)) if words(line)}
            rest = "\n".join(line for line in texts[0].splitlines() if line not in fixed)
            found = found if wanted.difference(rest, given_tokens(trial)) else None
        if found and found.doubt and self._says_alike(trial, texts):
            return found._replace(doubt="")
        return found

    def _says_alike(self, trial: Trial, texts: list[str]) -> bool:
        """Whether the student uses these same words in a run for which the solution has others."""

        def wording(each: Trial) -> list[str]:
            return [token for token in each.expected.get("tokens", []) if token[0] == "w"]

        pairs = zip(self.trials, texts[1:], strict=True)
        others = (
            text for other, text in pairs if wording(other) != wording(trial) and other.is_made_up <= trial.is_made_up
        )
        return words(texts[0]) in map(words, others)

    def _in_plot(self, trial: Trial, seen: Seen) -> Difference | None:
        kinds, wanted, got = trial.expected["plot"], Grid(**trial.expected["plotted"]), Grid(**seen.plotted)
        if seen.plot != kinds:
            drawn = " and ".join(seen.plot) or "no plot"
            return Difference(f"This should be {' and '.join(kinds)}, but your code draws {drawn}.", "wrong-plot")
        if Sealer(self.spec.name, self.spec.tolerance).difference("It", wanted, got):
            is_finer = wanted.shape != got.shape and kinds != ["a bar chart"] and kinds != ["a scatter plot"]
            if is_finer and "a pie chart" not in kinds:
                message = "The plot is of the right kind, but it has another number of points or bins."
                return Difference(message, "wrong-data", "the number of points or bins")
            return Difference("The plot is of the right kind, but it does not show the right numbers.", "wrong-data")
        lacking = sorted(
            self.spec.labels.keys() - set(seen.labels), key=lambda each: (not self.spec.labels[each], each)
        )
        for label in lacking:
            return Difference(
                f"The plot needs {label}.", "no-label", "" if self.spec.labels[label] else f"lacking {label}"
            )
        return None
