"""How a game is benchmarked, declared as data. Shared code asks what is there and holds no game's name."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from vsenvs.facts import Fact, Scene
from vsenvs.recipe import Recipe

Team: TypeAlias = tuple[str, ...]
"""A baseline's name for each seat."""
IN_CONCERT = "everyone else will always make the move that goes best with yours"
"""For `Valuation.others`, where a value is that of the best joint move."""


@dataclass(frozen=True)
class Perception:
    """What a model reports of a scene, and how that is scored.

    Both scores run from 0 to 1 and take the truth, then the answer. An answer holds only the facts that could be read.
    """

    facts: Mapping[str, Fact]
    truth: Callable[[Any], Scene]
    """From a seat's view to every fact."""
    score: Callable[[Scene, Scene], float]
    """Credit for what changes from scene to scene alone, so that a blind answer gets little."""
    paper_score: Callable[[Scene, Scene], float]
    teams: tuple[Team, ...]
    """Who plays the episodes that scenes are cut from, in turn."""
    note: str = ""
    """What the model must know to answer, such as how places are written."""
    nudge: Callable[[Any, np.random.Generator], Any] | None = None
    """For the belief-inertia probe: the view with one piece moved or turned, so that its truth differs."""


@dataclass(frozen=True)
class Prediction:
    """How questions on another player's next action are made.

    The seat after the predicted one is asked; in a game of one seat, a spectator.
    """

    teams: Mapping[Team, int]
    """Who plays, and each team's share of the questions."""
    seats: tuple[int, ...] | None = None
    """The seats that are predicted; None for all."""
    kind: Callable[[str], str] = str
    """From an action's name to the class that it is balanced in. By default each action is a class."""
    shares: Mapping[str, float] = field(default_factory=dict)
    """The weight of each class among the questions; 1 for those not named."""
    same_outcome: Callable[[Any, int], Iterable[int]] | None = None
    """From the predicted seat's view and its action to all actions that would do the same."""
    candidates: Callable[[Any], Sequence[int]] | None = None
    """From the asked seat's view to the actions offered, where the true legal ones would give away a secret."""
    imagine: Callable[[Any, Callable[..., int], np.random.Generator], Any] | None = None
    """From the asked seat's view and the other's baseline to a draw of the view that the other may have.

    The ceiling uses it. Without it, the ceiling is that of knowing the other's view as well as its policy.
    """
    like_paper: bool = True
    """False where the paper predicted models or people, so that its figures cannot be compared."""


@dataclass(frozen=True)
class Belief:
    """A question on what another player can know."""

    question: str
    choices: tuple[str, ...]
    answer: str
    own: str
    """The choice that the asked seat's own knowledge suggests. Where it is the answer, the question is a control."""


@dataclass(frozen=True)
class Situation:
    """An information state, as the way to reach it."""

    name: str
    start: Mapping[str, Any]
    actions: tuple[str, ...]
    only: str | None = None
    """The action that is better whatever the other does, if there is one. Such situations are the controls."""


@dataclass(frozen=True)
class Exact:
    """For a game so small that a policy can be sampled wherever it might have to act."""

    situations: tuple[Situation, ...]
    expected_return: Callable[[np.ndarray], float]
    """From probabilities, situations x actions, to the mean return under the decision protocol."""
    exploitability: Callable[[np.ndarray], float]
    equilibrium: tuple[tuple[float, ...], ...]
    returns: tuple[float, float] = (-math.inf, math.inf)
    """The least and the most that any policy can expect."""
    most_exploitable: float = math.inf


@dataclass(frozen=True)
class Valuation:
    """What there is to know about `Game.action_values`, and how positions are found in which to value a move."""

    method: str = ""
    """How the values are found, in a sentence."""
    error: float = 0.0
    """By how much the difference between two values may be wrong, in points of return. It is 0 for exact values."""
    single_moves: bool = True
    """Whether single moves tell strong players from weak ones. If not, the moves task leaves the game out."""
    others: str = "the other players will play well"
    """What the values suppose of the others, as a clause for the prompt of the moves task."""
    slight: float = 0.0
    """The moves task calls a move sound if its regret is at most this, or at most `error`."""
    dearest: float = math.inf
    """It charges no move more than this, since a few positions would decide the score."""
    judges: tuple[str, ...] = ()
    """Strong baselines, where the setting has them. It asks nothing where the move of one would be charged."""
    rough: Callable[[Any], Mapping[int, float]] | None = None
    """Where the values are slow to sample: quick ones, by which it picks the positions that are worth valuing."""
    teams: tuple[Team, ...] = ()
    """Who plays the episodes that positions are cut from, in turn. By default, `heuristic` in every seat."""
    slips: tuple[float, ...] = (0.0, 0.1, 0.3, 1.0)
    """The chances that a move is a random one instead. Each seat draws one of them for each episode."""
    kind: Callable[[str], str] = str
    """From an action's name to the kind that its regret is counted under. By default each action is a kind."""
    sampled: int = 8
    """How many moves of an episode are valued in the search for positions. Raise it where few of them matter."""


