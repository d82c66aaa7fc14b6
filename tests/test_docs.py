"""The README's snippets, the tutorials and the examples run, and the docs agree with the code."""

import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import vsagents
from servers import serve
from support import example, with_flags
from vsagents.cli import run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
NEEDS_TORCH = re.compile(r"vsenvs train|nets/")
PRICED = r"\g<0>,input_price=1,output_price=1"
"""The table of prices knows OpenAI's host, and not the stand-in's."""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [
        "docs/environments.md",
        "docs/agents.md",
        "docs/extending.md",
        "docs/tasks.md",
        "docs/analysis.md",
        *(f"docs/games/{page.name}" for page in PAGES if page.parent.name == "games"),
    ],
)
def test_python_snippets_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    snippets, names = blocks(ROOT / page, "python"), {}
    with serve() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        for snippet in snippets:
            exec(snippet, names)
    assert snippets and ("openai:" in "".join(snippets)) == bool(server.bodies)


def test_the_snippets_on_the_batch_run():
    """Those that follow need the libraries of tests/ecosystem, where they are tested."""
    page, names = (ROOT / "docs/rl.md").read_text(encoding="utf-8").partition("## Stable-Baselines3")[0], {}
    for snippet in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(snippet, names)
    assert names["envs"].rows == "active"


def follow(page, torch=False, flags=(), model=PRICED):
    """Run a page's Python and its `vsenvs` commands in order, and return the names that the Python defined.

    Commands that play also get `flags`, and `model` for theirs. Without `torch`, steps that need it are left out.
    """
    names, text = {}, (ROOT / page).read_text(encoding="utf-8")
    for language, block in re.findall(r"```(python|sh)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            if torch or not NEEDS_TORCH.search(re.sub("#.*", "", block)):
                exec(block, names)
            continue
        for line in block.replace("\\\n", "").splitlines():
            program, *command = shlex.split(re.sub(r"openai:[\w.-]+", model, line), comments=True)
            if program == "vsenvs" and (torch or not NEEDS_TORCH.search(line)):
                assert run(with_flags(command, flags if command[0] in ("eval", "crossplay") else ())) == 0, line
    return names


@pytest.fixture
def hosted_model(tmp_path, monkeypatch):
    """An empty folder to work in, and a stand-in that answers for any `openai:` model."""
    monkeypatch.chdir(tmp_path)
    with serve() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


def decisions(folder):
    return vsagents.load_results(folder)["decision"]["games"]


def test_the_readme_s_python_needs_no_key(capsys):
    team, batch = blocks(ROOT / "README.md", "python")
    exec(team, {})
    assert "player_0" in capsys.readouterr().out
    exec(batch, {})
    assert f"# {capsys.readouterr().out.strip()}:" in batch


def test_the_readme_s_commands(hosted_model):
    follow("README.md", flags=["--games", "kuhn_poker", "--episodes", "2"])
    assert hosted_model.bodies and decisions("runs/vlm")["kuhn_poker"]["episodes"] == 2


def test_the_readme_lists_every_page_and_extra():
    text = PAGES[0].read_text(encoding="utf-8")
    manual = text.partition("\n## Manual\n")[2]
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in manual] == []
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
    assert [extra for extra in extras if f"\n| `{extra}` |" not in text] == []


def test_the_vlm_tutorial(hosted_model):
    names = follow("docs/tutorials/score-a-vlm.md", flags=["--games", "kuhn_poker", "--episodes", "12"])
    assert names["results"]["complete"] and names["result"]["episodes"] == 12
    assert hosted_model.bodies and Path("comparison.html").exists() and Path("runs/model/report.html").exists()


def test_the_mixed_tutorial_up_to_torch(hosted_model):
    names = {}
    exec(blocks(ROOT / "docs/tutorials/mixed-team.md", "python")[0], names)
    assert names["outcome"].steps == 50 and 50 <= len(hosted_model.bodies) <= 100


@pytest.mark.heavy
def test_the_trainer_s_tutorial_and_the_readme_s_network(hosted_model):
    follow("docs/tutorials/train-a-network.md", torch=True)
    row = decisions("runs/chef")["overcooked_classic"]
    assert row["seeds"] == 3 and row["score"] > 70 and vsagents.load_results("runs/friend")["complete"]
    page = vsagents.write_report("runs/pairs", "pairs.svg", figure="crossplay_overcooked_classic")
    assert page.stat().st_size > 10_000
    for line in (line for block in blocks(ROOT / "README.md", "sh") for line in block.splitlines() if "nets/" in line):
        assert run(shlex.split(line)[1:]) == 0
    assert decisions("runs/network")["overcooked_classic"]["score"] > 80


@pytest.mark.heavy
def test_a_partner_trained_for_a_copy_earns_more_beside_the_original_than_a_self_play_network(hosted_model):
    follow("docs/tutorials/mixed-team.md", torch=True, flags=["--episodes", "20"], model="waiter")
    vsagents.train("overcooked", "nets/alone", game_options={"start": "random"})
    agents = ["waiter", "net:nets/partner", "net:nets/alone", "learned"]
    results = vsagents.crossplay(agents, out="runs/all", episodes=100, game_options={"start": "random"})
    matrix = results["crossplay"]["games"]["overcooked"]["matrix"]
    for suited, *others in (matrix[0][1:], [row[0] for row in matrix[1:]]):
        assert suited["return_low"] > max(other["return_high"] for other in others)


def test_the_readme_and_the_tutorials_can_be_followed_in_one_folder():
    pages = [PAGES[0], *(page for page in PAGES if page.parent.name == "tutorials")]
    written = [out for page in pages for out in set(re.findall(r"--out (\S+)", page.read_text(encoding="utf-8")))]
    assert len(written) == len(set(written)) > len(pages)


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    return {
        re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose(page))
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_is_current_and_its_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    assert runpy.run_path(ROOT / "docs/generate.py")["filled"](page) == text, "run `make docs`"
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    assert [path for path, _ in links if not (page.parent / path).exists()] == []
    assert [(path, to) for path, to in links if to and to not in anchors(page.parent / (path or page.name))] == []


def test_own_game(tmp_path, monkeypatch):
    monkeypatch.setenv("VSENVS_CACHE", str(tmp_path / "cache"))
    returns, _, batch, score = example("own_game.py")
    assert "player_0" in returns and batch == "(16, 13)" and float(score) > 50
    command = [sys.executable, "-P", "-m", "vsagents.cli", "eval", "--agent", "heuristic", "--games", "own_game:Stones"]
    done = subprocess.run([*command, "--out", tmp_path / "run"], cwd=ROOT / "examples", capture_output=True, text=True)
    assert done.returncode == 0 and "stones" in done.stdout, done.stderr


def test_own_agents():
    policy, model, scaffold = (line.split() for line in example("own_agents.py"))
    assert policy[2] == "0" and model[1] == scaffold[1] and int(scaffold[2]) == 3 * int(model[2]) > 0


def test_vlm_against_oracle():
    with serve() as server:
        lines = example("vlm_against_oracle.py", server.spec())
    assert lines[-2] in ("player_0 return: -1.0", "player_0 return: 0.0") and server.bodies


def test_no_install_goes_by_the_name_of_the_package():
    """It is not on PyPI, so that name could fetch a stranger's code."""
    files = [*PAGES, ROOT / "Makefile", *ROOT.glob("[aemv]*/**/*.py")]
    assert [file.name for file in files if re.search(r"install ['\"]?vsenvs", file.read_text(encoding="utf-8"))] == []
