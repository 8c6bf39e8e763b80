"""Turns each question into answer cells with markers, and drafts of the question cells that follow them."""

import ast
import re
from dataclasses import dataclass, field, replace

from autograder.checks.against_solution.spec import QuestionSpec, Trial
from autograder.importer.blocks import Block, Role, defined_by
from autograder.importer.examples import NotAnExample, is_approximate, trials_in
from autograder.importer.markers import BEGIN, END, hidden_definition, hidden_script, is_shared_import, text_of, whole
from autograder.importer.outline import Question
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code, Statement
from autograder.notebooks.regions import Delimiters
from autograder.notebooks.syntax import names_in, nodes_in

_AUTOTEST = re.compile(r"#+ *(HASHED )?AUTOTEST +")


@dataclass(eq=False)
class Draft:
    """One row of the table. Drafts with the same `cell` share an answer cell.

    `tried` are the instructor's own statements that call the answer, and `stated` the trials from their test cells.
    One that `is_plain` keeps its nbgrader tests, and gets no question cell.
    """

    question: Question
    cell: Cell
    spec: QuestionSpec
    tried: list[ast.stmt] = field(default_factory=list)
    stated: list[Trial] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    is_plain: bool = False

    @property
    def is_by_hand(self) -> bool:
        return self.spec.marked_by == "hand"

    @property
    def blocks(self) -> list[Block]:
        """Those that hold its model answer."""
        return self.question.answers if self.cell.kind == "code" else self.question.written


class Drafter:
    def __init__(self, blocks: list[Block]) -> None:
        self._blocks, self._names = blocks, set[str]()

    def drafts(self, question: Question, place: int, points: float) -> list[Draft]:
        name = "q" + (self._number(question) or str(place)).replace(".", "_")
        drafts = self._of_code(question, name) if question.answers else []
        if question.written or not drafts:
            first = question.written[0].cell if question.written else Cell("", "markdown")
            text = "\n\n".join(block.cell.source.strip() for block in question.written) or "(No model answer.)"
            is_marked = question.written and all(block.has_markers for block in question.written)
            source = text if is_marked else f"<!-- BEGIN SOLUTION -->\n{_unmarked(text)}\n<!-- END SOLUTION -->"
            spec = QuestionSpec(self._free(f"{name}_words" if drafts else name), marked_by="hand")
            drafts.append(Draft(question, replace(first, source=source), spec))
            drafts[-1].remarks += [] if question.written else ["no model answer was found"]
        _share(points, drafts, question)
        drafts[0].remarks += question.remarks
        return drafts

    def _number(self, question: Question) -> str:
        """Returns a question's number, which for a part such as b) follows that of the heading above."""
        if not re.fullmatch(r"[a-h]", question.label):
            return question.label if question.label[:1].isdigit() else ""
        above = self._blocks[: self._blocks.index(question.texts[-1])]
        return next((each.label for each in reversed(above) if each.label[:1].isdigit()), "") + question.label

    def _free(self, name: str) -> str:
        taken = self._names | {each for block in self._blocks for each in block.defines}
        name = next(each for each in (name, *(f"{name}_{n}" for n in range(2, 999))) if each not in taken)
        self._names.add(name)
        return name

    def _after(self, question: Question) -> list[Block]:
        return self._blocks[self._blocks.index(question.answers[-1]) + 1 :]

    def _of_code(self, question: Question, name: str) -> list[Draft]:
        first, source = question.answers[0].cell, "\n\n".join(block.cell.source for block in question.answers)
        cell, functions = Cell(source), self._tested(question)
        needed = {name for block in self._after(question) if block.is_code for name in block.names}
        if any(block.cell.is_manual for block in question.answers) or cell.error:
            spec = QuestionSpec(self._free(name), marked_by="hand")
            draft = Draft(question, replace(first, source=source if BEGIN in source else whole(source)), spec)
            broken = (block for block in question.answers if block.cell.error)
            draft.remarks += [f"Python cannot read cell {each.number}: {each.cell.error}" for each in broken]
            return [draft]
        released = Delimiters().released(Cell(source, label={"solution": True}))
        has_starter = all(BEGIN in block.cell.source for block in question.answers)
        if not functions:
            source = source if has_starter else hidden_script(_unmarked(source), question.task, needed)
            return [Draft(question, replace(first, source=source), QuestionSpec(self._free(name)))]
        code = Code([cell])
        tried = [each.node for each in code.statements if _only_tries(each, code, functions)]
        if has_starter and all(question.mentions(each) or f" {each}(" in released for each in functions):
            cells = [replace(first, source=source)] * len(functions)
        else:
            sources = _function_cells(Cell(_unmarked(source)), functions, needed)
            cells = [replace(first, source=each, label={} if n else first.label) for n, each in enumerate(sources)]
        self._names.update(functions)
        return [Draft(question, cell, QuestionSpec(each), tried) for each, cell in zip(functions, cells, strict=True)]

    def _tested(self, question: Question) -> list[str]:
        """Returns the functions and classes that a question asks for, as opposed to helpers."""
        code = Code([block.cell for block in question.answers])
        again = {name for block in self._after(question) if block.role is Role.ANSWER for name in block.defines}
        given = {name for each in code.statements if _is_outside_markers(each) for name in each.callables}
        own = [name for name in question.defines if name not in given]
        outside = "\n".join(block.cell.source for block in question.tests + question.examples)
        named = [name for name in own if question.mentions(name) or re.search(rf"\b{name}\b", outside)]
        helpers = {name for other in own for name in code.reachable_from({other}) - {other}}
        sets = {name for each in code.statements if not each.callables and not each.is_import for name in each.binds}
        is_script = any(map(question.mentions, sets)) or any(map(code.asks, code.statements))
        chosen = named or ([] if is_script else [name for name in own if name not in helpers])
        if clash := again.intersection(chosen) | self._names.intersection(chosen):
            question.remarks.append(f"a later question defines `{min(clash)}` again")
        return [name for name in chosen if name not in clash]


