"""The calls that a model makes in each task of each game, so that a dry run has nothing to play or compile.

tools/measure_calls.py measures them, and writes usual_calls.json.
"""

import functools
import json
from pathlib import Path

from vsagents.episodes.setting import AGENT, Setting
from vsagents.log.records import Json
from vsagents.models.tokens import CHARACTERS_A_TOKEN
from vsagents.policies.base import Agent
from vsagents.prompts.style import PromptStyle
from vsagents.runner.job import Calls

FILE = Path(__file__).with_name("usual_calls.json")


@functools.cache
def _shipped() -> Json:
    return json.loads(FILE.read_bytes())


def usual_calls(task: str, setting: Setting, agent: Agent) -> dict[str, Calls]:
    """Empty where an option changes the game, or how much of it a prompt shows."""
    style = agent.style
    known = _shipped().get(f"{task}/{setting.id}", {}).get(style.observe)
    if not (known and setting.standard) or style.frames or style.chosen().keys() - {"theme"}:
        return {}
    calls = Calls(*known)
    return {AGENT: calls._replace(read=calls.read + _own_tokens(style) - _own_tokens(PromptStyle()))}


def _own_tokens(style: PromptStyle) -> float:
    return len(style.system("") + style.ask_for("")) / CHARACTERS_A_TOKEN
