"""The HTML page: one file with its style, its scripts and all figures in it."""

import base64
import functools
import hashlib
import re
from collections.abc import Sequence
from dataclasses import asdict
from importlib import resources
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup

import vsenvs
from vsagents.log.records import Json
from vsagents.report.formats.glossary import meaning_of, words_in
from vsagents.report.notices import notices_of_all
from vsagents.report.replay.covers import Covers
from vsagents.report.run import Run
from vsagents.runner.progress import describe_usage
from vsagents.tasks.sections import Score, Section
from vsagents.tasks.tables import Figure, Link, Table
from vsagents.terminal import printable

_SCRIPTS = ("vendor/chart.umd.min.js", "charts.js", "layout.js", "panels.js", "replay.js")
_DARKEST = 5
_REACH = -25, 125
"""The scores at the two ends of a bar's track."""


def _asset(name: str) -> str:
    return (resources.files("vsagents.report") / "assets" / name).read_text("utf-8")


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _shades(table: Table) -> dict[tuple[int, int], int]:
    """By row and column."""
    cells = {
        (row, column): cell.value
        for row, cells in enumerate(table.rows if table.shaded else ())
        for column, cell in enumerate(cells)
        if isinstance(cell, Figure) and cell.value is not None
    }
    least, most = min(cells.values(), default=0), max(cells.values(), default=0)
    return {place: round(_DARKEST * (value - least) / (most - least or 1)) for place, value in cells.items()}


def _explanations(note: str, table: Table) -> list[tuple[str, str]]:
    """A legend split where it turns to the next column, as (heading, text). Other text has no heading."""
    headings = "|".join(map(re.escape, table.columns))
    opening, *rest = re.split(rf"(?:^|(?<=\. ))({headings}):(?= )", note)
    return [("", opening)] * bool(opening) + list(zip(rest[::2], rest[1::2], strict=True))


def _bar(score: Score) -> dict[str, float | None]:
    """Where each thing lies along its track, in percent."""
    figure, (least, most) = score.figure, _REACH
    values = {
        "value": figure.value,
        "low": figure.low,
        "high": figure.high,
        "blind": score.blind,
        "zero": 0,
        "top": 100,
    }
    return {
        name: None if value is None else round(100 * (min(max(value, least), most) - least) / (most - least), 1)
        for name, value in values.items()
    }


def _plain(value: Any) -> Any:
    return value if isinstance(value, Markup) else printable(value)


@functools.cache
def _template() -> jinja2.Template:
    style, scripts = _asset("page.css"), [_asset(name) for name in _SCRIPTS]
    # Only our own code runs, and only files beside the page load: nothing may be fetched, framed or submitted.
    policy = (
        f"default-src 'none'; script-src {' '.join(map(_allowed, scripts))} 'self' file:; "
        f"style-src {_allowed(style)}; img-src 'self' file: data:; base-uri 'none'; form-action 'none'"
    )
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, finalize=_plain, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "anchor": lambda title: re.sub(r"\W+", "-", title.lower()),
        "record": asdict,
        "bar": _bar,
        "shades": _shades,
        "explanations": _explanations,
        "meaning": meaning_of,
    }
    own = {"policy": Markup(policy), "style": Markup(style), "scripts": [Markup(script) for script in scripts]}
    return environment.from_string(_asset("page.html.j2"), own | {"version": vsenvs.__version__})


def render_page(
    runs: Sequence[Run], labels: Sequence[str], sections: Sequence[Section], replay: Json, covers: Covers
) -> str:
    recorded = {(place, part["name"]) for place, run in enumerate(replay["runs"]) for part in run["parts"]}

    def address(link: Link | None) -> str | None:
        """None for what the replay does not have."""
        if link is None or (link.run, link.part) not in recorded:
            return None
        within = "" if link.index is None else f",{link.index},{link.step}"
        return f"#replay={link.run},{quote(link.part, safe='', errors='replace')}{within}"

    return _template().render(
        labels=labels,
        alerts=notices_of_all([run.results for run in runs]),
        usage=describe_usage(runs[0].results.usage) if len(runs) == 1 else "",
        glossary=words_in(sections),
        sections=sections,
        replay=replay,
        address=address,
        scores=[score for section in sections for card in section.cards for score in card.scores],
        cover_of=covers.of,
    )
