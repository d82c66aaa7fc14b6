"""The moves task: its positions, its prompts, its score, and who can take it."""

import itertools
import json
from dataclasses import replace

import numpy as np
import pytest
from pyarrow import parquet

import vsagents
import vsenvs
from servers import Scripted, offered
from vsagents.episodes.setting import Setting
from vsagents.tasks import question_tasks
from vsagents.tasks.questions import labels, positions
from vsagents.tasks.questions.balance import Balance, Offer
from vsagents.tasks.questions.moves import MOVES, MoveResult
from vsenvs.protocol import Valuation

pytestmark = pytest.mark.usefixtures("no_page")


def first(count, game, task="moves", **options):
    return list(itertools.islice(vsagents.questions(game, task, **options), count))


def row_of(agent, game, out, **options):
    return vsagents.evaluate(agent, game, out, tasks="moves", progress=False, **options)["moves"]["games"][game]


def results_of(questions, answer):
    return [each.result(each.mark(json.dumps({"action": answer(each)}))) for each in questions]


@pytest.fixture(scope="module")
def poker():
    return first(400, "kuhn_poker", observe="none")


@pytest.mark.parametrize("share", [100, 50, 20, 0])
def test_the_score_is_the_share_of_best_moves_among_random_ones(poker, share):
    rng = np.random.default_rng(share)
    answers = results_of(
        poker, lambda each: str(rng.choice(each.right if 100 * rng.random() < share else each.choices))
    )
    row = MOVES.summarise(answers, None).to_json()
    assert row["low"] <= share <= row["high"] and row["high"] - row["low"] < 28
    assert row["score"] == pytest.approx(100 * (1 - row["regret"] / row["random_regret"]), abs=0.3)


@pytest.mark.parametrize("answers", list(itertools.product(["PASS", "BET"], repeat=2)))
def test_a_constant_answer_for_each_seat_gains_little_and_blind_says_so(poker, answers):
    row = MOVES.summarise(results_of(poker, lambda each: answers[each.subject.seat]), None).to_json()
    assert row["score"] <= row["blind"] + 1e-6 < 10


def test_blind_finds_what_the_choices_give_away():
    """The best action is the first of two and the last of three, under names that are equally often right."""
    results = []
    for episode, names in enumerate([*itertools.permutations("ABCD", 2), *itertools.permutations("ABCD", 3)] * 6):
        values = {name: float(name == names[0 if len(names) == 2 else -1]) for name in names}
        regret = {"regret": 0, "random_regret": Offer(0, values).random_regret, "values": values}
        known = {"answer": None, "truth": [], "score": 0, "moves": 1, "faults": {}, "seat": 0, "step": 0}
        results.append(MoveResult(**known, **regret, episode=episode))
    assert MOVES.summarise(results, None).blind > 90


def test_a_lopsided_pool_is_balanced():
    pool = [Offer(0, {"A": float(place % 4 > 0), "B": float(place % 4 == 0)}) for place in range(80)]
    taken = Balance().choose(pool, 20)
    assert len(set(taken)) == 20 and sum(pool[place].values["A"] for place in taken) == 10


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("tic_tac_toe", {}),
        ("tic_tac_toe", {"frames": 2, "history": 1}),
        ("coin_dilemma", {"frames": 3, "theme": "varied"}),
    ],
)
def test_the_prompt_is_the_one_that_play_gives(game, options):
    for question in first(3, game, **options):
        position = question.position
        look = {"theme": options["theme"], "split": "test"} if "theme" in options else {}
        env = vsenvs.make(game, api="parallel", **look)
        env.reset(seed=position.seed)
        prompter = vsagents.Prompter(env, f"player_{position.offer.seat}", **options)
        for actions in position.actions:
            if prompter.seat.active:
                prompter.messages()
            env.step(dict(zip(env.agents, actions, strict=True)))
        (rules, *rest), played = prompter.messages(), question.source.setting.game
        assert [rules | {"content": f"{rules['content']} {labels.brief(played)}"}, *rest] == question.messages
        values = labels.charged(prompter.seat.action_values(), played.protocol.valuation)
        assert {prompter.seat.action_names[action]: value for action, value in values.items()} == question.values


