"""Which source a function can depend on: its module, and all that this imports from its package or from vsenvs."""

import functools
import hashlib
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# Parsing the files instead would add a tenth of a second to every start. A test holds this to what the parser finds.
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) )?import (\([^)]*\)|.*)", re.MULTILINE)
_NO_RULES = {"vsenvs.protocol", "vsenvs.waiting"}
"""Compiled code can take nothing from these."""


def source_digest(function: Callable[..., Any]) -> str:
    """A digest that changes with any rule or constant that a function can use, and with no other file."""
    return _digest(function.__module__)


@functools.cache
def _digest(module: str) -> str:
    return hashlib.sha256("".join(_source(name) for name in sorted(dependencies(module))).encode()).hexdigest()[:12]


def dependencies(module: str) -> set[str]:
    """A module that has been imported, and all that it imports, directly or not."""
    found, waiting = set(), {module}
    while waiting:
        found |= waiting
        waiting = {imported for name in waiting for imported in _imports(name)} - found - _NO_RULES
    return found


@functools.cache
def _imports(module: str) -> frozenset[str]:
    """A package's own `__init__.py` counts only where a name is taken from it."""
    packages = "vsenvs", module.partition(".")[0]
    own = (name for name in imported_names(_source(module)) if name.partition(".")[0] in packages)
    return frozenset(name if _file(name) else name.rpartition(".")[0] for name in own)


def imported_names(source: str) -> Iterator[str]:
    """The full name of each thing that is imported, also inside a function."""
    for origin, names in _IMPORT.findall(source):
        for name in re.findall(r"(?:^|[(,])\s*([\w.]+)", re.sub("#.*", "", names)):
            yield f"{origin}.{name}" if origin else name


@functools.cache
def _source(module: str) -> str:
    file = _file(module)
    return file.read_text(encoding="utf-8") if file else ""


@functools.cache
def _file(module: str) -> Path | None:
    """Found without importing the module."""
    package, *inner = module.split(".")
    top = sys.modules[package]
    if not inner:
        return Path(top.__file__) if top.__file__ else None
    # A file system that ignores letter case would take the class `Struct` for the module `struct`.
    paths = [Path(root, *inner) for root in getattr(top, "__path__", ()) if inner[-1].islower()]
    return next(
        (file for path in paths for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None
    )
