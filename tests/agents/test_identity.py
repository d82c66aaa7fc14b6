"""What makes two runs the same: arguments, the files that they name, wording and pictures."""

import contextlib
import functools
import importlib
import json
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import vsagents
from servers import Scripted
from stored_support import manifest
from vsagents.cli import run
from vsagents.episodes.setting import Setting
from vsagents.log.folder import RunFolder
from vsagents.policies.baseline import BaselineAgent
from vsagents.prompts import prompter, style
from vsagents.tasks import fingerprint

pytestmark = pytest.mark.usefixtures("no_page")


def kuhn(agent, out, episodes=2, **options):
    return vsagents.evaluate(agent, "kuhn_poker", out, episodes=episodes, **options)


def cross(agent, out, episodes=2, **options):
    return vsagents.crossplay([agent], "kuhn_poker", out, episodes=episodes, **options)


def always(seat, action="BET"):
    while not isinstance(action, str):
        action = action["J"][0]._action if isinstance(action, dict) else ["BET", "PASS"][action[-1] - 3]
    return lambda obs: action


def closure(action):
    return lambda seat: always(seat, action)


class Always:
    def __init__(self, action):
        self._action, self.moves = action, 0

    def __call__(self, seat):
        self.moves += 1
        return always(seat, self._action)


@dataclass(slots=True)
class Client(vsagents.Model):
    action: str
    api_key: str = "first"
    tries: int = field(default=1, compare=False)

    def complete(self, request):
        return self.action


FORMS = {
    "keyword": lambda action: functools.partial(always, action=action),
    "positional": lambda action: functools.partial(lambda action, seat: always(seat, action), action),
    "closure": closure,
    "default": lambda action: lambda seat, action=action: always(seat, action),
    "object": Always,
    "method": lambda action: Always(action).__call__,
    "nested": lambda action: closure({"J": [Always(action)]}),
    "array": lambda action: closure(np.full(5000, len(action))),
}


@pytest.mark.parametrize("job", [kuhn, cross])
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_the_same_arguments_resume_and_others_are_refused(job, form, tmp_path, capsys):
    job(form("BET"), tmp_path)
    results = job(form("BET"), tmp_path, episodes=3)
    shown = capsys.readouterr().err
    assert "to do: 2." in shown and "Reused 2 of 3 units" in shown and "Checking" not in shown
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.json*")}
    with pytest.raises(ValueError, match=r"does not repeat step \d of .*00000.jsonl"):
        job(form("PASS"), tmp_path)
    assert vsagents.load_results(tmp_path) == results
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*.json*")}


@pytest.mark.parametrize("tasks", ["decision", "moves", "exact", "partners"])
def test_a_policy_that_holds_something_else_goes_on_if_it_makes_the_same_moves(tasks, tmp_path, capsys):
    def holding(key, action="BET"):
        return lambda seat: key and always(seat, action)

    options = {"tasks": tasks, "samples": 4}
    first = kuhn(holding("sk-first"), tmp_path, **options)
    assert kuhn(holding("sk-second"), tmp_path, **options) == first == kuhn(holding("sk-second"), tmp_path, **options)
    assert capsys.readouterr().err.count("still makes all its recorded moves") == 1
    assert "sk-" not in (tmp_path / "run.json").read_text()
    with pytest.raises(ValueError, match="does not repeat"):
        kuhn(holding("sk-second", "PASS"), tmp_path, **options)


def test_a_change_that_shows_only_at_the_last_move_of_the_last_episode_is_found(tmp_path):
    def slipping(at):
        def factory(seat):
            return lambda obs: seat.legal_actions[-((seat.rng.random(), seat.steps) == at)]

        return factory

    def watching(seat):
        return lambda obs: moves.append((seat.rng.random(), seat.steps)) or seat.legal_actions[0]

    moves, options = [], {"games": "tic_tac_toe", "episodes": 3, "against": "random"}
    vsagents.evaluate(watching, out=tmp_path / "watched", **options)
    vsagents.evaluate(slipping(None), out=tmp_path / "run", **options)
    with pytest.raises(ValueError, match=r"does not repeat .*00002\.jsonl"):
        vsagents.evaluate(slipping(moves[-1]), out=tmp_path / "run", **options)


