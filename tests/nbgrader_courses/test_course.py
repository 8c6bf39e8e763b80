"""An nbgrader course as it stands: its config, its folders and its gradebook."""

import json
import os
import shutil
from datetime import datetime, timedelta
from importlib.util import find_spec
from pathlib import Path

import pytest

from autograder.audit.audit import audit_assignment
from autograder.course.discovery import bundled_root, find_course
from autograder.course.nbgrader.database import transaction
from autograder.course.nbgrader.layout import usual_layout
from autograder.errors import UserError
from autograder.gradebook.folder import output_folder
from autograder.gradebook.nbgrader.course import open_gradebook, use_source
from autograder.pipeline.export import Wanted, export_grades, graded_earlier
from autograder.pipeline.update import Watcher
from autograder.sheets import read_sheet
from tests.nbgrader_courses.building import answer, cell, essay, graded, notebook, scores
from tests.servers import cluster
from tests.support import cli, edit, results, run, write_files, zipped

pytestmark = pytest.mark.slow

CELLS = [answer("a", "x = 1"), graded("t", "assert x == 1", 4), essay("why")]


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def ps1(course):
    course.write(*CELLS)
    course.hand_in(
        "ana", {"one.ipynb": course.filled(a="x = 1", why="So."), "timestamp.txt": "2026-03-02 12:00:00 UTC"}
    )
    return course


def test_the_course_is_found_from_inside_and_an_output_folder_is_none(ps1, monkeypatch):
    ps1.grade(out=ps1.root / "elsewhere")
    for folder in ("source/ps1", "elsewhere"):
        monkeypatch.chdir(ps1.root / folder)
        assert find_course(None, ["ps1"]).root == ps1.root
    assert find_course(None, ["bulls_cows"]).root == bundled_root()
    with pytest.raises(UserError, match="no assignment 'ps2'. Did you mean 'ps1'.$"):
        find_course(None, ["ps2"]).assignment("ps2")
    monkeypatch.chdir(ps1.root.parent)
    with pytest.raises(UserError, match="no assignment 'ps1'.* name it with --course"):
        find_course(None, ["ps1"]).assignment("ps1")


def test_the_configs_folders_header_and_exclusions_are_followed(course):
    config = """c = get_config()
c.CourseDirectory.directory_structure = '{student_id}/{nbgrader_step}/{assignment_id}'
c.CourseDirectory.source_directory, c.CourseDirectory.feedback_directory = 'master', 'back'
c.CourseDirectory.db_url = 'sqlite:///marks.db'
c.CourseDirectory.student_id_exclude = 'test'
c.CourseDirectory.ignore = ['*.tmp']
c.IncludeHeaderFooter.header = 'header.ipynb'"""
    header = notebook(cell("GIVEN = 1", "header", locked=True))
    source = notebook(answer("a", "x = 1"), graded("t", "import os\nassert x == GIVEN and not os.path.exists('a.tmp')"))
    write_files(course.root, {"nbgrader_config.py": config, "header.ipynb": header, "master/ps1/one.ipynb": source})
    for student in ("Ana Li", "test"):
        write_files(course.root / student / "submitted/ps1", {"one.ipynb": course.filled(a="x = 1"), "a.tmp": ""})
    assert {student: grade.score for student, grade in course.grade().items()} == {"Ana Li": 1}
    assert (course.root / "Ana Li/back/ps1/one.html").exists()
    assert (course.root / "marks.db").exists()


def test_a_broken_config_is_named_with_its_line(ps1):
    write_files(ps1.root, {"nbgrader_config.py": "c = get_config()\nc.Execute.timeout = sixty"})
    with pytest.raises(UserError, match="nbgrader_config.py, line 2: NameError"):
        ps1.grade()


def test_out_leaves_the_course_untouched(ps1, tmp_path):
    before = snapshot(ps1.root)
    assert ps1.grade(out=tmp_path / "out")["ana"].score == 4
    assert snapshot(ps1.root) == before
    assert scores(tmp_path / "out")["ana", "one", "t"] == 4


