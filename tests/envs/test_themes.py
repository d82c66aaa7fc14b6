"""What every theme of every game promises."""

import itertools

import numpy as np
import pytest

import vsenvs
from batch_support import check_against_singles, make_batch
from support import game_of, make, picture_hash, quick_and_full, rollout, same, walk
from vsenvs.themes import BARE, DEFAULT, LOOKS, PLACINGS, SPRITE_SETS, Theme, theme_of

PALETTES = LOOKS["train"].palettes[1:4] + LOOKS["test"].palettes[:1]
SAMPLES = [BARE, *(Theme("varied", PALETTES[each], each, each) for each in range(max(SPRITE_SETS, PLACINGS)))]
"""Between them, every set of sprites and every placing."""


@pytest.fixture
def game(setting):
    return game_of(setting)


def views(game, most):
    episodes = (each for seed in range(3) for each in itertools.islice(walk(game, "random", seed), most))
    return [episode.state.view(seat) for episode in episodes for seat in range(len(game.seats))]


@pytest.mark.slow_for("monster_hunt_12")
@quick_and_full("steps", 4, 25)
def test_no_fact_is_lost(game, steps):
    """Views that the text tells apart, the picture does too, and no others. A nudged fact always shows."""
    taken, perception, rng = views(game, steps), game.protocol.perception, np.random.default_rng(0)
    texts = list(map(game.text, taken))
    nudged = [(view, perception.nudge(view, rng)) for view in taken[::5]] if perception and perception.nudge else []
    for theme in SAMPLES:
        pictures = [picture_hash(game.picture(view, theme)) for view in taken]
        assert len(set(zip(texts, pictures, strict=True))) == len(set(texts)) == len(set(pictures)), theme
        assert not any(same(game.picture(view, theme), game.picture(other, theme)) for view, other in nudged), theme


@pytest.mark.slow_for(
    "monster_hunt_12", "coin_dilemma_3", "hanabi_3", "kaz_crowded", "mpe_short", "overcooked_random_ring"
)
def test_each_part_of_a_look_shows_and_the_size_stays(game):
    view = views(game, 3)[-1]
    looks = [Theme("varied", palette) for palette in PALETTES]
    looks += [Theme("varied", PALETTES[0], sprites=each) for each in range(1, SPRITE_SETS)]
    looks += [Theme("varied", PALETTES[0], placing=each) for each in range(1, PLACINGS)]
    pictures = [game.picture(view, theme) for theme in (DEFAULT, BARE, *looks)]
    assert {picture.shape for picture in pictures} == {(*game.image_size, 3)}
    assert len({picture.tobytes() for picture in pictures}) == len(pictures)
    assert same(pictures[0], game.picture(view))


def test_a_theme_changes_the_picture_alone(game, setting):
    def played(**options):
        env = make(setting, api="parallel", render_mode="rgb_array", **options)
        observations, *rest = rollout(env, env.reset(seed=1)[1], 1)[-1]
        return observations["player_0"].pop("image"), env.render(), observations["player_0"], rest

    plain, varied = played(), played(theme="varied", split="test")
    assert same(plain[2:], varied[2:]) and not same(plain[0], varied[0]) and not same(plain[1], varied[1])


def test_a_batch_draws_each_copy_in_its_episodes_look(game, setting):
    options = {"obs": "pixels", "image_size": (84, 84), "theme": "varied", "split": "test"}
    check_against_singles(make_batch(setting, 2, **options), setting, steps=3, **options)


def test_the_splits_share_no_part_of_a_look_and_every_look_comes_up():
    train, test = ({theme_of("varied", split, seed) for seed in range(2000)} for split in LOOKS)
    assert (len(train), len(test)) == (108, 4)
    for part in (lambda t: t.palette.paper, lambda t: t.palette.texture, lambda t: t.sprites, lambda t: t.placing):
        assert set(map(part, train)).isdisjoint(map(part, test))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("overcooked", {"theme": "bar"}, "Did you mean 'bare'"),
        ("hanabi", {"split": "val"}, "train, test"),
        ("stones", {"theme": "bare"}, "only the default theme"),
        ("hanabi", {"obs": "planes"}, "no board"),
    ],
)
def test_what_a_game_does_not_offer_is_refused(stones, name, options, message):
    for create in (vsenvs.make, lambda name, **options: vsenvs.make_vec(name, 2, **options)):
        with pytest.raises(ValueError, match=message):
            create(name, **options)
