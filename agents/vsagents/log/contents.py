"""Digests of what lies on the disk: the files and folders that options name, and a user's source."""

import ast
import contextlib
import functools
import hashlib
import importlib.util
import inspect
import json
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from vsenvs.cache import cached, file_digest

MOST_FILES = 10_000
"""Of a folder that is read."""
_LARGE = 64 * 2**20
_OURS = ("vsenvs", "vsagents", "mementos_loader")
_MARKS = ({"run.json", "units"}, {"pyvenv.cfg"}, {".vsenvs-replay"})
"""A folder with one of these sets is a run, a virtual environment or a replay, and so nobody's input."""


def digest(*pieces: object) -> str:
    return hashlib.sha256(ascii(pieces).encode()).hexdigest()[:16]


def files_under(folder: Path) -> list[Path] | None:
    """In order, without hidden files and Python's caches. None if there are too many."""
    found: list[Path] = []
    for top, folders, files in os.walk(folder):
        if any(marks <= {*files, *folders} for marks in _MARKS):
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        found += [Path(top, name) for name in files if not name.startswith(".")]
        if len(found) > MOST_FILES:
            return None
    return sorted(filter(Path.is_file, found))


def files_digest(files: Iterable[Path], root: Path) -> str:
    """Of their content, and of their names within `root`."""
    return digest(*((file.relative_to(root).as_posix(), _content(file)) for file in files))


@functools.cache
def code_digest(*definitions: Any) -> str:
    """Of the modules that hold these functions or classes, for the key of what they compute."""
    return digest(*(file_digest(Path(inspect.getfile(each))) for each in definitions))


def _content(file: Path) -> str:
    """Weights take minutes to read, so a large file is read again only once the system has noted a change."""
    status = file.stat()
    if status.st_size < _LARGE:
        return file_digest(file)
    stamp = digest(str(file.resolve()), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return cached(f"digests/{stamp}.json", lambda: json.dumps(file_digest(file)).encode(), json.loads)


def path_digest(text: str) -> str | None:
    """Of the file or folder that a text names. None if it names none, an empty one, or one that the user is in."""
    try:
        path = Path(text).expanduser()
        if path.is_file():
            return _content(path) if path.stat().st_size else None
        files = files_under(path) if path.is_dir() and not Path.cwd().is_relative_to(path.resolve()) else None
        return files_digest(files, path) if files else None
    except (OSError, ValueError, RuntimeError):
        return None


def is_ours(module: str) -> bool:
    return module.partition(".")[0] in _OURS


def is_users(module: str) -> bool:
    """Whether a module that has been imported is neither ours, nor Python's, nor an installed library's."""
    return _is_users(module, Path(getattr(sys.modules.get(module), "__file__", None) or ""))


def _is_users(module: str, file: Path) -> bool:
    if is_ours(module) or module.partition(".")[0] in sys.stdlib_module_names:
        return False
    return not ({"site-packages", "dist-packages"} & {*file.parts} or file.is_relative_to(sysconfig.get_path("stdlib")))


def source_files(module: str) -> dict[str, Path]:
    """By module: the file of this one, and those of the user's modules that it imports, directly or not."""
    found: dict[str, Path] = {}
    waiting = [module]
    while waiting:
        file = _file_of(name := waiting.pop())
        if file and name not in found and (name == module or _is_users(name, file)):
            found[name] = file
            waiting += _imports(name, file) if file.suffix == ".py" else ()
    return found


def _file_of(module: str) -> Path | None:
    """Found without importing it, since a function may do that only later."""
    origin = getattr(sys.modules.get(module), "__file__", None)
    if origin is None:
        parts, spec = module.split("."), None
        with contextlib.suppress(ImportError, ValueError):
            spec = importlib.util.find_spec(parts[0])
        for part in parts[1:]:
            spec = spec and PathFinder.find_spec(part, list(spec.submodule_search_locations or ()))
        origin = spec and spec.origin
    return Path(origin) if origin and Path(origin).is_file() else None


def _imports(module: str, file: Path) -> Iterator[str]:
    """All that its import statements may mean as a module."""
    package = module.split(".")[: None if file.stem == "__init__" else -1]
    for node in _import_statements(file.read_bytes()):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        else:
            above = package[: len(package) + 1 - node.level] if node.level else []
            origin = ".".join(filter(None, [*above, node.module]))
            yield from (origin, *(f"{origin}.{alias.name}" for alias in node.names))


@functools.lru_cache(maxsize=256)
def _import_statements(source: bytes) -> tuple[ast.Import | ast.ImportFrom, ...]:
    try:
        return tuple(node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Import | ast.ImportFrom))
    except SyntaxError:
        return ()
