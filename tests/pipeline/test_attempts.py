"""The right work for the right student."""

import itertools

import pytest

from tests.pipeline.classes import ROSTER, WRONG, ZONE, attempt, with_team
from tests.support import filled, results


@pytest.mark.parametrize("named", [True, False])
def test_two_students_files_of_one_name_stay_apart_with_their_own_marks(instructor, named):
    ana, bo = (with_team(name) if named else filled(after=[repr(name)]) for name in ("Ana Li", "Ben Ito"))
    instructor.grade({"bulls_cows.ipynb": ana}, name="mon")
    instructor.mark("bulls_cows", reflection=3)
    rows = instructor.grade({"bulls_cows.ipynb": bo}, name="tue")
    wanted = (
        {"bulls_cows-ana_li": 25, "bulls_cows-ben_ito": 22} if named else {"bulls_cows-mon": 25, "bulls_cows-tue": 22}
    )
    assert {student: row.score for student, row in rows.items()} == wanted
    assert {student: instructor.nbgraders_total(student) for student in wanted} == wanted
    assert sorted(path.name for path in (instructor.out / "feedback").iterdir() if any(path.iterdir())) == sorted(
        wanted
    )


def in_nbgraders_layout(notebook, time):
    return {"submitted/ana/bulls_cows/a.ipynb": notebook, "submitted/ana/bulls_cows/timestamp.txt": time}


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ({"liana_11_5001_a.ipynb": WRONG}, {"liana_11_5009_b.ipynb": filled()}),
        (
            in_nbgraders_layout(WRONG, "2026-09-14 22:00:00 UTC"),
            in_nbgraders_layout(filled(), "2026-09-14 20:00:00 America/New_York"),
        ),
        ({"ana.ipynb": filled()}, {attempt("ana", "2026-09-16-10-00-00"): filled()}),
    ],
)
def test_the_order_of_downloads_makes_no_difference(instructor, older, newer):
    instructor.configure(ZONE, "due = 2026-09-14")
    outcomes = []
    for order in itertools.permutations([("old.zip", older), ("new.zip", newer)]):
        instructor.out = instructor.root / order[0][0][:3]
        for name, files in order:
            rows = instructor.grade(files, name=name)
        outcomes.append(results(instructor.out))
    assert outcomes[0] == outcomes[1] and [row.raw_score for row in rows.values()] == [22]
    assert [row.penalty for row in rows.values()] == [6 if "ana.ipynb" in older else 0]


def test_versions_that_nothing_orders_hold_back_only_their_student_until_one_is_chosen(instructor):
    files = {"Ben Ito.ipynb": WRONG, "s1002 final.ipynb": filled(), "s1001.ipynb": filled()}
    rows = instructor.grade(files, ROSTER)
    assert len(rows) == 2 and "nothing says which is the latest" in instructor.warnings
    instructor.decide("s1001", "score", "30")
    assert instructor.export(ROSTER, allow_pending=False).decode().splitlines()[1:3] == [
        "Mira Okafor,s1001,30",
        "Ben Ito,s1002,",
    ]
    assert instructor.said[0].startswith("Left out: Attempt")
    number = 1 + [line.files for line in rows["Ben_Ito"].attempts].index(["Ben Ito.ipynb"])
    assert instructor.decide("Ben Ito", "attempt", str(number))["Ben_Ito"].score == 20 and not instructor.warnings
    instructor.grade({"s1002.ipynb": filled(after=["1"])}, name="later")
    assert "as you chose, but another has come since" in instructor.warnings


def test_a_file_can_be_given_to_its_owner_or_left_out_and_that_can_be_undone(instructor):
    instructor.grade({"Ana Li.ipynb": filled(), "zed.ipynb": filled()}, ROSTER)
    assert "autograder decide bulls_cows Ana_Li is s1003 (or: is s1004; ignored)" in instructor.warnings
    instructor.decide("Ana_Li", "is", "s1004")
    assert instructor.decide("zed", "ignored")["Ana_Li"].roster_id == "s1004" and not instructor.warnings
    assert instructor.decide("Ana_Li", "is", undo=True)["Ana_Li"].roster_id == "" and "Tie" in instructor.warnings


def test_one_attempt_can_be_moved_to_another_student_with_its_marks(instructor):
    instructor.grade({"alex.ipynb": WRONG}, name="mon")
    instructor.mark("alex", reflection=1)
    instructor.grade({"alex.ipynb": filled(cells={"reflection": "Mine."})}, name="tue")
    rows = instructor.decide("alex#1", "is", "alex_two")
    assert {student: row.score for student, row in rows.items()} == {"alex": 22, "alex_two": 21}


def test_a_download_that_was_graded_by_mistake_can_be_left_out(instructor):
    instructor.grade({"liana_11_5001_a.ipynb": filled()}, name="right.zip")
    instructor.grade({"liana_11_7000_quiz.ipynb": WRONG}, name="wrong.zip")
    assert instructor.decide(str(instructor.root / "wrong.zip"), "ignored")["liana_11"].score == 22


def test_a_folder_is_split_once_a_roster_shows_that_it_holds_several_students(instructor):
    files = {"rossi/ito.ipynb": WRONG, "rossi/ray.ipynb": filled()}
    assert list(instructor.grade(files, name="class")) == ["rossi"]
    assert list(instructor.grade(files, "Name,ID\nBen Ito,ito\nDee Ray,ray", name="class")) == ["ito", "ray"]
