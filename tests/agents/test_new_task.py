"""A task is one class and one entry, and a measure is one field: results, comparison and report follow from them."""

import itertools
from dataclasses import dataclass
from typing import Annotated

import pytest

import vsagents
from report_support import replay_file, task_tables
from vsagents.log.records import MarkedResult
from vsagents.models.chat import conversation
from vsagents.stats.intervals import Estimate
from vsagents.tasks import TASKS
from vsagents.tasks.base import PartInfo
from vsagents.tasks.episodes.decision import Decision
from vsagents.tasks.episodes.decision_row import DecisionRow
from vsagents.tasks.questions.question import Choice
from vsagents.tasks.questions.question_task import QuestionTask
from vsagents.tasks.rows import Column, Row, Samples, score_column


class ParityResult(MarkedResult):
    chance: float


@dataclass(frozen=True)
class ParityQuestion(Choice):
    result_type = ParityResult

    def _messages(self):
        return conversation("Count.", self.ask(f"Is {self.episode} even or odd?"))


class ParityRow(Row):
    samples: Samples
    score: Annotated[Estimate, score_column()]
    chance: Annotated[float, Column("A coin", "what a coin scores.", averaged=True)]


class Parity(QuestionTask):
    name, title = "parity", "Even or odd"
    result_type, info_type, row_type = ParityResult, PartInfo, ParityRow

    def offered(self, game):
        return True

    def units(self, source):
        return (ParityQuestion(source, n, ("EVEN", "ODD"), (("EVEN", "ODD")[n % 2],)) for n in itertools.count())


@pytest.mark.parametrize("probe", [False, True])
def test_a_new_task_needs_no_other_change(probe, tmp_path, monkeypatch):
    monkeypatch.setattr(Parity, "probe", probe)
    monkeypatch.setitem(TASKS, Parity.name, Parity())
    runs = [tmp_path / agent for agent in ("random", "oracle")]
    for run in runs:
        results = vsagents.evaluate(run.name, "kuhn_poker", run, tasks="parity", samples=6, concurrency=1)
    section = results["probes"]["parity"] if probe else results["parity"]
    assert (section["games"]["kuhn_poker"]["score"], section["games"]["kuhn_poker"]["chance"]) == (100, 50)
    assert probe or section["overall"]["chance"] == 50
    assert next(vsagents.questions("kuhn_poker", "parity")).score("EVEN") == 1

    page = vsagents.write_report(runs, tmp_path / "page.html").read_text(encoding="utf-8")
    assert all(
        text in page for text in ("Even or odd: the answer key", "A coin", "Even or odd, paired: oracle less random")
    )
    shown = replay_file(tmp_path / "page_replay/1-0-0.js")
    assert ["chance", "50"] in shown["units"]["0"]["facts"] and any("Is 0 even" in text for text in shown["texts"])


class TimedRow(DecisionRow):
    longest: Annotated[float, Column("Longest", "the most steps.", averaged=True, chart="The longest episode.")] = 0


class Timed(Decision):
    row_type = TimedRow

    def summarise(self, results, info):
        return TimedRow(**super().summarise(results, info).to_json(), longest=max(each.steps for each in results))


def test_a_new_measure_of_episodes_needs_no_change_outside_its_task(tmp_path, monkeypatch):
    monkeypatch.setitem(TASKS, Timed.name, Timed())
    results = vsagents.evaluate("random", "kuhn_poker", tmp_path, episodes=24, concurrency=1)
    assert results["decision"]["games"]["kuhn_poker"]["longest"] == results["decision"]["overall"]["longest"] == 3
    (table,) = task_tables(results)
    assert table.text_rows[0][table.columns.index("Longest")] == "3.0" and "Longest: the most steps." in table.notes[0]
    assert "The longest episode." in (tmp_path / "report.html").read_text(encoding="utf-8")
