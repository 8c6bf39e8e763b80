"""Tries edits of a dialogue or of top-level code, which only the step's checks can judge.

Judging takes many runs. So an edit is first played on the failing dialogue, up to its wrong line, and is dropped if
that goes as it did, or crashes. The search is bounded by counts, so it is repeatable.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from autograder.checks.harness.requests import CodeEdit, Request
from autograder.checks.harness.runs import Run
from autograder.checks.steps import Step
from autograder.checks.student import Student
from autograder.tutor.judge import judge
from autograder.tutor.repair.edits import Editor
from autograder.tutor.repair.rows import Rows, has_dead_row, text_of
from autograder.tutor.repair.search import FEWEST_CASES, Abandoned
from autograder.tutor.repair.statement_edits import Edit
from autograder.tutor.traces import explained_failures, find_run

_TURNS = 1500
# For the first, second and third edit: how many are played, and how many of those are judged.
_MOST_PLAYED, _MOST_JUDGED = (280, 160, 80), (20, 10, 6)
_BATCH, _MOST_FOLLOWED, _MOST_CONFIRMED, _MOST_REFUTED = 40, 2, 5, 6
_AFTER_PROGRESS = 3  # How many more are judged after an edit that earns more.
# New lines that may mend a function, but only ever wreck a dialogue.
_USELESS_IN_A_DIALOGUE = re.compile(
    r"^return (f?['\"]|[\d[{-]\W*$|float|\w+\.\w+\()|^(while|if) (not )?(True|False):|range\(0\)|(input|print)\(\)"
    r"|print\(\w+\.(append|shuffle)|[<>]=? (True|False|'[A-Z])|= (\{\}|None|float.*)$|' '"
)


@dataclass
class _Verdict:
    """`merit` rises as more checks pass or can be tried. `request` is a dialogue that fails, and `run` its run."""

    passes: bool
    merit: tuple[int, ...]
    request: Request | None = None
    run: Run = field(default_factory=Run)
    took_new_path: bool = False  # Whether the dialogue ended in another way without the edit.


class DialogueSearch:
    def __init__(
        self,
        step: Step,
        student: Student,
        place: CodeEdit,
        suspicion: dict[int, float],
        credit: Callable[[Rows], float],
    ) -> None:
        """`place` says where an edit goes. `credit` has the last word on one that the step's checks accept.

        It gives 0 to refuse the edit, 1 if nothing fails any more, and something between if other steps still do.
        """
        self._step, self._student, self._place, self._suspicion = step, student, place, suspicion
        self.credit, self._confirmed = credit, 0

    def start(self, rows: Rows) -> None:
        self._verdict = self._judge(rows)
        if not self._verdict.request:
            raise Abandoned

    def works(self, rows: Rows) -> bool:
        """Whether this version passes the step's checks."""
        return _has_improved(self._play(rows, self._verdict), self._verdict.run) and self._judge(rows).passes

    def repair(self, rows: Rows, editor: Editor) -> list[Edit]:
        """Returns up to three edits that make the step pass, or none. The last one's rows have them all."""
        return self._extend([], rows, self._verdict, editor)

    def _extend(self, done: list[Edit], rows: Rows, verdict: _Verdict, editor: Editor) -> list[Edit]:
        codes = {row.code for row in rows}
        edits = [edit for edit in editor.edits(rows) if _is_plausible(edit, codes)]
        edits.sort(key=lambda edit: edit.cost - self._suspicion.get(edit.line, 0))
        better: list[tuple[Edit, _Verdict]] = []
        refuted: list[_Verdict] = []
        mending: list[tuple[float, Edit]] = []
        left = _MOST_JUDGED[len(done)]
        for edit in self._promising(edits[: _MOST_PLAYED[len(done)]], verdict):
            if self._fails_like(edit.rows, refuted[-_MOST_REFUTED:]):
                continue
            new, left = self._judge(edit.rows), left - 1
            if new.passes and self._confirmed < _MOST_CONFIRMED:
                self._confirmed += 1
                if credit := self.credit(edit.rows):
                    mending.append((credit, edit))
                    left = 0 if credit == 1 else left
            elif new.request:
                new.took_new_path = _path(new.run) != _path(self._play(rows, new))
                refuted.append(new)
                if new.merit > verdict.merit:
                    better.append((edit, new))
                    left = left if mending or new.merit[0] == verdict.merit[0] else min(left, _AFTER_PROGRESS)
            if not left:
                break
        if mending:
            return [*done, max(mending, key=lambda pair: pair[0])[1]]
        better.sort(key=lambda pair: pair[1].merit, reverse=True)
        for edit, new in better[: max(_MOST_FOLLOWED - len(done), 0)]:
            if found := self._extend([*done, edit], edit.rows, new, editor):
                return self._without_first(found, rows, edits) if len(found) == len(done) + 2 else found
        return []

    def _without_first(self, found: list[Edit], rows: Rows, edits: list[Edit]) -> list[Edit]:
        """Drops the last edit but one, if the last does as well without it. `edits` are those of `rows`."""
        *done, first, second = found
        change = set(second.rows) ^ set(first.rows)
        alone = next((edit for edit in edits if set(edit.rows) ^ set(rows) == change), None)
        is_enough = alone and self._judge(alone.rows).passes and self.credit(alone.rows) >= self.credit(second.rows)
        return [*done, alone] if alone and is_enough else found

    def _promising(self, edits: list[Edit], verdict: _Verdict) -> Iterator[Edit]:
        """Yields the edits that change the failing dialogue, and first those that change the least of it."""
        for start in range(0, len(edits), _BATCH):
            runs = ((edit, self._play(edit.rows, verdict)) for edit in edits[start : start + _BATCH])
            found = [(edit, run) for edit, run in runs if _has_improved(run, verdict.run)]
            found.sort(key=lambda pair: pair[0].cost + _disturbance(pair[1], verdict.run))
            yield from (edit for edit, _ in found)

    def _fails_like(self, rows: Rows, refuted: list[_Verdict]) -> bool:
        """Whether an edit goes wrong as one that was judged before: in all that it says, or by the same wrong turn."""
        runs = self._edited(rows).run([each.request for each in refuted if each.request])
        return any(
            _behaviour(run) == _behaviour(each.run) or (each.took_new_path and _path(run) == _path(each.run))
            for run, each in zip(runs, refuted, strict=True)
        )

    def _edited(self, rows: Rows) -> Student:
        return self._student.edited(replace(self._place, source=text_of(rows, is_counted=True), turns=_TURNS))

    def _play(self, rows: Rows, verdict: _Verdict) -> Run:
        assert verdict.request
        (run,) = self._edited(rows).run([verdict.request])
        if run.ending == "time":
            raise Abandoned
        return run

    def _judge(self, rows: Rows) -> _Verdict:
        student = self._edited(rows)
        try:
            result = judge(self._step, student, 1)
        except (LookupError, ValueError, TypeError, AttributeError):  # A check did not foresee this edit.
            return _Verdict(False, ())
        runs = [run for _, batch in student.batches for run in batch]
        statuses = [group.status for group in result.groups]
        merit: tuple[int, ...] = (
            statuses.count("passed"),
            -statuses.count("untested"),
            -any(run.crashed for run in runs),
        )
        for failure in explained_failures(result, student):
            if found := find_run(failure, student):
                request, turn = found[0][-1], failure.turn
                request = request if turn is None or turn < 0 else replace(request, inputs=request.inputs[: turn + 1])
                return _Verdict(False, merit, request, student.run([request])[0])
        return _Verdict(result.status == "passed" and len(runs) >= FEWEST_CASES, merit)


def _is_plausible(edit: Edit, codes: set[str]) -> bool:
    is_useless = any(_USELESS_IN_A_DIALOGUE.search(row.code) for row in edit.rows if row.code not in codes)
    return not is_useless and (edit.allows_dead_code or not has_dead_row(edit.rows))


def _behaviour(run: Run) -> tuple[object, ...]:
    return run.ending, run.error, run.error_text, run.screens, run.prompts, run.encoded


def _path(run: Run) -> tuple[object, ...]:
    return run.ending, len(run.typed), run.encoded


def _has_improved(run: Run, before: Run) -> bool:
    """Whether a dialogue that failed may be right now, or at least gets further before it crashes."""
    is_further = before.crashed and run.ending == "raised" and len(run.typed) > len(before.typed)
    return is_further or (bool(run.prompts) and not run.crashed and _behaviour(run) != _behaviour(before))


def _disturbance(run: Run, before: Run) -> float:
    """Scores what has changed before the wrong line. A teacher's edit mostly leaves that alone."""
    earlier = zip(run.screens[:-1], before.screens[:-1], strict=False)
    return any(new != old for new, old in earlier) + 1.5 * (len(run.typed) < len(before.typed)) + run.crashed
