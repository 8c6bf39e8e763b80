"""Every assignment against its own list of right and wrong answers."""

import pytest

from autograder.checks.cases import same, try_cases
from autograder.checks.code import Code
from autograder.checks.harness.runs import Run
from autograder.checks.harness.values import decode, encode
from autograder.checks.student import Student
from autograder.course.answers import read_answers, wrong_verdicts
from tests.support import IDS, assignment, filled, released

ANSWERS = [pytest.param(id, a, id=f"{id}: {a.name}") for id in IDS for a in read_answers(assignment(id)).answer]


@pytest.mark.parametrize(("id", "answer"), ANSWERS)
def test_listed_answer_gets_its_verdict(grade, id, answer):
    assert wrong_verdicts(answer, grade(filled(id, answer), id).steps) == []


@pytest.mark.parametrize("id", IDS)
def test_solution_scores_all_automatic_points(grade, id):
    verdict = grade(filled(id), id)
    assert verdict.score == sum(part.points for part in assignment(id).parts if part.kind != "manual")
    assert verdict.status == "graded"
    assert [note for note in verdict.notes if not note.startswith("Graded cell")] == []


@pytest.mark.parametrize("id", IDS)
def test_blank_notebook_is_not_attempted(grade, id):
    verdict = grade(released(id), id)
    assert (verdict.status, verdict.score, verdict.notes) == ("graded", 0, [])
    assert {step.status for step in verdict.steps.values()} == {"not_attempted"}


@pytest.mark.parametrize("id", IDS)
def test_each_mistake_gets_its_own_message(id):

    def student(program):
        def call(request):
            try:
                return Run(encoded=encode(program(*decode(request.arguments))))
            except Exception as error:
                return Run("raised", error=type(error).__name__)

        return Student(Code([]), lambda requests: list(map(call, requests)))

    for step in assignment(id).steps.values():
        for mistake in step.mistakes:
            _, failure = try_cases(step, student(mistake.program))
            assert (failure.finding.mistake, failure.finding.message) == (mistake.id, mistake.message)
            assert not all(same(case.expected, case.answer_of(mistake.program)) for case in step.cases)
