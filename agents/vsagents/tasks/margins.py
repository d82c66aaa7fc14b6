"""About how far an interval will reach on each side of a score, before the run. docs/methods.md checks the figures."""

from vsagents.anchors.store import shipped_anchors, shipped_settings, unevenness_of
from vsagents.episodes.setting import Setting
from vsagents.stats import intervals


def margin_at(count: int, deviation: float) -> float:
    """For values that vary just as much as usual."""
    return intervals.reach(deviation**2, count - 1, count, deviation)


def episode_deviation(setting: Setting) -> float | None:
    """The usual standard deviation of one episode's score, from the anchors that ship: a dry run measures none.

    Those of the game's default setting stand in for another's. None if there are none at all.
    """
    if not shipped_anchors(setting) and shipped_settings(setting):
        setting = Setting.of(setting.id)
    scale = shipped_anchors(setting)
    return 100 * scale.spread(unevenness_of(setting)) / scale.span if scale and scale.usable else None
