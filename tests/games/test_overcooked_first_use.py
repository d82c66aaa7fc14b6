"""The named kitchens are laid out by Python, which must find what the compiled rules would."""

import pytest

from vsenvs.compiled.jit import uncompiled
from vsenvs.games.overcooked.kernel import kitchen
from vsenvs.games.overcooked.players.habits import HABITS, can_share_the_work
from vsenvs.games.overcooked.rules import Settings
from vsenvs.games.overcooked.rules.layouts import LAYOUTS


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", LAYOUTS)
def test_python_lays_out_a_named_kitchen_as_numba_does(name, monkeypatch):
    states = kitchen.blank([LAYOUTS[name]], Settings())
    monkeypatch.setattr(kitchen, "uncompiled", lambda rule: rule)
    assert states.tobytes() == kitchen.blank([LAYOUTS[name]], Settings()).tobytes()
    cases = [(states[0], seat, habit) for seat in range(2) for habit in HABITS.values()]
    assert [uncompiled(can_share_the_work)(*case) for case in cases] == [can_share_the_work(*case) for case in cases]
