"""A run against a loopback server: how close it comes to the ideal call rate, and what a call costs us."""

import contextlib
import json
import multiprocessing
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import vsagents
from benchmarks.table import Row, duration
from vsenvs.registry import resolve

LATENCY = 0.4
AT_ONCE = 16
CPU_A_CALL = 0.015


class _Handler(BaseHTTPRequestHandler):
    """Answers with the first legal action, after as many seconds as the model's name says."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        due = time.monotonic()
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        action = re.search(r"actions are: (\w+)", request["messages"][-1]["content"][-1]["text"])
        message = {"content": json.dumps({"action": action and action[1]})}
        usage = {"prompt_tokens": 1000, "completion_tokens": 10}
        body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}).encode()
        time.sleep(max(0.0, due + float(request["model"]) - time.monotonic()))
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextlib.contextmanager
def serving() -> Iterator[str]:
    """In a process of its own, so that its CPU time is not counted as ours."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        process = multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True)
        process.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            process.kill()


def _run(url: str, latency: float, game: str, episodes: int) -> tuple[int, float, float]:
    """Calls, seconds and CPU seconds of a whole run, from its planning to its report."""
    with tempfile.TemporaryDirectory() as out:
        began, cpu = time.monotonic(), time.process_time()
        spec = f"openai:{latency},base_url={url},frames=1"
        results = vsagents.evaluate(spec, [game], out, episodes=episodes, concurrency=AT_ONCE, progress=False)
        return results["usage"]["calls"], time.monotonic() - began, time.process_time() - cpu


def rows(games: Sequence[str]) -> Iterator[Row]:
    # Where all seats are the model's and move at once, no opponent's thinking is counted as ours.
    chosen = [name for name in games if not (game := resolve(name).create()).engines and game.protocol.seats is None]
    with serving() as url:
        for game in chosen[:2]:
            _run(url, 0, game, 1)  # imports, compiles and fills caches
            calls, seconds, cpu = _run(url, LATENCY, game, 10)
            share = calls / seconds / (AT_ONCE / LATENCY)
            work, ideal = f"{game}: {AT_ONCE} calls at once, {duration(LATENCY)} each", f"ideal: {AT_ONCE / LATENCY:g}"
            yield Row(work, f"{calls / seconds:.1f} a second", ideal, f"{share:.0%}", "≥ 90%", share >= 0.9)
            target, each = f"≤ {duration(CPU_A_CALL)}", cpu / calls
            yield Row(
                f"{game}: our CPU time a call, with one picture", duration(each), "", "", target, each <= CPU_A_CALL
            )
