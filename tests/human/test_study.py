"""Studies, with stand-ins for the participants' browsers."""

import itertools
import json
import shutil
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import vsagents
from page_support import PATIENCE, Tab, in_background, study, write_study
from report_support import HOSTILE
from servers import serve
from vsagents.cli import run
from vsagents.jobs.study.design import orders
from vsagents.jobs.study.job import serving

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "tests/data/study_format_1"


def enter(link, own_id):
    return Tab(link.replace("=ID", f"={own_id}&STUDY_ID=7"))


def found(folder):
    return vsagents.load_results(folder / "run")["study"]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Four people finish, and a fifth stops in the first game after the practice. It gives all that they were sent."""
    folder, sent = tmp_path_factory.mktemp("study"), []
    with study(folder, {"weak": "random", "strong": "oracle"}, practice=1, episodes=2) as link:
        for number in range(5):
            tab = enter(link, f"secret-id-{number}")
            if number < 4:
                assert tab.go_on(choice=-(number // 2), fun=1 + number, remarks=HOSTILE)["code"] == "C0DE"
            else:
                tab.go_on("Part 1 of 2")
                tab.go_on("Your move")
                tab.move(tab.legal[0])
                tab.until()
                tab.send(stop=True)
                assert tab.until("You have left") and "code" not in tab.reloaded().until("You have left")
            sent += tab.received
            tab.close()
    return folder / "run", "".join(sent)


def test_people_are_the_unit_and_those_who_left_are_counted(played):
    results, moves = vsagents.load_results(played[0]), vsagents.load_steps(played[0]).to_pylist()
    assert results["complete"] and results["study"]["participants"] == {"finished": 4, "left": 1}
    rows, means = results["study"]["conditions"], {}
    assert rows["weak"]["blocks"] == {"played": 4, "left": 1} and rows["strong"]["blocks"] == {"played": 4}
    for name in rows:
        own = [move for move in moves if move["part"].endswith(name) and move["participant"] in range(1, 5)]
        assert all(move["seconds"] >= 0 and move["time"] > 1e9 and move["scored"] for move in own)
        episodes = {(move["participant"], move["episode"]): move["episode_return"] for move in own}
        means[name] = np.reshape([value for _, value in sorted(episodes.items())], (4, 2)).mean(axis=1)
        assert rows[name]["measures"]["return"]["mean"] == pytest.approx(means[name].mean(), abs=1e-3)
    fun = rows["weak"]["measures"]["fun"]
    _, high = stats.ttest_1samp([1, 2, 3, 4], 0).confidence_interval()
    assert (fun["low"], fun["high"]) == pytest.approx((1, high), abs=1e-3), "it stays on the scale"
    gains = results["study"]["differences"][0]["measures"]
    assert gains["return"]["mean"] == pytest.approx((means["strong"] - means["weak"]).mean(), abs=1e-3)
    assert gains["fun"] == {"people": 4, "mean": 0, "low": None, "high": None}


def test_orders_and_seats_are_counterbalanced_and_partners_are_not_named(played):
    people = {each["number"]: each for each in map(json.loads, (played[0] / "participants.jsonl").open())}
    assert len({(tuple(people[number]["order"]), people[number]["seat"]) for number in range(1, 5)}) == 4
    seed = json.loads((played[0] / "run.json").read_text())["settings"]["seed"]
    assert not [word for word in ("oracle", '"random', "weak", "strong", str(seed)) if word in played[1]]


@pytest.mark.parametrize("size", range(1, 7))
def test_every_condition_has_each_place_and_follows_each_other_equally_often(size):
    rows = orders(list("abcdef"[:size]))
    places = Counter(each for row in rows for each in enumerate(row))
    pairs = Counter(each for row in rows for each in itertools.pairwise(row))
    assert len(places) == size**2 and len(pairs) == size * (size - 1)
    assert len({*places.values()}) == 1 and len({*pairs.values()}) <= 1


def test_ids_stay_in_their_own_file_and_words_stay_text(played, tmp_path):
    folder = shutil.copytree(played[0], tmp_path / "run")
    assert vsagents.export_dataset(tmp_path / "export", run=folder, progress=False)
    assert run(["report", str(folder), "--out", str(tmp_path / "tables.csv")]) == 0
    token = json.loads((folder / "ids.jsonl").read_text().splitlines()[1])["token"]
    files = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert [path.name for path, data in files.items() if b"secret-id" in data or token.encode() in data] == [
        "ids.jsonl"
    ]
    assert (folder / "ids.jsonl").stat().st_mode & 0o077 == 0
    page = (folder / "report.html").read_text()
    assert "window.hacked=1&lt;/script&gt;" in page and "<img src=x" not in page


def test_verify_takes_a_study_and_finds_an_edit(played, tmp_path, capsys):
    assert run(["verify", str(played[0])]) == 0
    edits = {
        "units/study/tic_tac_toe/weak/00000.jsonl": ('"rewards": [0.0, 0.0]', '"rewards": [1.0, 0.0]'),
        "units/study/tic_tac_toe/weak/00008.jsonl": ('"rewards": [0.0, 0.0]', '"rewards": [1.0, 0.0]'),
        "participants.jsonl": ('"fun": 4', '"fun": 5'),
    }
    for place, (name, (old, new)) in enumerate(edits.items()):
        file = shutil.copytree(played[0], tmp_path / str(place)) / name
        file.write_text(file.read_text().replace(old, new))
        capsys.readouterr()
        assert run(["verify", str(tmp_path / str(place))]) == 1
        assert (name if "units" in name else "results.json") in capsys.readouterr().out


@pytest.mark.heavy
def test_a_study_is_imitated(played, tmp_path):
    assert run(["train", "tic_tac_toe", f"--imitate={played[0]}", "--steps=0", f"--out={tmp_path}"]) == 0
    assert (tmp_path / "0.safetensors").exists()


def test_the_example_is_played_to_its_code(tmp_path):
    with serving(example := ROOT / "examples/study.toml", tmp_path / "as it is", "127.0.0.1", 0) as link:
        assert enter(link, "a").go_on("Play!")["live"] == 0.15
    # The shipped network is only for episodes of the full length.
    text = example.read_text().replace("tick = 0.15", "tick = 0.05").replace('"learned"', '"waiter"')
    (tmp_path / "short.toml").write_text(text.replace("horizon = 400", "horizon = 4").replace("= 200", "= 2"))
    with serving(tmp_path / "short.toml", tmp_path / "run", "127.0.0.1", 0) as link:
        assert enter(link, "a").go_on(teamwork=7, partner="A person")["code"] == "SOUP1234"
    assert [row["measures"]["teamwork"]["mean"] for row in found(tmp_path)["conditions"].values()] == [7, 7]
    assert run(["verify", str(tmp_path / "run")]) == 0


def test_who_is_let_in(tmp_path):
    with study(tmp_path, {"one": "random"}, at_once=2, participants=1) as link:
        for own_id in ("", "%7B%7B%25PROLIFIC_PID%25%7D%7D"):
            assert enter(link, own_id).until("lacks your id")
        assert Tab(link.replace("?", "0?")).until("does not work")
        first, second = enter(link, "a"), enter(link, "b")
        assert first.until("Before you begin") and second.until("Before you begin")
        assert enter(link, "c").until("All places are taken")
        first.go_on("Instructions")
        assert enter(link, "a").until("begun this study already"), "an id alone opens nobody's game"
        second.send()
        assert second.until("The study is closed")
        again = Tab(first.address, first.page["token"])
        assert first.until("open elsewhere") and again.go_on("About the part")
        again.send(answers={"fun": 6})
        assert again.until("About the part") and again.go_on()["code"] == again.reloaded().until()["code"]
    assert '"b"' not in (tmp_path / "run/ids.jsonl").read_text(), "nothing is kept of someone who was not taken"


def test_two_people_are_matched_and_count_once(tmp_path):
    with study(tmp_path, {"people": "human", "bot": "random"}, episodes=2) as link:
        tabs = [enter(link, name) for name in "ab"]
        for tab in tabs:
            tab.go_on("Part 1")
        for ending in [in_background(tab.go_on, fun=fun) for fun, tab in enumerate(tabs, 1)]:
            assert ending.result(PATIENCE)["code"]
    rows = found(tmp_path)["conditions"]
    assert rows["people"]["measures"]["fun"] == {"people": 2, "mean": 1.5, "low": None, "high": None}
    assert rows["bot"]["measures"]["fun"]["low"] == 1 and run(["verify", str(tmp_path / "run")]) == 0


def test_nobody_is_stuck_without_a_partner(tmp_path):
    with study(tmp_path, {"people": "human"}, waiting_seconds=1.5) as link:
        assert enter(link, "alone").go_on()["code"]
        tabs = [enter(link, name) for name in "ab"]
        for tab in tabs:
            tab.go_on("Part 1")
        for tab in tabs:
            tab.send()
        while not all(tab.pictures for tab in tabs):
            next(tab for tab in tabs if not tab.pictures).receive()
        tabs[1].send(stop=True)
        assert tabs[0].until("cannot be played to its end") and tabs[0].go_on()["code"]
    assert found(tmp_path)["conditions"]["people"]["blocks"] == {"unmatched": 1, "left": 2}


def test_someone_who_was_idle_gives_up_their_place_and_can_come_back(tmp_path):
    with study(tmp_path, {"one": "random"}, idle_seconds=1) as link:
        tab = enter(link, "a")
        tab.go_on("Your move")
        tab.move(tab.legal[0])
        legal = tab.until() and tab.legal
        assert tab.until("paused")["again"] and found(tmp_path)["participants"] == {"away": 1}
        tab = tab.reloaded()
        assert tab.until() and tab.legal == legal and tab.go_on()["code"]


def test_a_token_fits_its_own_id_in_any_link_and_no_other(tmp_path):
    with study(tmp_path, {"one": "random"}) as link:
        first = enter(link, "a")
        token = first.go_on("Instructions")["token"]
        assert Tab(link.replace("=ID", "=b"), token).until("Before you begin")
        assert Tab(link.replace("=ID", "=a&SESSION_ID=2"), f"other,{token}").until("Instructions")


def test_someone_who_leaves_the_waiting_room_is_counted_there(tmp_path):
    with study(tmp_path, {"people": "human"}) as link:
        tab = enter(link, "a")
        tab.go_on("Part 1")
        tab.send()
        tab.until("Waiting for your partner")
        tab.send(stop=True)
        tab.until("You have left")
    assert found(tmp_path)["conditions"]["people"]["blocks"] == {"left": 1}


def test_in_real_time_a_block_without_a_key_does_not_count(tmp_path):
    text = (ROOT / "examples/study.toml").read_text().replace("tick = 0.15", "tick = 0.05").replace("= 200", "= 2")
    (file := tmp_path / "short.toml").write_text(text.replace("horizon = 400", "horizon = 4"))
    with (
        pytest.raises(ValueError, match=r"ships only for some options.*horizon=4"),
        serving(file, tmp_path, "127.0.0.1", 0),
    ):
        pass
    file.write_text(file.read_text().replace('"learned"', '"waiter"'))
    with serving(file, tmp_path / "run", "127.0.0.1", 0) as link:
        tab = enter(link, "a")
        while "About the part" not in tab.until()["heading"]:
            tab.send() if "button" in tab.page else tab.receive()
    row = found(tmp_path)["conditions"]["scripted"]
    assert (row["blocks"], row["measures"]) == ({"idle": 1}, {})


def test_the_roster_cannot_drop_a_block_that_was_played(played, tmp_path):
    roster = shutil.copytree(played[0], tmp_path / "run") / "participants.jsonl"
    roster.write_text(roster.read_text().replace('"ended": "played"', '"ended": "left"'))
    assert found(tmp_path)["conditions"] == vsagents.load_results(played[0])["study"]["conditions"]


def test_the_consent_that_people_gave_is_kept_and_a_changed_question_is_named(tmp_path):
    with study(tmp_path, {"one": "random"}) as link:
        enter(link, "a").go_on("Instructions")
    file, before = tmp_path / "study.toml", json.loads((tmp_path / "run/run.json").read_text())["about"]
    file.write_text(file.read_text().replace(before["consent"], "Another text."))
    with serving(file, tmp_path / "run", "127.0.0.1", 0):
        assert json.loads((tmp_path / "run/run.json").read_text())["about"]["earlier"] == [
            before | {"last_participant": 1}
        ]
    file.write_text(file.read_text().replace("scale = 5", "scale = 7"))
    with (
        pytest.raises(ValueError, match="questions fun scale was 5, now 7"),
        serving(file, tmp_path / "run", "127.0.0.1", 0),
    ):
        pass


def test_when_the_budget_is_spent_people_still_get_their_code_and_no_more_come(tmp_path, capsys):
    with serve() as model:
        for own_id in "ab":
            with study(tmp_path, {"model": model.spec(), "bot": "random"}, max_calls=1) as link:
                assert enter(link, own_id).go_on()["code"] and enter(link, "late").until("closed")
    rows = found(tmp_path)["conditions"]
    assert len(model.bodies) == 1 and (rows["model"]["blocks"], rows["bot"]["blocks"]) == ({"budget": 2}, {"played": 2})
    assert "Raise max_calls" in capsys.readouterr().err and run(["verify", str(tmp_path / "run")]) == 0


def test_after_kill_9_two_people_go_on_where_they_were(tmp_path):
    file = write_study(tmp_path, {"people": "human"})
    command = [sys.executable, "-m", "vsagents.cli", "study", file, "--out", tmp_path / "run", "--port=0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipes) as first:
        try:
            link = first.stdout.readline().split()[-1]
            tabs = [enter(link, f"secret-id-{number}") for number in range(2)]
            for tab in tabs:
                tab.go_on("Part 1")
            for tab in tabs:
                tab.send()
            for tab in tabs:
                while not tab.pictures:
                    tab.receive()
            tabs.sort(key=lambda tab: not tab.legal)
            for tab, square in zip([*tabs, tabs[0]], ("a1", "b2", "a2"), strict=True):
                tab.until("Your move")
                tab.move(square)
            shown = tabs[1].until("Your move")["history"], tabs[1].pictures
        finally:
            first.kill()
        printed = first.stdout.read()
    with subprocess.Popen(command, **pipes) as second:
        try:
            again = second.stdout.readline().split()[-1]
            tabs = [tab.reloaded(again) for tab in tabs]
            assert [line for line, _ in tabs[1].until("Your move")["history"]] == [line for line, _ in shown[0]]
            assert np.array_equal(tabs[1].pictures, shown[1])
            assert all(each.result(PATIENCE)["code"] for each in [in_background(tab.go_on) for tab in tabs])
            second.send_signal(signal.SIGTERM)
            printed += second.communicate(timeout=PATIENCE)[0]
        finally:
            second.kill()
    assert second.returncode == 0 and "Study: " in printed and "secret-id" not in printed
    assert "Traceback" not in printed and run(["verify", str(tmp_path / "run")]) == 0


def test_a_study_that_people_have_joined_keeps_its_design(played, tmp_path):
    shutil.copytree(played[0], tmp_path / "run")
    with (
        pytest.raises(ValueError, match="episodes was 2, now 1"),
        study(tmp_path, {"weak": "random", "strong": "oracle"}),
    ):
        pass


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("consent =", "concent =", "Did you mean 'consent'"),
        ('title = "A test"', "", "title is missing"),
        ('"A test"', "A test", "not valid TOML: Invalid value (at line 2"),
        ("title = ", "title =\xa0", "That line is 'title =\\xa0"),
        ('"C0DE"', "1234", "completion_code cannot be 1234"),
        ("scale = 5", "scale = 5\ntick = 0.2", "Move it above the first heading"),
        ("scale = 5", "skale = 5", "Did you mean 'scale'"),
        ("scale = 5", "scale = 1", "questions 1 scale cannot be 1"),
        ("scale = 5", 'scale = 5\nchoices = ["a"]', "questions 1: it takes a scale or choices"),
        ('"remarks"', '"fun"', "'fun' is taken"),
        ("one =", '"../one" =', "conditions has '../one'"),
        ("one =", "practice =", "no condition can be called practice"),
        ('"random"', '"randum"', "The partner in one cannot play"),
        ('"random"', '"openai:some-model"', "needs a budget"),
        ("game =", 'tick = "fast"\ngame =', "tick cannot be 'fast'"),
        ("game =", "tick = 0.2\ngame =", "its seats take turns"),
        ("game =", 'completion_url = "javascript:go()"\ngame =', "begins with https://"),
        ("game =", 'seat = "left"\ngame =', "Unknown seat"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(old, new, said, tmp_path, capsys):
    file = write_study(tmp_path, {"one": "random"})
    file.write_text(file.read_text().replace(old, new))
    assert run(["study", str(file), "--out", str(tmp_path / "run"), "--port=0"]) == 2
    assert said in capsys.readouterr().err and not (tmp_path / "run").exists()


def test_a_stored_study_still_opens(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "run")
    assert vsagents.load_results(folder)["study"] == json.loads((folder / "results.json").read_text())["study"]
    assert {move["participant"] for move in vsagents.load_steps(folder).to_pylist()} == {None, 1, 2, 3}
    assert "Who stayed" in vsagents.write_report(folder, tmp_path / "page.html").read_text()
    assert run(["verify", str(folder)]) == 0
