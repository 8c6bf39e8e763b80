"""The marking site, through its forms."""

import csv
import io
import re

from tests.nbgrader_courses.building import NbgraderCourse, cell
from tests.pipeline.classes import ROSTER, with_team
from tests.support import code_cell, edit, filled, labelled, page, released


def essays(**texts):
    return {f"{name}.ipynb": filled(cells={"reflection": text}) for name, text in texts.items()}


def scores(instructor, step="reflection"):
    return {
        student: row.steps[step].score if row.steps[step].marked else None
        for student, row in instructor.regrade().items()
    }


def test_nothing_is_served_without_a_token_to_another_host_or_for_another_site(instructor, visit):
    instructor.grade(essays(ana="Secret words."))
    (me,) = visit(instructor.out)
    stranger = me.client.application.test_client()
    for address in ("/", "/?token=guess", "/static/site.js", "/term.csv", f"{me.base}/", "/nowhere"):
        assert stranger.get(address).status_code == 403
    assert me.client.get("/", headers={"Host": "rebound.example"}).status_code == 403
    decision = {"subject": "ana", "kind": "excused"}
    assert me.client.post(f"{me.base}/decide", data=decision).status_code == 403
    decision["form_token"] = me.marker.form_token
    assert (
        me.client.post(f"{me.base}/decide", data=decision, headers={"Origin": "http://127.0.0.1:1"}).status_code == 403
    )
    assert not instructor.regrade()["ana"].excused


def test_equal_answers_are_marked_once_and_similar_ones_follow_each_other(instructor, visit):
    texts = {
        "ana": "Longer  codes, more turns.",
        "bo": "longer codes , more turns.",
        "cy": "A timer.",
        "di": "Longer codes and more turns.",
    }
    instructor.grade(essays(**texts) | {"ed.ipynb": filled(cells={"reflection": "YOUR ANSWER HERE"})})
    (me,) = visit(instructor.out)
    assert "the same from 2" in me.open("reflection")
    assert "codes and more turns" in me.give(score="2,5")
    assert "A timer." in me.give(score="2")
    # Marking resumes where it stopped, in the same order.
    (me,) = visit(instructor.out)
    assert "A timer." in me.open("reflection") and "Nothing was written." in me.give(quick="1")
    assert "waits for a mark" in me.give(quick="0")
    assert scores(instructor) == {"ana": 2.5, "bo": 2.5, "cy": 1, "di": 2, "ed": 0}


def test_a_bad_number_is_refused_and_a_mark_can_be_undone(instructor, visit):
    instructor.grade(essays(ana="One."))
    (me,) = visit(instructor.out)
    me.open("reflection")
    for typed in ("two", "4", "-1", "nan", "1,000.5", ""):
        me.give(400, score=typed)
    me.give(score="1", comment="Thin.")
    me.post(f"{me.base}/undo")
    assert scores(instructor) == {"ana": None} and "Thin." not in page(instructor.out, "ana")


def test_a_rubric_item_changes_for_everybody_and_comments_are_offered_again(instructor, visit):
    instructor.grade(essays(ana="One.", bo="Two.", cy="Three."))
    (me,) = visit(instructor.out)
    me.open("reflection")
    me.change_rubric(points="-0,5", text="No *code* named.")
    me.give(apply=me.items[3], comment="Say `why`.")
    assert "Say `why`." in me.last_form
    me.give(item=me.items[3], apply=me.items[1])
    me.change_rubric(item=me.items[3], points="-1", text="Name the *function*.")
    me.change_rubric(400, item=me.items[3], remove="1")
    marked = {score: student for student, score in scores(instructor).items()}
    assert marked.keys() == {2, 1, None}
    assert all(
        text in page(instructor.out, marked[2])
        for text in ("Name the <em>function</em>.", "Say <code>why</code>.", "◐")
    )


def test_two_markers_get_different_answers_and_neither_overwrites_the_other(instructor, visit):
    instructor.grade(essays(ana="One.", bo="Two."))
    me, kim = visit(instructor.out, "Kim")
    mine, hers = (re.search(r'action="([^"]+)" id="mark"', each.open("reflection"))[1] for each in (me, kim))
    assert mine != hers and "Kim has this answer open too" in me.get(hers.replace("&amp;", "&"))
    kim.give(score="1")
    assert "Kim changed this while you had it open" in me.give(409, score="3")
    assert [
        part.marked_by for row in instructor.regrade().values() for part in row.steps["reflection"].parts if part.score
    ] == ["Kim"]
    kim.post("/markers", 403, name="Eve")


