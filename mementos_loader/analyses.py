"""The paper's three causes of failure, each tested against a shuffled control within one domain.

Some references are easier to match than others, and some words are more often true. No test may take that for a fault,
or a model that never looks would have them all.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from mementos_loader.cooccurrence import Cooccurrence, cooccurrence
from mementos_loader.keywords import KINDS
from mementos_loader.matching import Match, Matcher
from mementos_loader.scores import SequenceResult, interval
from mementos_loader.shuffling import MIN_SEQUENCES, SHUFFLES, Finding, against_shuffles, correlation, generator

LENGTH_BANDS = 5
POSITION_BANDS = 3
OTHERS = 12
"""How many other sequences' predictions are scored against a reference, to see how easy it is."""

Chance = Mapping[str, Mapping[str, Sequence[Match]]]
"""By kind and id: a sequence's reference, matched with the predictions for other sequences."""


@dataclass(frozen=True)
class Correlation:
    """Between object and behaviour errors, over sequences.

    `invented`, `missed` and `f1` are partial correlations of precision, recall and F1. They leave out what is explained
    by the scores that 12 other sequences' predictions get on the same reference.
    """

    invented: Finding  # the two precisions
    missed: Finding  # the two recalls
    f1: Finding


@dataclass(frozen=True)
class LengthBand:
    shortest: int
    longest: int
    sequences: int
    f1: float
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class Snowball:
    """Of objects, or of behaviours.

    `length` is a partial correlation, as in `Correlation`. The test of `position` asks whether the same word is more
    often false when it comes late, so it cannot see late words that are never true.
    """

    length_unit: str  # "frames", or "reference sentences" where the frames are not at hand
    length: Finding  # the correlation of F1 with length; the fault makes it negative
    by_length: tuple[LengthBand, ...]
    position: Finding  # the mean place of invented words, from 0 (first) to 1 (last); the fault raises it
    by_position: tuple[float | None, ...]  # the share invented among the words of each third of a description


@dataclass(frozen=True)
class Analyses:
    correlation: Correlation
    cooccurrence: dict[str, Cooccurrence]  # with companions among the "reference" words, and the "predicted" ones
    snowball: dict[str, Snowball]  # by "objects" and "behaviors"

    @property
    def findings(self) -> dict[str, Finding]:
        """Every test, under a name for a table."""
        findings = {
            "invented objects go with invented behaviours": self.correlation.invented,
            "missed objects go with missed behaviours": self.correlation.missed,
            "object F1 goes with behaviour F1": self.correlation.f1,
            "invented behaviours usually go with what is in the scene": self.cooccurrence["reference"].accompanied,
            "invented behaviours usually go with the model's other words": self.cooccurrence["predicted"].accompanied,
        }
        for kind, noun in zip(KINDS, ("object", "behaviour"), strict=True):
            snowball = self.snowball[kind]
            findings[f"{noun} F1 falls with more {snowball.length_unit}"] = snowball.length
            findings[f"invented {noun}s come late in the description"] = snowball.position
        return findings


def analyse(sequences: Sequence[SequenceResult], matchers: Mapping[str, Matcher]) -> Analyses:
    # A missing prediction scores 0 on both kinds, which would pass for a correlation.
    answered = sorted((sequence for sequence in sequences if not sequence.missing), key=lambda sequence: sequence.id)
    chance = {kind: _with_others(answered, matchers[kind]) for kind in KINDS}
    return Analyses(
        Correlation(
            invented=_correlation(answered, chance, "precision", "predicted"),
            missed=_correlation(answered, chance, "recall", "reference"),
            f1=_correlation(answered, chance, "f1", "reference"),
        ),
        {side: cooccurrence(answered, matchers["behaviors"], side) for side in ("reference", "predicted")},
        {kind: _snowball(answered, chance, kind) for kind in KINDS},
    )


def _with_others(sequences: Sequence[SequenceResult], matcher: Matcher) -> dict[str, list[Match]]:
    matches, count = [sequence.of(matcher.kind) for sequence in sequences], len(sequences)
    random, found = generator(), {}
    for row, sequence in enumerate(sequences):
        others = (row + 1 + random.permutation(count - 1)[:OTHERS]) % count
        found[sequence.id] = [matcher.match(matches[row].reference, matches[other].predicted) for other in others]
    return found


