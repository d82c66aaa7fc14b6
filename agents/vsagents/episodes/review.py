"""Playing a part's episodes again, to value their moves."""

import contextlib
from typing import Any

from vsagents.episodes.game_digest import game_digest
from vsagents.episodes.replay import replay
from vsagents.episodes.reviewed import PHASES, Review, ReviewedEpisode, ReviewedMove
from vsagents.episodes.setting import Setting
from vsagents.episodes.stored_games import admit_games
from vsagents.exits import exits_as_errors
from vsagents.log.contents import code_digest, digest, files_digest
from vsagents.log.folder import RunFolder
from vsagents.log.journal import EpisodeTranscript
from vsagents.log.records import Json, Step
from vsagents.terminal import say, tracked
from vsenvs import Game
from vsenvs.cache import cached
from vsenvs.episode import Episode
from vsenvs.registry import registered
from vsenvs.seat import action_values, has_values

_NO_VALUES = "The game has no action values."


def admit_own_games(folder: RunFolder) -> None:
    """For an analysis that a user has asked for. A game that cannot be imported stays unknown, and is reported so."""
    folder.check_contained()
    with contextlib.suppress(Exception), exits_as_errors():
        admit_games(folder)


def stored_game(settings: Json) -> Setting:
    """Only a game that is registered already: a folder from elsewhere must not choose code to run."""
    if settings["version"].rpartition("-v")[0] not in registered():
        raise ValueError(f"{settings['version']} is not registered in this program.")
    return Setting.of(settings["version"], **settings["options"])


def review_all(folder: RunFolder, part: str, quietly: bool = False) -> Review:
    """Every move of every episode that was begun. That can take minutes, so it says when it starts.

    Whatever goes wrong, in a game's own code too, costs only this review. A run may have been paid for.
    """

    def compute() -> bytes:
        if not quietly:
            say(f"Reviewing every move of {part}.")
        reviewer = _Reviewer(game)
        indices = wanted if quietly else tracked(wanted, len(wanted), part)
        episodes = {index: reviewer.episode(folder.episode(part, index)) for index in indices}
        return Review(episodes=episodes, problem="" if has_values(game) else _NO_VALUES).model_dump_json().encode()

    try:
        with exits_as_errors():
            setting = stored_game(folder.manifest.parts[part].settings)
            game, wanted = setting.game, folder.begun(part)
            key = _cache_key(setting, folder, part, wanted) if wanted else None
            if key is None:
                return Review.model_validate_json(compute())
            return cached(f"reviews/{setting.name}-{key}.json", compute, Review.model_validate_json)
    except Exception as error:
        return Review(episodes={}, problem=f"Its episodes cannot be reviewed. {error or type(error).__name__}")


def _cache_key(setting: Setting, folder: RunFolder, part: str, wanted: list[int]) -> str | None:
    """Of the content of all that a review is made from. None if there is no telling what the game reads."""
    if (game := game_digest(setting)) is None:
        return None
    journals = files_digest([folder.unit(part, index) for index in wanted], folder.path / "units" / part)
    return digest(game, code_digest(_Reviewer, ReviewedMove), journals, wanted)


class _Reviewer:
    def __init__(self, game: Game[Any]) -> None:
        self._game = game
        self._protocol = game.protocol

    def episode(self, transcript: EpisodeTranscript) -> ReviewedEpisode:
        header, steps = transcript.header, transcript.played
        if header is None and not steps:  # a crash cut its first line
            return ReviewedEpisode(moves=[], endings={})
        scored, moves = header.scored if header else [], []
        for episode, step in zip(replay(transcript, self._game), [*steps, None], strict=True):
            for seat in scored:
                if step and seat in step.actions:
                    moves.append(self._move(episode, step, seat, PHASES[len(PHASES) * step.step // len(steps)]))
        ending = self._protocol.ending if transcript.result else None
        endings = {seat: ending(episode.state.view(episode.index(seat))) for seat in scored} if ending else {}
        return ReviewedEpisode(moves=moves, endings=endings)

    def _move(self, episode: Episode, step: Step, seat: str, phase: str) -> ReviewedMove:
        game, valuation, index = self._game, self._protocol.valuation, episode.index(seat)
        view, action, invalid = episode.state.view(index), step.actions[seat], seat in step.invalid
        values = action_values(game, view, episode.legal(index)) if has_values(game) else {}
        judge = None if invalid else self._protocol.mistakes
        return ReviewedMove(
            step=step.step,
            seat=seat,
            action=action,
            invalid=invalid,
            kind="invalid" if invalid else valuation.kind(action),
            phase=phase,
            values={game.action_names[number]: value for number, value in values.items()},
            error=valuation.error,
            mistakes={name: bool(made) for name, made in judge(view, game.action_names.index(action)).items()}
            if judge
            else {},
        )
