"""Many matches at once, for a trainer that generates its replies in batches."""

import functools
import io
import itertools
import numbers
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, NamedTuple

import PIL.Image

from vsagents.episodes.credit import Credit, credits
from vsagents.episodes.match import Match
from vsagents.models.base import Message, Request
from vsagents.models.chat import parts_of
from vsagents.models.retry import tidy_reply
from vsagents.policies.loading import load_agent
from vsagents.prompts.pictures import pictures_apart
from vsagents.prompts.replies import AnyReply, Parsed, as_reply
from vsenvs import names, seeds

MOST_MATCHES = 10_000


@dataclass(frozen=True)
class Turn:
    """A seat that waits for a reply."""

    match: int
    """Its place in `Matches.matches`."""
    seat: str
    step: int
    request: Request = field(repr=False)

    @property
    def messages(self) -> list[Message]:
        """The chat with its pictures as data URLs, as vLLM, a server and transformers' processors take it."""
        return self.request.messages

    @property
    def prompt(self) -> list[Message]:
        """The chat as TRL and a tokenizer take it. Each picture is a placeholder for one of `images`."""
        return self._apart[0]

    @property
    def images(self) -> list[PIL.Image.Image]:
        """The pictures of `prompt`, in order."""
        return [PIL.Image.open(io.BytesIO(file)) for file in self._apart[1]]

    @functools.cached_property
    def _apart(self) -> tuple[list[Message], list[bytes]]:
        pictures = any(part["type"] != "text" for message in self.messages for part in parts_of(message))
        return pictures_apart(self.messages, pictures)


class _Answered(NamedTuple):
    turn: Turn
    text: str
    parsed: Parsed


