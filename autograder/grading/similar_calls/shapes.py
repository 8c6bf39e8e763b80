"""Learns what one argument is like from its values in the examples, and draws more such values."""

import math
import re
import string
from collections.abc import Sequence
from itertools import combinations, pairwise
from random import Random
from typing import Any

from autograder.grading.similar_calls.clues import Clues

_SIZES = (0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 12)
_WORDS = ["a", "an", "cat", "dog", "tree", "river", "banana", "level", "sky", "moon", "zoo", "elephant"]
_CHANCE = 20  # An order that would arise less than once in this many times is taken to be a rule.
_RUNS = re.compile(r"[a-z]+|[A-Z]+|[0-9]+")


class Dice(Random):
    """With `is_loose`, a draw may break a rule that only the examples suggest. `earlier` are this call's items."""

    def __init__(self) -> None:
        super().__init__(0)
        self.is_loose, self.repeats = False, 0.0
        self.earlier: dict[object, list[Any]] = {}

    def start_call(self, is_loose: bool) -> None:
        self.is_loose, self.repeats, self.earlier = is_loose, self.choice([0, 0.2, 0.5]), {}

    def happens(self, chance: float) -> bool:
        return self.random() < chance


class Shape:
    """The base, for values such as `True` and `None`, of which there are no others."""

    def __init__(self, samples: list[Any], clues: Clues) -> None:
        self.samples, self.clues = samples, clues

    def draw(self, dice: Dice, size: int | None = None) -> Any:
        value = dice.choice(self.samples)
        return dice.happens(0.5) if isinstance(value, bool) else value

    def rearranged(self, value: Any, dice: Dice) -> Any:
        """Returns another argument's value, in another order if this one may have any."""
        return value

    def draw_item(self, dice: Dice, is_field: bool = False) -> Any:
        """Like `draw`, but now and then it repeats an item, since ties and repeats are where programs go wrong."""
        kin = type(self.samples[0]) if isinstance(self, Number) and not is_field else self
        earlier = dice.earlier.setdefault(kin, [])
        earlier.append(dice.choice(earlier) if earlier and dice.happens(dice.repeats) else self.draw(dice))
        return earlier[-1]


def shape_of(samples: list[Any], clues: Clues, is_item: bool = False) -> Shape:
    kinds = {_kind(sample) for sample in samples}
    if len(kinds) > 1:
        return Mixed(samples, clues, is_item)
    if kinds == {float}:
        return Number(samples, clues, is_item)
    if kinds == {str}:
        return Text(samples, clues, is_item)
    if kinds == {dict}:
        has_fields = len(samples) > 1 and all(each and each.keys() == samples[0].keys() for each in samples)
        return Record(samples, clues) if has_fields and (is_item or _is_mixed(samples)) else Collection(samples, clues)
    if kinds == {list}:
        is_pair = all(isinstance(each, tuple) and len(each) < 4 for each in samples) and (is_item or len(samples) > 2)
        is_even = len(set(map(len, samples))) == 1 and len(samples[0]) > 1 and not isinstance(samples[0], set)
        is_record = is_even and (is_pair or (_is_mixed(samples) and (is_item or isinstance(samples[0], tuple))))
        return Record(samples, clues) if is_record else Collection(samples, clues)
    return Shape(samples or [0, 1, 2], clues)


def _kind(value: object) -> type:
    return {int: float, tuple: list, set: list}.get(type(value), type(value))


def _is_mixed(samples: list[Any]) -> bool:
    return all(len(set(map(_kind, each.values() if isinstance(each, dict) else each))) > 1 for each in samples)


class Mixed(Shape):
    def __init__(self, samples: list[Any], clues: Clues, is_item: bool) -> None:
        super().__init__(samples, clues)
        kinds = dict.fromkeys(map(_kind, samples))
        by_kind = {kind: [each for each in samples if _kind(each) is kind] for kind in kinds}
        self._shapes = {kind: shape_of(values, clues, is_item) for kind, values in by_kind.items()}

    def draw(self, dice: Dice, size: int | None = None) -> Any:
        return self._shapes[_kind(dice.choice(self.samples))].draw(dice, size)


