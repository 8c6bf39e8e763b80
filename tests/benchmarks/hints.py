"""Times the coach's slowest hint in whole games, from a cold start: python -m tests.benchmarks.hints"""

import random
import time

from autograder.games import perfect
from autograder.games.rules import PRESETS, Rules, score
from autograder.games.solver import full_field, narrowing

for name, rules in (PRESETS | {"classic, length 6": Rules("0123456789", 6)}).items():
    times = []
    for seed in range(10):
        secret, history, guess = rules.draw(random.Random(seed)), [], ""
        while guess != secret:
            for cached in (full_field, perfect._piles, perfect._best):
                cached.cache_clear()
            start = time.perf_counter()
            guess = perfect.advised_guess(narrowing(rules, history)[-1])
            times.append(time.perf_counter() - start)
            history.append((guess, score(secret, guess)))
    print(f"{name:18} {rules.size:>7,} codes   slowest of {len(times)} hints: {max(times):.3f} s")
