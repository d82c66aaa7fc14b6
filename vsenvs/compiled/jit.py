"""The one way that rules are compiled."""

import functools
import hashlib
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np

from vsenvs.compiled import internals
from vsenvs.compiled.sources import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile a function on first use, keep the result on disk, and let it run without the GIL."""
    return cast(Function, _Rule(function))


def inlined(function: Function) -> Function:
    """As `compiled`, but merged into each caller. Only so can one that takes a rule as argument be cached."""
    return cast(Function, _Rule(function, inline="always"))


@functools.cache
def specialised(loop: Any, seats: int, **rules: Any) -> Any:
    """A plain function compiled for so many `SEATS`, with these compiled rules or numbers in the place of its globals.

    numba never finds a function in its cache that takes a rule as an argument or holds one in a closure.
    """
    named = [
        (role, (rule.__module__, rule.__qualname__, source_digest(rule)) if callable(rule) else rule)
        for role, rule in rules.items()
    ]
    digest = hashlib.sha256(f"{source_digest(loop)}{seats}{named}".encode()).hexdigest()[:16]
    names = loop.__globals__ | rules | {"SEATS": seats, "uncounted": internals.uncounted()}
    return _Rule(FunctionType(loop.__code__, names), digest)


class _Rule:
    """It imports and compiles nothing until it is called.

    Python and compiled callers each get a version of their own. Most rules have only compiled callers, and the code
    that would take Python's arguments is slower to compile than they are.
    """

    def __init__(self, function: Any, digest: str = "", **options: Any) -> None:
        functools.update_wrapper(self, function)
        self.py_func, self.targetoptions = function, options  # by these names numba inlines it
        self._digest = digest or source_digest(function)  # now, since the files may change before it is called
        self._versions: dict[bool, Any] = {}

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return (self._versions.get(False) or self.entry())(*arguments, **named)

    def __reduce__(self) -> str:
        return self.py_func.__qualname__

    @property
    def _numba_type_(self) -> Any:
        return self.entry(inner=True)._numba_type_

    def entry(self, inner: bool = False) -> Any:
        if inner not in self._versions:
            own = self.py_func
            twin = FunctionType(own.__code__, own.__globals__, None, own.__defaults__, own.__closure__)
            # numba notices a change in the function's own file alone, but names its cache after the function.
            twin.__qualname__ = f"{own.__qualname__}_{self._digest}{'_inner' * inner}"
            self._versions.setdefault(inner, internals.jit(twin, inner, **self.targetoptions))
        return self._versions[inner]


@functools.cache
def uncompiled(rule: Any) -> Any:
    """A rule that Python runs, for work that is done once and is far quicker than compiling it.

    Python's narrow numbers overflow where numba's widen, so use it only on inputs for which a test compares the two.
    """
    own = rule.py_func
    called = {name: own.__globals__.get(name) for name in own.__code__.co_names}
    plain = {name: uncompiled(each) for name, each in called.items() if isinstance(each, _Rule)}
    return FunctionType(own.__code__, own.__globals__ | plain)


def direct(rule: Any, *examples: Any) -> Callable[..., Any]:
    """A rule for arguments like these. It may never check their types: pass no others.

    numba spends longer on telling a record's type than a game does on a step. A record is passed as its `handle`.
    """
    return internals.entry_point(rule.entry(), examples) if internals.can_call_directly() else rule


def handle(states: np.ndarray) -> Any:
    """What stands for the first record of an array in a `direct` call."""
    return internals.memory_of(states) if internals.can_call_directly() else states[0]
