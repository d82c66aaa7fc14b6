"""The page in a real Chromium, opened from disk. VSENVS_CHROMIUM names the program if it is not on the PATH."""

import base64
import io
import json
import re
import shutil

import numpy as np
import pytest
from PIL import Image

import vsagents
import vsenvs
from report_support import HOSTILE, Scripted, chromium, journal

pytestmark = pytest.mark.heavy
COINS = "decision/coin_dilemma"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def expect():
    from playwright.sync_api import expect

    return expect


@pytest.fixture(scope="module")
def report(runs, mementos_run, tmp_path_factory):
    """Of runs that are gone, and moved with its folder."""
    here, there = tmp_path_factory.mktemp("here"), tmp_path_factory.mktemp("there")
    model = shutil.copytree(runs / "model", here / "model")
    vsagents.write_report([model, runs / "oracle", runs / "crossplay", mementos_run], here / "out" / "all #1 é.html")
    shutil.rmtree(model)
    return (here / "out").rename(there / "out") / "all #1 é.html"


@pytest.fixture
def visit(browser):
    """Opens a page. It must log no error, ask for nothing but files, and run nothing that a run holds."""
    pages, errors, requests = [], [], []

    def visit(path, at="", width=1280, broken=False):
        page = browser.new_page(viewport={"width": width, "height": 900})
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type != "error" or broken or errors.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri() + (f"#replay={at}" if at else ""))
        pages.append(page)
        return page

    visit.requests = requests
    yield visit
    for page in pages:
        assert page.evaluate("window.hacked") is None
        page.close()
    assert not errors
    assert all(url.startswith(("file:", "data:")) for url in requests)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("width", [1440, 360])
def test_the_page_draws_its_charts_and_loads_episodes_only_when_asked(runs, report, visit, expect, width):
    page = visit(report, width=width)
    charts = page.evaluate("[...document.querySelectorAll('.chart canvas')].map(c => Chart.getChart(c).data.datasets)")
    assert len(charts) == page.locator(".chart").count() > 3 and all(each[0]["data"] for each in charts)
    expect(page.locator(".card").first).to_contain_text(HOSTILE[:90])
    assert fits(page)
    assert len(visit.requests) == 1
    page.click("#open")
    expect(page.locator(".panel")).to_have_count(2)
    assert sum(url.endswith(".js") for url in visit.requests) == 2
    page.click(".prompt summary")
    expect(page.locator(".prompt").first).to_contain_text("Choose your action")
    assert fits(page)


@pytest.mark.parametrize("inside", [True, False])
def test_a_step_shows_what_the_journal_holds(runs, report, visit, expect, inside):
    lines = journal(runs / "model", COINS, 1)
    page = visit(runs / "model" / "report.html" if inside else report, f"0,{COINS},1,0")
    expect(page.locator("#position")).to_have_text("Step 0 of 50")
    for key in ["ArrowRight"] * 4 + ["ArrowLeft"]:
        page.keyboard.press(key)
    expect(page.locator("#position")).to_have_text("Step 3 of 50")
    (step,) = (line for line in lines if line["type"] == "step" and line["step"] == 3)
    for place, (seat, action) in enumerate(step["actions"].items()):
        call = next(line for line in lines if line["type"] == "call" and (line["step"], line["seat"]) == (3, seat))
        panel = page.locator(".panel").nth(place)
        expect(panel.locator(".action b")).to_have_text(action)
        expect(panel.locator(".reward b")).to_have_text(f"{step['rewards'][place]:g}")
        for fold, key in ((".reply", "text"), (".reasoning", "reasoning")):
            shown = panel.locator(f"{fold} pre").first.evaluate("pre => pre.textContent.toWellFormed()")
            assert shown == call["reply"][key].replace("\ud800", "\ufffd")
        (file,) = (part["file"] for part in call["messages"][1]["content"] if part["type"] == "picture")
        source, width = panel.locator(".picture").evaluate("image => [image.src, image.naturalWidth]")
        assert source.endswith(file.rpartition("/")[2])
        assert width == vsenvs.make("coin_dilemma").observation_space(seat)["image"].shape[1]


