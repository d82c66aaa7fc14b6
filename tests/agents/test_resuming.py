"""Real runs are killed at random moments, against a server that injects every fault."""

import errno
import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter

import pytest

import vsagents
from servers import FAULTS, Scripted, greedy, serve
from support import quick_and_full
from vsagents.log import journal
from vsagents.log.folder import RunFolder
from vsagents.log.records import Result

CONCURRENCY = 4
JOB = {"games": "kuhn_poker,coin_dilemma", "tasks": "decision,reasoning", "episodes": 1, "samples": 12}


def command(server, out, *more, concurrency=CONCURRENCY):
    flags = [f"--{key}={value}" for key, value in (JOB | {"concurrency": concurrency, "out": out}).items()]
    return [sys.executable, "-m", "vsagents.cli", "eval", f"--agent={server.spec()}", *flags, *more]


def start(arguments, **options):
    """With Ctrl-C in force: a shell switches it off for the programs that it runs in the background."""
    return subprocess.Popen(
        arguments, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options
    )


def flaky(seed):
    rng = random.Random(seed)
    return lambda body: rng.choice(FAULTS) if rng.random() < 0.06 else greedy(body)


def wait_for(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.005)


def results_in(out):
    return json.loads((out / "results.json").read_text())


def without_unanswered(results):
    """A faulty server leaves requests unanswered, and in nothing else may the results differ."""
    return results | {"usage": {key: value for key, value in results["usage"].items() if key != "unanswered"}}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with serve() as server:
        results = vsagents.evaluate(server.spec(), out=tmp_path_factory.mktemp("run"), concurrency=1, **JOB)
    return results, Counter(server.answered)


@quick_and_full("kills", 1, 3)
def test_killed_runs_repeat_only_the_calls_in_flight(tmp_path, undisturbed, kills):
    expected, needed = undisturbed
    rng = random.Random(0)
    with serve(flaky(0), delay=lambda: rng.random() / 100) as server:
        for _ in range(kills):
            until = len(server.answered) + rng.randrange(5, 35)
            process = start(command(server, tmp_path))
            wait_for(lambda until=until: len(server.answered) >= until, process)
            time.sleep(rng.random() / 100)
            process.kill()
            process.communicate()
            assert not vsagents.load_results(tmp_path)["complete"]
            unfinished = [path for path in tmp_path.glob("units/*/*/*.jsonl") if not journal.read_result(path, Result)]
            with rng.choice(unfinished).open("a") as file:
                file.write('{"type": "call", "key": "half a li')
        subprocess.run(command(server, tmp_path), check=True, capture_output=True)
    assert without_unanswered(results_in(tmp_path)) == expected
    assert (Counter(server.answered) - needed).total() <= kills * CONCURRENCY


@pytest.mark.quick_for("signals1")
@pytest.mark.parametrize(
    ("concurrency", "signals"), [(1, ["SIGINT"]), (CONCURRENCY, ["SIGINT"]), (CONCURRENCY, ["SIGTERM", "SIGTERM"])]
)
def test_ctrl_c_and_kill_save_the_replies_in_flight(tmp_path, undisturbed, concurrency, signals):
    expected, needed = undisturbed
    with serve(delay=0.3) as server:
        arguments = command(server, tmp_path, concurrency=concurrency)
        process = start(arguments, text=True)
        wait_for(lambda: len(server.answered) >= 6, process)
        for name in signals:
            process.send_signal(getattr(signal, name))
            time.sleep(0.05)
        message = process.communicate()[1]
        assert process.returncode == 1 and "Interrupted" in message and "Traceback" not in message
        assert results_in(tmp_path)["usage"]["calls"] == len(server.answered)
        server.delay = 0
        assert vsagents.evaluate(server.spec(), out=tmp_path, **JOB) == expected
    assert Counter(server.answered) == needed


