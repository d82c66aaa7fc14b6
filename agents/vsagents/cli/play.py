"""`vsenvs play`."""

import contextlib
import itertools
import os
import secrets
import sys
from collections.abc import Mapping
from typing import Annotated, Any

from typer import Argument, Option

import vsenvs
from vsagents.cli.flags import GameOptions, read_game_options
from vsagents.episodes.play import play
from vsagents.episodes.real_time import tick_of, warm_up, with_tick
from vsagents.episodes.screen import show_ending
from vsagents.episodes.setting import choose_settings
from vsagents.options import check_count
from vsagents.policies.base import LegalPolicy
from vsagents.policies.human import Left, PersonAgent, PersonOptions, close_screens, still_thinking
from vsagents.policies.loading import load_agent
from vsagents.terminal import say
from vsenvs import names, seeds
from vsenvs.talk import check_talk


def command(
    game: Annotated[str, Argument(metavar="GAME", help="The game, as 'vsenvs list' names it.")],
    others: Annotated[
        str | None,
        Option(
            "--with",
            metavar="SPEC",
            help="Who plays the other seats: a baseline, a model, a network or human. "
            "The default is the baseline opponent in competitive games, and heuristic in the others.",
        ),
    ] = None,
    seat: Annotated[str, Option(metavar="S", help="Your seat, such as player_1 or 1.")] = "player_0",
    seed: Annotated[int | None, Option(metavar="N", help="The first episode's seed. The default is random.")] = None,
    game_options: GameOptions = None,
    terminal: Annotated[bool, Option("--terminal", help="Play in the terminal instead of a browser.")] = False,
    talk: Annotated[int, Option(metavar="N", help="Allow a message of up to N characters with each move.")] = 0,
    tick: Annotated[
        float, Option(metavar="SECONDS", help="Play in real time, with a step every so many seconds, such as 0.15.")
    ] = 0,
    host: Annotated[
        str | None, Option(metavar="H", help="Serve the page at this address. By default only this machine reaches it.")
    ] = None,
    port: Annotated[int | None, Option(metavar="P", help="The page's port. The default is any free one.")] = None,
) -> None:
    """Play a game yourself, in a browser or in the terminal.

    Nothing is recorded. To record a score, use 'vsenvs eval --agent human'.

    \b
    Example:
      vsenvs play hanabi --with oracle
    """
    check_count("seed", seed, 0, seeds.SEEDS - 1)
    (setting,) = choose_settings([game], read_game_options(game_options), split=None)
    check_talk(talk, setting.game)
    seats, seat = setting.game.seats, f"player_{seat}" if seat.isdigit() else names.plain(seat)
    names.check("seat", seat, seats)
    if others is not None and len(seats) == 1:
        raise ValueError(
            f"{setting.name} has one seat, so --with has no seat to fill. 'vsenvs list {setting.name}' shows more."
        )
    usual = "opponent" if setting.game.family == "competitive" else "heuristic"
    agent = load_agent(usual if others is None else others)
    agent.check_ready()
    env = vsenvs.make(setting.id, obs="all" if agent.reads_observation else "masked", **setting.game.options)
    chosen = {"observe": "text" if terminal else None, "tick": tick, "host": host, "port": port}
    you = PersonAgent(PersonOptions.read("play", chosen))
    (setting,) = with_tick([setting], tick_of([you, agent]), games_named=True)
    team = {
        name: (you if name == seat or isinstance(agent, PersonAgent) else agent).policy(env.seat(name))
        for name in seats
    }
    if you.person.observe == "text" and not terminal:
        say("There is no display, and the input is no terminal, so the moves are read from it. --port opens the page.")
    if tick:
        warm_up(setting, [agent])
    with contextlib.suppress(Left, KeyboardInterrupt), contextlib.closing(env):
        try:
            _play_on(env, team, secrets.randbelow(10**9) if seed is None else seed, talk)
        finally:
            close_screens()
    if still_thinking():
        # A call to a model cannot be cut short, and nobody needs its reply.
        sys.stdout.flush()
        os._exit(0)


def _play_on(env: Any, team: Mapping[str, Any], first_seed: int, talk: int) -> None:
    """Until the person leaves, which raises `Left`."""
    checked = {seat: policy for seat, policy in team.items() if isinstance(policy, LegalPolicy)}
    for seed in itertools.count(first_seed):
        before = {seat: policy.invalid for seat, policy in checked.items()}
        outcome = play(env, team, seed % seeds.SEEDS, talk=talk)
        invalid = {seat: policy.invalid - before[seat] for seat, policy in checked.items()}
        notes = [f"Invalid moves of {seat}, played at random: {count}" for seat, count in invalid.items() if count]
        show_ending(team, outcome.returns, [*notes, f"Seed: {seed % seeds.SEEDS}"], "Play again")
