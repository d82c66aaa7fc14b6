"""The folder of a training, as the terminal and the report show it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from vsagents.tasks.sections import Curves, Section
from vsagents.tasks.tables import Cell, Figure, Table, count
from vsagents.training.folder import SETTINGS, Progress, SeedFiles
from vsenvs.networks import PREFIX, PROGRESS, load_networks

_RETURN = "Return in training"
_MOST_POINTS = 200


@dataclass(frozen=True)
class Training:
    label: str
    game: str
    seeds: Mapping[int, Progress]
    steps: Mapping[int, int]
    """Of the seeds that are finished."""

    @classmethod
    def open(cls, path: Path) -> "Training":
        folder = path.expanduser()
        try:
            game = json.loads((folder / SETTINGS).read_bytes())["version"].rpartition("-v")[0]
        except (ValueError, TypeError, KeyError, AttributeError):
            raise ValueError(f"{folder / SETTINGS} is damaged, or is not from vsenvs.") from None
        numbers = sorted(int(file.stem) for file in folder.glob(f"{PROGRESS}/*.json") if file.stem.isdecimal())
        files = [SeedFiles(folder, number) for number in numbers]
        steps = {each.seed: load_networks(each.network)[0].about.steps for each in files if each.network.exists()}
        return cls(f"{PREFIX}{path}", game, {each.seed: each.progress() for each in files}, steps)

    def table(self) -> Table:
        imitated = any(each.agreement is not None for each in self.seeds.values())
        rows: list[list[Cell]] = [
            [
                f"{seed}{' (unfinished)' * (seed not in self.steps)}",
                Figure(each.curve[-1].mean_return if each.curve else None, 2),
                *[Figure(each.agreement, share=True)] * imitated,
                count(self.steps.get(seed)),
                Figure(each.seconds),
            ]
            for seed, each in self.seeds.items()
        ]
        columns = ["Seed", _RETURN, *["Unseen moves predicted"] * imitated, "Steps", "CPU seconds"]
        return Table(f"Trained in {self.game}: {self.label}", columns, rows)

    def curves(self) -> Curves:
        """A long one is thinned evenly, and keeps its last point."""
        curves = [
            (f"Seed {seed}", [(point.steps, point.mean_return) for point in curve[:: -_stride(len(curve))][::-1]])
            for seed, each in self.seeds.items()
            if (curve := each.curve)
        ]
        return Curves(f"Learning {self.game}: {self.label}", ("Steps", _RETURN), curves)


def _stride(points: int) -> int:
    return -(-points // _MOST_POINTS)


def is_training(path: Path) -> bool:
    return (path.expanduser() / SETTINGS).is_file()


def training_of(spec: str) -> list[Training]:
    """That of an agent which is a training's whole folder. For any other there is none."""
    path = Path(spec.removeprefix(PREFIX))
    return [Training.open(path)] if spec.startswith(PREFIX) and is_training(path) else []


def training_section(trainings: Sequence[Training]) -> Section:
    about = "The return of each seed while it learnt. Training has episodes of its own, so this is no score."
    charts = [curves for each in trainings if (curves := each.curves()).curves]
    return Section("Training", about, [each.table() for each in trainings], charts)
