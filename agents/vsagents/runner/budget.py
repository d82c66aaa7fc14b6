"""What a run has spent, its budget, and the signal to stop. docs/runs.md states the bounds that it keeps.

With a token limit, each request has a ceiling on its cost, and is sent only if it and all those in flight would fit at
their ceilings. If a reply ever costs more than its ceiling, or there is no token limit, the dearest reply so far takes
its place. The first request of each start is sent alone.
"""

import contextlib
import json
import math
import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, Field

from vsagents.log.records import Json, Usage
from vsenvs.cache import write_whole

SURPRISE = 10
"""Without a token limit, a request in flight is taken to cost up to this many times the dearest reply so far."""
_GRACE = 30.0
"""Seconds past its timeout after which a request is taken to be lost with its worker."""


class Stopped(BaseException):
    """The run is stopping, so this unit stays unfinished. Not an `Exception`, lest a scaffold swallow it."""


class Costs(BaseModel):
    """What this start of the run has learnt about one agent's calls."""

    replies: int = 0
    dearest: float = 0.0
    ceilings_hold: bool = True
    """False once a reply has cost more than its ceiling, as when a server ignores the token limit."""


class Ticket(BaseModel):
    """A request in flight."""

    id: str
    agent: str
    cost: float
    """What it is taken to cost: its ceiling, or else as much as the dearest reply so far."""
    bounded: bool
    """Whether `cost` is a ceiling."""
    due: float
    """The time by which it has ended."""


class BudgetState(BaseModel):
    spent: Usage
    in_flight: dict[str, Ticket] = Field(default_factory=dict)
    costs: dict[str, Costs] = Field(default_factory=dict)
    stopped: str | None = None
    """Why no more calls are admitted."""
    halted: bool = False
    """Whether work that needs no call stops too."""


class Budget:
    """Admits requests while the budget lasts. The budget is for the whole run, however often it is resumed."""

    def __init__(self, spent: Usage, max_calls: int | None, max_cost: float | None) -> None:
        self._max_calls = math.inf if max_calls is None else max_calls
        self.max_cost = max_cost
        self._mean_before = spent.committed / max(1, spent.requests)
        self._kept = BudgetState(spent=spent)
        self._lock = threading.RLock()
        self._queue = threading.Lock()
        """Held by the one thread that watches for room, so that hundreds do not."""

    @contextlib.contextmanager
    def _state(self) -> Iterator[BudgetState]:
        with self._lock:
            yield self._kept

    def read(self) -> BudgetState:
        with self._state() as state:
            return state

    def stop(self, reason: str, halt: bool = False) -> None:
        with self._state() as state:
            state.stopped = state.stopped or reason or "The run has stopped."
            state.halted |= halt

    def sleep(self, seconds: float) -> None:
        """Wait, unless the run stops."""
        until = time.monotonic() + seconds
        while not self.read().stopped:
            if time.monotonic() >= until:
                return
            time.sleep(max(0.0, min(0.2, until - time.monotonic())))
        raise Stopped

    def admit(self, agent: str, ceiling: float | None, timeout: float) -> Ticket:
        """Wait until a request fits beside those in flight, or raise `Stopped`. Every ticket must be settled."""
        with self._queue:
            while (ticket := self._try_to_admit(agent, ceiling, timeout)) is None:
                time.sleep(0.01)
        return ticket

    def _try_to_admit(self, agent: str, ceiling: float | None, timeout: float) -> Ticket | None:
        with self._state() as state:
            ticket = self._ticket(state, agent, ceiling, timeout)
            over = self._over_budget(state, ticket)
            # The requests in flight may fail or come cheap, so the run stops only once they are in.
            if not state.in_flight:
                state.stopped = state.stopped or over
            if not state.stopped:
                if over or self._too_wide(state, ticket):
                    return None
                state.in_flight[ticket.id] = ticket
                return ticket
        raise Stopped

    def _ticket(self, state: BudgetState, agent: str, ceiling: float | None, timeout: float) -> Ticket:
        costs = state.costs.setdefault(agent, Costs())
        bounded = ceiling is not None and costs.ceilings_hold
        dearest = costs.dearest if costs.replies else self._mean_before
        cost = max(ceiling or 0.0, 0.0 if bounded else dearest)
        return Ticket(id=os.urandom(8).hex(), agent=agent, cost=cost, bounded=bounded, due=time.time() + timeout)

    def _over_budget(self, state: BudgetState, ticket: Ticket) -> str | None:
        if state.spent.requests + len(state.in_flight) >= self._max_calls:
            return f"The run has reached its limit of {self._max_calls} calls. Raise --max-calls to go on."
        if self.max_cost is None:
            return None
        held = sum(each.cost * (1 if each.bounded else SURPRISE) for each in state.in_flight.values())
        if self.max_cost and round(state.spent.committed + held + ticket.cost, 10) <= self.max_cost:
            return None
        bound = f" At its token limit, it would cost up to ${ticket.cost:.4f}." if ticket.bounded else ""
        return f"Another call could take the run past ${self.max_cost:g}.{bound} Raise --max-cost to go on."

    def _too_wide(self, state: BudgetState, ticket: Ticket) -> bool:
        """An agent's first request goes alone. Without a ceiling, it never has more in flight than it has replies."""
        replies = state.costs[ticket.agent].replies
        if self.max_cost is None or (ticket.bounded and replies):
            return False
        return sum(each.agent == ticket.agent for each in state.in_flight.values()) >= max(1, replies)

    def settle(self, ticket: Ticket, used: Usage) -> None:
        with self._state() as state:
            state.in_flight.pop(ticket.id, None)
            state.spent += used
            costs = state.costs.setdefault(ticket.agent, Costs())
            costs.replies += used.calls
            costs.dearest = max(costs.dearest, used.committed)
            costs.ceilings_hold &= not ticket.bounded or used.cost <= ticket.cost + 1e-9


class SharedBudget(Budget):
    """A budget for many machines, kept in a file on the disk that they share. Deleting the file stops them all."""

    def __init__(self, path: Path, spent: Usage, max_calls: int | None, max_cost: float | None) -> None:
        super().__init__(spent, max_calls, max_cost)
        self.path = path
        write_whole(path, json.dumps(self._kept.model_dump()).encode())

    def __getstate__(self) -> Json:
        return {name: value for name, value in vars(self).items() if name not in ("_lock", "_queue")}

    def __setstate__(self, saved: Json) -> None:
        vars(self).update(saved, _queue=threading.Lock())

    @contextlib.contextmanager
    def _state(self) -> Iterator[BudgetState]:
        with FileLock(self.path.with_name(".meter.lock")).acquire(poll_interval=0.005):
            try:
                before = json.loads(self.path.read_bytes())
            except FileNotFoundError:
                yield BudgetState(spent=Usage(), stopped="The run has ended.", halted=True)
                return
            state = BudgetState.model_validate(before)
            # A lost worker settles nothing, and the others would wait for it for ever.
            for lost in [each for each in state.in_flight.values() if each.due + _GRACE < time.time()]:
                state.spent += Usage(unanswered=1, presumed_cost=state.in_flight.pop(lost.id).cost)
            yield state
            if state.model_dump() != before:
                write_whole(self.path, json.dumps(state.model_dump()).encode())
