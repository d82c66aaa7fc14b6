"""95% intervals that hold at four episodes. docs/methods.md gives the method and its measured coverage."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

Z = 1.959964
IMAGINED = 6
"""The degrees of freedom that the usual spread counts for, beside the sample's own."""
_ALIKE = 0.2
"""The correlation that is taken to be usual between two questions from one episode."""
_CAUTION = 1.2
"""The usual spread is stretched by this, so that four lost episodes still leave room for winning every other one."""


def interval_keys(name: str) -> tuple[str, str]:
    """Where results.json has the ends of a measure's interval."""
    return ("low", "high") if name == "score" else (f"{name}_low", f"{name}_high")


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, mean: float, low: float | None, high: float | None) -> "Estimate":
        """An end that is None is open."""
        return cls(mean, -math.inf if low is None else low, math.inf if high is None else high)

    @property
    def ends(self) -> tuple[float, float] | tuple[None, None]:
        """As results show them: an interval that is open on a side is left out."""
        return (self.low, self.high) if math.isfinite(self.high - self.low) else (None, None)

    def rounded(self) -> "Estimate":
        low, high = (None if end is None else round(float(end), 3) for end in self.ends)
        return Estimate.of(round(float(self.mean), 3), low, high)

    def within(self, least: float, most: float) -> "Estimate":
        return Estimate(self.mean, min(self.mean, max(self.low, least)), max(self.mean, min(self.high, most)))

    def widened(self, error: float) -> "Estimate":
        """With a further, independent standard error."""
        down, up = (math.hypot(side - self.mean, Z * error) for side in (self.low, self.high))
        return Estimate(self.mean, self.mean - down, self.mean + up)


def fields(estimate: Estimate | None, name: str) -> dict[str, float | None]:
    """An estimate under the three keys that results.json has for it."""
    values = (estimate.mean, *estimate.ends) if estimate else (None, None, None)
    return dict(zip((name, *interval_keys(name)), values, strict=True))


def reach(variance: float, freedom: int, count: int, usual: float) -> float:
    """Half the width of the moderated t-interval (Smyth, 2004) of a mean of `count` values.

    A few values say little about their own variance, and nothing if they all agree. So it is pooled with the `usual`
    standard deviation of such values. Where neither shows any spread, nothing is known.
    """
    from scipy.special import stdtrit

    pooled = (freedom * variance + IMAGINED * (_CAUTION * usual) ** 2) / (freedom + IMAGINED)
    return float(stdtrit(freedom + IMAGINED, 0.975)) * math.sqrt(pooled / count) if pooled > 1e-18 else math.inf


def _groups(values: Sequence[float], keys: Sequence[Hashable]) -> list[np.ndarray]:
    groups = defaultdict(list)
    for value, key in zip(values, keys, strict=True):
        groups[key].append(value)
    return [np.array(group, float) for group in groups.values()]


def estimate(values: Sequence[float], usual: float = 50, strata: Sequence[Hashable] = ()) -> Estimate:
    """The mean. By default the usual spread is that of answers which score 0 or 100, each half of the time.

    Where the values are dealt evenly over `strata`, such as seats and starts, the luck of the deal is no error.
    """
    groups = _groups(values, strata) if len(strata) else []
    if len({len(group) for group in groups}) != 1 or len(groups) == len(values):
        groups = [np.asarray(values, float)]
    mean, freedom = float(np.mean(values)), len(values) - len(groups)
    squares = sum(float(group.var()) * len(group) for group in groups)
    half = reach(squares / max(1, freedom), freedom, len(values), usual)
    return Estimate(mean, mean - half, mean + half)


def student(values: Sequence[float]) -> Estimate:
    """The plain t-interval, for values whose usual spread nobody knows, such as people's. Without spread it is open."""
    from scipy.special import stdtrit

    mean, count = float(np.mean(values)), len(values)
    spread = float(np.std(values, ddof=1)) if count > 1 else 0.0
    half = float(stdtrit(count - 1, 0.975)) * spread / math.sqrt(count) if spread > 1e-9 else math.inf
    return Estimate(mean, mean - half, mean + half)


def clustered(values: Sequence[float], clusters: Sequence[Hashable], scale: tuple[float, float] = (0, 100)) -> Estimate:
    """For questions of which several come from one episode: each episode counts as one value."""
    return _clustered(values, clusters, max(map(abs, scale)) / 2).within(*scale)


def ratio(
    numerators: Sequence[float],
    denominators: Sequence[float],
    clusters: Sequence[Hashable],
    scale: tuple[float, float] = (-100, 100),
) -> Estimate:
    """One sum over another, which must be positive, by the delta method. Each cluster counts as one value.

    A single term usually lies at an end of `scale`. The interval is not cut off there: the caller knows the limits.
    """
    above, below = np.asarray(numerators, float), np.asarray(denominators, float)
    found = above.sum() / below.sum()
    linearised = found + (above - found * below) / below.mean()
    return _clustered(linearised.tolist(), clusters, (scale[1] - scale[0]) / 2)


def _clustered(values: Sequence[float], clusters: Sequence[Hashable], usual: float) -> Estimate:
    groups, mean = _groups(values, clusters), float(np.mean(values))
    share = len(groups) / len(values)
    usual *= math.sqrt(share + _ALIKE * (1 - share))
    return estimate([mean + (group - mean).sum() * share for group in groups], usual)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """The second less the first, where they are independent."""
    half = average([Estimate(-first.mean, -first.high, -first.low), second])
    return Estimate(*(2 * each for each in half))


def average(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of independent estimates, equally weighted. Each side combines its own errors (Zou's MOVER)."""
    means, lows, highs = np.array(estimates).T
    mean, count = float(means.mean()), len(estimates)
    return Estimate(mean, mean - math.hypot(*means - lows) / count, mean + math.hypot(*highs - means) / count)
