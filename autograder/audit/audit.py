"""The audit's questions, in order."""

import json
from collections.abc import Iterator
from contextlib import closing, suppress

from autograder.audit.claims import RELEASE, SOLUTION, STOCK, Claim, blank_claim
from autograder.audit.leaks import leaks
from autograder.audit.mistakes import misdiagnoses
from autograder.audit.mutants import Mutant, mutants
from autograder.audit.nbgrader_audit import audit_nbgrader_assignment
from autograder.audit.slips import slips
from autograder.audit.stock import disagreements
from autograder.course.answers import Answer, fill_in, read_answers, wrong_verdicts
from autograder.course.course import Course
from autograder.course.support_files import read_folder
from autograder.errors import CourseError
from autograder.grading.grader import Grader
from autograder.grading.results import Result
from autograder.release.comparing import same_release
from autograder.release.notebooks import build, require_full_marks, students_files


def audit_assignment(course: Course, id: str) -> Iterator[Claim]:
    if course.nbgrader_for(id):
        yield from audit_nbgrader_assignment(course, id)
        return
    claim = SOLUTION
    try:
        assignment = course.assignment(id)
        require_full_marks(assignment)
    except CourseError as error:
        yield Claim(claim, [str(error)])
        return
    yield Claim(claim, [])
    yield Claim("The checks and their cells hold no slip", slips(assignment))
    try:
        students_files(course, assignment)
    except CourseError as error:
        yield Claim(RELEASE, [str(error)])
        return
    with closing(Grader(assignment)) as grader:
        auditor = Auditor(course, grader)
        questions = [auditor.blank, auditor.right_answers, auditor.mistakes, auditor.mutations, auditor.release]
        yield from (ask() for ask in questions)
    yield auditor.stock()


class Auditor:
    def __init__(self, course: Course, grader: Grader) -> None:
        self._course, self._grader, self._assignment = course, grader, grader.assignment
        self._listed = read_answers(self._assignment)
        self._released = build(course, self._assignment)

    def _filled(self, answer: Answer) -> bytes:
        return fill_in(json.loads(self._released), self._assignment, answer)

    def _grade(self, content: bytes) -> Result:
        result = self._grader.grade({"answer.ipynb": content})
        if result.faults:
            raise CourseError(result.faults[0])
        return result

    def _wrong_verdicts(self, answers: list[Answer]) -> list[str]:
        problems = []
        for answer in answers:
            try:
                found = wrong_verdicts(answer, self._grade(self._filled(answer)).steps)
            except CourseError as fault:
                found = [str(fault)]
            problems += [f"'{answer.name}': {problem}" for problem in found]
        return problems

    def blank(self) -> Claim:
        return blank_claim(self._grade(self._released))

    def right_answers(self) -> Claim:
        answers = [answer for answer in self._listed.answer if not answer.fails and not answer.needs_review]
        return Claim(f"The listed right answers pass ({len(answers)})", self._wrong_verdicts(answers))

    def mistakes(self) -> Claim:
        answers = [answer for answer in self._listed.answer if answer.fails or answer.needs_review]
        steps = self._assignment.steps.values()
        problems = [problem for step in steps for problem in misdiagnoses(step)] + self._wrong_verdicts(answers)
        count = len(answers) + sum(len(step.mistakes) for step in steps)
        return Claim(f"The listed mistakes fail, each with its own message ({count})", problems)

    def mutations(self) -> Claim:
        declared = {(each.cell, each.old, each.new) for each in self._listed.equivalent}
        every = mutants(self._assignment)
        survivors, faults = self._try_mutants(every)
        problems = faults + [_unnoticed(mutant) for mutant in survivors if mutant.change not in declared]
        problems += [
            f"answers.toml calls {new!r} in '{cell}' equivalent, but no such change survives. Remove it."
            for cell, _, new in sorted(declared - {mutant.change for mutant in survivors})
        ]
        counts = f"{len(every)}, of which {len(declared)} declared equivalent"
        return Claim(f"Changes to the solution are caught ({counts})", problems)

    def _try_mutants(self, every: list[Mutant]) -> tuple[list[Mutant], list[str]]:
        """Those that pass, and the faults of checks that crashed instead of catching one."""
        survivors, faults = [], dict[str, Mutant]()
        for mutant in every:
            try:
                if self._grader.passes(self._filled(Answer(name="mutant", cells={mutant.cell: mutant.source}))):
                    survivors.append(mutant)
            except CourseError as fault:
                faults.setdefault(str(fault), mutant)
        return survivors, [
            f"a check has a fault: {fault}\nIt shows with this change to '{mutant.cell}':\n{mutant.diff}"
            for fault, mutant in faults.items()
        ]

    def release(self) -> Claim:
        id = self._assignment.id
        path = self._course.root / "assignments" / id / f"{id}.ipynb"
        files = students_files(self._course, self._assignment)
        problems = leaks(self._assignment, files)
        if not path.is_file() or not same_release(path.read_bytes(), self._released):
            problems.append(f"{path} is {'stale' if path.is_file() else 'missing'}. Run `autograder release {id}`.")
        there = read_folder(path.parent)
        for name in sorted((there.keys() | files.keys()) - {path.name}):
            if name not in files:
                problems.append(f"{path.parent / name} would be handed out too. Remove it.")
            elif there.get(name) != files[name]:
                problems.append(f"{path.parent / name} is stale or missing. Run `autograder release {id}`.")
        return Claim(RELEASE, problems)

    def stock(self) -> Claim:
        notebooks = {"blank": self._released, "solution": self._filled(Answer(name="the solution"))}
        if wrong := [answer for answer in self._listed.answer if answer.fails and answer.demo]:
            with suppress(CourseError):  # The claim about mistakes has reported it.
                notebooks["wrong"] = self._filled(max(wrong, key=lambda answer: len(answer.fails)))
        submissions = {student: {"answer.ipynb": content} for student, content in notebooks.items()}
        return Claim(STOCK, disagreements(self._course, self._assignment.id, submissions))


def _unnoticed(mutant: Mutant) -> str:
    cell, old, new = map(json.dumps, mutant.change)
    return (
        f"this change to '{mutant.cell}' goes unnoticed:\n{mutant.diff}\n"
        "Add a case that catches it. If it changes nothing that the task asks for, put this in answers.toml:\n"
        f'  [[equivalent]]\n  cell = {cell}\n  old = {old}\n  new = {new}\n  reason = "..."'
    )
