import itertools
import math
from dataclasses import asdict

import numpy as np
import pytest

import vsagents
from vsagents.anchors import measuring, store
from vsagents.episodes.setting import Setting
from vsagents.log.folder import RunFolder
from vsagents.report.contents import contents
from vsagents.report.run import open_runs
from vsagents.stats.ratings import Bout, groups, rate, share_of

pytestmark = pytest.mark.usefixtures("no_page")

LADDERS = {
    "wins": [0, 200, 450, 700, 1100, 1800],
    "draws": [0, 200, 450, 700, 900, 1000],
    "margins": [0, 10, 20, 30, 40, 50],
}


def play(rng, first, second, kind):
    """The first seat's share. With margins, that seat has an edge."""
    expected = 1 / (1 + 10 ** ((second - first) / 400))
    if kind == "margins":
        return float(np.clip(expected + 0.04 + 0.05 * rng.normal(), 0, 1))
    drawn = 1.4 * min(expected, 1 - expected) * (kind == "draws")
    return rng.choice([1, 0.5, 0], p=[expected - drawn / 2, drawn, 1 - expected - drawn / 2])


def covers(found, truth):
    low, high = found.rating_low, found.rating_high
    return (low is None or low <= truth) and (high is None or truth <= high)


def coverage_on_a_ladder(kind, episodes, runs):
    rng, ladder, hits = np.random.default_rng(0), LADDERS[kind], []
    for truth in rng.uniform(-0.15, 1.15, runs) * ladder[-1]:
        ratings = [*ladder, truth]
        pairs = [(6, rung) if (turn + rung) % 2 else (rung, 6) for rung in range(6) for turn in range(episodes)]
        bouts = [Bout(one, two, play(rng, ratings[one], ratings[two], kind)) for one, two in pairs]
        hits.append(covers(rate(bouts, dict(enumerate(ladder)))[6], truth))
    return np.mean(hits)


def coverage_in_cross_play(kind, pinned, runs):
    """Five agents with four episodes a pair, of which one may be a rung."""
    rng, hits = np.random.default_rng(0), []
    for ratings in rng.uniform(0, 0.5, (runs, 5)) * LADDERS[kind][-1]:
        ratings -= 0 if pinned else ratings.mean()
        pairs = list(itertools.permutations(range(5), 2)) * 4
        bouts = [Bout(one, two, play(rng, ratings[one], ratings[two], kind)) for one, two in pairs]
        hits += [covers(found, ratings[who]) for who, found in rate(bouts, {0: ratings[0]} if pinned else {}).items()]
    return np.mean(hits)


@pytest.mark.parametrize("kind", LADDERS)
def test_intervals_cover(kind):
    assert coverage_on_a_ladder(kind, 1, 100) >= 0.9
    assert coverage_in_cross_play(kind, True, 8) >= 0.8


def test_three_wins_in_four_are_191_points_and_a_draw_is_half_a_win():
    lead, odds = 400 * math.log10(3), 1.96 * 400 / math.log(10) / math.sqrt(4000 * 3 / 16)
    won = rate([Bout(1, 0, share) for share in (1, 1, 1, 0) * 1000], {0: 500})[1]
    assert (won.rating, won.rating_high - won.rating) == pytest.approx((500 + lead, odds), abs=0.3)
    drawn = rate([Bout(0, 1, share) for share in (0, 0.5) * 2000], {0: 500})[1]
    assert drawn.rating == pytest.approx(won.rating, abs=0.1) and drawn.rating_high < won.rating_high


def test_fixed_players_stay_as_far_apart_as_they_are_given():
    fixed = {0: 0, 1: 2400}
    rated = rate([Bout(2, 0, 0.5), Bout(3, 1, 0.5), Bout(0, 1, 1)] * 50, fixed)
    assert {who: found.rating for who, found in rated.items()} == pytest.approx({2: 0, 3: 2400}, abs=1)


def test_a_perfect_record_has_a_rating_and_no_upper_limit():
    """Nor has a player that is linked to the rung only through the perfect one, however often those two play."""
    rated = rate([Bout(1, 0, 1)] * 8 + [Bout(1, 2, 1), Bout(1, 2, 0)] * 200, {0: 0})
    for found in rated.values():
        assert 0 < found.rating_low < found.rating < 1000 and found.rating_high is None
    assert rate([Bout(1, 0, 0)] * 8, {0: 0})[1].rating_low is None


def test_a_share_follows_the_margin_where_returns_have_limits():
    assert [share_of(returns, (-2, 2)) for returns in ((2, -2), (1, -1), (0, 0), (-2, 2))] == [1, 0.75, 0.5, 0]
    assert [share_of(returns, (0, math.inf)) for returns in ((7, 6), (6, 6), (0, 9))] == [1, 0.5, 0]


def test_players_that_no_games_connect_are_apart():
    bouts = [Bout(0, 1, 1), Bout(2, 3, 1), Bout(4, 5, 1)]
    assert sorted(map(sorted, groups(bouts, linked=[1, 2]))) == [[0, 1, 2, 3], [4, 5]]


def crossplay(agents, out, game="tic_tac_toe", **options):
    results = vsagents.crossplay(agents, game, out, progress=False, concurrency=1, **options)
    section, *_ = contents(open_runs([out]), {})
    return results["crossplay"]["games"][game], " ".join(note for table in section.details for note in table.notes)


def copy_of(name):
    """Plays as the baseline, but is not known to be it."""
    return lambda seat: seat.baseline(name)


def test_separate_runs_give_a_copy_of_a_rung_that_rung_s_rating(tmp_path, monkeypatch):
    ladder = store.ladder_for(Setting.of("tic_tac_toe"))
    monkeypatch.setattr(store, "shipped_ladder", lambda setting: ladder)
    truth = ladder.ratings["attacker"].rating
    game, notes = crossplay({"mine": copy_of("attacker"), "a": "random", "b": "blocker"}, tmp_path / "a", episodes=16)
    beside = vsagents.evaluate(copy_of("attacker"), "tic_tac_toe", tmp_path / "b", tasks="partners", episodes=30)
    row = beside["partners"]["games"]["tic_tac_toe"]
    assert truth - 200 < row["rating_low"] < truth < row["rating_high"] < truth + 200
    assert abs(game["ratings"]["mine"]["rating"] - truth) < 100, "two rungs pin it roughly, as styles matter"
    assert game["ratings"]["b"] == asdict(ladder.ratings["blocker"]) | {"pinned": True, "rung": "blocker"}
    assert game["ratings"]["mine"]["pinned"] and "Pinned through 2 of" in notes and "Not pinned" not in notes


def test_without_a_rung_ratings_say_that_they_are_not_pinned(tmp_path, monkeypatch):
    monkeypatch.setattr(measuring, "measure_ladder", lambda *_: pytest.fail("nobody asked for the ladder"))
    game, notes = crossplay({"weak": copy_of("random"), "strong": copy_of("oracle")}, tmp_path)
    strong, weak = game["ratings"].values()
    assert list(game["ratings"]) == ["strong", "weak"] and strong["rating"] == -weak["rating"] > 0
    assert not strong["pinned"] and "Not pinned" in notes and f"--agents {','.join(game['rungs'])}." in notes
    assert len(RunFolder.open(tmp_path).manifest.parts) == 4


def test_a_game_that_is_not_competitive_has_no_ratings(tmp_path):
    assert "ratings" not in crossplay({"a": "random", "b": "random"}, tmp_path, "tiny_hanabi", episodes=1)[0]