@pytest.mark.parametrize(("game", "whose"), [("coin_dilemma", "the mean of all players'"), ("mpe", "your own return")])
def test_the_prompt_says_whose_return_counts_also_to_a_scaffold_with_a_theme(game, whose, tmp_path):
    def scaffold(model, prompter):
        return lambda observation: prompter.parse(model.complete(prompter.request(observation)))

    model = Scripted()
    row_of(model, game, tmp_path, samples=1, scaffold=scaffold, theme="bare")
    assert f"judged by {whose}" in model.requests[0].messages[0]["content"]


def test_a_label_levels_the_sound_moves_and_caps_the_dear_ones():
    valuation = Valuation(error=0.1, slight=0.2, dearest=2)
    assert labels.charged({0: 5.0, 1: 4.85, 2: 4.5, 3: -9.0}, valuation) == {0: 5, 1: 5, 2: 4.5, 3: 3}
    assert not labels.is_clear({0: 5.0, 1: 4.65}, valuation) and labels.is_clear({0: 5.0, 1: 4.5}, valuation)
    doubtful = {0: 5.0, 1: 4.79, 2: 4.0}
    assert labels.is_clear(doubtful, valuation) and not labels.is_clear(doubtful, replace(valuation, rough=dict))


@pytest.mark.slow_for("pong")
@pytest.mark.parametrize("game", ["hanabi", "breakthrough", "pong"])
def test_no_label_is_a_mistake_by_the_game_s_own_list(game):
    for question in first(100, game, observe="none"):
        played = question.source.setting.game
        verdicts = (
            played.protocol.mistakes(question.subject.view, played.action_names.index(each)) for each in question.right
        )
        assert not any(any(each.values()) for each in verdicts)


@pytest.mark.slow_for("monster_hunt")
@pytest.mark.parametrize("game", ["hanabi", "monster_hunt"])
def test_the_oracle_plays_for_itself_and_scores_high(game, tmp_path):
    row = row_of("oracle", game, tmp_path, samples=100, concurrency=1)
    assert row["score"] >= 85 and "from_key" not in row


def test_the_answer_to_imitate_is_the_best_of_the_sound_moves():
    asked = [each for each in first(25, "coin_dilemma", split="train", observe="none") if len(each.right) > 1]
    for question in asked:
        values = (seat := question.position.seat(question.source.setting)).action_values()
        assert json.loads(question.answer)["action"] == seat.action_names[max(values, key=values.get)]
    assert asked


def test_kaz_is_not_in_the_task():
    with pytest.raises(ValueError, match="moves"):
        first(1, "kaz")


def test_a_model_is_asked_once_and_an_invalid_answer_counts_as_a_random_move(tmp_path):
    model = Scripted(["No idea."])
    row = row_of(model, "kuhn_poker", tmp_path, observe="text", samples=6)
    assert len(model.requests) == 6 and (row["score"], row["best"], row["invalid"]) == (0, 0, 1)


def test_every_kind_of_agent_takes_it(tmp_path):
    def worst(seat):
        return lambda observation: min((values := seat.action_values()), key=values.get)

    def scaffold(model, prompter):
        return lambda observation: prompter.parse(model.complete(prompter.request(observation)))

    model = Scripted(lambda messages: offered(messages)[0])
    agents = {"key": "key", "baseline": "heuristic", "worst": worst, "illegal": lambda seat: lambda obs: 99}
    rows = {name: row_of(agent, "tic_tac_toe", tmp_path / name, concurrency=1) for name, agent in agents.items()}
    assert rows["key"]["score"] == rows["key"]["best"] == 100 and rows["key"]["from_key"]
    assert rows["worst"]["score"] < 0 < rows["baseline"]["score"] and rows["worst"]["best"] == 0
    assert (rows["illegal"]["score"], rows["illegal"]["invalid"]) == (0, 1)
    plain = row_of(model, "tic_tac_toe", tmp_path / "plain", observe="text")
    assert row_of(model, "tic_tac_toe", tmp_path / "scaffold", observe="text", scaffold=scaffold) == plain


