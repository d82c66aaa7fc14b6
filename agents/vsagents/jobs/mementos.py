"""Describing and scoring sequences, on the one runner."""

import contextlib
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import mementos_loader as mementos
from mementos_loader.layout import GENERATED
from vsagents.log.folder import RunFolder
from vsagents.log.records import Json
from vsagents.models.hosted import given
from vsagents.options import check_count
from vsagents.report.writing import report_run
from vsagents.runner.estimate import estimate_job
from vsagents.runner.job import Files, Limits, Paths, check_ready
from vsagents.runner.run import AfterRun, new_folder, run_job
from vsagents.tasks.mementos import summary
from vsagents.tasks.mementos.games import LONGEST, Recipe, write_games
from vsagents.tasks.mementos.pictures import LONGEST_SIDE
from vsagents.tasks.mementos.plan import MementosPlan, load_describer, load_keyword_model
from vsagents.tasks.mementos.units import KEYWORD_MODEL
from vsagents.terminal import working

GENERATED_SEQUENCES = 100
MOST_SEQUENCES = 20_000


def evaluate_mementos(
    agent: Any = None,
    data: str | Path | mementos.Dataset = GENERATED,
    out: str | Path | None = None,
    *,
    predictions: Any = None,
    keywords: Any = "offline",
    name: str | None = None,
    domain: str | None = None,
    split: str | None = None,
    graphs: str | Path | None = None,
    limit: int | None = None,
    composite: bool = False,
    frames: int | None = None,
    image_size: int | None = None,
    games: str | Sequence[str] | None = None,
    game_options: Mapping[str, Any] | None = None,
    length: int | str | None = None,
    seed: int = 0,
    concurrency: int | None = None,
    dry_run: bool = False,
    max_calls: int | None = None,
    max_cost: float | None = None,
    scheduler: str | None = None,
    write_requests: str | Path | None = None,
    read_replies: Paths | None = None,
    progress: bool = True,
    **options: Any,
) -> dict[str, Any]:
    """Have a model describe each sequence and score it, as `vsenvs mementos` does. Returns what results.json holds.

    The same call again carries on an unfinished run. With another `limit` or `keywords`, descriptions are reused.

    Args:
        agent: A model's spec or a `vsagents.Model`; or "oracle" for the reference, or "random" for another's.
        data: What `mementos_loader.load` takes, with `domain`, `split` and `graphs`, or what it returns; or "games".
        out: The run folder. By default a new one under `runs/`, or none where no model is called.
        predictions: Descriptions to score in place of an agent's: a dict, a file or a folder.
        keywords: "offline", a language model's spec or a `vsagents.Model`, or saved lists.
        limit: Only the first so many sequences of each domain. "games" has 100 unless this says otherwise.
        composite: Show one picture of all frames, in place of the frames one by one.
        frames: Longer sequences are thinned evenly to this many; by default 20.
        image_size: The longest side of a picture; by default 1,024 pixels for a frame and 2,000 for a composite.
        games: With `game_options`, `seed` and `length` (frames, or a range such as "4-12"), what "games" is cut from.
        **options: The agent's, such as `base_url` and `prompt`; without an agent, the keyword model's.

    The other arguments are those of `evaluate`.
    """
    limits = Limits(concurrency, max_calls, max_cost, scheduler, progress, Files.of(write_requests, read_replies))
    check_count("limit", limit, 1, MOST_SEQUENCES)
    check_count("frames", frames, 1, LONGEST)
    check_count("image_size", image_size, 32, LONGEST_SIDE)
    check_count("seed", seed, 0, 2**64 - 1)
    if agent is not None and predictions is not None:
        raise ValueError("Give either an agent, which writes descriptions, or predictions that are written already.")
    describer = None if agent is None else load_describer(agent, options)
    reader = load_keyword_model(keywords, {} if describer else options)
    if agent is None and predictions is None and (reader or keywords in (None, "offline")):
        raise ValueError("Name what to score: a model with --agent, or its descriptions with --predictions.")
    if not (describer and describer.model):
        idle = given(composite=composite or None, frames=frames, image_size=image_size) | ({} if reader else options)
        _refuse(idle, "a model that describes the sequences")

    recipe = None
    if isinstance(data, str) and data == GENERATED:
        _refuse(given(domain=None if domain == GENERATED else domain, split=split, graphs=graphs), "Mementos itself")
        recipe, limit = Recipe.of(games, game_options or {}, length, seed), limit or GENERATED_SEQUENCES
    else:
        _refuse(given(games=games, game_option=game_options or None, length=length, seed=seed or None), "--data games")
        if isinstance(data, mementos.Dataset):
            _refuse(given(domain=domain, split=split, graphs=graphs), "data that is still to be loaded")
        else:
            data = mementos.load(data, domain, split, graphs=graphs)

    with contextlib.ExitStack() as stack:
        if passing := dry_run or (out is None and not reader and not (describer and describer.model)):
            place: str | Path = stack.enter_context(tempfile.TemporaryDirectory())
        else:
            place = new_folder() if out is None else out
        folder = RunFolder(Path(place).expanduser())
        if recipe and limit:
            with working("Drawing the sequences", progress):
                data = _generated(recipe, limit, folder)
        assert isinstance(data, mementos.Dataset)
        if not data:
            raise ValueError("The data has no sequences.")
        label = name or (describer.label if describer else _label(keywords if predictions is None else predictions))
        kept = RunFolder(Path(out).expanduser()).read_manifest() if out else None
        earlier = kept.inputs if kept else {}
        plan = MementosPlan(
            data, recipe, limit, describer, predictions, keywords, reader, composite, frames, image_size, label, earlier
        )
        return _estimate(plan, out, limits) if dry_run else _run(plan, folder, limits, None if passing else report_run)


