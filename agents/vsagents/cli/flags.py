"""Every flag that several commands have, once. A command takes its flags from the function that it calls."""

import functools
import inspect
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from typer import Option
from typer.core import TyperCommand

from vsagents.policies.spec import read_value, write_value

Command: TypeAlias = Callable[..., None]
GameOptions: TypeAlias = Annotated[
    list[str] | None,
    Option(
        "--game-option",
        metavar="KEY=VALUE",
        help="Set an option in every game that has it, or with GAME.KEY=VALUE in one game. Write a list as a,b and a "
        "dict as x:1,y:2. Can be repeated. 'vsenvs list GAME' shows the options.",
    ),
]


def flag(kind: Any, metavar: str, help: str) -> Any:
    return Annotated[kind | None, Option(metavar=metavar, help=help)]


def switch(name: str, help: str) -> Any:
    return Annotated[bool, Option(name, help=help)]


def with_flag(help: str) -> Any:
    return Annotated[list[str] | None, Option("--with", metavar="SPEC", help=help)]


FLAGS = {
    "out": flag(Path, "DIR", "The folder that the run is saved in. If it holds an earlier run, that is resumed."),
    "name": flag(str, "TEXT", "The agent's name in tables."),
    "games": flag(str, "A,B", "The games, by default all ten. Name a game of your own as MODULE:CLASS."),
    "game_options": GameOptions,
    "preset": flag(str, "quick|paper", "How much to run: quick for a first look, or paper for the full size."),
    "episodes": flag(str, "N[,GAME=N]", "The number of episodes per game, such as 10, or 10,pong=2 to set one apart."),
    "seed": flag(int, "S", "With the same seed, every agent gets the same episodes and questions."),
    "observe": flag(str, "image|text|both|none", "How a model is shown the game. The default is image."),
    "theme": flag(
        str, "default|bare|varied", "How pictures look: bare prints no facts, and varied changes by episode."
    ),
    "prompt": flag(
        str, "direct|cot|FILE", "Ask for just the answer (the default), for reasoning first, or as FILE says."
    ),
    "persona": flag(str, "NAME", "Tell the model to be cooperative or selfish."),
    "base_url": flag(str, "URL", "The address of the model's server, such as http://localhost:8000/v1."),
    "talk": flag(int, "N", "Let each player send a message of up to N characters with each move."),
    "tick": flag(float, "SECONDS", "For a person: play in real time, with a step every so many seconds, such as 0.15."),
    "port": flag(int, "P", "For a person: the port of the page. The default is any free one."),
    "concurrency": flag(
        int, "N", "How many calls to make at once. The default is 8 for a served model or hf:, else 1."
    ),
    "dry_run": switch("--dry-run", "Estimate the calls, tokens and cost, without calling a model or writing anything."),
    "max_calls": flag(int, "N", "Stop once the run has made this many calls, counting those before a resume."),
    "max_cost": flag(float, "USD", "Stop before the run costs more than this, counting what it cost before a resume."),
    "scheduler": flag(str, "ADDRESS", "Run on the Dask cluster whose scheduler is at this address."),
    "write_requests": flag(Path, "FILE", "Make no call, and write those that are due to a file for a batch."),
    "read_replies": flag(list[Path], "FILE", "Make no call, and take the replies in a batch's file. Can be repeated."),
}
"""By the name of the argument that each one sets."""
AGENT_OPTIONS = ("observe", "theme", "prompt", "persona", "base_url")
"""The agents' options that have a flag of their own. The others follow a spec's commas."""
_FOR_SEVERAL = {
    "--agent": "Score each agent into a folder of its own, and compare them with 'vsenvs report A B'.",
    "--games": "Write several as A,B.",
    "--tasks": "Write several as A,B.",
}


class SingleFlags(TyperCommand):
    """Refuses a second value for a flag that takes one, which would silently replace the first."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for parameter, count in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            if count > 1 and not (parameter.multiple or getattr(parameter, "is_flag", False)):
                name = parameter.opts[0]
                advice = _FOR_SEVERAL.get(name, "")
                raise ValueError(f"{name} is given {count} times, and takes one value. {advice}".strip())
        return super().parse_args(ctx, args)


def flags_of(job: Callable[..., Any], *agent_options: str, **own: Any) -> Callable[[Command], Command]:
    """Give a command a flag for each argument of `job`, with its default, and pass those given on as `**arguments`.

    A parameter that the command declares itself stays as it is. `own` has the flags that `FLAGS` lacks or words
    otherwise. `agent_options` are flags that go to the job's `**options`.
    """

    def decorate(command: Command) -> Command:
        declared = {each.name: each for each in _named_parameters(command)}
        defaults = {each.name: each.default for each in _named_parameters(job) if each.name != "progress"}
        defaults |= dict.fromkeys(agent_options)
        parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in declared.values()] + [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=(FLAGS | own)[name])
            for name, default in defaults.items()
            if name not in declared
        ]

        @functools.wraps(command)
        def run(**given: Any) -> None:
            given["game_options"] = read_game_options(given["game_options"])
            command(**{name: value for name, value in given.items() if value is not None})

        # Typer reads both.
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


def _named_parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return [each for each in inspect.signature(function).parameters.values() if each.kind is not each.VAR_KEYWORD]


def read_game_options(pairs: list[str] | None) -> dict[str, Any]:
    return read_pairs("--game-option", "layout=coordination_ring", pairs)


def read_pairs(name: str, example: str, pairs: list[str] | None) -> dict[str, Any]:
    options = {}
    for pair in pairs or []:
        key, found, value = pair.partition("=")
        if not found:
            raise ValueError(f"{name} takes KEY=VALUE, such as {example}, not {pair!r}.")
        options[key.strip()] = read_value(value)
    return options


def written_options(options: Mapping[str, Any]) -> str:
    return " ".join(f"{key}={write_value(value)}" for key, value in options.items())