def test_positions_of_one_episode_draw_different_chance():
    setting, position = (
        Setting.of("tic_tac_toe"),
        next(each.position for each in first(9, "tic_tac_toe") if each.position.actions),
    )
    assert position.seat(setting).rng.random() != position._replace(actions=[]).seat(setting).rng.random()


def test_positions_are_valued_once_and_again_when_the_game_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("VSENVS_CACHE", str(tmp_path))
    fresh = first(30, "kuhn_poker", seed=1)
    for file in tmp_path.rglob("positions/*/*.json"):
        file.write_text("[")
    assert first(30, "kuhn_poker", seed=1) == fresh != first(30, "kuhn_poker", seed=2)
    monkeypatch.setattr(positions, "action_values", None)
    assert first(30, "kuhn_poker", seed=1) == fresh
    monkeypatch.setattr(positions, "game_digest", lambda setting: "other")
    with pytest.raises(TypeError, match="not callable"):
        first(1, "kuhn_poker", seed=1)


def test_a_run_is_not_extended_with_other_values(stones, tmp_path, monkeypatch):
    assert row_of("oracle", "stones", tmp_path, samples=4, concurrency=1)["score"] == 100
    values = stones.action_values
    monkeypatch.setattr(stones, "action_values", lambda *given: {key: -value for key, value in values(*given).items()})
    with pytest.raises(ValueError, match="positions"):
        row_of("oracle", "stones", tmp_path, samples=8, concurrency=1)


def test_only_moves_that_matter_by_more_than_the_error_are_asked(stones, monkeypatch):
    monkeypatch.setattr(stones, "protocol", replace(stones.protocol, valuation=Valuation(error=0.9)))
    assert all(max(each.values.values()) - min(each.values.values()) == 2 for each in first(25, "stones"))
    monkeypatch.setattr(stones, "protocol", replace(stones.protocol, valuation=Valuation(error=1.1)))
    monkeypatch.setattr(positions, "_MOST_EPISODES", 50)
    with pytest.raises(ValueError, match="only 0 moves clearly matter by more than the error"):
        first(1, "stones")


def test_two_runs_are_compared_on_the_same_positions(poker):
    best, bets = results_of(poker, lambda each: each.right[0]), results_of(poker, lambda each: "BET")
    count, gain = MOVES.difference(list(zip(bets, best, strict=True)), None)
    assert count == 400 and gain.mean == pytest.approx(100 - MOVES.summarise(bets, None).score.mean, abs=0.01)


def test_an_export_has_the_values_of_all_choices(tmp_path):
    vsagents.export_dataset(
        tmp_path / "out", games="kuhn_poker", tasks="moves,reasoning", samples=5, observe="text", allow_test=True
    )
    rows = parquet.read_table(tmp_path / "out/data").to_pylist()
    found = [dict(zip(row["choices"], row["values"], strict=True)) for row in rows if row["task"] == "moves"]
    assert found == [each.values for each in first(5, "kuhn_poker", split="train", allow_test=True)]
    assert [row["values"] for row in rows if row["task"] == "reasoning"] == 5 * [None]


@pytest.mark.parametrize(
    ("task", "game"),
    [("moves", "tic_tac_toe"), ("reasoning", "kuhn_poker"), *(("perception", each) for each in vsenvs.GAMES)],
)
def test_a_rubric_gives_the_question_s_own_score(task, game):
    rng, grade = np.random.default_rng(0), question_tasks()[task].grade
    for question in first(3, game, task):
        rubric = json.loads(json.dumps(question.rubric()))
        for reply in (question.answer, question.guess(rng), question.guess(rng)):
            assert grade(rubric, reply) == pytest.approx(question.score(reply))
        assert grade(rubric, "Hmm.") is None
