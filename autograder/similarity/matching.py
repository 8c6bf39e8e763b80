"""Weighs fingerprints by how rare they are in a class, and finds the pairs that share unusually much weight."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Self

from autograder.similarity.fingerprints import Block

_DOUBT = 4  # Imaginary classmates, half of whom wrote the same token next. They keep a few copies from looking usual.
_FEWEST_PRINTS = 40  # One short function is no evidence, even if it is all that two students wrote.
_MOST_POSTINGS = 4000  # Of the index, read for each student. This keeps the time linear.
_CANDIDATES = 12
# How many times a usual match's weight a pair must share, if that is all of their weight, or next to none of it.
_TIMES_IF_ALL, _TIMES_IF_LITTLE = 1.15, 4.2


@dataclass(frozen=True)
class Work:
    """One submission's fingerprints. Those of a `team` count as one, and are never a pair. Earlier work has none."""

    prints: list[int]
    contexts: list[int]
    team: str | None

    @classmethod
    def of(cls, blocks: list[Block], team: str | None) -> Self:
        context_of = {
            each: context for block in blocks for each, context in zip(block.prints, block.contexts, strict=True)
        }
        return cls(list(context_of), list(context_of.values()), team)


@dataclass(frozen=True)
class Match:
    """Two works by index, the first a student's. `share` is the part of their weight that the `prints` have."""

    first: int
    second: int
    weight: float
    share: float
    prints: list[int]


def unusual_matches(works: Sequence[Work], given: set[int]) -> list[Match]:
    """Returns the pairs that stand out from the rest of their class, the most alike first."""
    own = [set(work.prints) - given for work in works]
    weights = _weights(works, own)
    rare = [prints & weights.keys() for prints in own]
    totals = [math.fsum(map(weights.__getitem__, prints)) for prints in rare]
    shared: dict[tuple[int, int], float] = {}
    runners_up = []
    for one, others in _candidates(works, rare, weights):
        found = {other: math.fsum(map(weights.__getitem__, rare[one] & rare[other])) for other in others}
        shared |= {(min(one, other), max(one, other)): weight for other, weight in found.items()}
        if len(own[one]) >= _FEWEST_PRINTS:
            runners_up.append(sorted([0, 0, *found.values()])[-2])  # The best match may be a copy.
    # A small class shows too little of what is usual, so it needs more evidence.
    usual = max(median_low(runners_up or [0]), 8 + 40 / max(len(runners_up), 2))
    matches = []
    for (one, other), weight in shared.items():
        share = 2 * weight / (totals[one] + totals[other])
        needed = usual * (share * _TIMES_IF_ALL + (1 - share) * _TIMES_IF_LITTLE)
        if weight >= needed and len(own[one] & own[other]) >= _FEWEST_PRINTS:
            first, second = (other, one) if works[one].team is None else (one, other)
            matches.append(Match(first, second, weight, share, sorted(rare[one] & rare[other])))
    return sorted(matches, key=lambda match: (-match.weight * match.share, match.first, match.second))


def _weights(works: Sequence[Work], own: list[set[int]]) -> dict[int, float]:
    """Returns how surprising each fingerprint's last token is after those before it, going by all but two writers.

    So a well-known way to write a function weighs little, however long it is. What much of the class shares is omitted.
    """
    context_of: dict[int, int] = {}
    teams: defaultdict[str, set[int]] = defaultdict(set)
    earlier: set[frozenset[int]] = set()
    for work, prints in zip(works, own, strict=True):
        context_of.update(zip(work.prints, work.contexts, strict=True))
        if work.team is None:
            earlier.add(frozenset(prints))
        elif prints:
            teams[work.team] |= prints
    writers = [*teams.values(), *earlier]
    in_class = Counter(each for prints in teams.values() for each in prints)
    counts = Counter(each for prints in writers for each in prints)
    contexts = Counter(context for prints in writers for context in set(map(context_of.__getitem__, prints)))
    most = min(max(2, len(teams) // 2), max(5, len(teams) // 4))
    return {
        each: math.log((max(contexts[context_of[each]] - 2, 0) + _DOUBT) / (max(count - 2, 0) + _DOUBT / 2))
        for each, count in counts.items()
        if in_class[each] <= most
    }


def _candidates(
    works: Sequence[Work], rare: list[set[int]], weights: dict[int, float]
) -> Iterator[tuple[int, list[int]]]:
    """Yields each student with the few works that have most of their weightiest fingerprints, by an inverted index."""
    index: defaultdict[int, list[int]] = defaultdict(list)
    members: defaultdict[str | None, list[int]] = defaultdict(list)
    for number, prints in enumerate(rare):
        members[works[number].team].append(number)
        for each in prints:
            index[each].append(number)
    for number, work in enumerate(works):
        if work.team is not None:
            postings: list[int] = []
            for each in sorted(rare[number], key=lambda each: (-weights[each] / len(index[each]) ** 0.5, each)):
                if len(postings) < _MOST_POSTINGS:
                    postings += index[each]
            votes = Counter(postings)
            for teammate in members[work.team]:
                del votes[teammate]
            yield number, [other for other, _ in votes.most_common(_CANDIDATES)]