def test_playing_pausing_and_turning(report, visit, expect):
    page = visit(report, f"0,{COINS},0,45")
    position = page.locator("#position")
    expect(position).to_have_text("Step 45 of 50")
    page.keyboard.press("Space")
    expect(position).to_have_text("End, after 50 steps", timeout=20_000)
    expect(page.locator("#play")).to_have_text("Play")
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Pause")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    for key, text in (("End", "End, after 50 steps"), ("Home", "Step 0 of 50"), ("n", "Step 0 of 50")):
        page.keyboard.press(key)
        expect(position).to_have_text(text)
    expect(page.locator("#unit")).to_have_value("1")
    page.locator("#slider").fill("7")
    page.select_option("#run", label="oracle")
    expect(page.locator(".panel h3").first).to_contain_text("oracle")
    page.reload()
    expect(position).to_have_text("Step 7 of 50")
    expect(page.locator("#unit")).to_have_value("1")


def test_jumping_visits_every_invalid_move_in_order(runs, report, visit, expect):
    marked = [
        (index, line["step"]) for index in (0, 1) for line in journal(runs / "model", COINS, index) if "invalid" in line
    ]
    assert {index for index, _ in marked} == {0, 1}
    page = visit(report, f"0,{COINS},0,{marked[0][1]}")
    expect(page.locator("#stage")).to_be_visible()
    for key, (index, step) in [*(("i", each) for each in marked[1:]), ("Shift+I", marked[-2])]:
        page.keyboard.press(key)
        expect(page.locator("#position")).to_have_text(f"Step {step} of 50")
        expect(page.locator("#unit")).to_have_value(str(index))
        expect(page.locator(".panel .invalid").first).to_contain_text("cut off")


def test_jumping_finds_a_flagged_mistake(runs, visit, expect):
    part = "decision/tic_tac_toe"
    found = [(index, line) for index in range(12) for line in journal(runs / "random", part, index)]
    marked = [(index, line) for index, line in found if line["type"] == "step" and "mistakes" in line]
    index, line = next(each for each in marked if (each[0], each[1]["step"]) > (0, 0))
    page = visit(runs / "random" / "report.html", f"0,{part},0,0")
    expect(page.locator("#invalid")).to_be_disabled()
    page.keyboard.press("m")
    expect(page.locator("#unit")).to_have_value(str(index))
    ((name, *_),) = line["mistakes"].values()
    expect(page.locator(".panel .mistakes")).to_contain_text(name.replace("_", " "))


def test_a_baselines_drawn_pictures_are_the_seats_own_to_the_pixel(runs, report, visit, expect):
    about, *steps, _ = journal(runs / "oracle", COINS, 1)
    env = vsenvs.make("coin_dilemma")
    env.reset(seed=about["seed"])
    for step in steps[:37]:
        observations = env.step(step["actions"])[0]
    page = visit(report, f"1,{COINS},1,37")
    expect(page.locator("canvas.picture")).to_have_count(2)
    for canvas, observation in zip(page.locator("canvas.picture").all(), observations.values(), strict=True):
        data = base64.b64decode(canvas.evaluate("canvas => canvas.toDataURL()").partition(",")[2])
        assert np.array_equal(Image.open(io.BytesIO(data)).convert("RGB"), observation["image"])


@pytest.mark.parametrize(("place", "name"), [(0, "model"), (1, "oracle")])
def test_a_perception_question_shows_picture_answer_and_truth(runs, report, visit, expect, place, name):
    result = journal(runs / name, "perception/coin_dilemma", 1)[-1]
    page = visit(report, f"{place},perception/coin_dilemma,0,0")
    expect(page.locator("#position")).to_have_text("Question 0")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#position")).to_have_text("Question 1")
    assert page.locator(".picture").evaluate("image => image.naturalWidth") > 100
    cells = page.locator(".answers td").all_text_contents()
    assert cells == [
        str(each)
        for key, truth in result["truth"].items()
        for each in (key.replace("_", " "), result["answer"][key], truth)
    ]


def test_every_part_of_every_run_opens(report, visit, expect):
    page, opened = visit(report, width=360), 0
    for run in range(4):
        page.select_option("#run", index=run)
        page.wait_for_url(f"**#replay={run},*")
        for part, listed in enumerate(json.loads(page.text_content("#replay-list"))["runs"][run]["parts"]):
            page.select_option("#part", index=part)
            name = listed["name"]
            page.wait_for_function("name => decodeURIComponent(location.hash).includes(name)", arg=name)
            expect(page.locator(".panel :is(img, canvas)").first).to_be_visible()
            assert fits(page)
            opened += 1
    assert opened >= 18


def test_the_page_alone_says_what_the_replay_needs(report, visit, expect, tmp_path):
    page = visit(shutil.copy(report, tmp_path / "alone.html"), broken=True)
    page.click("#open")
    expect(page.locator("#trouble")).to_contain_text("needs the folder all #1 é_replay")


