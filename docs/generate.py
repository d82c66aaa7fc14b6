"""Write the parts of the docs that come from the code: tables between markers, animations and the gallery."""

import itertools
import re
import textwrap
from pathlib import Path

import numpy as np
from PIL import Image

import vsenvs
from vsagents.anchors import store
from vsagents.episodes.setting import Setting, self_play
from vsagents.log.identity import chosen_options
from vsenvs.drawing import Sketch
from vsenvs.drawing.theme import MUTED, PAPER, WHITE
from vsenvs.games.overcooked.picture import _places, sprites
from vsenvs.games.overcooked.picture.designs import COATS
from vsenvs.observations import Observer
from vsenvs.registry import registered, resolve

DOCS = Path(__file__).parent
MARKED = re.compile(r"(<!-- generated: (\w+) ?([\w ]*) -->\n).*?(<!-- end -->)", re.DOTALL)
FRAMES = 40
DILEMMAS = ("coin_dilemma", "monster_hunt", "battle_of_the_colors")
PAGES = {"tiny_hanabi": "hanabi", "overcooked_classic": "overcooked", **dict.fromkeys(DILEMMAS, "dilemmas")}
"""The games that have no page of their own."""
TEAM = {"learned": "Neural network", "oracle": "Search planner"}
"""The baseline in each seat of the README's picture, and what kind of player it is."""


