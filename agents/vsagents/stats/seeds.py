"""Intervals for a method, of which each training seed is one draw. docs/methods.md gives their coverage."""

import math
from collections.abc import Sequence

import numpy as np

from vsagents.stats.intervals import Estimate


def over_seeds(pooled: Estimate, means: Sequence[float]) -> Estimate:
    """The interval of all episodes together, or where it is wider, Student's of the seeds' own means."""
    return at_least(pooled, float(np.var(means, ddof=1)) / len(means), len(means) - 1) if len(means) > 1 else pooled


def at_least(estimate: Estimate, variance: float, freedom: int) -> Estimate:
    from scipy.special import stdtrit

    mean, reach = estimate.mean, float(stdtrit(freedom, 0.975)) * math.sqrt(variance)
    return Estimate(mean, min(estimate.low, mean - reach), max(estimate.high, mean + reach))


def jackknife(without_each: Sequence[float]) -> float:
    """The variance of a figure, from its values with one seed left out at a time."""
    return (len(without_each) - 1) * float(np.var(without_each))
