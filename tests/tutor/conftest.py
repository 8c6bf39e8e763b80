import pytest

from autograder.checks import Step
from autograder.limits import Limits
from autograder.tutor.lesson import Lesson
from autograder.tutor.tutor import Tutor


class Notebook:
    """Stands in for a kernel: it runs cells, and gives what check() and trace() say as text."""

    def __init__(self, steps, lesson):
        self.user_ns, self.course_history, self.course_deleted, self.display_pub = {}, [("", "")], set(), self
        self._tutor = Tutor(self, {step.name: step for step in steps}, Limits(), lesson)

    def publish(self, data):
        self.said, self.html = data["text/plain"], data["text/html"]

    def run(self, source, id=""):
        self.course_history.append((id, source))
        try:
            exec(source, self.user_ns)
        except Exception as error:
            self.error = error
        return self

    def check(self, *step):
        self._tutor.check(*step)
        return self.said

    def hint(self, step):
        self._tutor.hint(step)
        return self.said

    def trace(self, *arguments, **named):
        self._tutor.trace(*arguments, **named)
        return self.said


def total_step():
    step = Step("total")
    for items in ([4], [1, 2], [5, 0, 7], [], [9, 8, 7, 6], [3, 3], [-1, 6, 2], [10, 20, 5, 1, 1]):
        step.example(items, returns=sum(items))
    return step


@pytest.fixture
def notebook():
    """With no steps named, it has one: `total`, which adds up a list."""
    return lambda *steps, lesson=None: Notebook(steps or [total_step()], lesson or Lesson())
