"""The one runner. A job is a list of units with stable ids; running it again does only what is left."""

import contextlib
import itertools
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias

from vsagents.log.folder import RunFolder
from vsagents.log.records import AWAITS, Json, Usage
from vsagents.models.base import RequestFailed, RequestRefused
from vsagents.policies.base import Execution
from vsagents.runner import executors, signals
from vsagents.runner.budget import Budget, SharedBudget
from vsagents.runner.context import Outcome, RunContext, Unit, run_unit
from vsagents.runner.job import Job, Limits, Part, check_ready
from vsagents.runner.manifest import merged_manifest, note_state
from vsagents.runner.metering import spent_before
from vsagents.runner.progress import progress_bar
from vsagents.runner.reply_files import ReplyFiles
from vsagents.runner.request_files import RequestFiles, awaited
from vsagents.runner.results import gather
from vsagents.terminal import console, say, working

HOSTED_CONCURRENCY = 8
_FAILURES_IN_A_ROW = 10

AfterRun: TypeAlias = Callable[[RunFolder, Json], None]
"""What follows once a run's results are saved, while its folder is still locked, such as writing its report."""

_Allowed: TypeAlias = tuple[Usage, int | None, float | None]
"""What is spent, and the most calls and dollars."""


def run_job(job: Job, out: str | Path | None, limits: Limits, then: AfterRun | None = None) -> Json:
    """Run what is left of a job, and return results.json, which is written however the run ends.

    If a budget or failed requests left units unfinished, `stopped` in the results says why. Other errors are raised.
    """
    check_ready(job, limits)
    out = new_folder() if out is None else out
    folder = RunFolder(Path(out).expanduser().absolute())
    replies = ReplyFiles(limits.files.replies, folder) if limits.files and limits.files.replies else None
    requests = RequestFiles(limits.files.requests, job.agents) if limits.files else None
    with folder.locked(), signals.as_interrupts():
        with working("Opening the run", limits.progress):
            manifest = merged_manifest(folder, job)
        folder.write(folder.manifest_file.name, manifest.to_json())
        for notice in manifest.starts[-1].notices:
            say(notice)
        try:
            try:
                if requests:
                    requests.discard_earlier()
                refused = replies.save(job.agents) if replies else {}
                spent = spent_before(folder, job.agents.values(), in_dollars=limits.max_cost is not None)
                spent += awaited(folder, {part.name: part.count for part in job.parts}, job.agents)
                allowed = spent, limits.max_calls, limits.max_cost
                with requests.writing(Budget(*allowed), refused) if requests else contextlib.nullcontext():
                    stopped = _run_units(job, folder, limits, allowed, requests)
                _find_the_rest(job, folder)
            finally:
                # Threads that an error left running may still be changing the agent.
                with contextlib.suppress(OSError, RuntimeError):
                    note_state(folder, job)
        except BaseException as error:
            error.add_note(f"All that was done is kept in {out}. The same command carries on from there.")
            with contextlib.suppress(OSError):
                conclude(job, folder, then)
            raise
        with working("Writing the results", limits.progress):
            results = conclude(job, folder, then)
    if requests:
        results, stopped = results | {"requests": requests.written}, requests.why_unfinished or stopped
    return results if results["complete"] else results | {"stopped": stopped}


def _find_the_rest(job: Job, folder: RunFolder) -> None:
    """What finished parts still await. The results are saved first, since that can take minutes."""
    waiting = [part for part in job.parts if AWAITS in folder.manifest.parts[part.name].about]
    if waiting:
        conclude(job, folder, None)
    for part in waiting:
        if all(folder.finished(part.name, index) for index in range(part.count)):
            manifest = folder.manifest
            about = part.completed(manifest.parts[part.name].about, folder)
            parts = manifest.parts | {part.name: manifest.parts[part.name].model_copy(update={"about": about})}
            folder.write(folder.manifest_file.name, manifest.model_copy(update={"parts": parts}).to_json())


def conclude(job: Job, folder: RunFolder, then: AfterRun | None) -> Json:
    results = gather(folder, job.summarise)
    folder.write("results.json", results)
    if then:
        then(folder, results)
    return results


def new_folder() -> str:
    """Where a run goes that was given no folder."""
    out = f"runs/{datetime.now():%Y%m%d-%H%M%S}-{os.urandom(2).hex()}"
    say(f"The run folder is {out}.")
    return out


