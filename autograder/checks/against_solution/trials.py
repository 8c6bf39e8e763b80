"""Runs a question's trials on a student's code, and compares what comes of each with the solution's."""

from dataclasses import dataclass, replace
from functools import partial

from autograder.checks.against_solution.printed import (
    WORDING,
    WRONG_WORDS,
    Printed,
    in_quoted_lines,
    is_number,
    tokens_in,
)
from autograder.checks.against_solution.seals import Difference, Sealer
from autograder.checks.against_solution.spec import QuestionSpec, Trial
from autograder.checks.failures import Failure, NotAttempted, Unconfirmed
from autograder.checks.harness.grids import Grid, grid_of
from autograder.checks.harness.probes import Seen
from autograder.checks.harness.requests import ProbeRequest
from autograder.checks.harness.runs import Run
from autograder.checks.harness.values import brief
from autograder.checks.reading import words
from autograder.checks.student import Student

_MOST_SHOWN = 4
_NO_INIT = "Your class has no method `__init__`. That name has two underscores on each side."
_COUNTED = ("a bar chart", "a scatter plot", "a pie chart")  # Their number of points comes from the data.


def seen_in(run: Run) -> Seen:
    return Seen(**run.value) if run.encoded else Seen()  # A program that ends with exit() has no value.


def output_of(run: Run, is_last_screen: bool = False) -> str:
    """Returns what a run printed, and the value that it returned or showed."""
    return f"{run.screens[-1] if is_last_screen else run.printed}\n{seen_in(run).text}"


def given_tokens(trial: Trial) -> list[str]:
    return tokens_in(" ".join([trial.source.partition("(")[2].removesuffix(")"), *trial.typed]))


