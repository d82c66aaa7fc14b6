import base64
import csv
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import mementos_loader as mementos
import vsagents
from servers import Scripted, completion, serve, words_of
from vsagents import Reply, evaluate_mementos
from vsagents.cli import run
from vsagents.episodes.setting import Setting
from vsagents.log.folder import RunFolder
from vsagents.tasks.mementos.games import Recipe
from vsagents.tasks.mementos.pictures import picture_parts

REFERENCES = {"cmc_1": "A man walks a dog.", "cmc_2": "A girl throws a ball.", "cmc_3": "A cat jumps on a table."}
FRAMES = {"cmc_1": 2, "cmc_2": 9, "cmc_3": 3}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VSENVS_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def data(tmp_path):
    """A frame's red tells its sequence, and its green its number."""
    root = tmp_path / "Mementos"
    for place, (name, count) in enumerate(FRAMES.items()):
        (root / "single_image_cmc" / name).mkdir(parents=True)
        for number in range(count):
            colour = (100 * place, 20 * number, 0)
            Image.new("RGB", (64, 48), colour).save(root / f"single_image_cmc/{name}/{number}.png")
    with (root / "cmc_description.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("image_name", "gt_description"), *REFERENCES.items()])
    return root


def pictures(messages):
    urls = [part["image_url"]["url"] for part in messages[-1]["content"] if part["type"] == "image_url"]
    return [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls]


def looks(messages):
    """Describes whichever sequence it is shown, rightly."""
    return list(REFERENCES.values())[round(pictures(messages)[0].getpixel((5, 5))[0] / 100)]


def lists(messages):
    """The keywords of "A <object> <behaviour> ... <object>."."""
    words = json.loads(words_of(messages).partition("Description: ")[2].partition("\n")[0]).strip(".").split()
    return json.dumps({"objects": [words[1], words[-1]], "behaviors": [words[2]]})


def f1(results):
    return [results["mementos"]["overall"][kind]["f1"] for kind in ("objects", "behaviors")]


def test_each_sequence_is_shown_in_order_and_thinned_evenly(data, tmp_path):
    model = Scripted(looks)
    results = evaluate_mementos(model, data, tmp_path / "run", frames=5)
    shown = [[round(each.getpixel((5, 5))[1] / 20) for each in pictures(asked.messages)] for asked in model.requests]
    assert shown == [[0, 1], [0, 2, 4, 6, 8], [0, 1, 2]]
    assert words_of(model.requests[0].messages).endswith(mementos.description_prompt())
    assert f1(results) == [1, 1] and results["mementos"]["thinned"] == 1
    assert results["mementos"]["sequences"]["cmc_2"]["frames"] == 9
    assert results["mementos"]["rows"][0]["low"] == pytest.approx(0.292, abs=1e-3)  # Clopper-Pearson for 3 of 3
    assert mementos.read_predictions(tmp_path / "run/predictions.jsonl") == REFERENCES
    shutil.rmtree(data)
    assert vsagents.load_results(tmp_path / "run") == results == json.loads((tmp_path / "run/results.json").read_text())


def test_a_composite_is_shown_when_asked_for_or_when_there_is_nothing_else(data, tmp_path):
    asked, unasked = Scripted(looks), Scripted(["A dog."])
    assert f1(evaluate_mementos(asked, data, tmp_path / "asked", composite=True)) == [1, 1]
    (data / "image_cmc").mkdir()
    for item in mementos.load(data):
        item.composite().save(data / f"image_cmc/{item.id}.png")
    shutil.rmtree(data / "single_image_cmc")
    evaluate_mementos(unasked, data, tmp_path / "unasked")
    assert [each.messages for each in asked.requests] == [each.messages for each in unasked.requests]
    assert words_of(asked.requests[1].messages) == f"<picture>\n{mementos.description_prompt(composite=True)}"


@pytest.mark.slow
def test_large_pictures_shrink_until_a_request_fits(data):
    noise = np.random.default_rng(0).integers(256, size=(1500, 2400, 3), dtype=np.uint8)
    for number in range(9):
        Image.fromarray(noise).save(data / f"single_image_cmc/cmc_2/{number}.png", "jpeg", quality=95)
    message = {"content": picture_parts(mementos.load(data)["cmc_2"], False, 9, 2000)}
    assert 10_000_000 < len(json.dumps(message)) < 19_000_000
    (size,) = {each.size for each in pictures([message])}
    assert size[0] <= 2000 and size[0] / size[1] == pytest.approx(1.6, abs=0.01)


def test_thoughts_are_not_scored_and_faulty_replies_are_counted(data, tmp_path, capsys):
    replies = ["<think>A whale swims.</think>A man walks a dog.", Reply("No.", finish="refusal")]
    model = Scripted([*replies, Reply("A cat jumps on", finish="length")])
    section = evaluate_mementos(model, data, tmp_path)["mementos"]
    assert section["sequences"]["cmc_1"]["objects"]["f1"] == 1
    assert (section["missing"], section["refused"], section["cut_off"]) == (["cmc_2"], 1, 1)
    assert section["overall"]["behaviors"]["f1"] == pytest.approx(2 / 3)


def test_an_unfinished_run_has_no_score_and_resumes(data, tmp_path, capsys):
    with serve(lambda body: completion(looks(body["messages"]))) as server:
        command = ["mementos", "--agent", server.spec(), "--data", str(data), "--out", str(tmp_path / "run")]
        assert run([*command, "--dry-run"]) == 0
        assert not server.bodies and not (tmp_path / "run").exists()
        assert run([*command, "--max-calls", "2"]) == 1
        shown = capsys.readouterr()
        assert "2 of 3" in shown.out and "Recall" not in shown.out and "--max-calls" in shown.err
        assert "overall" not in vsagents.load_results(tmp_path / "run")["mementos"]
        assert run(command) == 0
        assert run([*command, "--frames", "4"]) == 2
    assert len(server.bodies) == 3
    shown = capsys.readouterr()
    assert all(word in shown.out for word in ("keywords: offline", "95% interval", "Paper F1", "Blind", "100.0"))
    assert "frames was 20, now 4" in shown.err


def test_a_larger_limit_and_a_keyword_model_reuse_the_descriptions(data, tmp_path):
    model, reader, out = Scripted(looks), Scripted(lists), tmp_path / "run"
    assert evaluate_mementos(model, data, out, limit=2)["mementos"]["overall"]["sequences"] == 2
    stopped = evaluate_mementos(model, data, out, keywords=reader, max_calls=5)
    assert stopped["mementos"]["progress"]["keywords"] == {"finished": 2, "planned": 6} and not stopped["complete"]
    assert evaluate_mementos(model, data, out)["complete"]
    results = evaluate_mementos(model, data, out, keywords=reader)
    assert (len(model.requests), len(reader.requests), results["usage"]["calls"]) == (3, 6, 9)
    assert results["mementos"]["keywords"] == {"kind": "language model", "name": "python:servers:Scripted"}
    assert f1(results) == [1, 1]


def test_a_served_model_s_keywords_are_cached_and_score_as_the_loader_does(data, tmp_path):
    texts = {"cmc_1": "A man feeds a dog.", "cmc_2": "A boy throws a stone."}
    with serve(lambda body: completion(lists(body["messages"]))) as server:
        estimate = evaluate_mementos(None, data, predictions=texts, keywords=server.spec(), dry_run=True)
        results = evaluate_mementos(None, data, tmp_path / "a", predictions=texts, keywords=server.spec())
        assert len(server.bodies) == estimate["calls"] == 4
        other = texts | {"cmc_2": "A girl kicks a ball."}
        evaluate_mementos(None, data, tmp_path / "b", predictions=other, keywords=server.spec())
        assert len(server.bodies) == 5
        evaluate_mementos(None, data, tmp_path / "c", predictions=other, keywords=server.spec("temperature=0"))
        assert len(server.bodies) == 9
    extract = mementos.ModelExtractor(lambda prompt: lists([{"content": prompt}]), "openai:stand-in")
    with pytest.warns(mementos.DataWarning):
        direct = mementos.evaluate(texts, mementos.load(data), extract)
    assert results["mementos"]["rows"] == direct.rows() and f1(results) == pytest.approx([1 / 3, 1 / 3])


def test_keywords_that_cannot_be_read_are_never_scored_and_are_asked_for_again(data, tmp_path):
    reader = Scripted(["Sorry."])
    options = {"predictions": REFERENCES, "keywords": reader, "limit": 1}
    stopped = evaluate_mementos(None, data, tmp_path / "run", **options)
    assert not stopped["complete"] and "No keywords for 'cmc_1'" in stopped["stopped"]
    reader.script = lists
    assert f1(evaluate_mementos(None, data, tmp_path / "run", **options)) == [1, 1]
    assert len(reader.requests) == 6


def test_predictions_are_scored_with_no_folder_and_their_gaps_shown(data, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text("id;prediction\nCMC_1.png;A man walks a dog.\ncmc_3;A cat sleeps.\ncmc_99;A fox.\n")
    assert run(["mementos", "--predictions", "mine.csv", "--data", str(data)]) == 0
    shown = capsys.readouterr().out
    assert "each scored 0: 1 of 3 ('cmc_2')" in shown and "Unknown ids, not scored: 1 ('cmc_99')" in shown
    assert "55.6" in shown  # object F1 of 1, 0 and 2/3
    assert not Path("runs").exists()
    section = evaluate_mementos(None, data, predictions="mine.csv", limit=1)["mementos"]
    assert (section["missing"], section["unknown"]) == ([], ["cmc_99"])


def test_saved_keywords_need_no_predictions_but_must_cover_a_model_s(data, tmp_path):
    (tmp_path / "saved").mkdir()
    lines = "Object list 1: [man, dog]\nAction list 1: [walk]\nObject list 2: [man]\nAction list 2: [walk]"
    (tmp_path / "saved/cmc_1.txt").write_text(lines)
    results = evaluate_mementos(None, data, tmp_path / "run", keywords=tmp_path / "saved", limit=1)
    assert f1(results) == pytest.approx([2 / 3, 1]) and "saved lists (saved)" in results["mementos"]["title"]
    model = Scripted(looks)
    with pytest.raises(ValueError, match="no saved keywords: 'cmc_2', 'cmc_3'"):
        evaluate_mementos(model, data, tmp_path / "other", keywords=tmp_path / "saved")
    assert not model.requests


def test_a_missing_picture_is_named_before_any_call_and_a_broken_one_spares_the_rest(data, tmp_path):
    model, frame = Scripted(looks), data / "single_image_cmc/cmc_1/0.png"
    content = frame.read_bytes()
    frame.write_bytes(b"no picture")
    stopped = evaluate_mementos(model, data, tmp_path / "run")
    assert "0.png is broken" in stopped["stopped"] and len(model.requests) == 2
    frame.write_bytes(content)
    assert f1(evaluate_mementos(model, data, tmp_path / "run")) == [1, 1]
    shutil.rmtree(data / "single_image_cmc/cmc_3")
    with pytest.raises(mementos.ImageError, match="No frames of 'cmc_3'"):
        evaluate_mementos(model, data, tmp_path / "other")
    assert len(model.requests) == 3


def test_the_real_files_score_as_in_the_loader(tmp_path):
    folder = Path(__file__).parents[3] / "shared/data/mementos"
    if not folder.is_dir():
        pytest.skip("the Mementos files cannot be distributed")
    results = evaluate_mementos("random", folder, tmp_path, domain="comics")
    direct = mementos.evaluate(tmp_path / "predictions.jsonl", mementos.load(folder, "comics"))
    assert results["mementos"]["domains"] == direct.to_dict()["domains"]
    assert 0 < direct.objects.f1 < 0.3 and all(direct.domains["comics"].synonyms.values())


NARRATING = [each.name for each in Recipe.of(None, {}, None, 0).settings]


@pytest.mark.parametrize("game", NARRATING)
def test_generated_descriptions_score_100_against_themselves(game):
    """One sequence at a time, which gives the extractor the fewest hints."""
    recipe = Recipe.of(game, {}, "2-20", 0)
    for cut in map(recipe.cut, range(8)):
        data = mementos.Dataset([mementos.Item("games_1", "games", cut.description, keywords=cut.keywords)])
        result = mementos.evaluate({"games_1": cut.description}, data)
        assert (result.objects.f1, result.behaviors.f1) == (1, 1), (cut.description, result.to_dict()["sequences"])


def test_squares_and_directions_are_no_keywords():
    text = " ".join(f"A piece moves up from {file}{rank} to a1." for file in "abcdefgh" for rank in range(1, 9))
    data = mementos.Dataset([mementos.Item("games_1", "games", text, keywords=mementos.Keywords(["piece"], ["move"]))])
    result = mementos.evaluate({"games_1": text}, data)
    assert (result.objects.f1, result.behaviors.f1) == (1, 1)


def test_the_generated_domain_is_written_in_the_layout_and_marked(tmp_path):
    results = evaluate_mementos("oracle", "games", tmp_path, limit=len(NARRATING), length="2-4")
    assert f1(results) == [1, 1] and results["mementos"]["generated"]
    assert "not a Mementos score" in results["mementos"]["title"]
    written = json.loads((tmp_path / "games/games_keywords.json").read_text())["sequences"]
    assert [each["game"] for each in written.values()] == NARRATING and len(NARRATING) > 4
    for item, game in zip(mementos.load(tmp_path / "games"), NARRATING, strict=True):
        frames = item.frames()
        assert 2 <= len(frames) <= 4 and frames[0].size[::-1] == Setting.of(game).game.image_size
        assert frames[0].tobytes() != frames[-1].tobytes()


def test_generated_sequences_are_extended_and_never_replaced_under_a_run(tmp_path):
    model, options = Scripted(["A character goes left."]), {"data": "games", "games": "coin_dilemma", "length": 3}
    evaluate_mementos(model, out=tmp_path / "grown", limit=1, **options)
    grown = evaluate_mementos(model, out=tmp_path / "grown", limit=3, **options)
    assert len(model.requests) == 3
    assert grown == evaluate_mementos(model, out=tmp_path / "once", limit=3, **options)
    assert [each.messages for each in model.requests[:3]] == [each.messages for each in model.requests[3:]]
    assert grown["mementos"]["overall"]["objects"]["precision"] == 1  # by a synonym
    with pytest.raises(ValueError, match="other games, lengths or seeds"):
        evaluate_mementos(model, out=tmp_path / "grown", seed=1, **options)
    assert vsagents.load_results(tmp_path / "grown") == grown


def test_a_game_too_short_for_a_length_passes_its_turn():
    cut = Recipe.of("coin_dilemma,kaz", {}, 60, 0).cut(0)
    assert (cut.setting.name, len(cut.views)) == ("kaz", 60)
    with pytest.raises(ValueError, match="long enough for 60 frames"):
        Recipe.of("coin_dilemma", {}, 60, 0).cut(0)


def test_a_model_that_worsens_with_length_is_found_to_snowball(tmp_path, capsys):
    def tiring(messages):
        invented = ["whale", "piano", "tractor", "castle", "lamp", "giraffe"][: len(pictures(messages))]
        return "A player moves. " + " ".join(f"There is a {word}." for word in invented)

    options = {"games": "coin_dilemma", "length": "2-6", "limit": 24, "image_size": 32}
    section = evaluate_mementos(Scripted(tiring), "games", tmp_path, **options)["mementos"]
    assert "object F1 falls with more frames" in [row["analysis"] for row in section["analysis_rows"] if row["found"]]
    assert run(["report", str(tmp_path)]) == 0
    shown = capsys.readouterr().out
    assert "Recall" in shown and "more frames" not in shown
    page = (tmp_path / "report.html").read_text()
    assert all(text in page for text in ("Scores by length", "object F1 falls with more frames: the correlation"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "Name what to score"),
        (["--agent", "oracle", "--predictions", "x.csv"], "either an agent"),
        (["--agent", "heuristic"], "cannot describe"),
        (["--agent", "openai:x,observe=text"], "observe is for playing games"),
        (["--agent", "oracle", "--keywords", "ofline"], "there is no file ofline"),
        (["--agent", "oracle", "--frames", "4"], "--frames is only for a model"),
        (["--agent", "oracle", "--length", "4"], "--length is only for --data games"),
        (["--agent", "oracle", "--domain", "robotics"], "no val table of robotics"),
        (["--agent", "oracle", "--limit", "0"], "limit is a whole number"),
        (["--agent", "oracle", "--data", "games", "--length", "9-4"], "length is from 2"),
        (["--agent", "oracle", "--data", "games", "--games", "kuhn_poker"], "does not narrate"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(data, tmp_path, capsys, flags, cause):
    source = [] if "--data" in flags else ["--data", str(data)]
    assert run(["mementos", *source, *flags, "--out", str(tmp_path / "run")]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_the_keyword_model_s_key_is_missed_before_descriptions_are_paid_for(data, tmp_path):
    model = Scripted(looks)
    with serve() as server, pytest.raises(vsagents.ModelError, match="NOT_SET"):
        evaluate_mementos(model, data, tmp_path / "run", keywords=server.spec("api_key_env=NOT_SET"))
    assert not model.requests


@pytest.mark.heavy
def test_a_real_model_describes_generated_sequences(tmp_path):
    pytest.importorskip("transformers")
    spec = "hf:HuggingFaceTB/SmolVLM-256M-Instruct,max_tokens=30"
    results = evaluate_mementos(spec, "games", tmp_path, games="overcooked,hanabi", length=2, limit=2)
    assert results["complete"] and results["usage"]["calls"] == 2 and not results["mementos"]["missing"]
    first, second = (each["description"] for each in results["mementos"]["sequences"].values())
    assert first != second  # the prompts differ in their pictures alone
    assert len(list(RunFolder.open(tmp_path).path.glob("pictures/*/*.png"))) == 4


@pytest.mark.heavy
def test_a_cluster_describes_and_draws_keywords(data, tmp_path):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}

    def both(body):
        return completion((lists if "Description: " in words_of(body["messages"]) else looks)(body["messages"]))

    with (
        distributed.LocalCluster(n_workers=1, processes=True, protocol="tcp://", **loopback) as cluster,
        serve(both) as server,
    ):
        options = {"keywords": server.spec(), "scheduler": cluster.scheduler_address}
        assert f1(evaluate_mementos(server.spec(), data, tmp_path / "run", **options)) == [1, 1]
    assert len(server.bodies) == 6  # each description is its reference, whose keywords are then in the cache
