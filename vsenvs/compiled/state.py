"""One episode on a kernel."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from vsenvs.arrays import Vector
from vsenvs.compiled.jit import direct, handle
from vsenvs.compiled.splitmix import begin, mix
from vsenvs.game import Game, State
from vsenvs.kernel import Kernel


class ArrayState(State[Any]):
    """The state of a game whose rules are our own. A game on an outside engine may keep one beside it for its views."""

    def __init__(self, game: Game[Any]) -> None:
        kernel = game.kernel
        assert kernel is not None
        self._kernel: Kernel[Any] = kernel
        seats = range(len(game.seats))
        self._movers = [tuple(seat for seat in seats if bits >> seat & 1) for bits in range(1 << len(seats))]
        self._size = sum(span.size for span in game.vector_layout)
        self._feature_size = sum(span.size for span in game.feature_layout)
        self._plane_layout = game.plane_layout
        self._choices = len(game.action_names)
        self._moves: list[tuple[int, ...]] = []
        self._counts: list[int] = []
        self._counted: dict[str, int] = {}
        self._hold(kernel.blank.copy(), len(seats))
        self._step = direct(kernel.step, self.record, self._actions, self._rewards)
        self._observe: Any = None

    def _hold(self, states: np.ndarray, seats: int) -> None:
        self.states, self.record, self._handle = states, states[0], handle(states)
        self._actions, self._rewards = np.zeros(seats, np.int64), np.zeros(seats)
        # A memoryview takes and gives numbers several times as fast as an array.
        self._action_slots, self._reward_slots = self._actions.data, self._rewards.data
        self._events, self._mover_bits = self.record["events"], states["movers"].data

    def start_options(self) -> list[str]:
        return self._kernel.start_options

    def reset(self, seed: int, **options: Any) -> None:
        fields: Mapping[str, Any] = self._kernel.arrange(**options)
        for name, value in fields.items():
            self.states[name] = value
        self._moves = []
        begin(self.record, np.uint64(seed), bool(fields))
        self._kernel.reset(self.record)

    def to_move(self) -> tuple[int, ...]:
        return self._movers[self._mover_bits[0]]

    def legal(self, seat: int) -> Sequence[int] | None:
        if self._kernel.legal is None:
            return None
        mask = np.zeros(self._choices, np.int8)
        self._kernel.legal(self.record, seat, mask)
        return np.flatnonzero(mask).tolist()

    def step(self, actions: Sequence[int]) -> Sequence[float]:
        for seat, action in enumerate(actions):
            self._action_slots[seat], self._reward_slots[seat] = action, 0.0  # type: ignore[call-overload]
        self._step(self._handle, self._actions, self._rewards)
        self._moves.append(tuple(actions))
        return self._rewards.tolist()

    def out_of_time(self) -> bool:
        return self.record.timed_out

    def view(self, seat: int | None) -> Any:
        return self._kernel.view(self.record, seat, self._moves)

    def vector(self, seat: int) -> Vector:
        vector = np.zeros(self._size, np.float32)
        if self._observe is None:
            self._observe = direct(self._kernel.observe, self.record, seat, vector)
        self._observe(self._handle, seat, vector)
        return vector

    def planes(self, seat: int) -> Vector:
        assert self._plane_layout and self._kernel.planes
        planes = np.zeros(self._plane_layout.shape, np.float32)
        self._kernel.planes(self.record, seat, planes.ravel())
        return planes

    def features(self, seat: int) -> Vector:
        features = np.zeros(self._feature_size, np.float32)
        (self._kernel.features or self._kernel.observe)(self.record, seat, features)
        return features

    def seat_events(self, seat: int) -> dict[str, int]:
        if (share := self._kernel.seat_event) is None:
            return self.events()
        return {name: int(share(self.record, seat, event)) for event, name in enumerate(self._kernel.event_names)}

    def events(self) -> dict[str, int]:
        counts = self._events.tolist()
        if counts != self._counts:  # copying a dict is several times as fast as making one
            self._counts, self._counted = counts, dict(zip(self._kernel.event_names, counts, strict=True))
        return self._counted.copy()

    def clone(self) -> Self:
        twin = copy.copy(self)
        twin._hold(self.states.copy(), len(self._actions))
        twin._moves = self._moves.copy()
        return twin

    def reseed(self, seed: int) -> None:
        self.record.rng = mix(np.uint64(seed))
