"""A whole class's grades for one assignment, and what the instructor should know about them."""

from dataclasses import dataclass, field

from autograder.course.assignment import Assignment
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.grades import Grade
from autograder.gradebook.submissions import Submissions
from autograder.roster.attendance import Attendance
from autograder.roster.lateness import Deadlines


@dataclass
class ClassResults:
    assignment: Assignment
    folder: OutputFolder
    submissions: Submissions
    grades: list[Grade]
    attendance: Attendance
    deadlines: Deadlines
    graded_now: int = 0
    course_warnings: list[str] = field(default_factory=list)

    @property
    def due(self) -> str:
        return str(self.deadlines)

    @property
    def warnings(self) -> list[str]:
        results = [submission.result for submission in self.submissions.values() if submission.result]
        faults = {fault for result in results for fault in result.faults}
        left_open = {what for result in results for what in result.left_open}
        return [
            *self.course_warnings,
            *(f"A check has a fault: {fault}" for fault in sorted(faults)),
            *(f"A protection is off on this system: {what}." for what in sorted(left_open)),
            *self.attendance.problems,
            *(f"The extension for {key} fits no submission." for key in sorted(self.deadlines.unused_extensions)),
            *self._lateness_warnings(),
        ]

    def _lateness_warnings(self) -> list[str]:
        warnings = []
        untimed = [grade for grade in self.grades if not grade.submitted_at]
        if self.due and untimed:
            warnings.append(f"The download gives no time for {len(untimed)} submissions, so they get no late penalty.")
        flagged = [grade.label for grade in self.grades if self.submissions[grade.student].origin.flagged_late]
        if flagged:
            warnings.append(f"The platform marks these as late, without a time: {'; '.join(flagged)}.")
        return warnings
