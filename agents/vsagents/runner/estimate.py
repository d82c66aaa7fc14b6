"""What a job would take, before anything is paid: `--dry-run`."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from vsagents.log.folder import RunFolder, task_of
from vsagents.log.journal import read_result
from vsagents.log.records import Json, Result, Usage
from vsagents.models.tokens import CHARACTERS_A_TOKEN, likely_tokens
from vsagents.policies.base import Agent
from vsagents.policies.vlm import ModelAgent
from vsagents.runner.job import Calls, Job, Limits, Part
from vsagents.runner.manifest import check_settings
from vsagents.runner.request_files import batch_prices
from vsagents.terminal import working

THOUGHT = 500
"""Tokens of reasoning, where the prompt asks for it."""
THINKING = {"none": 0, "minimal": 500, "low": 1500, "medium": 4000, "high": 12_000, "xhigh": 24_000, "max": 24_000}
"""An allowance a call for hidden reasoning, by `reasoning_effort`. Where that is not set, it is the medium one."""
ENOUGH_CALLS = 5
"""After which a run's own means are taken."""
_COUNTS = ("calls", "input_tokens", "output_tokens", "output_tokens_high")
_COSTS = ("cost", "cost_high")
_UNITS_LOOKED_AT = 12
_CALLS_LOOKED_AT = 150


class _Means(NamedTuple):
    """The tokens of a call and the calls of a unit, as a run has had them; 0 where that is not known."""

    read: int = 0
    written: int = 0
    calls: float = 0
    """Of a finished unit."""


def estimate_job(job: Job, out: str | Path | None, limits: Limits) -> Json:
    """Calls, tokens and cost of the units that are left."""
    rows: dict[str, Json] = {}
    folder = RunFolder(Path(out).expanduser()) if out else None
    if folder:
        check_settings(folder, job)
    means = _own_means(job, folder) if folder else {}
    for part in job.parts:
        left = sum(not (folder and folder.finished(part.name, index)) for index in range(part.count))
        seen: Counter[str] = Counter()
        with working(f"Estimating {part.name}", limits.progress and not part.usual):
            expected = part.usual or sampled_calls(part, job.agents) if job.calls_models and left else {}
        for who, calls in expected.items():
            seen.update(_priced(calls, job.agents[who], means.get(part.name, _Means()), bool(limits.files)))
        rows[part.name] = {
            "units": left,
            **{key: round(seen[key] * left) for key in _COUNTS},
            **{key: None if seen["unpriced"] else round(seen[key] * left, 4) for key in _COSTS},
        }
    total: Json = {key: sum(row[key] or 0 for row in rows.values()) for key in next(iter(rows.values()))}
    total |= {key: None if any(row[key] is None for row in rows.values()) else round(total[key], 4) for key in _COSTS}
    total["own_means"] = bool(means)
    total["scaffold"] = any(agent.model and not agent.journalled for agent in job.agents.values())
    margins = {part.name: part.margin() for part in job.parts}
    rows = {name: row | {"margin": (margin := margins[name]) and round(margin, 1)} for name, row in rows.items()}
    return {"dry_run": True, "agent": job.label, "parts": rows, **total, "overall": _overall(job, margins)}


def _overall(job: Job, margins: Mapping[str, float | None]) -> Json:
    """By task: the games of its overall score, and that score's margin. The games' errors are independent."""
    by_task = defaultdict(list)
    for part in job.parts:
        if part.in_overall:
            by_task[task_of(part.name)].append(margins[part.name] or math.nan)
    return {
        task: {"games": len(each), "margin": round(math.hypot(*each) / len(each), 1)}
        for task, each in by_task.items()
        if not any(map(math.isnan, each))
    }


def _own_means(job: Job, folder: RunFolder) -> dict[str, _Means]:
    """By part. One that has too few calls writes as much as the rest of the run, if that is all one model's."""
    spent = {part.name: folder.spent([part.name]) for part in job.parts}
    whole = sum((usage for usage, _ in spent.values()), Usage())
    one_model = sum(agent.model is not None for agent in job.agents.values()) == 1
    means = {}
    for name, (usage, finished) in spent.items():
        like = whole if usage.calls < ENOUGH_CALLS and one_model else usage
        if like.calls >= ENOUGH_CALLS and like.output_tokens:
            # An episode's first prompts are its shortest, so they say little of the others.
            read = usage.input_tokens / usage.calls if finished and usage.calls >= ENOUGH_CALLS else 0
            means[name] = _Means(
                round(read), math.ceil(like.output_tokens / like.calls), _calls_a_unit(folder, name) * one_model
            )
    return means


def _calls_a_unit(folder: RunFolder, part: str) -> float:
    results = (read_result(folder.unit(part, index), Result) for index in folder.begun(part))
    return fmean([result.usage.calls for result in results if result] or [0])


def sampled_calls(part: Part, agents: Mapping[str, Agent]) -> dict[str, Calls]:
    """By agent, from the prompts of the first few units, in which baselines stand in for the models."""
    sizes, units = defaultdict(list), 0
    for units, unit in enumerate(itertools.islice(part.units(), min(part.count, _UNITS_LOOKED_AT)), 1):
        for who, messages, reply in unit.estimate_calls(agents):
            sizes[who].append((likely_tokens(messages), len(reply) // CHARACTERS_A_TOKEN + 1))
        if sum(map(len, sizes.values())) >= _CALLS_LOOKED_AT and units % 2 == 0:
            break
    return {who: Calls(len(each) / units, *map(fmean, zip(*each, strict=True))) for who, each in sizes.items()}


def _priced(calls: Calls, agent: Agent, own: _Means, batch: bool) -> Mapping[str, float]:
    """Of one unit."""
    assert isinstance(agent, ModelAgent)
    written = round(calls.written) + THOUGHT * agent.style.thinks
    thinking = THINKING.get(str(getattr(agent.model, "reasoning_effort", None)), THINKING["medium"])
    ends = [own.written or min(each, agent.token_limit or each) for each in (written, written + thinking)]
    read, prices = own.read or round(calls.read), batch_prices(agent) if batch else agent.prices
    costs = [prices.cost(read, each) for each in ends]
    of_a_call = zip((*_COUNTS, *_COSTS), (1, read, *ends, *costs), strict=True)
    # Short episodes finish first, so a run's own can only raise the number.
    number = max(calls.number, own.calls)
    return {key: number * (value or 0) for key, value in of_a_call} | {"unpriced": None in costs}