@dataclass
class TrialJudge:
    """Called with the way to run the trials, it returns the failure to show, if any."""

    spec: QuestionSpec
    trials: list[Trial]
    student: Student

    def __call__(self, how: ProbeRequest) -> Failure | None:
        runs: list[Run] = []
        for trial in self.trials:
            is_stuck = bool(runs) and runs[-1].ending in ("time", "memory", "died")  # Each would take seconds.
            runs += runs[-1:] if is_stuck else self.student.run([replace(how, source=trial.code, inputs=trial.typed)])
        if self.spec.is_function and all(run.error == "NotImplementedError" for run in runs):
            raise NotAttempted(f"`{self.spec.name}` has not been written yet.")
        doubted: dict[str, Failure] = {}
        for trial, run in zip(self.trials, runs, strict=True):
            failure, doubt = self._failure(trial, run, runs)
            if failure and not doubt and not trial.is_made_up:
                return failure
            if failure:
                doubted.setdefault(doubt or self._name_of(trial), failure)
        passes_none = all(self._name_of(trial) in doubted for trial in self.trials) and len(self.trials) > 1
        return Unconfirmed(doubted, passes_none) if doubted else None

    def _name_of(self, trial: Trial) -> str:
        """Returns the name for a ruling on a trial. It has the lines above only if another trial reads the same."""
        if any(other.label == trial.label and other.setup != trial.setup for other in self.trials):
            return "; ".join([*trial.setup.splitlines(), trial.label])
        return trial.label

    def _failure(self, trial: Trial, run: Run, runs: list[Run]) -> tuple[Failure | None, str]:
        """Returns how a trial fails, and the name under which that waits for a ruling, if it does."""
        call = trial.code.replace("\n", "; ") if self.spec.is_function else ""
        if trial.raises:
            is_raised = trial.raises in (run.error, *run.error_parents)
            return None if is_raised else Failure(f"This should raise a `{trial.raises}`.", call=call), ""
        if run.ending != "returned" and not (run.ending == "exited" and trial.typed):
            return self._crash(trial, run, call), ""
        seen = seen_in(run)
        if "tokens" in trial.expected:
            found = self._in_output(trial, run, runs) or in_quoted_lines(self.spec.quoted_lines, output_of(run))
        else:
            found = self._in_plot(trial, seen) if "plot" in trial.expected else self._in_value(trial, seen)
        if found is None:
            return None, ""
        failure = Failure(found.message, found.mistake, run if run.printed or run.prompts else None, call=call)
        failure.finding.expected, failure.run = trial.shown, run
        if trial.shown and "kind" in trial.expected:
            failure.finding.actual = seen.values[0]["text"]
        return failure, found.doubt or ("" if self.spec.is_confirmed else _name_of_output(run))

    def _crash(self, trial: Trial, run: Run, call: str) -> Failure:
        if run.ending == "waiting" and trial.typed:
            return Failure("Your program asks for more input, where it should have finished.", "asks-again", run)
        if run.ending != "raised" or run.line:
            return self.student.crash(run, call=call)
        if trial.source.isidentifier() and run.error == "NameError":
            failure = Failure(f"Your code does not set `{trial.source}`. Spell it exactly so.", "undefined-name")
        else:
            lacks_init = run.error_text == f"{self.spec.name}() takes no arguments"
            message = _NO_INIT if lacks_init else "This stops with an error as it uses your answer."
            failure = Failure(message, call=call or trial.source)
            failure.finding.error = f"{run.error}: {run.error_text}"
        failure.run = run
        return failure

    @property
    def _sealer(self) -> Sealer:
        return Sealer(self.spec.name, self.spec.tolerance)

    def _in_value(self, trial: Trial, seen: Seen) -> Difference | None:
        if not trial.expected:  # The solution gives nothing to compare, so it only has to run.
            return None
        wanted, values = Grid(**trial.expected), [Grid(**each) for each in seen.values]
        name = "Your answer" if self.spec.is_function or not trial.source else f"`{trial.source}`"
        if not trial.source and wanted.kind == "a number":  # It may stand in a sentence.
            texts = (str(each.cells[0][0]) for each in values if each.kind == "text")
            values[:0] = [grid_of(float(each)) for text in texts for each in tokens_in(text) if is_number(each)][-3:]
        if not any(each.kind == wanted.kind for each in values) or wanted.shape:  # It may show just the first rows.
            values[:0] = [Grid(**each) for each in seen.stored]
        values = [each for each in values if each.kind == wanted.kind] or values
        values = values[-1:] if len(seen.values) > _MOST_SHOWN else values  # Any list has the right number somewhere.
        if not values:
            return Difference("Your cell shows no result. Put it on the last line, or print it.", "prints-nothing")
        found = [self._value_difference(name, wanted, each) for each in reversed(values)]
        return min(found, key=lambda each: (each is not None, not (each and each.doubt)))

    def _value_difference(self, name: str, wanted: Grid, got: Grid) -> Difference | None:
        """Returns how a value differs. Right values in another kind of table wait, if the task leaves that open."""
        found = self._sealer.difference(name, wanted, got, self.spec.order)
        if found and self.spec.is_kind_free and self._sealer.is_in_another_container(wanted, got):
            return found._replace(doubt=f"{got.kind} for {wanted.kind}")
        return found

    def _in_output(self, trial: Trial, run: Run, runs: list[Run]) -> Difference | None:
        wanted = Printed(**trial.expected)
        if len(run.typed) < len(trial.typed):
            message = f"Your program finishes before it has asked for `{trial.typed[len(run.typed)]}`."
            return Difference(message, "stops-early")
        text, *texts = (output_of(each, wanted.is_last_screen) for each in [run, *runs])
        found = wanted.difference(text, given_tokens(trial))
        if found and not wanted.difference(_without_lines(text, self._fixed_lines(texts)), given_tokens(trial)):
            return None
        if found and not text.strip() and run.printed.strip():
            found = found._replace(message="Your code prints nothing after the last line that is typed.")
        return self._named_for_ruling(found, trial, text, texts) if found and found.doubt else found

    def _named_for_ruling(self, found: Difference, trial: Trial, text: str, texts: list[str]) -> Difference:
        """Names a doubt about `text` by its words, or lifts it if they give another verdict. `texts` are by trial."""
        if found.mistake == "wrong-order" and words(text):  # The words tell reordered lines from swapped results.
            return found._replace(doubt=f"the order {brief(' '.join(words(text)), 40)}")
        if found.mistake in ("wrong-order", "extra-spaces"):
            return found
        pairs = zip(self.trials, texts, strict=True)
        others = [(other, each) for other, each in pairs if _wording(other) != _wording(trial)]
        # Its words for this verdict may be those that it, or the solution, has for another.
        taken = [each for other, each in others if other.is_made_up <= trial.is_made_up]
        taken += [other.shown.replace("\\n", " ") for other, _ in others if words(text)]
        if words(text) in map(words, taken):
            return WRONG_WORDS if found.mistake == "other-wording" else found._replace(doubt="")
        theirs, ours = (brief(" ".join(words(each)), 40) for each in (text, trial.shown.replace("\\n", " ")))
        return found._replace(doubt=f"the words {theirs}" + (f" for {ours}" if trial.shown else ""))

    def _fixed_lines(self, texts: list[str]) -> set[str]:
        """Returns the lines that every run prints, such as a greeting, unless some run's result is among them."""
        if len({repr(each.expected) for each in self.trials}) < 2:
            return set()
        fixed = {line for line in set.intersection(*(set(each.splitlines()) for each in texts)) if words(line)}
        for trial, text in zip(self.trials, texts, strict=True):
            if fixed and "tokens" in trial.expected:
                differs = partial(Printed(**trial.expected).difference, given=given_tokens(trial))
                if not differs(text) and differs(_without_lines(text, fixed)):
                    return set()
        return fixed

    def _in_plot(self, trial: Trial, seen: Seen) -> Difference | None:
        kinds, wanted, got = trial.expected["plot"], Grid(**trial.expected["plotted"]), Grid(**seen.plotted)
        if seen.plot != kinds:
            drawn = " and ".join(seen.plot) or "no plot"
            return Difference(f"This should be {' and '.join(kinds)}, but your code draws {drawn}.", "wrong-plot")
        found = []
        if wanted.shape != got.shape and set(kinds).isdisjoint(_COUNTED):
            message = "The plot is of the right kind, but it has another number of points or bins."
            found.append(Difference(message, "wrong-data", f"other points or bins (plot {got.rows[:4]})"))
        elif self._sealer.difference("It", wanted, got):
            message = "The plot is of the right kind, but it does not show the right numbers."
            found.append(Difference(message, "wrong-data"))
        bars, theirs = Grid(**trial.expected["bars"]), Grid(**seen.bars)
        if self._sealer.sealed(theirs).labels == bars.labels and self._sealer.difference("It", bars, theirs):
            found.append(Difference("The bars have the right heights, but under the wrong names.", "wrong-data"))
        for label in sorted(self.spec.labels.keys() - set(seen.labels)):
            doubt = "" if self.spec.labels[label] else f"lacking {label}"
            found.append(Difference(f"The plot needs {label}.", "no-label", doubt))
        doubts = " and ".join(each.doubt for each in found)
        return next((each for each in found if not each.doubt), found[0]._replace(doubt=doubts) if found else None)


def _without_lines(text: str, lines: set[str]) -> str:
    return "\n".join(line for line in text.splitlines() if line not in lines)


def _wording(trial: Trial) -> list[str]:
    return [token for token in trial.expected.get("tokens", []) if token[0] == WORDING]


def _name_of_output(run: Run) -> str:
    """Names what a cell shows, so that only students who show the same wait together."""
    seen = seen_in(run)
    last = [Grid(**each) for each in (seen.values or seen.stored)[-1:]]
    text = " ".join(output_of(run).split())
    if last and (not text or last[0].columns or last[0].labels):
        text = f"{last[0].text or last[0].kind} #{last[0].rows[:4]}"
    return f"showing {brief(text, 50)}"