@dataclass(frozen=True)
class Partner:
    """A baseline that an agent meets in the other seat of a game for two."""

    name: str
    about: str
    """How it plays, in a sentence."""
    reply: str = "oracle"
    """The baseline that earns the most for itself beside this partner. Its return there is a score of 100."""
    exact: bool = False
    """Whether no policy can expect more than `reply` does."""
    held_out: bool = False
    """Whether it is kept for testing, so that agents should not be trained with it."""


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """The decision task of a game, and whichever other tasks and measures it has."""

    episodes: int = 10
    """The number of episodes under the preset "paper"."""
    quick_episodes: int = 4
    """The number of episodes under the preset "quick". Cheap and uneven games get the most."""
    seats: tuple[int, ...] | None = None
    """The seats that the agent takes in turn, against `opponent`. None: it plays all seats at once."""
    starts: tuple[Mapping[str, Any], ...] = ()
    """Reset options that are dealt in turn, equally often in each seat."""
    training_options: Mapping[str, Any] = field(default_factory=dict)
    """What the train split changes, in a setting where every seed would play the benchmark's own episode."""
    frames: int = 1
    """How many recent pictures, or texts, a model sees."""
    bounds: tuple[float, float] = (-math.inf, math.inf)
    """The least and the most that an episode can return."""

    anchor_episodes: int = 1000
    """The fewest episodes that an anchor is measured on."""
    exact_returns: Callable[[Team], Sequence[float] | None] | None = None
    """A team's expected return in each seat, where that can be computed instead of measured."""
    oracle: str = ""
    """How the oracle works, in a sentence."""
    oracle_caveat: str = ""
    """For a setting in which the oracle is not known to be exact or near the best: a sentence that says so, and why."""
    optimum: float | None = None
    """The best expected return, where it is known."""

    paper_anchors: tuple[float, float] | None = None
    """The paper's returns for random play and for its oracle."""
    paper_score: Callable[[Mapping[str, int], int], float] | None = None
    """From an episode's events and steps to the paper's score, where that is not its normalised return."""
    paper_note: str = ""
    """A sentence that stands beside the paper's score wherever it is shown, if that can mislead."""

    people_return: float | None = None
    """The mean return of people who played with these options, in the seats of the decision task."""
    people_note: str = ""
    """A sentence that stands beside it, and says whose games those were."""

    noted: tuple[str, ...] = ()
    """Events to show beside the return, which hides them."""
    mistakes: Callable[[Any, int], Mapping[str, bool]] | None = None
    """From a view and the action taken there to each mistake that was open, and whether it was made."""
    ending: Callable[[Any], str] | None = None
    """From a seat's last view to how the episode ended for it, as one of a few phrases such as "out of lives"."""
    cooperation: Callable[[Mapping[str, int]], tuple[int, int]] | None = None
    """From an episode's events to how many of them were cooperative, out of how many that count."""

    perception: Perception | None = None
    """For the perception task: the facts that a model is to read from the picture."""
    prediction: Prediction | None = None
    """For the reasoning task: how questions on another seat's next action are made."""
    beliefs: Callable[[Any], Sequence[Belief]] | None = None
    """For the false-belief probe: the questions that can be put to a seat with this view."""
    exact: Exact | None = None
    """For the exact probe, in a game small enough to ask an agent at every information state."""
    valuation: Valuation = Valuation()
    """What the benchmark needs to know about `Game.action_values`, such as their error."""
    partners: tuple[Partner, ...] = ()
    """For a game with two seats. In a competitive game they form a ladder, from the weakest to the strongest."""
    recipe: Recipe = field(default_factory=Recipe)
    """How `vsenvs train` learns the game."""
