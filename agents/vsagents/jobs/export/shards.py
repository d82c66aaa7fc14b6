"""The Parquet files of an export, format 1. docs/formats.md describes the columns."""

import itertools
import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vsagents.jobs.export.example import Example
from vsagents.log.records import Json
from vsagents.prompts.pictures import pictures_apart

LAYOUTS = ("messages", "prompt_completion")
ROWS_AT_ONCE = 64
SHARD_BYTES = 256_000_000


@dataclass(frozen=True)
class RecordLayout:
    """Which columns there are. TRL takes a data set with `images` for a vision one, even if they are all empty."""

    layout: str
    pictures: bool
    valued: bool = False

    def schema(self) -> Any:
        import pyarrow as pa

        text, number, real = pa.string(), pa.int64(), pa.float64()
        content = pa.list_(pa.struct({"type": text, "text": text})) if self.pictures else text
        chat = pa.list_(pa.struct({"role": text, "content": content}))
        columns = {"messages": chat} if self.layout == "messages" else {"prompt": chat, "completion": chat}
        features = {}
        if self.pictures:
            columns["images"] = pa.list_(pa.struct({"bytes": pa.binary(), "path": text}))
            features["images"] = [{"_type": "Image"}]  # so that `datasets` decodes them
        columns |= {"answer": text, "choices": pa.list_(text), "reward": real, "return_to_go": real, "return": real}
        columns |= {"game": text, "task": text, "agent": text, "episode": number, "seed": number, "step": number}
        columns |= {"seat": text, "in_benchmark": pa.bool_()}
        if self.valued:
            columns["values"] = pa.list_(real)
        return pa.schema(columns, {"huggingface": json.dumps({"info": {"features": features}})})

    def row(self, example: Example, game: str, in_benchmark: bool) -> Json:
        prompt, files = pictures_apart(example.prompt, self.pictures)
        reply, _ = pictures_apart([{"role": "assistant", "content": example.reply}], self.pictures)
        images = [{"bytes": file, "path": None} for file in files]
        chat = {"messages": prompt + reply} if self.layout == "messages" else {"prompt": prompt, "completion": reply}
        credit = dict(zip(("reward", "return_to_go", "return"), example.credit, strict=True))
        own = {"images": images, "answer": example.answer, "choices": example.choices, "values": example.values}
        return chat | own | credit | example.place._asdict() | {"game": game, "in_benchmark": in_benchmark}


def write_shards(rows: Iterable[Json], shape: RecordLayout, folder: Path, stem: str) -> list[str]:
    """Write rows as they come, and return the names of the files. No rows make no file."""
    import pyarrow as pa
    from pyarrow import parquet

    schema, waiting, names = shape.schema(), batches(rows), list[str]()
    for first in waiting:
        names.append(f"{stem}-{len(names):05}.parquet")
        with (folder / names[-1]).open("wb") as file:
            with parquet.ParquetWriter(file, schema, compression="zstd") as writer:
                for batch in itertools.chain([first], waiting):
                    writer.write_table(pa.Table.from_pylist(batch, schema))
                    if file.tell() >= SHARD_BYTES:
                        break
            file.flush()
            os.fsync(file.fileno())
    return names


def batches(rows: Iterable[Json]) -> Iterator[list[Json]]:
    rows = iter(rows)
    while batch := list(itertools.islice(rows, ROWS_AT_ONCE)):
        yield batch
