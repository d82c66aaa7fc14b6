"""What a model is: one method, from a request to a reply."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

Message: TypeAlias = dict[str, Any]
"""A chat message as OpenAI's protocol has it. Pictures are data URLs: PNG from the games, and JPEG for photographs."""
Finish: TypeAlias = Literal["stop", "length", "refusal"]
SAY = "say"
"""The key under which an answer has its message to the other players."""


@dataclass(frozen=True)
class Request:
    messages: list[Message]
    choices: tuple[str, ...] | None = None
    """With `constrain`: the reply should end with `{"<key>": <one of these>}`. A client may ignore it."""
    key: str = "action"
    think: bool = False
    """Whether a constrained reply may reason first."""
    seed: int | None = None
    """For a client that samples in this process."""
    talk: int = 0
    """With talk, the most characters of the answer's "say". A longer one is cut when it is read."""

    def schema(self) -> dict[str, Any]:
        """The JSON schema of a constrained reply."""
        fields: dict[str, Any] = {"reasoning": {"type": "string"}} if self.think else {}
        fields[self.key] = {"type": "string", "enum": list(self.choices or ())}
        fields |= {SAY: {"type": "string"}} if self.talk else {}
        return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


@dataclass(frozen=True)
class Reply:
    text: str
    reasoning: str = ""
    """Thinking that came apart from the text. It is stored, and never read for an answer."""
    finish: Finish = "stop"
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int = 0
    """Those of the input tokens that the provider read from its cache."""
    model: str | None = None
    """The id that the server gave."""
    billing: dict[str, float | str] = field(default_factory=dict, hash=False)
    """What else decides its price, such as `cache_write_tokens` and `service_tier`, or the `cost` that was billed."""
    dtype: str | None = None
    """The type of number that a model in this process computed in."""


class Model(ABC):
    """Subclass this to bring your own client.

    A resumed run knows a client by its attributes. Name those that cannot change a reply, such as a key, in the tuple
    `resume_ignores`, or make them dataclass fields with `compare=False`. Give the class a `max_tokens` if replies have
    a token limit, so that a budget can rely on it.
    """

    @abstractmethod
    def complete(self, request: Request) -> Reply | str:
        """Answer one request. Raise `TransientError` to have it sent again; any other error stops a run."""


class ModelError(RuntimeError):
    """No request can succeed until the user changes something, so a run stops at once."""


class RequestFailed(ModelError):
    """This request failed for good, but others may succeed. Its unit stays unfinished."""


class RequestRefused(RequestFailed):
    """The server will not take this prompt, for its length or its content. That says nothing about the next one."""


class TransientError(ModelError):
    """The request may succeed if it is sent again, after `retry_after` seconds if the server says so."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unanswered(TransientError):
    """The request reached the server and may have been billed, but no reply came back."""
