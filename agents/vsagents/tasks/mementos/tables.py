"""What a run of `vsenvs mementos` finds, and its tables."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import Field

from mementos_loader.analyses import LengthBand
from mementos_loader.result import DomainResult, ScoreRow, column_note, domain_label, percent, score_table
from mementos_loader.scores import Scores
from mementos_loader.shuffling import MIN_SEQUENCES, SHUFFLES, SIGNIFICANCE, Finding
from vsagents.log.records import Json, Record
from vsagents.stats.intervals import Estimate
from vsagents.tasks.mementos.summary import description_part
from vsagents.tasks.rows import INTERVAL
from vsagents.tasks.sections import Card, Score, Section
from vsagents.tasks.tables import Cell, Figure, Link, Table, count

KINDS = {"objects": "objects", "behaviors": "behaviours"}
_TITLE = "Mementos"
_ABOUT = (
    "The agent describes a sequence of pictures. The objects and behaviours that it names are matched with those of a "
    "reference description. The failure analyses test for patterns in its errors."
)
_F1 = "How well the words of the descriptions match those of the references, from 0 to 100."
_FIGURES = ("Recall", "Precision", "F1", INTERVAL, "Paper F1", "Blind")
_SCORES_LEGEND = (
    "Missing: sequences with no description, which score 0. Recall: the percentage of the reference's keywords that "
    "the description has. Precision: the percentage of the description's keywords that the reference has. F1: the two "
    "combined, as their harmonic mean. Paper F1: F1 as the Mementos authors' notebook counts it. Blind: the F1 of one "
    "fixed answer, given without looking."
)
_TESTS_LEGEND = (
    "Value: a correlation from -1 to 1, except that for a test of what usually goes together it is a share of the "
    "invented behaviours, and for one of what comes late it is their mean place, from 0 (first) to 1 (last). Shuffled: "
    f"the value that chance gives, as the mean of {SHUFFLES} shuffles of the data. p: how often a shuffle went as far "
    f"as the value. Found: whether p is at most {SIGNIFICANCE}. That shows an association, and not a cause."
)


class Progress(Record):
    finished: int
    planned: int


class UnfinishedMementos(Record):
    progress: dict[str, Progress]
    """By stage."""

    def summary(self, agent: str) -> Table:
        rows = [[stage, f"{each.finished:,} of {each.planned:,}"] for stage, each in self.progress.items()]
        note = "There is no score until all are done."
        return Table(f"Mementos, unfinished: {agent}", ["Stage", "Done"], rows, [note])


class _Overall(Record):
    sequences: int
    objects: Scores
    behaviors: Scores


class _Shown(Record):
    composite: bool
    side: int
    frames: int


class _Test(NamedTuple):
    domain: str
    name: str
    finding: Finding
    measure: str
    """What the finding's value is."""


class MementosResults(Record):
    title: str
    generated: bool
    notes: list[str]
    column: str | None = None
    overall: _Overall
    domains: dict[str, DomainResult]
    rows: list[Json]
    sequences: dict[str, Json] = Field(repr=False)
    shown: dict[str, _Shown | None]
    thinned: int
    cut_off: int
    refused: int

    def summary(self, agent: str) -> Table:
        """The scores alone, for a terminal."""
        rows = [[row.domain, KINDS[row.kind], *_figures(row)] for row in score_table(self.rows)]
        return Table(f"{agent}: {self.title}", ["Domain", "Kind", *_FIGURES], rows, words=2)

    def warnings(self) -> list[str]:
        found = column_note(self.column)
        if self.thinned:
            most = max(shown.frames for shown in self.shown.values() if shown)
            found.append(f"Sequences thinned evenly to {most} frames: {self.thinned:,}.")
        if self.cut_off:
            found.append(f"Descriptions cut off by the token limit, and scored as they are: {self.cut_off:,}.")
        if self.refused:
            found.append(f"Refusals, which count as missing: {self.refused:,}.")
        return [*found, *self.notes]

    def labelled(self) -> Iterator[tuple[str, DomainResult]]:
        for name, domain in self.domains.items():
            yield domain_label({"domain": name, "generated": domain.generated}), domain


def mementos_section(runs: dict[int, tuple[str, MementosResults | UnfinishedMementos]]) -> Section:
    """From each run's place in the report to its name and its results."""
    tables, details = [], []
    headlines: list[Score] = []
    cards: dict[str, list[Score]] = {}
    for place, (agent, results) in runs.items():
        if isinstance(results, UnfinishedMementos):
            tables.append(results.summary(agent))
            continue
        tables += [*_by_length(results, agent), _analyses(results, agent)]
        details.append(_scores(results, agent))
        who = f"{agent}: " * (len(runs) > 1)
        for name, (label, domain) in zip(results.domains, results.labelled(), strict=True):
            cards.setdefault(label, []).extend(_f1_scores(domain, who, Link(place, description_part(name))))
        if len(results.domains) > 1:
            headlines += _f1_scores(results.overall, who, remark=f"Over all {results.overall.sequences:,} sequences.")
    listed = [Card(label, scores) for label, scores in cards.items()]
    return Section(
        _TITLE, _ABOUT, tables, details=details, opening=_F1 * bool(cards), headlines=headlines, cards=listed
    )


