"""Makes every single slip of the usual kinds in a lesson's right answer, and says what is wrong with their grading."""

import io
import keyword
import tokenize
from typing import NamedTuple

from autograder.course.answers import Answer, answer_cells
from tests.lessons.agreement import contradictions
from tests.lessons.fresh_calls import is_right
from tests.support import assignment, filled, labelled, released

SWAPS = {
    "==": "!=",
    "!=": "==",
    "<": "<=",
    "<=": "<",
    ">": ">=",
    "+=": "=",
    "or": "and",
    "and": "or",
    "+": "-",
    "-": "+",
}


class Slip(NamedTuple):
    kind: str
    cell: str
    source: str
    line: int

    def __str__(self):
        return f"{self.kind}, in {self.cell}: {self.source.splitlines()[self.line - 1].strip()}"


def _changes(before, token, after):
    """Yields each slip at a token: its kind, the last token that it replaces, and the new text."""
    text = token.string
    if text == ":" and after[0].type == tokenize.NEWLINE:
        yield "no colon", token, ""
    if text in (")", "]"):
        yield "no closing bracket", token, ""
    if token.type == tokenize.STRING and not text.startswith('"""'):
        yield "no closing quote", token, text[:-1]
    if text == "==":
        yield "one equals sign", token, "="
    if token.type == tokenize.NAME and len(text) > 4 and not keyword.iskeyword(text):
        if before.string == "def":
            yield "misnamed function", token, f"{text}_1"
        elif after[0].string not in ("=", "in") and before.string not in ("for", "import"):
            yield "misspelt name", token, text[:2] + text[3:]
    if text == "(" and after[0].string == ")" and after[1].string != ":":
        yield "no call", after[0], ""
    if token.type == tokenize.NUMBER:
        yield "off by one", token, str(int(text) + 1)
    if text in SWAPS:
        yield "wrong operator", token, SWAPS[text]
    if before.type == tokenize.INDENT and not text.startswith('"""'):
        yield "one space more", token, f" {text}"


def all_slips(id):
    code = [cell.grade_id for cell in assignment(id).cells if cell.is_answer and cell.kind == "code"]
    right = answer_cells(assignment(id), Answer(name="right"))
    for cell in code:
        tokens = list(tokenize.generate_tokens(io.StringIO(right[cell]).readline))
        for at, token in enumerate(tokens[:-2]):
            for kind, last, text in _changes(tokens[at - 1], token, tokens[at + 1 :]):
                lines, (line, start) = right[cell].split("\n"), token.start
                lines[line - 1] = lines[line - 1][:start] + text + lines[line - 1][last.end[1] :]
                yield Slip(kind, cell, "\n".join(lines), line)


def graded_slips(id, slips, grade, run):
    """Yields each slip with its checked lines, and a sentence for each broken promise. `run` is a lesson's kernel."""
    steps, blanks = assignment(id).steps, {}
    for slip in slips:
        if slip.cell not in blanks:
            starter = "".join(labelled(released(id), slip.cell)["source"])
            blanks[slip.cell] = grade(filled(id, cells={slip.cell: starter})).steps
        notebook = filled(id, cells={slip.cell: slip.source})
        graded = grade(notebook).steps
        problems = list(contradictions(run, notebook, graded, steps, sends_ids=True))
        for name in steps:
            if graded[name].score < blanks[slip.cell][name].score:
                problems.append(f"{name} gets {graded[name].score}, less than with that cell left blank")
            if (repair := graded[name].repair) and not is_right(id, name, slip.cell, repair.source):
                problems.append(f"the checked line of {name} fails on fresh calls:\n{repair.change}")
        yield slip, {step.repair.line for step in graded.values() if step.repair}, problems
