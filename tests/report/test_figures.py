"""Figures for print."""

import re
import sys

import pytest
from PIL import Image

import vsagents
from report_support import HOSTILE
from vsagents.tasks import DECISION

NAME = r"$\frac{1$ 模型 " + HOSTILE


@pytest.fixture(scope="module")
def met(tmp_path_factory):
    root, small = tmp_path_factory.mktemp("met"), {"progress": False, "concurrency": 1}
    vsagents.evaluate("heuristic", "coin_dilemma,kuhn_poker", root / "run", name=NAME, tasks="partners", **small)
    vsagents.crossplay(["oracle", "random"], "tic_tac_toe", root / "pairs", episodes=2, **small)
    return root


@pytest.mark.heavy
@pytest.mark.filterwarnings("error::UserWarning")
def test_a_pdf_has_a_page_for_each_figure_and_no_font_that_publishers_refuse(met, tmp_path, capsys):
    import matplotlib

    with matplotlib.rc_context({"text.usetex": True, "pdf.fonttype": 3}):
        content = vsagents.write_report([met / "run", met / "pairs"], tmp_path / "a.pdf").read_bytes()
    names = "scores_partners, returns_coin_dilemma, crossplay_tic_tac_toe, ratings, ratings_in_cross_play, episode."
    assert names in capsys.readouterr().err and len(re.findall(rb"/Type /Page\b", content)) == 6
    assert b"/FontFile2" in content and b"/Type3" not in content


@pytest.mark.heavy
def test_one_figure_is_the_same_file_each_time_and_holds_no_markup_from_a_name(met, tmp_path):
    from xml.etree import ElementTree

    first, second = (
        vsagents.write_report(met / "run", tmp_path / name, figure="ratings") for name in ("a.svg", "b.svg")
    )
    assert first.read_bytes() == second.read_bytes()
    assert not {each.tag.rpartition("}")[2] for each in ElementTree.parse(first).iter()} & {"script", "img", "text"}
    with pytest.raises(ValueError, match="Did you mean 'ratings'"):
        vsagents.write_report(met / "run", first, figure="ratigns")


@pytest.mark.heavy
def test_the_chart_shows_the_scores_and_intervals_of_the_results(runs):
    from matplotlib.figure import Figure

    from vsagents.report.figures.dots import scores
    from vsagents.report.run import open_runs

    [run], figure = open_runs([runs / "oracle"]), Figure()
    scores([run], DECISION).draw(figure)
    section = vsagents.load_results(runs / "oracle")["decision"]
    for axes, row in zip(figure.axes, [*section["games"].values(), section["overall"]], strict=True):
        drawn = [list(line.get_xdata()) for line in axes.lines]
        assert [row["low"], row["high"]] in drawn and [row["score"]] in drawn


@pytest.mark.heavy
def test_a_strip_shows_the_chosen_episode(runs, tmp_path):
    first, second = (
        Image.open(vsagents.write_report(runs / "oracle", tmp_path / f"{number}.png", episode=f"coin_dilemma/{number}"))
        for number in (0, 1)
    )
    assert first.width == 1650 > 2 * first.height and first.tobytes() != second.tobytes()


@pytest.mark.parametrize(
    ("out", "options", "message"),
    [
        ("a.pdf", {"table": "leaderboard"}, "use --figure"),
        ("a.tex", {"figure": "ratings"}, "--figure is for .pdf"),
        ("a.png", {}, r"\[figures\]"),
    ],
)
def test_what_cannot_be_drawn_is_refused(runs, tmp_path, monkeypatch, out, options, message):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises((ValueError, ImportError), match=message):
        vsagents.write_report(runs / "oracle", tmp_path / out, **options)
    assert not list(tmp_path.iterdir())
