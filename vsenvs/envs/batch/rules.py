"""A kernel's rules, run over arrays of states that the caller owns."""

from typing import Any

import numpy as np

from vsenvs import seeds as seeding
from vsenvs.compiled import Kernel, loops
from vsenvs.compiled.jit import direct, specialised
from vsenvs.envs.batch.engine import Numbers
from vsenvs.envs.batch.threads import Threads
from vsenvs.game import Game

FEWEST_FOR_A_THREAD = 1024
"""Waking a thread takes as long as stepping about this many copies."""


class BatchRules:
    """A `job` is what the loop of that name in `compiled.loops` takes. A loop's jobs must all have the same types."""

    def __init__(self, game: Game[Any], threads: Threads) -> None:
        kernel = game.kernel
        assert kernel is not None
        self.kernel: Kernel[Any] = kernel
        self.seats, self.choices = len(game.seats), len(game.action_names)
        self._threads = threads
        self._loops: dict[tuple[Any, ...], Any] = {}
        features = kernel.features or kernel.observe
        self._writers = {"observation": kernel.observe, "features": features, "planes": kernel.planes, None: None}

    def run(self, loop: Any, count: int, job: Any, fewest: int = FEWEST_FOR_A_THREAD, **rules: Any) -> None:
        key = loop, *rules.values()
        if key not in self._loops:
            self._loops[key] = direct(specialised(loop, self.seats, **rules), 0, 0, job)
        self._threads.run(self._loops[key], count, job, fewest)

    def reset_copies(self, *job: Any) -> None:
        self.run(loops.reset_copies, len(job[1]), job, reset=self.kernel.reset)

    def step_copies(self, *job: Any) -> None:
        self.run(loops.step_copies, len(job[1]), job, step=self.kernel.step)

    def observe_slots(self, part: str | None, *job: Any) -> None:
        """The vectors get this part of an observation, if any."""
        rules = {"observe": self._writers[part], "legal": self.kernel.legal, "seat_event": self.kernel.seat_event}
        self.run(loops.observe_slots, len(job[1]), job, FEWEST_FOR_A_THREAD, CHOICES=self.choices, **rules)

    def pick(self, states: np.ndarray, slots: Numbers, generators: np.ndarray) -> Numbers:
        """A legal action at random for each of these slots, each with its generator."""
        actions = np.empty(len(slots), np.int64)
        job = states, slots, generators, self.choices, actions
        self.run(loops.pick_slots, len(slots), job, legal=self.kernel.legal)
        return actions

    def replace(self, states: np.ndarray, slots: Numbers, generators: np.ndarray) -> Numbers:
        """As `Engine.replace`. `generators` has one for every slot, with an increment of 0 as its episode begins."""
        fresh = slots[generators["increment_low"][slots] == 0]
        seats = zip(states["seed"][fresh // self.seats].tolist(), (fresh % self.seats).tolist(), strict=True)
        seeds = np.array([seeding.derive(seed, "replacement", seat) for seed, seat in seats], np.uint64)
        self.run(loops.seed_generators, len(fresh), (generators, fresh, seeds))
        drawing = generators.take(slots)
        actions = self.pick(states, slots, drawing)
        generators.put(slots, drawing)
        return actions
