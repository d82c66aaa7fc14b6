"""What a run folder holds, format 1: its manifest, and the lines of its journals. docs/formats.md describes it.

A reader passes over keys that it does not know, so a field with a default can be added within the format.
"""

from collections.abc import Iterable
from dataclasses import asdict, fields
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator

from vsagents.models.base import Message, Reply

FORMAT = 1
AWAITS = "awaits"
"""A key of a part's `about`, for as long as something is missing there. Its value says what."""

Json: TypeAlias = dict[str, Any]
"""A JSON object whose keys are not ours to fix, such as settings, or that goes to a user, such as results."""
OMIT_EMPTY = Field(exclude_if=lambda value: value in (None, {}, []))
"""Marks a field that is not written while it is None or empty."""
_OMIT_ZERO = Field(exclude_if=lambda value: not value)


class Record(BaseModel):
    """Anything that is stored."""

    model_config = ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True, defer_build=True)

    def to_json(self) -> Json:
        return self.model_dump()


def _as_reply(value: Any) -> Reply:
    """A reply that was paid for is kept as its client gave it, so its fields are not checked."""
    try:
        known = {each.name for each in fields(Reply)}
        return value if isinstance(value, Reply) else Reply(**{key: value[key] for key in known.intersection(value)})
    except TypeError as error:
        raise ValueError(str(error)) from None


def _reply_as_json(reply: Reply) -> Json:
    return {key: value for key, value in asdict(reply).items() if value or key not in ("billing", "dtype")}


class Call(Record):
    """One request to a model, and its reply."""

    type: Literal["call"] = "call"
    key: str
    """A digest of the asker, the step and the prompt, by which a resumed unit finds the reply again."""
    seat: str
    """Who asked: a seat, one of a trial's conversations, or "" in a unit that has one asker."""
    step: int
    messages: list[Message]
    """Each picture is `{"type": "picture", "file": ...}`."""
    reply: Annotated[Reply, PlainValidator(_as_reply), PlainSerializer(_reply_as_json)]
    cost: float | None
    """In dollars; None if the price or the tokens are not known."""
    presumed_cost: Annotated[float | None, OMIT_EMPTY] = None
    """What the budget was charged in its place, where the price is known and the tokens are not."""
    line: Annotated[str | None, OMIT_EMPTY] = None
    """If the reply came in a file: a digest of its line there."""


class WrittenRequest(Record):
    """A request that went into a file, with the fields that its `Call` will have."""

    type: Literal["request"] = "request"
    id: str
    """Its `custom_id` there."""
    agent: str
    key: str
    seat: str
    step: int
    messages: list[Message]


class LostRequest(Record):
    """A request that may have been billed, though no reply came of it."""

    type: Literal["unanswered"] = "unanswered"
    reason: str
    presumed_cost: float | None
    """What the budget was charged for it; None if the price is not known."""
    line: Annotated[str | None, OMIT_EMPTY] = None
    """As in `Call`."""


