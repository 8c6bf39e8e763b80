"""Reads and writes the question cell, in which an instructor states a question's points, cases and hints."""

import ast
import difflib
import re
from collections.abc import Iterator
from typing import Any, cast, get_args

from autograder.checks.against_solution.spec import MarkedBy, QuestionSpec, Trial
from autograder.course.settings import nearest
from autograder.notebooks.cells import Cell
from autograder.notebooks.syntax import is_literal

# One with a slip in its first line must still be known, or it would be released.
_START = re.compile(r"(?im)\A\s*# *Question *: *\w+ *$|^# *Marked by *:|\A\s*# *Q\w+ *:.*\n# *Points *:")
_FIELD = re.compile(r"# *([A-Za-z][A-Za-z ]{2,14}?) *: *(.*?) *(\(.*\))? *")
_SECTIONS = ["examples", "hidden cases", "hidden tests", "hidden", "made up", "hints"]
_RAISES = re.compile(r"(?i)# *raises +(\w+)")
_MAY_CHANGE = re.compile(r"\b(?!(?:str|repr|len|bool|isinstance)\()\w+\(")
_FIELDS = ["Question", "Points", "Marked by", "Tolerance", "Order", "Confirmed"]
MADE_UP = "# Made up (delete any that is unfair; to confirm some, move them above this line)"


class QuestionCellError(ValueError):
    """Its text names the line, and says what to write there."""


def is_question_cell(cell: Cell) -> bool:
    return cell.kind == "code" and bool(_START.search(cell.source))


def read_question(source: str) -> QuestionSpec:
    cell, spec, lines = Cell(source), QuestionSpec(""), source.split("\n")
    if cell.error:
        where = f"line {cell.error.lineno or 1}"
        raise QuestionCellError(f"{where} is not Python ({cell.error.msg}). Text, such as a hint, starts with #.")
    section, is_made_up, above = "", False, list[ast.stmt]()
    for number, line in enumerate(map(str.strip, lines), 1):
        statements = [statement for statement in cell.statements if statement.lineno == number]
        if (heading := _heading(line, is_among_hints=section == "hints")) == "made up":
            section, is_made_up = section or "hidden", True
        elif heading:
            section, is_made_up = heading.split()[0], False
        elif section == "hints" and statements:
            raise QuestionCellError(f"line {number} is among the hints. Start it with #, or move it up.")
        elif section == "hints":
            spec.hints += filter(None, [line.lstrip("#").strip()])
        elif not section and (field := _FIELD.fullmatch(line)):
            _set(spec, field[1].capitalize(), field[2], number)
        for statement in statements:
            if trial := _trial(statement, lines[(statement.end_lineno or number) - 1], above, spec):
                trial.is_hidden, trial.is_made_up = section == "hidden", is_made_up
                spec.trials.append(trial)
            if not trial or _stays(trial):
                above.append(ast.parse(trial.source).body[0] if trial else statement)
    if not spec.name.isidentifier():
        raise QuestionCellError("the first line must be `# Question:` and a name without spaces, such as q3.")
    return spec


def _heading(line: str, is_among_hints: bool) -> str:
    """Returns the section that a comment starts, even if it is misspelt, or ""."""
    title = re.fullmatch(r"#+ *([A-Za-z -]+?) *(\(.*|:)?", line)
    title = title or (None if is_among_hints else re.match(r"(?i)#+ *(hidden)\b", line))
    return "".join(difflib.get_close_matches(title[1].lower(), _SECTIONS, n=1, cutoff=0.8)) if title else ""


def _stays(trial: Trial) -> bool:
    """Whether a trial may change its variables, and so belongs to the setup of those below it."""
    return bool(trial.setup and not trial.raises and _MAY_CHANGE.search(trial.source))


def _set(spec: QuestionSpec, key: str, value: str, line: int) -> None:
    number = re.fullmatch(r"(\d*[.,]?\d+) *(%?)", value)
    if key not in _FIELDS:
        raise QuestionCellError(f"line {line} has the setting '{key}'. {nearest(key, _FIELDS)}")
    if key == "Question":
        spec.name = value
    elif key == "Points" and number and not number[2]:
        spec.points = float(number[1].replace(",", "."))
    elif key == "Tolerance" and number and number[2] and 0 < float(number[1].replace(",", ".")) <= 10:
        spec.tolerance = float(number[1].replace(",", ".")) / 100
    elif key == "Marked by" and value.lower() in get_args(MarkedBy):
        spec.marked_by = cast(MarkedBy, value.lower())
    elif key == "Order" and value.lower() == "any":
        spec.order = "any"
    elif key == "Confirmed" and value.lower() in ("yes", "no"):
        spec.is_confirmed = value.lower() == "yes"
    else:
        choices = {"Points": "a number", "Tolerance": "a percentage up to 10%", "Confirmed": "yes or no"}
        choices["Order"] = "any"
        raise QuestionCellError(f"line {line} needs {choices.get(key, 'values, output, plot or hand')}, not '{value}'.")


