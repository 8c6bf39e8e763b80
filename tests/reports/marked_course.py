"""An nbgrader course with a derivation, a plot and a program that asks for input, graded and marked."""

from autograder.course.discovery import find_course
from autograder.gradebook.events import Comment, ItemCopy, RubricSlot, Score
from autograder.pipeline.update import Watcher, update_class
from tests.nbgrader_courses.building import NbgraderCourse, answer, cell, essay, graded

DERIVATION = r"""Since $L = \frac{1}{2}\|X\mathbf{w} - \mathbf{y}\|^2$ with $\mathbf{w} \in \mathbb{R}^d$,
\begin{align}
\nabla L &= X^\top (X\mathbf{w} - \mathbf{y}) = \mathbf{0} \\
\mathbf{w} &= \begin{pmatrix} a & b \\ c & d \end{pmatrix}^{-1} X^\top \mathbf{y}
\end{align}"""
PLOT = "import matplotlib.pyplot as plt\nplt.plot([0, 1, 4, 9]);"
GREETING = "print('Hello,', input('Name? '))"


def by_hand(id, source):
    return cell(f"### BEGIN SOLUTION\n{source}\n### END SOLUTION", id, grade=True, solution=True, points=2)


CELLS = [
    cell("## Squares\nWrite `square(x)`, which gives $x^2$.", kind="markdown"),
    answer("square", "def square(x):\n    return x * x"),
    graded("test_square", "assert square(3) == 9", 4),
    cell("## Least squares for $\\mathbf{w}$\nMinimise $\\sum_i (x_i^\\top w - y_i)^2$.", kind="markdown"),
    essay("derive", 3),
    cell("## A plot\nPlot the squares, with labels.", kind="markdown"),
    by_hand("plot", PLOT),
    cell("## A greeting\nAsk for a name, and greet it.", kind="markdown"),
    by_hand("greet", GREETING),
]


def marked_course(root):
    """Ana saved a run of her program, and Ben did not. Both have a wrong `square`, and Ana's score is overridden."""
    course = NbgraderCourse(root)
    course.write(*CELLS)
    for student, run in [("ana", "Name? Ada\nHello, Ada\n"), ("ben", "")]:
        square = "def square(x):\n    return x * 2"
        notebook = course.filled(square=square, derive=DERIVATION, plot=PLOT, greet=GREETING)
        notebook["cells"][-1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": run}] if run else []
        course.hand_in(student, notebook)
    course.grade()
    book = course.results.book
    events = [
        ItemCopy(RubricSlot("one/derive", ("inverse",)), (-1, r"Assumes that $X^\top X$ has an inverse")),
        Score(book.cell("ana", "one/derive"), 2, ("inverse",)),
        Comment(book.cell("ana", "one/derive"), r"What if $\det(X^\top X) = 0$?"),
        Score(book.cell("ana", "one/test_square"), 3),
        Score(book.cell("ana", "one/plot"), 1),
        Comment(book.cell("ana", "one/plot"), "The axes have no labels."),
        Score(book.cell("ana", "one/greet"), 2),
        Score(book.cell("ben", "one/greet"), 1),
        Comment(book.cell("ben", "one/greet"), "Run it before you hand it in."),
    ]
    book.folder.journal.add(events, "Kim")
    course.results = update_class(find_course(root), course.results.folder, Watcher())
    return course
