"""The two formats behind one interface."""

import pickle

from autograder.grading.files import choose_files
from tests.nbgrader_courses.building import answer, graded
from tests.support import as_bytes, assignment, filled, plain


def sent_to_another_machine(original, scratch):
    received = pickle.loads(pickle.dumps(original.format.picklable(original)))
    return received.format.unpickled(received, scratch)


def test_our_own_format_gets_its_checks_back_in_another_process(tmp_path):
    received = sent_to_another_machine(assignment(), tmp_path)
    assert received.steps.keys() == assignment().steps.keys()
    assert received.fingerprint == assignment().fingerprint


def test_an_nbgrader_assignment_travels_without_its_config(course, tmp_path):
    course.write(answer("a", "x = 1"), graded("t", "assert x == 1"), config="c.CourseDirectory.course_id = 'maths'")
    received = sent_to_another_machine(course.assignment, tmp_path)
    assert received.format.course_id == "maths"
    assert received.fingerprint == course.assignment.fingerprint


def test_our_own_format_tries_every_likely_file():
    choice = choose_files(assignment(), {"bulls_cows.ipynb": as_bytes(plain("x = 1")), "b.ipynb": as_bytes(filled())})
    assert [selection["bulls_cows"].name for selection in choice.selections] == ["b.ipynb", "bulls_cows.ipynb"]


def test_an_nbgrader_course_takes_the_file_with_the_notebooks_name(course):
    course.write(answer("a", "x = 1"), graded("t", "assert x == 1"))
    files = {"b.ipynb": as_bytes(course.filled(a="x = 1")), "one.ipynb": as_bytes(course.filled())}
    choice = choose_files(course.assignment, files)
    assert [selection["one"].name for selection in choice.selections] == ["one.ipynb"]
