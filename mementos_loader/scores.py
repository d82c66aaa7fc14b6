"""Scores of one sequence, and their means with intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

from mementos_loader.keywords import KINDS
from mementos_loader.matching import Match

MEASURES = ("recall", "precision", "f1", "paper_f1")


@dataclass(frozen=True)
class SequenceResult:
    id: str
    domain: str
    frames: int  # 0 if the single frames are not at hand
    sentences: int  # of the reference
    objects: Match
    behaviors: Match

    @property
    def missing(self) -> bool:
        return not self.objects.answered

    def of(self, kind: str) -> Match:
        return self.objects if kind == "objects" else self.behaviors

    def to_dict(self) -> dict[str, Any]:
        matches = {
            kind: {measure: getattr(self.of(kind), measure) for measure in MEASURES}
            | {name: list(getattr(self.of(kind), name)) for name in ("reference", "predicted", "invented", "missed")}
            for kind in KINDS
        }
        return {"domain": self.domain, "missing": self.missing, "frames": self.frames or None, **matches}


@dataclass(frozen=True)
class Scores:
    """Means over sequences, from 0 to 1.

    In a sequence, two empty lists score 1 and one empty list scores 0. `intervals` has Student's 95% interval for each
    measure, or the exact binomial bound if all sequences score alike. `blind` is the F1 of one constant list, chosen
    greedily from the domain's 40 commonest reference words. It is fitted to these references, so it is high for a
    handful of sequences.
    """

    recall: float
    precision: float
    f1: float
    paper_f1: float
    intervals: dict[str, tuple[float, float] | None]  # 95%, for each of the four; None for a single sequence
    blind: float | None  # the F1 of a constant answer; None if no reference keywords are known


def mean_scores(matches: Sequence[Match], blind: float | None) -> Scores:
    values = {measure: [getattr(match, measure) for match in matches] for measure in MEASURES}
    return Scores(
        **{measure: fmean(values[measure]) for measure in MEASURES},
        intervals={measure: interval(values[measure]) for measure in MEASURES},
        blind=blind,
    )


def interval(values: Sequence[float]) -> tuple[float, float] | None:
    """Student's 95% interval for the mean, kept within 0 and 1."""
    from scipy.special import stdtrit

    if len(values) < 2:
        return None
    if min(values) == max(values):
        # No spread would claim certainty. Up to this share of all sequences may yet differ, and by any amount.
        share = 1 - 0.025 ** (1 / len(values))
        return values[0] * (1 - share), values[0] + (1 - values[0]) * share
    mean, margin = fmean(values), float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / math.sqrt(len(values))
    return max(0.0, mean - margin), min(1.0, mean + margin)
