"""How Hanabi is benchmarked, and how a model's report of the table is scored.

Mistakes and beliefs are judged only from hints and the cards in sight, never from a convention. The next player also
sees the asked seat's hand, so a question about its beliefs is asked only if the answer is the same whatever that hand
is.
"""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from vsenvs import seeds
from vsenvs.facts import Fact, Many, Maybe, Number, OneOf, Scene, overlap
from vsenvs.games.hanabi.kernel import state_of
from vsenvs.games.hanabi.players import PARTNERS
from vsenvs.games.hanabi.players.knowledge import among, needs, options, unseen
from vsenvs.games.hanabi.rules import COLOURS, HINTS, LIVES, Kind, Variant, members
from vsenvs.games.hanabi.values import UNIT, judges_for, rough_values
from vsenvs.games.hanabi.view import HanabiView, possible_actions
from vsenvs.protocol import Belief, Perception, Prediction, Protocol, Team, Valuation
from vsenvs.recipe import Recipe

UNKNOWN = "unknown"
NOTE = (
    "A card's colours and ranks are those that hints still allow, as shown under it, whatever its face. "
    "Where a hand is a card short, that card is null and its two lists are empty."
)
WEIGHTS = {"faces": 0.35, "hinted": 0.35, "fireworks": 0.2, "tokens": 0.1}

_VALUE_ERRORS = {(2, 2): 0.1, (2, 5): 0.2, (3, 5): 0.4, (4, 5): 0.4, (5, 5): 0.4}
"""By players and colours. The game's page says how they were measured."""


def _perception(variant: Variant, teams: tuple[Team, ...]) -> Perception:
    return Perception(
        _facts(variant), truth, partial(score, variant), partial(paper_score, variant), teams, NOTE, nudge
    )


def _places(variant: Variant) -> Iterator[tuple[str, int, int]]:
    for seat in range(variant.players):
        for place in range(variant.hand_size):
            yield f"player_{seat}_card_{place}", seat, place


def _facts(variant: Variant) -> dict[str, Fact]:
    colours = COLOURS[: variant.colours]
    faces = (*map(variant.card_name, range(len(variant.copies))), UNKNOWN)
    face = Maybe(OneOf(faces, f'colour and rank, such as "red 2", or "{UNKNOWN}" if hidden', _short_faces(faces)))
    allowed = OneOf(colours, "a colour's name", {colour[0]: colour for colour in colours})
    facts = {"lives": Fact(Number(0, LIVES), "lives left"), "hint_tokens": Fact(Number(0, HINTS), "hint tokens left")}
    for colour in colours:
        facts[f"{colour}_firework"] = Fact(Number(0, variant.ranks), f"the {colour} firework's top rank")
    for key, seat, place in _places(variant):
        facts[key] = Fact(face, f"player_{seat}'s card {place}")
        facts[f"{key}_colours"] = Fact(Many(allowed, len(colours)), "its allowed colours")
        facts[f"{key}_ranks"] = Fact(Many(Number(1, variant.ranks), variant.ranks), "its allowed ranks")
    return facts


def _short_faces(faces: tuple[str, ...]) -> dict[str, str]:
    """The picture gives a colour by its first letter, and says "hidden" on a card's back."""
    short = {"hidden": UNKNOWN, "?": UNKNOWN}
    for colour, rank in (face.split() for face in faces if face != UNKNOWN):
        short |= dict.fromkeys([colour[0] + rank, f"{colour[0]} {rank}", colour + rank], f"{colour} {rank}")
    return short


def truth(view: HanabiView) -> Scene:
    variant = view.variant
    scene: dict[str, Hashable] = {"lives": view.lives, "hint_tokens": view.hints}
    scene |= {f"{COLOURS[colour]}_firework": height for colour, height in enumerate(view.fireworks)}
    for key, seat, place in _places(variant):
        scene |= {key: None, f"{key}_colours": (), f"{key}_ranks": ()}
        for held in view.hands[seat][place : place + 1]:
            scene[key] = UNKNOWN if held.card is None else variant.card_name(held.card)
            scene[f"{key}_colours"] = tuple(sorted(COLOURS[colour] for colour in members(held.colours)))
            scene[f"{key}_ranks"] = tuple(rank + 1 for rank in members(held.ranks))
    return scene


