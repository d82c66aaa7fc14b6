"""Files that are computed on first use and kept in the user's cache folder."""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import platformdirs
from filelock import FileLock

from vsenvs.waiting import first_use

Content = TypeVar("Content")
_UNUSABLE = (OSError, ValueError, zlib.error)
SOLVED = "solved-games"
"""The folder of the large files, of which each new choice of options can add some."""
MOST_SOLVED_BYTES = 512 * 2**20


def cache_folder() -> Path:
    return Path(os.environ.get("VSENVS_CACHE") or platformdirs.user_cache_dir("vsenvs")).resolve()


def cached(name: str, compute: Callable[[], bytes], read: Callable[[bytes], Content]) -> Content:
    """`read` of what `compute` gives, computed once however many processes ask. `name` must change whenever that does.

    `read` must fail on a file that is cut or empty, as `json.loads` and `zlib.decompress` do. It is then rebuilt.
    With no folder to write in, it is computed every time. A name without a folder goes in `SOLVED`.
    """
    solved = "/" not in name
    path = cache_folder() / (SOLVED if solved else "") / name
    with contextlib.suppress(*_UNUSABLE):
        content = read(path.read_bytes())
        with contextlib.suppress(OSError):
            os.utime(path)
        return content
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(*_UNUSABLE):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(f"{path}.lock"))
            return read(path.read_bytes())
        with first_use("Solving a game") if solved else contextlib.nullcontext():
            data = compute()
        with contextlib.suppress(OSError):
            if solved:
                _make_room(path.parent, len(data))
            write_whole(path, data)
        return read(data)


def _make_room(folder: Path, size: int) -> None:
    """Drop the files that have gone unused for longest, until one of this size fits."""
    files = [(file.stat(), file) for file in folder.iterdir() if file.suffix not in (".lock", ".tmp")]
    for status, file in sorted(files, key=lambda each: -each[0].st_mtime_ns):
        size += status.st_size
        if size > MOST_SOLVED_BYTES:
            file.unlink(missing_ok=True)


def file_digest(path: Path) -> str:
    """A short digest of a file's content, by which a run notices that it has changed."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that a reader sees all of it or none, even after a crash."""
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