class Caller:
    """Like a policy that samples from a paid service: it holds a connection, and no move can be repeated."""

    def __init__(self, model):
        self.model, self.lock, self.rng, self.asked = model, threading.Lock(), np.random.default_rng(), set()

    def __call__(self, seat):
        def move(obs):
            print("paid")
            self.asked.add(seat.episode_id)
            return int(self.rng.choice(seat.legal_actions))

        return move


def test_an_unchanged_policy_is_not_asked_again_even_if_it_samples_and_keeps_state(tmp_path, capsys):
    used = Caller("large")
    first = kuhn(used, tmp_path, episodes=40)
    before = capsys.readouterr().out.count("paid")
    assert kuhn(used, tmp_path, episodes=40) == first == kuhn(Caller("large"), tmp_path, episodes=40)
    assert before >= 40 and "paid" not in capsys.readouterr().out
    with pytest.raises(ValueError, match=r"elsewhere than seat\.rng"):
        kuhn(Caller("small"), tmp_path, episodes=40)
    assert capsys.readouterr().out.count("paid") < before, "the check ends at the first other move"


def test_a_policy_on_trial_costs_no_call_of_its_opponent(tmp_path):
    model = Scripted()
    first = kuhn(closure("BET"), tmp_path, against=model)
    assert kuhn(closure({"J": [Always("BET")]}), tmp_path, against=model) == first
    assert len(model.requests) == first["usage"]["calls"]


