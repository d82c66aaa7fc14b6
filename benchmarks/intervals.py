"""How often a score's interval holds the truth, and how wide it is, for real agents of mixed skill.

Each agent plays a pool of episodes, whose mean is taken as its truth. Runs are then drawn from that pool.
"""

from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from benchmarks.table import Row
from vsagents.anchors import store
from vsagents.anchors.traits import returns_of, slipping
from vsagents.episodes.setting import Setting
from vsagents.stats.intervals import Estimate
from vsagents.tasks.episodes import teams
from vsenvs import seeds

RUNS, SIZES, LEAST_COVERAGE = 1000, (4, 10), 0.93
POOL = 1000
AGENTS = [("random", 0.0)] + [(name, rate) for name in ("heuristic", "learned") for rate in (0, 0.01, 0.05, 0.2, 0.5)]
"""A baseline, and its share of random moves. No rate but 0 is one that the usual spread was measured at."""
SLOW = {"breakthrough": (24, [("heuristic", 0.2), ("heuristic", 0.5), ("learned", 0.05), ("learned", 0.5)])}
"""Where the opponent searches for long: a smaller pool, and fewer agents."""


def _runs(pool: np.ndarray, size: int, rng: np.random.Generator) -> list[list[Any]]:
    """The lineups take turns, as in the protocol."""
    strata = np.arange(size) % len(pool)
    drawn = pool[strata, rng.integers(pool.shape[1], size=(RUNS, size))]
    return [
        [SimpleNamespace(mean_return=each, stratum=at) for each, at in zip(run, strata, strict=True)] for run in drawn
    ]


def _covered(estimates: Sequence[Estimate], truth: float) -> float:
    return float(np.mean([each.low - 1e-9 <= truth <= each.high + 1e-9 for each in estimates]))


def rows(games: Sequence[str]) -> Iterator[Row]:
    for game in games:
        setting, (count, agents) = Setting.of(game), SLOW.get(game, (POOL, AGENTS))
        scale, bounds = store.anchors_for(setting), setting.game.protocol.bounds
        usual, limits = scale.spread(store.unevenness_of(setting)), teams.limits(bounds, store.best_return(setting))
        pools = [returns_of(setting, slipping(*agent), count, "coverage") for agent in agents]
        for size in sorted({min(setting.game.protocol.quick_episodes, *SIZES), *SIZES}):
            rng = seeds.stream("coverage", game, size)
            runs, own, paired, widths = [_runs(pool, size, rng) for pool in pools], [], [], []
            for place, pool in enumerate(pools):
                found = [
                    teams.mean_return([each.mean_return for each in run], run, usual, bounds).within(*limits)
                    for run in runs[place]
                ]
                # By luck, a pool's mean can pass what any policy can expect.
                own.append(_covered(found, min(pool.mean(), limits[1])))
                widths.append(np.mean([100 * (each.high - each.low) / scale.span for each in found]))
                pairs = (list(zip(*both, strict=True)) for both in zip(runs[place - 1], runs[place], strict=True))
                gain = 100 * (pool.mean() - pools[place - 1].mean()) / scale.span
                paired.append(_covered([teams.mean_gain(each, scale, usual, bounds) for each in pairs], gain))
            yield Row(
                f"{game}: {len(agents)} agents, {size} episodes",
                f"covers {np.mean(own):.1%}, at worst {min(own):.1%}, and is {np.mean(widths):.0f} wide",
                f"a difference: at worst {min(paired):.1%}",
                target=f"covers ≥ {LEAST_COVERAGE:.0%}",
                met=min(*own, *paired) >= LEAST_COVERAGE,
            )
