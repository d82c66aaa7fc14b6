"""run.json: what a folder is bound to, and whether a job may carry on in it."""

import contextlib
import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib import metadata

from vsagents.log.commit import source_commit
from vsagents.log.folder import RunFolder
from vsagents.log.identity import ATTRIBUTE, as_json
from vsagents.log.likeness import DRAWING
from vsagents.log.records import Inputs, Json, Manifest, PartPlan, Start
from vsagents.policies.base import Agent
from vsagents.runner.changes import Changes
from vsagents.runner.job import Job

_WRITTEN = ("units", "results.json", "report.html")


def _settings(job: Job) -> Json:
    return as_json({name: agent.settings() for name, agent in job.agents.items() if job.fixes_agents} | job.settings)


def _changes(folder: RunFolder, old: Manifest, kind: str, settings: Json, starts: Sequence[Start]) -> Changes:
    changes = Changes(folder, starts)
    changes.compare_settings({"job": old.job, **old.settings}, {"job": kind, **settings})
    return changes


def check_settings(folder: RunFolder, job: Job) -> None:
    """For a dry run: refuse a folder whose work is that of another command, agent or seed."""
    if (old := folder.read_manifest()) and any(map(folder.holds_work, old.parts)):
        _changes(folder, old, job.kind, _settings(job), old.starts).refuse()


def merged_manifest(folder: RunFolder, job: Job) -> Manifest:
    """The folder's run.json with this job added, unless the job differs from what is there."""
    settings, old = _settings(job), folder.read_manifest()
    if old is None and (taken := [name for name in _WRITTEN if (folder.path / name).exists()]):
        raise ValueError(f"{folder.path} holds {taken[0]} but no run.json. Choose another folder.")
    # A run that never got as far as a reply, such as one with a misspelt model, binds no later one.
    parts = {name: part for name, part in (old.parts if old else {}).items() if folder.holds_work(name)}
    if old is None or not parts:
        old = Manifest(job=job.kind, agent=job.label, settings=settings, parts={}, starts=[])
    start, inputs = _provenance(job), job.inputs()
    changes = _changes(folder, old, job.kind, settings, [*old.starts, start])
    used = {key for part in parts.values() for key in part.inputs}
    kept = {key: each for key, each in old.inputs.items() if key in used}
    for key, each in inputs.items():
        kept[key] = changes.compare_inputs(kept.get(key, Inputs()), each, job.subjects[key]) if key in used else each
    cast = {key: each for key, each in job.subjects.items() if isinstance(each, Agent)} | {**job.agents}
    asked = {part.name: part for part in job.parts}
    for name in filter(parts.__contains__, asked):
        changes.compare_part(parts[name].settings, asked[name], cast)
    changes.refuse()
    for key in inputs:
        if (agent := cast.get(key)) and agent in changes.on_trial:
            changes.try_agent(agent, {name: asked.get(name) for name in parts if key in parts[name].inputs}, cast)
    merged = dict(old.parts)
    for part in job.parts:
        about = parts[part.name].about if part.name in parts else part.about()
        planned = max([part.count, *(index + 1 for index in folder.begun(part.name))])
        playing = [job.agents[key] for key in part.players or job.agents]
        uses = [key for key in inputs if key not in cast or cast[key] in playing]
        uses = list(dict.fromkeys([*(parts[part.name].inputs if part.name in parts else ()), *uses]))
        merged[part.name] = PartPlan(planned=planned, settings=part.settings, about=about, inputs=uses)
    starts = [*old.starts, start.model_copy(update={"notices": changes.notices})]
    return Manifest(
        job=job.kind, agent=job.label, settings=settings, inputs=kept, parts=merged, about=job.about, starts=starts
    )


def note_state(folder: RunFolder, job: Job) -> None:
    """What playing has changed in an agent, such as a counter, makes it no other agent at the next start."""
    manifest = folder.manifest
    inputs = dict(manifest.inputs)
    for key in job.subjects.keys() & inputs.keys():
        if found := inputs[key].arguments | inputs[key].sources:
            now = job.subjects[key].inputs()
            # Not the modules: the process went on with those that it had imported.
            held = now.arguments | {name: each for name, each in now.sources.items() if name == now.label}
            tallies = {name: each for name, each in inputs[key].left.items() if name.startswith(ATTRIBUTE)}
            left = tallies | dict(sorted(held.items() - found.items()))
            inputs[key] = inputs[key].model_copy(update={"left": left})
    if inputs != manifest.inputs:
        folder.write(folder.manifest_file.name, manifest.model_copy(update={"inputs": inputs}).to_json())


def _provenance(job: Job) -> Start:
    versions = {"python": platform.python_version()}
    clients = ("openai", "anthropic", "inspect-ai", "transformers", "torch") if job.calls_models else ()
    for package in ("vsenvs", "numpy", *DRAWING, *clients, *job.packages):
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    servers = {name: agent.url for name, agent in job.agents.items() if agent.url}
    time = datetime.now(UTC).isoformat(timespec="seconds")
    return Start(time=time, versions=versions, commit=source_commit(), servers=servers)
