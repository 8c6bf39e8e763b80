"""One setting changes the game everywhere. `python -m tests.benchmarks.custom_rules` audits every set in full."""

import json
import re
import runpy
from contextlib import closing

import pytest

from autograder.audit.audit import Auditor
from autograder.course.answers import Answer, fill_in
from autograder.course.discovery import find_course
from autograder.course.edition import edition_of
from autograder.errors import CourseError
from autograder.games.custom_rules import USUAL
from autograder.grading.grader import Grader
from autograder.notebooks.generated import without_generated
from autograder.release.notebooks import release
from tests.kernels import kernel, run_all
from tests.lessons.custom_rules import drawn_setting, set_rules
from tests.support import ROOT, as_bytes, assignment, cli, edit, filled, page, results, write_files

FIVE = 'length = 5, symbols = "0123456789", guesses = 8, letters = "HNM"'
OLD_RULES = r"\b(?:1326|4316)\b|(?<!\d)1 to 6|\b123456\b|range\(1, 7\)|\bsix(?:th)?\b|\b[BCX]+s?\b"


def text_of(cells):
    return "\n".join(without_generated("".join(cell["source"])) for cell in cells)


def released_with_solution(course, id):
    release(course, [id], None, tell=lambda _: None)
    notebook = json.loads((course.root / "assignments" / id / f"{id}.ipynb").read_text("utf-8"))
    return fill_in(notebook, course.assignment(id), Answer(name="right"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_the_lesson_follows_its_rules(course, seed, tmp_path):
    course = find_course(set_rules(course, drawn_setting(seed)))
    right = released_with_solution(course, "bulls_cows")
    with closing(Grader(course.assignment("bulls_cows"))) as grader:
        new, old = (grader.grade({"work.ipynb": content}) for content in (right, as_bytes(filled())))
    with kernel("newest", tmp_path) as run:
        shown = "\n".join([*run_all(run, json.loads(right)), run("print(_course_board.html())")])

    assert new.score == 22
    assert "8 of 8 steps passed" in shown
    assert [old.steps[name].status for name in ("get_guess", "bulls_cows")] == ["failed", "failed"]
    assert re.findall(OLD_RULES, text_of(json.loads(right)["cells"]) + re.sub("<[^>]*>", " ", shown)) == []


@pytest.mark.slow
def test_the_listed_answers_follow_the_rules(course):
    course = find_course(set_rules(course, FIVE))
    with closing(Grader(course.assignment("bulls_cows"))) as grader:
        auditor = Auditor(course, grader)
        problems = auditor.right_answers().problems + auditor.mistakes().problems

    assert problems == []


@pytest.mark.parametrize(
    ("id", "phrases"),
    [("bulls_cows", "in_the_lesson"), ("bulls_cows", "in_the_answers"), ("codebreaker", "in_the_lesson")],
)
def test_each_phrase_that_is_rewritten_stands_in_the_lesson(id, phrases):
    folder = ROOT / "solutions" / id
    text = "\n".join([*(cell.source for cell in assignment(id).cells), (folder / "answers.toml").read_text("utf-8")])

    missing = [each for each in runpy.run_path(str(folder / "custom_rules.py"))[phrases](USUAL) if each not in text]

    assert missing == []


def test_codebreaker_follows_a_small_game_with_its_own_bounds(course):
    course = find_course(set_rules(course, 'length = 3, symbols = "13579", letters = "GYB"'))

    text = text_of(json.loads(released_with_solution(course, "codebreaker"))["cells"])

    assert re.findall(r"within \d guesses", text) == ["within 5 guesses", "within 4 guesses"]
    assert re.findall(r"1326|4316|1 to 6|360|1446|[CX]{2}", text) == []


def test_codebreaker_keeps_its_rules_beside_a_large_game_and_says_so(course):
    lesson = find_course(set_rules(course, FIVE)).assignment("codebreaker")

    assert "**rules of its own**: 4 different digits from 1 to 6" in lesson.cells[0].source
    assert "30,240 codes" in lesson.warnings[0]
    assert lesson.tests_fingerprint == assignment("codebreaker").tests_fingerprint


def test_the_play_notebook_opens_on_the_courses_game(course):
    release(find_course(set_rules(course, FIVE)), ["play"], None)

    source = "".join(json.loads((course / "assignments/play/play.ipynb").read_text("utf-8"))["cells"][0]["source"])

    assert 'show_app(Rules("0123456789", 5, limit=8, letters="HNM"))' in source


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("length = 7", "6 different digits can't fill 7 places"),
        ("length = 2", "can't be told from other numbers"),
        ('length = "five"', "length cannot be 'five'"),
        ('symbols = "A-F"', "must be digits"),
        ('symbols = "112345"', "only once"),
        ("guesses = 0", "from 3 to 30 guesses"),
        ('symbols = "1234"', "could not lose games on purpose"),
        ('letters = "HHM"', "three different letters"),
        ("digits = 5", "there is no setting 'digits'"),
    ],
)
def test_rules_that_make_no_game_to_grade_are_refused(course, setting, reason):
    with pytest.raises(CourseError, match=f"assignments.bulls_cows.rules: .*{reason}"):
        find_course(set_rules(course, setting)).assignment("bulls_cows")


