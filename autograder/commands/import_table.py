"""Prints what `autograder new --from` made of each question."""

from rich.console import Console
from rich.table import Table

from autograder.checks.against_solution.spec import QuestionSpec, Trial
from autograder.commands.output import WIDTH_IN_A_FILE, short
from autograder.importer.drafts import Draft
from autograder.importer.importer import Imported
from autograder.text import counted


def print_import(id: str, imported: Imported) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = console.width if console.is_terminal else WIDTH_IN_A_FILE
    table = Table(box=None, pad_edge=False)
    for heading in ("Question", "Cell", "Points", "Marked by", "Your cases", "Made up", "Unsure"):
        table.add_column(heading, overflow="fold")
    for draft in imported.drafts:
        table.add_row(*_row(draft), "; ".join(dict.fromkeys(draft.remarks)))
    console.print(table)
    print("", *imported.remarks, sep="\n")
    made_up = sum(trial.is_made_up for draft in imported.drafts if draft.spec for trial in _trials(draft.spec))
    print(f"Wrote {short(imported.path)}. Look it over, then run `autograder release {id}`.")
    if made_up:
        print(f"It has {counted(made_up, 'made-up case')}. Whoever fails only such a case waits for your ruling.")


def _trials(spec: QuestionSpec) -> list[Trial]:
    return [] if spec.marked_by == "hand" else spec.trials


def _row(draft: Draft) -> list[str]:
    question, spec = draft.question, draft.spec
    own = question.answers if draft.cell.kind == "code" else question.written or question.texts[-1:]
    if spec is None:
        tests = [block.cell for block in question.tests if block.cell.is_test]
        points = sum(float(cell.label.get("points", 0)) for cell in tests)
        return [", ".join(cell.grade_id for cell in tests), str(own[0].number), f"{points:g}", "its own tests", "", ""]
    made_up, how = sum(trial.is_made_up for trial in _trials(spec)), str(spec.marked_by)
    counts = [str(count or "") for count in (len(_trials(spec)) - made_up, made_up)]
    if spec.marked_by == "values" and not spec.is_function and all(each.source.isidentifier() for each in spec.trials):
        how, counts = f"values of {', '.join(trial.source for trial in spec.trials)}", ["", ""]
    return [spec.name, str(own[0].number), f"{spec.points:g}", how, *counts]