def table(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def ends(scale):
    return [
        f"{end.mean:.3f} (exact)" if end.exact else f"{end.mean:.2f} ± {end.error:.2f} ({end.episodes:,})"
        for end in (scale.random, scale.oracle)
    ]


def shipped(name):
    """Each setting that ships anchors, the default first, with the options that it changes."""
    changes = [(chosen_options(each.id, each.game.options), each) for each in store.shipped_settings(Setting.of(name))]
    for changed, setting in sorted(changes, key=lambda each: bool(each[0])):
        yield setting, " ".join(f"`{key}={value}`" for key, value in changed.items()), store.shipped_anchors(setting)


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def facts(name):
    setting = Setting.of(name)
    game, state = setting.game, setting.game.new_state()
    state.reset(0)
    actions, protocol = game.action_names, game.protocol
    sizes = {"vector": sum(span.size for span in game.vector_layout)}
    if game.feature_layout != game.vector_layout:
        sizes["features"] = sum(span.size for span in game.feature_layout)
    if game.plane_layout:
        sizes["planes"] = "×".join(map(str, game.plane_layout.shape))
    sizes["pixels"] = "×".join(map(str, game.image_size))
    return {
        "Gymnasium id": f"`{resolve(name).public_id}`",
        "Actions": code(actions) if len(actions) <= 20 else f"{len(actions)}, from `{actions[0]}` to `{actions[-1]}`",
        "[Observations](../environments.md#observations)": ", ".join(f"{obs} {size}" for obs, size in sizes.items()),
        "Events": code(state.events()),
        "Paper preset": f"{protocol.episodes:,} episodes" + " against `opponent`" * bool(setting.opponent),
        "Frames that a model sees": protocol.frames,
    }


def game_table(names):
    """A column for each of the games that share a page."""
    games, rows = [facts(name) for name in names.split()], []
    for key in games[0]:
        first, *others = (game[key] for game in games)
        rows.append([key, first, *(["the same"] * len(others) if set(others) == {first} else others)])
    return table(["", *(f"`{name}`" for name in names.split())], rows)


def anchors_table(_):
    rows = []
    for name in registered():
        for setting, changed, scale in shipped(name):
            protocol = setting.game.protocol
            paper = protocol.paper_anchors if not changed else None
            rows.append(
                [
                    f"[{name}](games/{PAGES.get(name, name)}.md) {changed}".strip(),
                    *ends(scale),
                    "{:g}, {:g}".format(*paper) if paper else "",
                    "" if protocol.optimum is None else f"{protocol.optimum:g}",
                    "" if changed else protocol.oracle,
                ]
            )
    return table(["Game", "Random", "Oracle", "Paper's two", "Optimum", "How the oracle works"], rows)


def traits_table(_):
    found = {name: store.shipped_traits(Setting.of(name)) for name in registered()}
    rows = [[name, f"{each.blind:.0f}", each.blind_rule, f"{each.unevenness:.0f}"] for name, each in found.items()]
    return table(["Game", "Blind", "The best blind rule always plays", "Unevenness"], rows)


def partners_line(name):
    """With the ratings, where they ship."""
    default = Setting.of(name)
    setting = default if default.game.protocol.partners else store.shipped_settings(default, partners=True)[0]
    ladder, named = store.shipped_ladder(setting), {False: [], True: []}
    for partner in setting.game.protocol.partners:
        rating = f" ({ladder.ratings[partner.name].rating:z.0f})" if ladder else ""
        named[partner.held_out].append(f"`{partner.name}`{rating}")
    usual, held_out = (f"{', '.join(names[:-1])} and {names[-1]}" for names in named.values())
    line = f"The [partners](../partners.md) to train with are {usual}. The held-out ones are {held_out}."
    return textwrap.fill(line + " Their ratings are in brackets." * bool(ladder), 120, break_on_hyphens=False) + "\n"


def filled(page):
    makers = {"game": game_table, "anchors": anchors_table, "traits": traits_table, "partners": partners_line}
    return MARKED.sub(lambda found: found[1] + makers[found[2]](found[3]) + found[4], page.read_text(encoding="utf-8"))


def pictures(name, seat):
    setting = Setting.of(name)
    game, seats = setting.game, setting.lineups[0]
    team = ["oracle" if each in seats else "opponent" for each in range(len(game.seats))]
    views = [episode.state.view(seat) for episode in self_play(game, team, seed=4)]
    return [Image.fromarray(game.picture(view)) for view in views[:: max(1, len(views) // 70)][: 2 * FRAMES]]


def save_gif(name, frames, duration):
    # With one palette for all frames, a GIF stores only what changes.
    palette = Image.fromarray(np.concatenate(frames[::4] + frames[-1:])).quantize(200, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(DOCS / f"images/{name}.gif", save_all=True, append_images=rest, duration=duration, loop=0, optimize=True)


def animate(name):
    save_gif(name, pictures(name, None)[:FRAMES], 400)


def team_frame(game, episode, width=220, margin=14):
    """The kitchen, cut out of a spectator's picture, beside a card for each chef."""
    view, side = episode.state.view(None), sprites.SIDE
    places = _places(view.kitchen.width, view.kitchen.height, 0)
    kitchen = game.picture(view)[places.top :, places.left :][: view.kitchen.height * side, : view.kitchen.width * side]
    panel, left = Sketch(width, len(kitchen), PAPER), margin + 84
    for seat, (name, kind) in enumerate(TEAM.items()):
        top, chef = margin + seat * 132, view.chefs[seat]
        panel.rect(margin, top, width - 2 * margin, 120, WHITE, COATS[seat])
        panel.text(kind, width / 2, top + 24, 22, COATS[seat])
        panel.stamp(sprites.chef(seat, chef.facing, chef.holds, own=False, cut_out=True), margin + 44, top + 76, 0.8)
        panel.text(f'"{name}"', left, top + 62, 18, anchor="lm")
        if episode.actions:
            panel.text(game.action_names[view.moves[-1][seat]], left, top + 90, colour=MUTED, anchor="lm")
    panel.text(f"Soups served: {episode.state.events()['soup_served']}", width / 2, 312, 22)
    panel.text(f"step {len(episode.actions)}, return {view.score:g}", width / 2, 346, colour=MUTED)
    return Image.fromarray(np.hstack([kitchen, panel.array()]))


def team():
    """A whole episode of a mixed team, for the README."""
    game = Setting.of("overcooked").game
    frames = [team_frame(game, episode) for episode in self_play(game, list(TEAM), seed=0)]
    save_gif("team", frames, [200] * (len(frames) - 1) + [1500])


def gallery(height=330, gap=8):
    rows = []
    for names in (vsenvs.GAMES[:5], vsenvs.GAMES[5:]):
        scenes = [frames[len(frames) * 2 // 5] for frames in (pictures(name, 0) for name in names)]
        scenes = [scene.resize((scene.width * height // scene.height, height), Image.LANCZOS) for scene in scenes]
        row = Image.new("RGB", (sum(scene.width + gap for scene in scenes) - gap, height), "white")
        for scene, left in zip(scenes, [0, *itertools.accumulate(each.width + gap for each in scenes)], strict=False):
            row.paste(scene, (left, 0))
        rows.append(row)
    width = min(row.width for row in rows)
    top, bottom = (row.resize((width, row.height * width // row.width), Image.LANCZOS) for row in rows)
    sheet = Image.new("RGB", (width, top.height + gap + bottom.height), "white")
    sheet.paste(top, (0, 0))
    sheet.paste(bottom, (0, top.height + gap))
    sheet.save(DOCS / "images/games.png", optimize=True)


def themes(names=("hanabi", "overcooked", "kuhn_poker", "kaz", "coin_dilemma"), width=400, gap=8):
    """A row for each game: the default, bare, and a look of each split."""
    looks, rows = [("default", "train"), ("bare", "train"), ("varied", "train"), ("varied", "test")], []
    for seed, name in enumerate(names):
        game = Setting.of(name).game
        views = [episode.state.view(0) for episode in self_play(game, ["heuristic"] * len(game.seats), seed=4)]
        drawn = (Observer(game, "pixels", None, *look).picture(views[len(views) * 2 // 5], seed) for look in looks)
        size = width, width * game.image_size[0] // game.image_size[1]
        scenes = [np.array(Image.fromarray(each).resize(size, Image.LANCZOS)) for each in drawn]
        rows.append(np.hstack([np.pad(each, ((0, gap), (0, gap), (0, 0)), constant_values=255) for each in scenes]))
    Image.fromarray(np.vstack(rows)[:-gap, :-gap]).save(DOCS / "images/themes.png", optimize=True)


if __name__ == "__main__":
    for page in DOCS.rglob("*.md"):
        page.write_text(filled(page), encoding="utf-8")
    for each in (*vsenvs.GAMES, "tic_tac_toe"):
        animate(each)
    team()
    gallery()
    themes()
