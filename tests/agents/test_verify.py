"""`vsenvs verify`: true runs pass, and each way to doctor one is named."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import vsagents
from release_support import Scripted, Talker
from stored_support import records
from vsagents.cli import run as command

pytestmark = pytest.mark.usefixtures("no_page")

DATA = Path(__file__).parent.parent / "data"
EPISODE = "units/decision/tic_tac_toe/00001.jsonl"


def verdict(run, capsys):
    capsys.readouterr()
    code = command(["verify", str(run)])
    return code, "".join(capsys.readouterr())


def edit_json(file, change):
    content = json.loads(file.read_text())
    change(content)
    file.write_text(json.dumps(content))


def edit_journal(file, change):
    lines = records(file)
    change(lines)
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))


def first(lines, kind):
    return next(line for line in lines if line["type"] == kind)


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    out, tasks = tmp_path_factory.mktemp("honest"), "decision,moves,perception,reasoning,probes,partners"
    games = "tic_tac_toe,kuhn_poker"
    vsagents.evaluate(Scripted(), games, out, tasks=tasks, episodes=2, samples=3, observe="both", progress=False)
    return out


def test_a_true_run_passes_unchanged_and_says_what_is_not_proved(honest, capsys):
    before = {path: path.read_bytes() for path in honest.rglob("*") if path.is_file()}
    code, said = verdict(honest, capsys)
    assert code == 0 and "cannot prove who wrote the replies" in said and "not the fixed benchmark" in said
    assert before == {path: path.read_bytes() for path in honest.rglob("*") if path.is_file()}


def better_reply(lines):
    call = next(line for line in lines if line["type"] == "call" and "action" in line["reply"]["text"])
    call["reply"]["text"] = "Hmm."


def coached(lines):
    first(lines, "call")["messages"][0]["content"] += " Take the centre."


def other_picture(lines):
    parts = first(lines, "call")["messages"][-1]["content"]
    next(part for part in parts if part["type"] == "picture")["file"] = "pictures/00/" + "0" * 24 + ".png"


def second_try(lines):
    lines.insert(-1, first(lines, "call") | {"key": "another", "step": 99})
    usage = lines[-1]["usage"]
    for key, more in {"calls": 1, "unpriced": 1, "input_tokens": 90, "output_tokens": 6}.items():
        usage[key] += more


def weak_opponent(lines):
    step = first(lines, "step")
    step["actions"] = {seat: "a2" if action != "a2" else "c2" for seat, action in step["actions"].items()}


@pytest.mark.parametrize(
    ("journal", "change", "named"),
    [
        (EPISODE, better_reply, "step 1 has actions player_1"),
        (EPISODE, coached, "has other words than the benchmark's"),
        (EPISODE, other_picture, "has other pictures than the benchmark's"),
        (EPISODE, second_try, "at step 99 that no move or answer was taken from"),
        (EPISODE, weak_opponent, "step 0 has actions player_0"),
        (EPISODE, lambda lines: lines[0].update(seed=7), "the first line has seed 7"),
        (EPISODE, lambda lines: lines[-1].update({"return": 0.5}), "the result has return 0.5"),
        (EPISODE, lambda lines: lines.remove(first(lines, "call")), "at step 1"),
        (EPISODE, list.pop, "the result is missing"),
        ("units/decision/kuhn_poker/00000.jsonl", lambda lines: lines[-1].update(digest="0"), "has digest '0'"),
        ("units/moves/kuhn_poker/00002.jsonl", lambda lines: lines[-1].update(regret=-1), "has regret -1"),
        ("units/perception/kuhn_poker/00000.jsonl", lambda lines: lines[-1].update(score=99), "has score 99"),
    ],
)
def test_a_doctored_journal_is_named(honest, tmp_path, capsys, journal, change, named):
    run = shutil.copytree(honest, tmp_path / "run")
    edit_journal(run / journal, change)
    code, said = verdict(run, capsys)
    assert code == 1 and f"In {journal}" in said and named in said


def part_of(manifest):
    return manifest["parts"]["decision/tic_tac_toe"]


@pytest.mark.parametrize(
    ("file", "change", "named"),
    [
        ("results.json", lambda found: found["moves"]["games"]["kuhn_poker"].update(score=99), "kuhn_poker score 99"),
        ("run.json", lambda run: part_of(run)["about"]["anchors"]["oracle"].update(mean=0.1), "oracle mean 0.1"),
        ("run.json", lambda run: part_of(run)["about"].update(benchmark="vs10-v1"), "has benchmark 'vs10-v1'"),
        ("run.json", lambda run: part_of(run).update(planned=1), "00001.jsonl is there, and run.json leaves it out"),
        ("run.json", lambda run: run["parts"].pop("moves/kuhn_poker"), "holds journals that run.json leaves out"),
        ("run.json", lambda run: run["settings"]["agent"].update(persona="selfish"), "has other words"),
    ],
)
def test_a_doctored_plan_or_score_is_named(honest, tmp_path, capsys, file, change, named):
    run = shutil.copytree(honest, tmp_path / "run")
    edit_json(run / file, change)
    code, said = verdict(run, capsys)
    assert code == 1 and named in said


def test_a_missing_episode_is_named_and_a_copy_of_another_does_not_mend_it(honest, tmp_path, capsys):
    run = shutil.copytree(honest, tmp_path / "run")
    (run / EPISODE).unlink()
    assert verdict(run, capsys) == (1, f"Not verified. {EPISODE} is missing, or was never played.\n")
    shutil.copy(run / EPISODE.replace("1.", "0."), run / EPISODE)
    assert "the first line has seed" in verdict(run, capsys)[1]


def clumsy(seat):
    return lambda observation: "NOTHING" if seat.rng.random() < 0.3 else seat.legal_actions[-1]


def scaffold(model, prompter):
    return lambda observation: prompter.parse(model.complete(prompter.request(observation)))


_TEXT = {"observe": "text", "episodes": 2}
RUNS = {
    "baseline": lambda: ("random", "coin_dilemma", {"episodes": 60}),
    "key": lambda: ("key", "kuhn_poker", {"tasks": "moves,perception", "samples": 3}),
    "policy": lambda: (clumsy, "kuhn_poker", {"tasks": "decision,moves,exact", "episodes": 6, "samples": 6}),
    "scaffold": lambda: (Scripted(), "kuhn_poker", {"tasks": "decision,moves", "scaffold": scaffold, **_TEXT}),
    "against": lambda: ("heuristic", "kuhn_poker", {"against": Scripted(), "episodes": 2}),
    "talk": lambda: (Talker(), "kuhn_poker", {"talk": 20, "memory": 1, "prompt": "cot", **_TEXT}),
    "suite": lambda: ("heuristic", "kuhn_poker", {"partners": ["maniac", "learned"], "episodes": 2}),
    "train": lambda: (Scripted(), "tic_tac_toe", {"split": "train", "theme": "varied", "episodes": 1, "seed": 3}),
}


@pytest.mark.parametrize("kind", RUNS)
def test_every_kind_of_true_run_passes(kind, tmp_path, capsys):
    agent, game, options = RUNS[kind]()
    vsagents.evaluate(agent, game, tmp_path, progress=False, concurrency=1, **options)
    code, said = verdict(tmp_path, capsys)
    assert code == 0 and ("taken as recorded" in said) == (kind in ("policy", "scaffold"))


def test_it_says_who_played_whatever_the_run_is_called(tmp_path, capsys):
    vsagents.evaluate("oracle", "kuhn_poker", tmp_path, name="openai:best", episodes=2, progress=False)
    assert "It is a run of the baseline oracle, under the name openai:best." in verdict(tmp_path, capsys)[1]


def test_a_parser_s_name_excuses_no_prompt_and_a_release_s_no_claim(honest, tmp_path, capsys):
    run = shutil.copytree(honest, tmp_path / "run")
    edit_json(run / "run.json", lambda found: found["settings"]["agent"].update(parser="x:y"))
    edit_journal(run / EPISODE, coached)
    code, said = verdict(run, capsys)
    assert code == 1 and "other words" in said and "parser of its own" in said
    edit_json(run / "run.json", lambda found: found["starts"][-1]["versions"].update(vsenvs="0.0.1"))
    edit_json(run / "run.json", lambda found: part_of(found)["about"].update(paper_count=2))
    assert "has paper_count 2" in verdict(run, capsys)[1]


def test_a_replaced_picture_and_dropped_anchor_episodes_are_named(honest, tmp_path, capsys):
    run = shutil.copytree(honest, tmp_path / "run")
    for picture in run.glob("pictures/*/*"):
        picture.write_bytes(b"red")
    assert "has been replaced" in verdict(run, capsys)[1]
    vsagents.evaluate("random", "kuhn_poker", run := tmp_path / "against", against=clumsy, episodes=2, progress=False)
    assert verdict(run, capsys)[0] == 0
    edit_json(run / "run.json", lambda found: found["parts"]["oracle_anchor/kuhn_poker"].update(planned=2))
    for journal in sorted(run.glob("units/oracle_anchor/*/*"))[2:]:
        journal.unlink()
    assert "has 2 episodes, where an anchor takes" in verdict(run, capsys)[1]


def test_an_earlier_release_s_run_passes_once_it_is_extended(tmp_path, capsys):
    run = shutil.copytree(DATA / "release_0_1_0/finished/baseline", tmp_path / "run")
    vsagents.evaluate("random", "coin_dilemma,tic_tac_toe", run, episodes=3, progress=False)
    assert verdict(run, capsys)[0] == 0


def test_cross_play_passes(tmp_path, capsys):
    agents = {"model": Scripted(), "dice": "random", "own": clumsy}
    vsagents.crossplay(agents, "kuhn_poker", tmp_path, progress=False, **_TEXT)
    assert verdict(tmp_path, capsys)[0] == 0


def test_the_whole_benchmark_is_named(tmp_path, capsys):
    vsagents.evaluate("heuristic", "coin_dilemma", tmp_path, preset="paper", progress=False)
    assert "It is the fixed benchmark vs10-v1 in decision/coin_dilemma." in verdict(tmp_path, capsys)[1]


def test_a_run_of_an_earlier_release_passes_with_today_s_scores(capsys):
    code, said = verdict(DATA / "release_087a43b/finished/served", capsys)
    assert code == 0 and "results.json was not compared" in said and "kuhn_poker" in said


def test_no_code_and_no_file_that_a_run_names_is_touched(honest, tmp_path, capsys, monkeypatch):
    run = shutil.copytree(honest, tmp_path / "run")
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "theirs.py").write_text("class Game: ...")
    (secret := tmp_path / "secret.txt").write_text("Hush.")
    named = {"spec": "python:theirs:Game", "parser": "theirs:Game", "scaffold": "theirs:Game", "prompt": str(secret)}
    edit_json(run / "run.json", lambda found: found["settings"]["agent"].update(named))
    assert "Hush" not in verdict(run, capsys)[1]

    def own_game(found):
        part_of(found)["settings"]["version"] = "theirs-v0"
        found["inputs"]["theirs-v0"] = {"address": "theirs:Game"}

    edit_json(run / "run.json", own_game)
    code, said = verdict(run, capsys)
    assert code == 2 and "code that is not ours" in said and "theirs" not in sys.modules
