"""Reading run folders as docs/formats.md describes them, with none of the code that writes them."""

import json

import pytest


def manifest(run):
    return json.loads((run / "run.json").read_text())


def records(path, *kinds):
    """The lines of a journal: all, or those of some types."""
    lines = map(json.loads, path.read_text().splitlines())
    return [line for line in lines if not kinds or line["type"] in kinds]


def journals(run, *kinds):
    return {path.relative_to(run).as_posix(): records(path, *kinds) for path in sorted(run.glob("units/**/*.jsonl"))}


def holds(stored, rebuilt):
    """Whether all that was stored is still there. Later releases may add keys."""
    if isinstance(stored, dict):
        return all(key in rebuilt and holds(value, rebuilt[key]) for key, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(rebuilt) and all(map(holds, stored, rebuilt))
    return rebuilt == (pytest.approx(stored, abs=2e-3) if isinstance(stored, float) else stored)