def _refuse(idle: Mapping[str, Any], purpose: str) -> None:
    if idle:
        raise ValueError(f"--{next(iter(idle)).replace('_', '-')} is only for {purpose}.")


def _label(source: Any) -> str:
    return Path(source).name if isinstance(source, str | Path) else "predictions"


def _generated(recipe: Recipe, count: int, folder: RunFolder) -> mementos.Dataset:
    with folder.locked():
        if (run := folder.read_manifest()) and run.job != summary.JOB:
            raise ValueError(f"{folder.path} holds a run of another command. Choose another folder.")
        write_games(
            recipe, count, folder.path / GENERATED, replace=not (run and any(map(folder.holds_work, run.parts)))
        )
    return mementos.load(folder.path / GENERATED, GENERATED)


def _estimate(plan: MementosPlan, out: str | Path | None, limits: Limits) -> Json:
    job = plan.describing
    if plan.keyword_model:
        # Descriptions that are still to be written are taken to be as long as their references.
        texts = {item.id: item.description if plan.agent else plan.given[0].get(item.id, "") for item in plan.whole}
        both = plan.extracting(texts)
        job = replace(both, agents={**job.agents, **both.agents})
    return estimate_job(job, out, limits)


def _run(plan: MementosPlan, folder: RunFolder, limits: Limits, then: AfterRun | None) -> Json:
    """Keywords wait for all descriptions, so that no unit depends on another. The budget is for both jobs."""
    job, total = plan.describing, sum(plan.counts.values())
    if plan.agent:
        summary.check_predictions(folder)
    if plan.keyword_model:
        check_ready(replace(job, agents={KEYWORD_MODEL: plan.keyword_model}), limits)
    if not plan.keyword_model or len(_texts(plan, folder)) < total:
        results = run_job(job, folder.path, limits, then)
    texts = _texts(plan, folder)
    if plan.keyword_model and len(texts) == total:
        results = run_job(plan.extracting(texts), folder.path, limits, then)
    if plan.agent and len(texts) == total:
        summary.write_predictions(folder, texts)
    return results


def _texts(plan: MementosPlan, folder: RunFolder) -> dict[str, str]:
    """The descriptions that are finished, by id."""
    texts: dict[str, str] = {}
    for domain, results in summary.described(folder, plan.counts).items():
        texts |= {plan.chosen[domain][index].id: result.description for index, result in results.items()}
    return texts