def _ease(sequences: Sequence[SequenceResult], chance: Chance, kind: str, measure: str) -> list[float]:
    """For each sequence, what the predictions for others score on it. A lone sequence has no others."""
    return [fmean([getattr(match, measure) for match in chance[kind][each.id]] or [0]) for each in sequences]


def _correlation(sequences: Sequence[SequenceResult], chance: Chance, measure: str, needs: str) -> Finding:
    defined = [sequence for sequence in sequences if all(getattr(sequence.of(kind), needs) for kind in KINDS)]
    objects, behaviors = ([getattr(sequence.of(kind), measure) for sequence in defined] for kind in KINDS)
    return correlation(objects, behaviors, [_ease(defined, chance, kind, measure) for kind in KINDS])


def _snowball(sequences: Sequence[SequenceResult], chance: Chance, kind: str) -> Snowball:
    framed = [sequence for sequence in sequences if sequence.frames]
    by_frames = 2 * len(framed) > len(sequences)
    measured = framed if by_frames else sequences
    lengths = [sequence.frames if by_frames else sequence.sentences for sequence in measured]
    scores = [sequence.of(kind).f1 for sequence in measured]
    return Snowball(
        "frames" if by_frames else "reference sentences",
        correlation(lengths, scores, [_ease(measured, chance, kind, "f1")], direction=-1),
        _length_bands(lengths, scores),
        *_position([sequence.of(kind) for sequence in sequences]),
    )


def _length_bands(lengths: list[int], scores: list[float]) -> tuple[LengthBand, ...]:
    """A band for each length if there are few, else bands of about as many sequences each."""
    limits = sorted(set(lengths))
    if len(limits) > LENGTH_BANDS:
        limits = sorted(set(np.quantile(lengths, np.linspace(0, 1, LENGTH_BANDS + 1)[1:], method="lower").tolist()))
    bands = []
    for above, limit in zip([-1, *limits], limits, strict=False):
        inside = [index for index, length in enumerate(lengths) if above < length <= limit]
        f1 = [scores[index] for index in inside]
        bands.append(LengthBand(min(lengths[index] for index in inside), limit, len(inside), fmean(f1), interval(f1)))
    return tuple(bands)


def _position(matches: Sequence[Match]) -> tuple[Finding, tuple[float | None, ...]]:
    """Where the invented words stand. The control shuffles among the uses of each word which of them were invented.

    So it asks whether the same word is more often false when it comes late, and not whether rare words come late.
    """
    several = [match for match in matches if len(match.predicted) > 1]
    uses = defaultdict(list)
    for match in several:
        invented = set(match.invented)
        for number, word in enumerate(match.predicted):
            uses[word].append(((number + 0.5) / len(match.predicted), word in invented))
    if not uses:
        return Finding(0), (None,) * POSITION_BANDS
    by_word = [(each[:, 0], each[:, 1] > 0) for each in map(np.array, uses.values())]
    places, errors = map(np.concatenate, zip(*by_word, strict=True))
    band = (places * POSITION_BANDS).astype(int)
    shares = tuple(float(errors[band == b].mean()) if b in band else None for b in range(POSITION_BANDS))

    # A word that is always right, always wrong or always in one place says nothing about position.
    telling = [(place, wrong) for place, wrong in by_word if 0 < wrong.sum() < len(wrong) and np.ptp(place)]
    mistaken = sum(bool(match.invented) for match in several)
    if mistaken < MIN_SEQUENCES or not telling:
        return Finding(mistaken), shares
    random, shifts = generator(), np.zeros(SHUFFLES)
    for place, wrong in telling:
        shifts += random.permuted(np.tile(place, (SHUFFLES, 1)), axis=1)[:, wrong].sum(axis=1) - place[wrong].sum()
    observed = float(places[errors].mean())
    return against_shuffles(mistaken, observed, observed + shifts / errors.sum()), shares
