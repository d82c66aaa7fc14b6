"""The folder of a training. docs/formats.md describes it."""

import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from pydantic import TypeAdapter

from vsagents.log.identity import as_json, differences
from vsagents.log.records import Json
from vsenvs.cache import write_whole
from vsenvs.networks import EARLY, FORMAT, PROGRESS, SUFFIX

SETTINGS, CURVE = "training.json", "curve.png"
_SHOW_EVERY = 0.25
_ARRAYS = "state", "past", "imitated"


class Point(NamedTuple):
    steps: int
    seconds: float
    mean_return: float
    """Of the training episodes that have ended since the last point."""


@dataclass
class Progress:
    """Of one seed."""

    round: int = 0
    seconds: float = 0.0
    """Of CPU time."""
    curve: list[Point] = field(default_factory=list)
    agreement: float | None = None
    """After cloning a run: for what share of unseen moves its likeliest action was the one played."""


_PROGRESS = TypeAdapter(Progress)


class Checkpoint(NamedTuple):
    state: np.ndarray
    past: np.ndarray
    imitated: np.ndarray
    updates: int
    unit: float
    progress: Progress


class SeedFiles:
    save_every = 2.0
    """The fewest seconds between checkpoints."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.seed, self.network = seed, folder / f"{seed}{SUFFIX}"
        self._progress, self._checkpoint = folder / PROGRESS / f"{seed}.json", folder / PROGRESS / f"{seed}.resume"
        self._shown = 0.0

    def progress(self) -> Progress:
        """As it was last shown."""
        try:
            return _PROGRESS.validate_json(self._progress.read_bytes())
        except (OSError, ValueError):
            return Progress()

    def show(self, progress: Progress) -> None:
        if time.monotonic() - self._shown > _SHOW_EVERY:
            self._shown = time.monotonic()
            _write(self._progress, _PROGRESS.dump_json(progress))

    def checkpoint(self) -> Checkpoint | None:
        """Training is repeatable, so a damaged one costs only time."""
        try:
            with safetensors.safe_open(self._checkpoint, "numpy") as file:
                (state, past, imitated), about = map(file.get_tensor, _ARRAYS), file.metadata()
            progress = _PROGRESS.validate_json(about["progress"])
            return Checkpoint(state, past, imitated, int(about["updates"]), float(about["unit"]), progress)
        except (OSError, ValueError, KeyError, TypeError, safetensors.SafetensorError):
            return None

    def save(self, saved: Checkpoint) -> None:
        progress = _PROGRESS.dump_json(saved.progress).decode()
        about = {"updates": str(saved.updates), "unit": repr(saved.unit), "progress": progress}
        _write(self._checkpoint, safetensors.numpy.save({name: getattr(saved, name) for name in _ARRAYS}, about))

    def keep_early(self, share: int, content: bytes) -> None:
        _write(self.network.parent / EARLY / f"{self.seed}_at_1_of_{share}{SUFFIX}", content)

    def finish(self, content: bytes, progress: Progress) -> None:
        _write(self._progress, _PROGRESS.dump_json(progress))
        _write(self.network, content)
        self._checkpoint.unlink(missing_ok=True)


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(exist_ok=True)
    write_whole(file, content)


def claim(folder: Path, settings: Json) -> None:
    """Note what a new training is, or refuse to carry on another."""
    file, settings = folder / SETTINGS, as_json({"format": FORMAT} | settings)
    if not file.exists():
        if found := next((each for each in folder.iterdir() if each.suffix == SUFFIX or each.name == "run.json"), None):
            raise ValueError(f"{folder} holds {found.name}, which is not from this training. Choose another --out.")
    else:
        try:
            stored = json.loads(file.read_bytes())
            changes = differences({key: stored[key] for key in settings}, settings)
        except (ValueError, TypeError, KeyError):
            raise ValueError(f"{file} is damaged, or is not from vsenvs. Choose another --out.") from None
        if changes and (any(folder.glob(f"**/*{SUFFIX}")) or any(folder.glob(f"{PROGRESS}/*.resume"))):
            listed = "; ".join(f"{name} was {then!r}, and is now {now!r}" for name, then, now in changes[:5])
            raise ValueError(f"{folder} holds another training: {listed}. Choose another --out.")
    write_whole(file, (json.dumps(settings, indent=1) + "\n").encode())