def _f1_scores(found: _Overall | DomainResult, who: str, link: Link | None = None, remark: str = "") -> Iterator[Score]:
    for noun, scores in zip(KINDS.values(), (found.objects, found.behaviors), strict=True):
        f1 = Figure.of(_in_percent(scores.f1, scores.intervals["f1"]))
        yield Score(f"{who}F1 for {noun}", f1, link, bar=True, blind=percent(scores.blind), remark=remark)


def _in_percent(value: float, interval: tuple[float, float] | None) -> Estimate:
    low, high = map(percent, interval or (None, None))
    return Estimate.of(100 * value, low, high)


def _scores(results: MementosResults, agent: str) -> Table:
    rows: list[list[Cell]] = [
        [row.domain, KINDS[row.kind], count(row.sequences), count(row.missing), *_figures(row)]
        for row in score_table(results.rows)
    ]
    columns = ["Domain", "Kind", "Sequences", "Missing", *_FIGURES]
    notes = [_SCORES_LEGEND, *_ways_shown(results), *results.warnings()]
    return Table(f"{agent}: {results.title}", columns, rows, notes, words=2)


def _figures(row: ScoreRow) -> list[Cell]:
    f1 = [Figure(row.f1), Figure(low=row.low, high=row.high)]
    return [Figure(row.recall), Figure(row.precision), *f1, Figure(row.paper_f1), Figure(row.blind)]


def _ways_shown(results: MementosResults) -> list[str]:
    ways: dict[str, list[str]] = {}
    for domain, shown in results.shown.items():
        if shown:
            way = "as one composite" if shown.composite else "frame by frame"
            ways.setdefault(f"Shown {way}, at most {shown.side:,} pixels a side", []).append(domain)
    return [f"{way}: {', '.join(domains)}." for way, domains in ways.items()]


def _tests(results: MementosResults) -> Iterator[_Test]:
    for label, domain in results.labelled():
        analyses = domain.analyses
        measures = {id(each.accompanied): "the share that do" for each in analyses.cooccurrence.values()}
        place = "their mean place, from 0 (first) to 1 (last),"
        measures |= {id(each.position): place for each in analyses.snowball.values()}
        for name, finding in analyses.findings.items():
            yield _Test(label, name, finding, measures.get(id(finding), "the correlation"))


def _analyses(results: MementosResults, agent: str) -> Table:
    rows: list[list[Cell]] = []
    notes, tests = [], list(_tests(results))
    for domain, name, each, measure in tests:
        if each.value is not None:
            figures = count(each.sequences), Figure(each.value, 2), Figure(each.control, 2), Figure(each.p, 3)
            rows.append([domain, name, *figures, "yes" if each.found else "no"])
        if each.found:
            notes.append(
                f"In {domain}, {name}: {measure} is {each.value:z.2f}, where chance gives {each.control:z.2f} "
                f"(p = {each.p:.3f})."
            )
    notes += [_TESTS_LEGEND] * bool(rows)
    if untested := len(tests) - len(rows):
        notes.append(
            f"{untested} {'test was' if untested == 1 else 'tests were'} skipped: each needs at least {MIN_SEQUENCES} "
            "described sequences, and they must differ in what it measures."
        )
    columns = ["Domain", "Test", "Sequences", "Value", "Shuffled", "p", "Found"]
    return Table(f"Failure analyses: {agent}", columns, rows, notes, words=2)


def _by_length(results: MementosResults, agent: str) -> Iterator[Table]:
    rows: list[list[Cell]] = []
    notes = ["Object F1: the F1 for objects, in the sequences of that length. Behaviour F1: the same for behaviours."]
    for label, domain in results.labelled():
        objects, behaviors = (domain.analyses.snowball[kind] for kind in KINDS)
        if domain.sequences < MIN_SEQUENCES:
            notes.append(f"{label} is left out, as it has fewer than {MIN_SEQUENCES} sequences.")
        elif len(objects.by_length) < 2:
            notes.append(f"{label} is left out, as too few of its described sequences differ in length.")
        else:
            for bands in zip(objects.by_length, behaviors.by_length, strict=True):
                span = " to ".join(map(str, dict.fromkeys([bands[0].shortest, bands[0].longest])))
                rows.append([label, f"{span} {objects.length_unit}", count(bands[0].sequences), *_f1s(bands)])
            notes += _left_out(label, domain, sum(band.sequences for band in objects.by_length))
    if rows:
        columns = ["Domain", "Length", "Sequences", "Object F1", INTERVAL, "Behaviour F1", INTERVAL]
        yield Table(f"Scores by length: {agent}", columns, rows, notes, words=2)


def _f1s(bands: Sequence[LengthBand]) -> Iterator[Cell]:
    for band in bands:
        f1 = Figure.of(_in_percent(band.f1, band.interval))
        yield from (f1.alone, f1.interval)


def _left_out(label: str, domain: DomainResult, shown: int) -> list[str]:
    total, missing = domain.sequences, domain.missing
    causes = {"with no description": missing, "whose number of frames is not known": total - missing - shown}
    left = " and ".join(f"{number:,} {cause}" for cause, number in causes.items() if number)
    return [f"The rows of {label} cover {shown:,} of its {total:,} sequences. They leave out {left}."] if left else []