class Usage(Record):
    """What some calls used. Usages are added with `+`."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    calls: int = 0
    input_tokens: int | float = 0
    output_tokens: int | float = 0
    cut_off: int = 0
    """Replies that reached the token limit."""
    unpriced: int = 0
    """Calls whose cost is not known, and not in `cost`."""
    cost: float = 0.0
    unanswered: Annotated[int, _OMIT_ZERO] = 0
    """Requests, beside the calls, that may have been billed and got no reply."""
    presumed_cost: Annotated[float, _OMIT_ZERO] = 0.0
    """What the budget was charged, beside `cost`, for those and for the unpriced calls."""
    models: list[str] = Field(default_factory=list)
    """The ids that the servers gave."""
    dtypes: Annotated[list[str], OMIT_EMPTY] = Field(default_factory=list)
    """The types of number that models in this process computed in."""

    @property
    def requests(self) -> int:
        """What counts against `max_calls`."""
        return self.calls + self.unanswered

    @property
    def committed(self) -> float:
        """What counts against `max_cost`."""
        return self.cost + self.presumed_cost

    @classmethod
    def of(cls, calls: Iterable[Call | LostRequest]) -> Self:
        return sum(map(cls._of_call, calls), cls())

    @classmethod
    def _of_call(cls, call: Call | LostRequest) -> Self:
        if isinstance(call, LostRequest):
            return cls(unanswered=1, presumed_cost=call.presumed_cost or 0.0)
        return cls(
            calls=1,
            input_tokens=call.reply.input_tokens or 0,
            output_tokens=call.reply.output_tokens or 0,
            cut_off=int(call.reply.finish == "length"),
            unpriced=int(call.cost is None),
            cost=call.cost or 0.0,
            presumed_cost=call.presumed_cost or 0.0,
            models=[call.reply.model] if call.reply.model else [],
            dtypes=[call.reply.dtype] if call.reply.dtype else [],
        )

    def __add__(self, other: Self) -> Self:
        return type(self)(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cut_off=self.cut_off + other.cut_off,
            unpriced=self.unpriced + other.unpriced,
            # Rounded, so that the sum does not depend on the order of the replies.
            cost=round(self.cost + round(other.cost, 10), 10),
            unanswered=self.unanswered + other.unanswered,
            presumed_cost=round(self.presumed_cost + round(other.presumed_cost, 10), 10),
            models=sorted({*self.models, *other.models}),
            dtypes=sorted({*self.dtypes, *other.dtypes}),
        )


class Header(Record):
    """The first line of a journal, which says what the unit is about."""

    type: Literal["unit"] = "unit"
    game: Annotated[str | None, OMIT_EMPTY] = None
    episode: Annotated[int | None, OMIT_EMPTY] = None
    """Of a question: the number of the episode that it was cut from."""
    situation: Annotated[str | None, OMIT_EMPTY] = None
    """Of a single move: the name of its information state."""
    id: Annotated[str | None, OMIT_EMPTY] = None
    """Of a sequence of pictures."""
    domain: Annotated[str | None, OMIT_EMPTY] = None


class EpisodeHeader(Header):
    """With its steps, all that is needed to play an episode again."""

    version: str
    """The game's id, such as "NAME-v0"."""
    options: Json
    seed: int
    start: Json
    """The options of `reset`."""
    team: list[str]
    """The label of the agent in each seat."""
    scored: list[str]
    """The seats whose return and moves count."""
    looks: Annotated[dict[str, Json] | None, OMIT_EMPTY] = None
    """For each seat whose agent chose them, the `theme` and `image_size` of its pictures."""
    talk: Annotated[int, _OMIT_ZERO] = 0
    """The most characters of a message, where the seats could talk."""
    tick: Annotated[float, _OMIT_ZERO] = 0
    """The seconds that a step took, if the episode was played in real time."""


class InvalidMove(Record):
    """Why a seat's move was played at random."""

    fault: str
    """One of "wrong", "cut_off" and "refused"."""
    reason: str | None


class Step(Record):
    """One step of an episode. A later record of the same step replaces an earlier one."""

    type: Literal["step"] = "step"
    step: int
    actions: dict[str, str]
    """From each seat that moved to the name of its action."""
    invalid: Annotated[dict[str, InvalidMove], OMIT_EMPTY] = Field(default_factory=dict)
    mistakes: Annotated[dict[str, list[str]], OMIT_EMPTY] = Field(default_factory=dict)
    """By scored seat: the game's names for the mistakes that its move made."""
    rewards: list[float]
    """Of every seat."""
    said: Annotated[dict[str, str], OMIT_EMPTY] = Field(default_factory=dict)
    """By seat: the message that went with its move."""
    time: Annotated[float | None, OMIT_EMPTY] = None
    """When it was played, in seconds since 1970, if a person moved in it on the page."""
    seconds: Annotated[dict[str, float], OMIT_EMPTY] = Field(default_factory=dict)
    """By such a person's seat: how long they took. In real time, a seat that pressed nothing is not here."""

    def timed_as(self, other: "Step") -> "Step":
        """Times are measured, so a step that is played again has none of its own."""
        return self.model_copy(update={"time": other.time, "seconds": other.seconds}) if other.time else self


class Result(Record):
    """The last line of a finished unit. Each task has a subclass with its measures."""

    type: Literal["result"] = "result"
    usage: Usage = Field(default_factory=Usage)


