import gc
import os
import sys
import types
from dataclasses import dataclass
from pathlib import Path

import cloudpickle
import pytest
from hypothesis import settings

import vsenvs
from support import SETTINGS, is_installed
from vsenvs import registry
from vsenvs.games.kuhn_poker import KuhnPoker

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
# Not the user's cache. It outlives a run of the tests, since solving the grid games takes over a minute.
os.environ["VSENVS_CACHE"] = str(Path(__file__).parents[1] / "build" / "test-cache")
# No test may use the keys, or reach the hosts, that the person who runs it has set up.
for variable in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_", "GEMINI_"))]:
    del os.environ[variable]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    """`slow_for` and `quick_for` choose among a test's cases by words of their ids."""
    case = f"-{item.callspec.id}-" if hasattr(item, "callspec") else ""
    for name, slow_if_named in (("slow_for", True), ("quick_for", False)):
        for mark in item.iter_markers(name):
            if any(f"-{word}-" in case for word in mark.args) == slow_if_named:
                item.add_marker("slow")


def pytest_sessionstart():
    """Otherwise the garbage collector searches all modules and tests again and again."""
    gc.set_threshold(200_000)


def pytest_collection_finish():
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(params=SETTINGS)
def setting(request):
    """Each game of the registry in turn. Choose one with `-k`."""
    if not is_installed(request.param):
        pytest.skip("needs the pong2 extra")
    return request.param


@pytest.fixture
def no_page(monkeypatch):
    """For tests that never open a run's page. It is much of a small run's time, and no run fails for its page."""
    for job in ("evaluate", "crossplay"):
        monkeypatch.setattr(f"vsagents.jobs.{job}.report_run", lambda folder, results: None)


@pytest.fixture
def stones(monkeypatch):
    """The example of a user's game, registered for one test. Workers are sent its source, as they are a script's."""
    monkeypatch.setattr(vsenvs, "register", lambda *arguments: None)
    module = types.ModuleType("stones_example")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec((Path(__file__).parents[1] / "examples" / "own_game.py").read_text(), vars(module))
    monkeypatch.setitem(registry._entries, "stones", {0: registry.Entry("stones", 0, module.Stones)})
    cloudpickle.register_pickle_by_value(module)
    yield module.Stones
    cloudpickle.unregister_pickle_by_value(module)


@dataclass(frozen=True)
class LoopedPoker(KuhnPoker):
    kernel = None


@pytest.fixture(autouse=True)
def looped_poker(request, monkeypatch):
    """For the tests that name it: Kuhn poker as a user's game would run, in a loop over its copies."""
    if "looped_poker" in request.node.name:
        monkeypatch.setitem(registry._entries, "looped_poker", {0: registry.Entry("looped_poker", 0, LoopedPoker)})
        monkeypatch.setitem(SETTINGS, "looped_poker", ("looped_poker", {}))
