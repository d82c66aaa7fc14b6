"""What every adapter of one game has: its options, seats, global state and rendering."""

import copy
import math
import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from gymnasium import spaces

from vsenvs import names, seeds
from vsenvs.arrays import Vector
from vsenvs.envs.window import Window
from vsenvs.episode import Episode
from vsenvs.game import Game
from vsenvs.observations import Observer, vector_space
from vsenvs.registry import Entry
from vsenvs.seat import Seat

METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "ansi", "human"], "render_fps": 4}
OPTIONS = ("obs", "image_size", "render_mode", "on_illegal", "theme", "split")
MOST_CYCLES = 2**62
MANY_REPLACED = 100


def create_game(entry: Entry, options: dict[str, Any], others: Sequence[str] = OPTIONS) -> Game[Any]:
    """The game with these options. A misspelt one is held against the adapter's `others` too."""
    if clash := next((name for name in entry.option_names() if name in others and name != "split"), None):
        raise ValueError(f"The option {clash!r} of {entry.name} has the name of an environment's argument. Rename it.")
    for option in options:
        names.check(f"option of {entry.name}:", option, [*entry.option_names(), *others])
    return entry.create(**options)


def take_look(entry: Entry, options: dict[str, Any]) -> dict[str, Any]:
    """Take `theme` and `split` out of the options. A game's own `split`, as for generated levels, serves both."""
    look: dict[str, Any] = {name: options.pop(name) for name in ("theme", "split") if name in options}
    if "split" in look and "split" in entry.option_names():
        options["split"] = look["split"]
    return look


class Replacements:
    """Tells a learner that ignores the masks, once, how many of its moves are being replaced."""

    def __init__(self, warns: bool) -> None:
        self._warns, self._moves, self._replaced = warns, 0, 0

    def add(self, moves: int, replaced: int) -> None:
        self._moves, self._replaced = self._moves + moves, self._replaced + replaced
        if self._warns and self._replaced >= MANY_REPLACED:
            self._warns = False
            warnings.warn(
                f"{self._replaced:,} of your {self._moves:,} moves so far ({self._replaced / self._moves:.1%}) were "
                "illegal, and random ones were played instead. Choose among the actions of info['action_mask'], as "
                "MaskablePPO does. To go on without this warning, pass on_illegal='random'.",
                stacklevel=2,
            )


class GameEnv:
    def __init__(
        self,
        entry: Entry,
        obs: str = "all",
        image_size: Sequence[int] | None = None,
        render_mode: str | None = None,
        on_illegal: str = "raise",
        **options: Any,
    ) -> None:
        names.check("render_mode", render_mode, (None, *METADATA["render_modes"]))
        cycles = options.pop("max_cycles", None)  # `pettingzoo.make` passes this one on.
        look = take_look(entry, options)
        game = self._game = create_game(entry, options, (*OPTIONS, "max_cycles"))
        most_cycles = math.inf if cycles is None else names.whole_number("max_cycles", cycles, MOST_CYCLES)
        self._episode = Episode(game, on_illegal, most_cycles * self._steps_in_a_cycle())
        self._observer = Observer(game, obs, image_size, **look)
        self._window = Window(game.title, METADATA["render_fps"])
        self.metadata = {**METADATA, "name": entry.id, "is_parallelizable": not game.turn_based}
        self.render_mode = render_mode
        self.action_names = game.action_names
        self.state_space = vector_space(game, copies=len(game.seats))

    def _steps_in_a_cycle(self) -> int:
        return 1

    @property
    def game(self) -> Game[Any]:
        """The `vsenvs.Game`, which has the options and the layouts of the observations."""
        return self._game

    def seat(self, name: str) -> Seat:
        """The `vsenvs.Seat` of this name, which is what a policy factory takes."""
        return Seat(self._episode, self._observer, self._episode.index(name))

    def state(self) -> Vector:
        """All seats' vectors end to end, for a centralised critic."""
        state = self._episode.state
        return np.concatenate([state.vector(seat) for seat in range(len(self._episode.seats))])

    @property
    def unwrapped(self) -> Self:
        return self

    def clone(self, seed: int | None = None, knowing: str | None = None) -> Self:
        """A copy of the environment for planning, in a time that does not grow with the episode.

        A plain copy has the same hidden cards and the same future chance, so a search on it cheats. For a fair search:

            branch = env.unwrapped.clone(seed=7, knowing="player_0")

        Args:
            seed: Draws anew all chance to come, such as the order of the deck.
            knowing: The seat whose knowledge is kept. All that it has not seen is drawn anew too, with the odds that
                the rules give it. Without `seed`, the draw is a fresh one.
        """
        seat = None if knowing is None else self._episode.index(knowing)
        twin = copy.deepcopy(self)
        if seed is not None or knowing is not None:
            twin._redraw(seeds.choose(seed, None), seat)
        return twin

    def _redraw(self, seed: int, seat: int | None) -> None:
        self._episode.redraw(seed, seat)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        memo.update({id(each): each for each in (self._game, self._observer, self.action_names)})
        _share_bounds(vars(self), memo)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def render(self) -> Any:
        """The spectator's picture or text."""
        if self.render_mode is None:
            raise ValueError("There is nothing to render. Make the environment with render_mode='rgb_array'.")
        view = self._episode.state.view(None)
        if self.render_mode == "ansi":
            return self._game.text(view)
        picture = self._observer.picture(view, self._episode.seed)
        return self._window.show(picture) if self.render_mode == "human" else picture

    def close(self) -> None:
        """Close the window, if one was opened."""
        self._window.close()

    def _changed(self) -> None:
        if self.render_mode == "human":
            self.render()


def _share_bounds(held: Any, memo: dict[int, Any]) -> None:
    """Have a copy of a space get its own generator and share the rest: the bounds of a picture take megabytes."""
    if isinstance(held, dict | spaces.Dict):
        for each in held.values():
            _share_bounds(each, memo)
    elif isinstance(held, spaces.Space):
        memo.update({id(each): each for each in vars(held).values() if not isinstance(each, np.random.Generator)})


class MultiSeatEnv(GameEnv):
    """The spaces that both PettingZoo APIs have."""

    def __init__(self, entry: Entry, **options: Any) -> None:
        super().__init__(entry, **options)
        seats = self._episode.seats
        self.possible_agents = list(seats)
        self.agents: list[str] = []
        self.observation_spaces = {seat: self._observer.space() for seat in seats}
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            seat: spaces.Discrete(len(self.action_names)) for seat in seats
        }

    @property
    def np_random(self) -> np.random.Generator:
        """For wrappers that draw from it, such as SuperSuit's frame skip. The game never does."""
        return self._episode.stream("wrappers", 0)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """The space of this seat's observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """The space of this seat's actions, legal or not."""
        return self.action_spaces[agent]
