"""The right work for the right student."""

import itertools

import pytest

from autograder.errors import UserError
from tests.pipeline.classes import ROSTER, WRONG, ZONE, attempt, with_team
from tests.support import filled, results

pytestmark = pytest.mark.slow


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
    assert instructor.said[0].startswith("Left out: Ben_Ito. Attempt")
    number = 1 + [line.files for line in rows["Ben_Ito"].attempts].index(["Ben Ito.ipynb"])
    assert instructor.decide("Ben Ito", "attempt", str(number))["Ben_Ito"].score == 20 and not instructor.warnings
    instructor.grade({"s1002.ipynb": filled(after=["1"])}, name="later")
    assert "as you chose, but another has come since" in instructor.warnings


def test_a_file_can_be_given_to_its_owner_or_left_out_and_that_can_be_undone(instructor):
    instructor.grade({"Ana Li.ipynb": filled(), "zed.ipynb": filled()}, ROSTER)
    assert "autograder decide bulls_cows Ana_Li is ROSTER_ID (or: is s1003; is s1004; ignored)" in instructor.warnings
    instructor.decide("Ana_Li", "is", "s1004")
    assert instructor.decide("zed", "ignored")["Ana_Li"].roster_id == "s1004" and not instructor.warnings
    assert instructor.decide("Ana_Li", "is", undo=True)["Ana_Li"].roster_id == "" and "Tie" in instructor.warnings


def test_one_attempt_can_be_moved_to_another_student_with_its_marks(instructor):
    instructor.grade({"alex.ipynb": WRONG}, name="mon")
    instructor.mark("alex", reflection=1)
    instructor.grade({"alex.ipynb": filled(cells={"reflection": "Mine."})}, name="tue")
    rows = instructor.decide("alex#1", "is", "alex_two")
    assert {student: row.score for student, row in rows.items()} == {"alex": 22, "alex_two": 21}
    assert len(instructor.grade({"alex.ipynb": WRONG}, name="mon again")["alex"].attempts) == 1
    assert list(instructor.decide("alex#1", "is", "alex_two", undo=True)) == ["alex"]


def test_a_download_that_was_graded_by_mistake_can_be_left_out(instructor):
    instructor.grade({"liana_11_5001_a.ipynb": filled()}, name="right.zip")
    instructor.grade({"liana_11_7000_quiz.ipynb": WRONG}, name="wrong.zip")
    assert instructor.decide(str(instructor.root / "wrong.zip"), "ignored")["liana_11"].score == 22


def test_a_folder_is_split_once_a_roster_shows_that_it_holds_several_students(instructor):
    files = {"rossi/ito.ipynb": WRONG, "rossi/ray.ipynb": filled()}
    assert list(instructor.grade(files, name="class")) == ["rossi"]
    assert list(instructor.grade(files, "Name,ID\nBen Ito,ito\nDee Ray,ray", name="class")) == ["ito", "ray"]


def test_students_who_share_a_first_name_and_a_file_name_stay_apart(instructor):
    instructor.grade({"alex.ipynb": with_team("Alex Kim")}, name="mon")
    assert list(instructor.grade({"alex.ipynb": with_team("Alex Ray")}, name="tue")) == [
        "alex-alex_kim",
        "alex-alex_ray",
    ]


def test_saying_whose_one_file_is_settles_nothing_for_a_namesakes(instructor):
    instructor.grade({"Ana Li.ipynb": filled()}, ROSTER, name="mon")
    instructor.decide("Ana_Li", "is", "s1003")
    instructor.grade({"Ana Li.ipynb": WRONG}, name="tue")
    assert "may be somebody else's" in instructor.warnings and b"s1003,\n" in instructor.export(ROSTER)
    assert {row.roster_id: row.score for row in instructor.decide("Ana_Li#2", "is", "s1004").values()} == {
        "s1003": 22,
        "s1004": 20,
    }


def test_a_file_that_replaces_anothers_in_an_inbox_raises_one_question(instructor):
    instructor.grade({"bulls_cows.ipynb": WRONG}, ROSTER, name="inbox")
    instructor.decide("bulls_cows", "is", "s1003")
    instructor.grade({"bulls_cows.ipynb": with_team("Ben Ito")}, name="inbox")
    asked = [(doubt.subject, doubt.choices[-1].value) for doubt, _ in instructor.results.doubts]

    rows = instructor.decide("bulls_cows#2", "is", "s1002")

    assert asked == [("bulls_cows#2", "s1002")]
    assert {row.roster_id: row.score for row in rows.values()} == {"s1003": 20, "s1002": 22}


