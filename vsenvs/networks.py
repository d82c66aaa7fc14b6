"""Saved networks, format 1: reading, writing and running them in numpy. docs/formats.md describes the file."""

import dataclasses
import functools
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import safetensors.numpy
from pydantic import BaseModel, ConfigDict, ValidationError

from vsenvs import seeds
from vsenvs.cache import file_digest
from vsenvs.game import Game
from vsenvs.kernel import Kernel

FORMAT = 1
PREFIX, SUFFIX = "net:", ".safetensors"
EARLY, PROGRESS = "early", "progress"
"""A training's folders of early checkpoints, and of each seed that it has begun."""
MOST_BYTES = 2**28
MOST_SEEDS = 256
_MOST_LAYERS, _LARGEST_INPUT = 8, 2.0**48

Layers: TypeAlias = Sequence[tuple[np.ndarray, np.ndarray]]
"""For each layer its weights, inputs x outputs, and its biases."""


class About(BaseModel):
    """What a file says of its network."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    format: int = FORMAT
    game: str
    """The game's id, such as "NAME-v0"."""
    title: str
    options: dict[str, Any]
    obs: str = "features"
    actions: list[str]
    seed: int
    steps: int
    met: list[str] = []
    """The baselines that it was trained beside, or has imitated."""


@dataclass(frozen=True, eq=False)
class Network:
    """Layers with ReLU between them. The last gives a logit for each action, and then the critic's value."""

    name: str
    about: About
    layers: Layers
    digest: str = ""
    """Of its file."""
    deterministic: bool = False
    strict: bool = True
    """Whether it refuses other options than those that it was trained with."""

    def __repr__(self) -> str:
        return self.name

    @functools.cached_property
    def _precise(self) -> Layers:
        return [(weights.astype(np.float64), biases.astype(np.float64)) for weights, biases in self.layers]

    def outputs(self, observations: np.ndarray, precise: bool = True) -> np.ndarray:
        """For each row a logit for each action, and then the critic's value."""
        *hidden, (weights, biases) = self._precise if precise else self.layers
        for inner, offsets in hidden:
            observations = observations @ inner
            observations += offsets
            np.maximum(observations, 0, out=observations)
        outputs = observations @ weights
        outputs += biases
        return outputs

    def choose(self, observations: np.ndarray, masks: np.ndarray, lots: np.ndarray, precise: bool = True) -> np.ndarray:
        """A legal action for each row, drawn by that row's lot, a number from 0 up to 1.

        Without `precise` it is twice as fast, but about one move in a million then depends on the processor.
        """
        outputs = self.outputs(observations, precise)
        if self.deterministic:
            return np.where(masks, outputs[:, :-1], -np.inf).argmax(axis=1)
        # The legal actions of all rows in one line, since numpy is slow along short rows, and most may be illegal.
        legal = np.flatnonzero(masks.astype(np.bool_))
        rows = legal // masks.shape[1]
        edges = legal.searchsorted(np.arange(0, masks.size + 1, masks.shape[1]))
        logits, first, end = outputs.take(legal + rows), edges[:-1], edges[1:]
        totals = np.zeros(len(legal) + 1)
        np.exp(logits - np.maximum.reduceat(logits, first)[rows]).cumsum(dtype=np.float64, out=totals[1:])
        places = totals.searchsorted(totals[first] + lots * (totals[end] - totals[first]), "right")
        return legal[np.minimum(places, end) - 1] % masks.shape[1]

    def move(self, observation: np.ndarray, mask: np.ndarray, rng: np.random.Generator) -> int:
        return int(self.choose(observation[None], mask[None], rng.random(1))[0])

    def check_fits(self, game: Game[Any]) -> None:
        about, inputs = self.about, sum(span.size for span in game.feature_layout)
        if about.title != game.title:
            raise ValueError(f"{self.name} was trained on {about.title}, so it cannot play {game.title}.")
        now = json.loads(json.dumps(game.options, default=str))
        other = [key for key in about.options if key not in game.free_options and about.options[key] != now.get(key)]
        trained, asked = (" ".join(f"{key}={each.get(key)}" for key in other) for each in (about.options, now))
        if about.actions != list(game.action_names) or len(self.layers[0][0]) != inputs:
            why = f"It was trained with {trained}, not {asked}." if other else "The game has changed since."
            raise ValueError(f"{self.name} does not fit the actions and observations of {game.title}. {why}")
        if other and self.strict:
            raise ValueError(
                f"{self.name} was trained with {trained}, not {asked}. To let it play anyway, add ,strict=false."
            )


class Inputs(NamedTuple):
    """How an observation is brought to a usual size: less `offset`, and then times `scale`."""

    offset: np.ndarray
    scale: np.ndarray

    def folded(self, layers: Layers) -> Layers:
        """From layers that take such inputs to the same network for plain observations."""
        (weights, biases), *others = layers
        weights = weights * self.scale[:, None]
        return [(weights, biases - self.offset @ weights), *others]

    def unfolded(self, layers: Layers) -> Layers:
        return Inputs(-self.offset * self.scale, 1 / self.scale).folded(layers)


def as_file(about: About, layers: Layers, inputs: Inputs) -> bytes:
    """`inputs` are kept apart, since float16 has too few digits for the folded weights."""
    arrays = {
        f"{place}.{name}": np.ascontiguousarray(array, np.float16)
        for place, layer in enumerate(layers)
        for name, array in zip(("weight", "bias"), layer, strict=True)
    }
    return safetensors.numpy.save(arrays | inputs._asdict(), {"vsenvs": about.model_dump_json()})