def test_the_policy_stops_a_script_that_is_not_ours(report, visit):
    page = visit(report, broken=True)
    page.evaluate("document.head.append(Object.assign(document.createElement('script'), {text: 'window.hacked = 1'}))")
    assert page.evaluate("window.hacked") is None
    policy = page.get_attribute("meta[http-equiv]", "content")
    assert {word for word in policy.replace(";", " ").split() if not word.startswith("'sha256-")} == {
        *("default-src", "script-src", "style-src", "img-src", "base-uri", "form-action"),
        *("'none'", "'self'", "file:", "data:"),
    }


def test_the_next_blunder_is_shown_with_the_value_of_every_choice(runs, visit, expect, tmp_path):
    steps = vsagents.load_steps(runs / "random").to_pylist()
    blunders = [each for each in steps if each["game"] == "tic_tac_toe" and each["blunder"]]
    page = visit(vsagents.write_report(runs / "random", tmp_path / "why.html", why=True), "0,decision/tic_tac_toe,0,0")
    expect(page.locator(".panel")).to_have_count(2)
    blunders = [each for each in blunders if (each["episode"], each["step"]) != (0, 0)]
    jumps = (lambda: page.keyboard.press("b"), lambda: page.click("#blunders"), lambda: page.keyboard.press("Shift+B"))
    for jump, blunder in zip(jumps, (blunders[0], blunders[1], blunders[0]), strict=True):
        jump()
        expect(page).to_have_url(re.compile(f",{blunder['episode']},{blunder['step']}$"))
        expect(page.locator(".alert.blunders")).to_contain_text(f"{blunder['action']} is worth {blunder['regret']:g}")
        expect(page.locator(".values li")).to_have_count(len(blunder["values"]))
        expect(page.locator(".values .played")).to_contain_text(blunder["action"])
        expect(page.locator(".values .best")).to_contain_text(blunder["best"])


def test_no_figure_is_out_of_sight_on_a_phone(report, visit):
    page = visit(report, width=390)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    cut = "[...document.querySelectorAll('td, .score b')].filter(each => each.getBoundingClientRect().right > 378)"
    page.evaluate("new Promise(requestAnimationFrame)")
    assert page.evaluate(f"{cut}.map(each => each.textContent)") == []
    assert page.locator(".listed td[data-heading='Score']").count() > 5


def test_a_link_holds_its_step_through_the_menu(report, visit, expect):
    page = visit(report, f"0,{COINS},1,7")
    expect(page.locator("#position")).to_have_text("Step 7 of 50")
    for section in ("failures", "replay"):
        page.click(f"nav a[href='#{section}']")
        copied = visit(report, page.url.partition("#replay=")[2])
        expect(copied.locator("#position")).to_have_text("Step 7 of 50")
        for each in (page, copied):
            expect(each.locator(f"#{section} h2")).to_be_in_viewport()


def test_a_link_to_what_is_not_there_says_so(report, visit, expect):
    page = visit(report, f"0,{COINS},0,3")
    expect(page.locator("#position")).to_have_text("Step 3 of 50")
    links = {f"0,{COINS},1,51": "step 51", f"0,{COINS},2,0": "number 2", "0,chess,0,0": "chess", "9,%E0": "run 9"}
    for link, absent in links.items():
        page.evaluate("link => location.hash = `replay=${link}`", link)
        expect(page.locator("#trouble")).to_contain_text(absent)
        expect(page.locator("#trouble")).to_be_in_viewport()
        expect(page.locator("#stage")).to_be_hidden()
    page.click("#open")
    expect(page.locator("#position")).to_have_text("Step 0 of 50")


@pytest.mark.parametrize("width", [1280, 390])
def test_a_jump_brings_its_reason_into_sight(report, visit, expect, width):
    page = visit(report, f"0,{COINS},0,0", width)
    expect(page.locator("#stage")).to_be_visible()
    for _ in range(4):
        page.locator("footer").scroll_into_view_if_needed()
        before = page.url
        page.keyboard.press("i")
        expect(page).not_to_have_url(before)
        expect(page.locator(".panel .invalid").first).to_be_in_viewport(ratio=0.99)


class Talker(Scripted):
    def complete(self, request):
        return vsagents.Reply("Hm.\n" * 200 + json.dumps({"action": "BET", "say": "<b onclick=1>Fold</b> &amp; go"}))


@pytest.fixture(scope="module")
def talking(tmp_path_factory):
    out = tmp_path_factory.mktemp("talk")
    size = {"episodes": 2, "samples": 4, "progress": False}
    vsagents.evaluate(Talker(), "kuhn_poker", out, tasks="decision,moves", talk=50, **size)
    return out