class CountedResult(Result):
    """Of a unit whose moves or answers can be invalid."""

    moves: int
    """How many of them count."""
    faults: dict[str, int]
    """How many of those were invalid, by cause."""


class EpisodeResult(CountedResult):
    mean_return: Annotated[float, Field(alias="return")]
    """Over the scored seats."""
    returns: list[float]
    steps: int
    stratum: int
    """Episodes with the same number had the same seats and start."""
    digest: str
    """The same for episodes that were played alike."""
    events: dict[str, int | float]
    mistakes: dict[str, tuple[int, int]]
    """By name: how often it was made, and at how many moves it could be."""
    cooperation: tuple[int | float, int | float] | None
    """In a dilemma: the cooperative acts, and all acts that count."""
    paper_score: float | None
    """Where the paper scores this game by something other than its return."""
    brief: Annotated[bool, _OMIT_ZERO] = False
    """Whether it is one of the many episodes of networks and baselines in which no mistakes were looked for."""


class AnswerResult(CountedResult):
    answer: Any
    """What was read from the reply: a choice, or facts by name."""
    faults_by_asker: Annotated[dict[str, str], OMIT_EMPTY] = Field(default_factory=dict)
    """In a unit of several calls: the cause for each one whose reply could not be read, by the call's `seat`."""


class MarkedResult(AnswerResult):
    """Of a unit whose answer is marked against a known truth."""

    truth: Any
    """The right choices as a list, or the facts by name."""
    episode: int
    """Answers from one episode are not independent."""
    score: float | None
    """From 0 to 100; None if the unit does not count."""


class Inputs(Record):
    """What decides the results of an agent or a game beside its settings, as digests by name."""

    label: str = ""
    """What messages call it."""
    arguments: Annotated[dict[str, str], OMIT_EMPTY] = Field(default_factory=dict)
    """Of a user's client."""
    files: Annotated[dict[str, str], OMIT_EMPTY] = Field(default_factory=dict)
    """The files and folders that it names."""
    sources: Annotated[dict[str, str], OMIT_EMPTY] = Field(default_factory=dict)
    """The user's modules, and under the label all that their function or object holds."""
    left: Annotated[dict[str, str], OMIT_EMPTY] = Field(default_factory=dict)
    """The arguments and sources that playing has changed, such as a counter, as the last start left them."""
    address: Annotated[str | None, OMIT_EMPTY] = None
    """Of a user's game: MODULE:CLASS."""


class PartPlan(Record):
    planned: int
    """How many units the part has."""
    settings: Json
    """What must stay the same for it to be resumed or extended."""
    about: Json
    """What its summary needs, such as anchors, as it was at the first start."""
    inputs: Annotated[list[str], OMIT_EMPTY] = Field(default_factory=list)
    """The keys of the run's inputs that it depends on."""


class Start(Record):
    """The provenance of one start of a run."""

    time: str
    versions: dict[str, str]
    """Of Python and of packages."""
    commit: str | None = None
    """Of the source of vsenvs, if that is known. It ends in "-dirty" if the source had uncommitted changes."""
    servers: dict[str, str]
    """The address of each served agent."""
    notices: Annotated[list[str], OMIT_EMPTY] = Field(default_factory=list)
    """What had changed since the last start, and did not stop the run."""


class Rescored(Record):
    """What `vsenvs rescore` found: by part, how many answers or moves it `read`, and how many were `different`."""

    answers: dict[str, dict[str, int]]
    moves: dict[str, dict[str, int]]
    notes: list[str]


class Manifest(Record):
    """run.json."""

    format: int = FORMAT
    job: str
    """One of "eval", "crossplay", "mementos" and "study"."""
    agent: str
    """What tables call the run."""
    settings: Json
    """What must stay the same for the run to be resumed: the seed, and each agent's options."""
    inputs: Annotated[dict[str, Inputs], OMIT_EMPTY] = Field(default_factory=dict)
    """By an agent's key or a game's id."""
    parts: dict[str, PartPlan]
    """By name, such as "TASK/GAME"."""
    about: Annotated[Json, OMIT_EMPTY] = Field(default_factory=dict)
    """What the summary needs and a later start may change."""
    starts: list[Start]
    rescored: Annotated[Rescored | None, OMIT_EMPTY] = None
