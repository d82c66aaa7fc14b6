"""Games that share a compiled rule keep their own machine code, whichever process compiled it."""

import os
import subprocess
import sys

import pytest

from vsenvs import cache

RULES = """
from typing import Annotated
from vsenvs.compiled import KernelState, compiled
from vsenvs.compiled.struct import Int8s

class Row(KernelState):
    cells: Annotated[Int8s, "cells"]

@compiled
def size(state):
    if state.steps:  # Never, but too much code to be merged into the caller.
        print(state.cells, state.events, state.seed, state.rng, state.cells[1:], state.events[1:], state.steps)
    return len(state.cells)

@compiled
def rule(state):
    return size(state) * size(state)

def play(cells):
    state = Row.zeros(cells=cells, events=1)[0]
    return rule(state)
"""


def start(folder, *sizes, before=""):
    command = [sys.executable, "-c", f"{before}\nimport rules; print(*map(rules.play, {sizes}))"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)


def printed(process):
    return process.communicate()[0].split()


TOGETHER = """
import os, pathlib, time
replace = os.replace

def wait_for_the_other(source, target):
    if "rules.rule" in str(target):
        pathlib.Path(f"{os.getpid()}.ready").touch()
        for _ in range(3000):
            time.sleep(0.01 * (len(list(pathlib.Path().glob("*.ready"))) < 2))
    replace(source, target)

os.replace = wait_for_the_other
"""
FULL_DISK = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
"""


@pytest.mark.slow
def test_states_of_two_layouts_compiled_at_once_in_two_processes_meet_in_a_third(tmp_path):
    (tmp_path / "rules.py").write_text(RULES)
    both = [start(tmp_path, size, before=TOGETHER) for size in (2, 3)]
    assert list(map(printed, both)) == [["4"], ["9"]]
    files = list(tmp_path.glob("cache/**/rules.rule*.nbc"))
    assert len(files) == 2 and printed(start(tmp_path, 2, 3)) == ["4", "9"]
    for file, kept in zip(files, (100, 0), strict=True):
        file.write_bytes(file.read_bytes()[:kept])
    assert printed(start(tmp_path, 2, 3)) == ["4", "9"], "a file that is cut or empty is compiled again"


def test_it_plays_on_when_no_more_can_be_written(tmp_path):
    (tmp_path / "rules.py").write_text(RULES)
    assert printed(start(tmp_path, 2, before=FULL_DISK)) == ["4"]
    assert not list(tmp_path.glob("cache/*/*"))


def test_the_solved_games_that_have_gone_unused_for_longest_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setenv("VSENVS_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_SOLVED_BYTES", 30)
    (tmp_path / "notes.txt").write_text("Not ours, and old. " * 9)
    for name in ("keywords/paid.json", "a", "b", "c", "a", "d"):
        cache.cached(name, lambda: b"0123456789", bytes)
        for file in tmp_path.rglob("*"):
            os.utime(file, (0, file.stat().st_mtime - 1))
    kept = {file.name for file in tmp_path.rglob("*") if file.is_file() and file.suffix != ".lock"}
    assert kept == {"notes.txt", "paid.json", "a", "c", "d"}
