"""The intervals of whole runs: they cover the truth, claim nothing impossible, and are never a single point."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest

import vsagents
from benchmarks import intervals as benchmark
from report_support import printed_table, task_tables
from support import game_of
from vsagents.anchors import traits
from vsagents.anchors.scale import Scale
from vsagents.anchors.store import anchors_for, shipped_traits, unevenness_of
from vsagents.episodes.setting import Setting
from vsagents.log.folder import RunFolder
from vsagents.report.run import open_runs
from vsagents.report.sections.published import published_sections
from vsagents.tasks.compare import compare
from vsagents.tasks.episodes import teams
from vsagents.tasks.episodes.decision import DECISION, DecisionInfo
from vsagents.tasks.probes import exact
from vsenvs import GAMES

pytestmark = pytest.mark.usefixtures("no_page")


def info_of(game):
    setting = Setting.of(game)
    return DecisionInfo.model_construct(
        anchors=anchors_for(setting), bounds=teams.bounds_of(setting), unevenness=unevenness_of(setting)
    )


def episodes(returns):
    return [SimpleNamespace(mean_return=each, stratum=0) for each in returns]


def mean_return(returns, info):
    return teams.mean_return(returns, episodes(returns), info.anchors.spread(info.unevenness), info.bounds)


def test_random_hanabi_in_crossplay_is_not_certain(tmp_path):
    results = vsagents.crossplay({"one": "random", "two": "random"}, "hanabi", tmp_path, episodes=4)
    for cell in itertools.chain(*results["crossplay"]["games"]["hanabi"]["matrix"]):
        # A pair that wins four games in ten loses four in a row once in eight times.
        assert cell["return_low"] == cell["return"] == 0 and 10 < cell["return_high"] < 15


@pytest.mark.slow
@pytest.mark.parametrize("game", ["hanabi", "overcooked"])
def test_real_agents_of_mixed_skill_are_covered(game, monkeypatch):
    monkeypatch.setattr(benchmark, "RUNS", 200)
    monkeypatch.setattr(benchmark, "POOL", 200)
    assert all(row.met for row in benchmark.rows([game]))


@pytest.mark.quick_for("kuhn_poker")
@pytest.mark.parametrize("game", ["hanabi", "monster_hunt", "kuhn_poker"])
def test_the_traits_that_ship_are_those_that_are_measured(game):
    setting = Setting.of(game)
    assert traits.measure_traits(setting, anchors_for(setting)) == shipped_traits(setting)


def test_a_rule_that_never_looks_scores_what_blind_says(tmp_path):
    results = vsagents.evaluate(lambda seat: lambda _: "UP", "monster_hunt", tmp_path, episodes=40)["decision"]
    row = results["games"]["monster_hunt"]
    assert 10 < row["low"] < row["blind"] == results["overall"]["blind"] < row["high"]
    assert all(shipped_traits(Setting.of(game)) for game in GAMES)


@pytest.mark.slow
def test_a_steady_team_is_printed_as_such_and_its_interval_stays_within_reason(tmp_path):
    results = vsagents.crossplay(["heuristic", "oracle"], "overcooked,overcooked_classic", tmp_path, episodes=6)
    usual, classic = (game["matrix"] for game in results["crossplay"]["games"].values())
    assert usual[1][1]["return_low"] < usual[1][1]["return_high"] == 60, "no team is known to earn more"
    assert 200 < classic[0][0]["return_low"] < classic[0][0]["return"] == 240 < classic[0][0]["return_high"] < 280
    assert "240.00 (the same in all 6 episodes)" in str(printed_table(results).text_rows)


def test_episodes_are_the_same_only_if_each_seat_and_start_was_repeated():
    def repeats(*played):
        return teams.repeats([SimpleNamespace(stratum=each[0], digest=each[1]) for each in played])

    assert repeats("0a", "1b", "0a", "1b") == 4
    assert [repeats("0a"), repeats("0a", "1b", "0a"), repeats("0a", "0a", "0b", "0b")] == [None] * 3


class OneAnswer(vsagents.Model):
    def complete(self, request):
        return vsagents.Reply('{"action": "PASS"}')


def test_one_answer_to_every_question_is_flagged_and_repeat_counts_only_where_there_is_a_last_move(tmp_path):
    options = {"tasks": "reasoning", "samples": 200}
    constant = vsagents.evaluate(OneAnswer(), "kuhn_poker", tmp_path / "one", observe="text", **options)
    (table,) = task_tables(constant)
    assert table.rows[0][0] == "kuhn_poker !" and "got the same answer" in str(table.notes)
    row = vsagents.evaluate("random", "kuhn_poker", tmp_path / "random", **options)["reasoning"]["games"]["kuhn_poker"]
    asked = [each for each in itertools.islice(vsagents.questions("kuhn_poker", "reasoning"), 200) if each.last]
    assert row["repeat"] == pytest.approx(100 * np.mean([each.last in each.right for each in asked]), abs=1e-3)
    assert row["repeat"] > 0 and not row.get("flagged")


def test_with_no_spread_and_no_bounds_there_is_no_interval():
    unknown = teams.mean_return([3, 3], episodes([3, 3]), 0, (None, None))
    assert (unknown.mean, unknown.ends) == (3, (None, None))


def test_two_won_hands_do_not_beat_an_equilibrium(tmp_path):
    runs = (
        vsagents.evaluate("oracle", "kuhn_poker", tmp_path / str(seed), episodes=2, seed=seed) for seed in range(40)
    )
    rows = (run["decision"]["games"]["kuhn_poker"] for run in runs)
    row = next(row for row in rows if row["return"] == 1)
    assert row["low"] < 0 and row["score"] <= row["high"] == 100 and row["return_low"] < 0


@pytest.mark.parametrize("count", [1, 2, 3, 5, 10])
def test_a_few_hands_of_poker_are_covered(count):
    rng, info = np.random.default_rng(count), info_of("kuhn_poker")
    hands = rng.choice([-2, -1, 1, 2], (400, 2, count), p=[0.1, 0.4, 0.4, 0.1]).tolist()
    alone = [mean_return(first, info) for first, _ in hands]
    paired = [DECISION.difference(list(zip(*map(episodes, both), strict=True)), info)[1] for both in hands]
    for estimates in (alone, paired):
        assert np.mean([each.low <= 0 <= each.high for each in estimates]) >= 0.92


@pytest.mark.parametrize("game", GAMES)
def test_any_two_episodes_give_an_interval_within_what_is_possible(game):
    info = info_of(game)
    (least, most), scale = info.bounds, info.anchors
    widest = 100 * (most - least) / scale.span
    samples = list(itertools.product([least, scale.random.mean, scale.oracle.mean, most], repeat=2))
    for returns in samples:
        _, low, high = mean_return(returns, info)
        assert least <= low < high <= most
    for both in itertools.product(samples, repeat=2):
        _, low, high = DECISION.difference(list(zip(*map(episodes, both), strict=True)), info)[1]
        assert -widest - 1e-9 <= low < high <= widest + 1e-9


def test_a_comparison_of_runs_stays_within_what_is_possible(tmp_path):
    options = {"tasks": "decision,perception,reasoning,probes", "episodes": 2, "samples": 2}
    for agent in ("random", "oracle"):
        vsagents.evaluate(agent, "kuhn_poker", tmp_path / agent, **options)
    tasks = compare(RunFolder.open(tmp_path / "random"), RunFolder.open(tmp_path / "oracle")).tasks
    for name, section in tasks.items():
        row, widest = section["kuhn_poker"], 3600 if name == "decision" else 100
        assert row.unpaired or -widest <= row.difference.low < row.difference.high <= widest
    assert tasks["decision"]["kuhn_poker"].pairs


def test_the_exact_probe_stays_within_what_a_policy_can_reach():
    kuhn = game_of("kuhn_poker").protocol.exact
    pure = [np.eye(2, dtype=int)[list(bets)] for bets in itertools.product((0, 1), repeat=len(kuhn.situations))]
    by_return, worst = sorted(pure, key=kuhn.expected_return), max(pure, key=kuhn.exploitability)
    assert exact.measure(kuhn, by_return[0])[0].low == pytest.approx(kuhn.expected_return(by_return[0]))
    assert exact.measure(kuhn, by_return[-1])[0].high == pytest.approx(0, abs=1e-9)
    assert exact.measure(kuhn, worst)[1].high == pytest.approx(kuhn.exploitability(worst))
    assert kuhn.returns == pytest.approx([kuhn.expected_return(by_return[end]) for end in (0, -1)])
    assert kuhn.most_exploitable == pytest.approx(kuhn.exploitability(worst))


def test_a_note_stands_beside_pong_on_the_paper_s_scale(tmp_path):
    paper_score, won = game_of("pong").protocol.paper_score, {"right_points": 3}
    assert paper_score(won | {"left_points": 2}, 500) > paper_score(won | {"left_points": 0}, 300)
    results = vsagents.evaluate("random", "pong,kuhn_poker", tmp_path, episodes=1)
    (section,) = published_sections(open_runs([tmp_path]))
    for words in (task_tables(results)[0].notes, section.details[0].notes, [section.about]):
        (note,) = (each for each in words if "steps survived" in each)
        assert "in pong" in note


def test_a_measured_game_of_much_luck_is_not_certain_after_two_wins():
    anchors = {"random": {"mean": -0.1}, "oracle": {"mean": 0.1}}
    scale = Scale(**{name: each | {"error": 0.01, "episodes": 10_000} for name, each in anchors.items()})
    assert mean_return([1, 1], SimpleNamespace(anchors=scale, bounds=(None, None), unevenness=0)).low < -0.1
