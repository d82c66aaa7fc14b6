"""What a user waits for: each command and public call in a new process at a terminal, after an install and again.

`python -m benchmarks.waiting PATTERN` times only those that match. Some read the runs that earlier ones write.
"""

import contextlib
import itertools
import math
import os
import pty
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.calls import serving
from benchmarks.table import Row
from vsenvs import GAMES

MOST_SILENCE = 2.0
_STEP = "env = vsenvs.make('{}', 'parallel'); env.reset(seed=0); env.step(dict.fromkeys(env.agents, 0))"
_BATCH = "envs = vsenvs.make_vec('{}', {}); envs.reset(seed=0); envs.step(envs.action_space.sample())"
TARGETS = {
    "vsenvs --help": 0.3,
    "vsenvs list": 0.5,
    "vsenvs eval --agent openai:gpt-6.2-sol --dry-run": 2,
    _STEP.format("overcooked"): 2,
}
"""In CPU seconds."""
OTHERS = (
    "vsenvs list hanabi",
    "vsenvs eval --agent openai:gpt-6.2-sol --dry-run --preset paper --tasks decision,moves,partners,perception",
    "vsenvs eval --agent openai:gpt-6.2-sol,frames=2 --games GAMES --dry-run",
    "vsenvs eval --agent heuristic --games kuhn_poker --out small",
    "vsenvs eval --agent oracle --games GAMES --out large",
    "vsenvs eval --agent random --games GAMES --tasks moves,perception --out asked",
    "vsenvs eval --agent openai:0,base_url=SERVER --games coin_dilemma --out model",
    "vsenvs report small",
    "vsenvs report large model --out both.html",
    "vsenvs report model --why",
    "vsenvs verify small",
    "vsenvs verify large",
    "vsenvs rescore model --out rescored",
    "vsenvs crossplay --agents random,heuristic,oracle --games coin_dilemma --out pairs",
    "vsenvs anchors --games coin_dilemma --game-option horizon=20",
    "vsenvs export --agent heuristic --games overcooked --episodes 10 --out episodes",
    "vsenvs export --games overcooked --tasks perception --samples 500 --out questions",
    "vsenvs mementos --agent random --data games --limit 10 --out sequences",
    "vsenvs train overcooked_classic --out chef",
    "vsenvs eval --agent net:chef --episodes 200 --out network",
    "vsenvs play overcooked",
    "vsenvs study STUDY --out study",
    _BATCH.format("overcooked", 1024),
    _BATCH.format("hanabi", 65536),
    "vsagents.play(vsenvs.make('overcooked'), {'player_0': 'learned', 'player_1': 'oracle'}, seed=0)",
    "vsagents.Match('hanabi').to_move",
    "vsagents.Matches('overcooked', 64).turns",
    "next(vsagents.questions('kaz', 'perception'))",
    "vsagents.load_results('large')",
    "vsagents.load_steps('model')",
    "vsagents.write_report('large', 'large.html')",
)


class Wait(NamedTuple):
    cpu: float
    clock: float
    silence: float

    def __str__(self) -> str:
        return f"{self.cpu:.1f} s ({self.clock:.1f} s by the clock)"


def timed(arguments: Sequence[str], folder: str, cache: str) -> Wait:
    """A server is stopped once it has given its address."""
    ours, theirs = pty.openpty()
    variables = {"VSENVS_CACHE": cache, "NUMBA_CACHE_DIR": cache, "TERM": "xterm", "BROWSER": "true"}
    before, said, times = os.times(), b"", [time.monotonic()]
    child = subprocess.Popen(arguments, cwd=folder, env=os.environ | variables, stdout=theirs, stderr=theirs)
    os.close(theirs)
    served = False
    with contextlib.suppress(OSError):  # the terminal closes with the last process that has it
        while piece := os.read(ours, 65536):
            said += piece
            times.append(time.monotonic())
            if not served and (served := b"http://" in said):
                child.send_signal(signal.SIGINT)
    os.close(ours)
    if child.wait() and not served:
        raise RuntimeError(f"{shlex.join(arguments)} failed: {said.decode()[-500:]}")
    times.append(time.monotonic())
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Wait(cpu, times[-1] - times[0], max(later - earlier for earlier, later in itertools.pairwise(times)))


def _arguments(work: str) -> list[str]:
    if work.startswith("vsenvs "):
        return [str(Path(sys.executable).with_name("vsenvs")), *work.split()[1:]]
    return [sys.executable, "-c", f"import os, vsagents, vsenvs; {work}; os._exit(0)"]  # nobody waits for the exit


def rows(games: Sequence[str], pattern: str = "") -> Iterator[Row]:
    with serving() as url, tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as again:
        given = {
            "GAMES": ",".join(games),
            "SERVER": url,
            "STUDY": str(Path(__file__).parents[1] / "examples/study.toml"),
        }
        for work in (work for work in (*TARGETS, *OTHERS) if re.search(pattern, work)):
            arguments = _arguments(re.sub("|".join(given), lambda found: given[found[0]], work))
            with tempfile.TemporaryDirectory() as cache:
                cold, warm = (timed(arguments, folder, cache) for folder in (first, again))
            silence, most = max(cold.silence, warm.silence), TARGETS.get(work)
            yield Row(
                f"`{work}`",
                f"at first {cold}, silent for {cold.silence:.1f} s",
                f"again: {warm}, silent for {warm.silence:.1f} s",
                target=(f"≤ {most:g} s, " if most else "") + f"silent ≤ {MOST_SILENCE:g} s",
                met=silence <= MOST_SILENCE and cold.cpu <= (most or math.inf),
            )


if __name__ == "__main__":
    for row in rows(GAMES, *sys.argv[1:]):
        print(row, flush=True)
