import json
import os
import subprocess
import sys

import pytest

import vsenvs
from servers import Scripted, error, in_order, serve
from vsagents.cli import run

KUHN = ["eval", "--games", "kuhn_poker", "--episodes", "4"]


class Broken(Scripted):
    def complete(self, request):
        raise ValueError("\x1b[2Jmy [bold]client[/bold] broke")


def test_list(capsys):
    assert run(["list"]) == 0
    shown = capsys.readouterr().out
    assert all(word in shown for word in (*vsenvs.GAMES, "tiny_hanabi *")) and len(shown.splitlines()) < 20
    assert run(["list", "hanabi"]) == 0
    shown = capsys.readouterr().out
    assert all(word in shown for word in ("players=2", "reply_to_bold", "chatty (held out)", "trusting  "))
    assert max(map(len, shown.splitlines())) <= 100
    assert run(["list", "hanabbi"]) == 2


def test_eval_prints_the_table_and_report_the_differences(tmp_path, capsys):
    with serve() as server:
        for observe in ("image", "text"):
            flags = [
                "--base-url",
                server.url,
                "--observe",
                observe,
                "--name",
                observe,
                "--out",
                str(tmp_path / observe),
            ]
            assert run([*KUHN, "--agent", "openai:x", *flags]) == 0
    shown = capsys.readouterr().out
    score = json.loads((tmp_path / "text/results.json").read_text())["decision"]["overall"]["score"]
    assert all(word in shown for word in ("95% interval", f"{score:.1f}"))
    assert run(["report", str(tmp_path / "image"), str(tmp_path / "text")]) == 0
    shown = capsys.readouterr().out
    assert "difference from image" in shown and "text differs from image in agent observe" in shown


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--agent orcale", "Did you mean 'oracle'"),
        ("--agent random --games overcoked", "Did you mean 'overcooked'"),
        ("--agent random --games overcooked --game-option layuot=x", "Did you mean 'layout'"),
        ("--agent random --games overcooked --game-option layout=cramped", "Did you mean 'cramped_room'"),
        ("--agent random --game-option players", "KEY=VALUE"),
        ("--agent random --tasks preception", "Did you mean 'perception'"),
        ("--agent random --tasks false_belief --games mpe", "None of the games"),
        ("--agent random --preset full", "Choose from: quick, paper"),
        ("--agent random --episodes 0", "from 1 to"),
        ("--agent random --episodes many", "--episodes"),
        ("--agent random --concurrency 100000", "from 1 to 512"),
        ("--agent random --observe text", "no model"),
        ("--agent random --games pong --against oracle", "one seat"),
        ("--agent openai:x,prompt=cot --prompt direct", "set twice"),
        ("--agnet random", "--agent"),
    ],
)
def test_a_wrong_call_exits_with_2_and_writes_nothing(flags, message, tmp_path, capsys):
    assert run(["eval", *flags.split(), "--out", str(tmp_path / "run")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_anything_else_exits_with_1_and_one_plain_message(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("servers.Broken", Broken, raising=False)
    with serve(in_order(error(429, "No quota", "insufficient_quota"))) as server:
        calls = {
            "OPENAI_API_KEY": ["openai:gpt-5"],
            "out of credit": [server.spec()],
            "Raise --max-calls": ["python:servers:Scripted", "--max-calls", "1"],
            "?[2Jmy [bold]client[/bold] broke": ["python:servers:Broken"],
        }
        for number, (message, flags) in enumerate(calls.items()):
            assert run([*KUHN, "--out", str(tmp_path / str(number)), "--agent", *flags]) == 1
            said = capsys.readouterr().err
            assert message in said and "Traceback" not in said and "\x1b" not in said


@pytest.mark.parametrize(("kind", "module", "extra"), [("hf", "torch", "local"), ("anthropic",) * 3])
def test_a_missing_extra_is_named_before_the_run(kind, module, extra, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    assert run([*KUHN, "--agent", f"{kind}:x", "--out", str(tmp_path / "run")]) == 1
    assert f"pip install '.[{extra}]'" in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_dry_run(capsys):
    assert run([*KUHN, "--agent", "openai:gpt-5", "--dry-run"]) == 0
    assert "Dollars" in capsys.readouterr().out


@pytest.mark.parametrize("flags", [["--agent", "oracle"], ["--games=kaz"], ["--seed=1", "--seed", "2"]])
def test_a_flag_that_takes_one_value_refuses_a_second(flags, capsys):
    assert run([*KUHN, "--agent", "random", "--dry-run", *flags]) == 2
    assert f"{flags[0].partition('=')[0]} is given 2 times" in capsys.readouterr().err


def test_report_names_a_folder_that_is_no_run(tmp_path, capsys):
    assert run(["report", str(tmp_path)]) == 2
    (tmp_path / "run.json").write_text('{"format": 99}')
    assert run(["report", str(tmp_path)]) == 2
    said = capsys.readouterr().err
    assert "no run.json" in said and "newer vsenvs" in said


def test_the_help_lists_every_command_and_imports_none():
    code = "import sys; from vsagents.cli import run; run(['--help']); print('numpy' in sys.modules)"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "eval       Score an agent on the games." in said and said.endswith("False\n")


def test_a_reader_that_has_had_enough_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "vsagents.cli", "list"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""
