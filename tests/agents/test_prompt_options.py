"""What a model is shown, by its options: theme, picture and text together, size, and past moves."""

import base64
import copy
import io
import itertools
import json

import numpy as np
import pytest
from PIL import Image

import vsagents
import vsenvs
from support import SETTINGS
from vsagents.episodes.setting import Setting, seats_of, self_play
from vsagents.log.folder import RunFolder
from vsagents.models.chat import parts_of
from vsagents.report.replay.gif import as_gif
from vsenvs.episode import Episode

pytestmark = pytest.mark.usefixtures("no_page")

SHORT = {"games": "mpe", "game_options": {"horizon": 3}, "episodes": 1, "progress": False}


class Watcher(vsagents.Model):
    def __init__(self):
        self.seen = []

    def complete(self, request):
        self.seen.append(request.messages)
        return vsagents.Reply('{"action": "STAY"}')


def pictures(messages):
    urls = [part["image_url"]["url"] for turn in messages for part in parts_of(turn) if part["type"] == "image_url"]
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")) for url in urls]


def words(messages):
    return "\n".join(part["text"] for part in parts_of(messages[-1]) if part["type"] == "text")


def listed_moves(messages):
    after = words(messages).partition("oldest first:\n")[2]
    return list(
        itertools.takewhile(lambda line: line and not line.startswith(("Choose", "Predict")), after.split("\n"))
    )


def first_picture(seed, **options):
    return vsenvs.make("mpe", **options).reset(seed=seed)[0]["player_0"]["image"]


def test_both_shows_each_picture_and_then_its_text():
    env = vsenvs.make("mpe")
    obs = env.reset(seed=0)[0]["player_0"]
    messages = vsagents.Prompter(env, "player_0", observe="both").messages(obs)
    assert np.array_equal(*pictures(messages), obs["image"]) and f"in words:\n{obs['text']}" in words(messages)
    question = next(vsagents.questions("mpe", "perception", observe="both"))
    assert len(pictures(question.messages)) == 1 and "in words:" in words(question.messages)


def test_image_size_scales_the_real_picture_and_not_the_thumbnail():
    env = vsenvs.make("mpe", image_size=(64, 64))
    obs, real = env.reset(seed=0)[0]["player_0"], first_picture(0)
    (small,) = pictures(vsagents.Prompter(env, "player_0", image_size=200).messages(obs))
    size = round(real.shape[1] * 200 / real.shape[0]), 200
    assert np.array_equal(small, Image.fromarray(real).resize(size, Image.Resampling.LANCZOS))


def test_a_theme_replaces_the_environment_s_and_keeps_its_split():
    env = vsenvs.make("mpe", split="test")
    obs = env.reset(seed=3)[0]["player_0"]
    (shown,) = pictures(vsagents.Prompter(env, "player_0", theme="varied").messages(obs))
    assert np.array_equal(shown, first_picture(3, theme="varied", split="test"))


@pytest.mark.parametrize("split", ["train", "test"])
def test_a_match_has_the_looks_of_its_split(split):
    match = vsagents.Match("mpe", split=split, theme="varied")
    seed = match._episode.seed
    assert np.array_equal(*pictures(match.messages("player_0")), first_picture(seed, theme="varied", split=split))


def test_a_question_has_the_held_out_look_of_its_episode():
    question = next(vsagents.questions("mpe", "perception", theme="varied"))
    look = vsenvs.themes.theme_of("varied", "test", question.seed)
    assert np.array_equal(*pictures(question.messages), Setting.of("mpe").game.picture(question.view, look))


