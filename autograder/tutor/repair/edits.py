"""Lists the candidate edits of a function, including short expressions borrowed from the solution."""

import ast
import builtins
import itertools
from collections.abc import Iterator
from functools import lru_cache

from autograder.notebooks.code import Function
from autograder.notebooks.syntax import names_in, nodes_in, parse
from autograder.tutor.advice.scene import called_names
from autograder.tutor.advice.usual_mistakes import CONDITION, RANGE
from autograder.tutor.repair.expression_edits import CALCULATION, RowEditor
from autograder.tutor.repair.rows import CELL, CodeRow, Rows, parents, parse_row, rows_of
from autograder.tutor.repair.statement_edits import Edit, lent_statements, statement_edits

_ROLES = {"test": CONDITION, "iter": RANGE, "value": CALCULATION}
_LONGEST_LENT, _MOST_RENAMINGS, _LENT_COST = 16, 20, 3.2


class Editor:
    def __init__(self, function: Function, solution: Function | None) -> None:
        parameters = [node.arg for node in function.args.args]
        names = sorted(nodes_in(function, ast.Name), key=lambda node: (node.lineno, not isinstance(node.ctx, ast.Load)))
        stored = [node.id for node in names if isinstance(node.ctx, ast.Store)]
        outer = [node.id for node in names if node.id not in {*called_names(function), *vars(builtins)}]
        self._variables = list(dict.fromkeys(parameters + stored + (outer if function.name == CELL else [])))
        assigned, called = set().union(*map(_initialised_by, ast.walk(function))), called_names(function)
        known = {*assigned, *parameters, *called, *vars(builtins)} - (set(stored) - assigned - set(parameters))
        self._unset = [name for name in dict.fromkeys(node.id for node in names) if name not in known]
        self._lent = list(_lent(solution, parameters, self._variables)) if solution else []
        self._lent_rows = rows_of(solution) if solution else []
        self._row_edits = lru_cache(maxsize=None)(self._edit_row)

    def edits(self, rows: Rows) -> list[Edit]:
        found = [*statement_edits(rows, self._variables, self._unset), *lent_statements(rows, self._lent_rows)]
        for index, row in enumerate(rows[1:], 1):
            is_in_loop = any(rows[parent].is_loop for parent in parents(rows, index))
            for cost, kind, code in self._row_edits(row.code, is_in_loop):
                found.append(
                    Edit(cost, kind, row.line, [*rows[:index], CodeRow(row.depth, code, row.line), *rows[index + 1 :]])
                )
        return found

    def _edit_row(self, code: str, is_in_loop: bool) -> list[tuple[float, str, str]]:
        statement = next(iter(parse_row(code)), None)
        if statement is None:
            return []
        editor = RowEditor(code, statement, self._variables, is_in_loop)
        changes = list(editor.changes())
        for role, text, names in self._lent:
            own = getattr(statement, role, None)
            # Only in place of something like it: a whole answer would be no small change.
            if isinstance(own, ast.expr) and names & _variables_in(own):
                kind = "what is returned" if isinstance(statement, ast.Return) else _ROLES[role]
                changes.append((_LENT_COST, kind, own, text))
                joined = (
                    f"{editor.operand(own)} {word} ({text})" for word in ("or", "and not", "and") if role == "test"
                )
                changes += [(_LENT_COST + 0.2, CONDITION, own, each) for each in joined]
        edited: dict[str, tuple[float, str, str]] = {}
        for cost, kind, node, text in sorted(changes, key=lambda change: change[0]):
            new = editor.applied(node, text)
            edited.setdefault(new, (cost, kind, new))
        return [edit for new, edit in edited.items() if new != code]


def _initialised_by(node: ast.AST) -> set[str]:
    """Returns the names that this node assigns without reading them, unlike `n = n + 1`."""
    if isinstance(node, ast.Assign):
        return {name for target in node.targets for name in names_in(target, ast.Store)} - _variables_in(node.value)
    return names_in(node.target, ast.Store) if isinstance(node, ast.For | ast.comprehension) else set()


def _variables_in(node: ast.AST) -> set[str]:
    return names_in(node) - set(vars(builtins))


def _lent(solution: Function, parameters: list[str], variables: list[str]) -> Iterator[tuple[str, str, set[str]]]:
    """Yields the solution's short expressions in the student's variable names, each with its role and its names."""
    fixed = dict(zip((node.arg for node in solution.args.args), parameters, strict=False))
    own = names_in(solution, ast.Store) - fixed.keys()
    choices = [name for name in variables if name not in parameters]
    for statement, role in itertools.product(nodes_in(solution, ast.stmt), _ROLES):
        lent = getattr(statement, role, None)
        if not isinstance(lent, ast.expr) or len(nodes_in(lent, ast.expr)) > _LONGEST_LENT:
            continue
        free = sorted(own & names_in(lent)) if parameters else []  # A dialogue has too many variables to try.
        if isinstance(statement, ast.Return) and choices and not free:
            continue  # It would pass over all of the student's work.
        for chosen in itertools.islice(itertools.permutations(choices, len(free)), _MOST_RENAMINGS):
            renamed, copy = fixed | dict(zip(free, chosen, strict=True)), parse(f"({ast.unparse(lent)})")[0]
            for node in nodes_in(copy, ast.Name):
                node.id = renamed.get(node.id, node.id)
            yield role, ast.unparse(copy), _variables_in(copy)
