"""Finds a notebook's questions, and gives each block its role and its question. It runs no code.

Where it cannot tell, it hides code rather than hand it out, and the table says so.
"""

import ast
import re
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest

from autograder.importer import words
from autograder.importer.blocks import Block, Role
from autograder.notebooks.syntax import is_literal


@dataclass(eq=False)
class Question:
    """`is_moved` says that its answer stands elsewhere than below it."""

    texts: list[Block]
    answers: list[Block] = field(default_factory=list)
    written: list[Block] = field(default_factory=list)
    examples: list[Block] = field(default_factory=list)
    tests: list[Block] = field(default_factory=list)
    alternatives: list[Block] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    is_moved: bool = False
    has_given_code: bool = False

    @property
    def label(self) -> str:
        return next((text.label for text in reversed(self.texts) if text.is_start), "")

    @property
    def is_start(self) -> bool:
        return any(text.is_start for text in self.texts)

    @property
    def is_answered(self) -> bool:
        return bool(self.answers or self.written)

    @property
    def task(self) -> str:
        return "\n".join(text.cell.source for text in self.texts)

    @property
    def defines(self) -> list[str]:
        return list(dict.fromkeys(name for answer in self.answers for name in answer.defines))

    def mentions(self, name: str) -> bool:
        return any(text.mentions(name) for text in self.texts)


def questions_in(blocks: list[Block]) -> list[Question]:
    outliner = _Outliner(blocks)
    for place, block in enumerate(blocks):
        (outliner.add_code if block.is_code else outliner.add_text)(block, blocks[place + 1 :])
    for block in blocks:
        if block.role in (Role.RELEASED, Role.EXAMPLE) and block.has_markers and not block.cell.label:
            block.role = Role.WITHHELD  # They mark no question's answer.
    found = outliner.questions
    return [each for each, after in zip_longest(found, found[1:]) if _is_real(each, after)]


def _is_real(question: Question, following: Question | None) -> bool:
    """Whether a question has an answer, or is one for which students write something that has no model."""
    if question.is_answered:
        return True
    is_parent = following and (
        re.fullmatch(r"[a-h]", following.label) or following.label.startswith(f"{question.label}.")
    )
    has_points = any(text.stated_points for text in question.texts)
    wants_words = "?" in question.task or words.EXPLAIN.search(question.task)
    is_asked = has_points or wants_words or (any(text.asks for text in question.texts) and not question.has_given_code)
    return question.is_start and not is_parent and any(text.has_body for text in question.texts) and bool(is_asked)


def _has_own_docstring(stub: Block, later: list[Block]) -> bool:
    """Whether a stub tells of the task in words that the answer does not repeat."""
    docstrings = (ast.get_docstring(each) or "" for each in stub.cell.statements if isinstance(each, ast.FunctionDef))
    rest = "\n".join(block.cell.source for block in later)
    return any(line.strip() not in rest for docstring in docstrings for line in docstring.split("\n"))


def _is_preparation(statement: ast.stmt) -> bool:
    text = ast.unparse(statement)
    is_setting = re.search(r"^get_ipython\(\)|\.(seed|set_option|set_theme|use|filterwarnings)\(", text)
    return isinstance(statement, ast.Import | ast.ImportFrom) or (isinstance(statement, ast.Expr) and bool(is_setting))


def _only_prepares(block: Block) -> bool:
    return all(map(_is_preparation, block.statements))


def _is_only_data(block: Block) -> bool:
    return not block.cell.error and all(map(_is_data, block.statements))