def test_a_change_to_a_test_or_to_the_work_regrades(ps1):
    ps1.grade()
    ps1.grade()
    assert ps1.results.graded_now == 0
    edit(ps1.root / "source/ps1/one.ipynb", "x == 1", "x == 1 and y")
    grades = ps1.grade()
    assert grades["ana"].score == 0
    assert "The solution does not pass t" in ps1.warnings[0]
    ps1.hand_in("ana", {"one.ipynb": ps1.filled(a="x = y = 1"), "timestamp.txt": "2026-03-01 12:00:00 UTC"})
    grades = ps1.grade()
    assert grades["ana"].score == 4


def test_a_missing_package_is_one_error_and_a_free_point_a_warning(ps1):
    ps1.write(answer("a", "import no_such, nor_this\nx = 1"), *CELLS[1:])
    with pytest.raises(UserError, match="needs no_such, nor_this, which .* Nothing was graded"):
        ps1.grade()
    assert not (ps1.root / "gradebook.db").exists()
    ps1.write(cell("import no_such"), *CELLS, graded("name", "assert False"))
    grades = ps1.grade()
    assert grades["ana"].score == 4
    ps1.warnings.clear()
    ps1.write(*CELLS, graded("free", "pass"))
    ps1.grade()
    assert ps1.warnings == ["The blank notebook earns points from: free."]


def test_the_gradebooks_dates_and_the_late_plugin_count(ps1):
    plugin = """from nbgrader.plugins import BasePlugin
class PerHour(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late / 3600"""
    ps1.write(*CELLS, config="c.AssignLatePenalties.plugin_class = 'per_hour.PerHour'")
    write_files(ps1.root, {"per_hour.py": plugin})
    ps1.grade()
    with ps1.gradebook() as book:
        book.update_or_create_assignment("ps1", duedate=datetime(2026, 3, 2, 9))
        book.update_or_create_student("ana", first_name="Ana", last_name="Li")
        book.find_submission("ps1", "ana").extension = timedelta(hours=1)
        book.db.commit()
    grade = ps1.grade()["ana"]
    assert (grade.name, grade.score, grade.penalty) == ("Ana Li", 2, 2)
    write_files(
        ps1.root,
        {"course.toml": 'time_zone = "UTC"\n[late]\npercent_per_day = 50\n[assignments.ps1]\ndue = 2026-03-01'},
    )
    assert ps1.grade()["ana"].penalty == 3
    edit(ps1.root / "course.toml", "ps1", "ps01")
    with pytest.raises(UserError, match="no assignment 'ps01'. Did you mean 'ps1'"):
        ps1.grade()


def test_a_platforms_download_is_graded_and_exported(ps1, tmp_path):
    download = {"itoben_501_9001_one.ipynb": ps1.filled(a="x = 1"), "raydee_502_9002_Copy of one.ipynb": ps1.filled()}
    book = 'Student,ID,SIS User ID,SIS Login ID,Section,ps1 (7)\n    Points Possible,,,,,6\n"Ito, Ben",501,,,,{}\n"Ray, Dee",502,,,,{}\n'
    write_files(tmp_path, {"download.zip": zipped(download), "book.csv": book.format("", "")})
    before = snapshot(ps1.root / "submitted")
    ps1.grade([tmp_path / "download.zip"])
    wanted = Wanted(read_sheet(tmp_path / "book.csv"), feedback=True)
    made = export_grades(*graded_earlier("ps1", None, ps1.root), wanted, Watcher())
    assert made.gradebook.content.decode() == book.format(4, 0)
    assert snapshot(ps1.root / "submitted") == before