def _flags(variant: Variant, key: str) -> tuple[Hashable, ...]:
    """All that a list of colours or ranks can hold; nothing for any other fact."""
    if key.endswith("_colours"):
        return COLOURS[: variant.colours]
    return tuple(range(1, variant.ranks + 1)) if key.endswith("_ranks") else ()


def paper_score(variant: Variant, scene: Scene, answer: Scene) -> float:
    """Equal units: lives, tokens, each firework, each face and each hint flag. Two players have 117."""
    units = []
    for key, fact in scene.items():
        if flags := _flags(variant, key):
            units += [key in answer and (flag in fact) == (flag in answer[key]) for flag in flags]
        else:
            units.append(key in answer and answer[key] == fact)
    return sum(units) / len(units)


def score(variant: Variant, scene: Scene, answer: Scene) -> float:
    """Faces, hinted lists and begun fireworks as found, missed or invented, and both counts of tokens together.

    A part that is empty in both scene and answer, as the fireworks are at the start, is left out.
    """
    there, said = _things(variant, scene), _things(variant, answer)
    parts = [part for part in WEIGHTS if there[part] or said[part]]
    credit = sum(WEIGHTS[part] * overlap(there[part], said[part]) for part in parts)
    return credit / sum(WEIGHTS[part] for part in parts)


def _things(variant: Variant, scene: Scene) -> dict[str, list[Hashable]]:
    things: dict[str, list[Hashable]] = {part: [] for part in WEIGHTS}
    things["tokens"].append((scene.get("lives"), scene.get("hint_tokens")))
    for key, fact in scene.items():
        if flags := _flags(variant, key):
            if fact and set(fact) != set(flags):
                things["hinted"].append((key, frozenset(fact)))
        elif key.endswith("_firework") and fact:
            things["fireworks"].append((key, fact))
        elif "_card_" in key and fact not in (None, UNKNOWN):
            things["faces"].append((key, fact))
    return things


def nudge(view: HanabiView, rng: np.random.Generator) -> HanabiView:
    """Two unlike cards of a visible hand change places, with their hints. Failing that, a token comes or goes."""
    swaps = [
        (seat, first, second)
        for seat, hand in enumerate(view.hands)
        for second in range(len(hand))
        for first in range(second)
        if hand[first].card != hand[second].card
    ]
    if not swaps:
        return replace(view, hints=abs(view.hints - 1))
    seat, first, second = seeds.pick(rng, swaps)
    hand = list(view.hands[seat])
    hand[first], hand[second] = hand[second], hand[first]
    return replace(view, hands=(*view.hands[:seat], tuple(hand), *view.hands[seat + 1 :]))


def possible_cards(view: HanabiView, seat: int) -> tuple[int, ...]:
    """For each card of a seat, the cards that it may be, by hints and by what both that seat and the viewer see."""
    assert view.seat is not None
    table = state_of(view)[0]
    return options(table, seat, unseen(table, view.seat, seat))[: len(view.hands[seat])]


def mistakes(view: HanabiView, action: int) -> dict[str, bool]:
    """The paper's two failures, judged by hints and by every card that the seat can see."""
    assert view.seat is not None
    need, mine = needs(state_of(view)[0]), possible_cards(view, view.seat)
    kind, place, _ = view.variant.actions[action]
    unplayable = [at for at, cards in enumerate(mine) if not cards & need.playable]
    last = [at for at, cards in enumerate(mine) if not cards & ~need.last and view.hints < HINTS]
    found = {}
    if unplayable:
        found["unplayable_play"] = kind == Kind.PLAY and place in unplayable
    if last:
        found["last_copy_discard"] = kind == Kind.DISCARD and place in last
    return found


