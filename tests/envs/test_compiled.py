"""The compiler's cache, the generator that a state carries, and the quick way of calling rules."""

import os
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from vsenvs.compiled import KernelState, Pcg64, below, compiled, internals, pcg
from vsenvs.compiled.jit import direct, handle
from vsenvs.compiled.splitmix import begin
from vsenvs.compiled.struct import Int8

RULE = """
from vsenvs.compiled import compiled

@compiled
def pay():
    return {}
"""
GAME = """
from vsenvs.compiled import compiled
from game.pay import pay

@compiled
def step():
    return pay() + 100
"""
PLAY = "from game.rules import step; print(step(), sum(step.entry().stats.cache_hits.values()))"


def write(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)


def play(folder, **variables):
    """What `step` returns in a new process, and whether it came from the cache."""
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | variables
    child = subprocess.run(
        [sys.executable, "-B", "-c", PLAY], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert child.stderr == ""
    return tuple(map(int, child.stdout.split()))


def test_a_rule_changed_in_another_file_is_not_served_stale(tmp_path):
    write(tmp_path, {"game/rules.py": GAME, "game/pay.py": RULE.format(1)})
    assert play(tmp_path) == (101, 0)
    assert play(tmp_path) == (101, 1)
    write(tmp_path, {"game/pay.py": RULE.format(2)})
    assert play(tmp_path) == (102, 0)


@pytest.mark.slow
def test_a_constant_changed_two_imports_away_recompiles_and_a_text_changed_beside_it_does_not(tmp_path):
    files = {"game/rules.py": GAME, "game/pay.py": "from game.prices import PAY" + RULE.format("PAY")}
    write(tmp_path, files | {"game/prices/__init__.py": "PAY = 1", "game/__init__.py": "import game.text"})
    write(tmp_path, {"game/text.py": "RULES = 'Win.'"})
    assert play(tmp_path) == (101, 0)
    write(tmp_path, {"game/text.py": "RULES = 'Win often.'"})
    assert play(tmp_path) == (101, 1)
    write(tmp_path, {"game/prices/__init__.py": "PAY = 2"})
    assert play(tmp_path) == (102, 0)


def test_rules_run_where_no_folder_is_writable(tmp_path):
    # A file in the place of each folder stops root too, which permissions would not.
    write(tmp_path, {"game/rules.py": GAME, "game/pay.py": RULE.format(1)})
    write(tmp_path, {"game/__pycache__": "", "home": ""})
    home = str(tmp_path / "home")
    assert play(tmp_path, HOME=home, XDG_CACHE_HOME=home) == (101, 0)
    assert not list(tmp_path.rglob("*.nbc"))


@compiled
def draws(state, seeds, each, count):
    drawn = np.empty((seeds, each), np.int64)
    for seed in range(seeds):
        begin(state, np.uint64(seed), False)
        for index in range(each):
            drawn[seed, index] = below(state, count)
    return drawn


def record():
    return KernelState.zeros(events=1)[0]


def is_uniform(numbers, count):
    tally = np.bincount(numbers.ravel(), minlength=count)
    return len(tally) == count and stats.chisquare(tally).pvalue > 0.001


@pytest.mark.parametrize("count", [2, 3, 25])
def test_draws_are_uniform_and_independent_within_an_episode_and_between_neighbouring_seeds(count):
    one_episode, first_draws = draws(record(), 1, 100_000, count)[0], draws(record(), 100_000, 1, count)[:, 0]
    for numbers in (one_episode, first_draws):
        assert is_uniform(numbers, count)
        assert is_uniform(numbers[::2] * count + numbers[1::2], count**2)


def test_the_generator_is_splitmix64():
    """Seed 0 leaves the generator at 0, where SplitMix64 gives E220A839..., 6E789E6A... and 06C45D18..."""
    assert draws(record(), 1, 3, 2**32).tolist() == [[0xE220A839, 0x6E789E6A, 0x06C45D18]]


def test_a_direct_call_changes_the_record_as_a_checked_one_does():
    checked, states = record(), KernelState.zeros(events=1)
    quick = direct(below, checked, 1000)
    assert [quick(handle(states), 1000) for _ in range(5)] == [below(checked, 1000) for _ in range(5)]
    assert states["rng"] == checked["rng"] != 0


@compiled
def double(number):
    return 2 * number


def test_a_rule_is_compiled_once_for_all_constants():
    @compiled
    def rule():
        return double(1) + double(2)

    assert rule() == 6
    assert len(double.entry(inner=True).signatures) <= 1 and not double.entry().signatures
    assert double(number=4) == 8


def test_a_record_may_follow_a_field_of_any_size():
    class Nested(KernelState):
        flag: Int8
        generator: Pcg64

    @compiled
    def first_draw(state):
        pcg.seed(state.generator, state.seed)
        return pcg.random(state.generator)

    assert first_draw(Nested.zeros(events=1)[0]) == np.random.default_rng(0).random()


@pytest.mark.parametrize("seed", [0, 1, 2**32, 2**64 - 1, 0x9E3779B97F4A7C15])
def test_pcg_draws_what_numpy_draws_and_hands_back_to_it(seed):
    generator, rng = np.random.default_rng(seed), Pcg64.zeros()[0]
    pcg.seed(rng, np.uint64(seed))
    for count in [6, 1, 2, 3_000_000_000, 7] * 40:  # A count near 2**32 has many draws thrown away.
        assert (pcg.integers(rng, count), pcg.random(rng)) == (generator.integers(count), generator.random())
    other = np.random.default_rng()
    pcg.catch_up(other, rng.item())
    assert other.integers(1000, size=5).tolist() == generator.integers(1000, size=5).tolist()


def test_a_field_may_not_hide_one_of_numpys():
    with pytest.raises(TypeError, match="'size'"):
        type("Board", (KernelState,), {"__annotations__": {"size": int}})


def test_every_shortcut_passes_its_self_check_on_this_numba():
    assert internals.can_name_by_types() and internals.can_call_directly() and internals.can_stop_counting()


BATCH = """
import hashlib, numba.extending, vsenvs
from numba.core.types import Record

before = Record.mangling_args
{}
envs = vsenvs.make_vec("coin_dilemma", 9)
envs.reset(seed=0)
seen = b"".join(envs.step([step % 5] * 18)[0].tobytes() for step in range(60))
env = vsenvs.make("coin_dilemma", obs="vector")
env.reset(seed=0)
seen += env.step(dict.fromkeys(env.agents, 1))[0]["player_0"].tobytes()
from vsenvs.compiled import internals
checks = internals.can_name_by_types, internals.can_call_directly, internals.can_stop_counting
print(hashlib.sha256(seen).hexdigest(), Record.mangling_args is before, sum(check() for check in checks))
"""
CHANGED_NUMBA = """
import numba.core.compiler
numba.core.compiler.Compiler = type("Compiler", (numba.core.compiler.Compiler,), {"__init_subclass__": None})
numba.extending.intrinsic = lambda function: None
"""


@pytest.mark.slow
def test_numba_is_left_as_it_was_and_one_that_has_changed_gives_the_same_episodes():
    def played(change):
        child = subprocess.run([sys.executable, "-c", BATCH.format(change)], capture_output=True, text=True)
        assert child.stderr == ""
        return child.stdout.split()

    digest, *usual = played("")
    assert usual == ["True", "3"]
    assert played(CHANGED_NUMBA) == [digest, "True", "0"]
