"""Decides how each question is checked and with what, by trying its model answer in a confined worker."""

import ast
import math
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise

from autograder.checks.against_solution.checks import PLOTTING
from autograder.checks.against_solution.replays import changed_by
from autograder.checks.against_solution.spec import Trial
from autograder.checks.harness.grids import Grid
from autograder.checks.harness.probes import Seen
from autograder.checks.harness.runs import Run
from autograder.checks.harness.values import same
from autograder.checks.reading import pattern_of
from autograder.checks.student import Student
from autograder.course.question_cells import question_text, read_question
from autograder.grading.by_checks.expectations import Untestable, request_in, solve
from autograder.importer import words
from autograder.importer.drafts import Draft
from autograder.importer.examples import calls_in_prose, calls_within, doctests_in, trials_in
from autograder.importer.guesses import dialogues, guessed_calls, limits_in, typed_in_saved_run, typed_numbers
from autograder.importer.hidden_cases import Candidate, CaseMaker, covering
from autograder.importer.markers import hidden_part
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Function, Statement
from autograder.notebooks.syntax import constants_in, is_literal, nodes_in

_CLOCKS = {"now", "today", "time", "perf_counter", "uuid4"}
_CONSTANTS = (math.pi, math.e, 9.81)
_PUBLIC, _LONGEST_STATED, _USUAL_DIALOGUES = 3, 90, 10
_CONSTRUCTS = {ast.For: "a `for` loop", ast.While: "a `while` loop", ast.If: "an `if`", ast.Dict: "a dictionary"}
_CONSTRUCTS |= {ast.ListComp: "a list comprehension", ast.Slice: "a slice", ast.Mod: "`%`", ast.FloorDiv: "`//`"}