def load_networks(given: str | Path, early: bool = False, **options: Any) -> tuple[Network, ...]:
    """The network in a file, or those of all seeds in a training's folder. `options` are fields of `Network`."""
    path = Path(given).expanduser()
    if not str(given).strip() or not path.exists():
        raise ValueError(f"There is no network at {given}. {PREFIX} takes the folder of vsenvs train, or a file in it.")
    if early and not path.is_dir():
        raise ValueError(f"early=true takes a training's folder, and {given} is a file.")
    files = [path] if path.is_file() else _in_order(path)
    if not files:
        raise ValueError(f"{given} holds no finished network. If its training was cut short, give that command again.")
    if len(files) > MOST_SEEDS:
        raise ValueError(f"{given} holds {len(files):,} networks, and the limit is {MOST_SEEDS}.")
    more = _in_order(path / EARLY) if early else []
    networks = [_read(f"{PREFIX}{Path(given, file.relative_to(path))}", file, *_version(file)) for file in files + more]
    first: dict[bytes, Network] = {}
    for network in networks[: len(files)]:
        weights = b"".join(each.tobytes() for layer in network.layers for each in layer)
        if (twin := first.setdefault(weights, network)) is not network:
            raise ValueError(f"{network.name} is a copy of {twin.name}, and would count as another seed.")
    return tuple(dataclasses.replace(network, **options) if options else network for network in networks)


def named_networks(spec: str) -> tuple[Network, ...]:
    """Those of "net:PATH"; none for any other text."""
    if not spec.lower().startswith(PREFIX):
        return ()
    if "=" in spec.partition(",")[2]:
        raise ValueError(f"{spec!r} has options, which only vsagents reads. Use vsagents.batch_policy or make.")
    return load_networks(spec[len(PREFIX) :].strip())


def drawn(networks: Sequence[Network], seed: int | None) -> Network:
    """Of a training's seeds, the one that plays an episode, in whatever seat."""
    return networks[seeds.derive(seed, "network") % len(networks) if len(networks) > 1 else 0]


def _in_order(folder: Path) -> list[Path]:
    files = (file for file in folder.glob(f"[!.]*{SUFFIX}") if file.is_file())
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda number: number[0].zfill(20), file.name))


def _version(file: Path) -> tuple[Path, int, int]:
    status = file.stat()
    return file.resolve(), status.st_size, status.st_ctime_ns


@functools.lru_cache(maxsize=1024)
def _read(name: str, file: Path, place: Path, size: int, changed: int) -> Network:
    if size > MOST_BYTES:
        raise ValueError(f"{file} has {size / 2**20:,.0f} MiB, and a network has at most {MOST_BYTES // 2**20}.")
    try:
        with safetensors.safe_open(place, "numpy") as opened:
            content = json.loads((opened.metadata() or {})["vsenvs"])
            if (newer := content["format"]) > FORMAT:
                raise NotImplementedError
            about, count = About.model_validate(content), len(opened.keys()) // 2 - 1
            layers = [[opened.get_tensor(f"{at}.{part}") for part in ("weight", "bias")] for at in range(count)]
            inputs = Inputs(*(opened.get_tensor(name).astype(np.float32) for name in Inputs._fields))
    except NotImplementedError:
        raise ValueError(f"{file} has format {newer}, from a newer vsenvs. Upgrade to open it.") from None
    except (safetensors.SafetensorError, ValidationError, ValueError, KeyError, TypeError):
        raise ValueError(f"{file} is damaged, or is not a network that vsenvs train saved.") from None
    if about.obs != "features" or not _is_whole(layers, inputs, len(about.actions) + 1):
        raise ValueError(f"{file} is damaged: its layers do not fit each other, or hold what is not a number.")
    wide = [(weights.astype(np.float32), biases.astype(np.float32)) for weights, biases in layers]
    return Network(name, about, inputs.folded(wide), file_digest(place))


def _is_whole(layers: Sequence[Sequence[np.ndarray]], inputs: Inputs, outputs: int) -> bool:
    for weights, biases in reversed(layers):
        if weights.ndim != 2 or weights.shape[1] != outputs or biases.shape != (outputs,):
            return False
        outputs = len(weights)
    numbers = all(each.dtype == np.float16 and np.isfinite(each).all() for layer in layers for each in layer)
    sized = all(each.shape == (outputs,) and (abs(each) < _LARGEST_INPUT).all() for each in inputs)
    return numbers and sized and 0 < len(layers) <= _MOST_LAYERS


@dataclass(frozen=True)
class NetworkBaseline:
    """A network that ships with a game. Its file is read when it first plays."""

    file: Path
    kernel: Kernel[Any]

    @functools.cached_property
    def network(self) -> Network:
        return dataclasses.replace(load_networks(self.file)[0], name=self.file.stem)

    def __call__(self, view: Any, rng: np.random.Generator) -> int:
        """From a view. A seat and a batch have the observation at hand, and give it to `network` themselves."""
        kernel, network = self.kernel, self.network
        state = kernel.state_of(view)[0]
        seat = state.first_mover if view.seat is None else view.seat
        observation = np.zeros(len(network.layers[0][0]), np.float32)
        mask = np.full(len(network.about.actions), kernel.legal is None, np.int8)
        (kernel.features or kernel.observe)(state, seat, observation)
        if kernel.legal:
            kernel.legal(state, seat, mask)
        return network.move(observation, mask, np.random.default_rng(rng))
