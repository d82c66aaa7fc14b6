"""The run folder, format 1. docs/formats.md describes it."""

import base64
import contextlib
import hashlib
import json
import mimetypes
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from vsagents.log.journal import AnyResult, EpisodeTranscript, Transcript, checked, read_result, read_transcript
from vsagents.log.migrations import migrated
from vsagents.log.records import FORMAT, EpisodeHeader, EpisodeResult, Header, Json, Manifest, Result, Usage
from vsagents.models.base import Message
from vsagents.models.chat import ContentPart, encoded_image_part, split_data_url
from vsenvs.cache import write_whole

_PICTURE = re.compile(r"pictures/[0-9a-f]{2}/[0-9a-f]{24}(\.(png|jpg|jpeg|gif|webp))?")


def task_of(part: str) -> str:
    """A part is named "TASK/GAME", and may go on after that."""
    return part.split("/")[0]


def game_of(part: str) -> str:
    return part.split("/")[1]


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def open(cls, path: str | Path) -> "RunFolder":
        """A folder that already holds a run."""
        folder = cls(Path(path))
        if folder.read_manifest() is None:
            raise ValueError(f"{path} is not a run folder: it has no run.json.")
        return folder

    def check_contained(self) -> None:
        """Refuse a folder, which may come from elsewhere, that leads out of itself. `picture` checks each picture."""
        root, units = self.path.resolve(), self.path / "units"
        below = (Path(top, name) for top, folders, files in os.walk(units) for name in (*folders, *files))
        for path in (self.manifest_file, *self.path.glob("*.jsonl"), units, *below):
            if path.is_symlink() and not path.resolve().is_relative_to(root):
                raise ValueError(f"{path} is a link that leads out of its run folder. Put the file itself there.")
        manifest = self.read_manifest()
        for part in manifest.parts if manifest else ():
            if not (units / part).resolve().is_relative_to(root / "units"):
                raise ValueError(f"{self.manifest_file} names a part outside its folder: {part!r}.")

    @property
    def manifest_file(self) -> Path:
        return self.path / "run.json"

    def read_manifest(self) -> Manifest | None:
        """The settings, the plan and their provenance; None before the first run."""
        try:
            content = json.loads(self.manifest_file.read_bytes())
            newer = content["format"] > FORMAT
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"{self.manifest_file} is damaged, or is not from vsenvs.") from None
        if newer:
            raise ValueError(f"{self.path} has format {content['format']}, from a newer vsenvs. Upgrade to open it.")
        return checked(Manifest, migrated(content), self.manifest_file)

    @property
    def manifest(self) -> Manifest:
        """Read anew each time, since a job may extend it."""
        manifest = self.read_manifest()
        assert manifest is not None
        return manifest

    def write(self, name: str, content: Json) -> None:
        write_whole(self.path / name, (json.dumps(content, indent=1, allow_nan=False) + "\n").encode())

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other processes out. The system lets go of the lock if this one dies."""
        if self.path.exists() and not self.path.is_dir():
            raise ValueError(f"{self.path} is a file, not a folder.")
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise RuntimeError(f"Another process is running in {self.path}. Wait for it, or stop it.") from None
        with held:
            yield

    def unit(self, part: str, index: int) -> Path:
        """The journal of a part's unit. A part is named like "decision/overcooked"."""
        return self.path / "units" / part / f"{index:05}.jsonl"

    def begun(self, part: str) -> list[int]:
        return sorted(int(path.stem) for path in (self.path / "units" / part).glob("*.jsonl") if path.stem.isdigit())

    def holds_work(self, part: str) -> bool:
        return any(self.transcript(part, index, Result).holds_work for index in self.begun(part))

    def finished(self, part: str, index: int) -> bool:
        return read_result(self.unit(part, index), Result) is not None

    def results(self, part: str, planned: int, kind: type[AnyResult]) -> dict[int, AnyResult]:
        """The results of a part's finished units, by number and in order."""
        return {index: result for index in range(planned) if (result := read_result(self.unit(part, index), kind))}

    def transcript(self, part: str, index: int, kind: type[AnyResult]) -> Transcript[Header, AnyResult]:
        return read_transcript(self.unit(part, index), Header, kind)

    def episode(self, part: str, index: int) -> EpisodeTranscript:
        return read_transcript(self.unit(part, index), EpisodeHeader, EpisodeResult)

    def spent(self, parts: Iterable[str]) -> tuple[Usage, int]:
        """What the units of some parts have used, finished or not, and how many are finished."""
        usage, finished = Usage(), 0
        for part in parts:
            for index in self.begun(part):
                result = read_result(self.unit(part, index), Result)
                usage += result.usage if result else self.transcript(part, index, Result).usage
                finished += result is not None
        return usage, finished

    def picture(self, name: str) -> Path | None:
        """The file of a picture that a journal names. The folder may come from elsewhere, so it must lie inside."""
        file = self.path / name
        if not _PICTURE.fullmatch(name) or not file.is_file():
            return None
        linked = any(each.is_symlink() for each in (file, file.parent, file.parent.parent))
        return file if not linked or file.resolve().is_relative_to(self.path.resolve()) else None

    def store_pictures(self, messages: list[Message], write: bool = True) -> list[Message]:
        """Messages as the journal holds them: each picture is saved once, and named in its place."""
        return _with_parts(messages, lambda part: self._stored(part, write))

    def load_pictures(self, messages: list[Message]) -> list[Message]:
        """A journal's messages as they were sent."""

        def loaded(part: ContentPart) -> ContentPart:
            file = self.picture(part["file"]) if part["type"] == "picture" else None
            return encoded_image_part(file.read_bytes(), mimetypes.guess_type(file)[0] or "") if file else part

        return _with_parts(messages, loaded)

    def _stored(self, part: ContentPart, write: bool) -> ContentPart:
        data = split_data_url(part["image_url"]["url"]) if part["type"] == "image_url" else None
        if data is None:
            return part
        digest = hashlib.sha256(data[1].encode()).hexdigest()[:24]
        name = f"pictures/{digest[:2]}/{digest}{mimetypes.guess_extension(data[0]) or ''}"
        if write and not (file := self.path / name).exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            write_whole(file, base64.b64decode(data[1]))
        return {"type": "picture", "file": name}


def _with_parts(messages: list[Message], change: Callable[[ContentPart], ContentPart]) -> list[Message]:
    return [
        each if isinstance(each.get("content"), str | None) else each | {"content": list(map(change, each["content"]))}
        for each in messages
    ]


def folder_name(label: str, identity: Any) -> str:
    """A name that any file system takes: the end of the label, and a digest of the JSON that tells it from others."""
    words = "-".join(re.findall(r"[a-z0-9]+", label.lower()))[-32:].strip("-") or "agent"
    return f"{words}-{hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:8]}"
