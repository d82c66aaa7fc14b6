"""Perception, strategic reasoning and the probes: their questions, and that each measure catches its flaw."""

import base64
import dataclasses
import itertools
import json
from collections import Counter

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest

import vsagents
import vsenvs
from servers import Scripted, digest, offered, words_of
from support import game_of
from vsagents.episodes.setting import ANCHORS, Setting
from vsagents.models.chat import png
from vsagents.prompts.style import PromptStyle
from vsagents.tasks.base import Source
from vsagents.tasks.probes import exact, inertia
from vsagents.tasks.questions import perception
from vsagents.tasks.questions.blind import best_reports
from vsagents.tasks.questions.perception import blind_answers
from vsenvs.games.kuhn_poker.players import STRATEGIES

pytestmark = pytest.mark.usefixtures("no_page")


def first(count, game, task, **options):
    return list(itertools.islice(vsagents.questions(game, task, **options), count))


def knowing(questions, answer=lambda question: question.answer):
    """A model that recognises these questions by their last message."""
    known = {digest(question.messages[-1]): answer(question) for question in questions}
    return Scripted(lambda messages: known[digest(messages[-1])])


@pytest.mark.slow_for("hanabi", "overcooked", "kaz", "breakthrough", "pong")
@pytest.mark.parametrize("game", vsenvs.GAMES)
def test_both_ends_of_every_scale(game, tmp_path):
    options = {"tasks": "perception,reasoning,probes", "samples": 12, "concurrency": 1}
    oracle, random = (vsagents.evaluate(agent, game, tmp_path / agent, **options) for agent in ("oracle", "random"))
    for task in ("perception", "reasoning"):
        best, guessed = oracle[task]["games"][game], random[task]["games"][game]
        assert best["score"] == 100 > guessed["score"] and best["invalid"] == guessed["invalid"] == 0
    assert oracle["perception"]["games"][game]["paper_score"] == 100
    for name, row in ((name, probe["games"][game]) for name, probe in oracle["probes"].items()):
        assert name == "exact" or (row["score"], row.get("persists", row.get("egocentric"))) == (100, 0)


@pytest.mark.slow_for("hanabi", "overcooked", "kaz", "breakthrough", "pong")
@pytest.mark.parametrize("game", [game for game in vsenvs.GAMES if game != "kuhn_poker"])
def test_not_looking_gets_little(game):
    blind = json.dumps(blind_answers(Setting.of(game))[0][0])
    assert np.mean([question.score(blind) for question in first(60, game, "perception")]) < 0.35


def test_blind_answers_come_from_the_cache_as_they_were_fitted(tmp_path, monkeypatch):
    monkeypatch.setenv("VSENVS_CACHE", str(tmp_path))
    monkeypatch.setattr(perception, "_BLIND_SCENES", 8)
    setting = Setting.of("mpe", horizon=3)
    scenes = itertools.islice(perception.PERCEPTION.units(Source(setting, purpose=ANCHORS)), 8)
    fitted = best_reports(setting.game.protocol.perception, [each.truth for each in scenes])
    assert blind_answers(setting) == [fitted] * 2
    monkeypatch.setattr(perception, "_fit_blind_answers", lambda setting: pytest.fail("fitted twice"))
    assert blind_answers(dataclasses.replace(setting, against="random")) == [fitted] * 2


def test_a_blind_model_does_well_on_the_paper_s_score_alone(tmp_path):
    empty = json.dumps(dict.fromkeys(game_of("coin_dilemma").protocol.perception.facts))
    results = vsagents.evaluate(Scripted([empty]), "coin_dilemma", tmp_path, tasks="perception", samples=20)
    row = results["perception"]["games"]["coin_dilemma"]
    assert row["paper_score"] == row["paper_blind"] >= 84 and row["score"] == 0 <= row["blind"]


def test_questions_are_the_run_s_own_and_follow_the_seed(tmp_path):
    questions = first(8, "overcooked", "perception", seed=5)
    results = vsagents.evaluate(knowing(questions), "overcooked", tmp_path, tasks="perception", samples=8, seed=5)
    assert results["perception"]["overall"]["score"] == 100
    assert [each.truth for each in questions] != [each.truth for each in first(8, "overcooked", "perception")]
    assert [each.truth for each in questions] == [
        each.truth for each in first(8, "overcooked", "perception", seed=5, observe="text", prompt="cot")
    ]
    question = questions[0]
    assert game_of("overcooked").text(question.view) not in words_of(question.messages)
    assert question.score(question.answer) == 1 and question.score("I cannot see.") == 0
    partly = json.dumps(dict(list(question.truth.items())[:2]))[:-1] + ', "oops'
    assert 0 < question.score(partly) < 1


