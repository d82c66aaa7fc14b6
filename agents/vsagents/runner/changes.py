"""The one rule of resuming: a run goes on if all that it has recorded is what the job would have got today.

Digests of the user's code cannot see everything. They leave out a file or folder that was missing or empty at the first
start, that has over 10,000 files, or that contains the current folder. Of the modules that a policy's own imports, they
cover the source, but no values or files.
"""

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from vsagents.episodes.setting import Setting
from vsagents.log.folder import RunFolder
from vsagents.log.identity import ATTRIBUTE, as_json, changed_inputs, differences, edited_inputs
from vsagents.log.likeness import Likeness, changed_drawing
from vsagents.log.records import Inputs, Json, Start
from vsagents.policies.base import Agent
from vsagents.runner.job import Part
from vsagents.runner.rehearsal import Differs, rehearse, rehearse_baselines
from vsagents.terminal import say

_SHOWN = {"pictures": Likeness.REDRAWN, "prompts": Likeness.OTHER_WORDS, "questions": Likeness.OTHER_WORDS}
"""The digests in a part's settings of what its game can show, with what a difference in each may mean."""
_SPOT_CHECK = 6
"""While those digests stand, so many of a part's recorded prompts are made again."""
_EPISODES = 16
"""After an upgrade, the baselines play so many of a part's recorded episodes again, which meets every partner."""
_LISTED = 8
_IGNORING = " If an argument cannot change a reply, as a key cannot, name it in the client's resume_ignores."


@dataclass
class Changes:
    """What differs between a folder and a job."""

    folder: RunFolder
    starts: Sequence[Start]
    """The folder's, and this one."""
    refused: list[str] = field(default_factory=list)
    parts: dict[str, str] = field(default_factory=dict)
    """Why some parts cannot go on, whatever the job's arguments."""
    notices: list[str] = field(default_factory=list)
    on_trial: dict[Agent, str] = field(default_factory=dict)
    """The agents that must make their recorded moves again, each with the cause."""
    remedy: str = ""

    def compare_settings(self, old: Json, new: Json, place: str = "") -> None:
        found = differences(old, as_json(new), place)
        self.refused += [f"{name} was {reprlib.repr(was)}, now {reprlib.repr(now)}" for name, was, now in found]

    def compare_inputs(self, old: Inputs, new: Inputs, subject: Agent | Setting) -> Inputs:
        """Returns those to keep. An agent whose own code may play otherwise is put on trial."""
        edited = edited_inputs(old, new)
        added = (new.arguments | new.sources).keys() - old.arguments.keys() - old.sources.keys()
        unknown = [name for name in added if not name.startswith(ATTRIBUTE)]
        what = ", ".join([name for name in edited if name != new.label][:_LISTED]) or "its code or what it holds"
        cause = f"Changed in {new.label} since the last start: {what}."
        cause = cause if edited else f"The run has no full digest of {new.label}."
        # Only a model cannot be asked again for nothing.
        policy = isinstance(subject, Agent) and not subject.model
        if not policy and (changed := changed_inputs(old, new)):
            self.refused += [f"{name}, which {new.label} was given, has changed" for name in changed]
            self.remedy = _IGNORING if new.arguments else self.remedy
        elif isinstance(subject, Agent) and subject.runs_users_code and (edited or unknown):
            self.on_trial[subject] = cause
        elif edited or unknown or not old.label:
            self.notices.append(f"{cause} What was played is kept, so choose another folder if it is not the same.")
        else:
            return old
        # A file that was not there at first is one that the agent writes.
        files = {name: content for name, content in new.files.items() if name in old.files or not old.label}
        arguments = {name: old.arguments.get(name, content) for name, content in new.arguments.items()}
        return new.model_copy(update={"arguments": arguments, "files": files})

    def try_agent(self, agent: Agent, played: Mapping[str, Part | None], agents: Mapping[str, Agent]) -> None:
        """`played` has the parts that hold its moves, each with the job's own if it has one."""
        cause = self.on_trial[agent]
        if absent := [name for name, part in played.items() if part is None]:
            raise ValueError(f"{cause} To have its moves checked, ask for {', '.join(absent[:_LISTED])} too.")
        say(f"{cause} Checking that it still makes its recorded moves.")
        try:
            for part in filter(None, played.values()):
                rehearse(self.folder, part, agents, agent)
        except Differs as place:
            raise ValueError(
                f"{cause} It does not repeat {place}, so it plays otherwise, or takes random numbers from elsewhere "
                "than seat.rng. Choose another folder."
            ) from None
        self.notices.append(f"{agent.label} still makes all its recorded moves, so the run goes on.")

    def compare_part(self, old: Json, part: Part, agents: Mapping[str, Agent]) -> None:
        self.compare_settings(_without_digests(old), _without_digests(part.settings), part.name)
        if self.refused:
            return
        changed = [key for key in _SHOWN if key in part.settings and old.get(key) != part.settings[key]]
        try:
            if len({(start.versions.get("vsenvs"), start.commit) for start in self.starts}) > 1:
                rehearse_baselines(self.folder, part, agents, _EPISODES)
            found = rehearse(self.folder, part, agents, most=-1 if changed and part.journalled else _SPOT_CHECK)
        except Differs:
            self.parts[part.name] = f"the episodes of {part.name} do not play out as they were recorded"
            return
        # The digests cover all that a game can show. Where the journals hold all that it did show, they decide.
        if found is None or not part.journalled:
            found = max([found or Likeness.SAME, *(_SHOWN[key] for key in changed if key in old)])
        if found is Likeness.OTHER_WORDS:
            self.parts[part.name] = f"the prompts of {part.name} have other wording"
        elif found is Likeness.REDRAWN and "pictures" not in changed:
            return  # pictures that are the same at their source differ only by how they were scaled and saved
        elif found is Likeness.REDRAWN and (packages := " and ".join(changed_drawing(self.starts))):
            notice = f"Another version of {packages} draws the pictures a little differently. The run goes on."
            self.notices += [] if notice in self.notices else [notice]
        elif found is not Likeness.SAME:
            self.parts[part.name] = f"the pictures of {part.name} have changed"

    def refuse(self) -> None:
        """Raise if the job cannot go on in the folder."""
        path = self.folder.path
        if self.refused:
            listed = "; ".join(self.refused[:_LISTED])
            raise ValueError(f"{path} holds a run with other settings: {listed}. Choose another folder.{self.remedy}")
        if self.parts:
            raise ValueError(
                f"Since the run in {path} began, {'; '.join(self.parts.values())}. One score cannot cover both the "
                "old and the new. To go on with the rest of the run, leave these parts out with --games or --tasks. "
                f"To do a part again, move its folder out of the run, "
                f"such as {path / 'units' / next(iter(self.parts))}."
            )


def _without_digests(settings: Json) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key not in _SHOWN}