def test_a_message_is_plain_text_and_end_scrolls_a_long_reply(talking, visit, expect):
    page = visit(talking / "report.html", "0,decision/kuhn_poker,0,0")
    expect(page.locator(".panel .said q")).to_have_text("<b onclick=1>Fold</b> &amp; go")
    expect(page.locator("#facts")).to_contain_text("up to 50 characters")
    reply = page.locator(".reply pre")
    reply.click()
    page.keyboard.press("End")
    expect(reply).not_to_have_js_property("scrollTop", 0)
    expect(page.locator("#position")).to_contain_text("Step 0")


def test_what_was_said_is_one_transcript_that_leads_to_its_steps(visit, expect, tmp_path):
    vsagents.crossplay(
        {"talker": Talker()}, "kuhn_poker", tmp_path, episodes=1, talk=50, observe="none", progress=False
    )
    page = visit(tmp_path / "report.html")
    page.click(".cover")
    expect(page.locator("#transcript a")).to_have_text(["Step 0, player_0", "Step 1, player_1"])
    expect(page.locator("#transcript q")).to_have_text(["<b onclick=1>Fold</b> &amp; go"] * 2)
    page.locator("#transcript a").last.click()
    expect(page.locator("#position")).to_have_text("Step 1 of 2")
    expect(page.locator("#transcript [aria-current=step]")).to_contain_text("player_1")


@pytest.mark.parametrize("width", [1280, 390])
def test_the_page_opens_on_the_games_and_each_is_a_click_from_its_replay(runs, visit, expect, width):
    page = visit(runs / "model" / "report.html", width=width)
    expect(page.locator(".cover img").first).to_be_in_viewport()
    assert fits(page)
    for game in ("coin_dilemma", "kuhn_poker", "kuhn_poker"):
        page.get_by_alt_text(f"Replay {game}").click()
        expect(page.locator("#part option:checked")).to_contain_text(f"Decision: {game}")
        expect(page.locator(".picture").first).to_be_in_viewport()


def test_on_a_phone_the_focus_and_the_view_follow_the_keyboard_into_the_replay(report, visit, expect):
    page = visit(report, width=390)
    page.focus("#open")
    page.keyboard.press("Enter")
    expect(page.locator("#replay")).to_be_focused()
    expect(page.locator(".picture").first).to_be_in_viewport(ratio=0.99)


def test_a_question_of_moves_shows_its_values(talking, visit, expect):
    result = journal(talking, "moves/kuhn_poker", 0)[-1]
    page = visit(talking / "report.html", "0,moves/kuhn_poker,0,0")
    expect(page.locator(".values .played")).to_contain_text("BET")
    shown = [float(text) for text in page.locator(".values li b").all_text_contents()]
    assert shown == pytest.approx(sorted(result["values"].values(), reverse=True), abs=0.001)
    assert "{" not in page.locator("#facts").text_content()


def test_a_description_shows_its_matched_and_invented_words(mementos_run, visit, expect):
    first = next(
        each for each in vsagents.load_results(mementos_run)["mementos"]["sequences"].values() if not each["index"]
    )
    page = visit(mementos_run / "report.html", "0,descriptions/games,0,0")
    expect(page.locator(".keywords")).to_have_count(2)
    matched, invented, missed = (
        page.locator(f".{name} span").all_text_contents() for name in ("matched", "invented", "missed")
    )
    assert matched and invented
    assert sorted(matched + invented) == sorted(first["objects"]["predicted"] + first["behaviors"]["predicted"])
    assert [invented, missed] == [first["objects"][name] + first["behaviors"][name] for name in ("invented", "missed")]


@pytest.mark.parametrize("width", [1280, 390])
def test_long_names_are_told_apart_in_a_chart(visit, tmp_path, width):
    names = [
        f"openai:{'a-long-name-' * 8}{middle}{'-and-more' * 8}-{end}" for middle in "xy" for end in ("cot", "direct")
    ]
    for place, name in enumerate(["first", *names]):
        vsagents.evaluate("random", "kuhn_poker", tmp_path / str(place), name=name, episodes=2, progress=False)
    page = visit(
        vsagents.write_report([tmp_path / str(place) for place in range(5)], tmp_path / "all.html"), width=width
    )
    labels = page.evaluate("Chart.getChart(document.querySelector('canvas')).legend.legendItems.map(each => each.text)")
    assert len(set(labels)) == 4
    assert all(label.endswith(name[-6:]) and len(label) < 75 for label, name in zip(labels, names, strict=True))
