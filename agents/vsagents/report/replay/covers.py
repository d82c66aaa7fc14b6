"""The picture on each card at the top of the page. It is small, and lies in the page itself."""

import io
from collections.abc import Callable, Iterable
from typing import NamedTuple

from PIL import Image

from vsagents.models.chat import encoded_image_part
from vsagents.tasks.sections import Card
from vsagents.tasks.tables import Link

_SIZE = 480, 360


class Cover(NamedTuple):
    url: str
    link: Link


class Covers:
    """A card gets the first picture that is offered from any part that its scores link to."""

    def __init__(self, cards: Iterable[Card]) -> None:
        self._parts = [_parts(card) for card in cards]
        self._found: dict[tuple[int, str], Cover] = {}

    def wanted(self, run: int, part: str) -> bool:
        return any((run, part) in parts and self._found.keys().isdisjoint(parts) for parts in self._parts)

    def offer(self, link: Link, load: Callable[[], Image.Image]) -> None:
        """A picture that cannot be read costs only this cover."""
        if not self.wanted(link.run, link.part):
            return
        try:
            with load() as whole:
                picture = whole.convert("RGB")
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            return
        picture.thumbnail(_SIZE, Image.Resampling.HAMMING)
        picture.save(file := io.BytesIO(), "JPEG", quality=85, subsampling=0)
        url = encoded_image_part(file.getvalue(), "image/jpeg")["image_url"]["url"]
        self._found[link.run, link.part] = Cover(url, link)

    def of(self, card: Card) -> Cover | None:
        return next((self._found[part] for part in _parts(card) if part in self._found), None)


def _parts(card: Card) -> list[tuple[int, str]]:
    return [(score.link.run, score.link.part) for score in card.scores if score.link]
