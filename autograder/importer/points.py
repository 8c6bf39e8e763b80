"""Works out what each question is worth."""

import re
from collections import Counter

from autograder.importer import words
from autograder.importer.blocks import Block
from autograder.importer.outline import Question


def points_of(questions: list[Question], blocks: list[Block]) -> dict[Question, float | None]:
    """Returns each question's points, or None where the notebook states none. Parts share their heading's."""
    sources = {question: _stated_in(question, blocks) for question in questions}
    sharers = Counter(sources.values())
    opening = "\n".join(block.text for block in blocks[: _place(questions[0], blocks) + 1] if not block.is_code)
    listed = _in_a_table(opening, len(questions)) or [_for_each(opening)] * len(questions)
    found: dict[Question, float | None] = {}
    for question, default in zip(questions, listed, strict=True):
        labelled = [each.cell.points for each in _with_points(question)]
        source = sources[question]
        shared = (source.stated_points or 0) / sharers[source] if source else default
        found[question] = sum(labelled) if labelled else shared
    return found


def _with_points(question: Question) -> list[Block]:
    return [each for each in [*question.answers, *question.written, *question.tests] if each.cell.label.get("grade")]


def _place(question: Question, blocks: list[Block]) -> int:
    return blocks.index([*question.texts, *question.answers, *question.written][0])


def _stated_in(question: Question, blocks: list[Block]) -> Block | None:
    if own := [text for text in question.texts if text.stated_points is not None]:
        return own[-1]
    level = next((text.level for text in question.texts if text.is_start and text.level), 7)
    is_part = not question.is_start or not question.label.isdigit()
    for block in reversed(blocks[: _place(question, blocks)]):
        is_above = 0 < block.level < level
        if block.is_start and block.stated_points is not None and (is_above or (is_part and level == 7)):
            return block
        level = block.level if is_above else level
    return None


def _for_each(text: str) -> float | None:
    for sentence in re.split(r"[,;\n。]|\.\s", text):
        if words.EACH.search(sentence) and (found := words.POINTS.search(sentence)):
            return float((found[1] or found[2]).partition("+")[0].replace(",", "."))
    return None


def _in_a_table(text: str, count: int) -> list[float | None]:
    rows = [[cell.strip() for cell in line.strip("| ").split("|")] for line in text.split("\n") if "|" in line]
    for heading, *cells in [*rows, *zip(*rows, strict=False)]:
        numbers = [float(cell) for cell in cells if re.fullmatch(r"\d+(\.\d+)?", cell)]
        if words.POINTS_WORD.fullmatch(heading) and len(numbers) - count in (0, 1):
            return list(numbers[:count])
    return []
