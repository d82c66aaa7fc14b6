"""All that leans on numba's internals. It changes nothing for other code in the process.

Each shortcut is tried once, on a small function. Where it does not do what it should, the public way is taken, which
is slower. Setting `VSENVS_PLAIN_NUMBA=1` takes the public way throughout. numba is imported on first use.
"""

import contextlib
import functools
import gc
import hashlib
import os
import pickle
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from vsenvs.cache import write_whole
from vsenvs.waiting import first_use

OPTIONS = {"nogil": True, "error_model": "numpy"}
_PROBED = np.dtype([("first", "i1"), ("second", "i8")], align=True)


def _self_check(probe: Callable[[], bool]) -> Callable[[], bool]:
    @functools.cache
    def passes() -> bool:
        with contextlib.suppress(Exception):
            return not os.environ.get("VSENVS_PLAIN_NUMBA") and bool(probe())
        return False

    return passes


def jit(function: Any, inner: bool = False, **options: Any) -> Any:
    """numba's `njit`, with its cache on disk wherever that is safe. Python must not call one that is `inner`."""
    import numba

    if can_name_by_types():
        with contextlib.suppress(RuntimeError):  # no folder can be written to
            return _tuned(function, cache=True, no_cpython_wrapper=inner, **options)
    return numba.njit(function, **OPTIONS, **options)


def _tuned(function: Any, **options: Any) -> Any:
    import numba

    dispatcher = numba.njit(function, pipeline_class=_naming_compiler(), no_cfunc_wrapper=True, **OPTIONS, **options)
    # numba would compile a function afresh for each constant that a rule passes it, which doubles the first wait.
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: resolve(tuple(map(numba.types.unliteral, args)), kws)
    if options.get("cache"):
        cache = dispatcher._cache
        cache._cache_file, cache.save_overload = (
            _Files(cache._cache_file),
            functools.partial(_save, cache.save_overload),
        )
    return dispatcher


class _Files:
    """Stands in for numba's index of a function's machine code, with a file that is named after each signature.

    The index numbers its files without a lock, so two processes may give one number to two games. It also fails for
    good on a file that is cut.
    """

    def __init__(self, index: Any) -> None:
        self._stem, self._stamp = index._index_path.removesuffix(".nbi"), index._source_stamp

    def _path(self, key: tuple[Any, ...]) -> Path:
        import numba

        types, *machine = key
        rest = hashlib.sha256(repr((machine, numba.__version__)).encode()).hexdigest()[:8]
        return Path(f"{self._stem}.{_digest(types)}{rest}.nbc")

    def load(self, key: tuple[Any, ...]) -> Any:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            stamp, code = pickle.loads(self._path(key).read_bytes())
            return code if stamp == self._stamp else None
        return None

    def save(self, key: tuple[Any, ...], code: Any) -> None:
        from numba.core.serialize import dumps

        write_whole(self._path(key), dumps((self._stamp, code)))


def _save(save: Callable[..., None], *arguments: Any) -> None:
    with contextlib.suppress(OSError):  # such as a full disk
        save(*arguments)


def _digest(types: Any) -> str:
    # A type's name spells out each field of a record, with its type and offset.
    return hashlib.sha256(str([each.name for each in types]).encode()).hexdigest()[:12]


def _with_room(call: Callable[[Any], Any], argument: Any) -> Any:
    """CPython maps a page for its frames whenever the last is full, and unmaps it on return.

    Deep in the compiler that happens 30,000 times for one game. This frame is so large that it gets a page with room
    for all below it.
    """
    return call(argument)


_with_room.__code__ = _with_room.__code__.replace(co_stacksize=2**15)


@functools.cache
def _naming_compiler() -> type:
    """numba names machine code after the order in which a process met its types.

    A rule that two games share, cached by two processes, can so have one name for two layouts. A third process that
    loads both then silently runs one game's code on the other's state. This compiler puts the layouts in the name.
    """
    from numba.core.compiler import Compiler

    class NamingCompiler(Compiler):
        def compile_extra(self, function: Any) -> Any:
            name, collecting = function.__qualname__, gc.isenabled()
            gc.disable()  # it would take a tenth of the time, and find next to nothing
            function.__qualname__ = f"{name}_{_digest(self.state.args)}"
            try:
                with first_use("Compiling a game"):
                    return _with_room(super().compile_extra, function)
            finally:
                function.__qualname__ = name
                if collecting:
                    gc.enable()

    return NamingCompiler


def _add(record: Any, amount: int) -> int:
    record.second += amount
    return record.second


@functools.cache
def _adding() -> Any:
    return _tuned(_add, cache=True)


@_self_check
def can_name_by_types() -> bool:
    import numba

    record = np.zeros(1, _PROBED)[0]
    total, (types, result) = _adding()(record, 3), next(iter(_adding().overloads.items()))
    template = _adding().get_call_template((types[0], numba.types.literal(7)), {})
    return total == 3 and _digest(types) in result.fndesc.mangled_name and template[2] == types


def entry_point(function: Any, examples: tuple[Any, ...]) -> Callable[..., Any]:
    import numba

    return function.compile(tuple(map(numba.typeof, examples)))


def memory_of(states: np.ndarray) -> Any:
    return SimpleNamespace(data=states.view(np.uint8).data)


@_self_check
def can_call_directly() -> bool:
    states = np.zeros(1, _PROBED)
    return entry_point(_adding(), (states[0], 5))(memory_of(states), 5) == states["second"][0] == 5


def _as_it_is(array: np.ndarray) -> np.ndarray:
    return array


@_self_check
def can_stop_counting() -> bool:
    from vsenvs.compiled.windows import mark_row

    array = np.zeros((2, 3))
    jit(mark_row)(array)
    return array.tolist() == [[0, 0, 0], [0, 0, 1]]


def uncounted() -> Callable[[np.ndarray], np.ndarray]:
    """For compiled code: gives a window on an array, to which numba counts no references.

    Counting those of each row that a loop hands to a rule halves its speed.
    """
    if not can_stop_counting():
        return jit(_as_it_is)
    from vsenvs.compiled.windows import without_count

    return without_count
