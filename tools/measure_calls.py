"""Measure the calls that a dry run expects of a model, after a prompt, a picture or a heuristic has changed.

python -m tools.measure_calls
"""

import json
from collections.abc import Iterator
from typing import Any

from vsagents.episodes.setting import AGENT, Setting
from vsagents.log.records import Json
from vsagents.policies.loading import load_agent
from vsagents.prompts.style import OBSERVE
from vsagents.runner.estimate import sampled_calls
from vsagents.tasks import TASKS
from vsagents.tasks.base import EvalRequest, RunSize, Task
from vsagents.tasks.usual_calls import FILE
from vsenvs.registry import registered


def measured(task: Task[Any, Any], setting: Setting, **options: Any) -> list[float]:
    agent = load_agent("openai:any", **options)
    (part,) = task.plan(EvalRequest(agent, RunSize("paper"), True, {}, dry_run=True), setting)
    return [round(each, 2) for each in sampled_calls(part, {AGENT: agent})[AGENT]]


def parts() -> Iterator[tuple[str, Task[Any, Any], Setting]]:
    for setting in map(Setting.of, registered()):
        yield from (
            (f"{name}/{setting.id}", task, setting) for name, task in TASKS.items() if task.offered(setting.game)
        )


def by_observation(task: Task[Any, Any], setting: Setting) -> Json:
    return {observe: measured(task, setting, observe=observe) for observe in OBSERVE}


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(by_observation(task, setting))}" for name, task, setting in parts())
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
