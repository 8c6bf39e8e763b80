"""Makes every way of drawing a random number repeatable, and steerable to the ends of its range."""

import _random
import random
import sys
from typing import Any

from autograder.checks.harness.patches import Patch

# A loop that redraws until it likes the result would never end on a steered draw.
STEERED_DRAWS = 20
_EDGE = 1e-9


class Randomness:
    def __init__(self) -> None:
        self._source = _random.Random(0)
        self._seed: int | None = 0
        self._luck: float | None = None
        self.draws = 0

    def start(self, seed: int, luck: float | None) -> None:
        """With a `luck` of 0 each draw gives its lowest result, with 1 its highest."""
        self._seed, self._luck, self.draws = seed, luck, 0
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

    def _reseed(self, a: object = None, version: int = 2) -> None:
        # A small constant fixes the secret for real. Anything else comes from a clock.
        if isinstance(a, int) and abs(a) < 10**9:
            self._seed, self._luck = a, None

    def patches(self) -> list[Patch]:
        patches: list[Patch] = [(random, "random", self.fraction), (random, "seed", self._reseed)]
        for generator in (random.Random, random.SystemRandom):
            patches += [
                (generator, "random", lambda _: self.fraction()),
                (generator, "_randbelow", lambda _, size: int(self.fraction() * size)),
                (generator, "seed", lambda _, a=None, version=2: self._reseed(a)),
            ]
        if numpy_random := sys.modules.get("numpy.random"):

            def default_rng(seed: Any = None) -> Any:
                bits = numpy_random.PCG64(numpy_random.randint(2**31) if seed is None else seed)
                return numpy_random.Generator(bits)

            patches.append((numpy_random, "default_rng", default_rng))
        return patches
