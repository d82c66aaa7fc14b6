"""The report as a newcomer reads it: like beside like, each mark in its place, and every column explained."""

import json
import shutil
from pathlib import Path

import pytest

import vsagents
from report_support import Scripted, journal, replay_units
from vsagents.report.contents import compare_runs, contents
from vsagents.report.formats.glossary import meaning_of
from vsagents.report.run import open_runs
from vsagents.report.sections.differences import contrast
from vsagents.report.sections.why import why_section
from vsagents.report.summary import summaries
from vsagents.tasks import TASKS
from vsagents.tasks.mementos.tables import MementosResults, mementos_section
from vsagents.tasks.results import RunResults
from vsagents.tasks.rows import headings, legend

QUIET = {"progress": False, "concurrency": 1}
LABELS = {"Game", "Run", "Task", "Part", "Setting", "Domain", "Kind", "Test", "Length", "Event", "Mistake", "Ending"}
"""Headings of columns that hold names."""
PLAIN = {"Sequences", "Dollars", "Step", "Fact", "Situation", "Partner"}


def sections_of(*folders):
    runs = open_runs(folders)
    return {section.title: section for section in contents(runs, compare_runs(runs))}


def tables_of(section):
    return {table.title: table for table in (*section.tables, *section.details)}


def unexplained(columns, notes):
    text = " ".join(notes)
    return {name for name in columns if not (meaning_of(name) or f"{name}:" in text)}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    root = tmp_path_factory.mktemp("small")
    vsagents.evaluate("random", "kuhn_poker", root / "kuhn", episodes=2, **QUIET)
    vsagents.evaluate("random", "coin_dilemma", root / "coins", episodes=1, **QUIET)
    vsagents.evaluate(Scripted(), "kuhn_poker", root / "talk", episodes=2, talk=20, observe="none", **QUIET)
    return root


@pytest.mark.parametrize("task", TASKS.values(), ids=list(TASKS))
def test_a_task_says_what_it_is_and_explains_its_columns(task):
    assert len(task.description.split()) > 8
    shown = [column for column in task.row_type.columns() if column.in_table]
    assert not unexplained(headings(shown), [legend(shown)])


def test_the_other_tables_explain_their_columns(runs, mementos_run):
    opened = open_runs([runs / "random"], why=True)
    sections = sections_of(runs / "model", mementos_run)
    checked = [
        why_section(opened),
        *(sections[name] for name in ("Decision", "Mementos", "Failures", "Tokens and cost")),
    ]
    for section in checked:
        for table in (table for table in (*section.tables, *section.details) if table.rows):
            known = LABELS | PLAIN | ({"Regret"} if "regret is" in section.about else set())
            assert unexplained(table.columns, table.notes) <= known, table.title


def test_means_over_different_games_share_no_row(small):
    sections = sections_of(small / "kuhn", small / "coins")
    family = tables_of(sections["Decision"])["Decision, by family"]
    overall = [row[0] for row in family.rows if row[0].startswith("overall")]
    assert overall == ["overall, 1 of 10 (set 1)", "overall, 1 of 10 (set 2)"]
    assert {"Set 1 is kuhn_poker.", "Set 2 is coin_dilemma."} <= set(family.notes)
    assert sections["Settings"].tables[0].rows == [["games of decision", "kuhn_poker", "coin_dilemma"]]
    assert not sections["Decision"].headlines


def test_runs_on_the_same_games_share_their_rows(small):
    sections = sections_of(small / "kuhn", small / "kuhn")
    family = tables_of(sections["Decision"])["Decision, by family"]
    assert {row[0] for row in family.rows} == {"competitive, 1 game", "overall, 1 of 10"}
    assert not sections["Settings"].tables[0].rows


def test_a_game_in_another_setting_has_its_own_row(small):
    section = sections_of(small / "kuhn", small / "talk")["Decision"]
    assert [row[0] for row in tables_of(section)["Decision, side by side"].rows] == [
        "kuhn_poker",
        "kuhn_poker (talk 20)",
    ]
    assert [score.remark.partition(",")[0] for score in section.cards[0].scores] == ["", "Not ranked: talk 20"]


@pytest.mark.parametrize(
    ("form", "first", "second"),
    [
        ("Weigh all that you see. " * 30 + "Then play {} to win. " + "Say no more. " * 30, "boldly", "safely"),
        ("A {0} start. " + "Say no more. " * 60 + "A {0} end.", "bold end", "safe end"),
        ("想" * 900 + "{}" + "想" * 900, "攻", "守"),
        ("word " * 19_000 + "{}", "one", "two"),
        ("Think.{}Then answer at once, and say nothing more than that, whatever happens.", "\n", " "),
    ],
    ids=["middle", "twice", "no spaces", "late", "spaces"],
)
def test_long_texts_show_the_words_that_differ(form, first, second):
    one, two = contrast(form.format(first), form.format(second))
    assert max(len(one), len(two)) < 250
    assert one.count(first.replace("\n", "\\n")) == form.count("{")
    assert second in two and one != two


