"""Are behaviours invented because they usually go with something else in the scene?

A behaviour often accompanies a word if the references have both at least `MIN_TOGETHER` times, in at least `MIN_SHARE`
of those with the word, and `MIN_LIFT` times as often as by chance.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mementos_loader.keywords import KINDS
from mementos_loader.matching import Matcher
from mementos_loader.scores import SequenceResult
from mementos_loader.shuffling import MIN_SEQUENCES, SHUFFLES, Finding, against_shuffles, generator

# A behaviour "often accompanies" a word if the references have them together this many times, in this share of those
# with the word, and this many times as often as chance would have it.
MIN_TOGETHER = 3
MIN_SHARE = 0.25
MIN_LIFT = 1.5
SWAP_ROUNDS = 3
EXAMPLES = 20

Word = tuple[str, str]  # kind and keyword: "water" the object is not "water" the behaviour


@dataclass(frozen=True)
class Companion:
    behavior: str
    word: str
    kind: str  # of `word`
    invented: int  # sequences in which the behaviour was invented beside the word
    share: float  # of the references with the word, those that have the behaviour too


@dataclass(frozen=True)
class Cooccurrence:
    invented: int  # behaviours that fit no word of their reference
    accompanied: Finding  # the share of them that stand beside a word that they often accompany
    companions: tuple[Companion, ...]  # the most frequent cases


def cooccurrence(sequences: Sequence[SequenceResult], matcher: Matcher, side: str) -> Cooccurrence:
    """`side` says among which words to look for companions: the `reference` words or the `predicted` ones."""
    cases = [
        (row, word)
        for row, sequence in enumerate(sequences)
        for word in sequence.behaviors.invented
        if not _is_true(word, sequence, matcher)  # a second synonym lowers precision, but is no invention
    ]
    usual = _usual_companions(sequences)
    scenes = [_words(sequence, side) for sequence in sequences]
    seen = Counter((behavior, word) for row, behavior in cases for word in scenes[row] & usual[behavior].keys())
    ranked = sorted(seen, key=lambda pair: (-seen[pair], -usual[pair[0]][pair[1]], pair))[:EXAMPLES]
    companions = tuple(Companion(b, word[1], word[0], seen[b, word], usual[b][word]) for b, word in ranked)
    involved = len({row for row, _ in cases})
    if involved < MIN_SEQUENCES:
        return Cooccurrence(len(cases), Finding(involved), companions)

    # A behaviour with no usual companion is never accompanied, wherever it is dealt, so it need not be shuffled.
    behaviors = sorted({behavior for _, behavior in cases if usual[behavior]})
    column = {behavior: number for number, behavior in enumerate(behaviors)}
    movable = [(row, column[behavior]) for row, behavior in cases if behavior in column]
    if not movable:
        return Cooccurrence(len(cases), Finding(involved, 0.0, 0.0, 1.0), companions)
    rows, dealt = np.array(movable).T
    beside = np.array([[len(scene & usual[b].keys()) for b in behaviors] for scene in scenes])
    goes_with = np.array([[("behaviors", other) in usual[b] for b in behaviors] for other in behaviors])
    # For each case and each behaviour in its stead. The one that it replaces is then no longer a predicted word.
    accompanied = beside[rows] > goes_with[dealt] * (side == "predicted")
    allowed = np.array([[_could_be_invented(b, sequence, matcher) for b in behaviors] for sequence in sequences])[rows]
    allowed[np.arange(len(rows)), dealt] = True

    def share(deal: np.ndarray) -> float:
        return int(accompanied[np.arange(len(deal)), deal].sum()) / len(cases)

    finding = against_shuffles(involved, share(dealt), map(share, _deals(dealt, allowed)))
    return Cooccurrence(len(cases), finding, companions)


def _is_true(behavior: str, sequence: SequenceResult, matcher: Matcher) -> bool:
    return any(matcher.fits(behavior, word) for word in sequence.behaviors.reference)


def _could_be_invented(behavior: str, sequence: SequenceResult, matcher: Matcher) -> bool:
    return behavior not in sequence.behaviors.predicted and not _is_true(behavior, sequence, matcher)


def _words(sequence: SequenceResult, side: str) -> set[Word]:
    return {(kind, word) for kind in KINDS for word in getattr(sequence.of(kind), side)}


def _usual_companions(sequences: Sequence[SequenceResult]) -> dict[str, dict[Word, float]]:
    """For each behaviour, the words that it often accompanies in the references, and in what share of them."""
    references = [_words(sequence, "reference") for sequence in sequences]
    counts = Counter(word for reference in references for word in reference)
    together = Counter(
        (behavior, word)
        for sequence, reference in zip(sequences, references, strict=True)
        for behavior in sequence.behaviors.reference
        for word in reference - {("behaviors", behavior)}
    )
    usual: dict[str, dict[Word, float]] = defaultdict(dict)
    for (behavior, word), count in together.items():
        share, chance = count / counts[word], counts["behaviors", behavior] / len(references)
        if count >= MIN_TOGETHER and share >= max(MIN_SHARE, MIN_LIFT * chance):
            usual[behavior][word] = share
    return usual


def _deals(dealt: np.ndarray, allowed: np.ndarray) -> Iterator[np.ndarray]:
    """The same invented behaviours dealt out again, by swaps that leave each of them an invention where it lands.

    A plain shuffle would land behaviours in scenes where they are true, beside their companions, and hide the fault.
    """
    random, deal, half = generator(), dealt.copy(), len(dealt) // 2
    for _ in range(SHUFFLES):
        for _ in range(SWAP_ROUNDS):
            first, second = random.permutation(len(deal))[: 2 * half].reshape(2, half)
            possible = allowed[first, deal[second]] & allowed[second, deal[first]]
            first, second = first[possible], second[possible]
            deal[first], deal[second] = deal[second], deal[first]
        yield deal.copy()
