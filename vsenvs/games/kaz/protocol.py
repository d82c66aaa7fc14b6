"""How knights, archers and zombies is benchmarked."""

import math
from dataclasses import replace

import numpy as np

from vsenvs.facts import Fact, Many, Number, Place, Scene, matched, nearness
from vsenvs.games.kaz.players import PARTNERS
from vsenvs.games.kaz.players.rollouts import same_outcome
from vsenvs.games.kaz.rules import FIGHTERS, HEIGHT, HORIZON, KNIGHT, MOST_ZOMBIES, SPAWN_PERIOD, WIDTH
from vsenvs.games.kaz.values import STEPS
from vsenvs.games.kaz.view import KazView, shown
from vsenvs.protocol import Perception, Prediction, Protocol, Valuation
from vsenvs.recipe import Recipe

PLACE = Place(Number(0, WIDTH, whole=False), Number(0, HEIGHT, whole=False))
FACTS = {
    **{name: Fact(PLACE, f"the centre of the {name}") for name in FIGHTERS},
    **{
        f"{name}_facing": Fact(Number(0, 350, whole=False), f"the {name}'s facing, in degrees clockwise from up")
        for name in FIGHTERS
    },
    "zombie_count": Fact(Number(0, MOST_ZOMBIES), "how many zombies are on the field"),
    "zombies": Fact(Many(PLACE, MOST_ZOMBIES), "the centre of every zombie"),
}
PAPER_RADIUS, PAPER_ZOMBIES = 100, 5
RADIUS, DEGREES = 40, 10
NUDGE = 250


def truth(view: KazView) -> Scene:
    named = list(zip(FIGHTERS, view.fighters, strict=True))
    return {
        **{name: shown(fighter) for name, fighter in named},
        **{f"{name}_facing": fighter.heading for name, fighter in named},
        "zombie_count": len(view.zombies),
        "zombies": tuple(sorted(map(shown, view.zombies))),
    }


def _fighters_found(scene: Scene, answer: Scene, radius: float) -> float:
    return sum(nearness(math.dist(scene[name], answer[name]), radius) for name in FIGHTERS if name in answer)


def paper_score(scene: Scene, answer: Scene) -> float:
    """The paper's scenes have at most five zombies, so any five of them earn the zombies' share."""
    there, said = scene["zombies"], answer.get("zombies")
    if said is None or not there:
        zombies = float(said == there)
    else:
        zombies = min(1.0, matched(there, said, PAPER_RADIUS) / min(len(there), PAPER_ZOMBIES))
    counted = answer.get("zombie_count") == scene["zombie_count"]
    return (_fighters_found(scene, answer, PAPER_RADIUS) + counted + 2 * zombies) / 5


def score(scene: Scene, answer: Scene) -> float:
    """A fifth for each fighter's place, a tenth for each facing, and the rest for zombies found and not invented."""
    errors = (answer[key] - scene[key] for name in FIGHTERS if (key := f"{name}_facing") in answer)
    facings = sum(nearness(abs((error + 180) % 360 - 180), DEGREES) for error in errors)
    there, said = scene["zombies"], answer.get("zombies")
    if said is None or not there:
        zombies = float(said == there)
    else:
        zombies = matched(there, said, RADIUS) / max(len(there), len(said))
    return (2 * _fighters_found(scene, answer, RADIUS) + facings + 4 * zombies) / 10


def nudge(view: KazView, rng: np.random.Generator) -> KazView:
    """One fighter, moved across toward the middle by so much that its old place earns nothing."""
    seat, fighters = int(rng.integers(len(FIGHTERS))), list(view.fighters)
    shift = NUDGE if fighters[seat].x < WIDTH / 2 else -NUDGE
    fighters[seat] = fighters[seat]._replace(x=fighters[seat].x + shift)
    mace = (view.mace[0] + shift, view.mace[1]) if view.mace and seat == KNIGHT else view.mace
    return replace(view, fighters=tuple(fighters), mace=mace)


def ending(view: KazView) -> str:
    for name, fighter in zip(FIGHTERS, view.fighters, strict=True):
        if not fighter.alive:
            return f"the {name} was caught"
    return "a zombie got through" if view.escaped else "held out to the end"


_PROTOCOL = Protocol(
    quick_episodes=5,
    anchor_episodes=300,
    recipe=Recipe(steps=30_000_000, layers=(128, 128), copies=512, minibatches=8, entropy=0.01),
    oracle="Each seat plans alone on the zombies' exact chances: the archer shoots along the top, the knight hunts.",
    paper_anchors=(1.0, 20.0),
    perception=Perception(
        FACTS,
        truth,
        score,
        paper_score,
        teams=(("sloppy", "sloppy"), ("random", "heuristic"), ("sloppy", "heuristic")),
        note="A place is [x, y] on the labelled axes: x from 0 to 1280 to the right, y from 0 to 720 downward.",
        nudge=nudge,
    ),
    prediction=Prediction(
        {("heuristic", "heuristic"): 1, ("sloppy", "sloppy"): 1}, same_outcome=same_outcome, like_paper=False
    ),
    valuation=Valuation(
        f"After each action, several judges fight on for {STEPS} steps, and meet the same zombies. A move loses the "
        "least that any of them finds.",
        error=0.5,
        # Only a step into danger loses much, so a fighter that dodges and never attacks would score near 100.
        single_moves=False,
        teams=(("steady", "hesitant"),),
    ),
    ending=ending,
    partners=PARTNERS,
)
_CAVEAT = "The oracle was tuned for the default horizon and spawn period, and may be far from the best with others."


def protocol_for(horizon: int, spawn_period: int) -> Protocol:
    # A zombie that appears in the last step cannot be killed.
    protocol = replace(_PROTOCOL, bounds=(0, (horizon - 1) // spawn_period))
    if (horizon, spawn_period) == (HORIZON, SPAWN_PERIOD):
        return protocol
    return replace(protocol, paper_anchors=None, oracle_caveat=_CAVEAT)
