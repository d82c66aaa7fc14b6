import base64
import io
import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pyarrow import parquet

import vsagents
import vsenvs
from servers import Scripted, offered, words_of
from vsagents import export_dataset
from vsagents.cli import run
from vsagents.episodes.setting import TRAINING, Setting
from vsagents.jobs.export import shards
from vsagents.log.folder import RunFolder
from vsagents.tasks import TASKS
from vsagents.tasks.base import Source

pytestmark = pytest.mark.usefixtures("no_page")

SAMPLE = Path(__file__).parents[1] / "data/export_format_1"
KUHN = {"games": "kuhn_poker", "concurrency": 1, "allow_test": True}


def records(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    files = [folder / name for part in manifest["parts"] for name in part["files"]]
    return [row for file in files for row in parquet.read_table(file).to_pylist()]


def as_sent(row):
    """A record's prompt, with its pictures back in place."""
    urls = (f"data:image/png;base64,{base64.b64encode(image['bytes']).decode()}" for image in row["images"])

    def part(given):
        return given if given["type"] == "text" else {"type": "image_url", "image_url": {"url": next(urls)}}

    system, *turns = ({**turn, "content": list(map(part, turn["content"]))} for turn in row["messages"][:-1])
    return [{**system, "content": system["content"][0]["text"]}, *turns]


def test_fresh_records_are_the_prompts_and_rewards_of_a_plain_loop(tmp_path):
    export_dataset(tmp_path, agent="heuristic", games="overcooked", episodes=1, allow_test=True)
    rows, env = records(tmp_path), vsenvs.make("overcooked", start="random")
    obs, _ = env.reset(seed=rows[0]["seed"])
    prompters, left = {seat: vsagents.Prompter(env, seat) for seat in env.agents}, rows[0]["return"]
    assert left > 0 and len(rows[-1]["images"]) > 1
    for pair in zip(rows[::2], rows[1::2], strict=True):
        for row in pair:
            prompter = prompters[row["seat"]]
            assert as_sent(row) == prompter.messages(obs[row["seat"]])
            assert env.unwrapped.action_names[prompter.parse(words_of(row["messages"][-1:])).action] == row["answer"]
        obs, rewards, *_ = env.step({row["seat"]: row["answer"] for row in pair})
        assert [(row["reward"], row["return_to_go"]) for row in pair] == [(rewards[row["seat"]], left) for row in pair]
        left -= rewards["player_0"]
    assert not env.agents and left == 0


def test_a_move_is_credited_with_what_comes_before_the_seat_s_next(tmp_path):
    export_dataset(tmp_path, agent="random", against="random", episodes=40, observe="text", **KUHN)
    rows = records(tmp_path)
    assert "images" not in rows[0] and all(isinstance(turn["content"], str) for turn in rows[0]["messages"])
    episodes = [[row for row in rows if row["episode"] == number] for number in range(40)]
    assert {len(moves) for moves in episodes} == {1, 2} and {row["seat"] for row in rows} == {"player_0", "player_1"}
    for moves in episodes:
        assert [row["reward"] for row in moves] == [0] * (len(moves) - 1) + [moves[0]["return"]]
        assert abs(moves[0]["return"]) in (1, 2)


def test_questions_carry_a_right_answer(tmp_path):
    export_dataset(tmp_path, games="coin_dilemma", tasks="perception,reasoning", samples=5, layout="prompt-completion")
    rows = records(tmp_path)
    assert [row["task"] for row in rows] == ["perception"] * 5 + ["reasoning"] * 5
    for task in ("perception", "reasoning"):
        source = Source(Setting.of("coin_dilemma"), purpose=TRAINING)
        asked = TASKS[task].units(source)
        for row, question in zip([row for row in rows if row["task"] == task], asked, strict=False):
            assert as_sent(row | {"messages": row["prompt"] + row["completion"]}) == question.messages
            assert question.score(words_of(row["completion"])) == row["reward"] == 1


def test_seeds_are_never_the_benchmark_s_and_shared_scenes_are_counted(tmp_path):
    options = {"games": "kuhn_poker,coin_dilemma", "episodes": 6, "concurrency": 1}
    manifest = export_dataset(tmp_path / "data", agent="heuristic", observe="text", allow_test=True, **options)
    vsagents.crossplay(["heuristic"], out=tmp_path / "run", **options)
    export_dataset(tmp_path / "tested", run=tmp_path / "run", observe="text", allow_test=True)
    rows = records(tmp_path / "data")
    assert max(row["seed"] for row in records(tmp_path / "tested")) < min(row["seed"] for row in rows)
    kuhn, coins = manifest["parts"]
    assert kuhn["shared_records"] == kuhn["records"] > 0 and kuhn["shared_scenes"] <= 12
    assert (coins["records"], coins["shared_records"]) == (600, 0)
    assert sum(row["in_benchmark"] for row in rows) == manifest["shared_records"] == kuhn["records"]
    assert not manifest["holds_benchmark_episodes"]
    assert f"{kuhn['records']} of {len(rows)}" in (tmp_path / "data/README.md").read_text()


def test_the_same_call_gives_the_same_bytes_and_another_seed_other_episodes(tmp_path):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        export_dataset(tmp_path / name, episodes=3, seed=seed, **KUHN)
    files = [{path.name: path.read_bytes() for path in (tmp_path / name).rglob("*.*")} for name in "ab"]
    assert files[0] == files[1]
    assert not {row["seed"] for row in records(tmp_path / "a")} & {row["seed"] for row in records(tmp_path / "c")}


def test_a_run_gives_the_model_s_own_words_and_says_that_it_is_the_benchmark(tmp_path, capsys):
    def hesitant(messages):
        """Answers only when asked again, and at every third move not even then."""
        said = words_of(messages[1:])
        return "Hmm." if len(messages) == 2 or len(model.requests) % 6 == 0 else f"Well \ud800 {len(said)}.\nBET"

    model = Scripted(hesitant)
    results = vsagents.evaluate(model, "kuhn_poker", tmp_path / "run", episodes=6, prompt="cot")
    command = ["export", "--run", str(tmp_path / "run"), "--out", str(tmp_path / "data")]
    assert run(command) == 2 and "was played on the test split" in capsys.readouterr().err
    assert run([*command, "--allow-test"]) == 0
    manifest, rows = json.loads((tmp_path / "data/manifest.json").read_text()), records(tmp_path / "data")
    for said in (capsys.readouterr().out, (tmp_path / "data/README.md").read_text()):
        assert "holds benchmark episodes" in said and "invalid" in said
    assert manifest["holds_benchmark_episodes"] and all(row["in_benchmark"] for row in rows)
    share = manifest["invalid_moves"] / (manifest["invalid_moves"] + len(rows))
    assert 0 < share == pytest.approx(results["decision"]["games"]["kuhn_poker"]["invalid"], abs=1e-4)
    valid = [request.messages for place, request in enumerate(model.requests, 1) if place % 2 == 0 and place % 6]
    assert [as_sent(row) for row in rows] == [messages[:2] for messages in valid]
    assert all(words_of(row["messages"][-1:]).startswith("Well ? ") and row["answer"] == "BET" for row in rows)


def test_a_scaffold_s_moves_keep_the_call_that_chose_them(tmp_path):
    def scaffold(model, prompter):
        def decide(obs):
            model.complete(vsagents.Request([{"role": "user", "content": "Take a breath."}]))
            return prompter.parse(model.complete(prompter.request(obs)), obs)

        return decide

    model = Scripted(lambda messages: "Done." if not offered(messages) else "I pass.\nPASS")
    vsagents.evaluate(model, "kuhn_poker", tmp_path / "run", episodes=2, observe="text", scaffold=scaffold)
    export_dataset(tmp_path / "data", run=tmp_path / "run", allow_test=True)
    rows = records(tmp_path / "data")
    assert [words_of(row["messages"]) for row in rows] == [
        f"{words_of(request.messages)}\nI pass.\nPASS" for request in model.requests[1::2]
    ]
    assert "images" not in rows[0]


def test_unfinished_episodes_are_left_out_and_a_damaged_one_is_refused(tmp_path):
    vsagents.evaluate(Scripted(["BET"]), "kuhn_poker", tmp_path / "run", episodes=5, max_calls=3)
    manifest = export_dataset(tmp_path / "data", run=tmp_path / "run", allow_test=True)
    assert (manifest["records"], manifest["unfinished_episodes"]) == (3, 2)
    journal = RunFolder.open(tmp_path / "run").unit("decision/kuhn_poker", 1)
    whole = journal.read_text()
    for damaged, cause in [
        (whole.replace('"rewards": [0.0', '"rewards": [5.0'), "does not play out"),
        (whole.replace('"file": "pictures/', '"file": "../run/pictures/'), "lacks the picture"),
    ]:
        journal.write_text(damaged)
        with pytest.raises(RuntimeError, match=cause):
            export_dataset(tmp_path / "other", run=tmp_path / "run", allow_test=True)
        assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "run"]


