"""Whatever an instructor does, in whatever order: no mark is lost, none is final on other work, and no score
changes without being listed.
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from autograder.course.discovery import find_course
from autograder.course.scaffold import new_assignment
from autograder.errors import UserError
from autograder.gradebook.events import Score
from autograder.gradebook.folder import OutputFolder
from autograder.gradebook.nbgrader.reconciler import Store
from autograder.pipeline.export import Wanted, export_grades
from autograder.pipeline.grade import grade_class, record_decision
from autograder.pipeline.update import Watcher, open_book, update_class
from autograder.sheets import read_sheet
from tests.nbgrader_courses.building import cell, essay, notebook
from tests.support import results, write_files, zipped

STUDENTS = st.sampled_from(["ana", "bo"])
ESSAYS = ["First.", "Second.", "First.", "Third."]  # By the day on which each version is handed in.
FACTORS = [1, 1, 2, 2]  # Likewise, in the cell that the answer to `show` depends on.
SHOW = cell("print(scale(2), open('rates.txt').read())", "show", grade=True, solution=True, points=1) | {"id": "show"}
STORES = {"marks-and-decisions.db": Store.GRADEBOOK, "gradebook.db": Store.JOURNAL}  # With the one that is then newer.
STAGES = [
    "autograder.pipeline.grade.preflight_warnings",
    "autograder.gradebook.book.Book.take_in_edits",
    "autograder.gradebook.nbgrader.scores.write_grades",
    "autograder.pipeline.jobs.Jobs.needs_files",
    "autograder.pipeline.update.class_report",
]
MARK_IN_GRADEBOOK = """UPDATE grade SET manual_score = ? WHERE manual_score IS NOT ?
    AND cell_id IN (SELECT id FROM grade_cells WHERE cell_type = 'markdown' AND max_score = ?) AND notebook_id IN
    (SELECT n.id FROM submitted_notebook n JOIN submitted_assignment a ON a.id = n.assignment_id WHERE student_id = ?)"""


class Listener(Watcher):
    """Knows each score only from the first that it saw, and from the changes that were listed since."""

    def __init__(self):
        self.scores = {}

    def settled(self, results):
        self.latest = results

    def list_changes(self, changes):
        for change in changes:
            assert change.before == self.scores.get(change.student, change.before)
            self.scores[change.student] = change.after
        for grade in self.latest.grades:
            if self.latest.book.submission(grade.student).result:
                score = f"{grade.score:g} of {grade.max_score:g}"
                assert self.scores.setdefault(grade.student, score) == score
        return True


class Term(RuleBasedStateMachine):
    @initialize()
    def start(self):
        self.root = Path(tempfile.mkdtemp())
        settings = 'title = "T"\nreadable = ["packages"]\n[assignments]\n'
        write_files(self.root, {"course.toml": settings, "book.csv": "Username,Dice\nana,\nbo,\n"})
        self.upgrade_package(0)
        self.source = new_assignment(find_course(self.root), "dice") / "dice.ipynb"
        self.cells = json.loads(self.source.read_bytes())["cells"]
        self.folder = OutputFolder(self.root / "out", "dice")
        self.downloads, self.marks, self.shown_marks, self.watcher = [], {}, {}, Listener()
        self.change_data("1")
        self.edit_assignment("why", 4)
        self.grade("ana", 0)

    def download(self, student, day):
        answers = [
            cell(f"import sys\nsys.path.append({str(self.root / 'packages')!r})\nfrom offsets import OFFSET"),
            cell(f"def add_up(numbers):\n    return sum(numbers) + {day % 2} + OFFSET"),
            cell(f"def scale(x):\n    return {FACTORS[day]} * x"),
            SHOW,
            essay("why") | {"source": ESSAYS[day], "id": "essay"},
        ]
        name = f"{student}{day}.zip"
        write_files(
            self.root, {name: zipped({f"Lab_{student}_attempt_2026-09-1{day}-10-00-00_a.ipynb": notebook(*answers)})}
        )
        self.downloads.append((student, day))
        return [self.root / name]

    @rule(id=st.sampled_from(["why", "renamed"]), points=st.sampled_from([2, 4]))
    def edit_assignment(self, id, points):
        self.question, self.points = id, points
        write_files(
            self.source.parent, {"dice.ipynb": notebook(*self.cells, SHOW, essay(id, points) | {"id": "essay"})}
        )

    @rule(student=STUDENTS, day=st.integers(0, 3))
    def grade(self, student, day):
        self.check(
            grade_class(find_course(self.root), "dice", self.download(student, day), self.folder.root, self.watcher)
        )

    @rule(student=STUDENTS, day=st.integers(0, 3), stage=st.sampled_from(STAGES))
    def grade_and_interrupt(self, student, day, stage):
        with mock.patch(stage, side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
            grade_class(find_course(self.root), "dice", self.download(student, day), self.folder.root, self.watcher)

    @rule(student=STUDENTS, score=st.sampled_from([0.5, 1, 2]))
    def mark_in_the_gradebook(self, student, score):
        """For the essay that the formgrader shows."""
        with suppress(FileNotFoundError), closing(sqlite3.connect(self.folder.gradebook)) as database, database:
            shown = json.loads(self.folder.file("autograded", student, "dice.ipynb").read_bytes())
            (written,) = [
                each
                for each in shown["cells"]
                if each["cell_type"] == "markdown" and each["metadata"].get("nbgrader", {}).get("solution")
            ]
            for points in (2, 4):
                if database.execute(MARK_IN_GRADEBOOK, [score, score, points, student]).rowcount:
                    self.marks[student, written["source"]] = score, points

    @rule(student=STUDENTS, score=st.sampled_from([0.5, 1, 2]))
    def mark_here(self, student, score):
        book = update_class(find_course(self.root), self.folder, self.watcher).book
        if student in book.histories and book.submission(student).result:
            self.folder.journal.add([Score(book.cell(student, f"dice/{self.question}"), score)])
            self.marks[student, self.essay_of(student)] = score, self.points

    @rule(student=STUDENTS, score=st.sampled_from([0, 1]))
    def mark_code(self, student, score):
        book = self.update().book
        if student in book.histories and book.submission(student).result:
            self.folder.journal.add([Score(book.cell(student, "dice/show"), score)])
            self.shown_marks[student, FACTORS[self.day_of(student)], self.data] = score

    @rule(text=st.sampled_from(["1", "2"]))
    def change_data(self, text):
        self.data = text
        write_files(self.source.parent, {"rates.txt": text})

    @rule(offset=st.sampled_from([0, -1]))
    def upgrade_package(self, offset):
        write_files(self.root, {"packages/offsets.py": f"OFFSET = {offset}"})

    @rule(student=STUDENTS, decision=st.sampled_from([("score", "1.5"), ("comment", "Seen."), ("accepted", None)]))
    def decide(self, student, decision):
        with open_book(find_course(self.root), self.folder, self.watcher) as book:
            if student in book.histories and book.submission(student).result:
                record_decision(book, student, *decision, False, self.watcher)

    @rule()
    def back_up(self):
        for name in STORES:
            shutil.copy(self.folder.root / name, self.root / name)

    @rule(name=st.sampled_from(list(STORES)))
    def restore(self, name):
        if (self.root / name).exists():
            before = [(grade.student, grade.score) for grade in self.update().grades]
            shutil.copy(self.root / name, self.folder.root)
            try:
                after = self.update()
            except UserError as question:
                assert f"{name} is older" in str(question)
                after = self.update(trusted=STORES[name])
            assert [(grade.student, grade.score) for grade in after.grades] == before

    @rule()
    def compare_final_grades_with_a_fresh_run(self):
        results, fresh = self.update(), Path(tempfile.mkdtemp(dir=self.root))
        shutil.copytree(self.folder.root / "received", fresh / "received")
        shutil.copy(self.folder.journal.path, fresh)
        afresh = grade_class(find_course(self.root), "dice", [], fresh, Watcher())
        for ours, theirs in zip(results.grades, afresh.grades, strict=True):
            if results.book.submission(ours.student).result and not results.outdated:  # Or the export would stop.
                assert (ours.score, ours.is_final) == (theirs.score, theirs.is_final)

    def update(self, **options):
        return update_class(find_course(self.root), self.folder, self.watcher, **options)

    @rule()
    def export(self):
        wanted = Wanted(read_sheet(self.root / "book.csv"), feedback=False, allow_pending=True)
        made = export_grades(find_course(self.root), self.folder, wanted, self.watcher)
        rows = results(self.folder.root, "dice")
        for student, _, score in (line.partition(",") for line in made.gradebook.content.decode().splitlines()[1:]):
            assert not score or float(score) == rows[student]["score"] <= rows[student]["max_score"]

    def essay_of(self, student):
        return ESSAYS[self.day_of(student)]

    def day_of(self, student):
        return max(day for who, day in self.downloads if who == student)

    def check(self, graded):
        assert {grade.student for grade in graded.grades} == {student for student, _ in self.downloads}
        for grade in graded.grades:
            score, out_of = self.marks.get((grade.student, self.essay_of(grade.student)), (None, 0))
            step, work = grade.steps[self.question], (grade.student, FACTORS[self.day_of(grade.student)], self.data)
            assert grade.steps["show"].parts[0].score == self.shown_marks.get(work)
            if score is not None and out_of <= self.points:
                assert (step.marked, step.score) == (True, score)
            else:
                assert step.status == "pending"
                assert grade.whole_score is not None or not grade.is_final
                assert score is None or step.previous[0].score == score

    def teardown(self):
        if not hasattr(self, "root"):
            return
        course = find_course(self.root)
        graded = grade_class(course, "dice", [], self.folder.root, self.watcher)
        self.check(graded)
        self.compare_final_grades_with_a_fresh_run()
        paths = [self.root / f"{student}{day}.zip" for student, day in reversed(self.downloads)]
        afresh = grade_class(course, "dice", paths, self.root / "afresh", Watcher())
        ours, theirs = (
            [(row.student, row.attempts, row.steps["add_up"]) for row in each.grades] for each in (graded, afresh)
        )
        assert ours == theirs
        shutil.rmtree(self.root)


Term.TestCase.settings = settings(
    max_examples=4, stateful_step_count=24, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
TestTerm = pytest.mark.slow(Term.TestCase)
