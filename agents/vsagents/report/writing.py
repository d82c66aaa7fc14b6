"""Writing a report, in the format that its file's name asks for."""

import contextlib
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from vsagents.episodes.setting import AGENT
from vsagents.log.folder import RunFolder
from vsagents.log.records import Json
from vsagents.options import check_count
from vsagents.report.choosing import tables_named
from vsagents.report.contents import compare_runs, contents
from vsagents.report.formats.text import FORMATS
from vsagents.report.replay.covers import Covers
from vsagents.report.replay.files import write_replay
from vsagents.report.run import Run, open_folders
from vsagents.report.sections.why import why_section
from vsagents.report.training import Training, training_of
from vsagents.tasks.compare import Comparison
from vsagents.tasks.results import RunResults
from vsagents.tasks.sections import Section
from vsagents.tasks.tables import Table
from vsagents.terminal import say, working
from vsagents.training.folder import CURVE
from vsenvs import names
from vsenvs.cache import write_whole

REPORT = "report.html"
"""The page that every run folder gets."""
_PAGES = (".html", ".htm")
_FIGURES = (".pdf", ".svg", ".png")


def write_report(
    runs: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    out: str | os.PathLike[str],
    *,
    draw: int | None = None,
    episode: str | None = None,
    seat: str | None = None,
    why: bool = False,
    table: str | None = None,
    figure: str | None = None,
) -> Path:
    """Write the report of one or more run folders, as `vsenvs report` does, and return its path.

    Args:
        runs: Run folders. Paired differences are taken from the first. The folder of a training adds its curves.
        out: A page (.html), which gets a folder `NAME_replay` beside it; the tables (.csv, .md or .tex); figures
            for print (.pdf, .svg or .png, with the extra `figures`); or one episode (.gif).
        draw: For a page: how many steps a game to draw, where the run stored no pictures. By default 100.
        episode: For a GIF or a strip of frames: "GAME/NUMBER", counted from 0.
        seat: For a GIF or a strip of frames: whose view to show. By default a spectator's.
        why: Value every move, for the replay and for tables of where the return was lost. It can take minutes.
        table: Write only this table, such as "leaderboard". A name that is not known raises an error that lists them.
        figure: Draw only this figure, such as "scores_decision".
    """
    paths = [runs] if isinstance(runs, str | os.PathLike) else runs
    with working("Writing the report"):
        opened, trainings = open_folders([Path(path) for path in paths], why)
        comparisons = compare_runs(opened)
        tables = None if table is None else chosen_tables(opened, comparisons, trainings, table)
        return write(opened, comparisons, Path(out), draw, episode, seat, tables, figure, trainings)


def chosen_tables(
    runs: Sequence[Run], comparisons: Mapping[int, Comparison], trainings: Sequence[Training], name: str
) -> list[Table]:
    return tables_named(name, runs, _sections(runs, comparisons, trainings))


def _sections(
    runs: Sequence[Run], comparisons: Mapping[int, Comparison], trainings: Sequence[Training]
) -> list[Section]:
    why = why_section(runs)
    return [*([why] if why.tables else []), *contents(runs, comparisons, trainings)]


def write(
    runs: Sequence[Run],
    comparisons: Mapping[int, Comparison],
    out: Path,
    draw: int | None = None,
    episode: str | None = None,
    seat: str | None = None,
    tables: Sequence[Table] | None = None,
    figure: str | None = None,
    trainings: Sequence[Training] = (),
) -> Path:
    """`tables` take the place of all the report's own."""
    out = out.expanduser()
    kind = out.suffix.lower()
    if out.is_dir():
        raise ValueError(f"{out} is a folder. Name a file, such as {out / REPORT}.")
    names.check(f"ending of {out.name}:", kind, [*_PAGES, *FORMATS, *_FIGURES, ".gif"])
    check_count("draw", draw, 0, 10**7)
    pictures, one_episode = kind in (".gif", *_FIGURES), episode is not None or seat is not None
    if one_episode and not pictures:
        raise ValueError(
            "--episode and --seat are for a GIF or a figure, as in --out episode.gif or --out episode.pdf."
        )
    if pictures and not runs:
        raise ValueError(f"A training has no scores or episodes to draw. Its curve is the {CURVE} in its folder.")
    if (one_episode or kind == ".gif") and len(runs) > 1:
        raise ValueError("A GIF or a strip of frames shows one episode, so give one run folder.")
    if kind not in _PAGES and draw is not None:
        raise ValueError(f"--draw is for a page, as in --out {REPORT}.")
    if tables is not None and pictures:
        raise ValueError(f"--table is for a page or for {', '.join(FORMATS)}. To choose a figure, use --figure.")
    if figure is not None and kind not in _FIGURES:
        raise ValueError(f"--figure is for {', '.join(_FIGURES)}, as in --out figure.pdf.")
    if kind == ".gif":
        from vsagents.report.replay.gif import as_gif, find_episode

        content = as_gif(find_episode(runs[0], episode), seat)
    elif kind in _FIGURES:
        names.need("matplotlib", "figures")
        from vsagents.report.figures.file import as_figures

        content = as_figures(runs, kind, figure, episode, seat)
    else:
        sections = _sections(runs, comparisons, trainings) if tables is None else [Section("Tables", tables=tables)]
        content = _text(runs, trainings, sections, out, draw).encode()
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, content)
    return out


def _text(
    runs: Sequence[Run], trainings: Sequence[Training], sections: Sequence[Section], out: Path, draw: int | None
) -> str:
    tables = [table for section in sections for table in (*section.tables, *section.details)]
    if as_text := FORMATS.get(out.suffix.lower()):
        return as_text(tables)
    from vsagents.report.formats.page import render_page

    out.parent.mkdir(parents=True, exist_ok=True)
    covers = Covers(card for section in sections for card in section.cards)
    replay = write_replay(runs, out, draw, covers, [link for table in tables for link in table.links.values()])
    return render_page(runs, [each.label for each in runs or trainings], sections, replay, covers)


def report_run(folder: RunFolder, results: Json) -> None:
    """Give a run that has just ended its page. The run is safe by now, and nothing that goes wrong here fails it."""
    page = folder.path / REPORT
    try:
        page.unlink(missing_ok=True)  # an earlier page must not pass for this one
        run = Run(folder, RunResults.of(results))
        # The user has just named this agent. A run that is rescored may be from elsewhere, and leads nowhere.
        spec = "" if run.results.rescored else run.results.settings.get(AGENT, {}).get("spec", "")
        write([run], {}, page, trainings=training_of(spec))
        if sys.exception():  # the run is ending in an error, and so will not get to say where its page is
            say(f"Report: {page}")
    except Exception as error:
        with contextlib.suppress(OSError):
            say(
                f"The run is saved, but its report could not be written ({type(error).__name__}: {error}). "
                f"To try again: vsenvs report {folder.path} --out {page}"
            )