def test_an_export_never_overwrites(tmp_path):
    export_dataset(tmp_path / "data", episodes=1, **KUHN)
    before = records(tmp_path / "data")
    with pytest.raises(ValueError, match="never overwrites"):
        export_dataset(tmp_path / "data", episodes=2, **KUHN)
    assert records(tmp_path / "data") == before


@pytest.mark.slow
def test_records_stream_into_shards_in_flat_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 20_000)
    export_dataset(tmp_path / "warm", episodes=1, observe="text", **KUHN)
    peaks = []
    for episodes in (150, 900):
        tracemalloc.start()
        manifest = export_dataset(tmp_path / str(episodes), episodes=episodes, observe="text", **KUHN)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
    rows = records(tmp_path / "900")
    assert len(manifest["parts"][0]["files"]) > 1 and len(rows) == manifest["records"]
    assert list(dict.fromkeys(row["episode"] for row in rows)) == list(range(900))


def test_the_stored_sample_opens_and_has_today_s_columns(tmp_path):
    manifest, rows = json.loads((SAMPLE / "manifest.json").read_text()), records(SAMPLE)
    assert manifest["format"] == 1 and len(rows) == manifest["records"]
    assert np.asarray(Image.open(io.BytesIO(rows[0]["images"][0]["bytes"]))).std() > 0
    today = export_dataset(tmp_path, episodes=1, **KUHN)
    assert today.keys() >= manifest.keys() and today["parts"][0].keys() >= manifest["parts"][0].keys()
    then, now = (parquet.read_schema(next(folder.glob("data/*"))) for folder in (SAMPLE, tmp_path))
    assert then.equals(now, check_metadata=True)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--agent", "openai:x"], "export it with --run"),
        (["--agent", "oracel"], "Did you mean 'oracle'"),
        (["--tasks", "probes"], "Unknown task"),
        (["--samples", "3"], "--samples counts questions"),
        (["--tasks", "perception", "--episodes", "3"], "--episodes is for the decision task"),
        (["--games", "pong", "--against", "random"], "one seat"),
        (["--run", "nowhere"], "is not a run folder"),
        (["--run", "nowhere", "--seed", "1"], "--seed is for fresh records"),
        ([], "Too few scenes lie outside the benchmark in kuhn_poker (decision)"),
        (["--against", "loose"], "loose is held out"),
        (["--agent", "reply_to_loose"], "reply_to_loose is held out"),
        (["--layout", "chat"], "Unknown layout"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(tmp_path, capsys, flags, cause):
    games = [] if "--games" in flags else ["--games", "kuhn_poker"]
    assert run(["export", *games, *flags, "--out", str(tmp_path / "data")]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.fixture
def load(tmp_path, monkeypatch):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)  # or it calls home for each load
    return lambda folder, **options: datasets.load_dataset(str(folder), cache_dir=tmp_path / "cache", **options)[
        "train"
    ]


@pytest.mark.heavy
def test_datasets_loads_an_export_as_it_is(tmp_path, load):
    options = KUHN | {"games": "kuhn_poker,coin_dilemma", "tasks": "decision,perception,reasoning"}
    manifest = export_dataset(tmp_path / "data", agent="random", episodes=1, samples=2, **options)
    data = load(tmp_path / "data")
    assert len(data) == manifest["records"] and set(data["task"]) == {"decision", "perception", "reasoning"}
    assert all(isinstance(row["images"][0], Image.Image) for row in data)
    assert next(iter(load(tmp_path / "data", streaming=True))) == data[0]
    assert load(SAMPLE)[0]["images"][0].mode == "RGB"


@pytest.mark.heavy
@pytest.mark.parametrize("layout", ["messages", "prompt_completion"])
def test_trl_collates_an_export_for_a_real_model(tmp_path, load, layout):
    transformers, sft = pytest.importorskip("transformers"), pytest.importorskip("trl.trainer.sft_trainer")
    export_dataset(tmp_path / "data", tasks="decision,perception", episodes=1, samples=1, layout=layout, **KUHN)
    processor = transformers.AutoProcessor.from_pretrained("HuggingFaceTB/SmolVLM-256M-Instruct")
    processor.image_processor.do_image_splitting = False
    rows, reply_only = list(load(tmp_path / "data")), layout == "prompt_completion"
    batch = sft.DataCollatorForVisionLanguageModeling(processor, completion_only_loss=reply_only)(rows)
    assert batch["pixel_values"].shape[:2] == (len(rows), 1)
    for row, tokens, labels in zip(rows, batch["input_ids"], batch["labels"], strict=True):
        assert (tokens == processor.image_token_id).sum() == processor.image_seq_len
        learnt = processor.decode(labels[labels != -100])
        assert row["answer"] in learnt and ("End your reply" in learnt) != reply_only