def _is_data(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(_, ast.Call(function, arguments)):
            is_loading = re.search(r"read_|load|open|array|DataFrame|Series", ast.unparse(function))
            return bool(is_loading) and all(map(is_literal, arguments))
        case ast.Assign([ast.Name()], value):
            return is_literal(value)
    return _is_preparation(statement) or _only_looks(statement)


def _only_looks(statement: ast.stmt) -> bool:
    return bool(re.fullmatch(r"(print\()?\w+(\.shape|\.head\(\d*\))?\)?", ast.unparse(statement)))


def _is_check(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assert) or bool(re.match(r"[\w.]*assert\w+\(", ast.unparse(statement)))


class _Outliner:
    def __init__(self, blocks: list[Block]) -> None:
        self.questions: list[Question] = []
        self._current: Question | None = None
        self._texts: list[Block] = []  # Those since the last code that belong to no question.
        self._is_in_solutions = self._follows_another_solution = False
        self._is_numbered = sum(block.is_start for block in blocks) > 1
        self._has_labels = any(block.cell.is_answer for block in blocks)  # nbgrader's, on its answers.
        self._is_marked = self._has_labels or sum(block.is_declared and block.is_code for block in blocks) > 1

    @property
    def _waiting(self) -> list[Question]:
        return [each for each in self.questions if not each.is_answered and any(t.has_body for t in each.texts)]

    def _waiting_with(self, question: Question | None) -> list[Question]:
        """Returns the unanswered questions that are asked in the same cell as this one."""
        numbers = [text.number for text in question.texts[-1:]] if question else []
        return [each for each in self._waiting if each.texts[-1].number in numbers]

    def _open(self, texts: list[Block]) -> Question:
        self._current, self._texts = Question(texts), []
        self.questions.append(self._current)
        return self._current

    def _returns_to(self, block: Block) -> bool:
        """Makes an earlier question the current one, if the block has its number and it still lacks an answer."""
        for question in self._waiting if block.label else ():
            is_recent = question is self.questions[-1] and not self._is_in_solutions
            is_answer = self._is_in_solutions or block.is_code or block.is_declared
            if question.label == block.label and (is_answer or not (is_recent or block.has_body)):
                self._current, question.is_moved = question, question.is_moved or not is_recent
                return True
        return False

    def add_text(self, block: Block, later: list[Block]) -> None:
        is_answers_heading = block.is_declared and block.level and not block.label
        if block.cell.is_task and not block.cell.is_answer:  # It stays as it is.
            self._current, self._texts = None, []
        elif is_answers_heading and len(self._waiting) > 1 and self._ends_tasks(later):
            self._is_in_solutions, self._current, block.role = True, None, Role.WITHHELD
        elif self._returns_to(block) or self._is_in_solutions or block.is_declared:
            self._add_words(block, later)
        elif words.PLACEHOLDER.fullmatch(block.text):
            block.role = Role.DROPPED
        elif block.is_start:
            is_continued = self._current and not self._current.is_answered and not block.label and not block.level
            if self._current and is_continued:
                self._current.texts.append(block)
            else:
                self._open([*self._texts, block])
        else:
            self._add_prose(block, later)

    def _ends_tasks(self, later: list[Block]) -> bool:
        labels = {question.label for question in self.questions}
        return all(block.label in labels for block in later if block.is_start)

    def _add_words(self, block: Block, later: list[Block]) -> None:
        """Adds text that is an answer, or that only introduces the code of one."""
        block.role = Role.WITHHELD if block.has_body else Role.DROPPED
        is_followed = any(each.is_code and each.statements and not each.label for each in later[:1])
        if self._is_in_solutions and self._current is None and not is_followed:
            return
        is_heading = not words.STARTS_AN_ANSWER.sub("", block.text).strip() or (block.level and "\n" not in block.text)
        if (is_heading or words.NAMES_AN_ANSWER.fullmatch(block.text)) and not block.cell.is_answer:
            self._follows_another_solution = bool(self._current and self._current.answers and not self._texts)
            is_link = "href=" in block.cell.source or "](#" in block.cell.source
            for text in later[:1] if not (is_link or self._is_in_solutions) else ():
                text.is_declared |= not (text.is_code or text.is_start or text.level)
        elif block.cell.is_answer or not is_followed or not self._current or self._current.is_answered:
            question = self._current if self._current and not self._texts else self._open(self._texts)
            if block.cell.is_answer and question.written:
                question = self._open([])
            if block.cell.is_answer or not question.answers or words.EXPLAIN.search(question.task):
                block.role = Role.ANSWER
                question.written.append(block)

    def _add_prose(self, block: Block, later: list[Block]) -> None:
        question = self._current
        ahead = list(takewhile(lambda each: not each.is_start and not (each.level and not each.is_declared), later))
        if not self._is_numbered:
            ahead = list(takewhile(lambda each: each.is_code or not each.asks or each.number == block.number, ahead))
        leads_on = any(each.is_code and each.statements or each.is_declared for each in ahead)
        last = question.texts[-1] if question and question.texts else None
        is_sibling = last and last.has_body and 0 < block.level <= last.level
        is_over = question and (question.is_answered or not question.is_start or is_sibling)
        if block.level and (is_over or not leads_on) and not block.is_hint:
            question = self._current = None
        waiting = self._waiting_with(question)
        if question is None or self._texts:
            self._texts = [block] if block.level else [*self._texts, block]
            if not leads_on and block.text.endswith("?") and not self._is_numbered and not self._has_labels:
                self._open(self._texts)
        elif waiting and not (leads_on or block.is_hint or block.asks or self._has_labels or not block.text):
            is_same_cell = block.number == question.texts[-1].number
            block.role = Role.RELEASED if is_same_cell else Role.ANSWER
            (question.texts if is_same_cell else waiting[0].written).append(block)
        elif not question.is_answered:
            question.texts.append(block)
        elif leads_on or block.asks or self._has_labels:
            self._texts = [block]
            if not leads_on and block.text.endswith("?") and not self._has_labels:
                self._open(self._texts)
        elif question.answers and not question.written and words.EXPLAIN.search(question.task):
            block.role = Role.ANSWER
            question.written.append(block)
        elif (re.search(r"[`\d]", block.text) or question.written) and not words.TOTAL.search(block.text):
            block.role = Role.WITHHELD  # It may explain the answer.

    def add_code(self, block: Block, later: list[Block]) -> None:
        texts, statements = self._texts, block.statements
        said = "\n".join([*(text.text for text in texts), block.comments])
        if block.role is Role.TEST:
            if self.questions:
                (self._current or self.questions[-1]).tests.append(block)
        elif not statements and not block.cell.error and not block.cell.is_answer:
            is_gap = self._current and not self._current.is_answered and not _has_own_docstring(block, later)
            is_old_code = any("(" in line and "=" in line for line in block.comments.split("\n"))
            if is_gap or not block.cell.source:
                block.role = Role.DROPPED
            elif is_old_code:
                block.role = Role.WITHHELD
            return
        elif self._has_labels and not block.is_declared:
            self._add_example(block)
        elif not (self._is_in_solutions or block.cell.error or block.has_markers) and _only_prepares(block):
            if self._current and not texts:
                self._current.has_given_code = True
        elif block.is_starter and not block.is_declared:
            return
        elif self._is_alternative(block, said) and self._current:
            self._current.alternatives.append(block)
            for each in [*texts, block]:
                each.role = Role.WITHHELD
        elif not self._add_example(block) and (question := self._owner(block, later, said)):
            self._add_answer(question, block, later)
        self._texts, self._follows_another_solution = [], False

    def _is_alternative(self, block: Block, said: str) -> bool:
        if not (question := self._current) or not question.answers or block.cell.is_answer:
            return False
        others = {name for each in question.alternatives for name in each.defines} - set(question.defines)
        if self._follows_another_solution or (others & block.names and not self._texts):
            return True
        is_asked = any(text.asks or text.is_start for text in self._texts)
        stems = {re.sub(r"_?(v?\d|alt\w*|fast\w*|short|b)$", "", name) for name in block.defines}
        is_variant = bool(stems & set(question.defines)) and not any(map(question.mentions, set(block.defines) - stems))
        is_again = bool(set(block.defines) & set(question.defines))
        if words.ALTERNATIVE.search(said) and not (is_asked and not is_variant) and not block.label:
            return set(block.defines) <= set(question.defines) or not any(map(question.mentions, block.defines))
        return is_variant and not is_asked and not (is_again and not self._texts)

    def _add_example(self, block: Block) -> bool:
        """Takes a block that only tries an answer for an example of its question."""
        question, statements = self._current, block.statements
        if not question or not question.answers or not all(name.startswith("test") for name in block.defines):
            return False
        if block.is_declared or block.label or any(text.is_start for text in self._texts):
            return False
        calls = bool(block.names & set(question.defines)) or bool(block.defines)
        is_asked = any(text.asks for text in self._texts) or any(map(question.mentions, block.sets))
        is_check = any(map(_is_check, statements))
        if (calls and (is_check or not is_asked or words.GIVEN.search(block.comments))) or is_check:
            block.role = Role.EXAMPLE if calls and not question.is_moved else Role.WITHHELD
            block.role = Role.RELEASED if self._has_labels and not calls else block.role
            question.examples.append(block)
            return True
        return False

    def _owner(self, block: Block, later: list[Block], said: str) -> Question | None:
        """Returns the question that a block of code answers, or None if it is given."""
        if self._returns_to(block):
            return self._current
        current, names = self._current, block.defines or sorted(block.sets)
        is_own = current and not self._texts and any(map(current.mentions, names))
        is_own = is_own or any(text.mentions(name) for text in self._texts for name in names)
        run = [block, *takewhile(lambda each: each.is_code, later)]
        together = self._waiting_with(current)
        for question in self._waiting if block.defines or self._is_in_solutions else together:
            is_first = not is_own or (question in together and bool(block.defines))
            if is_first and any(map(question.mentions, names)) and not words.GIVEN.search(said):
                question.is_moved |= question is not self.questions[-1] or self._is_in_solutions
                self._current = question
                return question
        is_in_order = len(together) > 1 and sum(bool(each.statements) for each in run) >= len(together)
        if (is_in_order or self._is_in_solutions) and not (current and not current.is_answered and current.is_moved):
            pending = self._waiting if self._is_in_solutions else together
            self._current = pending[0] if pending else current
            if self._current:
                self._current.is_moved = True
            return self._current
        if current and not self._texts and not (block.cell.is_answer and (current.tests or current.written)):
            return current
        is_asked = any(text.asks for text in self._texts) and not words.GIVEN.search(said)
        is_aside = self._is_numbered or self._is_marked or not self._texts or words.GIVEN.search(said)
        is_data = _is_only_data(block)
        if self._is_marked and is_asked and not block.defines:
            is_asked = any(each.is_declared for each in run)
        if block.is_declared or (is_asked and (self.questions or not is_data or is_own)) or not (is_aside or is_data):
            return self._open(self._texts)
        has_docstring = any(isinstance(each, ast.FunctionDef) and ast.get_docstring(each) for each in block.statements)
        is_own_question = has_docstring and not (self._texts or self._is_numbered or self._is_marked)
        return self._open([]) if is_own_question else None

    def _add_answer(self, question: Question, block: Block, later: list[Block]) -> None:
        ahead = takewhile(lambda each: each.is_code or not (each.is_start or each.level), later)
        rest = [each for each in ahead if each.is_code and each.statements]
        if not (block.is_declared or self._is_in_solutions) and self._is_given(question, block, rest):
            return
        if question.answers and block.defines and question.defines and not question.texts:
            question = self._open([])
        for earlier in list(question.answers):
            if earlier.defines and set(earlier.defines) <= set(block.defines):
                question.answers.remove(earlier)
                earlier.role = Role.RELEASED if words.FIX.search(question.task) else Role.WITHHELD
                remark = f"cells {earlier.number} and {block.number} both define it, and the later counts"
                question.remarks.append(remark)
        block.role = Role.ANSWER
        question.answers.append(block)

    def _is_given(self, question: Question, block: Block, rest: list[Block]) -> bool:
        """Whether code that stands under a question is there for students to use."""
        has_declared = any(each.is_declared for each in [*question.answers, *rest])
        if words.GIVEN.search(block.comments) or (self._is_marked and has_declared):
            return True
        if question.answers:
            return _is_only_data(block)
        if block.defines:
            is_used = any((block.sets | set(block.defines)) & each.names for each in rest)
            is_said = any(words.GIVEN.search(text.text) for text in question.texts)
            is_named = all(map(question.mentions, block.defines))
            return is_used and is_said and is_named and any(each.defines for each in rest)
        if any(set(each.defines) & block.names for each in rest):  # It tries an answer that comes below.
            block.role = Role.EXAMPLE
            question.examples.append(block)
            return True
        later = (each.statements for each in rest)
        is_worked_on = any(not all(map(_only_looks, each)) and not any(map(_is_check, each)) for each in later)
        return is_worked_on and _is_only_data(block)