def _trial(statement: ast.stmt, last_line: str, above: list[ast.stmt], spec: QuestionSpec) -> Trial | None:
    """Returns the trial that a statement is, or None if it only prepares later ones."""
    trial = Trial()
    match statement:
        case ast.Expr(ast.List() as typed) if spec.marked_by == "output":
            return Trial(typed=_texts(typed))
        case ast.Expr(ast.Tuple([tried, ast.List() as typed])) if spec.marked_by == "output":
            trial.typed = _texts(typed)
        case ast.Expr(ast.Compare(left, [ast.Eq() | ast.Is()], [value]) as test) | ast.Assert(
            ast.Compare(left, [ast.Eq() | ast.Is()], [value]) as test
        ):
            is_worked_out = not is_literal(value) and not set(_names(value, ast.Load))  # Such as 5 / 3.
            tried, trial.stated = (left, ast.unparse(value)) if is_literal(value) else (test, "True")
            tried, trial.stated = (left, "") if is_worked_out else (tried, trial.stated)
        case ast.Expr(tried):
            pass
        case ast.Assert(test):
            tried, trial.stated = ast.Call(ast.Name("bool"), [test], []), "True"
        case _:
            return None
    raises = _RAISES.search(last_line)
    trial.source, trial.raises = ast.unparse(tried), raises[1] if raises else ""
    trial.setup = "\n".join(map(ast.unparse, _needed(tried, above, spec.name)))
    return trial


def _texts(typed: ast.List) -> list[str]:
    if not is_literal(typed) or not typed.elts:
        raise QuestionCellError(f'line {typed.lineno} should list the lines to type, as in ["3", "done"].')
    return list(map(str, ast.literal_eval(typed)))


def _needed(tried: ast.expr, above: list[ast.stmt], name: str) -> list[ast.stmt]:
    """Returns the statements above that set or use the variables of an expression."""
    own = {each for statement in above for each in _names(statement, ast.Store)}
    found, wanted = [], set(_names(tried, ast.Load)) & own
    for statement in reversed(above):
        stored, read = set(_names(statement, ast.Store)), set(_names(statement, ast.Load))
        if wanted & (stored | read):
            found.append(statement)
            wanted = (wanted - stored) | (read & own - {name})
    return found[::-1]


def _names(code: ast.AST, context: type[ast.expr_context]) -> Iterator[str]:
    for node in ast.walk(code):
        if isinstance(node, ast.Name) and isinstance(getattr(node, "ctx", None), context):
            yield node.id
        elif isinstance(node, ast.alias | ast.FunctionDef | ast.ClassDef) and context is ast.Store:
            yield (getattr(node, "asname", None) or node.name).partition(".")[0]


def plain_arguments(source: str, function: str) -> tuple[Any, ...] | None:
    """Returns the arguments if the source is just a call of this function, with every argument written out."""
    match Cell(source).statements:
        case [ast.Expr(ast.Call(ast.Name(name), arguments, []))] if name == function:
            return tuple(map(ast.literal_eval, arguments)) if all(map(is_literal, arguments)) else None
    return None


def question_text(spec: QuestionSpec) -> str:
    lines = [f"# Question: {spec.name}", f"# Points: {spec.points:g}"]
    lines.append(f"# Marked by: {spec.marked_by}   (one of: {', '.join(get_args(MarkedBy))})")
    if spec.tolerance:
        lines.append(f"# Tolerance: {spec.tolerance * 100:g}%")
    if spec.order == "any":
        lines.append("# Order: any")
    if not spec.is_confirmed:
        lines.append("# Confirmed: no   (yes, if every right answer shows what yours does)")
    if spec.marked_by != "hand" and spec.trials:
        lines += ["", "# Examples (check() tries these)", *trial_lines([t for t in spec.trials if not t.is_hidden])]
    if spec.is_function or any(trial.typed or trial.is_hidden for trial in spec.trials):
        hidden = trial_lines([trial for trial in spec.trials if trial.is_hidden])
        lines += ["", "# Hidden cases (only grading tries these)", *hidden] if spec.marked_by != "hand" else []
    if spec.marked_by != "hand":
        lines += ["", "# Hints (one on each line, after a #)", *(f"# {hint}" for hint in spec.hints)]
    return "\n".join(lines)


def trial_lines(trials: list[Trial]) -> list[str]:
    """Returns the lines for trials of one section, the made-up ones under their heading."""
    lines, so_far = [], ""
    for trial in sorted(trials, key=lambda trial: trial.is_made_up):
        if trial.is_made_up and MADE_UP not in lines:
            lines.append(MADE_UP)
        if trial.setup and trial.setup != so_far:
            lines.append(trial.setup.removeprefix(f"{so_far}\n") if so_far else trial.setup)
        lines.append(line_of(trial))
        so_far = (trial.code if _stays(trial) else trial.setup) or so_far
    return lines


def line_of(trial: Trial) -> str:
    text = ", ".join(filter(None, [trial.source, repr(trial.typed) if trial.typed else ""]))
    if trial.raises:
        return f"{text}  # raises {trial.raises}"
    if trial.stated and isinstance(ast.parse(text, mode="eval").body, ast.Compare | ast.BoolOp | ast.UnaryOp):
        return text if trial.stated == "True" else f"({text}) == {trial.stated}"
    return f"{text} == {trial.stated}" if trial.stated else text
