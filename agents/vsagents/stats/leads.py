"""Whether one run's lead over another is beyond chance. docs/methods.md gives the method and its measured error."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from vsagents.stats import intervals
from vsagents.stats.intervals import Estimate

RISK = 0.05
"""The chance of any false lead in a whole table, which all its comparisons share."""

Pair: TypeAlias = tuple[int, int]
"""Two runs, by their places."""


class Gap(NamedTuple):
    """The second run's score less the first's."""

    estimate: Estimate
    freedom: float
    """The degrees of freedom of its interval. The fewer, the more it grows for a smaller risk."""

    def beyond(self, risk: float) -> bool:
        """Whether 0 lies outside the interval, once that is stretched from 95% to `1 - risk` as Student's would be.

        Far out in its tails, a few skewed scores stray more than Student allows, so only half the freedom is granted.
        """
        from scipy.special import stdtrit

        mean, low, high = self.estimate
        stretch = float(stdtrit(self.freedom / 2, 1 - risk / 2) / stdtrit(self.freedom / 2, 0.975))
        return abs(mean) > stretch * (mean - low if mean > 0 else high - mean) > 0


def mean_gap(gaps: Sequence[Gap]) -> Gap:
    """Of independent gaps. Its degrees of freedom are Welch's and Satterthwaite's."""
    squares = [(gap.estimate.high - gap.estimate.low) ** 2 for gap in gaps]
    noise = sum(square**2 / gap.freedom for square, gap in zip(squares, gaps, strict=True))
    freedom = sum(squares) ** 2 / noise if 0 < noise < math.inf else 1.0
    return Gap(intervals.average([gap.estimate for gap in gaps]), freedom)


def unpaired_gap(first: Gap, second: Gap) -> Gap:
    """From two scores that share no units, each given as its gap to 0."""
    return Gap(intervals.difference(first.estimate, second.estimate), mean_gap([first, second]).freedom)


def pairs_of(places: Iterable[int]) -> list[Pair]:
    return list(itertools.combinations(sorted(places), 2))


def find_leads(
    games: Mapping[str, Sequence[int]], overall: Sequence[int], counted: Sequence[str], gap: Callable[[str, Pair], Gap]
) -> tuple[dict[str, set[Pair]], set[Pair]]:
    """Who leads whom beyond chance, as (leader, other): by game, and in the mean over the `counted` games.

    `games` and `overall` have the places of the runs to compare. Half of `RISK` goes to the overall, so that more
    games do not blunt it, and each half is shared out evenly over its comparisons (Bonferroni).
    """
    gaps = {game: {pair: gap(game, pair) for pair in pairs_of(places)} for game, places in games.items()}
    means = {pair: mean_gap([gaps[game][pair] for game in counted]) for pair in pairs_of(overall)}
    risk, comparisons = RISK / 2 if means else RISK, sum(map(len, gaps.values()))
    return {game: _leads(each, risk, comparisons) for game, each in gaps.items()}, _leads(means, risk, len(means))


def _leads(gaps: Mapping[Pair, Gap], risk: float, comparisons: int) -> set[Pair]:
    return {
        (second, first) if gap.estimate.mean > 0 else (first, second)
        for (first, second), gap in gaps.items()
        if gap.beyond(risk / comparisons)
    }
