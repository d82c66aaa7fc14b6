"""The choices in how a model is prompted, and the wording that all tasks share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from vsagents.models.chat import ContentPart, image_part
from vsagents.prompts.look import Look
from vsagents.prompts.replies import Parser
from vsenvs.arrays import Image

OBSERVE = ("image", "text", "both", "none")
PROMPTS = {
    "direct": "Answer at once, with no explanation.",
    "cot": "First think it through step by step, in writing.",
}
PERSONAS = {
    "cooperative": "You care about what all players earn together. Seek the outcome that is best for the group, "
    "even at some cost to yourself.",
    "selfish": "You care only about your own reward. Seek the most for yourself, whatever that costs the others.",
}


@dataclass(frozen=True)
class PromptStyle:
    observe: str = "image"
    instruction: str = PROMPTS["direct"]
    """How to go about answering."""
    persona: str | None = None
    frames: int | None = None
    """None: as many as the game's protocol shows."""
    parser: Parser | None = None
    """The user's own reading of each reply."""
    look: Look = Look()  # noqa: RUF009 (it is frozen)
    history: int | str | None = None
    """How many past moves are listed, or "all". None: those that the game itself lists."""
    memory: int = 0
    """How many of its own past replies a seat is shown again."""

    def chosen(self) -> dict[str, Any]:
        """The options that a run stores only where they are set, so that a new one changes no run's identity."""
        counts = {"history": self.history, "memory": self.memory or None}
        return self.look.chosen() | {name: count for name, count in counts.items() if count is not None}

    @property
    def pictures(self) -> bool:
        return self.observe in ("image", "both")

    @property
    def most_moves(self) -> int | None:
        """With `history`, how many moves are listed; None for all."""
        return self.history if isinstance(self.history, int) else None

    def scene(self, picture: Callable[[], Image], text: str) -> list[ContentPart | str]:
        """What is shown of one step."""
        parts: list[ContentPart | str] = [self.encoded(picture)] if self.pictures else []
        return [*parts, text] if self.observe in ("text", "both") else parts

    def encoded(self, picture: Callable[[], Image]) -> ContentPart:
        return image_part(self.look.sized(picture()))

    @property
    def name(self) -> str:
        """The prompt's name, or the text of the user's own."""
        return next((name for name, text in PROMPTS.items() if text == self.instruction), self.instruction)

    @property
    def thinks(self) -> bool:
        return self.instruction != PROMPTS["direct"]

    def system(self, rules: str) -> str:
        return f"{rules}\n\n{PERSONAS[self.persona]}" if self.persona else rules

    def ask_for(self, form: str) -> str:
        return f"{self.instruction} End your reply with a JSON object of this form:\n{form}"


def scenes(shown: Sequence[tuple[int, ContentPart | str]]) -> list[ContentPart | str]:
    """Pictures or texts, oldest first, each under how many steps ago it was seen."""
    parts: list[ContentPart | str] = []
    for place, (age, scene) in enumerate(shown):
        title = "The same, in words:" if place and shown[place - 1][0] == age else f"The game {steps_ago(age)}:"
        parts += [f"{title}\n{scene}"] if isinstance(scene, str) else [title, scene]
    return parts or ["You cannot see the game."]


def steps_ago(age: int) -> str:
    return "now" if age == 0 else "1 step ago" if age == 1 else f"{age} steps ago"


def recent_moves(history: str) -> str:
    return f"The latest moves, oldest first:\n{history}" if history else ""