class Number(Shape):
    def __init__(self, samples: list[Any], clues: Clues, is_item: bool) -> None:
        super().__init__([each for each in samples if math.isfinite(each)] or [1.0], clues)
        self._is_item, self._is_whole = is_item, all(isinstance(each, int) for each in self.samples)
        self._is_whole &= is_item or not clues.takes_fractions
        low, high = min(self.samples), max(self.samples)
        self._is_fraction = not self._is_whole and low >= 0 and high <= 1
        margin = 0 if self._is_fraction else max(3, (high - low) // 4)
        sums = [a + sign * b for b, a in combinations(sorted(clues.numbers), 2) for sign in (1, -1) if b > 2]
        self._marks = [each for each in [*clues.numbers, *sums] if not self._is_whole or each == int(each)]
        self._marks += [] if low > 50 and is_item else [0, 1]
        self._least = -math.inf if low < 0 or clues.says_negative else 1 if low >= 1 and clues.says_positive else 0
        self._most = 1 if self._is_fraction else max((high + margin) * 4, 0, *self._marks) + 1
        self._least = 0.25 if low > 0 and clues.says_positive and not self._is_whole else self._least
        self._least = low // 2 if is_item and low > 1000 else self._least  # Such as years.
        if stated := [(b - a, a, b) for a, b in clues.ranges if a <= low and high <= b and a <= 1]:
            _, self._least, self._most = max(stated) if len(clues.parameters) < 2 else min(stated)
            self._marks += [self._least, self._most]
        self._is_bounded = bool(stated) or self._is_fraction or len(clues.parameters) < 2 or clues.says_most
        self._grows = self._is_whole and not stated and not clues.says_most and len(clues.parameters) == 1
        self._low, self._high = max(low - margin, self._least), high + margin

    def draw(self, dice: Dice, size: int | None = None) -> Any:
        how, step = dice.random(), 1 if self._is_whole else 0.25 if self._is_fraction else 0.5
        value = round(dice.uniform(self._low, self._high), 2 if self._is_fraction else 1)
        if how < 0.2:
            value = dice.choice(self.samples) + dice.choice([0, 0, step, -step])
        elif how < (0.35 if self._is_item else 0.65) and self._marks:
            mark = dice.choice(self._marks)
            multiple = mark * (value // mark + dice.randint(-1, 2)) if mark else 0
            value = multiple if dice.happens(0.3) else mark + dice.choice([0, 0, step, -step])
        elif how > 0.92 and self._high < 13:
            value = dice.randint(10, 25)  # Two digits do not sort as text does.
        if self._least < 0 and self.clues.says_negative and dice.happens(0.2):
            value = -abs(value)
        elif dice.is_loose and self._is_item and not self.clues.says_positive and dice.repeats == 0:
            value = -abs(value) - 1
        elif dice.is_loose and not self._is_item and not self._is_bounded and dice.happens(0.1):
            value = value * 10 + 150
        elif dice.is_loose and not self._is_item and self._most < 150 and self._grows and dice.happens(0.5):
            value = dice.randint(25, 130)  # Such as past 25 and 49, for primes.
        elif not self._least <= value <= self._most:
            value = dice.choice(self.samples)
        return round(value) if self._is_whole else round(float(value), 6)


class Text(Shape):
    """A choice from a few, words with spaces between, a pattern such as a date, or a string of characters."""

    def __init__(self, samples: list[Any], clues: Clues, is_item: bool) -> None:
        super().__init__(samples, clues)
        self._is_item = is_item
        self._words = [word for sample in samples for word in sample.split()] or _WORDS
        self._letters = "".join(samples) or "ab"
        if self._letters.isalpha():
            self._letters += "".join(each for each in clues.texts if each.isalpha() and len(each) <= 10)
        self._letters += "!," if clues.says_symbols else ""
        self._counts = {len(sample.split()) for sample in samples}
        self._is_choice = sum(sample in clues.texts for sample in samples if sample) * 2 > len(samples)
        self._is_choice &= len(set(map(len, samples))) == 1 or all(len(each) > 1 for each in samples)
        frames = {_RUNS.sub("x", sample) for sample in samples}
        self._is_pattern = len(frames) == 1 and bool(re.search(r"x[^\w\s]+x", frames.pop()))

    def draw(self, dice: Dice, size: int | None = None) -> Any:
        sample: str = dice.choice(self.samples)
        if self._is_choice:
            return str(dice.choice([*self.samples, *self.clues.texts]))
        if self._is_item and sample.isdigit() and dice.happens(0.3):
            return dice.choice([sample[0], sample[-1].replace("0", "1"), *self.samples])
        if self._is_item and (dice.happens(0.8) or not sample.islower() or len(sample) < 2):
            return sample
        if self._is_pattern:
            return self._with_other_parts(self._patterned(sample, dice), dice)
        if max(map(len, self.samples)) == 1 and len(self.samples) > 1:
            return sample if dice.happens(0.6) else _like(sample or "a", dice)
        if self._is_item:
            return str(dice.choice(_WORDS))
        is_sentence = max(self._counts) > 1 and dice.happens(0.8)
        text = self._sentence(dice) if is_sentence else self._string(sample, dice, size)
        if self.clues.minds_case and dice.happens(0.3):
            text = "".join(each.swapcase() if dice.happens(0.3) else each for each in text)
        return text

    def rearranged(self, value: Any, dice: Dice) -> Any:
        return value if self._is_pattern or self._is_choice else "".join(dice.sample(value, len(value)))

    @staticmethod
    def _with_other_parts(text: str, dice: Dice) -> str:
        """A file's name may have more parts or fewer, but a date may not."""
        parts = re.split(r"(?=[^\w\s])", text)
        if any(map(str.isdigit, text)) or dice.happens(0.7):
            return text
        return "".join(dice.choice([parts[:-1], [*parts, parts[-1][0] + dice.choice(_WORDS)]]))

    def _patterned(self, sample: str, dice: Dice) -> str:
        others = iter(zip(*map(_RUNS.findall, self.samples), strict=False))

        def varied(run: re.Match[str]) -> str:
            seen = next(others, (run[0],))
            if not run[0].isdigit() and len(run[0]) > 1 and dice.happens(0.4):
                return dice.choice(_WORDS).upper() if run[0].isupper() else dice.choice(_WORDS)
            if not run[0].isdigit() or dice.happens(0.4):
                return str(dice.choice(seen))
            numbers = [int(each) for each in seen if each.isdigit()]
            marks = [int(mark) + step for mark in self.clues.numbers for step in (-1, 0, 1)]
            near = [each for each in marks if 0 <= each <= max(numbers) + 2 and len(str(each)) <= len(run[0])]
            return str(dice.choice([*near, dice.randint(min(numbers), max(numbers))])).zfill(min(map(len, seen)))

        return _RUNS.sub(varied, sample)

    def _sentence(self, dice: Dice) -> str:
        is_fixed = len(self._counts) == 1 and len(self.samples) > 2 and max(self._counts) == 2
        count, words = 2 if is_fixed else dice.choice(_SIZES[:-2]), list[str]()
        for _ in range(count):
            word = dice.choice(words if words and dice.happens(dice.repeats) else self._words)
            if word.isalpha() and dice.happens(0.3):
                word = dice.choice(_WORDS).title() if word.istitle() else dice.choice(_WORDS)
            words.append(word)
        gaps = ["", " ", "   "] if self.clues.says_spaces and dice.is_loose else [""]
        return " ".join(word + dice.choice(gaps) for word in words)

    def _string(self, sample: str, dice: Dice, size: int | None) -> str:
        if len(self._counts) == 1 and max(self._counts) > 1:  # It has to stay so many words.
            return " ".join("".join(dice.sample(word, len(word))) for word in sample.split())
        if size is None and len(set(map(len, self.samples))) == 1 and len(sample) in self.clues.sizes:
            size = len(sample)
        if size is None and sample and dice.happens(0.45):
            return "".join(_edited(list(sample), dice.choice([*self._letters, _like(sample[0], dice)]), dice))
        if size is None and sample.isalpha() and dice.happens(0.25):
            return dice.choice(_WORDS).title() if sample.istitle() else dice.choice(_WORDS)
        letters = dice.choices(self._letters, k=dice.choice([1, 2, 3, 8]))
        text = "".join(dice.choices(letters, k=dice.choice(_SIZES) if size is None else size))
        return text[:4] + text[:3][::-1] if size is None and dice.happens(0.1) else text


def _like(character: str, dice: Dice) -> str:
    alphabets = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
    return dice.choice(next((each for each in alphabets if character in each), character))


def _edited(items: list[Any], new: Any, dice: Dice) -> list[Any]:
    """Returns the items with one dropped, doubled, replaced, added or moved, or all of them reversed."""
    place = dice.choice([0, len(items) - 1, dice.randrange(len(items))])
    before, item, after = items[:place], items[place], items[place + 1 :]
    choices = [[], [item, item], [new], [new, item], [item, new]]
    return dice.choice([*(before + each + after for each in choices), before + after + [item], items[::-1]])


class Record(Shape):
    """A tuple or dictionary whose fields each have a meaning of their own."""

    def __init__(self, samples: list[Any], clues: Clues) -> None:
        super().__init__(samples, clues)
        keys = samples[0] if isinstance(samples[0], dict) else range(len(samples[0]))
        self.fields = {key: shape_of([each[key] for each in samples], clues, is_item=True) for key in keys}

    def draw(self, dice: Dice, size: int | None = None) -> Any:
        was_loose, dice.is_loose = dice.is_loose, False  # A field has a range of its own, as an age does.
        fields = {key: shape.draw_item(dice, is_field=True) for key, shape in self.fields.items()}
        dice.is_loose = was_loose
        return fields if isinstance(self.samples[0], dict) else type(self.samples[0])(fields.values())


class Collection(Shape):
    """A list, tuple, set or dictionary of any length. A dictionary's items are its pairs."""

    def __init__(self, samples: list[Any], clues: Clues) -> None:
        super().__init__(samples, clues)
        self._lists = lists = [items_of(each) for each in samples]
        self._item = shape_of([item for each in lists for item in each], clues, is_item=True)
        sizes = set(map(len, lists))
        is_fixed = len(sizes) == 1 and (not clues.takes_any_length or len(lists[0]) in clues.sizes)
        self._size = len(lists[0]) if is_fixed and len(lists) > 1 else None
        has_rows = isinstance(self._item, Collection)
        self._is_grid = has_rows and not clues.says_ragged and all(len(set(map(len, each))) <= 1 for each in lists)
        self._is_square = self._is_grid and all(len(row) == len(each) for each in lists for row in each)
        # People write [1, 2, 3] without meaning that it must be sorted, or have no repeats.
        telling = [each for each in lists if not _is_counting(each)]
        odds = math.prod(math.factorial(len(each)) for each in telling)
        self._is_sorted = all(map(is_sorted, lists)) and (clues.says_sorted or odds > _CHANCE) and not has_rows
        self._distinct = [key for key in self._keys() if all(_has_no_repeats(each, key) for each in lists)]
        if not clues.says_distinct and (sum(len(each) for each in telling if len(each) > 1) < 5):
            self._distinct = []

    def rearranged(self, value: Any, dice: Dice) -> Any:
        return value if self._is_sorted else type(value)(dice.sample(items_of(value), len(value)))

    def _keys(self) -> list[Any]:
        """The fields that may have to be different from item to item. None stands for the whole item."""
        fields = self._item.fields if isinstance(self._item, Record) else {}
        may_tie = self.clues.says_ties and not self.clues.says_distinct
        return [None, *(key for key, shape in fields.items() if not (may_tie and isinstance(shape, Number)))]

    def draw(self, dice: Dice, size: int | None = None) -> Any:
        size, items = self._size or size, dice.choice(self._lists)
        if size is None and items and not self._is_grid and dice.happens(0.25):
            items = _edited(items, self._item.draw(dice), dice)
        else:
            size = dice.choice(_SIZES[:11] if self._is_grid else _SIZES) if size is None else size
            width = size if self._is_square else dice.randint(1, 4)
            items = [self._item.draw(dice, width) if self._is_grid else self._item.draw_item(dice) for _ in range(size)]
        # Repeats among records are ties, which tasks seldom settle.
        is_firm = self.clues.says_distinct or isinstance(self._item, Record)
        for key in self._distinct if is_firm or not dice.is_loose else ():
            items = list({repr(item if key is None else item[key]): item for item in items}.values())
        return type(dice.choice(self.samples))(sorted(items) if self._is_sorted else items)


def items_of(collection: Any) -> list[Any]:
    if isinstance(collection, set):
        return sorted(collection, key=repr)
    return list(collection.items() if isinstance(collection, dict) else collection)


def is_sorted(items: Sequence[Any]) -> bool:
    try:
        return all(one <= other for one, other in pairwise(items))
    except TypeError:
        return False


def _is_counting(items: list[Any]) -> bool:
    return all(type(each) is int for each in items) and len({other - one for one, other in pairwise(items)}) <= 1


def _has_no_repeats(items: list[Any], key: Any) -> bool:
    return len({repr(item if key is None else item[key]) for item in items}) == len(items)