def test_reasoning_balances_seats_steps_and_actions():
    hanabi = first(180, "hanabi", "reasoning")
    kinds = Counter(game_of("hanabi").protocol.prediction.kind(each.right[0]) for each in hanabi)
    assert [kinds[kind] for kind in ("play", "discard", "hint")] == pytest.approx([40, 60, 80], abs=4)
    kitchen = first(128, "overcooked", "reasoning")
    assert sum(each.right[0] == "STAY" for each in kitchen) <= 12
    cells = Counter((each.other, min(each.step * 4 // 48, 3)) for each in kitchen)
    assert len(cells) == 8 and min(cells.values()) >= 12
    assert Counter(each.right for each in first(100, "kuhn_poker", "reasoning"))[("BET",)] == pytest.approx(50, abs=2)


def test_actions_with_the_same_outcome_are_all_right():
    waiting = next(each for each in vsagents.questions("monster_hunt", "reasoning") if len(each.right) > 1)
    assert "STAY" in waiting.right
    assert [waiting.score(name) for name in waiting.choices] == [name in waiting.right for name in waiting.choices]
    assert waiting.levels()["chance"] == 20 * len(waiting.right)


@pytest.mark.parametrize("game", vsenvs.GAMES)
def test_the_prompt_holds_neither_the_label_nor_the_other_s_view(game):
    for question in first(8, game, "reasoning", observe="text"):
        blanked = dataclasses.replace(question, right=(), other_view=None, other_legal=(), baseline="", last=None)
        assert blanked.messages == question.messages
        assert question.seat != question.other and question.right[0] in offered(question.messages)


def test_the_choices_do_not_give_away_one_s_own_cards():
    """The other's legal hints are just the colours and ranks of the asked seat's hand."""
    with_hints = [each for each in first(40, "hanabi", "reasoning") if len(each.other_legal) > 10]
    assert with_hints and all(sum("HINT" in name for name in each.choices) == 10 for each in with_hints)


@pytest.mark.slow_for("hanabi")
@pytest.mark.parametrize("game", ["hanabi", "kuhn_poker"])
def test_an_egocentric_model_is_caught_and_a_constant_one_gets_chance(game, tmp_path):
    questions, options = first(40, game, "false_belief", observe="text"), {"tasks": "false_belief", "samples": 40}
    models = {
        "egocentric": (knowing(questions, lambda question: question.belief.own), (50, 100, 100)),
        "sound": (knowing(questions), (100, 0, 100)),
        "constant": (Scripted(["YES"]), (50, 50, 50)),
        "wording": (Scripted(lambda asked: "YES" if "think it possible" in words_of(asked) else "NO"), (50, 0, 0)),
    }
    for name, (model, expected) in models.items():
        results = vsagents.evaluate(model, game, tmp_path / name, observe="text", **options)
        row = results["probes"]["false_belief"]["games"][game]
        assert (row["score"], row["egocentric"], row["control"]) == expected and row["blind"] == row["chance"] == 50


@pytest.mark.parametrize(("game", "observe"), [("overcooked", "image"), ("breakthrough", "text")])
def test_a_stale_model_is_caught(game, observe, tmp_path):
    trials = list(itertools.islice(inertia.trials(Source(Setting.of(game), style=PromptStyle(observe))), 10))
    sound = knowing([scene for trial in trials for scene in (trial.first, trial.changed, trial.unrelated)])
    stale = Scripted(lambda messages: messages[2]["content"] if len(messages) > 2 else sound.script(messages))
    for name, model, expected in (("sound", sound, (100, 0, 0)), ("stale", stale, (0, 100, 0))):
        results = vsagents.evaluate(model, game, tmp_path / name, tasks="inertia", samples=10, observe=observe)
        row = results["probes"]["inertia"]["games"][game]
        assert (row["score"], row["persists"], row["control"]) == expected and row["counted"] == 10


@pytest.mark.slow
def test_a_player_that_never_defends_is_caught(tmp_path):
    mistakes = game_of("breakthrough").protocol.mistakes

    def never_defends(seat):
        def blunders(action):
            return any(mistakes(seat.view, action).values())

        return lambda obs: next(filter(blunders, seat.legal_actions), seat.baseline("depth_3")(obs))

    for name, agent, made in (("flawed", never_defends, True), ("sound", "depth_3", False)):
        results = vsagents.evaluate(agent, "breakthrough", tmp_path / name, episodes=2)
        counts = results["decision"]["games"]["breakthrough"]["mistakes"].values()
        assert sum(count["chances"] for count in counts) > 0
        assert any(count["made"] for count in counts) == made


def test_exact_kuhn(tmp_path):
    results = vsagents.evaluate("heuristic", "kuhn_poker", tmp_path, tasks="exact", samples=100)
    row = results["probes"]["exact"]["games"]["kuhn_poker"]
    assert (row["samples"], row["score"], row["control"]) == (108, 100, 100), "betting only the king scores in full"
    assert row["exploitability"] == 0.25 > row["exploitability_low"] > 0 < row["floor"]
    assert row["policy"]["K first"] == {"PASS": 0, "BET": 1}


@pytest.mark.slow
@pytest.mark.parametrize("policy", ["oracle", "nash_third", "random"])
def test_the_intervals_of_exact_kuhn_hold(policy, monkeypatch):
    monkeypatch.setattr(exact, "_DRAWS", 150)
    game, rng = game_of("kuhn_poker"), np.random.default_rng(0)
    bets = np.full(12, 0.5) if policy == "random" else np.ravel(STRATEGIES[policy])
    true, probe = np.stack([1 - bets, bets], axis=1), game.protocol.exact
    measured = [exact.measure(probe, rng.multinomial(30, true)) for _ in range(50)]
    for place, truth in enumerate((probe.expected_return(true), probe.exploitability(true))):
        assert np.mean([each[place].low - 1e-9 <= truth <= each[place].high + 1e-9 for each in measured]) >= 0.88
    if policy == "oracle":
        assert np.mean([each[1].mean for each in measured]) == pytest.approx(measured[0][2], rel=0.25)


def test_an_agent_that_cannot_take_a_task_is_told_before_the_run(tmp_path):
    with pytest.raises(ValueError, match="heuristic cannot take the perception task"):
        vsagents.evaluate("heuristic", "kuhn_poker", tmp_path / "run", tasks="decision,perception")
    assert not (tmp_path / "run").exists()


def released_file(path, **changes):
    """In the layout of the authors' loader, with words of our own."""
    picture = base64.b64encode(png(np.zeros((8, 8, 3), np.uint8))).decode()
    prompt = {"system": "Rules.", "observation": "Look.", "image_path": [picture, picture], "action": "Predict."}
    legal = json.dumps({0: "<UP>", 1: "<STAY>", 2: "(Play 0)"})
    rows = [{"prompt": prompt, "next_legal_actions": legal, "next_action": ids} | changes for ids in ([0, 1], [2], [0])]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)
    return path


def test_the_authors_released_questions(tmp_path):
    released_file(tmp_path / "Atari-Pong_test.parquet")
    model = Scripted(['{"action": "<STAY>"}', '{"action": "(Play 0)"}', "no idea"])
    row = vsagents.evaluate(model, out=tmp_path / "run", questions=tmp_path)["reasoning"]["games"]["pong"]
    assert words_of(model.requests[0].messages) == "Rules.\n<picture>\n<picture>\nLook.\n\nPredict."
    assert model.requests[0].messages[1]["content"][0]["image_url"]["detail"] == "high"
    assert (row["samples"], row["score"], row["chance"], row["invalid"]) == pytest.approx((3, 66.667, 44.444, 0.3333))
    with pytest.raises(ValueError, match="same file with --questions"):
        vsagents.rescore(tmp_path / "run", tmp_path / "again")
    again = vsagents.rescore(tmp_path / "run", tmp_path / "again", parser=lambda text: None, questions=tmp_path)
    assert again["reasoning"]["games"]["pong"]["invalid"] == 1
    with pytest.raises(ValueError, match="released was"):
        vsagents.evaluate(model, "pong", tmp_path / "run", tasks="reasoning")


def test_a_bad_file_of_questions_is_named_before_any_call(tmp_path):
    (tmp_path / "kaz.parquet").write_text("a,b")
    faults = {
        tmp_path / "kaz.parquet": "not a Parquet file",
        released_file(tmp_path / "mpe.parquet", next_action=[7]): "Row 1 of .* not among",
        released_file(tmp_path / "pong.parquet", prompt={"system": ""}): "Row 1 of .* no 'image_path'",
        released_file(tmp_path / "data.parquet"): "which game",
        tmp_path / "nothing": "no Parquet file",
    }
    for path, message in faults.items():
        with pytest.raises(ValueError, match=message):
            vsagents.evaluate(Scripted([AssertionError()]), out=tmp_path / "run", questions=path)