def test_prompt_files_that_differ_in_mid_sentence(tmp_path):
    for word in ("boldly", "safely"):
        (prompt := tmp_path / f"{word}.txt").write_text(f"{'Look well. ' * 20}Play {word} now. {'Be brief. ' * 20}")
        vsagents.evaluate(Scripted(), "kuhn_poker", tmp_path / word, episodes=2, observe="none", prompt=prompt, **QUIET)
    (settings,) = sections_of(tmp_path / "boldly", tmp_path / "safely")["Settings"].tables
    assert any("Play boldly now" in row[1] and "Play safely now" in row[2] for row in settings.rows)


class Muddled(Scripted):
    """Its nth reply is nonsense if n is among `bad`."""

    def __init__(self, *bad):
        super().__init__()
        self.bad, self.calls = bad, 0

    def complete(self, request):
        self.calls += 1
        return vsagents.Reply("Hm.") if self.calls in self.bad else super().complete(request)


def test_each_call_of_a_trial_has_its_own_mark(tmp_path):
    vsagents.evaluate(Muddled(3, 4), "coin_dilemma", tmp_path, tasks="inertia", samples=1, observe="text", **QUIET)

    def invalid():
        (unit,) = replay_units(vsagents.write_report(tmp_path, tmp_path / "report.html"), "inertia")[1]
        return {panel["title"]: panel["invalid"] for panel in unit["moments"][0] if "invalid" in panel}

    assert list(invalid()) == ["control", "control again"]
    *lines, result = journal(tmp_path, "inertia/coin_dilemma", 0)
    del result["faults_by_asker"]  # as release 0.1.0 wrote it
    (tmp_path / "units/inertia/coin_dilemma/00000.jsonl").write_text(
        "".join(f"{json.dumps(each)}\n" for each in [*lines, result])
    )
    assert list(invalid()) == ["2 of the 4 replies, unnamed (wrong)"]


def test_a_random_stand_in_is_not_shown_as_the_answer(tmp_path):
    vsagents.evaluate(Muddled(1), "kuhn_poker", tmp_path, tasks="exact", samples=1, observe="none", retries=0, **QUIET)
    entries, units = replay_units(tmp_path / "report.html", "exact")
    answers = [unit["moments"][0][0]["answers"][0]["answer"] for unit in units]
    assert answers[0] is None and None not in answers[1:]
    assert "answer" not in entries[0]["outcome"] and "answer" in entries[1]["outcome"]


def test_two_crossplay_runs_have_different_titles_and_say_which_had_talk(runs, tmp_path):
    talking = shutil.copytree(runs / "crossplay", tmp_path / "talking")
    plan = json.loads((talking / "run.json").read_text())
    (talking / "run.json").write_text(json.dumps(plan | {"settings": plan["settings"] | {"talk": 30}}))
    opened = open_runs([runs / "crossplay", talking])
    for tables, each in ((contents(opened, {})[0].tables, 3), (list(summaries(opened, {})), 1)):
        assert len({table.title for table in tables}) == len(tables) == 2 * each
        assert ["up to 30 characters" in " ".join(table.notes) for table in tables] == [False] * each + [True] * each


def test_ratings_beside_partners_say_that_a_run_had_talk():
    results = vsagents.load_results(Path(__file__).parents[1] / "data/release_087a43b/finished/partners")
    talking = RunResults.of(results | {"settings": {"talk": 20}}).tasks["partners"]
    ((ratings, by_partner),) = (section.tables for section in TASKS["partners"].sections({0: talking}))
    assert ratings.title.startswith("Ratings") and by_partner.title.startswith("Beside each partner")
    assert all("up to 20 characters" in " ".join(table.notes) for table in (ratings, by_partner))


def test_mementos_findings_are_sentences_and_no_sequence_goes_missing_unsaid(mementos_run):
    results = vsagents.load_results(mementos_run)
    section = results["mementos"]
    (domain,) = section["domains"].values()
    domain["analyses"]["correlation"]["invented"] |= {"value": 0.61, "control": 0.0, "p": 0.001, "found": True}
    bands = [{"shortest": n, "longest": n, "sequences": 5, "f1": 0.5, "interval": None} for n in (4, 6)]
    for kind in domain["analyses"]["snowball"].values():
        kind["by_length"] = bands
    section["domains"] = {"large": domain | {"sequences": 15, "missing": 3}, "small": domain}
    by_length, analyses = mementos_section({0: ("agent", MementosResults.model_validate(section))}).tables
    assert "invented behaviours: the correlation is 0.61, where chance gives 0.00 (p = 0.001)." in analyses.notes[0]
    assert not unexplained(analyses.columns, analyses.notes) - LABELS - PLAIN
    assert "cover 10 of its 15 sequences. They leave out 3 with no description and 2 whose" in by_length.notes[1]
    assert by_length.notes[2].startswith("small (generated) is left out")