def _run_units(job: Job, folder: RunFolder, limits: Limits, allowed: _Allowed, requests: RequestFiles | None) -> str:
    """Returns why the run is unfinished, should it be."""
    left = {
        part.name: {index for index in range(part.count) if not folder.finished(part.name, index)} for part in job.parts
    }
    total, failures, in_a_row = sum(part.count for part in job.parts), [], 0
    with contextlib.ExitStack() as stack:
        budget = _budget(folder, limits, allowed, stack)
        for agent in job.agents.values():
            stack.callback(agent.close)

        def units_left(part: Part) -> Iterator[tuple[str, int, Unit]]:
            # The range comes first, so that no unit is made beyond the last one needed.
            numbers = range(max(left[part.name], default=-1) + 1)
            units: Iterable[tuple[int, Unit]] = zip(numbers, _lazily(part), strict=False)
            for agent in job.agents.values():
                units = agent.in_order(units)
            yield from ((part.name, index, unit) for index, unit in units if index in left[part.name])

        def work() -> Iterator[tuple[str, int, Unit]]:
            series: list[Iterator[tuple[str, int, Unit]]] = [units_left(part) for part in job.parts]
            if job.execution is Execution.PROCESSES:
                # A part's first unit compiles its game, which two processes would otherwise both do.
                series = [*(itertools.islice(each, 1) for each in series), *series]
            return itertools.takewhile(lambda _: not budget.read().stopped, itertools.chain(*series))

        shown = limits.progress and job.execution is not Execution.MAIN_THREAD
        done = total - sum(map(len, left.values()))
        if done:
            say(f"Reused {done:,} of {total:,} units (episodes or questions) from earlier starts.")
        elif limits.progress and not (shown and console().is_terminal):
            say(f"Episodes or questions to do: {total:,}.")
        advance = stack.enter_context(progress_bar(job.label, total, done, budget, shown))
        shared = RunContext(folder, job.agents, budget, requests=requests)
        try:
            for part in job.parts:
                for index in part.at_once(folder, frozenset(left[part.name])):
                    left[part.name].remove(index)
                    advance()
            for failure in _execute(job, shared, limits, work(), stack):
                if failure is None:
                    advance()
                    in_a_row = 0
                elif isinstance(failure, RequestFailed):
                    failures.append(str(failure))
                    # A game whose prompts are all too long must not keep a run from the games after it.
                    if (in_a_row := in_a_row + (not isinstance(failure, RequestRefused))) >= _FAILURES_IN_A_ROW:
                        budget.stop(f"{in_a_row} units failed in a row. The last: {failure}")
        except BaseException as error:
            with contextlib.suppress(OSError):
                budget.stop(str(error), halt=True)
                paid = any(agent.url for agent in job.agents.values()) or job.execution is not Execution.THREADS
                if isinstance(error, KeyboardInterrupt) and budget.read().in_flight and paid:
                    say("Saving the replies in flight. Press Ctrl-C again to drop them.")
            for agent in job.agents.values():
                agent.abandon()
            raise
        if stopped := budget.read().stopped:
            return stopped
    if failures:
        return f"{len(failures)} failed. The last: {failures[-1]}"
    return "An earlier command planned more than this one asked for."


def _lazily(part: Part) -> Iterator[Unit]:
    yield from part.units()


def _budget(folder: RunFolder, limits: Limits, allowed: _Allowed, stack: contextlib.ExitStack) -> Budget:
    # Workers that outlived an earlier run of this folder stop when their budget's file is gone.
    for stale in folder.path.glob(".meter-*.json"):
        stale.unlink()
    if not limits.scheduler:
        return Budget(*allowed)
    budget = SharedBudget(folder.path / f".meter-{os.urandom(6).hex()}.json", *allowed)
    stack.callback(budget.path.unlink, missing_ok=True)
    return budget


def _execute(
    job: Job,
    shared: RunContext,
    limits: Limits,
    work: Iterator[tuple[str, int, Unit]],
    stack: contextlib.ExitStack,
) -> Iterator[Outcome]:
    def jobs(shared: RunContext) -> Iterator[tuple[Any, ...]]:
        return ((shared, *each) for each in work)

    if limits.scheduler:
        client = stack.enter_context(executors.dask_client(limits.scheduler))
        width = limits.concurrency or max(HOSTED_CONCURRENCY, sum(client.nthreads().values()))
        cluster = client.get_executor(pure=False)
        return executors.overlapped(cluster, width, _run_on_worker, jobs(shared))
    if job.execution is Execution.PROCESSES:
        results = executors.on_all_cores(run_unit, jobs(RunContext(shared.folder, job.agents)), limits.concurrency)
        return stack.enter_context(contextlib.closing(results))  # type: ignore[type-var]
    hosted = job.execution is Execution.THREADS
    concurrency = limits.concurrency or (HOSTED_CONCURRENCY if hosted else 1)
    # A served model always gets a thread, so that Ctrl-C does not drop a reply that is being paid for.
    if (concurrency == 1 and not hosted) or job.execution is Execution.MAIN_THREAD or shared.requests:
        return executors.in_turn(run_unit, jobs(shared))
    # With more units than slots, a slot is not idle while its unit draws a picture or writes a line.
    width = concurrency * 2 if job.calls_models else concurrency
    shared = replace(shared, slots=threading.Semaphore(concurrency))
    return executors.overlapped(stack.enter_context(ThreadPoolExecutor(width)), width, run_unit, jobs(shared))


def _run_on_worker(shared: RunContext, part: str, index: int, unit: Unit) -> Outcome:
    if not shared.folder.manifest_file.exists():
        raise RuntimeError(f"A worker cannot see {shared.folder.path}. Put the run on a disk that all workers share.")
    return run_unit(shared, part, index, unit)
