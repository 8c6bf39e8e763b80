"""Which codes still fit the feedback so far, and which guess narrows them down most."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import compress, permutations, product

from autograder.games.rounds import History
from autograder.games.rules import Feedback, Rules, score

# Past this many codes there is no solver: listing them would keep a player waiting.
MAX_CODES = 200_000
# Past this many guess-by-code pairs, an even sample of the guesses is weighed.
MAX_PAIRS = 30_000_000
MAX_GUESSES_WEIGHED = 6_000

Cost = Callable[[list[int]], float]


def least_information_left(sizes: list[int]) -> float:
    return sum(size * math.log2(size) for size in sorted(sizes))


def can_solve(rules: Rules) -> bool:
    return rules.size <= MAX_CODES


class Field:
    """The codes that still fit. Subsets of them are bit sets, so a guess is scored against all of them at once."""

    def __init__(self, rules: Rules, codes: Sequence[str], history: Sequence[tuple[str, Feedback]] = ()) -> None:
        self.rules, self.codes, self.history = rules, codes, history
        self._all = (1 << len(codes)) - 1
        text = "".join(reversed(codes))
        columns = [text[place :: rules.length] for place in range(rules.length)]
        self._at: dict[str, list[int]] = {}
        self._at_least: dict[str, list[int]] = {}
        self._matched: dict[str, list[int]] = {}
        for symbol in rules.symbols:
            bits = str.maketrans({other: "1" if other == symbol else "0" for other in rules.symbols})
            self._at[symbol] = [int(column.translate(bits) or "0", 2) for column in columns]
            exactly = self._by_count(self._at[symbol])
            self._at_least[symbol] = [sum(exactly[count:]) for count in range(1, rules.length + 1)]

    def __len__(self) -> int:
        return len(self.codes)

    def _by_count(self, subsets: Iterable[int]) -> list[int]:
        """Item n holds the codes that are in exactly n of the subsets."""
        counts = [self._all]
        for subset in subsets:
            carried = 0
            for n, codes in enumerate(counts):
                inside = codes & subset
                counts[n], carried = codes ^ inside | carried, inside
            counts.append(carried)
        return counts

    def _split(self, guess: str) -> tuple[list[int], list[int]]:
        """The codes by their number of bulls, and by their number of bulls and cows together."""
        key = "".join(sorted(guess))
        if key not in self._matched:
            subsets = (subset for symbol, count in Counter(key).items() for subset in self._at_least[symbol][:count])
            self._matched[key] = self._by_count(subsets)
        return self._by_count([self._at[symbol][place] for place, symbol in enumerate(guess)]), self._matched[key]

    def after(self, guess: str, feedback: Feedback) -> "Field":
        bulls, matched = self._split(guess)
        subset = bulls[feedback.bulls] & matched[feedback.bulls + feedback.cows]
        codes = list(compress(self.codes, map("1".__eq__, f"{subset:b}"[::-1])))
        return Field(self.rules, codes, [*self.history, (guess, feedback)])

    def answers(self, guess: str) -> dict[Feedback, int]:
        """Each feedback that this guess can get, with the subset that gives it."""
        bulls, matched = self._split(guess)
        return {
            Feedback(exact, shared - exact, self.rules.length - shared): bulls[exact] & matched[shared]
            for exact in range(len(bulls))
            for shared in range(exact, len(matched))
            if bulls[exact] & matched[shared]
        }

    def best_guess(self, cost: Cost = least_information_left) -> str:
        """Returns the guess with the lowest cost. Ties go to a possible secret, and then to the lowest code."""
        if len(self.codes) <= 2:
            return self.codes[0]
        room = min(MAX_GUESSES_WEIGHED, MAX_PAIRS // len(self.codes))
        everything = full_field(self.rules).codes
        pool = (
            everything if len(everything) <= room else _sample(self.codes, room // 2) + _sample(everything, room // 2)
        )

        def rank(guess: str) -> tuple[float, bool]:
            bulls, matched = self._split(guess)
            sizes = [(exact & shared).bit_count() for n, exact in enumerate(bulls) if exact for shared in matched[n:]]
            return round(cost([size for size in sizes if size]), 9), not bulls[-1]

        return min(pool, key=rank)


def _sample(codes: Sequence[str], most: int) -> list[str]:
    return list(codes[:: math.ceil(len(codes) / most)])


@lru_cache(maxsize=4)
def full_field(rules: Rules) -> Field:
    codes = product(rules.symbols, repeat=rules.length) if rules.repeats else permutations(rules.symbols, rules.length)
    return Field(rules, list(map("".join, codes)))


def narrowing(rules: Rules, history: Iterable[tuple[str, Feedback]]) -> list[Field]:
    """Returns the codes that fit at the start, and after each guess."""
    fields = [full_field(rules)]
    for guess, feedback in history:
        fields.append(fields[-1].after(guess, feedback))
    return fields


def ruled_out(rules: Rules, history: History) -> list[str]:
    """Returns a sentence for each guess that earlier feedback had already ruled out."""
    sentences = []
    for turn, (guess, _) in enumerate(history):
        for row, (earlier, got) in enumerate(history[:turn], 1):
            if (would := score(guess, earlier)) != got:
                sentences.append(
                    f"Guess {turn + 1}, {guess}, could not have been the secret. If it were, row {row}, {earlier}, "
                    f"would have got {rules.spelled(would)}. But it got {rules.spelled(got)}."
                )
                break
    return sentences