def test_nbgraders_own_tools_go_on_working_and_hand_marks_are_kept(ps1, tmp_path):
    (tmp_path / "exchange").mkdir()
    ps1.write(*CELLS, config=f"c.CourseDirectory.course_id = 'c1'\nc.Exchange.root = '{tmp_path / 'exchange'}'")
    ps1.hand_in("ana", {"submission_secret.txt": "secret"})
    run("nbgrader", "generate_assignment", "ps1", cwd=ps1.root)
    run("nbgrader", "autograde", "ps1", cwd=ps1.root)
    with ps1.gradebook() as book:
        book.find_grade("why", "one", "ps1", "ana").manual_score = 1.5
        book.db.commit()
    edit(ps1.root / "source/ps1/one.ipynb", "x == 1", "x == 2")
    before = [snapshot(ps1.root / stage) for stage in ("source", "release", "submitted")]
    said = cli("grade", "ps1", "--json", cwd=ps1.root)
    assert json.loads(said.stdout)["submissions"][0]["score"] == 5.5
    assert "has changed since nbgrader generated" in said.stderr
    assert before == [snapshot(ps1.root / stage) for stage in ("source", "release", "submitted")]
    assert (ps1.root / "gradebook.before-ps1.db").exists()
    edit(ps1.root / "source/ps1/one.ipynb", "END SOLUTION", "")
    grades = ps1.grade()
    assert grades["ana"].score == 5.5
    assert "no end solution statement" in ps1.warnings[0]
    run("nbgrader", "export", cwd=ps1.root)
    assert ",5.5,0.0,5.5,6.0" in (ps1.root / "grades.csv").read_text("utf-8")
    run("nbgrader", "release_feedback", "ps1", cwd=ps1.root)
    assert [path.read_text("utf-8") for path in (tmp_path / "exchange/c1/feedback").iterdir()] == [ps1.page("ana")]


def test_the_audit_passes_and_then_finds_a_marker_that_the_config_does_not_know(ps1):
    assert not any(claim.problems for claim in audit_assignment(find_course(ps1.root), "ps1"))
    edit(ps1.root / "source/ps1/one.ipynb", "assert x == 1", "# Begin hidden tests\\nassert x == 1")
    assert "students would get what stands at 'Begin hidden tests'" in cli("audit", cwd=ps1.root, status=1).stdout


def test_another_kernel_is_handed_to_nbgrader_with_a_warning(course, tmp_path, monkeypatch):
    kernel = {"name": "shell", "display_name": "Bash", "language": "bash"}
    config = "c.ClearSolutions.code_stub = {'bash': '# YOURS'}"
    course.write(answer("a", "x=1"), graded("t", "test $x = 1"), kernel=kernel, config=config)
    course.hand_in("ana", course.filled(a="x=1"))
    course.hand_in("ben", course.filled(a="x=2"))
    with pytest.raises(UserError, match="needs the kernel 'shell'"):
        course.grade()
    spec = kernel | {"argv": ["python", "-m", "bash_kernel", "-f", "{connection_file}"]}
    monkeypatch.setenv("JUPYTER_PATH", str(write_files(tmp_path / "jupyter", {"kernels/shell/kernel.json": spec})))
    grades = course.grade()
    assert [grade.score for grade in grades.values()] == [1, 0]
    assert "not confined" in course.warnings[0]


def test_a_cluster_gives_the_same_results(ps1, tmp_path):
    with cluster(tmp_path) as dask:
        cli("grade", "ps1", "--scheduler", dask.address, "--out", tmp_path / "far", cwd=ps1.root)
    ps1.grade()
    assert results(tmp_path / "far", "ps1") == results(ps1.root, "ps1")


def test_small_points_add_up_and_any_timestamp_that_nbgrader_reads_counts(course):
    course.write(*(graded(f"t{n}", "pass", 0.125) for n in range(8)))
    course.hand_in("ana", {"one.ipynb": course.filled(), "timestamp.txt": "2026-03-02 12:00:00.1 CEST"})
    grade = course.grade()["ana"]
    assert grade.score == 1
    assert grade.submitted_at.startswith("2026-03-02")
    with pytest.raises(UserError, match="holds the course's own files"):
        course.grade(out=course.root / "submitted/out")


def mark_by_hand(course):
    with course.gradebook() as book:
        book.find_grade("why", "one", "ps1", "ana").manual_score = 1.5
        book.db.commit()


def record_as_nbgrader(course):
    """Grades the course, and gives its recorded cells ids that are not ours."""
    course.grade()
    with transaction(course.root / "gradebook.db") as database:
        database.execute("UPDATE source_cell SET id = 'theirs' || name")


def take_source(course, out=None):
    found = find_course(course.root)
    use_source(found, output_folder(found, "ps1", out))


