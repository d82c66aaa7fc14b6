"""Intervals for an agent beside its partners, down to one episode each. docs/methods.md gives their coverage."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from vsagents.anchors.scale import PartnerAnchors, Scale
from vsagents.log.records import EpisodeResult
from vsagents.stats import intervals
from vsagents.stats.intervals import Estimate
from vsagents.tasks.episodes import teams


@dataclass(frozen=True)
class Meeting:
    """An agent's episodes beside one partner."""

    anchors: PartnerAnchors
    results: Sequence[EpisodeResult]
    seats: Sequence[int]
    """The agent's, in each episode."""
    bounds: teams.Bounds
    unevenness: float

    @functools.cached_property
    def scale(self) -> Scale:
        """For the seats as they were played, so that no seat's advantage passes for skill."""
        return self.anchors.scale(self.seats)

    def own_return(self) -> Estimate:
        values = [result.mean_return for result in self.results]
        return teams.mean_return(values, self.results, self.scale.spread(self.unevenness), self.bounds)

    def partner_return(self) -> Estimate:
        """The agent's uneven play moves it too, even where random play and the best response leave it alike."""
        values = [result.returns[1 - seat] for result, seat in zip(self.results, self.seats, strict=True)]
        played = [end[seat] for end in (self.anchors.random, self.anchors.reply) for seat in set(self.seats)]
        means = [each.partner_mean for each in played]
        uneven = self.unevenness / 100 * max(max(means) - min(means), abs(self.scale.span))
        usual = math.hypot(max(each.partner_deviation for each in played), uneven)
        return teams.mean_return(values, self.results, usual, self.bounds)

    def score(self) -> Estimate | None:
        """None where the reply does no better than random play."""
        return self.scale.score(self.own_return()) if self.scale.usable else None

    def gain(self, others: Sequence[EpisodeResult]) -> Estimate:
        """The score of another agent's same episodes, less this one's."""
        pairs = list(zip(self.results, others, strict=True))
        return teams.mean_gain(pairs, self.scale, self.scale.spread(self.unevenness), self.bounds)


def worst_of(scores: Sequence[Estimate]) -> Estimate:
    """The least of several scores.

    The least of their lower ends is a lower end for it. But the more scores there are, the likelier it is that one
    came out low by luck, so the upper ends are stretched by Bonferroni's rule.
    """
    from scipy.special import ndtri

    stretch = float(ndtri(1 - 0.025 / len(scores))) / intervals.Z
    return Estimate(
        min(each.mean for each in scores),
        min(each.low for each in scores),
        min(each.mean + stretch * (each.high - each.mean) for each in scores),
    )
