"""From what a user asks of `export_dataset` to a finished folder."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import vsenvs
from vsagents.episodes.counts import Counts, counts_by_game
from vsagents.episodes.held_out import HOW_TO_ALLOW, refuse_held_out
from vsagents.episodes.setting import AGENT, BENCHMARK, SPLITS, TRAINING, Setting, choose_settings, purpose_of
from vsagents.episodes.stored_games import admit_games, stored_setting
from vsagents.jobs.export.episodes import episode_parts
from vsagents.jobs.export.folder import FORMAT, drafted, write_manifest
from vsagents.jobs.export.game import COUNTS, GameExport
from vsagents.jobs.export.shards import LAYOUTS, RecordLayout
from vsagents.jobs.scenes import LEFT_OUT, too_few
from vsagents.log.folder import RunFolder
from vsagents.log.records import Json
from vsagents.models.hosted import given
from vsagents.options import check_count, listed
from vsagents.policies.baseline import BaselineAgent
from vsagents.policies.loading import load_agent
from vsagents.prompts.options import EXPORT_OPTIONS, read_options
from vsagents.prompts.style import PromptStyle
from vsagents.runner.executors import on_all_cores
from vsagents.runner.job import MOST_CONCURRENCY, MOST_UNITS
from vsagents.tasks import DECISION, TASKS, question_tasks, summary
from vsagents.tasks.base import check_players
from vsagents.terminal import say, working
from vsenvs import GAMES, names
from vsenvs.registry import admit

FROM_BENCHMARK = (
    "This export holds benchmark episodes. A model that is trained on it has seen the test, so its scores on these "
    "games say nothing fair."
)
_WHY_LEFT_OUT = {
    LEFT_OUT: "Records left out, as the benchmark shows their scene",
    "held_out_episodes": "Episodes left out, as a held-out partner plays in them",
    "invalid_moves": "Moves left out, as they were invalid and played at random",
    "unfinished_episodes": "Episodes left out, as they are unfinished",
}


def export_dataset(
    out: str | Path,
    *,
    run: str | Path | None = None,
    agent: str | None = None,
    against: str | None = None,
    games: str | Sequence[str] | None = None,
    game_options: Mapping[str, Any] | None = None,
    tasks: str | Sequence[str] | None = None,
    episodes: Counts | None = None,
    samples: int | None = None,
    seed: int = 0,
    split: str | None = None,
    allow_test: bool = False,
    layout: str = "messages",
    concurrency: int | None = None,
    progress: bool = True,
    **options: Any,
) -> dict[str, Any]:
    """Write chat records that `datasets.load_dataset(out)` opens, as `vsenvs export` does. Returns the manifest.

    Args:
        out: A folder that is new or empty.
        run: A folder of `evaluate` or `crossplay`, whose episodes are exported. Without it the records are fresh.
        agent: The baseline that plays fresh episodes, by default "oracle"; `against` fills the other seats.
        tasks: Of "decision" (the default: a record for each move), "moves", "perception" and "reasoning".
        episodes: As in `evaluate`; by default those of the paper's protocol, or all of a run's.
        samples: Questions a game and task; by default 400.
        seed: Chooses among the split's seeds.
        split: "train", the default, keeps seeds, looks and levels apart from the benchmark's, which "test" gives.
        allow_test: Keep what is otherwise left out or refused: records whose scene the benchmark shows, episodes with
            a held-out partner, and a run of the test split.
        layout: "messages", or "prompt_completion" for the prompt and the reply in two columns.
        concurrency: The most processes to use; by default one for each core.
        **options: Those of a `Prompter` that choose what a prompt shows. A model's moves keep their own prompts.
    """
    names.check("layout", layout := names.plain(layout), LAYOUTS)
    check_count("samples", samples, 1, 100 * MOST_UNITS)
    check_count("seed", seed, 0, 2**64 - 1)
    check_count("concurrency", concurrency, 1, MOST_CONCURRENCY)
    chosen = list(dict.fromkeys(map(names.plain, listed("tasks", DECISION.name if tasks is None else tasks))))
    for task in chosen:
        names.check("task", task, [each.name for each in TASKS.values() if each.exported])
    if DECISION.name not in chosen and (idle := given(agent=agent, against=against, episodes=episodes)):
        raise ValueError(f"--{next(iter(idle))} is for the decision task, which this export does not have.")
    if samples and chosen == [DECISION.name]:
        raise ValueError("--samples counts questions. Add --tasks perception,reasoning, or count --episodes.")
    options = given(**options)
    style = read_options(options, EXPORT_OPTIONS)[0].style()

    if run is None:
        baseline = _baseline(agent or "oracle") if DECISION.name in chosen else None
        named = GAMES if games is None else listed("games", games)
        settings = choose_settings(named, game_options or {}, split := split or "train")
        like = GameExport(settings[0], chosen, style, None, samples, seed, baseline or "heuristic")
        like = replace(like, purpose=SPLITS[split], allow_test=allow_test)
        works = _fresh(like, settings, None if against is None else _baseline(against))
        source: Json = {"kind": "fresh", "agent": baseline, "against": against, "seed": seed, "split": split}
        pictures = like.style.pictures
    else:
        idle = given(agent=agent, against=against, game_option=game_options or None, seed=seed or None, split=split)
        if idle or chosen != [DECISION.name]:
            flag = next(iter(idle), "tasks").replace("_", "-")
            raise ValueError(f"--{flag} is for fresh records. With --run, the run's own episodes are exported.")
        folder = RunFolder.open(Path(run).expanduser().absolute())
        folder.check_contained()
        admit_games(folder)
        kept = folder.manifest
        seen = {"observe": kept.settings.get(AGENT, {}).get("observe", "image")} if kept.job == summary.JOB else {}
        works = _recorded(folder, games, read_options(seen | options)[0].style(), allow_test)
        source = {"kind": "run", "job": kept.job, "agent": kept.agent, "settings": kept.settings}
        source["inputs"] = {key: each.to_json() for key, each in kept.inputs.items()}
        pictures = works[0].style.pictures or (folder.path / "pictures").exists()

    counts = counts_by_game(episodes, [work.setting.name for work in works], MOST_UNITS)
    works = [replace(work, episodes=counts.get(work.setting.name)) for work in works]
    valued = any(task.valued for name, task in question_tasks().items() if name in chosen)
    shape = RecordLayout(layout, pictures, valued)
    with drafted(Path(out).expanduser().resolve()) as draft, working("Writing records", progress):
        parts = _written(works, shape, draft, concurrency, progress)
        if not any(part["records"] for part in parts):
            raise ValueError(" ".join(["There is nothing to export.", *_left_out(parts)]))
        manifest = _manifest(source, works[0], shape, parts)
        write_manifest(draft, manifest)
    return manifest


def _baseline(spec: str) -> str:
    agent = load_agent(spec)
    if not isinstance(agent, BaselineAgent):
        raise ValueError(
            f"Fresh episodes are played by a baseline, such as oracle. For {agent.label}, make a run with vsenvs eval "
            "and export it with --run."
        )
    return agent.label


def _fresh(like: GameExport, settings: Sequence[Setting], against: str | None) -> list[GameExport]:
    works = []
    for setting in settings:
        if against and len(setting.game.seats) > 1:
            check_players(setting, BaselineAgent(against))
            setting = replace(setting, against=against)
        check_players(setting, BaselineAgent(like.baseline))
        if like.purpose == TRAINING and not like.allow_test and DECISION.name in like.tasks:
            refuse_held_out(setting, setting.teams(like.baseline)[0].players)
        if offered := [task for task in like.tasks if TASKS[task].offered(setting.game)]:
            works.append(replace(like, setting=setting, tasks=offered))
    for task in like.tasks:
        if not any(task in work.tasks for work in works):
            raise ValueError(f"None of the games ({', '.join(each.name for each in settings)}) has {task}.")
    if against and not any(work.setting.against for work in works):
        raise ValueError(f"{settings[0].name} has one seat, so there is none for --against.")
    return works


def _recorded(
    folder: RunFolder, games: str | Sequence[str] | None, style: PromptStyle, allow_test: bool
) -> list[GameExport]:
    parts, kept = episode_parts(folder), folder.manifest.parts
    if not parts:
        raise ValueError(f"{folder.path} has no episodes. Questions are exported fresh: --tasks perception,reasoning.")
    if (purpose := purpose_of(folder.manifest)) == BENCHMARK and not allow_test:
        raise ValueError(
            f"{folder.path} was played on the test split, so a model that learns from it has seen the test. Make the "
            f"run with vsenvs eval --split train, or give {HOW_TO_ALLOW}."
        )
    works = []
    for game in parts if games is None else dict.fromkeys(admit(name).name for name in listed("games", games)):
        names.check(f"game of {folder.path}:", game, parts)
        settings = kept[parts[game][0]].settings
        setting = stored_setting(settings["version"], settings["options"], "--games MODULE:CLASS")
        work = GameExport(setting, [DECISION.name], style, None, run=folder, run_parts=parts[game])
        works.append(replace(work, purpose=purpose, allow_test=allow_test))
    return works


def _written(
    works: Sequence[GameExport], shape: RecordLayout, folder: Path, cores: int | None, progress: bool
) -> list[Json]:
    done = {}
    for parts in on_all_cores(GameExport.write, ((work, shape, folder) for work in works), cores):
        done[parts[0]["game"]] = parts
        if progress and len(works) > 1:
            say(f"{parts[0]['game']} is written: {len(done)} of {len(works)} games.")
    return [part for work in works for part in done[work.setting.name]]


def _manifest(source: Json, work: GameExport, shape: RecordLayout, parts: Sequence[Json]) -> Json:
    totals = {key: sum(part[key] for part in parts) for key in COUNTS}
    style, tested = work.style, work.purpose == BENCHMARK
    return {
        "format": FORMAT,
        "vsenvs": vsenvs.__version__,
        "holds_benchmark_episodes": tested,
        "notes": [FROM_BENCHMARK if tested else _overlap(totals), *_left_out(parts)],
        "source": source,
        "style": {"observe": style.observe, "prompt": style.name, "persona": style.persona, "frames": style.frames}
        | style.chosen(),
        "layout": shape.layout,
        "pictures": shape.pictures,
        **totals,
        "parts": parts,
    }


def _overlap(totals: Mapping[str, int]) -> str:
    note = "These are played on training seeds, which the benchmark never uses."
    if shared := totals["shared_records"]:
        note += f" Records whose scene it shows all the same, marked in_benchmark: {shared:,} of {totals['records']:,}."
    return note


def _left_out(parts: Sequence[Json]) -> Iterator[str]:
    for key, why in _WHY_LEFT_OUT.items():
        if total := sum(part[key] for part in parts):
            yield f"{why}: {total:,}."
    if emptied := [f"{part['game']} ({part['task']})" for part in parts if part[LEFT_OUT] and not part["records"]]:
        yield too_few(emptied)
