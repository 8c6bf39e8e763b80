"""The coach: how many codes still fit, a suggestion, and what there is to learn after a game."""

import math
from functools import lru_cache
from html import escape

from autograder.games.perfect import advised_guess
from autograder.games.rounds import Round
from autograder.games.rules import Feedback, Rules
from autograder.games.solver import MAX_CODES, can_solve, narrowing, ruled_out
from autograder.games.widgets import markup
from autograder.games.widgets.markup import button

_MOST_UNFOLDED = 5


class Coach:
    def __init__(self) -> None:
        self.is_on = False

    def helps(self, game: Round) -> bool:
        return self.is_on and not game.over and can_solve(game.rules)

    def suggestion(self, game: Round) -> str:
        _, guess, may_win = _advice(game.rules, tuple(game.history))
        why = "It could be the secret." if may_win else "It can't be the secret, but it splits the codes best."
        return f"Try {guess}. {why}"

    def html(self, game: Round) -> str:
        if game.over:
            return markup.stack(*_lessons(game), self._chart(game))
        if not self.is_on:
            return markup.stack(shown=False)
        if not can_solve(game.rules):
            return markup.stack(
                markup.soft(f"The coach is off: {game.rules.size:,} codes are too many. It manages {MAX_CODES:,}.")
            )
        # The suggestion is sent ahead, so that it is in the box the moment it is asked for.
        sizes, guess, _ = _advice(game.rules, tuple(game.history))
        fitting = "Only 1 code still fits." if sizes[-1] == 1 else f"{sizes[-1]:,} codes still fit."
        suggest = button("Suggest a guess", "suggest", attributes=f'data-fill="{escape(guess)}"')
        return markup.stack(markup.side_by_side(f'<p aria-live="polite">{fitting}</p>', suggest))

    def _chart(self, game: Round) -> str:
        if not (self.is_on and can_solve(game.rules)):
            return ""
        sizes = list(map(len, narrowing(game.rules, game.history)))
        return _chart(["Start", *(code for code, _ in game.history)], sizes)


@lru_cache(maxsize=1)
def _advice(rules: Rules, history: tuple[tuple[str, Feedback], ...]) -> tuple[list[int], str, bool]:
    fields = narrowing(rules, history)
    guess = advised_guess(fields[-1])
    return list(map(len, fields)), guess, guess in fields[-1].codes


def _lessons(game: Round) -> list[str]:
    sentences = ruled_out(game.rules, game.history)
    if not sentences and len(game.history) > 1:
        sentences = ["Each of your guesses fitted all the rows above it. That is careful play!"]
    lessons = [f"<p>{escape(sentence)}</p>" for sentence in sentences]
    if rest := lessons[_MOST_UNFOLDED:]:
        lessons[_MOST_UNFOLDED:] = [markup.folded(f"{len(rest)} more that could not have been the secret", *rest)]
    return lessons


def _chart(labels: list[str], sizes: list[int]) -> str:
    bars = "".join(
        f'<span>{escape(label)}</span><i style="width:{4 + 96 * math.log(max(size, 1)) / math.log(sizes[0]):.0f}%"></i>'
        f"<b>{size:,}</b>"
        for label, size in zip(labels, sizes, strict=True)
    )
    return markup.panel(
        [markup.soft("Codes that still fit after each guess (log scale)"), f'<div class="bc-bar">{bars}</div>']
    )
