"""Pictures as the tiles in which each differs from the one before. That is far quicker and smaller than a PNG each."""

import numpy as np

from vsagents.log.records import Json
from vsagents.models.chat import image_part
from vsenvs.arrays import Image

SIDE = 32
ACROSS = 32
MOST_TILES = 16_000
"""Browsers refuse a much taller sheet."""


class TileSheet:
    """Every different tile of some pictures, once."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def number(self, tile: bytes) -> int:
        number = self._numbers.get(tile)
        if number is None:
            if (number := len(self._numbers)) >= MOST_TILES:
                raise ValueError("Its pictures are too large for the page.")
            self._numbers[tile] = number
        return number

    def record(self) -> Json | None:
        if not self:
            return None
        data = b"".join([*self._numbers, bytes(-len(self) % ACROSS * SIDE * SIDE * 3)])
        rows = np.frombuffer(data, np.uint8).reshape(-1, ACROSS, SIDE, SIDE * 3).swapaxes(1, 2)
        url = image_part(rows.reshape(-1, ACROSS * SIDE, 3))["image_url"]["url"]
        return {"url": url, "side": SIDE, "across": ACROSS}


class TileEncoder:
    """One seat's pictures, in order."""

    def __init__(self, sheet: TileSheet) -> None:
        self._sheet = sheet
        self._buffers: tuple[Image, Image] | None = None
        """The last picture and room for the next, each padded to whole tiles."""

    def add(self, picture: Image) -> Json:
        """The picture's size, and for each tile that changed its place and its number in the sheet."""
        height, width, _ = picture.shape
        rows, columns = -(-height // SIDE), -(-width // SIDE)
        last, padded = self._buffers or np.zeros((2, rows * SIDE, columns * SIDE, 3), np.uint8)
        padded[:height, :width] = picture
        if self._buffers:
            now, before = (each.reshape(rows, SIDE, -1).view(np.uint64) for each in (padded, last))
            changed = (now != before).any(axis=1).reshape(rows, columns, -1).any(axis=2)
        else:
            changed = np.ones((rows, columns), bool)
        self._buffers = padded, last
        tiles = padded.reshape(rows, SIDE, columns, SIDE * 3).swapaxes(1, 2)[changed]
        numbers = [self._sheet.number(tile.tobytes()) for tile in tiles]
        return {"width": width, "height": height, "places": np.flatnonzero(changed).tolist(), "tiles": numbers}
