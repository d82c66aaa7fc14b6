"""`vsenvs train`."""

import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from vsagents.cli.flags import flag, flags_of, read_pairs, switch, with_flag
from vsagents.jobs.train import train
from vsagents.policies.spec import read_collection
from vsagents.report.formats.terminal import print_tables
from vsagents.report.training import Training
from vsagents.terminal import printable
from vsagents.training.folder import CURVE


@flags_of(
    train,
    out=flag(Path, "DIR", "The folder for the networks. If it holds an unfinished training, that is resumed."),
    seeds=flag(int, "N", "How many networks to train, on all cores."),
    seed=flag(int, "S", "The seed of the first network. The same seed gives the same network."),
    steps=flag(int, "N", "The steps of PPO, in place of the recipe's. With 0, it only imitates."),
    partners=with_flag("Play one seat beside this agent, in place of self-play. Repeat it for several to draw from."),
    imitate=flag(str, "SPEC|RUN", "Start from a baseline, from the moves in a run's folder, or from net:PATH."),
    allow_test=switch("--allow-test", "Imitate a run even if it is of the test split."),
    reward=flag(str, "own|team", "Whose reward a seat learns from. By default, as the game's recipe says."),
    recipe=Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="Change the game's recipe, as in layers=256,256. Can be repeated."),
    ],
    device=flag(str, "D", "Where torch computes, such as cuda."),
)
def command(
    game: Annotated[str, Argument(metavar="GAME", help="A game's name, or MODULE:CLASS.")], **arguments: Any
) -> None:
    """Train a network to play a game.

    \b
    Examples:
      vsenvs train overcooked_classic --out nets/chef
      vsenvs train hanabi --with careful --seeds 4 --out nets/friend
    """
    changes = read_pairs("--recipe", "rate=0.001", arguments.get("recipe"))
    arguments["recipe"] = {
        key: read_collection(value) if isinstance(value, str) else value for key, value in changes.items()
    }
    trained = train(game, **arguments)
    print_tables([Training.open(arguments["out"]).table()])
    if (curve := arguments["out"].expanduser() / CURVE).exists():
        print(printable(f"Curve: {curve}"))
    games = f" --games {shlex.quote(game)}" * (":" in game)
    print(printable(f"To score it: vsenvs eval --agent {shlex.quote(trained['spec'])}{games} --out runs/net"))
