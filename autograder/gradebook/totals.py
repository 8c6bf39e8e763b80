"""Works out a grade: the automatic result, with the marks, the decisions and the late penalty."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment, Part, cell_key
from autograder.gradebook import grade_doubts
from autograder.gradebook.attempts import History
from autograder.gradebook.case_rulings import ruled
from autograder.gradebook.events import Accepted, Excused, Extension, KeptMarks, Late, StudentEvent
from autograder.gradebook.grades import AttemptLine, Grade, PartGrade, StepGrade
from autograder.gradebook.marked_work import WorkComparer
from autograder.gradebook.marks import CurrentWork, Marks, standing_marks
from autograder.gradebook.record import Record, latest, value_of
from autograder.gradebook.reviews import WHOLE, accepted_keys, whole_doubts
from autograder.gradebook.rubric import Rubrics
from autograder.gradebook.submissions import StoredSubmission
from autograder.grading.results import Result, SubmissionStatus, fitted
from autograder.platforms import platform_of
from autograder.platforms.people import HandIn
from autograder.roster.lateness import Deadlines, Lateness

_NOT_GRADED = "This has not been graded yet."
_REOPENED = "An earlier mark no longer fits, so your instructor will look at this again."


@dataclass
class Totaller:
    """Works out each student's grade. `hand_ins` are what the platform's worksheets said, by its id for a student."""

    assignment: Assignment
    record: Record
    rubrics: Rubrics
    deadlines: Deadlines
    hand_ins: dict[str, HandIn]
    comparer: WorkComparer

    @cached_property
    def _parts(self) -> dict[str, list[Part]]:
        return {step: [part for part in self.assignment.parts if part.step == step] for step in self.assignment.points}

    @cached_property
    def _comment_keys(self) -> dict[str, list[str]]:
        """By step, the keys of the cells whose comments belong to it: an answer cell of its name, and its parts."""
        return {
            step: list(dict.fromkeys([cell_key(parts[0].notebook, step), *(part.key for part in parts)]))
            for step, parts in self._parts.items()
        }

    def grade_of(self, history: History, submission: StoredSubmission) -> Grade:
        assignment, person, counted = self.assignment, history.person, history.counted
        result = submission.result or Result("needs_review", {}, notes=[_NOT_GRADED])
        events = self.record.on_student(history)
        teams = [team for team in history.teams if team.student == history.origin.teammate_of]
        teams = teams or self.record.confirmed_teams(history)
        # What was decided about a team's work holds for all who share its mark.
        shared = [event for team in teams for event in self.record.on_student(team)]
        owners = shared if history.origin.teammate_of else events
        is_accepted = bool(value_of(owners, Accepted, counted.content)) and result.status != "unreadable"
        work = CurrentWork(assignment, counted.content, submission, self.comparer)
        marks = standing_marks(history, work, self.rubrics)
        accepted = accepted_keys(owners, work) if result.status != "unreadable" else set()
        steps = {name: self._step(name, result, marks, accepted) for name in assignment.points}
        unsettled = [] if WHOLE in accepted or marks.whole_score is not None else whole_doubts(result)
        hand_in = self._hand_in(history)
        late = self._lateness(history, teams, hand_in, value_of(shared + events, Late, counted.content))
        scores = self._by_notebook(steps, marks.whole_score)
        raw = round(sum(scores.values()), 2)
        bonuses = assignment.bonuses
        most = round(sum(step.max_score for name, step in steps.items() if name not in bonuses), 2)
        penalties = self.deadlines.penalties(history.student, late, scores, most)
        penalty = round(sum(penalties.values()), 2)
        placed = set().union(*self._comment_keys.values())
        unplaced_comments = [mark.comment for key, mark in marks.by_key.items() if key not in placed]
        grade = Grade(
            student=history.student,
            name=history.name,
            source=result.source,
            status=self._status(history, result, steps, marks, unsettled),
            score=round(raw - penalty, 2),
            max_score=most,
            pending=round(sum(step.pending for step in steps.values() if marks.whole_score is None), 2),
            notes=_notes(history, result, late),
            comments=list(filter(None, [*marks.comments, *unplaced_comments])),
            roster_id=person.ids[0] if person and person.ids else "",
            teammate_of=history.origin.teammate_of,
            submitted_at=late.submitted_at,
            late_days=late.days,
            raw_score=raw,
            penalty=penalty,
            steps=steps,
            repairs=result.repairs,
            attempts=self._attempt_lines(history),
            excused=bool(value_of(events, Excused)),
            ignored=history.is_ignored,
            whole_score=marks.whole_score,
            penalties=penalties,
            marks=marks,
        )
        if not grade.ignored:
            about_result = grade_doubts.about_result(assignment, grade, submission, unsettled, is_accepted)
            grade.doubts = history.doubts + about_result
        if not (grade.ignored or grade.excused):
            kept = value_of(shared + events, KeptMarks)
            grade.doubts += grade_doubts.about_high_marks(assignment, grade, kept.odd if kept else {})
            if not is_accepted and _lacks_latest(history, hand_in):
                grade.doubts.append(grade_doubts.about_newer_work(grade, platform_of(counted.origin)))
            if not is_accepted and hand_in.is_draft:
                grade.doubts.append(grade_doubts.about_draft(grade, platform_of(counted.origin)))
            if late.is_unsettled:
                grade.doubts.append(grade_doubts.about_late_flag(grade, self.deadlines.has_penalty))
            if _is_extension_overruled(shared + events, counted.content):
                grade.doubts.append(grade_doubts.about_overruled_extension(grade))
        return grade

    def _step(self, name: str, result: Result, marks: Marks, accepted: set[str]) -> StepGrade:
        step = StepGrade(**vars(self._automatic(name, result)))
        parts = [(part, marks.get(part.key)) for part in self._parts[name]]
        step.comments = [comment for key in self._comment_keys[name] if (comment := marks.get(key).comment)]
        step.parts = [
            PartGrade(part.cell.grade_id, mark.score, mark.extra, part.points, mark.comment, mark.rubric, mark.who)
            for part, mark in parts
        ]
        if ruling := self.record.ruling_on(name):
            step.decided, step.status = ruling, "passed"
            _without_verdict(step)
            step.score = step.max_score = step.max_score if ruling == "credited" else 0
            return step
        was_unwritten = step.status == "not_attempted"
        is_written, is_accepted = parts[0][0].kind == "manual", parts[0][0].key in accepted
        step.previous = [mark.previous for _, mark in parts if mark.previous and mark.score is None]
        if any(mark.is_reopened for _, mark in parts) and (is_written or not is_accepted):
            step.status, step.notes = "pending" if is_written else "needs_review", [*step.notes, _REOPENED]
        elif is_accepted and step.status == "needs_review" and not is_written and name in result.steps:
            step.status, step.marked = "passed" if step.score >= step.max_score else "failed", True
            step.accepted = True
        given = [mark.score for _, mark in parts if mark.score is not None]
        if step.is_open and len(given) < len(parts):
            step.pending = round(sum(part.points for part, mark in parts if mark.score is None) - step.score, 6)
        elif given:
            step.status = "passed" if sum(given) >= step.max_score else "failed"
        if given and not is_written and name in result.steps and result.status != "unreadable":
            step.accepted = sum(given) == step.score and result.steps[name].status == "needs_review"
            if sum(given) != step.score:
                step.automatic_score, step.groups = step.score, []  # Its ticks add up to another score.
        if given:
            step.score, step.marked = sum(given), True
        # What the checks found still explains points that were lost.
        has_no_findings = is_written or name not in result.steps or result.status == "unreadable"
        needs_no_reason = step.status == "passed" or has_no_findings or (was_unwritten and step.score)
        if step.marked and not step.is_open and needs_no_reason:
            _without_verdict(step)
        step.score = round(step.score + sum(mark.extra for _, mark in parts), 6)
        return step

    def _automatic(self, name: str, result: Result) -> StepResult:
        """Returns a step's automatic result, scaled to the points that it has today."""
        points, step = self.assignment.points[name], result.steps.get(name)
        if step is None:
            is_written = self._parts[name][0].kind == "manual"
            return StepResult("pending" if is_written else "needs_review", 0, points, message=_NOT_GRADED)
        return fitted(ruled(step, self.record.case_rulings(name)), points)

    def _status(
        self, history: History, result: Result, steps: dict[str, StepGrade], marks: Marks, unsettled: list[str]
    ) -> SubmissionStatus:
        if marks.whole_score is None and any(step.status == "needs_review" for step in steps.values()):
            return "unreadable" if result.status == "unreadable" else "needs_review"
        if history.origin.teammate_of and not self.record.confirmed_teams(history):
            return "needs_review"
        return "needs_review" if unsettled else "graded"

    def _hand_in(self, history: History) -> HandIn:
        """Returns what the worksheet says of the attempt that counts. It speaks only of a student's latest."""
        origin = history.counted.origin
        if not platform_of(origin).has_worksheet:
            return HandIn()
        own = history.person.platform_id if history.person else ""
        found = self.hand_ins.get(own) or self.hand_ins.get("".join(origin.ids)) or HandIn()
        return found if history.counted is history.wanted[-1] else HandIn(extension=found.extension)

    def _lateness(self, history: History, teams: list[History], hand_in: HandIn, days: int | None) -> Lateness:
        extensions = []
        for each in [history, *teams]:
            decided = value_of(self.record.on_student(each), Extension)
            granted = self.deadlines.extensions_for(each.known_as)
            if self.deadlines.due and (on_platform := self._hand_in(each).extension):
                granted.append(datetime.fromisoformat(on_platform))
            extensions += [datetime.fromisoformat(decided)] if decided else granted
        origin = history.counted.origin
        # Of the times that the worksheets gave, those beyond the attempts that we have are not this one's.
        time = origin.submitted_at or next(reversed(hand_in.times[: len(history.attempts)]), "")
        is_flagged = origin.flagged_late or hand_in.is_late
        return self.deadlines.lateness(replace(origin, submitted_at=time, flagged_late=is_flagged), extensions, days)

    def _by_notebook(self, steps: dict[str, StepGrade], total: float | None) -> dict[str, float]:
        """Returns what each notebook earned. One score for everything is put down to the first question's."""
        if total is not None:
            return {part.notebook: total for part in self.assignment.parts[:1]}
        scores = {notebook.name: 0.0 for notebook in self.assignment.notebooks}
        for name, step in steps.items():
            scores[self._parts[name][0].notebook] += step.score
        return scores

    def _attempt_lines(self, history: History) -> list[AttemptLine]:
        lines = []
        for attempt in history.attempts:
            time, names = attempt.time(self.deadlines.in_utc), [file.name for file in attempt.files[:20]]
            lines.append(AttemptLine(time.isoformat() if time else "", names, attempt is history.counted))
        return lines


def _without_verdict(step: StepGrade) -> None:
    """Removes the checks' findings from a step that the instructor has settled."""
    step.message, step.findings, step.groups, step.mistakes = "", [], [], []
    step.repair = None


def _lacks_latest(history: History, hand_in: HandIn) -> bool:
    known = history.counted.origin.submitted_at
    return hand_in.submitted_at > known if known else len(hand_in.times) > len(history.attempts)


def _is_extension_overruled(events: list[StudentEvent], content: str) -> bool:
    """Whether an extension came after the days late were decided, which count in its place."""
    days, extension = latest(events, Late, content), latest(events, Extension)
    return bool(days and days.value and extension and extension.number > days.number)


def _notes(history: History, result: Result, late: Lateness) -> list[str]:
    own = history.origin.notes
    notes = [*own, *result.notes] if history.origin.teammate_of else [*result.notes, *own]
    if (count := len(history.wanted)) > 1:
        is_latest = history.counted is history.wanted[-1]
        which = "The latest" if is_latest else f"Number {history.wanted.index(history.counted) + 1}"
        notes.append(f"{which} of {count} attempts was graded. The others are kept.")
    return [*notes, *filter(None, [late.note])]