class SchemeMaker:
    """Fills in a draft's `spec`, which has been through loading the assignment, or raises Untestable."""

    def __init__(self, draft: Draft, solution: Student, task: str) -> None:
        self.draft, self.spec, self.solution, self.task = draft, draft.spec, solution, task
        self._statements = [each for each in solution.code.statements if each.cell.grade_id in self.spec.answers]
        # The answer's own code. For a function or class, that is its helpers in the answer cell, and then itself.
        self._own = self._statements
        if self.spec.is_function:
            used = solution.code.reachable_from({self.spec.name})
            definitions = [each for each in self._statements if used.intersection(each.callables)]
            self._own = sorted(definitions, key=lambda each: self.spec.name in each.callables)
        self._nodes = [each.node for each in self._own]

    def fill(self) -> None:
        spec, code = self.spec, self.solution.code
        used = code.reachable_from({name for each in self._own for name in each.names})
        modules = {bound for _, package, bound in code.imports if package in ("time", "datetime", "uuid")}
        if used & _CLOCKS and used & modules:
            raise Untestable("its answer depends on the clock")
        if _goes_through_a_set(self._nodes) or words.ANY_ORDER.search(self.task):
            spec.order = "any"
        if spec.is_function:
            self._for_function("input" in used, bool(used & PLOTTING))
        elif "input" in used:
            spec.marked_by, spec.trials = "output", self._dialogues(Trial())
        else:
            self._for_script(bool(used & PLOTTING))
        spec.trials = read_question(question_text(spec)).trials  # As every later command will read them.
        if spec.marked_by == "values":
            spec.trials = [each for each in spec.trials if self._works([each])] or spec.trials
        solve(deepcopy(spec), self.solution, self.task)
        if not spec.is_confirmed:
            self.draft.remarks.append("it names no variable, so what the cell shows is compared")
        spec.hints = _hints(self._nodes)

    def _run(self, trial: Trial) -> Run:
        return self.solution.run([request_in(self.spec, trial, self.solution)])[0]

    def _works(self, trials: list[Trial]) -> bool:
        spec = replace(self.spec, trials=[replace(each, is_hidden=False) for each in trials])
        try:
            solve(spec, self.solution, self.task)
        except Untestable:
            return False
        return True

    def _for_script(self, plots: bool) -> None:
        spec, question = self.spec, self.draft.question
        if {"random", "default_rng", "sample", "shuffle"} & {name for each in self._hidden() for name in each.names}:
            raise Untestable("its answer is random")
        checks = [statement for block in question.examples for statement in block.statements]
        stated = self.draft.stated or [replace(each, is_hidden=True) for each in trials_in(checks, "") if each.stated]
        stated = [each for each in stated if self._works([each])]
        spec.marked_by = "plot" if plots and not stated else "values"
        if spec.marked_by == "plot":
            return
        imported = {name for _, _, name in self.solution.code.imports}
        changed = dict.fromkeys(name for each in self._hidden() for name in sorted(changed_by(each) - imported))
        elsewhere = "\n".join([*(each.code for each in stated), self._released_code()])
        names = [name for name in changed if question.mentions(name) or re.search(rf"(?<![\w.]){name}\b", elsewhere)]
        variables = [Trial(name, is_made_up=bool(stated)) for name in names if self._works([Trial(name)])]
        if self.draft.stated and len(stated) < len(self.draft.stated):
            self.draft.remarks.append("an assertion that the model answer fails was left out")
        spec.trials = stated + ([] if any(not each.is_hidden for each in stated) else variables)
        if not any(not each.is_hidden for each in spec.trials):
            spec.marked_by, spec.trials, spec.is_confirmed = "output", [], False

    def _hidden(self) -> list[Statement]:
        hidden = hidden_part(self.draft.cell.source) or self.draft.cell.source
        lines = set(map(str.strip, hidden.split("\n")))
        spans = ((each, range(each.node.lineno, (each.node.end_lineno or 0) + 1)) for each in self._statements)
        return [each for each, span in spans if any(each.cell.text_at(line) in lines for line in span)]

    def _released_code(self) -> str:
        lines = (line for each in self._statements for line in each.cell.released.split("\n"))
        return "\n".join(line for line in lines if not line.lstrip().startswith("#"))

    def _for_function(self, asks: bool, plots: bool) -> None:
        spec, node = self.spec, self._nodes[-1]
        spec.tolerance = spec.tolerance or _tolerance(node, self.task)
        if asks:
            calls = [each.source for each in self._found_examples()] or next(self._guesses(), [])
            spec.marked_by, spec.trials = "output", self._dialogues(Trial(calls[0])) if calls else []
            return
        if not (examples := self._examples()):
            self.draft.remarks.append("it has no example, so its arguments are guessed")
        if not (examples := examples or self._guessed_examples()):
            raise Untestable("none would do. Write an example in its question cell")
        runs = [self._run(each) for each in examples if not each.raises]
        gives_nothing = all(_value_of(run).kind == "`None`" for run in runs) and isinstance(node, Function)
        if gives_nothing and (plots or any(run.printed.strip() for run in runs)):
            spec.marked_by = "plot" if plots else "output"
        elif gives_nothing and not any(self._changes_arguments(each) for each in examples):
            raise Untestable("it returns nothing, prints nothing and changes no argument")
        made = [] if plots else self._made_up(examples)
        lacking = max(_PUBLIC - sum(not each.is_hidden for each in examples), 0)
        for trial in made[len(made) // 2 :][:lacking]:
            trial.is_hidden = False
        spec.trials = [self._with_value(each) for each in [*examples, *made]]

    def _made_up(self, examples: list[Trial]) -> list[Trial]:
        is_printed = self.spec.marked_by == "output"
        others = [block.cell.source for block in self.draft.question.alternatives if self.spec.name in block.defines]
        maker = CaseMaker(self.solution, self._nodes, others, self.task, is_printed)
        made = [each for each in maker.cases(examples) if is_printed or self._works([each])]
        if made or all(each.is_made_up for each in examples):
            return made
        # The examples have nothing to vary.
        guessed = [replace(each, is_hidden=True) for each in self._guessed_examples() if each not in examples]
        return guessed + maker.cases(guessed) if guessed else []

    def _changes_arguments(self, trial: Trial) -> bool:
        match Cell(trial.code).statements:
            case [ast.Expr(ast.Call(_, arguments))] if all(map(is_literal, arguments)):
                return self.solution.call(self.spec.name, *map(ast.literal_eval, arguments)).changed_arguments
        return False

    def _found_examples(self) -> list[Trial]:
        name, question = self.spec.name, self.draft.question
        docstrings = [each for each in constants_in(self._nodes[-1], str) if f"{name}(" in each]
        text = "\n".join([question.task, *docstrings])
        code = [*self.draft.tried, *(statement for block in question.examples for statement in block.statements)]
        inner = (each for trial in self.draft.stated for each in calls_within(trial, name))
        found = [*inner, *self.draft.stated, *trials_in(code, name), *trials_in(doctests_in(text), name)]
        found += [Trial(call, stated=stated) for call, stated in calls_in_prose(text, name)]
        about = [self._inlined(each) for each in found if re.search(rf"\b{name}\(", each.code)]
        about = [each for each in about if not each.source.isidentifier() or not name.islower()]
        stated = {each.code: each for each in about if each.stated or each.raises}
        return list(({each.code: each for each in about} | stated).values())

    def _inlined(self, trial: Trial) -> Trial:
        """Writes out the variables that a call is given, since a student's notebook may not have them."""
        known: dict[str, ast.expr | None] = {}
        setup = Cell(trial.setup).statements
        for node in [*(each.node for each in self.solution.code.statements), *setup]:
            match node:
                case ast.Assign([ast.Name(name)], value):
                    known[name] = value if is_literal(value) and len(ast.unparse(value)) < 300 else None
        is_simple = all(isinstance(each, ast.Assign) or self.spec.name in ast.unparse(each) for each in setup)
        match Cell(trial.source).statements:
            case [ast.Expr(ast.Call(ast.Name(self.spec.name), arguments, []))] if is_simple:
                values = [known.get(each.id) if isinstance(each, ast.Name) else each for each in arguments]
                if all(each and is_literal(each) for each in values):
                    call = f"{self.spec.name}({', '.join(ast.unparse(each) for each in values if each)})"
                    return replace(trial, source=call, setup="")
        return trial

    def _examples(self) -> list[Trial]:
        kept = []
        for trial in self._found_examples():
            run = self._run(trial)
            if run.ending == "raised" and run.line and run.error in self.task + ast.unparse(self._nodes[-1]):
                trial.raises = run.error
            if run.ending == "returned" and _value_of(run).shape is None:
                trial = replace(trial, source=f"str({trial.source})")
            if trial.raises and trial.raises in (run.error, *run.error_parents):
                kept.append(trial)
            elif run.ending == "returned" and " object at 0x" not in self._run(trial).value["text"]:
                kept.append(self._agreed(trial, run))
            elif run.error != "NameError" and run.ending != "returned":
                self.draft.remarks.append(f"the model answer fails on `{trial.source}`, which was left out")
        return sorted(kept, key=lambda each: each.is_hidden)

    def _agreed(self, trial: Trial, run: Run) -> Trial:
        """Returns a trial without the value that was stated for it, and remarks on one that is not the solution's."""
        match Cell(_value_of(run).text).statements:
            case [ast.Expr(value)] if trial.stated and is_literal(value) and not run.printed:
                stated, real = ast.literal_eval(trial.stated), ast.literal_eval(value)
                if not same(stated, real, 0.01) and str(stated) != str(real) and not (stated is True and real):
                    self.draft.remarks.append(f"`{trial.source}` gives {real!r}, but the notebook says {trial.stated}")
        return replace(trial, stated="")

    @property
    def _methods(self) -> list[Function]:
        node = self._nodes[-1]
        return [each for each in node.body if isinstance(each, Function)] if isinstance(node, ast.ClassDef) else []

    def _guesses(self) -> Iterator[list[str]]:
        function = next((each for each in self._methods if each.name == "__init__"), self._nodes[-1])
        given = (each for each in self.solution.code.statements if not each.cell.is_answer and not each.is_import)
        variables = {name for each in given if not each.callables for name in each.binds}
        return guessed_calls(function, self.spec.name, variables) if isinstance(function, Function) else iter([])

    def _guessed_examples(self) -> list[Trial]:
        best: list[Trial] = []
        for calls in self._guesses():
            trials = [Trial(each, is_made_up=True) for call in calls for each in self._uses_of(call)]
            runs = [self._run(each) for each in trials]
            if trials and all(run.ending == "returned" for run in runs):
                is_varied = len({repr((run.encoded, run.screens)) for run in runs}) > 1
                best = trials if is_varied or not best else best
                if is_varied:
                    break
        return best

    def _uses_of(self, call: str) -> list[str]:
        """Returns the call itself, or for a class, a call of each of its methods that takes no arguments."""
        if not isinstance(self._nodes[-1], ast.ClassDef):
            return [call]
        public = (each for each in self._methods if not each.name.startswith("_") and not each.decorator_list)
        return [f"{call}.{each.name}()" for each in public if len(each.args.args) == 1]

    def _with_value(self, trial: Trial) -> Trial:
        """Returns the trial with the solution's value written beside it, if that is short."""
        if self.spec.marked_by != "values" or trial.raises:
            return trial
        grid = _value_of(self._run(trial))
        match Cell(grid.text).statements:
            case [ast.Expr(value)] if is_literal(value) and len(grid.text) <= _LONGEST_STATED and grid.kind != "`None`":
                stated = replace(trial, stated=grid.text)
                return stated if self._works([stated]) else trial
        return trial

    def _dialogues(self, call: Trial) -> list[Trial]:
        def play(typed: list[str]) -> Run:
            return self._run(replace(call, typed=typed))

        self.spec.marked_by = "output"
        found = dialogues(self._nodes, play)
        if not found:
            raise Untestable("it is random, or no lines could be found that end it. List them in its question cell")
        limits = limits_in(self._nodes)
        candidates = [
            Candidate(replace(trial, source=call.source), (), _traits(trial, run) | _boundaries(trial, limits))
            for trial, run in found
        ]
        # Room for three at each limit, and four others.
        most = min(max(_USUAL_DIALOGUES, 4 + 3 * len(set(limits))), 2 * _USUAL_DIALOGUES)
        trials = [each.trial for each in covering(candidates, most)]
        # Students see one dialogue for each thing that the program can say, and then the longer ones.
        says = {repr(trial.typed): pattern_of(run.printed) for trial, run in found}
        public = [*{says[repr(each.typed)]: each for each in trials}.values()][:_PUBLIC]
        public += [each for each in trials[len(trials) // 2 :] if each not in public][: _PUBLIC - len(public)]
        trials = [replace(each, is_hidden=each not in public) for each in trials]
        blocks = [*self.draft.question.answers, *self.draft.question.examples]
        saved = "".join(output.get("text", "") for block in blocks for output in block.cell.outputs)
        if typed := typed_in_saved_run(saved, play):
            trials = [replace(call, typed=typed, is_hidden=True), *(each for each in trials if each.typed != typed)]
        self.draft.remarks.append("the lines to type are made up")
        return trials


def _value_of(run: Run) -> Grid:
    values = Seen(**run.value).values if run.ending == "returned" else []
    return Grid(**values[-1]) if values else Grid("nothing")


def _traits(trial: Trial, run: Run) -> set[object]:
    has_decimals = "." in "".join(trial.typed)
    return {pattern_of(run.printed), run.printed, len(trial.typed), *enumerate(trial.typed[:1]), has_decimals}


def _boundaries(trial: Trial, limits: list[float]) -> set[object]:
    """Returns where a typed number lies at or just beside one of the solution's limits, or another typed number."""
    numbers = typed_numbers(trial.typed)
    gaps = [(limit, number - limit) for number in numbers.values() for limit in limits]
    gaps += [(math.inf, second - first) for first, second in pairwise(numbers.values())]
    return {("boundary", mark, gap, gaps.count((mark, gap)) > 1) for mark, gap in gaps if gap in (-1, 0, 1)}


def _tolerance(definition: ast.stmt, task: str) -> float:
    """Allows for a constant that the model answer rounds, as in 3.14, where the task does not say how."""
    numbers = constants_in(definition, float)
    is_rounded = any(math.isclose(n, each, rel_tol=2e-3) and str(n) not in task for n in numbers for each in _CONSTANTS)
    return 0.002 if is_rounded or re.search(r"\.pi\b", ast.unparse(definition)) else 0


def _goes_through_a_set(statements: list[ast.stmt]) -> bool:
    """Whether some code takes the order of its result from a set, which differs from one Python to the next."""
    makes_one = re.compile(r"\(*(set\(|\{[^:]* for )")
    assigned = (node for node in nodes_in(statements, ast.Assign) if makes_one.match(ast.unparse(node.value)))
    names = {ast.unparse(node.targets[0]) for node in assigned}
    walked = [node.iter for node in nodes_in(statements, ast.AST) if isinstance(node, ast.For | ast.comprehension)]
    calls = nodes_in(statements, ast.Call)
    walked += [call.args[0] for call in calls if call.args and ast.unparse(call.func) in ("list", "tuple")]
    is_sorted = any("sort" in ast.unparse(call.func) for call in calls)
    texts = map(ast.unparse, walked)
    return not is_sorted and any(makes_one.match(text) or re.split(r"\W", text)[0] in names for text in texts)


def _hints(statements: list[ast.stmt]) -> list[str]:
    """Returns a hint that names the model answer's tools, if it is long enough for that not to give it away."""
    if len(nodes_in(statements, ast.stmt)) < 5:
        return []
    tools = [_CONSTRUCTS[type(node)] for node in nodes_in(statements, ast.AST) if type(node) in _CONSTRUCTS]
    methods = (call.func for call in nodes_in(statements, ast.Call))
    tools += [f"`.{each.attr}()`" for each in methods if isinstance(each, ast.Attribute)]
    hints = ["Work one example out on paper, and note each thing that you do."]
    return [*hints, f"One way to do it uses {', '.join(list(dict.fromkeys(tools))[:4])}."] if tools else hints
