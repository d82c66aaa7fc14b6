"""What the tests of the report share."""

import contextlib
import json
import os
import re
import shutil

import vsagents
from vsagents.report.sections.task_table import task_table
from vsagents.report.summary import summary
from vsagents.tasks import TASKS
from vsagents.tasks.results import RunResults

HOSTILE = (
    "</script></pre><script>window.hacked=1</script><img src=x onerror='window.hacked=1'>"
    "<!-- {{ 7*7 }} \"'&amp; \u2028 \u202e \ud800"
)


class Scripted(vsagents.Model):
    """Picks among the choices by the request's seed. With `flaw`, one move in that many gets no legal answer."""

    def __init__(self, words="Let me see.", flaw=0):
        self.words, self.flaw = words, flaw

    def complete(self, request):
        content = request.messages[-1]["content"]
        asked = content if isinstance(content, str) else content[-1]["text"]
        choices = re.findall(r"(?:legal actions|choices) are: (.*)\.\n", asked)
        again = any(message["role"] == "assistant" for message in request.messages)
        if choices and self.flaw and (again or request.seed % self.flaw == 0):
            return vsagents.Reply(self.words, self.words, "length", 900, 300, model=self.words)
        if choices:
            names = choices[-1].split(", ")
            answer = dict.fromkeys(["answer", "action"], names[request.seed // 7 % len(names)])
        else:
            keys = re.findall(r'^- "(\w+)".*?(\[x, y\]|number|"\w+")', asked, re.MULTILINE)
            answer = {key: {"[x, y]": [1, 2], "number": 1}.get(form, form.strip('"')) for key, form in keys}
        return vsagents.Reply(f"{self.words}\n{json.dumps(answer)}", self.words, "stop", 900, 60, model=self.words)


def replay_file(path):
    """What a script of the replay's folder holds."""
    return json.loads(path.read_text().partition(", ")[2].removesuffix(");\n"))


def _replay_list(page):
    return json.loads(re.search(r'id="replay-list"[^>]*>(.*)</script>', page.read_text())[1])


def replay_parts(page):
    """Those that the menu lists for the page's first run."""
    return _replay_list(page)["runs"][0]["parts"]


def replay_units(page, part):
    """The entries and the units of one of them."""
    folder = page.parent / _replay_list(page)["folder"]
    (name,) = (each["file"] for each in replay_parts(page) if each["name"].startswith(part))
    entries = replay_file(folder / f"{name}.js")
    return entries, [replay_file(folder / f"{each['file']}.js")["units"][str(each["index"])] for each in entries]


def journal(run, part, index):
    return [json.loads(line) for line in (run / "units" / part / f"{index:05}.jsonl").read_text().splitlines()]


@contextlib.contextmanager
def chromium():
    """The installed Chromium, with nothing of its own going to the network."""
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("VSENVS_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, filter(None, names))), None)
    if program is None:
        raise RuntimeError("Install Chromium, or name it in VSENVS_CHROMIUM.")
    quiet = ("gpu", "quic", "background-networking", "component-update", "sync")
    flags = ["--no-first-run", *(f"--disable-{each}" for each in quiet)]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=flags) as browser:
        yield browser


def printed_table(results):
    """The one that a command prints for these results."""
    return summary(RunResults.of(results))


def task_tables(results):
    """The report's table of each task, with all its columns and notes."""
    return [task_table(TASKS[name], each) for name, each in RunResults.of(results).tasks.items()]
