"""The audit of an assignment in an nbgrader course, which has no checks and lists no answers."""

from collections.abc import Iterator
from contextlib import closing

from autograder.audit.claims import RELEASE, SOLUTION, STOCK, Claim, blank_claim
from autograder.audit.leaks import leaks
from autograder.audit.stock import disagreements
from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.course.source import read_source
from autograder.errors import CourseError
from autograder.grading import preflight
from autograder.grading.grader import Grader
from autograder.release.notebooks import release_folder, students_files


def audit_nbgrader_assignment(course: Course, id: str) -> Iterator[Claim]:
    try:
        assignment = course.assignment(id)
        submissions = {"solution": preflight.solution_files(assignment), "blank": preflight.blank_files(assignment)}
        with closing(Grader(assignment)) as grader:
            solution, blank = map(grader.grade, submissions.values())
        preflight.require_packages(assignment, solution, [])
    except CourseError as error:
        yield Claim(SOLUTION, [str(error)])
        return
    yield Claim(SOLUTION, preflight.solution_failures(solution))
    yield blank_claim(blank)
    yield Claim(RELEASE, assignment.warnings + _release_problems(course, assignment))
    yield Claim(STOCK, disagreements(course, id, submissions))


def _release_problems(course: Course, assignment: Assignment) -> list[str]:
    """Of the notebooks in release/ where there are any, and else of those that nbgrader would put there."""
    try:
        files = students_files(course, assignment)
        for path in release_folder(course, assignment.id).glob("*.ipynb"):
            read_source(path)
            files[path.name] = path.read_bytes()
    except CourseError as error:
        return [str(error)]
    return leaks(assignment, files)