def beliefs(view: HanabiView) -> list[Belief]:
    """Questions on what the next seat can know of the colour and rank of its cards.

    It also sees the asked seat's cards, which that seat cannot. So a question is put only where no hand that the asked
    seat may hold would change the answer.
    """
    assert view.seat is not None
    variant, other = view.variant, (view.seat + 1) % view.variant.players
    lead = f"Judge only by the hints given and the cards that player_{other} can see, not by why moves were made."
    every_colour, every_rank = (1 << variant.colours) - 1, (1 << variant.ranks) - 1
    claims = [(COLOURS[colour], variant.cards_with(1 << colour, every_rank)) for colour in range(variant.colours)]
    claims += [(f"of rank {rank + 1}", variant.cards_with(every_colour, 1 << rank)) for rank in range(variant.ranks)]
    hidden, mine = unseen(state_of(view)[0], view.seat, view.seat), possible_cards(view, view.seat)
    questions = []

    def surely_in_deck(cards: int) -> bool:
        return among(hidden, cards) > sum(bool(cards & own) for own in mine)

    for place, (held, cards) in enumerate(zip(view.hands[other], possible_cards(view, other), strict=True)):
        assert held.card is not None
        for claim, agreeing in claims:
            true = bool(agreeing >> held.card & 1)
            contrary = cards & ~agreeing if true else cards & agreeing
            # With a contrary card in the deck, the two could change places and the holder would see no difference.
            if contrary and not surely_in_deck(contrary):
                continue
            about = f"that their card {place} is {claim}"
            for question, answer in (
                (f"Can player_{other} be certain {about}?", true and not contrary),
                (f"Could player_{other} think it possible {about}?", true or bool(contrary)),
            ):
                questions.append(Belief(f"{lead} {question}", ("YES", "NO"), _say(answer), _say(true)))
    return questions


def _say(truth: bool) -> str:
    return "YES" if truth else "NO"


def _kind(action_name: str) -> str:
    return action_name.partition("_")[0].lower()


def ending(view: HanabiView) -> str:
    if not view.lives:
        return "out of lives"
    return "all fireworks built" if view.score == len(view.variant.copies) else "out of cards"


# Losing all points at the last life is phased in, or the network would first learn never to play a card.
RECIPE = Recipe(
    steps=16_000_000,
    layers=(128, 128),
    copies=512,
    minibatches=8,
    rate=5e-3,
    entropy=0.04,
    discount=0.985,
    last_discount=0.998,
    trace=0.8,
    unit=UNIT,
    shaping={"firework": 1},
)


def protocol_for(variant: Variant) -> Protocol:
    plain, careful, random = ((name,) * variant.players for name in ("heuristic", "careful", "random"))
    as_in_paper = variant.players == 2 and variant.colours == len(COLOURS)
    return Protocol(
        quick_episodes=10,
        bounds=(0, len(variant.copies)),
        noted=("firework",),
        recipe=RECIPE if variant.colours == len(COLOURS) else replace(RECIPE, steps=3_000_000),
        oracle=(
            "Each hint is a code for the answers to agreed questions on the other hands, and tuned weights choose the "
            "move. Beside a partner that breaks the conventions it trusts only what hints prove."
        ),
        paper_anchors=(0.0, 24.0) if as_in_paper else None,
        mistakes=mistakes,
        beliefs=beliefs,
        perception=_perception(variant, teams=(careful, plain, random)),
        prediction=Prediction(
            {careful: 1, plain: 1},
            kind=_kind,
            shares={"play": 2, "discard": 3, "hint": 4},
            candidates=possible_actions,
            like_paper=False,
        ),
        valuation=Valuation(
            method=(
                "The seat's hand and the deck are drawn many times from what hints and the cards in sight allow. On "
                "each such deal every action is tried, and several judges play on. A move loses the least that any of "
                "them finds."
            ),
            error=_VALUE_ERRORS[variant.players, variant.colours],
            others="earlier hints meant only what they said, and everyone will play well from here on",
            dearest=1.5,
            judges=tuple(judges_for(variant)),
            rough=rough_values,
            teams=(careful, plain),
            slips=(0.0, 0.0, 0.05, 0.15),
            kind=_kind,
        ),
        ending=ending,
        partners=PARTNERS if variant.players == 2 else (),
    )
