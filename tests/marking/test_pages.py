"""What the site's pages say, and where they lead."""

import csv
import html
import io
import re

import pytest

from autograder.marking.access import Markers
from tests.support import filled

pytestmark = pytest.mark.slow
UNCLEAR = {"count_bulls": ["    return bulls", "    import no_such\n    return bulls"]}


@pytest.fixture
def markers(instructor, visit):
    """Ana and Bo have the same answer but for its spacing, and one of Ana's steps needs review."""
    ana, bo = filled(cells={"reflection": "More turns."}, edit=UNCLEAR), filled(cells={"reflection": "more  turns ."})
    instructor.grade({"ana.ipynb": ana, "bo.ipynb": bo})
    return visit(instructor.out, "Kim")


@pytest.fixture
def me(markers):
    return markers[0]


def follow(visitor, page, text):
    return visitor.get(html.unescape(re.search(rf'href="([^"]+)">{text}</a>', page)[1]))


def test_each_variant_in_a_group_is_shown(me):
    page = me.open("reflection")
    assert re.search(r"(?s)More turns\..*As bo wrote it.*more\s+turns \.", page)


def test_an_undo_says_what_it_took_back(me):
    me.open("reflection")
    me.give(score="2", comment="Thin.")
    page = me.post(f"{me.base}/undo")
    assert "Took back 2 of 3 and the comment “Thin.” for ana and 1 more." in page


def test_a_notice_names_nobody_while_names_are_hidden(me):
    me.client.set_cookie("hides-names", "1")
    me.open("reflection")
    page = me.give(score="2")
    assert "Saved 2 of 3 for 2 students." in page


def test_a_typed_score_counts_beside_a_ticked_item_whose_words_are_kept(me, instructor):
    me.open("reflection")
    me.change_rubric(points="1", text="Vague.")
    me.give(item=me.items[3], score="2.5", comment="But close.")
    step = instructor.regrade()["ana"].steps["reflection"]
    assert step.score == 2.5
    assert [item.text for item in step.parts[0].rubric] == ["Vague."]


def test_a_typed_score_stays_when_its_item_is_changed(me, instructor):
    me.open("reflection")
    me.change_rubric(points="1", text="Vague.")
    item = me.items[3]
    me.give(item=item, score="2.5")
    me.open("reflection")
    me.change_rubric(item=item, points="0.5", text="Vague.")
    step = instructor.regrade()["ana"].steps["reflection"]
    assert step.score == 2.5


def test_each_markers_comment_on_a_submission_is_listed(markers):
    for each in markers:
        page = each.post(
            f"{each.base}/decide", subject="bo", verb="comment", value=f"From {each.marker.name}.", back="bo"
        )
    assert re.findall(r"From (\w+)\.", page) == [each.marker.name for each in markers]


def test_a_marker_undoes_only_their_own_comment(markers, instructor):
    me, kim = markers
    me.post(f"{me.base}/decide", subject="bo", verb="comment", value="Mine.")
    kim.post(f"{me.base}/decide", subject="bo", verb="comment", value="Kim's.")
    kim.post(f"{me.base}/decide", subject="bo", verb="comment", undo="1")
    grade = instructor.regrade()["bo"]
    assert grade.comments == ["Mine."]


def test_a_link_that_another_site_withdrew_stops_working(markers, instructor):
    Markers(instructor.out).remove("Kim")
    response = markers[1].client.get("/")
    assert response.status_code == 403


def test_a_reviews_card_has_the_work_the_price_and_a_comment_box(me):
    card = me.get(f"{me.base}/").partition("To decide")[2].partition("<h2>")[0]
    assert "Accepting gives 0 of" in card
    assert re.search(r'(?s)<pre class="lines">.*?no_such.*?</pre>.*The student was told', card)
    assert '<textarea name="value"' in card


def test_the_comment_given_on_accepting_is_on_the_students_page_at_once(me):
    page = me.post(f"{me.base}/decide", subject="ana", verb="accepted", value="Use no packages.", back="ana")
    feedback = follow(me, page, "Feedback page")
    assert "Use no packages." in feedback


@pytest.mark.parametrize("address", ["", "student/ana", "report", "mark?question=bulls_cows/test_count_cows"])
def test_questions_are_called_by_their_titles(me, instructor, address):
    page = me.get(f"{me.base}/{address}")
    assert instructor.results.assignment.step_titles["count_cows"] in html.unescape(page)
    assert ">test_count_cows<" not in page


def test_the_report_leads_to_a_feedback_page_with_the_mark_just_given(me):
    me.open("reflection")
    me.give(score="2.5")
    report = follow(me, me.get(f"{me.base}/"), "The class report")
    feedback = follow(me, report, "bo")
    assert "2.5 / 3" in feedback


@pytest.mark.parametrize(
    "address", ["/report.js", "/class/bulls_cows/report", "/class/bulls_cows/student/bo/feedback/bulls_cows"]
)
def test_the_report_and_the_feedback_need_a_link(me, address):
    response = me.client.application.test_client().get(address)
    assert response.status_code == 403


def test_the_report_on_disk_links_names_and_folds_commands_away(me, instructor):
    report = (instructor.out / "results/bulls_cows/report.html").read_text(encoding="utf-8")
    unfolded, _, folded = report.partition("<details><summary>Or settle")
    assert '<b><a href="../../feedback/ana/bulls_cows/bulls_cows.html">ana</a></b>' in unfolded
    assert "autograder decide" not in unfolded
    assert "autograder decide bulls_cows ana accepted" in folded


def test_a_weight_reaches_the_running_site(me, instructor):
    instructor.configure(assignment="weight = 2.5")
    page = me.get("/term")
    assert "weight 2.5" in page


def test_the_terms_csv_has_the_total(me):
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(me.get("/term.csv")))}
    assert rows["bo"]["term total (%)"] == "73.33"


def test_a_maximum_of_0_is_refused_with_a_link_back(me):
    page = me.post(f"{me.base}/export", 400, **{"out-of": "0", "allow-pending": "on"})
    assert "must be above 0" in page
    assert f'href="{me.base}/">Back to the assignment' in page