def test_a_resubmission_that_is_graded_meanwhile_is_shown_beside_the_marked_answer(instructor, visit):
    instructor.grade(essays(ana="First words."))
    (me,) = visit(instructor.out)
    me.open("reflection")
    me.give(score="2", comment="Fine.")
    instructor.grade(essays(ana="Second words."))
    me.give(409, score="3")
    assert re.search(r"(?s)As it was marked.*First words.*Now.*Second words", me.open("reflection"))
    me.give(offer="2")
    assert scores(instructor) == {"ana": 2} and "Fine." in page(instructor.out, "ana")


def test_trials_are_gathered_with_what_they_would_expose(instructor, visit):
    trials = [
        "a, b = [1, 2, 3], [3, 2, 1]\nprint(count_bulls(a, b), count_cows(a, b))",
        "assert build_response_str(10**9, 0, 0)",
    ]
    instructor.grade({"ana.ipynb": filled(after=trials)})
    shown = visit(instructor.out)[0].open("testing")
    assert re.search(
        r"(?s)count_bulls</code></th><td>1</td>.*?ignores-positions.*?count_animals</code></th><td>none", shown
    )
    assert re.search(r'name="offer" value="1\.\d"', shown) and '<span class="k">def</span>' not in shown


def test_an_answer_without_its_id_is_found_under_its_question_or_all_is_shown(instructor, visit):
    stripped, moved = (
        filled(cells={"reflection": "Under the question."}),
        filled(cells={"reflection": "Somewhere else."}),
    )
    moved["cells"].insert(0, moved["cells"].pop(moved["cells"].index(labelled(moved, "reflection"))))
    for each in stripped["cells"] + moved["cells"]:
        each["metadata"], each["id"] = {}, ""
    instructor.grade({"ana.ipynb": stripped, "bo.ipynb": moved})
    (me,) = visit(instructor.out)
    sure, unsure = (
        me.get(f"{me.base}/mark?question=bulls_cows/reflection&answer=only:{name}") for name in ("ana", "bo")
    )
    assert "Under the question." in sure and "not in its place" not in sure
    assert "Somewhere else." in unsure and "not in its place" in unsure


def test_a_step_that_needs_review_is_settled_and_keeps_its_reason(instructor, visit):
    instructor.grade(
        {"ana.ipynb": filled(edit={"count_bulls": ["    return bulls", "    import no_such\n    return bulls"]})}
    )
    (me,) = visit(instructor.out)
    assert "needs the package" in me.open("test_count_bulls")
    me.give(score="1.5")
    assert scores(instructor, "count_bulls") == {"ana": 1.5}
    assert instructor.rows["ana"].steps["count_bulls"].findings


def test_decisions_identical_notebooks_the_term_table_and_the_downloads(instructor, visit):
    team, copied = with_team("Mira Okafor", "Ben Ito"), filled(after=["1"])
    files = {
        "s1001.ipynb": team,
        "s1002.ipynb": team,
        "s1005.ipynb": copied,
        "Ana Li.ipynb": copied,
        "=zed.ipynb": released(),
    }
    instructor.grade(files, ROSTER)
    (me,) = visit(instructor.out)
    identical = me.get(f"{me.base}/").partition("Identical notebooks")[2].partition("</ul>")[0]
    assert "Dee Ray" in identical and "Mira" not in identical
    assert "Tie: Ana_Li" not in me.post(f"{me.base}/decide", subject="Ana_Li", verb="is", value="s1004")
    me.post(f"{me.base}/decide", subject="reflection", verb="credited")
    assert "s1004" in me.get(f"{me.base}/student/Ana_Li") and "Ana Li" in me.get("/term")
    table = {row["id"]: row for row in csv.DictReader(io.StringIO(me.get("/term.csv")))}
    assert (
        table["s1004"]["bulls_cows"],
        table["s1004"]["bulls_cows: reflection"],
        table["s1004"]["bulls_cows: testing"],
    ) == ("25", "3", "")
    assert "still pending" in me.post(f"{me.base}/export", 400)
    done = me.post(f"{me.base}/export", gradebook=(io.BytesIO(ROSTER.encode()), "book.csv"), **{"allow-pending": "on"})
    assert "Ana Li,s1004,25" in me.get(re.search(r'href="([^"]+upload.csv)"', done)[1])