@pytest.mark.parametrize(
    ("id", "minutes", "reason"),
    [("classic", 90, "custom_rules.py"), ("codebreaker", 120, "follows those of bulls_cows")],
)
def test_rules_that_nothing_reads_are_refused(course, id, minutes, reason):
    edit(course / "course.toml", f"minutes = {minutes}\n", "rules = { length = 5 }\n")

    with pytest.raises(CourseError, match=reason):
        find_course(course).assignment(id)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("def edition(setting:", r"custom_rules.py, line 2: SyntaxError"),
        ("def edition(setting):\n    return setting['sides']", r"custom_rules.py, line 3: KeyError: 'sides'"),
        ("def edition(setting):\n    pass", "needs a function edition.* returns an Edition"),
        ("", "needs a function edition"),
    ],
)
def test_a_fault_in_custom_rules_is_named(tmp_path, code, reason):
    write_files(tmp_path, {"custom_rules.py": f"FOLLOWS = 'dice'\n{code}"})

    with pytest.raises(CourseError, match=reason):
        edition_of(tmp_path, {"dice": {"faces": 8}})


def test_what_custom_rules_prints_stays_off_stdout(tmp_path, capsys):
    write_files(tmp_path, {"custom_rules.py": "print('loaded')"})

    edition_of(tmp_path, {"dice": {"faces": 8}})

    assert capsys.readouterr() == ("", "loaded\n")


@pytest.mark.slow
def test_new_rules_are_asked_about_and_last_terms_work_is_named(course):
    write_files(course / "in", {"ada.ipynb": filled()})
    cli("grade", "bulls_cows", "in", "--out", "out", cwd=course)
    set_rules(course, FIVE)

    refusal = cli("grade", "bulls_cows", "in", "--out", "out", "--force", cwd=course, status=None)
    decision = cli("decide", "bulls_cows", "ada", "late", "1", "--out", "out", cwd=course, status=None)
    kept = results(course / "out")["ada"]["score"]
    regrade = cli("grade", "bulls_cows", "--out", "out", "--new-rules", cwd=course)

    assert refusal.returncode != 0
    assert "--new-rules" in refusal.stderr
    assert "--new-rules" in decision.stderr
    assert kept == 22
    assert "usual rules, and not for this course's: ada." in " ".join(regrade.stderr.split())
    assert "other-rules" in results(course / "out")["ada"]["steps"]["bulls_cows"]["mistakes"]
    assert "usual rules, but this course has rules of its own: 5 different digits" in page(course / "out", "ada")
