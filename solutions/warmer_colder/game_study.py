"""One reading of the student's game: which variable is its secret, and what it says to a guess."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property

from autograder.checks import Failure, Run, ScriptStudy, Step, Untested, reading
from autograder.notebooks.cells import Cell
from autograder.notebooks.code import Code

from . import cell_kinds

HINTS = ("warm", "cold", "warmer", "colder")

# The games of these two steps show every step what an ordinary reply is. An offset is a guess minus the secret.
first_hint = Step("first_hint", function=False)
later_hints = Step("later_hints", function=False)
FIRST_OFFSETS = first_hint.samples("offsets", [-25, -11, -10, -3, 4, 10, 11, 27])
LATER_OFFSETS = later_hints.samples("offsets", [[28, 20, 25, -5, 8], [-4, 19, -12, -15, 2], [-22, 26, 24, -23, 29]])


@dataclass
class Draw:
    """A seed and a luck, and the secret that they give."""

    seed: int
    luck: float
    secret: int

    def guesses(self, offsets: list[int]) -> list[int]:
        """Guesses at these distances, on the other side where there is no room. 1 and 100 are tested apart."""
        return [self.secret + (offset if 1 < self.secret + offset < 100 else -offset) for offset in offsets]


class Game(ScriptStudy):
    absent = "No cell asks for a guess yet. Write the game and run it once."
    answer = "game"
    topic = r"(?i)guess|secret|bound|warmer|colder|\b10[01]\b"

    @classmethod
    def prepares(cls, code: Code, cell: Cell) -> bool:
        return cell_kinds.prepares(code, cell)

    def is_one_program(self) -> bool:
        """An earlier cell is part of this game only if it hands over soon, and a guess typed there gets a hint."""
        if not self.script.lead:
            return True
        (lead,) = self.script.lead.play([[3, 97]], luck=0.5)
        if not lead.finished or not lead.typed:
            return lead.finished
        replies = [run.reply(0) for run in self.script.play([[3], [47], [97]], luck=0.5)]
        return len(set(map(reading.pattern_of, replies))) > 1 or len(set(hints_in(replies[0]))) == 1

    def is_on_topic(self) -> bool:
        """It gives hints about a guess, or uses a number that was drawn. A loop about the weather or dice does not."""
        source = self.script.source.lower()
        if re.search(r"warm|cold|\bhot", source) and re.search(r"guess|secret|bound|abs\(|warmer|colder", source):
            return True
        return self.variable in self.script.names and not any(map(cell_kinds.rolls_dice, self.script.cells))

    def require_start(self) -> None:
        if self.first_run.crashed:
            raise self.student.crash(self.first_run)
        if not self.first_run.prompts:
            raise Failure("The game ends before it asks for a guess.", "never-asks")

    @cached_property
    def source(self) -> str:
        """All the code that is run, written in one standard way."""
        return "\n".join(ast.unparse(statement.node) for statement in self.script.setup + self.script.body)

    def play(self, draw: Draw, games: list[list[int]]) -> list[Run]:
        return self.script.play(games, draw.seed, draw.luck)

    def played(self, draw: Draw, games: list[list[int]]) -> list[tuple[list[int], Run]]:
        """Each game with its run. After a run that has to be stopped, the rest of the games are not played."""
        pairs = zip(games, self.play(draw, games), strict=True)
        return [(moves, run) for moves, run in pairs if run.typed == list(map(str, moves[: len(run.typed)]))]

    @cached_property
    def first_run(self) -> Run:
        return self.script.play([[]], luck=0.5)[0]

    @cached_property
    def _moves_to_draw(self) -> list[int]:
        """Some games draw their secret only after the first prompt."""
        return [17] if not self.first_run.draws and self.script.play([[17]], luck=0.5)[0].draws else []

    def variables(self, seed: int, luck: float | None, moves: list[int] | None = None) -> dict[str, float]:
        return self.script.play([moves or self._moves_to_draw], seed, luck)[0].numbers

    @cached_property
    def variable(self) -> str | None:
        """The variable that changes with the draw, and whose value the game treats as special."""
        samples = [self.variables(seed, luck) for seed, luck in enumerate((0.4, 0.6, 0.5))]
        varying = [name for name in samples[0] if len({sample.get(name) for sample in samples} - {None}) > 1]
        used = self.script.names
        draws = {name: Draw(0, 0.4, int(samples[0][name])) for name in varying}
        # The game may have a secret of its own, and ignore the draw.
        own = self._winning_guess(0, 0.4) if varying and used.isdisjoint(varying) else None
        if own and own not in [draw.secret for draw in draws.values()]:
            return None
        if len(varying) < 2:
            return next(iter(varying), None)

        def likelihood(name: str) -> tuple[int, bool, bool, bool]:
            is_named = bool(cell_kinds.SECRET_NAME.search(name))
            return self._evidence(draws[name]), name in used, abs(draws[name].secret - 41) < 2, is_named

        return max(reversed(varying), key=likelihood)

    def changes_secret(self, moves: list[int]) -> bool:
        """Whether the last of these moves changes the secret, under each of three seeds."""
        for seed in range(3):
            seen = {self.variables(seed, None, each).get(self.variable or "") for each in (moves[:-1], moves)}
            if len(seen - {None}) < 2:
                return False
        return True

    def _evidence(self, draw: Draw) -> int:
        """How differently the game answers this number and its neighbours, as a second guess and as a first."""
        runs = self.play(draw, [draw.guesses([*before, offset]) for before in ([20], []) for offset in (0, 1, -1)])
        endings = [(run.ending, reading.pattern_of(run.screens[-1])) for run in runs]
        return sum(2 if runs[n].finished else 1 for n in (0, 3) if endings[n] not in endings[n + 1 : n + 3])

    def secret_at(self, seed: int, luck: float | None) -> float | None:
        if self.variable:
            return self.variables(seed, luck).get(self.variable)
        if (guess := self._winning_guess(seed, luck)) is not None:
            return guess
        ranked = []
        for name, value in self.first_run.numbers.items():
            if 1 < value < 100 and value != 10:
                signs = self._evidence(Draw(seed, luck or 0, int(value))), bool(cell_kinds.SECRET_NAME.search(name))
                ranked += [(signs, int(value))] if any(signs) else []
        return max(ranked)[1] if ranked else None

    def _winning_guess(self, seed: int, luck: float | None) -> int | None:
        """For a secret that is constant or is kept elsewhere: try every guess."""
        for guesses in (range(1, 101), range(100, 0, -1)):
            run = self.script.play([guesses], seed, luck)[0]
            if run.finished and run.typed and self._evidence(Draw(seed, luck or 0, int(run.typed[-1]))):
                return int(run.typed[-1])
        return None

    @cached_property
    def draws(self) -> list[Draw]:
        """Up to two draws whose secret has room on both sides, even if the range is wrong."""
        found: list[Draw] = []
        for seed, luck in enumerate([0.42, 0.63, 0.5, 0.3, 0.8, 0.2, 0.1, 0.05, 0.005, *[0.5] * 8]):
            secret = self.secret_at(seed, luck)
            if secret is not None and secret == int(secret) and 1 <= secret <= 100:
                found.append(Draw(seed, luck, int(secret)))
            if sum(30 < draw.secret < 70 for draw in found) == 2 or (seed and not self.variable):
                break
        if not found and (run := self.script.play([[50]])[0]).error == "NameError":
            raise self.student.crash(run)
        if not found:
            raise Untested("The game can't be tried until it has a whole number from 1 to 100 as its secret.")
        return sorted(found, key=lambda draw: abs(draw.secret - 50))[:2]

    @cached_property
    def edges(self) -> list[Draw]:
        """A draw with a secret near 1 and one near 100, as far as the game has them."""
        found = []
        for luck, wanted in ((0.025, range(2, 10)), (0.975, range(92, 100))):
            # A draw that cannot be steered, such as numpy's, has to be waited for.
            for seed in range(40 if self.variable else 0):
                if (secret := self.secret_at(seed, luck) or 0) in wanted:
                    found.append(Draw(seed, luck, int(secret)))
                if secret in wanted or 0 < self.first_run.draws < 10:
                    break
        return found

    def trials(self, draws: list[Draw], offsets: list[list[int]]) -> list[tuple[Draw, Run]]:
        return [(draw, run) for draw in draws for run in self.play(draw, list(map(draw.guesses, offsets)))]

    @cached_property
    def first_turns(self) -> list[tuple[Draw, Run]]:
        return self.trials(self.draws, [[offset] for offset in FIRST_OFFSETS])

    @cached_property
    def later_turns(self) -> list[tuple[Draw, Run]]:
        return self.trials(self.draws, LATER_OFFSETS)

    @cached_property
    def wins(self) -> list[Run]:
        """The right guess after each of the `openers`."""
        return self.play(self.draws[0], [[*opener, self.draws[0].secret] for opener in self.openers])

    @cached_property
    def ordinary_runs(self) -> list[Run]:
        return [run for _, run in self.first_turns + self.later_turns]

    @cached_property
    def ordinary_replies(self) -> list[str]:
        """Those after which the game goes on, unless it never does."""
        turns = [(run, turn) for run in self.ordinary_runs for turn in range(len(run.typed))]
        return [run.reply(turn) for run, turn in turns if run.asked_after(turn) or len(self.openers) == 1]

    @cached_property
    def openers(self) -> list[list[int]]:
        """No, one, two and four wrong guesses, as far as the game survives them."""
        survived = [run.typed[: len(run.prompts) - 1] for draw, run in self.later_turns if draw is self.draws[0]]
        longest = [int(typed) for typed in max(survived, key=len)]
        return [longest[:count] for count in (0, 1, 2, 4) if count <= len(longest)]

    @cached_property
    def _boilerplate(self) -> set[str]:
        """Lines that are shown before every guess, such as rules that mention the hints."""
        texts = [self.first_run.opening, *self.ordinary_replies]
        return set.intersection(*({reading.pattern_of(line) for line in reading.lines(text)} for text in texts))

    def said(self, run: Run, turn: int) -> list[str]:
        """The lines that answer a guess. A prompt counts only if it holds a hint."""
        prompt = "".join(run.prompts[turn + 1 : turn + 2])
        lines = reading.lines("".join(run.screens[turn + 1 : turn + 2])) + [
            line for line in reading.lines(prompt) if hints_in(line)
        ]
        return [line for line in lines if reading.pattern_of(line) not in self._boilerplate]

    def unusual(self, run: Run, turn: int) -> list[str]:
        """What a reply says that no reply to an ordinary guess says, hints aside."""
        lines = reading.news(run.reply(turn), [*self.ordinary_replies, *self.first_run.prompts])
        return [line for line in lines if not hints_in(line) or "bound" in line.lower() or "100" in line]

    def step_that_crashes_like(self, run: Run) -> str | None:
        """The step whose own games stop at the same line, and which so explains the crash."""
        for step, trials in (("first_hint", self.first_turns), ("later_hints", self.later_turns)):
            if any(other.crashed and (other.cell, other.line) == (run.cell, run.line) for _, other in trials):
                return step
        return None

    def crash_or_wait(self, run: Run) -> Exception:
        if step := self.step_that_crashes_like(run):
            return Untested(f"This can't be tried in full until the problem shown under `{step}` is put right.")
        return self.student.crash(run)

    @cached_property
    def text_comparison(self) -> tuple[str, Cell, int] | None:
        """A variable that only ever holds what `input()` gave, and where it is compared with the secret."""
        nodes = [(s.cell, node) for s in self.script.statements for node in ast.walk(s.node)]
        for name in re.findall(r"(\w+) = input\(", self.source):
            if re.search(rf"\b{name} = (?!input\(|['\"]|0$|None)|\bstr\(.*rand", self.source, re.MULTILINE):
                continue
            for cell, node in nodes:
                if isinstance(node, ast.Compare):
                    sides = {ast.unparse(side) for side in (node.left, *node.comparators)}
                    if sides == {name, self.variable}:
                        return name, cell, node.lineno
        return None

    def blame_text(self, facts: str, run: Run, turn: int) -> Failure | None:
        if not self.text_comparison:
            return None
        name, cell, line = self.text_comparison
        advice = f"`{name}` is text from `input()`, and text never equals a number."
        failure = Failure(f"{facts} {advice}", "text-versus-number", run, turn)
        failure.finding.point_at(cell, line)
        return failure


def hints_in(line: str) -> list[str]:
    return [word for word in reading.words(line) if word in HINTS]
