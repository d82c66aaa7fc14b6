"""A first use says why it is slow, but only to a terminal."""

import os
import subprocess
import sys

import pytest

pty = pytest.importorskip("pty")
PROGRAM = """import json, time, vsenvs.cache, vsenvs.waiting
vsenvs.waiting._EVERY = 0.01
print(vsenvs.cache.cached("table", lambda: time.sleep(0.2) or b"7", json.loads))"""


def test_a_terminal_is_told_once_and_a_pipe_never(tmp_path):
    def said(stderr, cache):
        variables = os.environ | {"VSENVS_CACHE": str(tmp_path / cache), "TERM": "xterm"}
        done = subprocess.run([sys.executable, "-c", PROGRAM], env=variables, stdout=subprocess.PIPE, stderr=stderr)
        assert done.stdout == b"7\n"
        return done.stderr

    def shown():
        ours, theirs = pty.openpty()
        said(theirs, "terminal")
        os.write(theirs, b".")
        try:
            return os.read(ours, 65536)
        finally:
            os.close(ours), os.close(theirs)

    assert said(subprocess.PIPE, "pipe") == b""
    first = shown()
    assert b"Solving a game" in first and b"\r" not in first and shown() == b"."