def test_a_full_disk_stops_the_run_and_loses_only_the_calls_in_flight(tmp_path, undisturbed):
    """A limit on the size of files makes the system itself fail a write half-way through a line."""
    import resource

    expected, needed = undisturbed
    with serve() as server:
        stopped = subprocess.run(
            command(server, tmp_path),
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        )
        assert stopped.returncode == 1 and os.strerror(errno.EFBIG) in stopped.stderr
        assert "Traceback" not in stopped.stderr and "same command" in stopped.stderr
        assert any(not path.read_bytes().endswith(b"\n") for path in tmp_path.glob("units/*/*/*.jsonl"))
        assert vsagents.evaluate(server.spec(), out=tmp_path, **JOB) == expected
    assert (Counter(server.answered) - needed).total() <= CONCURRENCY


@pytest.mark.parametrize(("then", "now"), [(None, "UP"), ("UP", None), ("UP", "LEFT")])
def test_recorded_steps_stand_however_their_replies_are_read_today(tmp_path, monkeypatch, then, now):
    monkeypatch.setenv("READING", then or "")
    options = {
        "games": "coin_dilemma",
        "episodes": 1,
        "observe": "text",
        "parser": lambda text: os.environ["READING"] or None,
    }
    model = Scripted(["Hmm."])
    vsagents.evaluate(model, out=tmp_path, max_calls=13, **options)
    before = RunFolder(tmp_path).episode("decision/coin_dilemma", 0)
    monkeypatch.setenv("READING", now or "")
    results = vsagents.evaluate(model, out=tmp_path, **options)
    after, steps = RunFolder(tmp_path).episode("decision/coin_dilemma", 0), len(before.played)
    assert results["complete"] and results["usage"]["calls"] == len(model.requests)
    assert steps >= 3 and after.played[:steps] == before.played
    assert all(call.step >= steps for key, call in after.calls.items() if key not in before.calls)
    assert after.played[-1].invalid if now is None else set(after.played[-1].actions.values()) == {now}


def test_a_prompt_that_changed_in_mid_episode_is_not_paid_for_in_silence(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTE", "first")

    def noting(model, prompter):
        return lambda obs: prompter.parse(
            model.complete([*prompter.messages(obs), {"role": "user", "content": os.environ["NOTE"]}])
        )

    model, options = Scripted(), {"games": "coin_dilemma", "episodes": 1, "scaffold": noting, "out": tmp_path}
    vsagents.evaluate(model, max_calls=9, **options)
    monkeypatch.setenv("NOTE", "second")
    assert "is not the one recorded" in vsagents.evaluate(model, **options)["stopped"]
    assert len(model.requests) == 9


@pytest.mark.heavy
def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path, undisturbed):
    from distributed import Client, LocalCluster

    expected, needed = undisturbed
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(n_workers=2, threads_per_worker=2, processes=True, protocol="tcp://", **addresses)
    with cluster, Client(cluster, set_as_default=False) as client, serve(flaky(1), delay=0.02) as server:
        workers = client.run(os.getpid)
        assert all(address.startswith("tcp://127.0.0.1:") for address in [cluster.scheduler_address, *workers])
        on_cluster = command(server, tmp_path, f"--scheduler={cluster.scheduler_address}")
        limited = subprocess.run([*on_cluster, "--max-calls=15"], capture_output=True, text=True)
        assert limited.returncode == 1, limited.stderr
        assert len(server.answered) + results_in(tmp_path)["usage"].get("unanswered", 0) == 15
        process = subprocess.Popen(on_cluster, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        wait_for(lambda: len(server.answered) >= 60, process)
        busy = next(address for address, tasks in client.processing().items() if tasks)
        os.kill(workers[busy], signal.SIGKILL)
        output = process.communicate(timeout=300)
        assert process.returncode == 0, output
    assert without_unanswered(results_in(tmp_path)) == expected
    assert (Counter(server.answered) - needed).total() <= 2, "only what the lost worker's two threads had in flight"