def test_a_run_shows_replays_and_is_bound_to_its_look(tmp_path, monkeypatch):
    monkeypatch.setattr("vsagents.anchors.store._ON_DEMAND", 0)
    model, options = Watcher(), {"theme": "varied", "image_size": 300, "history": 1}
    vsagents.evaluate(model, out=tmp_path, **SHORT, **options)
    transcript = RunFolder.open(tmp_path).episode("decision/mpe", 0)
    shown, gif = pictures(model.seen[0])[0], Image.open(io.BytesIO(as_gif(transcript, "player_0")))
    assert max(shown.shape) == 300 and np.abs(np.asarray(gif.convert("RGB")).astype(int) - shown).mean() < 3
    assert options.items() <= json.loads((tmp_path / "run.json").read_text())["settings"]["agent"].items()
    assert vsagents.evaluate(Watcher(), out=tmp_path, **SHORT, **options)["complete"]
    for name in options:
        with pytest.raises(ValueError, match=f"{name} was"):
            vsagents.evaluate(Watcher(), out=tmp_path, **SHORT, **options | {name: None})


def test_past_moves_has_a_line_for_every_step_however_late_it_is_asked(setting):
    name, options = SETTINGS[setting]
    game, own = Setting.of(name, **options).game, []
    for episode in itertools.islice(self_play(game, ["random"] * len(game.seats), seed=1), 12):
        early, late = seats_of(episode)[0], seats_of(episode)[-1]
        lines = early.observe("text")["history"].splitlines()
        own += lines[-1:]
        assert early.past_moves() == own and len(own) == early.steps and early.past_moves(len(lines)) == lines
    assert late.past_moves() == own


def test_history_replays_an_episode_at_most_once_and_copies_go_their_own_way(monkeypatch):
    env, replays, replay = vsenvs.make("mpe", obs="vector"), [], Episode._replay
    monkeypatch.setattr(Episode, "_replay", lambda episode: replays.append(1) or replay(episode))
    env.reset(seed=0)
    prompters = {count: vsagents.Prompter(env, "player_0", observe="none", history=count) for count in (0, 7, "all")}
    for step in range(1, 13):
        env.step(dict.fromkeys(env.agents, 0))
        copy.deepcopy(env).step(dict.fromkeys(env.agents, 1))
        if step > 8:
            assert [len(listed_moves(each.messages())) for each in prompters.values()] == [0, 7, step]
    assert len(replays) == 1


def test_a_question_lists_as_many_moves_as_asked():
    series = (vsagents.questions("coin_dilemma", "reasoning", observe="text", history=n) for n in (None, 4, 9, "all"))
    for usual, four, nine, every in itertools.islice(zip(*series, strict=True), 4):
        assert four.messages == usual.messages and len(listed_moves(every.messages)) == every.step
        assert listed_moves(nine.messages) == listed_moves(every.messages)[-9:]


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"theme": "dark"}, "theme"),
        ({"image_size": 5}, "from 16 to 4,096"),
        ({"history": -1}, "or all"),
        ({"history": True}, "or all"),
        ({"theme": "bare", "observe": "text"}, "observe=text shows none"),
    ],
)
def test_a_bad_option_is_named(options, fault):
    with pytest.raises(ValueError, match=fault):
        vsagents.Match("mpe", **options)


def test_a_game_without_themes_is_refused_before_the_run(stones, tmp_path):
    with pytest.raises(ValueError, match="only the default theme"):
        vsagents.evaluate(Watcher(), "stones", tmp_path / "run", theme="bare")
    assert not (tmp_path / "run").exists()


def test_a_misspelt_or_idle_option_is_named_wherever_options_are_taken(tmp_path):
    env = vsenvs.make("kuhn_poker")
    for call, idle in [
        (lambda **options: vsagents.Prompter(env, "player_0", **options), "retries"),
        (lambda **options: vsagents.Match("kuhn_poker", **options), "scaffold"),
        (lambda **options: vsagents.questions("kuhn_poker", "moves", **options), "memory"),
        (lambda **options: vsagents.export_dataset(tmp_path / "out", **options), "parser"),
    ]:
        with pytest.raises(ValueError, match="Did you mean 'observe'"):
            call(obsrve="text")
        with pytest.raises(ValueError, match=f"Unknown option '{idle}'"):
            call(**{idle: 1})
