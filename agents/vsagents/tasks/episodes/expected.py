"""The expected return of a small game, from how often an agent chose each action in each situation."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from vsagents.episodes.replay import replay
from vsagents.episodes.setting import ANCHORS, Deal, Setting, episode_at, self_play
from vsagents.log.folder import RunFolder
from vsagents.log.records import EpisodeResult
from vsagents.stats import intervals
from vsagents.stats.intervals import Estimate
from vsenvs import Game
from vsenvs.episode import Episode
from vsenvs.protocol import Exact

_ROUNDS = 30
_CYCLES = 10
_FEWEST_CHOICES = 2
"""For each situation, on average. With fewer the interval does not hold, so it is all that any policy can expect."""


Choices: TypeAlias = tuple[tuple[int, int], ...]
"""The situation and the action of each move of the scored seats."""


class ChoicesResult(EpisodeResult):
    """An episode's result with what its journal tells. No run stores it."""

    choices: Choices


class _Situations:
    """Finds where the moves of an episode stand in a game's list of situations."""

    def __init__(self, game: Game[Any]) -> None:
        assert game.protocol.exact
        reached = (episode_at(game, situation) for situation in game.protocol.exact.situations)
        self._places = {self._known(episode, episode.to_move[0]): place for place, episode in enumerate(reached)}

    @staticmethod
    def _known(episode: Episode, seat: int) -> tuple[int, str, str]:
        """In words, since a user's views need not be comparable."""
        view = episode.state.view(seat)
        return seat, episode.game.text(view), episode.game.history(view)

    def choices(self, steps: Iterable[Episode], scored: Sequence[int]) -> Choices:
        """`steps` has the episode before each step, and at its end."""
        moves: list[tuple[int, int, int]] = []
        for step, episode in enumerate(steps):
            moves += [
                (step, seat, self._places[self._known(episode, seat)]) for seat in episode.to_move if seat in scored
            ]
        return tuple((place, episode.actions[step][seat]) for step, seat, place in moves)


def with_choices(
    game: Game[Any], folder: RunFolder, part: str, results: Mapping[int, EpisodeResult]
) -> list[ChoicesResult]:
    """So small a game has few different episodes, and each of them is played again only once."""
    situations, known = _Situations(game), dict[tuple[int, str], Choices]()
    for index, result in results.items():
        if (result.stratum, result.digest) not in known:
            transcript = folder.episode(part, index)
            scored = [game.seats.index(seat) for seat in transcript.header.scored] if transcript.header else []
            known[result.stratum, result.digest] = situations.choices(replay(transcript, game), scored)
    return [
        ChoicesResult.model_construct(**vars(each), choices=known[each.stratum, each.digest])
        for each in results.values()
    ]


def choices_in(deal: Deal, steps: Iterable[Mapping[str, str]]) -> Choices:
    """For an episode without a journal: from the actions of each of its steps, by seat."""
    episode = deal.begin()

    def played() -> Iterator[Episode]:
        for actions in steps:
            yield episode
            episode.step({seat: episode.read(seat, actions[episode.seats[seat]]) for seat in episode.to_move})
        yield episode

    return _Situations(deal.setting.game).choices(played(), deal.team.scored)


def counted(exact: Exact, episodes: Iterable[Choices]) -> np.ndarray:
    """Situations x actions: how often each was chosen."""
    counts = np.zeros(np.shape(exact.equilibrium), int)
    for choice, count in Counter(choice for choices in episodes for choice in choices).items():
        counts[choice] = count
    return counts


def counts_at_random(setting: Setting, exact: Exact, episodes: int) -> np.ndarray:
    """About what `counted` finds after so many episodes. All seats play at random, which compiles nothing."""
    situations, teams = _Situations(setting.game), setting.teams("random", "random")
    deals = [setting.deal(teams, index, ANCHORS) for index in range(_CYCLES * setting.cycle)]
    played = (
        situations.choices(self_play(setting.game, deal.team.players, deal.seed, deal.start), deal.team.scored)
        for deal in deals
    )
    return np.rint(counted(exact, played) * episodes / len(deals)).astype(int)


def expected_return(exact: Exact, counts: np.ndarray) -> Estimate:
    """What the policy that made these choices, situations x actions, can expect under the decision protocol.

    To first order the return is a sum of one mean for each situation, so their intervals are combined as any others.
    """
    policy = _policy(exact, counts)
    value, below, above = exact.expected_return(policy), [], []
    if counts.sum() < _FEWEST_CHOICES * len(counts):
        return Estimate(value, -math.inf, math.inf).within(*exact.returns)
    for situation, row in enumerate(counts):
        returns = [exact.expected_return(_replaced(policy, situation, sure)) for sure in np.eye(len(row))]
        low, high = min(returns), max(returns)
        if row.any() and not math.isclose(low, high, abs_tol=1e-9):
            _, low, high = intervals.estimate(np.repeat(returns, row).tolist(), (high - low) / 2).within(low, high)
        below.append(value - low)
        above.append(high - value)
    return Estimate(value, value - math.hypot(*below), value + math.hypot(*above)).within(*exact.returns)


def _policy(exact: Exact, counts: np.ndarray) -> np.ndarray:
    """A situation that never came up is taken to be played as well as the others.

    That is a mixture of the equilibrium and random play, in the share that the whole policy lies between those two.
    Random play alone there would mark down a perfect player, and the equilibrium alone would flatter a weak one.
    """
    totals = counts.sum(axis=1, keepdims=True)
    seen, best, uniform = counts / np.maximum(totals, 1), np.array(exact.equilibrium), np.ones(counts.shape)
    uniform /= counts.shape[1]
    floor, ceiling, skill = exact.expected_return(uniform), exact.expected_return(best), 1.0
    for _ in range(_ROUNDS):
        policy = np.where(totals, seen, skill * best + (1 - skill) * uniform)
        if ceiling > floor:
            skill = float(np.clip((exact.expected_return(policy) - floor) / (ceiling - floor), 0, 1))
    return policy


def _replaced(policy: np.ndarray, situation: int, chances: np.ndarray) -> np.ndarray:
    changed = policy.copy()
    changed[situation] = chances
    return changed