def test_a_test_is_added_with_the_marks_kept_and_nbgrader_goes_on_working(ps1):
    ps1.hand_in("gone", ps1.filled())
    run("nbgrader", "generate_assignment", "ps1", cwd=ps1.root)
    run("nbgrader", "autograde", "ps1", cwd=ps1.root)
    shutil.move(ps1.root / "submitted/gone", ps1.root / "gone")
    mark_by_hand(ps1)
    ps1.write(*CELLS, graded("more", "assert x > 0", 3))
    take_source(ps1)
    grades = ps1.grade()
    shutil.move(ps1.root / "gone", ps1.root / "submitted/gone")
    ps1.hand_in("gone", ps1.filled(a="x = 2"))
    run("nbgrader", "generate_assignment", "ps1", "--force", cwd=ps1.root)
    run("nbgrader", "autograde", "ps1", "--student", "gone", "--force", cwd=ps1.root)
    assert grades["ana"].score == 8.5
    assert scores(ps1.root)["gone", "one", "more"] == 3


def test_the_warning_about_a_changed_source_advises_use_source(ps1):
    record_as_nbgrader(ps1)
    ps1.write(*CELLS, graded("more", "assert x > 0", 3))
    assert ps1.assignment.warnings[0].endswith("autograder grade ps1 --use-source")


def test_a_source_that_cannot_be_converted_replaces_nothing(ps1):
    record_as_nbgrader(ps1)
    edit(ps1.root / "source/ps1/one.ipynb", "END SOLUTION", "")
    before = snapshot(ps1.root)
    with pytest.raises(UserError, match="cannot convert"):
        take_source(ps1)
    assert snapshot(ps1.root) == before


def test_the_source_cannot_be_taken_into_another_folder(ps1, tmp_path):
    with pytest.raises(UserError, match="Leave out --out"):
        take_source(ps1, tmp_path / "out")


def test_a_backup_is_named_only_when_it_is_made(ps1):
    ps1.gradebook().close()
    course = find_course(ps1.root)
    made = [open_gradebook(output_folder(course, "ps1", None), course) for _ in range(2)]
    assert made == [ps1.root / "gradebook.before-ps1.db", None]


@pytest.fixture
def upgraded(ps1):
    """The course with the old gradebook from nbgrader's own tests, just upgraded."""
    shutil.copy(Path(find_spec("nbgrader").origin).parent / "tests/apps/files/gradebook.db", ps1.root)
    run("nbgrader", "db", "upgrade", cwd=ps1.root)
    return ps1


def test_an_upgraded_gradebook_is_read_and_left_unchanged_with_out(upgraded, tmp_path):
    before = snapshot(upgraded.root)
    grades = upgraded.grade(out=tmp_path / "out")
    assert grades["ana"].score == 4
    assert snapshot(upgraded.root) == before


def test_an_upgraded_gradebook_records_each_cell_once(upgraded):
    upgraded.grade()
    upgraded.write(*CELLS, graded("more", "assert x > 0", 3))
    upgraded.grade()
    with upgraded.gradebook() as book:
        assert book.find_assignment("ps1").max_score == 9


def test_a_submitted_folder_may_differ_from_the_source_in_case(ps1):
    (ps1.root / "submitted/ana/ps1").rename(ps1.root / "submitted/ana/PS1")
    grades = ps1.grade()
    assert grades["ana"].score == 4


def test_the_gradebooks_spelling_of_an_assignment_counts(ps1):
    with ps1.gradebook() as book:
        book.add_assignment("ps1")
    (ps1.root / "source/ps1").rename(ps1.root / "source/PS1")
    grades = ps1.grade()
    assert grades["ana"].score == 4


def test_what_the_config_and_the_late_plugin_print_stays_off_stdout(course, capsys):
    plugin = """from nbgrader.plugins import BasePlugin
class Loud(BasePlugin):
    def late_submission_penalty(self, *arguments):
        print('plugin')
print('config')
c.AssignLatePenalties.plugin_class = Loud"""
    course.write(*CELLS, config=plugin)
    find_course(course.root).nbgrader.late_penalty("ana", 1, 60)
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.endswith("config\nplugin\n")


def test_folders_are_found_where_normpath_stops_at_nul(ps1, monkeypatch):
    monkeypatch.setattr(os.path, "normpath", lambda path, real=os.path.normpath: real(str(path).partition("\0")[0]))
    students = usual_layout(ps1.root).submitted("ps1")
    assert list(students) == ["ana"]
