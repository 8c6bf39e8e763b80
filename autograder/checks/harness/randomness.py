"""Patches `random` and numpy so that draws are repeatable, and can be forced to either end of their range."""

import _random
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from autograder.checks.harness.patches import Patch, patched

# Only the first draws are forced, or a loop that redraws until it gets a new value would never end.
STEERED_DRAWS = 20
_EDGE = 1e-9
_EARLIEST_CLOCK = 1_500_000_000
_SHARED: Any = vars(random)["_inst"]  # The generator behind the module's functions.
_DRAWS = [(name, getattr(_SHARED, name)) for name in ("choice", "choices", "randint", "randrange", "sample", "shuffle")]
_REAL_SEED, _REAL_BELOW = random.Random.seed, vars(random.Random)["_randbelow_with_getrandbits"]


class Randomness:
    """Feeds all generators from one seeded source, except those that the code seeds with a constant."""

    def __init__(self) -> None:
        self._source = _random.Random(0)
        self._seed: int | None = 0
        self._luck: float | None = None
        self._seeded: set[random.Random] = set()
        self.draws = 0

    def start(self, seed: int, luck: float | None) -> None:
        """Reseeds for a new run. A `luck` of 0 forces draws to their lowest result, and 1 to their highest."""
        self._seed, self._luck, self.draws = seed, luck, 0
        self._seeded.clear()
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(seed)

    def fraction(self) -> float:
        self.draws += 1
        if self._luck is not None and self.draws <= STEERED_DRAWS:
            return min(max(self._luck, _EDGE), 1 - _EDGE)
        if self._seed is not None:  # Seeding is slow, and most calls draw nothing.
            self._source.seed(self._seed)
            self._seed = None
        return self._source.random()

    def _random(self, generator: random.Random) -> float:
        if generator not in self._seeded:
            return self.fraction()
        self.draws += 1
        return _random.Random.random(generator)

    def _below(self, generator: random.Random, size: int) -> int:
        if generator not in self._seeded:
            return int(self.fraction() * size)
        self.draws += 1
        return int(_REAL_BELOW(generator, size))

    def _reseed(self, generator: random.Random, seed: Any) -> None:
        is_small = isinstance(seed, int) and abs(seed) < _EARLIEST_CLOCK
        is_word = isinstance(seed, str) and not any(map(str.isdigit, seed))
        # Any other seed may come from a clock, and would make the run unrepeatable.
        if (is_small or is_word) and not isinstance(generator, random.SystemRandom):
            _REAL_SEED(generator, seed)
            self._seeded.add(generator)
        else:
            self._seeded.discard(generator)

    @contextmanager
    def installed(self) -> Iterator[None]:
        # A student may have replaced one of these, to try their game with a secret that they know.
        patches: list[Patch] = [(random, name, real) for name, real in _DRAWS if vars(random).get(name) != real]
        patches += [
            (random, "random", lambda: self._random(_SHARED)),
            (random, "seed", lambda a=None, version=2: self._reseed(_SHARED, a)),
        ]
        for kind in (random.Random, random.SystemRandom):
            patches += [
                (kind, "random", lambda generator: self._random(generator)),
                (kind, "_randbelow", lambda generator, size: self._below(generator, size)),
                (kind, "seed", lambda generator, a=None, version=2: self._reseed(generator, a)),
            ]
        if numpy_random := sys.modules.get("numpy.random"):
            make = numpy_random.default_rng

            def default_rng(seed: Any = None) -> Any:
                return make(numpy_random.randint(2**31) if seed is None else seed)

            patches.append((numpy_random, "default_rng", default_rng))
        with patched(patches):
            yield


@contextmanager
def generators_kept() -> Iterator[None]:
    """Restores the global random state on exit, so a check leaves the student's kernel as it was."""
    numpy_random = sys.modules.get("numpy.random")
    state, numpy_state = _SHARED.getstate(), numpy_random.get_state() if numpy_random else None
    try:
        yield
    finally:
        _SHARED.setstate(state)
        if numpy_random:
            numpy_random.set_state(numpy_state)
