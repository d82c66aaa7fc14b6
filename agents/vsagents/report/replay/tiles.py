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
    """One seat's pictures, in order. Each is compared with the last, also across episodes, which look much alike."""

    def __init__(self, sheet: TileSheet) -> None:
        self._sheet = sheet
        self._size: tuple[int, ...] = ()
        self._last = self._next = np.zeros(0, np.uint8)
        """Padded to whole tiles."""
        self._tiles = np.zeros(0, int)
        """The number of the last picture's tile in each place."""

    def add(self, picture: Image, whole: bool) -> Json:
        """The picture's size, and the place and the number in the sheet of each tile that changed, or of all."""
        height, width, _ = picture.shape
        rows, columns = -(-height // SIDE), -(-width // SIDE)
        if fresh := picture.shape != self._size:
            self._last, self._next = np.zeros((2, rows * SIDE, columns * SIDE, 3), np.uint8)
            self._tiles = np.zeros((rows, columns), int)
        self._size = ()  # if the sheet is full, the next picture starts afresh
        self._next[:height, :width] = picture
        now, before = (each.reshape(rows, SIDE, -1).view(np.uint64) for each in (self._next, self._last))
        changed = (now != before).any(axis=1).reshape(rows, columns, -1).any(axis=2) | fresh
        tiles = self._next.reshape(rows, SIDE, columns, SIDE * 3).swapaxes(1, 2)[changed]
        self._tiles[changed] = [self._sheet.number(tile.tobytes()) for tile in tiles]
        self._size, self._last, self._next = picture.shape, self._next, self._last
        places = np.flatnonzero(changed | whole)
        return {"width": width, "height": height, "places": places.tolist(), "tiles": self._tiles.flat[places].tolist()}
