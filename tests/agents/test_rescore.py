"""A user's own parser in every task, and marking a run's replies again."""

import json
import re
import shutil
import signal
from pathlib import Path

import pytest

import vsagents
from servers import Scripted
from vsagents.cli import run

JOB = {"games": "kuhn_poker", "tasks": "decision,perception,reasoning,probes", "episodes": 12, "samples": 12}


def plain(messages):
    asked = json.dumps(messages)
    if "Give these keys" in asked:
        return '{"player_0_stake": 1, "player_1_stake": 1}'
    return "Answer: " + re.findall(r"(?:choices|legal actions) are: (\w+)", asked)[-1]


def backwards(messages):
    return plain(messages)[::-1]


def forwards(text):
    assert not text.startswith("{"), "a parser is given the model's replies, and no text of ours"
    return text[::-1]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def answered(results):
    return {task: results[task] for task in ("perception", "reasoning", "probes")}


@pytest.fixture(scope="module")
def unread(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unread")
    return folder, vsagents.evaluate(Scripted(backwards), out=folder, **JOB)


@pytest.fixture(scope="module")
def parsed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parsed")
    return folder, vsagents.evaluate(Scripted(backwards), out=folder, parser=forwards, **JOB)


def test_a_parser_applies_to_every_task(unread, parsed):
    for results, invalid in ((unread[1], 1), (parsed[1], 0)):
        sections = [results["decision"], results["perception"], results["reasoning"], *results["probes"].values()]
        assert {section["games"]["kuhn_poker"]["invalid"] for section in sections} == {invalid}
    with pytest.raises(ValueError, match="parser"):
        vsagents.evaluate(Scripted(backwards), out=parsed[0], **JOB)


def test_a_parser_applies_to_a_match_and_a_question():
    match = vsagents.Match("kuhn_poker", parser=forwards)
    (seat,) = match.to_move
    assert match.submit({seat: vsagents.Reply("TEB", finish="length")})[seat].action == 1
    question = next(vsagents.questions("kuhn_poker", "perception", parser=forwards))
    assert question.score(question.answer[::-1]) == 1
    with pytest.raises(ValueError, match="returns a str, or None for no answer, not int"):
        next(vsagents.questions("kuhn_poker", "reasoning", parser=len)).score("BET")


def test_rescoring_gives_the_marks_of_a_run_with_that_parser(unread, parsed, tmp_path):
    (folder, old), out, before = unread, tmp_path / "again", contents(unread[0])
    results = vsagents.rescore(folder, out, parser=forwards)
    assert answered(results) == answered(parsed[1]) != answered(old)
    assert (results["decision"], results["usage"]) == (old["decision"], old["usage"])
    moves = results["rescored"]["moves"]["decision/kuhn_poker"]
    assert moves["different"] == moves["read"] >= 12
    assert results["rescored"]["answers"]["reasoning/kuhn_poker"] == {"read": 12, "different": 12}
    assert contents(folder) == before and contents(out / "pictures") == contents(folder / "pictures")
    assert vsagents.load_results(out) == results and "Read differently" in (out / "report.html").read_text("utf-8")
    with pytest.raises(ValueError, match="rescored"):
        vsagents.evaluate(Scripted(backwards), out=out, **JOB)


def test_the_same_reading_changes_nothing(parsed, tmp_path):
    results = vsagents.rescore(parsed[0], tmp_path, parser=forwards)
    assert answered(results) == answered(parsed[1])
    assert {row["different"] for kind in ("answers", "moves") for row in results["rescored"][kind].values()} == {0}


def test_the_command_and_what_it_refuses(parsed, tmp_path, capsys):
    folder, out = str(parsed[0]), tmp_path / "again"
    assert run(["rescore", folder, f"--out={out}", "--parser=builtins:len"]) == 2 and not any(tmp_path.iterdir())
    assert run(["rescore", folder, f"--out={out}"]) == 0
    assert "Episodes stay as they were played" in capsys.readouterr().out
    for taken in (out, folder, f"{folder}/inner"):
        assert run(["rescore", folder, f"--out={taken}"]) == 2 and "new or empty" in capsys.readouterr().err


@pytest.mark.parametrize("stage", ["load_results", "report_run"])
@pytest.mark.parametrize(("out", "stop"), [("new/again", signal.SIGTERM), ("empty", signal.SIGINT)])
def test_a_stopped_rescore_leaves_nothing(tmp_path, monkeypatch, stage, out, stop):
    def stopped(*_):
        assert signal.getsignal(stop) is not signal.SIG_DFL, "it would end the process with no tidying"
        signal.raise_signal(stop)

    (tmp_path / "empty").mkdir()
    monkeypatch.setattr(f"vsagents.jobs.rescore.job.{stage}", stopped)
    with pytest.raises(KeyboardInterrupt):
        vsagents.rescore(Path(__file__).parents[1] / "data/release_087a43b/finished/served", tmp_path / out)
    assert list(tmp_path.rglob("*")) == [tmp_path / "empty"]


def test_other_questions_are_never_marked_with_the_stored_replies(parsed, tmp_path):
    manifest = Path(shutil.copytree(parsed[0], tmp_path / "run"), "run.json")
    manifest.write_text(manifest.read_text().replace('"seed": 0', '"seed": 1'))
    results = vsagents.rescore(tmp_path / "run", tmp_path / "again")
    assert "perception" not in results
    assert "perception/kuhn_poker is left out: this version asks other questions." in results["rescored"]["notes"]


def test_descriptions_are_scored_again(tmp_path):
    model, options = Scripted(["A piece moves."[::-1]]), {"games": "breakthrough", "limit": 2}
    old = vsagents.evaluate_mementos(model, out=tmp_path / "run", **options)["mementos"]
    direct = vsagents.evaluate_mementos(model, out=tmp_path / "parsed", parser=forwards, **options)["mementos"]
    assert vsagents.rescore(tmp_path / "run", tmp_path / "again", parser=forwards)["mementos"] == direct != old
    assert (tmp_path / "again/predictions.jsonl").read_text() == (tmp_path / "parsed/predictions.jsonl").read_text()
