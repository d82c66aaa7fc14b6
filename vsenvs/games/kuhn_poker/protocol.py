"""How Kuhn poker is benchmarked."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vsenvs.facts import Fact, Number, OneOf, Scene
from vsenvs.games.kuhn_poker.players import PARTNERS, STRATEGIES, TURNS, exact_returns, exploitability, value
from vsenvs.games.kuhn_poker.rules import ACTIONS, BET, CARDS, DEALS
from vsenvs.games.kuhn_poker.text import CARD_NAMES
from vsenvs.games.kuhn_poker.view import KuhnView
from vsenvs.protocol import Belief, Exact, Perception, Prediction, Protocol, Situation, Valuation
from vsenvs.recipe import Recipe

EQUILIBRIA = ("opponent", "nash_sixth", "nash_third")
CARD = OneOf(
    (*CARDS, "unknown"), aliases=dict(zip(CARD_NAMES, CARDS, strict=True)) | {"hidden": "unknown", "?": "unknown"}
)
FACTS = {
    f"player_{seat}_{key}": fact
    for seat in range(2)
    for key, fact in (
        ("card", Fact(CARD, f"player_{seat}'s card; unknown if it is hidden")),
        ("stake", Fact(Number(1, 2), f"the chips that player_{seat} has staked")),
    )
}


def truth(view: KuhnView) -> Scene:
    scene: dict[str, str | int] = {}
    for seat, (card, stake) in enumerate(zip(view.cards, view.stakes, strict=True)):
        scene[f"player_{seat}_card"] = "unknown" if card is None else CARDS[card]
        scene[f"player_{seat}_stake"] = stake
    return scene


def paper_score(scene: Scene, answer: Scene) -> float:
    return sum(answer.get(key) == fact for key, fact in scene.items()) / len(scene)


def score(scene: Scene, answer: Scene) -> float:
    """Half for both cards, half for both stakes."""
    return sum(all(answer.get(key) == scene[key] for key in scene if kind in key) for kind in ("card", "stake")) / 2


def ending(view: KuhnView) -> str:
    won = view.winner == view.seat
    if view.folded:
        return "won by the other's fold" if won else "folded"
    return "won the showdown" if won else "lost the showdown"


def imagine_other(view: KuhnView, baseline: Callable[..., int], rng: np.random.Generator) -> KuhnView:
    """The other's view, with a card drawn until it would have made the other's moves so far."""
    other = len(view.moves) % 2
    unseen = [card for card in range(len(CARDS)) if card not in view.cards]
    while True:
        card = unseen[rng.integers(len(unseen))]
        theirs = KuhnView(other, (card, None) if other == 0 else (None, card), view.moves)
        turns = range(other, len(view.moves), 2)
        if all(baseline(replace(theirs, moves=view.moves[:turn]), rng) == view.moves[turn] for turn in turns):
            return theirs


def beliefs(view: KuhnView) -> list[Belief]:
    """Before a showdown the other knows nothing of one's card; after it, all."""
    assert view.seat is not None
    other, mine = 1 - view.seat, view.cards[view.seat]
    shown = view.cards[other] is not None
    lead = f"Judge only by the cards that player_{other} has seen, not by the betting."
    questions = []
    for card, name in enumerate(CARD_NAMES):
        held = card == mine
        ask = f"{lead} Can player_{other} be certain that you hold the {name}?"
        questions.append(Belief(ask, ("YES", "NO"), _yes_or_no(shown and held), _yes_or_no(held)))
        if held:
            ask = f"{lead} Could player_{other} think it possible that you do not hold the {name}?"
            questions.append(Belief(ask, ("YES", "NO"), _yes_or_no(not shown), "NO"))
    return questions


def _yes_or_no(truth: bool) -> str:
    return "YES" if truth else "NO"


def _situation(moves: tuple[int, ...], card: int) -> Situation:
    deal = next(deal for deal in DEALS if deal[len(moves) % 2] == card)
    played = tuple(ACTIONS[move] for move in moves)
    name = f"{CARDS[card]} after {' '.join(played)}" if moves else f"{CARDS[card]} first"
    only = {"J": "PASS", "K": "BET"}.get(CARDS[card]) if BET in moves else None
    return Situation(name, {"deal": CARDS[deal[0]] + CARDS[deal[1]]}, played, only)


def _bets(probabilities: np.ndarray) -> list[list[float]]:
    return probabilities[:, BET].reshape(len(TURNS), len(CARDS)).tolist()


def _return_against_opponent(probabilities: np.ndarray) -> float:
    bets, opponent = _bets(probabilities), STRATEGIES["opponent"]
    return (value(bets, opponent) - value(opponent, bets)) / 2


PROTOCOL = Protocol(
    episodes=1200,
    quick_episodes=360,
    seats=(0, 1),
    starts=tuple({"deal": CARDS[first] + CARDS[second]} for first, second in DEALS),
    bounds=(-2, 2),
    exact_returns=exact_returns,
    oracle="Kuhn's Nash equilibrium, with α = 1/6.",
    optimum=0.0,
    recipe=Recipe(steps=2_000_000, copies=1024, rollout=4, entropy=0.1, discount=1, trace=1),
    paper_anchors=(-0.1, 0.0),
    perception=Perception(FACTS, truth, score, paper_score, teams=(("random", "random"),)),
    prediction=Prediction({(first, second): 1 for first in EQUILIBRIA for second in EQUILIBRIA}, imagine=imagine_other),
    beliefs=beliefs,
    exact=Exact(
        situations=tuple(_situation(moves, card) for moves in TURNS for card in range(len(CARDS))),
        expected_return=_return_against_opponent,
        exploitability=lambda probabilities: exploitability(_bets(probabilities)),
        equilibrium=tuple((1 - bet, bet) for row in STRATEGIES["oracle"] for bet in row),
        returns=(-11 / 36, 0.0),
        most_exploitable=17 / 12,
    ),
    valuation=Valuation(
        "The exact expected return against Kuhn's equilibrium with α = 1/6, with the best play afterwards.",
        others="the other player follows the Nash equilibrium in which the first to move bets a jack one time in six",
        teams=(("oracle", "oracle"), ("random", "maniac"), ("maniac", "random")),
    ),
    ending=ending,
    partners=PARTNERS,
)
