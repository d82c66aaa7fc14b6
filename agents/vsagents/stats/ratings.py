"""Bradley-Terry ratings with 95% intervals, on the Elo scale. docs/methods.md gives the method and its coverage."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import NamedTuple

import numpy as np

from vsagents.stats.intervals import Z

ELO = 400 / math.log(10)
"""Points of rating for one unit of log-odds."""
_HELD = 1e4
"""How many imagined games hold the fixed players in their places, for each real one."""
_IMAGINED = 4
"""Games at the ends of the sample, which keep a few alike results from passing for a sure thing."""
_TRACE = 0.02
_FARTHEST = 16.0
"""In log-odds: an interval that reaches farther counts as open."""


class Bout(NamedTuple):
    """One episode, between two players that go by their numbers."""

    first: int
    second: int
    share: float
    """Of the first seat: 1 for a win, 0.5 for a draw and 0 for a loss."""


@dataclass(frozen=True)
class Rating:
    rating: float
    rating_low: float | None
    """None where the games set no limit, as for a player that lost them all."""
    rating_high: float | None

    @classmethod
    def of(cls, values: Iterable[float | None]) -> "Rating":
        """From the rating and its two ends."""
        rating, low, high = (None if value is None else round(float(value), 1) + 0.0 for value in values)
        assert rating is not None
        return cls(rating, low, high)

    def shifted(self, by: float) -> "Rating":
        return Rating.of(None if value is None else value + by for value in astuple(self))


def is_rated(family: str, seats: Sequence[str]) -> bool:
    return family == "competitive" and len(seats) == 2


def share_of(returns: Sequence[float], limits: tuple[float, float]) -> float:
    """The first seat's share of a win.

    It grows in step with the margin, so that a big pot counts for more than a small one. Where the returns have no
    limits, the higher one wins.
    """
    margin, widest = returns[0] - returns[1], limits[1] - limits[0]
    lead = margin / widest if 0 < widest < math.inf else np.sign(margin)
    return float(np.clip(0.5 + lead / 2, 0, 1))


def groups(bouts: Iterable[Bout], linked: Iterable[int] = ()) -> list[set[int]]:
    """The sets of players that games connect. Those in `linked` are connected without any."""
    found: list[set[int]] = []
    for players in [set(linked), *map(set, {(bout.first, bout.second) for bout in bouts})]:
        joined = players.union(*(group for group in found if group & players))
        found = [group for group in found if not group & players] + [joined] * bool(joined)
    return found


def rate(bouts: Sequence[Bout], fixed: Mapping[int, float]) -> dict[int, Rating]:
    """The ratings of all players but the `fixed` ones, whose ratings are given. The games must connect them all.

    If none is fixed, the ratings have a mean of 0, and each interval takes the others' ratings as they stand.
    """
    players, seated = np.unique([bout[:2] for bout in bouts], return_inverse=True)
    (first, second), shares = seated.reshape(-1, 2).T, np.array([bout.share for bout in bouts])
    won = np.zeros((len(players), len(players)))
    np.add.at(won, (first, second), shares)
    np.add.at(won, (second, first), 1 - shares)
    held = {place: fixed[player] / ELO for place, player in enumerate(players) if player in fixed}
    estimates = _fit(won + _imagined_draws(won), held, np.zeros(len(players)))
    # A whole imagined draw would narrow the intervals. A trace of it only keeps their fits finite.
    wins = won + _TRACE * _imagined_draws(won)
    drop = Z**2 / 2 * _dispersion(shares, 1 / (1 + np.exp(estimates[second] - estimates[first])))
    ratings = {}
    for place in sorted(set(range(len(players))) - held.keys()):
        others = held or {other: value for other, value in enumerate(estimates) if other != place}
        peak = _fit(wins, others, estimates)
        low, high = (
            _interval_end(wins, others, peak, place, side, drop) if _leads_to(edges, place, others) else None
            for side, edges in ((-1, won), (1, won.T))
        )
        in_elo = (None if value is None else ELO * value for value in (estimates[place], low, high))
        ratings[int(players[place])] = Rating.of(in_elo)
    return ratings


def _imagined_draws(won: np.ndarray) -> np.ndarray:
    """At most one for each player, spread over its opponents, so that a perfect record has a finite rating."""
    met = won + won.T > 0
    opponents = met.sum(axis=1)
    return 0.5 * met / np.maximum.outer(opponents, opponents)


def _fit(wins: np.ndarray, held: Mapping[int, float], start: np.ndarray) -> np.ndarray:
    """The likeliest log-odds.

    choix cannot fix a player, so many imagined games keep those in `held` as far apart as they are. Its own prior is
    not used, as that draws together even players that never met.
    """
    places, values = list(held), np.array(list(held.values()))
    fitted = start.copy()
    fitted[places] = values
    if len(held) == len(wins):
        return fitted
    import choix

    wins = wins.copy()
    wins[np.ix_(places, places)] = _HELD * wins.sum() * (1 + np.exp(values[:, None] - values))
    np.fill_diagonal(wins, 0)
    fitted = choix.ilsr_pairwise_dense(wins, initial_params=fitted, max_iter=10_000, tol=1e-5)
    fitted += np.mean(values - fitted[places]) if held else 0
    fitted[places] = values
    return fitted


def _dispersion(shares: np.ndarray, expected: np.ndarray) -> float:
    """How much less the shares vary than wins and losses would. The edge of the first seat is no luck."""
    misses = shares - expected
    spread = float(np.ptp(shares)) or 1.0
    seen = np.square(misses - misses.mean()).sum() + _IMAGINED * (spread / 2) ** 2
    return seen / (seen + (shares * (1 - shares)).sum())


def _leads_to(edges: np.ndarray, place: int, goals: Iterable[int]) -> bool:
    """Whether a chain of wins, or of losses, leads from a player to one of `goals`. Without one it has no limit."""
    reached = np.arange(len(edges)) == place
    for _ in edges:
        reached |= edges[reached].any(axis=0)
    return bool(reached[list(goals)].any())


def _interval_end(
    wins: np.ndarray, held: Mapping[int, float], best: np.ndarray, place: int, side: int, drop: float
) -> float | None:
    """Where the log-likelihood has fallen by `drop`, as one player moves and those that are not held follow."""
    from scipy.optimize import brentq

    def likelihood(values: np.ndarray) -> float:
        return -float((wins * np.logaddexp(0, values - values[:, None])).sum())

    def room(distance: float) -> float:
        moved = _fit(wins, {**held, place: best[place] + side * distance}, best)
        return math.sqrt(drop) - math.sqrt(max(0, likelihood(best) - likelihood(moved)))

    near, far = 0.0, 1.0
    while room(far) > 0:
        if far >= _FARTHEST:
            return None
        near, far = far, 2 * far
    return best[place] + side * brentq(room, near, far, xtol=1e-4)
