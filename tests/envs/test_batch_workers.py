"""Threads and worker processes change nothing but the speed."""

import multiprocessing
import os
import pickle
import subprocess
import sys
import threading

import numpy as np
import pytest

from batch_support import check_against_singles, make_batch, run
from support import same
from vsenvs.envs.batch.rules import FEWEST_FOR_A_THREAD

SCRIPT = """
import os, sys
from dataclasses import dataclass
import vsenvs
from vsenvs.games.kuhn_poker import KuhnPoker

@dataclass(frozen=True)
class Mine(KuhnPoker):
    def text(self, view):
        os.write(1, b"." if view else b"")
        return f"written by {os.getpid()}"

vsenvs.register("mine", Mine)
envs = vsenvs.make_vec("mine", 2, obs="text", workers=2)
print(len(set(envs.reset()[0]["text"]) - {Mine().text(None)}), flush=True)
os._exit(0)
"""

FORKING = """
import os, sys, warnings
import numpy as np, pytest, vsenvs

def play(envs, steps):
    return [envs.step([0] * envs.num_envs)[0]["text"] for _ in range(steps)]

def step_in_the_child():
    for call in (lambda: envs.reset(options={"reset_mask": np.arange(4) < 2}), lambda: play(envs, 1)):
        with pytest.raises(RuntimeError, match="Call reset"):
            call()
    envs.reset(seed=0)
    assert play(envs, 4) == expected

def step_at_once():
    with pytest.raises(RuntimeError, match="forked from"):
        play(envs, 1)

warnings.simplefilter("ignore", DeprecationWarning)
envs, alone = (vsenvs.make_vec("tic_tac_toe", 2, obs="text", workers=workers) for workers in (2, 1))
envs.reset(seed=0), alone.reset(seed=0)
expected = play(alone, 4)
for step, work in enumerate((lambda: None, envs.close, step_at_once, step_in_the_child)):
    if not (child := os.fork()):
        sys.exit(work())
    assert os.waitpid(child, 0)[1] == 0
    assert play(envs, 1) == [expected[step]]
"""


def our_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("vsenvs")]


@pytest.mark.parametrize("name", ["overcooked_random_ring", "monster_hunt"])
def test_threads(name):
    copies = 3 * FEWEST_FOR_A_THREAD + 1
    with make_batch(name, copies, workers=3) as envs:
        assert same(run(envs, 53)[48:], run(make_batch(name, copies), 53)[48:])
        assert our_threads()
    assert not our_threads()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_threads_go_on_in_a_forked_child():
    with make_batch("coin_dilemma", 2 * FEWEST_FOR_A_THREAD, workers=2) as envs:
        envs.reset(seed=0)
        child = multiprocessing.get_context("fork").Process(target=run, args=(envs, 2), daemon=True)
        child.start()
        child.join(60)
    assert child.exitcode == 0


def test_a_looped_game_in_processes_and_a_pickle_of_it():
    options = {"obs": "text", "autoreset_mode": "same_step", "render_mode": "ansi"}
    with make_batch("tiny_hanabi", 5, workers=2, **options) as envs:
        check_against_singles(envs, "tiny_hanabi", episodes=12, obs="text")
        workers = envs._engine._workers.copy()
        assert [worker.poll() for worker in workers] == [None, None]
        with pickle.loads(pickle.dumps(envs)) as twin:
            first, second = ([(each.step([-1] * 10)[:4], each.render()) for _ in range(8)] for each in (envs, twin))
        assert same(first, second)
    assert None not in [worker.returncode for worker in workers]


def test_a_compiled_games_pixels_in_processes():
    options = {"obs": "pixels", "image_size": (300, 300)}
    with make_batch("kuhn_poker", 3, workers=2, **options) as envs:
        check_against_singles(envs, "kuhn_poker", episodes=4, **options)
        assert len(envs._engine._workers) == 2


def test_an_error_in_a_worker_and_then_its_death():
    with make_batch("hanabi", 2, obs="text", workers=2) as envs:
        with pytest.raises(ValueError, match="Unknown card 'pink 1'"):
            envs.reset(options={"deck": ["pink 1"]})
        expected = run(envs, 3)
        worker = envs._engine._workers[1]
        worker.terminate()
        worker.wait()
        with pytest.raises(RuntimeError, match="worker process has died"):
            envs.step(np.zeros(4, int))
        assert same(run(envs, 3), expected)


def test_a_game_in_a_script_with_no_main_guard_whose_workers_end_with_it(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    # The workers print to the script's stderr, so `run` returns only when they have ended too.
    child = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (child.stdout, child.stderr) == ("2\n", "....")


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_that_idles_closes_steps_or_resets_leaves_its_parent_s_workers_alone():
    child = subprocess.run([sys.executable, "-c", FORKING], capture_output=True, text=True, timeout=300)
    assert (child.returncode, child.stderr) == (0, "")
