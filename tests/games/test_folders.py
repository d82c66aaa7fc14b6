"""Every game's folder has one shape, and an edit to its words or pictures costs no compiling and no solving."""

import ast
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import vsenvs
from vsenvs.compiled.sources import dependencies, imported_names
from vsenvs.games.base import LEARNED
from vsenvs.games.grid import GridGame
from vsenvs.registry import registered, resolve

PACKAGE = Path(vsenvs.__file__).parent
PARTS = {"__init__", "rules", "kernel", "view", "text", "picture", "players", "values", "protocol"}
FROM_GRID = {"view", "picture", "values"}
GAMES = [resolve(name).load() for name in registered()]
FOLDERS = {game.folder.rpartition(".")[2]: game for game in GAMES} | {"grid": None}


def sources(folder):
    files = sorted((PACKAGE / "games" / folder).rglob("*.py"))
    return {".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts): file for file in files}


def part_of(module):
    """Of a module in a game's folder; else None."""
    _, games, _, part, *_ = [*module.split("."), None, None, None]
    return part if games == "games" else None


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_has_the_parts_and_nothing_else(folder):
    shared = FROM_GRID if folder != "grid" and issubclass(FOLDERS[folder], GridGame) else set()
    assert {part_of(module) for module in sources(folder)} == PARTS - shared
    top = PACKAGE / "games" / folder
    files = (file for file in top.rglob("*.*") if "__pycache__" not in file.parts)
    others = {file.relative_to(top).parts[0].removesuffix(".py") for file in files} - PARTS
    assert others <= {"data"}


@pytest.mark.parametrize("game", GAMES)
def test_the_partners_are_declared_with_the_players(game):
    players, made = importlib.import_module(f"{game.folder}.players"), game()
    declared = (
        players.partners_for(*made.setup) if hasattr(players, "partners_for") else vars(players).get("PARTNERS", ())
    )
    assert set(made.protocol.partners) <= {*declared, *LEARNED}


@pytest.mark.parametrize("folder", FOLDERS)
def test_compiled_code_imports_no_text_and_no_protocol_and_only_a_painter_imports_a_picture(folder):
    for module, file in sources(folder).items():
        if any(mark in file.read_text() for mark in ("@compiled", "@inlined", "specialised(", "source_digest(")):
            barred = {"text", "protocol", "picture"} - ({part_of(module)} & {"picture"})
            reached = dependencies(module.removesuffix(".__init__"))
            assert not {each for each in reached if part_of(each) in barred}, module


def test_every_import_is_found_that_the_parser_finds():
    for file in PACKAGE.rglob("*.py"):
        source, parsed = file.read_text(), set()
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{file} has a relative import"
                parsed |= {".".join(filter(None, (getattr(node, "module", None), each.name))) for each in node.names}
        assert parsed <= set(imported_names(source)), file


TABLES = """
import vsenvs.cache

def tell(name, compute, read):
    print(name)
    raise LookupError

vsenvs.cache.cached = tell
import contextlib
from vsenvs.games.coin_dilemma import CoinDilemma

game = CoinDilemma(size=3)
state = game.new_state()
state.reset(0)
for ask in (
    lambda: game.baselines["oracle"](state.view(0), None),
    lambda: game.action_values(state.view(0)),
    lambda: game.baselines["reply_to_grim"](state.view(0), None),
    lambda: game.protocol.exact_returns(("random", "grim")),
):
    with contextlib.suppress(LookupError):
        ask()
"""


@pytest.mark.slow
def test_solved_tables_outlive_an_edit_to_words_and_pictures_and_not_one_to_what_they_hold(tmp_path):
    games = shutil.copytree(PACKAGE, tmp_path / "vsenvs") / "games"

    def names_after_editing(*files):
        for file in files:
            (games / file).write_text((games / file).read_text() + "\n# edited\n")
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", TABLES], cwd=tmp_path, env=environment).split()

    first = names_after_editing()
    words = [f"{folder}/{part}.py" for folder in ("coin_dilemma", "grid") for part in ("text", "protocol")]
    assert len(first) == 4 and names_after_editing(*words, "grid/picture/__init__.py") == first
    second = names_after_editing("coin_dilemma/players.py")
    assert second[:2] == first[:2] and not set(second[2:]) & set(first)
    assert not set(names_after_editing("grid/rules.py")) & set(second)
