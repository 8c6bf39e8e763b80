"""Tells the questions before a game, such as the player's name, from its moves, by behaviour and in any language."""

import ast
import re
from dataclasses import dataclass, field, replace

from autograder.checks import reading
from autograder.checks.harness.console import MOVE
from autograder.checks.harness.requests import Request
from autograder.checks.harness.runs import Run
from autograder.checks.student import Student
from autograder.notebooks.code import Code
from autograder.notebooks.syntax import names_in, nodes_in

_MOST_QUESTIONS, _MOST_MOVES = 3, 10
_CHOICE = re.compile(r"([^\W\d]{1,4}) ?[/|] ?[^\W\d]{1,4}\b")
_LONG_WORD = 6


@dataclass
class SideQuestions:
    """`is_sure` says that none of the questions can be a first move which the game forgets."""

    questions: list[str] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    is_sure: bool = True

    @property
    def note(self) -> str:
        pairs = zip(self.questions, self.answers, strict=True)
        return f"Before the game, we answered {' and '.join(f'`{typed}` to `{asked}`' for asked, typed in pairs)}."


def find_side_questions(student: Student) -> SideQuestions:
    """Returns the first prompts at which all moves have one effect, and some answer leads on to a new prompt."""
    found = SideQuestions()
    pairs = (pair for batch in student.batches for pair in zip(*batch, strict=False))
    played = [
        (request, run) for request, run in pairs if request.as_player and run.prompts and not request.side_answers
    ]
    if not played:
        return found
    request, opening = played[-1]
    alike = (each for each, _ in played if getattr(each, "function", "") == getattr(request, "function", ""))
    moves = list(dict.fromkeys(["1", *(move for each in alike for move in each.inputs)]))[:_MOST_MOVES]
    while opening.prompts and len(found.answers) < _MOST_QUESTIONS:
        question = _question(opening, 0)
        if MOVE.search(question.lower()) or not reading.words(question):
            break
        answers = [*_CHOICE.findall(question)[:1], "Sam", "20", "1"]
        runs = _typing(student, replace(request, side_answers=list(found.answers)), [*answers, *moves[1:]])
        effects = {_effect(run) for run in runs[len(answers) :]}
        onward = [run for run in runs[: len(answers)] if run.asked_after(0) and _question(run, 1) != question]
        if len(effects) > 1 or not onward:
            break
        answer, later = onward[0].typed[0], _question(onward[0], 1)
        shared = {word for word in reading.words(question) if len(word) >= _LONG_WORD} & {*reading.words(later)}
        is_like_a_move = (
            answer.isdigit() or "#" in question or shared or _is_overwritten(opening.prompts[0], student.code)
        )
        found.questions.append((opening.prompts[0].strip() or question)[-60:].replace("`", "'"))
        found.answers.append(answer)
        found.is_sure &= not is_like_a_move
        (opening,) = student.run([replace(request, inputs=[], side_answers=list(found.answers))])
    return found


def _typing(student: Student, request: Request, texts: list[str]) -> list[Run]:
    return student.run([replace(request, inputs=[text]) for text in texts])


def _question(run: Run, turn: int) -> str:
    """Returns a prompt, or the line above one that has no words, with its numbers blanked."""
    above = reading.lines(run.screens[turn])[-1:] if not reading.words(run.prompts[turn]) else []
    return reading.pattern_of(" ".join([*above, run.prompts[turn]]).strip())


def _effect(run: Run) -> tuple[str, str]:
    return run.ending, reading.pattern_of(run.reply(0).replace("".join(run.typed[:1]) or "#", "#"))


def _is_overwritten(prompt: str, code: Code) -> bool:
    """Whether the variable that gets this prompt's answer gets another value elsewhere, as a guess does."""
    for statement in code.statements:
        for node in nodes_in(statement.node, ast.Assign):
            if any(part.value == prompt for part in nodes_in(node.value, ast.Constant)):
                others = (each for top in statement.cell.statements for each in nodes_in(top, ast.Assign))
                return any(
                    each is not node and names_in(each, ast.Store) & names_in(node, ast.Store) for each in others
                )
    return False