def test_two_platform_ids_are_never_one_student(instructor):
    instructor.grade({f"{id}-88 - Ana Li - Sep 9, 2026 100 PM/a.ipynb": filled() for id in (301, 302)}, ROSTER)
    instructor.decide("Ana_Li_301", "is", "s1003")
    assert len(instructor.decide("Ana_Li_302", "is", "s1003")) == 2 and "both fit Ana Li (s1003)" in instructor.warnings
    assert [row.roster_id for row in instructor.decide("Ana_Li_302", "is", "s1004").values()] == ["s1003", "s1004"]


def test_an_ignored_attempt_stays_ignored_and_takes_no_mark_or_extension_with_it(instructor):
    instructor.configure(ZONE, "due = 2026-09-14")
    files = {attempt("s1001", "2026-09-16-10-00-00"): filled(), attempt("s1001", "2026-09-17-10-00-00"): WRONG}
    instructor.grade(files, ROSTER)
    instructor.mark("s1001", reflection=3)
    instructor.decide("s1001", "extension", "2026-09-20")
    instructor.decide("s1001#2", "ignored")
    assert instructor.grade(files, name="download (1).zip")["s1001"].score == 25
    assert instructor.decide("s1001#2", "ignored", undo=True)["s1001"].score == 23
    with pytest.raises(UserError, match="no such decision"):
        instructor.decide("s1001#1", "ignored", undo=True)


def test_decisions_about_people_outlive_a_roster_with_other_ids(instructor):
    instructor.grade({"Mira Okafor.ipynb": filled()}, ROSTER)
    instructor.decide("Mira_Okafor", "team", "s1002")
    instructor.decide("s1005", "excused")
    other = "Name,Email,Bulls and Cows\nMira Okafor,m@x.edu,{0}\nBen Ito,b@x.edu,{0}\nDee Ray,d@x.edu,\n"
    assert (
        instructor.export(other.format("")) == other.format(22).encode()
        and "Dee Ray (d@x.edu) is excused" in instructor.said[0]
    )


def test_a_teammate_whom_a_resubmission_leaves_out_is_asked_about(instructor):
    instructor.grade({attempt("s1001", "2026-09-10-10-00-00"): with_team("Ben Ito")}, ROSTER)
    instructor.decide("ben_ito", "accepted")
    assert "ben_ito" in instructor.grade({attempt("s1001", "2026-09-11-10-00-00"): filled()})
    assert "no longer names Ben Ito" in instructor.warnings


def test_a_canvas_groups_later_work_under_another_member_is_pointed_out(instructor):
    old, new = with_team("Mira Okafor", "Ben Ito"), with_team("Ben Ito", "Mira Okafor")
    instructor.grade(
        {"teal_501_9001_a.ipynb": old, "teal_502_9009_a.ipynb": new},
        "Student,ID,Section\nMira Okafor,501,A\nBen Ito,502,A",
    )
    assert "teal_502 is later work of the same group as teal_501" in instructor.warnings
    assert instructor.decide("teal_501", "ignored")["mira_okafor"].teammate_of == "teal_502"


@pytest.mark.parametrize(("owner", "students"), [("Ana_Li", {"Ana_Li"}), ("Ana_Li_1", {"Ana_Li", "Ana_Li_1"})])
def test_without_a_roster_a_renamed_file_is_asked_about(instructor, owner, students):
    instructor.grade({"Ana_Li.ipynb": WRONG}, name="mon")
    instructor.grade({"Ana_Li (1).ipynb": filled()}, name="tue")
    assert "Ana_Li_1 is graded as a student of their own, but may be Ana_Li again." in instructor.warnings
    assert set(instructor.decide("Ana_Li_1", "is", owner)) == students
    assert "may be Ana_Li again" not in instructor.warnings


def test_numbered_teams_and_namesakes_are_not_taken_for_renamed_files(instructor):
    namesakes = {"alex.ipynb": with_team("Alex Kim"), "alex (1).ipynb": with_team("Alex Ray")}
    instructor.grade({"group 1.ipynb": WRONG, "group 2.ipynb": filled(), **namesakes})
    assert len(instructor.rows) == 4 and "again" not in instructor.warnings