def _share(points: float, drafts: list[Draft], question: Question) -> None:
    """Gives the drafts their points and their tests' assertions. A test that cannot be converted stays as it is."""
    has_labelled_tests = any(block.cell.is_test for block in question.tests)
    points = 0 if has_labelled_tests else points
    shares = [round(points / len(drafts), 2)] * (len(drafts) - 1)
    shares.append(round(points - sum(shares), 2))  # The last makes them add up.
    for draft, share in zip(drafts, shares, strict=True):
        draft.spec.points = draft.cell.points if draft.cell.is_manual else share
    checked = [draft for draft in drafts if not draft.is_by_hand]
    for test in question.tests:
        about = [each for each in checked if re.search(rf"\b{each.spec.name}\b", test.cell.source)]
        about = about if question.defines else checked
        if len(about) == 1 and _convert(test, about[0]):
            test.role = Role.DROPPED
        elif not test.cell.is_test:
            test.role = Role.WITHHELD
    for draft in checked:
        draft.is_plain = has_labelled_tests and not draft.stated


def _convert(test: Block, draft: Draft) -> bool:
    """Makes trials of a test cell, and returns whether all of it could be."""
    cell = replace(test.cell, source=_AUTOTEST.sub("", test.cell.source))  # Its lines are trials already.
    last = "".join(ast.unparse(each) for each in test.cell.statements[-1:] if isinstance(each, ast.Expr))
    gives_a_score = test.cell.is_test and last and not re.search(r"assert|print\(|^'", last)
    if cell.error or gives_a_score:
        return False
    try:
        trials = trials_in(cell.statements, draft.spec.name, is_strict=True)
    except NotAnExample:
        return False
    is_hidden = re.match(r"\s*#+ *HIDDEN", cell.source)  # As Otter says it.
    visible = [] if is_hidden else trials_in(Cell(Delimiters().released(cell)).statements, draft.spec.name)
    draft.stated += [replace(each, is_hidden=each not in visible) for each in trials]
    draft.spec.points += cell.points if trials else 0
    draft.spec.tolerance = 0.001 if is_approximate(cell.statements) else draft.spec.tolerance
    return bool(trials)


def _unmarked(source: str) -> str:
    return "\n".join(line for line in source.split("\n") if BEGIN not in line and END not in line)


def _is_outside_markers(statement: Statement) -> bool:
    lines, node = statement.cell.source.split("\n"), statement.node
    above, within = "\n".join(lines[: node.lineno]), "\n".join(lines[node.lineno : node.end_lineno])
    return BEGIN in statement.cell.source and above.count(BEGIN) == above.count(END) and BEGIN not in within


def _only_tries(statement: Statement, code: Code, functions: list[str]) -> bool:
    """Whether a statement beside the definitions is no part of them, such as a call or its data."""
    used = code.reachable_from(set(functions))
    stored = {name for each in code.statements if each.is_definition for name in _locals(each.node)}
    return not (statement.is_import or defined_by(statement.node) or statement.binds & (used - stored))


def _locals(definition: ast.stmt) -> set[str]:
    shared = {name for each in nodes_in(definition, ast.Global) for name in each.names}
    return (names_in(definition, ast.Store) | {each.arg for each in nodes_in(definition, ast.arg)}) - shared


def _function_cells(cell: Cell, functions: list[str], needed: set[str]) -> list[str]:
    """Returns an answer cell for each function. Helpers go between the markers of the first that uses them."""
    code, sources = Code([cell]), []
    parts = [each for each in code.statements if not _only_tries(each, code, functions)]
    last = {name: each for each in parts for name in defined_by(each.node)}
    left = [each for each in parts if not set(defined_by(each.node)) & set(functions)]
    for name in functions:
        node, used = last[name].node, code.reachable_from({name})
        heading = [*getattr(node, "decorator_list", []), *getattr(node, "bases", []), getattr(node, "args", ast.Pass())]
        own = [each for each in left if each.binds & (used | needed) or each.is_import]
        given = [each for each in own if is_shared_import(each.node, needed) or each.binds & names_in(heading)]
        helpers = [text_of(cell, each.node) for each in own if each not in given]
        left = [each for each in left if each not in own]
        above = "".join(f"{text_of(cell, each.node)}\n" for each in given)
        sources.append((f"{above}\n" if above else "") + hidden_definition(text_of(cell, node), helpers))
    return sources
