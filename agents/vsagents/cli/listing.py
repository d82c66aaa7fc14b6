"""`vsenvs list`."""

import shutil
import textwrap
from typing import Annotated, Any

from typer import Argument

from vsagents.cli.flags import written_options
from vsagents.terminal import WIDTH, printable
from vsenvs import GAMES, Game
from vsenvs.registry import admit, registered, resolve
from vsenvs.seat import baselines_of


def command(game: Annotated[str | None, Argument(help="A game, or MODULE:CLASS.")] = None) -> None:
    """Show the games, or one game's options and baselines."""
    print(printable("\n".join(_games() if game is None else _details(admit(game).create()))))


def _games() -> list[str]:
    games = {name + " *" * (name not in GAMES): resolve(name).create() for name in registered()}
    width = max(map(len, games))
    rows = [("Game", "Family", "Seats", "Players move")] + [
        (name, game.family, str(len(game.seats)), "in turn" if game.turn_based else "at once")
        for name, game in games.items()
    ]
    return [
        *(f"{name:{width}}  {family:12}  {seats:>5}  {moves}" for name, family, seats, moves in rows),
        "\n* An extra game, which is not in the overall score.",
        "'vsenvs list GAME' shows a game's options and baselines.",
    ]


def _details(game: Game[Any]) -> list[str]:
    partners = {each.name + " (held out)" * each.held_out: each.about for each in game.protocol.partners}
    lines = [game.title, "\nBaselines, which any seat can take:", _wrapped(", ".join(baselines_of(game)))]
    if game.options:
        lines[1:1] = ["\nOptions, which --game-option KEY=VALUE changes:", _wrapped(written_options(game.options))]
    if partners:
        width = max(map(len, partners)) + 2
        lines.append("\nPartners. Do not train with those that are held out:")
        lines += [_wrapped(name.ljust(width) + about, width) for name, about in partners.items()]
    return lines


def _wrapped(text: str, hanging: int = 0) -> str:
    return textwrap.fill(
        text,
        min(WIDTH, shutil.get_terminal_size((WIDTH, 0)).columns),
        initial_indent="  ",
        subsequent_indent=" " * (2 + hanging),
    )