SCRIPT = """
import sys, threading, numpy as np, vsagents
{imports}
class Player:
    words = {{"a", "b", "c", "d"}}
    def __init__(self):
        self.lock, self.rng, self.network = threading.RLock(), np.random.default_rng(), [{network}]
    def __call__(self, seat):
        return lambda obs: int(self.rng.random() < CHANCE)
CHANCE = float(sys.argv[1])
vsagents.evaluate(Player(), "kuhn_poker", "run", episodes=int(sys.argv[2]))
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("imports", "network"),
    [
        ("import openai", "np.ones(3), openai.OpenAI(api_key='none', base_url='http://127.0.0.1:9')"),
        pytest.param("import torch; torch.manual_seed(0)", "torch.nn.Linear(2, 2).bfloat16()", marks=pytest.mark.heavy),
    ],
)
def test_a_script_s_policy_is_known_in_another_process_and_so_is_a_change_to_its_globals(imports, network, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT.format(imports=imports, network=network))
    first, same, other = (
        subprocess.run([sys.executable, "script.py", *each.split()], cwd=tmp_path, capture_output=True, text=True)
        for each in ("0.5 30", "0.5 31", "0 31")
    )
    assert first.returncode == same.returncode == 0 and "Checking" not in same.stderr, same.stderr
    assert "does not repeat" in other.stderr


@pytest.mark.parametrize(("pick", "refused"), [(-3, False), (-1, True)])
def test_a_changed_scaffold_must_make_the_same_moves_from_the_recorded_replies(pick, refused, tmp_path):
    def scaffold(model, prompter, pick):
        return lambda obs: [prompter.parse(model.complete(prompter.request(obs))) for _ in range(3)][pick]

    model = Scripted(["BET", "PASS", "PASS"])
    calls = kuhn(model, tmp_path, scaffold=functools.partial(scaffold, pick=0))["usage"]["calls"]
    with pytest.raises(ValueError, match="does not repeat") if refused else contextlib.nullcontext():
        kuhn(model, tmp_path, scaffold=functools.partial(scaffold, pick=pick))
    assert len(model.requests) == calls


def test_a_changed_parser_must_read_the_recorded_answers_alike(tmp_path):
    def reading(word):
        return lambda text: word

    kuhn(Scripted(), tmp_path, tasks="reasoning", samples=2, parser=reading("BET"))
    assert kuhn(Scripted(), tmp_path, tasks="reasoning", samples=3, parser=reading("bet"))["complete"]
    with pytest.raises(ValueError, match="does not repeat"):
        kuhn(Scripted(), tmp_path, tasks="reasoning", samples=3, parser=reading("PASS"))


@pytest.mark.parametrize("job", [kuhn, cross])
def test_a_client_is_known_by_its_arguments_but_for_those_that_it_names(job, tmp_path, monkeypatch):
    job(Client("sk-secret BET"), tmp_path)
    assert job(Client("sk-secret BET", tries=9), tmp_path, episodes=3)["complete"]
    assert "sk-secret" not in (tmp_path / "run.json").read_text()
    with pytest.raises(ValueError, match=r"api_key, which \S+ was given, has changed.*resume_ignores"):
        job(Client("sk-secret BET", api_key="second"), tmp_path)
    monkeypatch.setattr(Client, "resume_ignores", ["api_key"], raising=False)
    assert job(Client("sk-secret BET", api_key="second"), tmp_path, episodes=4)["complete"]
    with pytest.raises(ValueError, match="action, which"):
        job(Client("PASS"), tmp_path)


def test_a_client_s_counter_binds_nothing_and_its_weights_do(tmp_path):
    class Counting(vsagents.Model):
        resume_ignores = ("began",)

        def __init__(self, calls=0):
            self.calls, self.loaded, self.began = calls, {"layer": np.zeros(3)}, time.time()

        def complete(self, request):
            self.calls += 1
            return "BET"

    used = Counting()
    for episodes, client in enumerate([used, used, Counting()], 1):
        assert kuhn(client, tmp_path, episodes)["complete"]
    client.loaded["layer"] += 1
    with pytest.raises(ValueError, match="loaded, which"):
        kuhn(client, tmp_path)


def test_a_client_is_known_by_what_it_keeps_under_other_names_but_not_by_its_tallies(tmp_path):
    class Renaming(vsagents.Model):
        def __init__(self, move, **options):
            self.said, self.settings, self.asked, self.lock = move, options, 0, threading.Lock()

        def complete(self, request):
            self.asked += 1
            return self.said

    used = Renaming("BET", top_p=1)
    kuhn(used, tmp_path / "before")
    for episodes, client in enumerate([used, Renaming("BET", top_p=1), used, Renaming("BET", top_p=1)], 1):
        assert kuhn(client, tmp_path / "run", episodes)["complete"]
    for client, name in [(Renaming("PASS", top_p=1), "said"), (Renaming("BET", top_p=0.5), "settings")]:
        with pytest.raises(ValueError, match=f"self.{name}, which"):
            kuhn(client, tmp_path / "run")


def test_a_client_of_the_first_release_is_still_held_to_its_arguments(tmp_path):
    class Net(vsagents.Model):
        def __init__(self, word, weights):
            self.word, self.weights = word, weights

        def complete(self, request):
            return self.word

    kuhn(Net("BET", np.zeros(2)), tmp_path)
    earlier = manifest(tmp_path)
    del earlier["starts"][0]["commit"]
    earlier["inputs"]["agent"]["arguments"] = {"word": "e6711eb1a8841438", "weights": "45e2f25e02832ebe"}
    (tmp_path / "run.json").write_text(json.dumps(earlier))
    for client, name in [(Net("PASS", np.zeros(2)), "word"), (Net("BET", np.ones(2)), "weights")]:
        with pytest.raises(ValueError, match=f"settings: {name}, which"):
            kuhn(client, tmp_path)
    assert kuhn(Net("BET", np.zeros(2)), tmp_path, 3)["complete"]


POLICY = "def make(seat):\n    return lambda obs: {}\n"
HIDDEN = {
    "constant": {"policy.py": "from .helper import MOVE\n" + POLICY.format("MOVE"), "helper.py": "MOVE = 'BET'"},
    "late import": {
        "policy.py": "def make(seat):\n    from own.deep import helper\n    return helper.act",
        "deep/helper.py": "act = lambda obs: 'BET'",
    },
    "default": {"policy.py": "def make(seat, path='own/w'):\n    return lambda obs: open(path).read()", "w": "BET"},
    "global": {"policy.py": "PATH = 'own/w'\n" + POLICY.format("open(PATH).read()"), "w": "BET"},
    "folder": {
        "policy.py": "IN = 'own/ck'\n" + POLICY.format("open(IN + '/w').read()"),
        "ck/w": "BET",
        "ck/run.json": "{}",
    },
}


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("files", HIDDEN.values(), ids=HIDDEN)
def test_a_change_behind_a_module_s_policy_is_found(files, tmp_path, monkeypatch, capsys):
    def play(move, episodes):
        for name, text in (files | {"__init__.py": ""}).items():
            Path("own", name).parent.mkdir(parents=True, exist_ok=True)
            Path("own", name).write_text(text.replace("BET", move))
        importlib.invalidate_caches()
        try:
            kuhn("python:own.policy:make", "run", episodes)
        finally:
            for name in [name for name in sys.modules if name.partition(".")[0] == "own"]:
                del sys.modules[name]

    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    play("BET", 2)
    play("BET", 3)
    assert "Checking" not in capsys.readouterr().err
    with pytest.raises(ValueError, match="does not repeat"):
        play("PASS", 3)


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """A module of the user's in the current folder, with a helper beside it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("mine_helper.py").write_text("def act(obs):\n    return 'BET'\n")
    Path("mine.py").write_text(
        "import json, pathlib, mine_helper\n\n"
        "def net(seat, path=None):\n"
        "    return (lambda obs: pathlib.Path('weights/ck.pt').read_text()) if path else mine_helper.act\n"
    )
    yield
    for name in ("mine", "mine_helper"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("job", [kuhn, cross, lambda agent, out: kuhn("random", out, against=agent)])
@pytest.mark.parametrize("path", ["weights/ck.pt", "weights", '["weights/ck.pt"]'])
def test_a_changed_checkpoint_is_refused_by_name(job, path, mine):
    Path("weights").mkdir()
    for _ in range(2):
        Path("weights/ck.pt").write_text("BET")
        job(f"python:mine:net,path={path}", "run")
    Path("weights/ck.pt").write_text("PASS")
    with pytest.raises(ValueError, match=r"python:mine:net since the last start: weights.*\. It does not repeat"):
        job(f"python:mine:net,path={path}", "run")


def test_a_checkpoint_that_a_closure_names_counts_and_cannot_change_for_another_game(mine):
    def loading(path):
        return lambda seat: lambda obs: seat.legal_actions[int(Path(path).read_text())]

    Path("ck.pt").write_text("0")
    kuhn(loading("ck.pt"), "run")
    assert vsagents.evaluate(loading("ck.pt"), "tic_tac_toe", "run", episodes=1)["complete"]
    Path("ck.pt").write_text("-1")
    with pytest.raises(ValueError, match=r"ck\.pt. To have its moves checked, ask for decision/kuhn_poker too"):
        vsagents.evaluate(loading("ck.pt"), "tic_tac_toe", "run")


def test_an_edit_to_the_source_is_judged_by_the_moves(mine, monkeypatch):
    kuhn("python:mine:net", "run")
    Path("mine_helper.py").write_text("def act(obs):\n    return 'BET'  # always\n")
    for _ in range(2):
        assert kuhn("python:mine:net", "run", episodes=4)["complete"]
    assert ["notices" in start for start in manifest(Path("run"))["starts"]] == [False, True, False]
    Path("mine_helper.py").write_text("def act(obs):\n    return 'PASS'\n")
    importlib.reload(sys.modules["mine_helper"])
    with pytest.raises(ValueError, match=r"mine_helper\. It does not repeat"):
        kuhn("python:mine:net", "run")


@pytest.mark.parametrize(("table", "name"), [(style.PROMPTS, "cot"), (style.PERSONAS, "selfish")])
def test_other_wording_of_a_prompt_or_persona_is_refused(table, name, tmp_path, monkeypatch):
    options = {"prompt": "cot", "persona": "selfish"}
    kuhn(Scripted(), tmp_path / "own", **options)
    kuhn(Scripted(), tmp_path / "other")
    monkeypatch.setitem(table, name, "Do otherwise.")
    with pytest.raises(ValueError, match="wording"):
        kuhn(Scripted(), tmp_path / "own", **options)
    assert kuhn(Scripted(), tmp_path / "other", episodes=3)["complete"]


@pytest.fixture
def change(monkeypatch):
    """Changes what Kuhn poker shows."""
    monkeypatch.setattr(fingerprint, "of_play", fingerprint.of_play.__wrapped__)
    game = Setting.of("kuhn_poker").game
    draw, tell = game.picture, game.text

    def specked(view):
        picture = draw(view).copy()
        picture[5, 5:8] ^= 255
        return picture

    changes = {
        "form": (prompter, "ANSWER_FORM", "{}"),
        "text": (type(game), "text", lambda self, view: tell(view) + " There are walls."),
        "picture": (type(game), "picture", lambda self, view, *theme: 255 - draw(view)),
        "pixels": (type(game), "picture", lambda self, view, *theme: specked(view)),
    }
    return lambda what: monkeypatch.setattr(*changes[what])


@pytest.mark.parametrize("tasks", ["decision", "reasoning", "exact", "perception"])
@pytest.mark.parametrize(
    ("what", "observe", "refusal"),
    [
        ("text", "text", "prompts"),
        ("text", "image", None),
        ("picture", "image", "pictures"),
        ("pixels", "image", "pictures"),
        ("picture", "text", None),
    ],
)
def test_a_run_is_bound_to_just_what_its_model_was_shown(what, observe, refusal, tasks, change, tmp_path):
    model, options = Scripted(), {"observe": observe, "tasks": tasks, "samples": 2}
    kuhn(model, tmp_path, max_calls=1, **options)
    change(what)
    if refusal:
        with pytest.raises(ValueError, match=f"the {refusal} of {tasks}/kuhn_poker"):
            kuhn(model, tmp_path, **options)
    else:
        assert kuhn(model, tmp_path, **options)["usage"]["calls"] == len(model.requests) > 1


@pytest.mark.parametrize(("what", "refusal"), [("form", "prompts"), ("text", "prompts"), ("picture", "pictures")])
def test_a_policy_of_the_user_s_is_bound_to_all_that_it_could_see(what, refusal, change, tmp_path):
    kuhn(always, tmp_path)
    change(what)
    with pytest.raises(ValueError, match=f"the {refusal} of decision/kuhn_poker"):
        kuhn(always, tmp_path)


def test_the_other_parts_go_on_and_a_changed_one_can_be_done_anew(change, tmp_path):
    model, options = Scripted(), {"out": tmp_path / "run", "episodes": 1, "observe": "text"}
    vsagents.evaluate(model, "kuhn_poker,tic_tac_toe", **options)
    change("text")
    with pytest.raises(ValueError, match="decision/kuhn_poker") as refusal:
        vsagents.evaluate(model, "kuhn_poker,tic_tac_toe", **options)
    assert "tic_tac_toe" not in str(refusal.value)
    assert vsagents.evaluate(model, "tic_tac_toe", **options | {"episodes": 2})["units"]["finished"] == 3
    Path(str(refusal.value).rpartition("such as ")[2].removesuffix(".")).rename(tmp_path / "aside")
    assert vsagents.evaluate(model, "kuhn_poker,tic_tac_toe", **options)["complete"]


@pytest.mark.parametrize(
    "options", [{}, {"agent": always, "against": "oracle"}, {"agent": always, "tasks": "partners"}]
)
def test_after_an_upgrade_no_run_mixes_an_old_baseline_with_a_new_one(options, tmp_path, monkeypatch):
    job = {"agent": "oracle", "out": tmp_path, "episodes": 4} | options
    first = kuhn(**job)
    monkeypatch.setattr("vsagents.runner.manifest.source_commit", lambda: "later")
    assert kuhn(**job) == first
    monkeypatch.setattr("vsagents.runner.manifest.source_commit", lambda: "latest")
    monkeypatch.setattr(BaselineAgent, "policy", lambda self, seat, model=None: always(seat, "PASS"))
    with pytest.raises(ValueError, match="do not play out as they were recorded"):
        kuhn(**job)


def with_another_pillow(folder):
    kept = manifest(folder)
    kept["starts"][0]["versions"]["pillow"] = "1.0"
    (folder / "run.json").write_text(json.dumps(kept))


def test_another_pillow_strands_no_run_and_repeats_no_call(change, tmp_path, capsys):
    model = Scripted(["PASS", "nonsense", "BET"])
    for name in ("policy", "much"):
        kuhn(always if name == "policy" else Scripted(), tmp_path / name)
    kuhn(model, tmp_path / "model", max_calls=2)
    for folder in tmp_path.iterdir():
        with_another_pillow(folder)
    change("pixels")
    results = kuhn(model, tmp_path / "model")
    assert results["complete"] and results["usage"]["calls"] == len(model.requests)
    assert kuhn(always, tmp_path / "policy", episodes=3)["complete"]
    assert capsys.readouterr().err.count("Another version of pillow") == 2
    change("picture")
    with pytest.raises(ValueError, match="pictures of decision/kuhn_poker"):
        kuhn(Scripted(), tmp_path / "much")


HEADER = json.dumps(
    {"type": "unit", "version": "kuhn_poker-v0", "options": {}, "seed": 0, "start": {}, "team": [], "scored": []}
)


@pytest.mark.parametrize("journal", ["", '{"type": "call", "key": "half', HEADER])
def test_a_folder_with_no_reply_takes_new_settings(journal, tmp_path):
    with pytest.raises(vsagents.ModelError):
        kuhn(Scripted([vsagents.ModelError("At most 1 image.")]), tmp_path / "run", frames=4)
    file = tmp_path / "run/units/decision/kuhn_poker/00000.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(journal)
    assert kuhn(Scripted(), tmp_path / "run", frames=1, seed=3) == kuhn(Scripted(), tmp_path / "new", frames=1, seed=3)
    headers = [RunFolder(tmp_path / name).episode("decision/kuhn_poker", 0).header for name in ("run", "new")]
    assert headers[0] == headers[1]


@pytest.fixture
def sequences(tmp_path):
    root = tmp_path / "Mementos"
    for number in range(9):
        (root / f"single_image_cmc/cmc_{number}").mkdir(parents=True)
        Image.new("RGB", (40, 30), (number, 0, 0)).save(root / f"single_image_cmc/cmc_{number}/1.png")
    rows = "".join(f"cmc_{number},A man walks.\n" for number in range(9))
    (root / "cmc_description.csv").write_text(f"image_name,gt_description\n{rows}")
    return root


def test_mementos_pictures_are_known_by_their_content(sequences, tmp_path):
    model, file = Scripted(["A dog runs."]), sequences / "single_image_cmc/cmc_7/1.png"
    vsagents.evaluate_mementos(model, sequences, tmp_path / "run", limit=8)
    Image.open(file).copy().save(file, compress_level=0)
    assert vsagents.evaluate_mementos(model, sequences, tmp_path / "run")["complete"] and len(model.requests) == 9
    Image.new("RGB", (40, 30), "blue").save(file)
    with pytest.raises(ValueError, match="the pictures of descriptions/"):
        vsagents.evaluate_mementos(model, sequences, tmp_path / "run")


def test_a_keyword_model_with_other_arguments_draws_its_own_keywords(sequences, tmp_path):
    def draw(word):
        reader = Scripted([json.dumps({"objects": [word], "behaviors": []})])
        vsagents.evaluate_mementos("oracle", sequences, tmp_path / "run", limit=1, keywords=reader)
        return len(reader.requests)

    assert [draw(word) for word in ("man", "dog", "man", "dog")] == [2, 2, 0, 0]


@pytest.mark.parametrize(
    "name", ["predictions.jsonl", "results.json", "report.html", "run.json", "games/games_description.csv", "units/a"]
)
def test_no_file_of_the_user_s_is_overwritten(name, tmp_path, capsys):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    assert (
        run(f"mementos --agent oracle --data games --games coin_dilemma --limit 1 --length 2 --out {tmp_path}".split())
        == 2
    )
    assert name.partition("/")[0] in capsys.readouterr().err and (tmp_path / name).read_text() == "mine"


def test_predictions_that_the_user_has_edited_are_kept(sequences, tmp_path):
    for limit in (2, 1, 3):
        vsagents.evaluate_mementos("oracle", sequences, tmp_path / "run", limit=limit)
    file = tmp_path / "run/predictions.jsonl"
    file.write_text(file.read_text().replace("man", "woman", 1))
    with pytest.raises(ValueError, match=r"predictions\.jsonl was not written by this run"):
        vsagents.evaluate_mementos("oracle", sequences, tmp_path / "run")
    assert "woman" in file.read_text()
