"""The benchmark's main job."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from vsagents.episodes.counts import Counts, counts_by_game
from vsagents.episodes.real_time import tick_of, with_tick
from vsagents.episodes.setting import AGAINST, AGENT, Setting, at_home, by_id, choose_settings, engines_of, with_talk
from vsagents.log.folder import task_of
from vsagents.options import check_count, listed, several
from vsagents.policies.base import Agent
from vsagents.policies.baseline import BaselineAgent
from vsagents.policies.loading import load_agent
from vsagents.report.writing import report_run
from vsagents.runner.estimate import estimate_job
from vsagents.runner.job import MOST_UNITS, Files, Job, Limits, Part, Paths
from vsagents.runner.run import run_job
from vsagents.tasks import DECISION, PROBES, REASONING, TASKS, summary
from vsagents.tasks.base import EvalRequest, RunSize, Task
from vsagents.tasks.episodes.partners import PARTNERS
from vsagents.tasks.episodes.unit import plays_episodes
from vsagents.tasks.questions.paper_questions import find_released
from vsagents.terminal import working
from vsenvs import GAMES, names
from vsenvs.registry import admit
from vsenvs.talk import check_talk

MOST_PARTNERS = 256


def evaluate(
    agent: Any,
    games: str | Sequence[str] | None = None,
    out: str | Path | None = None,
    *,
    name: str | None = None,
    game_options: Mapping[str, Any] | None = None,
    against: Any = None,
    partners: Any = None,
    tasks: str | Sequence[str] | None = None,
    preset: str = "quick",
    episodes: Counts | None = None,
    samples: Counts | None = None,
    seed: int = 0,
    split: str = "test",
    questions: str | Path | None = None,
    concurrency: int | None = None,
    dry_run: bool = False,
    max_calls: int | None = None,
    max_cost: float | None = None,
    scheduler: str | None = None,
    write_requests: str | Path | None = None,
    read_replies: Paths | None = None,
    progress: bool = True,
    talk: int = 0,
    **options: Any,
) -> dict[str, Any]:
    """Score an agent, as `vsenvs eval` does, and return what results.json holds. The folder gets a report.html.

    The same call again carries on an unfinished run, or extends a finished one. If a budget or failed requests left
    the run unfinished, the results have `complete` false and say why under `stopped`. Other errors are raised.

    Args:
        agent: A spec, a `vsagents.Model` or a policy factory.
        games: By default the ten of `vsenvs.GAMES`, or the one that a "net:" was trained on.
        out: The run folder. By default a new one under `runs/`.
        name: What tables call the agent.
        game_options: Each goes to the games that have it, or as "game.option" to one.
        against: An agent for the other seats. The agent then takes each seat in turn.
        partners: What `--with` takes: your own suite for the partners task, as a list of agents that cost nothing.
        tasks: Any of "decision" (the default), "moves", "partners", "perception", "reasoning" and "probes", or one of
            the probes by name.
        preset: "quick", or "paper" for the full protocol. `episodes` and `samples` override its numbers a game.
        episodes: Like `samples`, one number or a dict by game, where "*" stands for the others: `{"*": 10, "pong": 2}`.
        split: "test" is the benchmark. "train" has the seeds, looks and levels of `export_dataset(split="train")`.
        questions: The authors' released Parquet file, or a folder of them, for the reasoning task.
        concurrency: Calls in flight: by default 8 for a served model, 1 for anything else. Baselines use all cores.
        dry_run: Only estimate calls, tokens and cost, and return those.
        max_calls: With `max_cost` in dollars, a budget for the whole run, however often it is resumed.
        scheduler: The address of a Dask scheduler whose workers share the disk of `out`.
        write_requests: A file for the calls that the run is waiting for, in OpenAI's batch format. No call is made.
            The results list the files that were written under `requests`.
        read_replies: The output or error file of such a batch, or several. No call is made.
        talk: The most characters of a message that a seat may send with each move. Such episodes are in no overall.
        **options: The agent's options, such as `observe`, `prompt`, `persona` and `base_url`.
    """
    limits = Limits(concurrency, max_calls, max_cost, scheduler, progress, Files.of(write_requests, read_replies))
    check_talk(talk)
    others = {} if against is None else {AGAINST: load_agent(against)}
    scored = load_agent(agent, **options)
    suite, game_options = _suite(partners), game_options or {}
    if games is None:
        games, game_options = at_home([scored, *others.values(), *suite.values()], game_options)
    else:
        games = listed("games", games)
    chosen = games or None
    only = admit(chosen[0]).name if chosen and len(chosen) == 1 else None
    released = find_released(questions, only) if questions else {}
    settings = choose_settings(chosen or list(released) or GAMES, game_options, split)
    played = [each.name for each in settings]
    size = RunSize(preset, counts_by_game(episodes, played, MOST_UNITS), seed=seed, split=split)
    asked = counts_by_game(samples, played, MOST_UNITS, "samples")
    flags = {flag: given for flag, given in ((REASONING.flag, released), (PARTNERS.flag, suite)) if given}
    request = EvalRequest(scored, size, chosen is not None, others | flags, dry_run)
    usual = REASONING if released else PARTNERS if suite else DECISION
    tick = tick_of([scored, *others.values()])
    settings = with_tick(settings, tick, chosen is not None)
    with working("Planning", progress):
        parts = _plan(request, listed("tasks", usual.name if tasks is None else tasks), settings, talk, asked)
    agents = (
        {AGENT: scored} | others | {key: each for key, each in suite.items() if not isinstance(each, BaselineAgent)}
    )
    job = Job(
        summary.JOB,
        name or scored.label,
        agents,
        {"seed": seed}
        | ({} if split == "test" else {"split": split})
        | {name: given for name, given in (("talk", talk), ("tick", tick)) if given},
        parts,
        summary.summarise,
        engines_of(settings),
        subjects={**agents, **by_id(settings)},
    )
    return estimate_job(job, out, limits) if dry_run else run_job(job, out, limits, report_run)


def _suite(given: Any) -> dict[str, Agent]:
    """By name. Each seed of a training is a partner."""
    members = [member for spec in several(given) for member in load_agent(spec).members()]
    check_count("the number of partners", len(members), 0, MOST_PARTNERS)
    suite: dict[str, Agent] = {}
    for agent in members:
        if agent.costly or agent.model:
            raise ValueError(
                f"A partner's anchors take hundreds of episodes, too many for {agent.label}. Meet it with --against."
            )
        alike = agent.home and any(agent.settings() | {"spec": name} == each.settings() for name, each in suite.items())
        if alike or suite.setdefault(agent.label, agent) is not agent:
            raise ValueError(f"The partner {agent.label} is named twice.")
    return suite


def _plan(
    request: EvalRequest, words: Sequence[str], settings: Sequence[Setting], talk: int, samples: Mapping[str, int]
) -> list[Part]:
    """The parts of the tasks that the words name, in each game that has them."""
    groups = {word: _tasks_named(word) for word in map(names.plain, words)}
    if talk and not any(plays_episodes(task) for group in groups.values() for task in group):
        raise ValueError(f"--talk is for tasks that play episodes, such as {DECISION.name}, and this run has none.")
    if any(each.tick for each in settings) and not all(map(plays_episodes, chain(*groups.values()))):
        raise ValueError(f"--tick is only for tasks that play episodes, such as {DECISION.name}.")
    played = with_talk(settings, talk, request.games_named)
    parts: dict[str, Part] = {}
    for word, group in groups.items():
        pairs = [
            (task, each)
            for task in group
            for each in (played if plays_episodes(task) else settings)
            if (task.offered_with_flag if task.flag in request.flags else task.offered)(each.game)
        ]
        if not pairs:
            raise ValueError(f"None of the games ({', '.join(each.name for each in settings)}) has {word}.")
        for task, setting in pairs:
            size = replace(request.size, samples=samples.get(setting.name))
            parts |= {part.name: part for part in task.plan(replace(request, size=size), setting)}
    for task in TASKS.values():
        if task.flag in request.flags and task.name not in map(task_of, parts):
            raise ValueError(f"--{task.flag} is for the {task.name} task, which this run does not have.")
    return sorted(parts.values(), key=lambda part: 0 if request.dry_run else (not part.long_units, part.count))


def _tasks_named(word: str) -> list[Task[Any, Any]]:
    names.check("task", word, [*TASKS, PROBES])
    return [task for task in TASKS.values() if task.name == word or (task.probe and word == PROBES)]
