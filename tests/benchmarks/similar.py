"""Plants disguised copies in made-up classes, and counts those that are listed, and the other pairs.

Run it with: python -m tests.benchmarks.similar [FIRST_SEED]. The constants were chosen on seeds below 200.
"""

import random
import sys
import time
from collections import Counter
from functools import partial

from autograder.similarity.fingerprints import blocks_in, given_prints
from autograder.similarity.matching import Work, unusual_matches
from autograder.similarity.sources import given_code
from tests.benchmarks.copying import KINDS, dealt, drawn, planted, reused, with_written_games
from tests.support import assignment

CLASSES = {  # How each is made, and how many times.
    "Bulls and Cows, 12": (partial(drawn, "bulls_cows", 12), 10),
    "Bulls and Cows, 30": (partial(drawn, "bulls_cows", 30), 10),
    "Bulls and Cows, 200": (partial(drawn, "bulls_cows", 200), 5),
    "Bulls and Cows, 1,000": (partial(drawn, "bulls_cows", 1000), 2),
    "Bulls and Cows, written games, 28": (partial(with_written_games, 28), 5),
    "its five short functions, 100": (lambda dice: [each[:5] for each in drawn("bulls_cows", 100, dice)], 5),
    "5 written functions, 28": (partial(dealt, "wrong_answers_3"), 5),
    "5 reused functions, 300": (partial(reused, "wrong_answers_1", 300), 3),
    # No constant was chosen on those below.
    "fresh: 6 short functions, 30": (partial(drawn, "basics", 30), 10),
    "fresh: 6 short functions, 300": (partial(drawn, "basics", 300), 3),
    "fresh: 6 short functions, 1,000": (partial(drawn, "basics", 1000), 2),
    "fresh: 5 written functions, 23": (partial(dealt, "wrong_answers_2"), 10),
    "fresh: 20 written functions, 13": (partial(dealt, "three_examples"), 10),
}


def measure(name, make, seeds):
    given = given_code(assignment()) if "Bulls" in name else []
    found, wanted, seconds = Counter(), Counter(), 0
    for seed in seeds:
        dice = random.Random(seed)
        students, pairs = planted(make(dice), dice)
        blocks_in.cache_clear()
        start = time.perf_counter()
        works = [Work.of([b for cell in cells for b in blocks_in(cell)], str(n)) for n, cells in enumerate(students)]
        matches = unusual_matches(works, given_prints(given))
        seconds += time.perf_counter() - start
        found.update(pairs.get((match.first, match.second)) for match in matches)
        wanted.update(pairs.values())
    kinds = " | ".join(f"{found[kind]}/{wanted[kind]}" for kind in KINDS)
    print(f"| {name} | {kinds} | {found[None] / len(seeds):.1f} | {seconds / len(seeds):.1f} |", flush=True)


if __name__ == "__main__":
    first = int(sys.argv[1]) if sys.argv[1:] else 200
    print(f"| class | {' | '.join(KINDS)} | other pairs in a class | seconds |")
    for name, (make, count) in CLASSES.items():
        measure(name, make, range(first, first + count))
