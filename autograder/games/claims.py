"""Parses the bulls and cows that a student's game prints, and tests whether they are true.

This file ships inside student notebooks, so it never works out the counts: that is an exercise.
"""

from autograder.checks import reading


def counts_in(text: str) -> tuple[int, int] | None:
    """The bulls and the cows that a text reports.

    counts_in("2 cows, 1 bull") == counts_in("1B 2C") == (1, 2)
    """
    return reading.counts(text, "bull", "cow") or reading.counts(text, "b", "c")


def fits(secret: str, probe: str, bulls: int, cows: int) -> bool:
    """Whether these counts are true of that guess.

    fits("1326", "4316", 2, 1)
    """
    return sum(map(str.__eq__, secret, probe)) == bulls and sum(map(secret.count, probe)) == bulls + cows


def what_is_off(secret: str, probe: str, bulls: int, cows: int) -> str:
    """Describes how wrong counts differ from the true ones.

    what_is_off("1326", "4316", 2, 2) == "too many cows"
    """
    for more in range(-bulls, len(probe) + 1):
        for others in range(len(probe) ** 2):
            if fits(secret, probe, bulls + more, others):
                gaps = {"bulls": more, "cows": others - cows}
                return " and ".join(f"too {'few' if gap > 0 else 'many'} {name}" for name, gap in gaps.items() if gap)
    return "the wrong counts"
