"""What the replay's menus call a part and its episodes: games, agents and partners by the names that people know."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from vsagents.log.folder import game_of, task_of
from vsagents.log.records import EpisodeHeader, EpisodeResult
from vsagents.report.run import Run
from vsagents.tasks import TASKS
from vsagents.tasks.episodes.partner_tables import partner_habits


@dataclass(frozen=True)
class Menu:
    """Of one part."""

    title: str
    about: str
    competitive: bool
    pair: tuple[str, str] | None
    """In cross-play, the agent in the first seat and the one in the rest."""
    partners: Mapping[str, str]
    """Where the part meets several in turn: how each plays, if that is known."""

    @classmethod
    def of(cls, run: Run, part: str) -> "Menu":
        plan, task, pair = run.plans[part], TASKS.get(task_of(part)), run.pairs.get(part)
        competitive = plan.about.get("family") == "competitive"
        if pair:
            title = f"{game_of(part)}: {(' against ' if competitive else ' with ').join(pair)}"
        else:
            kind = task.title if task else task_of(part).replace("_", " ").capitalize()
            title = f"{kind}: {', '.join(part.split('/')[1:])}"
        suite = plan.settings.get("suite", ())
        habits = partner_habits(plan.settings) if suite else {}
        partners = {name: habits.get(name, "") for name in suite}
        return cls(title, task.description if task else "", competitive, pair, partners)

    def team(self, header: EpisodeHeader) -> list[str]:
        """Who is in each seat."""
        return [self.pair[min(seat, 1)] for seat in range(len(header.team))] if self.pair else header.team

    def partner(self, header: EpisodeHeader) -> str | None:
        others = (who for seat, who in enumerate(header.team) if f"player_{seat}" not in header.scored)
        return next(others, None) if self.partners else None

    def outcome(self, header: EpisodeHeader, result: EpisodeResult | None) -> str:
        partner = self.partner(header)
        beside = f"{'against' if self.competitive else 'beside'} {partner}, " * bool(partner)
        return beside + (self._ending(header, result) if result else "unfinished")

    def _ending(self, header: EpisodeHeader, result: EpisodeResult) -> str:
        """Where rivals are scored together, their mean return says nothing."""
        returns, team = result.returns, self.team(header)
        if len(header.scored) == len(returns) > 1:
            if self.competitive and math.isclose(sum(returns), 0, abs_tol=1e-6):
                seat = returns.index(max(returns))
                return f"{team[seat]} won as player_{seat}" if returns[seat] > 0 else "a draw"
            if len(set(returns)) > 1:
                return f"returns {' and '.join(f'{round(each, 3):zg}' for each in returns)}"
        return f"return {round(result.mean_return, 3):zg}"
