"""The style step that function assignments share."""

import ast
from collections.abc import Sequence

from autograder.checks.failures import Failure, NotAttempted
from autograder.checks.steps import Step
from autograder.checks.student import Student
from autograder.notebooks.code import Function, is_stub

BEYOND_BASIC = ("numpy", "pandas", "scipy", "sklearn", "sympy", "torch", "tensorflow")


def style_step(functions: Sequence[str]) -> Step:
    """A step called `style`: these functions have docstrings, and the notebook keeps to basic Python."""
    style = Step("style", function=False)
    style.hints(
        "A docstring is a sentence in triple quotes, on the line right under `def`, that says what the function does."
    )

    def written(student: Student) -> list[str]:
        names = [name for name in functions if student.code.written(name)]
        if not names:
            raise NotAttempted("There are no functions to look at yet.")
        return names

    @style.check
    def docstrings(student: Student) -> None:
        """Each function has a docstring."""
        code = student.code
        # A kernel knows only the last definition, which may be a draft below the answer cell.
        answers = [each.node for each in code.statements if each.cell.is_answer and isinstance(each.node, Function)]
        versions = answers + [node for name in functions for node in code.written(name)]
        documented = {node.name for node in versions if ast.get_docstring(node) and not is_stub(node)}
        if bare := [name for name in written(student) if name not in documented]:
            names = ", ".join(f"`{name}`" for name in bare)
            advice = "Put a sentence in triple quotes on the line right under `def`. A `#` comment doesn't count."
            failure = Failure(f"There is no docstring in {names}. {advice}", "missing-docstring")
            statement, function = code.functions[bare[0]][-1]
            failure.finding.point_at(statement.cell, function.lineno)
            failure.earned = 1 - len(bare) / len(written(student))
            raise failure

    @style.check
    def basic_python(student: Student) -> None:
        """Only basic Python is used."""
        for statement, package, _ in student.code.imports:
            if package in BEYOND_BASIC:
                again = " Then restart the session and run your cells again." if student.code.is_history else ""
                message = f"This assignment practises basic Python, so leave out `{package}`.{again}"
                raise Failure(message, "forbidden-import").at(statement.cell, statement.node.lineno)

    return style