class Matches:
    """Episodes of the train split that are played side by side, each of them a `Match`.

        matches = vsagents.Matches("hanabi", 64, seed=0, others="careful", prompt="cot")
        while turns := matches.turns:
            matches.submit(generate([turn.messages for turn in turns]))
        matches.transitions()

    Args:
        game: Its name, or your own as "MODULE:CLASS".
        episodes: How many, up to 10,000; or their numbers, such as `range(64, 128)`. A number that comes several
            times gives a group of episodes that begin alike.
        seed: Chooses the series of episodes, as for a `Match`.
        split: "train" for episodes that the benchmark never plays, or "test" for its own.
        others: An agent for the other seats. The train split refuses a held-out partner, unless `allow_test=True`.
        **options: All else that a `Match` takes.

    Attributes:
        matches: Each episode's `Match`, with its `returns` and its `result`.
    """

    def __init__(
        self,
        game: str,
        episodes: int | Iterable[int],
        seed: int = 0,
        *,
        split: str = "train",
        others: Any = None,
        **options: Any,
    ) -> None:
        if "episode" in options:
            raise ValueError("Give the episodes' numbers in place of their count, as in Matches(game, range(64, 128)).")
        self._numbers = _numbers(episodes)
        others = None if others is None else load_agent(others)
        self.matches = tuple(
            Match(game, seed, episode=number, split=split, others=others, **options) for number in self._numbers
        )
        self._answered: list[_Answered] = []
        counts: dict[int, Iterator[int]] = defaultdict(itertools.count)
        self._repeats = [next(counts[number]) for number in self._numbers]

    def __repr__(self) -> str:
        return f"<Matches: {len(self.matches)} episodes, {len(self._answered)} replies>"

    @property
    def turns(self) -> list[Turn]:
        """Every seat that waits for a reply, also those that are being asked again. Empty once all are over.

        A turn has `match`, `seat`, `step` and its `request`. Its `messages` are the chat in OpenAI's format, and its
        `prompt` and `images` are the same chat as TRL takes it.
        """
        return [
            Turn(place, seat, match.seat(seat).steps, self._request(place, seat))
            for place, match in enumerate(self.matches)
            for seat in match.to_move
        ]

    def _request(self, place: int, seat: str) -> Request:
        """Episodes that begin alike must not also sample alike."""
        request, repeat = self.matches[place].request(seat), self._repeats[place]
        return replace(request, seed=seeds.derive(request.seed or 0, repeat) >> 1) if repeat else request

    def submit(self, replies: Sequence[AnyReply]) -> list[Parsed]:
        """Take one reply for each of `turns`, in their order, and return how each was read.

        Give a reply that a token limit ended as `vsagents.Reply(text, finish="length")`. If one was aborted, this
        raises a `TransientError` and takes none.
        """
        turns = self.turns  # anew, since chat templates change the messages that they are given
        if not turns:
            raise RuntimeError("The matches are over. Make others to play on.")
        if isinstance(replies, str | Mapping) or len(replies) != len(turns):
            raise ValueError(f"submit takes a list with one reply for each of the {len(turns)} turns.")
        given, read = [tidy_reply(as_reply(reply)) for reply in replies], []
        for turn, reply in zip(turns, given, strict=True):
            read.append(self.matches[turn.match]._read({turn.seat: reply})[turn.seat])
            self._answered.append(_Answered(turn, reply.text, read[-1]))
        # Only now, so that a partner's error cannot leave half of the replies unread.
        for match in self.matches:
            match._play_on()
        return read

    def transitions(self) -> list[dict[str, Any]]:
        """A row for each reply, in the order in which they were submitted.

        - `prompt`, `reply` and, with pictures, `images` are the turn's.
        - `match`, `episode`, `seat` and `step` say where the reply was given.
        - `valid` says whether it named a legal action. If not, `fault` is "wrong", "cut_off" or "refused".
        - `reward` is all that the seat got from this move until its next, and 0 for a try that was asked for again.
          `return_to_go` is all that it got from this move on, undiscounted.
        - `team_reward` and `team_return_to_go` are the same for the mean of all seats.
        """
        if any(match.to_move for match in self.matches):
            raise RuntimeError("The matches are not over, so their returns are not known yet.")
        earned = [_credits(match) for match in self.matches]
        last_tries = {(turn.match, turn.seat, turn.step): turn for turn, _, _ in self._answered}
        rows = []
        for turn, text, parsed in self._answered:
            own, team = (by_step[turn.step] for by_step in earned[turn.match][turn.seat])
            played = last_tries[turn.match, turn.seat, turn.step] is turn
            images = turn.images
            rows.append(
                {
                    "prompt": turn.prompt,
                    **({"images": images} if images else {}),
                    "reply": text,
                    "match": turn.match,
                    "episode": self._numbers[turn.match],
                    "seat": turn.seat,
                    "step": turn.step,
                    "valid": parsed.action is not None,
                    "fault": parsed.fault,
                    "reward": own.reward if played else 0.0,
                    "team_reward": team.reward if played else 0.0,
                    "return_to_go": own.return_to_go,
                    "team_return_to_go": team.return_to_go,
                }
            )
        return rows


def _numbers(episodes: int | Iterable[int]) -> list[int]:
    """Each is checked by its `Match`, once numpy's integers are plain ones."""
    if not isinstance(episodes, Iterable):
        return list(range(names.whole_number("episodes", episodes, MOST_MATCHES)))
    listed = list(itertools.islice(episodes, MOST_MATCHES + 1))
    if not 1 <= len(listed) <= MOST_MATCHES:
        raise ValueError(f"episodes has the numbers of 1 to {MOST_MATCHES:,} episodes.")
    return [int(each) if isinstance(each, numbers.Integral) else each for each in listed]


def _credits(match: Match) -> dict[str, tuple[dict[int, Credit], dict[int, Credit]]]:
    """For each of the caller's seats: its own, and the team's, which is the mean of all seats."""
    steps, found = match.steps, {}
    team = [fmean(step["rewards"]) for step in steps]
    for name in match.seats:
        own = [step["rewards"][match.seat(name).index] for step in steps]
        moves = [number for number, step in enumerate(steps) if name in step["actions"]]
        found[name] = credits(own, moves), credits(team, moves)
    return found
