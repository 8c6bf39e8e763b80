"""Prints what `autograder new --from` made of each question."""

from rich.console import Console
from rich.table import Table

from autograder.checks.against_solution.spec import Trial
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
    made_up = sum(trial.is_made_up for draft in imported.drafts for trial in _trials(draft))
    print(f"Wrote {short(imported.path)}. Look it over, then run `autograder release {id}`.")
    if made_up:
        print(f"It has {counted(made_up, 'made-up case')}. Whoever fails only such a case waits for your ruling.")


def _trials(draft: Draft) -> list[Trial]:
    return [] if draft.is_by_hand else draft.spec.trials


def _row(draft: Draft) -> list[str]:
    spec, trials, number = draft.spec, _trials(draft), str((draft.blocks or draft.question.texts[-1:])[0].number)
    if draft.is_plain:
        tests = [block.cell for block in draft.question.tests if block.cell.is_test]
        points = sum(cell.points for cell in tests)
        return [", ".join(cell.grade_id for cell in tests), number, f"{points:g}", "its own tests", "", ""]
    made_up, how = sum(trial.is_made_up for trial in trials), str(spec.marked_by)
    counts = [str(count or "") for count in (len(trials) - made_up, made_up)]
    if spec.marked_by == "values" and not spec.is_function and all(each.source.isidentifier() for each in spec.trials):
        how, counts = f"values of {', '.join(trial.source for trial in spec.trials)}", ["", ""]
    return [spec.name, number, f"{spec.points:g}", how, *counts]
