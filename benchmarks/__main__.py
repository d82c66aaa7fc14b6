"""Print speed and memory against their targets, as a Markdown table."""

import argparse
import importlib
import sys

import vsenvs
from benchmarks import table
from benchmarks.venvs import Unavailable
from vsenvs import names
from vsenvs.registry import resolve

SECTIONS = {
    "waiting": "each command and public call in a new process, after an install and again, and its longest silence",
    "drawing": "one frame, against a plain copy of its array",
    "pictures": "a step with pictures, against upstream's with rendering",
    "vectors": "a step with vectors, against the bare engine",
    "overcooked": "a step of Overcooked, against overcooked_ai; generated kitchens against the default",
    "kitchens": "teams of Overcooked's baselines in awkward kitchens, against one chef alone",
    "batch": "a batch of 1,024 copies, against JaxMARL, pgx or the bare engine",
    "jax": "make_jax in a scan, against JaxMARL's own games",
    "features": "a batch with features, against the same with vectors",
    "partners": "a batch beside the heuristic or a network, against self-play",
    "training": "what `vsenvs train` reaches in how much time, and the same goal for IPPO on JaxMARL",
    "coplay": "self-play and fictitious co-play beside held-out partners, over five seeds",
    "workers": "two workers against one, by the clock",
    "clones": "a clone late in an episode, against an early one",
    "scaling": "speed and memory of a batch, from 1 to 65,536 copies",
    "pixels": "a batch at 84 x 84, against a plain copy of its frames",
    "oracles": "each oracle's slowest move",
    "questions": "making 400 questions a game and task",
    "people": "the regret of people in Hanabi, against their fireworks",
    "intervals": "the coverage and width of a score's interval, for real agents of mixed skill",
    "expected": "the spread and coverage of Kuhn poker's expected score, in simulated runs",
    "moves": "the moves task: its cost, its calibration, and rules that never see the game",
    "labels": "whether the labels of the moves task suit a strong player, rank weaker ones, and hold with other seeds",
    "leads": "how often a leaderboard of equal runs shows a lead, in simulated tables",
    "calls": "a run against a loopback server",
    "studies": "a study with 30 games in real time, and how fast a key is answered",
    "request_files": "writing requests and reading replies, in a quick run and one of the paper's size",
    "local_model": "eight calls of `hf:` at once, against one at a time",
    "scale": "a run of ten times the paper's size",
    "imports": "the engines that `import vsenvs` loads",
    "memory": "memory over 100,000 steps with pictures, shared among the games",
}


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog="sections:\n" + "\n".join(f"  {name:12}{about}" for name, about in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument("--games", default=",".join(vsenvs.GAMES), metavar="A,B", help="default: the ten")
    options = parser.parse_args(arguments)
    try:
        for section in options.sections:
            names.check("section", section, SECTIONS)
        games = [resolve(name).name for name in options.games.split(",")]
    except ValueError as error:
        parser.error(str(error))
    print(table.machine(), table.HEADER, sep="\n\n", flush=True)
    failed = False
    for section in options.sections or SECTIONS:
        try:
            for row in importlib.import_module(f"benchmarks.{section}").rows(games):
                print(row, flush=True)
        except (ImportError, Unavailable) as error:
            print(f"The section {section} could not finish. {error}", file=sys.stderr)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
