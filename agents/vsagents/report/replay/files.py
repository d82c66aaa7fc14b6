"""The folder beside the page. Its files are scripts, since a page that is opened from disk may load nothing else."""

import base64
import io
import json
import os
import shutil
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from PIL import Image

from vsagents.log.journal import read_result
from vsagents.log.records import EpisodeResult, Json
from vsagents.models.chat import ContentPart
from vsagents.report.replay.covers import Covers
from vsagents.report.replay.drawing import DRAWN_STEPS, ReplayRenderer
from vsagents.report.replay.menu import Menu
from vsagents.report.replay.tiles import MOST_TILES
from vsagents.report.replay.units import MARKS, ReplayFile
from vsagents.report.run import Run
from vsagents.tasks.mementos.tables import MementosResults
from vsagents.tasks.results import holds_episodes, result_type
from vsagents.tasks.tables import Link
from vsenvs.arrays import Image as Pixels

_BATCH_BYTES = 500_000
_PAIRS_ALLOWANCE = 36
"""In cross-play a game's pairs share its steps. Each still gets an episode, until this many times as many are drawn."""
_MOST_PARTNERS = 12
"""The first episode beside each partner is drawn, up to so many."""
_LEFT_OUT = "Only the first episodes are here. For all, write the page again with --draw or --why."
_MARKER = ".vsenvs-replay"


def folder_beside(page: Path) -> Path:
    return page.with_name(f"{page.stem}_replay")


def write_replay(runs: Sequence[Run], page: Path, draw: int | None, covers: Covers, links: Collection[Link]) -> Json:
    """Write every unit of the runs, one batch in memory at a time. Returns what the page needs to find them.

    It fills in the `covers`. An episode that one of the page's `links` names is always drawn, unless `draw` is 0.
    """
    folder = folder_beside(page)
    _empty(folder)
    steps = DRAWN_STEPS if draw is None else draw
    linked = {(link.run, link.part, link.index) for link in links}
    writers = (
        _Writer(run, place, folder, steps, run.why or draw is not None, covers, linked)
        for place, run in enumerate(runs)
    )
    listed = [{"name": writer.run.label, "parts": list(writer.parts())} for writer in writers]
    return {"folder": quote(os.fsencode(folder.name)), "runs": listed}


def _empty(folder: Path) -> None:
    if folder.is_symlink() or folder.exists():
        ours = (
            not folder.is_symlink() and folder.is_dir() and ((folder / _MARKER).exists() or not any(folder.iterdir()))
        )
        if not ours:
            raise ValueError(f"{folder} is in the way of the replay's files. Move it, or give the page another name.")
        shutil.rmtree(folder)
    folder.mkdir()
    (folder / _MARKER).write_text("This folder is replaced whenever its page is written.\n")


def _task_and_game(part: str) -> str:
    return "/".join(part.split("/")[:2])


@dataclass(frozen=True)
class _Writer:
    run: Run
    place: int
    folder: Path
    draw: int
    every: bool
    """Whether the brief episodes are shown too."""
    covers: Covers
    linked: Collection[tuple[int, str, int | None]]

    def parts(self) -> Iterator[Json]:
        plan = self.run.folder.manifest
        alike = Counter(map(_task_and_game, plan.parts))
        drawn: Counter[str] = Counter()
        for number, part in enumerate(plan.parts):
            name, game = f"{self.place}-{number}", _task_and_game(part)
            covered = self.covers.wanted(self.place, part)
            allowance = -(-self.draw // alike[game]) if covered or drawn[game] < _PAIRS_ALLOWANCE * self.draw else 0
            renderer = ReplayRenderer(plan, part, allowance, covered)
            menu = Menu.of(self.run, part)
            begun = self.run.folder.begun(part)
            shown = [index for index in begun if self._is_shown(part, index)]
            entries = self._units(part, name, renderer, menu, shown)
            drawn[game] += renderer.drawn
            if entries:
                self._save(name, entries)
                # The menu counts what the tables count: the moves of finished episodes.
                counts = [sum(len(entry[mark]) for entry in entries if entry["finished"]) for mark in MARKS]
                marks = {mark: any(entry[mark] for entry in entries) for mark in MARKS}
                about = menu.about + f" {_LEFT_OUT}" * (len(shown) < len(begun))
                yield {"name": part, "title": menu.title, "about": about, "file": name, "counts": counts, **marks}

    def _is_shown(self, part: str, index: int) -> bool:
        if self.every or (self.place, part, index) in self.linked:
            return True
        result = holds_episodes(part) and read_result(self.run.folder.unit(part, index), EpisodeResult)
        return not (result and result.brief)

    def _units(self, part: str, name: str, renderer: ReplayRenderer, menu: Menu, begun: Sequence[int]) -> list[Json]:
        entries, batch, number = [], ReplayFile(self._locate), 0
        folder, episodes, kind = self.run.folder, holds_episodes(part), result_type(part)
        review = self.run.reviews.get(part)
        described = self.run.results.mementos
        sequences = described.sequences if isinstance(described, MementosResults) else None
        met: set[str | None] = {None}
        for index in begun:
            if episodes:
                transcript = folder.episode(part, index)
                partner = menu.partner(transcript.header) if transcript.header else None
                anyway = (partner not in met and len(met) <= _MOST_PARTNERS) or (self.place, part, index) in self.linked
                met.add(partner)
                entry = batch.add_episode(index, transcript, renderer, menu, review, anyway and self.draw > 0)
            else:
                entry = batch.add_question(index, folder.transcript(part, index, kind), renderer, sequences)
            entries.append(entry | {"file": f"{name}-{number}"})
            self._offer_cover(Link(self.place, part, index), renderer.cover, batch.picture)
            if batch.size > _BATCH_BYTES or len(batch.sheet) > MOST_TILES // 8 or index == begun[-1]:
                self._save(f"{name}-{number}", batch.record())
                batch, number = ReplayFile(self._locate), number + 1
        return entries

    def _offer_cover(self, link: Link, drawn: Pixels | None, shown: ContentPart | None) -> None:
        if drawn is not None:
            self.covers.offer(link, lambda: Image.fromarray(drawn))
        elif shown is not None:
            self.covers.offer(link, lambda: Image.open(self._file_of(shown), formats=["PNG", "JPEG"]))

    def _file_of(self, picture: ContentPart) -> Path | io.BytesIO:
        """One that the replay has accepted: it is inside the run folder, or in the message itself."""
        if picture["type"] == "picture":
            return self.run.folder.path / picture["file"]
        return io.BytesIO(base64.b64decode(picture["image_url"]["url"].partition(",")[2]))

    def _save(self, name: str, content: object) -> None:
        script = f'replayFile("{name}", {json.dumps(content, separators=(",", ":"))});\n'
        (self.folder / f"{name}.js").write_text(script, "ascii")

    def _locate(self, name: str) -> str | None:
        """A stored picture's address, seen from the page. A page outside its run folder takes its pictures along."""
        source = self.run.folder.picture(name)
        if source is None or self.run.folder.path.samefile(self.folder.parent):
            return name if source else None
        # Each run has its own, or a folder from elsewhere could put its picture under the name of another's.
        copy = self.folder / str(self.place) / source.name
        if not copy.exists():
            copy.parent.mkdir(exist_ok=True)
            try:
                copy.hardlink_to(source.resolve())
            except OSError:
                shutil.copyfile(source, copy)
        return f"{quote(os.fsencode(self.folder.name))}/{self.place}/{source.name}"
