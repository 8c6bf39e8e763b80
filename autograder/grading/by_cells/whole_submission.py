"""Grades a submission to an nbgrader assignment, which may have several notebooks."""

from autograder.checks.results import StepResult
from autograder.course.assignment import Assignment, Part, cell_key
from autograder.grading.by_cells.cell_grader import CellGrader
from autograder.grading.by_cells.choosing import Choice, choose
from autograder.grading.completing import WRONG_FILE, unreadable
from autograder.grading.files import Files, files_beside, read_documents, should_hold_work
from autograder.grading.results import NO_RESPONSE, Result


def grade_submission(assignment: Assignment, grader: CellGrader, files: Files) -> Result:
    documents, problems = read_documents({name: files[name] for name in files if _may_be_notebook(name, files)})
    damaged = [problems[name] for name in problems if should_hold_work(name)]
    chosen = choose(assignment.notebooks, documents)
    if not chosen:
        reasons = damaged or list(problems.values()) or ["None of the files holds a notebook of this assignment."]
        result = unreadable(assignment, reasons[0])
        result.source, result.notes = next(iter([*problems, *files]), ""), reasons[:10]
        return result
    chosen = {source.name: chosen[source.name] for source in assignment.notebooks if source.name in chosen}
    own_files: dict[str, bytes] = {}
    for choice in reversed(chosen.values()):
        own_files |= files_beside(choice.file, files)
    result = grader.grade({name: choice.notebook.cells for name, choice in chosen.items()}, own_files)
    result.files = {name: choice.file for name, choice in chosen.items()}
    result.source = ", ".join(result.files.values())
    for name, cells in result.notebooks.items():
        result.unanswered += [
            cell_key(name, cell.grade_id) for cell in cells if cell.is_answer and cell.source == cell.released
        ]
    # A file that could not be read or placed may be the notebook that is missing.
    unplaced = [name for name in documents if ".ipynb" in name and name not in result.files.values()]
    doubt = next(iter(damaged), f"{unplaced[0]} does not seem to hold it." if unplaced else "")
    result.steps = {part.step: _step(part, result, chosen, doubt) for part in assignment.parts}
    _add_notes(result, assignment, chosen, damaged if len(chosen) < len(assignment.notebooks) else [])
    return result


def _may_be_notebook(name: str, files: Files) -> bool:
    """Beside notebooks, a .py file is a module."""
    if any(other.lower().endswith(".ipynb") for other in files):
        return ".ipynb" in name.lower() or name.lower().endswith(".zip") or "." not in name.rpartition("/")[2]
    return True


def _step(part: Part, result: Result, chosen: dict[str, Choice], doubt: str) -> StepResult:
    if part.notebook not in chosen:
        message = f"{part.notebook}.ipynb was not found among the files. {doubt}".strip()
        return StepResult("needs_review" if doubt else "not_attempted", 0, part.points, message=message)
    if part.kind == "test":
        return result.steps[part.step]
    if part.key in result.unanswered:
        return StepResult("not_attempted", 0, part.points, message=NO_RESPONSE)
    return StepResult("pending", 0, part.points)


def _add_notes(result: Result, assignment: Assignment, chosen: dict[str, Choice], damaged: list[str]) -> None:
    doubts = [doubt for choice in chosen.values() for doubt in choice.doubts]
    for source in assignment.notebooks:
        start = f"{source.name}: " if len(assignment.notebooks) > 1 else ""
        if (choice := chosen.get(source.name)) is None:
            result.repairs.append(f"{source.name}.ipynb was not found among the files, so it earns nothing.")
        elif choice.notebook.is_foreign or (choice.notebook.share_found == 0 and not result.score):
            doubts.append(start + WRONG_FILE)
        else:
            result.repairs += choice.repairs + [start + repair for repair in choice.notebook.notes]
    if doubts or any(step.status == "needs_review" for step in result.steps.values()):
        result.status = "needs_review"
    result.notes = [*doubts, *result.repairs, *result.notes, *damaged[:10]]