def test_a_students_text_stays_text_and_names_can_be_hidden(instructor, visit):
    text = "<class 'int'> <script>run()</script> [x](javascript:run()) ![](http://127.0.0.1:9/a.png) <svg onload=run()>"
    notebook = filled(cells={"reflection": text})
    notebook["cells"].append(
        code_cell("1")
        | {"outputs": [{"output_type": "display_data", "data": {"text/html": "<img src=x onerror=run()>"}}]}
    )
    instructor.grade({"zebedee.ipynb": notebook})
    (me,) = visit(instructor.out)
    me.client.set_cookie("hides-names", "1")
    shown = me.open("reflection")
    for html in (shown, me.get(re.search(r'href="([^"]+/notebook[^"]+)"', shown)[1].replace("&amp;", "&"))):
        assert "&lt;class 'int'&gt;" in html and "zebedee" not in html
        assert not any(active in html for active in ("<script>run", '"javascript:', ":9/a.png", "<svg", "onerror"))


def test_an_nbgrader_courses_plot_is_marked(tmp_path, visit):
    course = NbgraderCourse(tmp_path / "course")
    scheme = "Label it.\n=== BEGIN MARK SCHEME ===\nOne for each axis.\n=== END MARK SCHEME ==="
    course.write(
        cell("Draw it.", kind="markdown"),
        cell("", "plot", grade=True, solution=True, points=2),
        cell(scheme, "labels", "markdown", task=True, locked=True, points=2),
    )
    course.hand_in("ana", course.filled(plot="import matplotlib.pyplot as plt\nplt.plot([1, 2]);"))
    course.grade()
    (me,) = visit(course.root, id="ps1")
    assert all(text in me.open("labels", "one") for text in ("One for each axis.", "data:image/png"))
    assert all(text in me.open("plot", "one") for text in ("Draw it.", "data:image/png"))
    me.give(score="1.5")
    course.grade()
    with course.gradebook() as book:
        assert book.find_grade("plot", "one", "ps1", "ana").manual_score == 1.5


def alone(visitor, student):
    return visitor.get(f"{visitor.base}/mark?question=bulls_cows/reflection&answer=only:{student}")


def test_a_change_leaves_the_rest_of_a_mark_and_of_its_group_as_it_was(instructor, visit):
    instructor.grade(essays(ana="Same.", bo="Same."))
    (me,) = visit(instructor.out)
    group = re.search(r'action="([^"]+)" id="mark"', me.open("reflection"))[1].replace("&amp;", "&")
    me.change_rubric(points="-0.5", text="Vague.")
    me.give(apply=me.items[1])
    alone(me, "bo")
    me.give(item=[me.items[1], me.items[3]], comment="Only for Bo.")
    assert "One of these has 1.5 instead" in me.get(group)
    me.change_rubric(400, item=me.items[3], points="0", text="Vague.")
    me.give(comment="For all.")
    assert scores(instructor) == {"ana": 2, "bo": 1.5}
    assert [row.steps["reflection"].comments for row in instructor.rows.values()] == [["For all."], ["Only for Bo."]]


def test_neither_a_changed_rubric_item_nor_an_undo_takes_a_marker_unawares(instructor, visit):
    instructor.grade(essays(ana="One."))
    me, kim = visit(instructor.out, "Kim")
    for each in (me, kim):
        alone(each, "ana")
    kim.change_rubric(item=kim.items[0], points="0.5", text="Poor.")
    me.give(409, apply=me.items[0])
    me.give(score="3")
    alone(kim, "ana")
    kim.give(score="1")
    assert "Kim has since changed" in me.post(f"{me.base}/undo", 400) and scores(instructor) == {"ana": 1}


def test_the_words_and_points_in_the_assignments_rubric_can_be_corrected(instructor, visit):
    instructor.grade(essays(ana="One."))
    (me,) = visit(instructor.out)
    me.open("reflection")
    me.give(apply=me.items[2])
    edit(
        instructor.course / "solutions/bulls_cows/rubric.toml",
        'points = 1\ntext = "You named a',
        'points = 2\ntext = "One',
    )
    assert scores(instructor) == {"ana": 2} and "One change or two" in page(instructor.out, "ana")


def test_work_that_could_not_be_counted_or_placed_is_not_taken_for_blank(instructor, visit):
    looped = "for f in (count_bulls, count_cows):\n    print(f([1], [1]))"
    commented = filled(cells={"reflection": "YOUR ANSWER HERE"}, after=["# I would add a timer to the game."])
    huge = filled(after=[f"count_bulls(0x{'f' * 4000})"])
    instructor.grade({"ana.ipynb": filled(after=[looped]), "bo.ipynb": commented, "cy.ipynb": huge})
    (me,) = visit(instructor.out)
    testing = me.get(f"{me.base}/mark?question=bulls_cows/testing&answer=only:ana")
    assert "was not counted" in testing and 'name="offer"' not in testing and "add a timer" in alone(me, "bo")
