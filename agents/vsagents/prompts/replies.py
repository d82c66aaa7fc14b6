"""The one reader of a model's reply: as a choice, as facts, or as a description. docs/agents.md has its forms.

It never guesses. Thoughts are dropped first, and a reply that ends inside one is cut off. The last answer then counts.
But two different answers make a reply invalid if only "or" or "and" stands between them, if both are tags or boxes, or
if the later one is a name alone.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from mementos_loader.thoughts import Said, without_thoughts
from vsagents.models.base import Reply
from vsagents.prompts.choices import bare, final_answer, vocabulary
from vsagents.prompts.fields import Field, JsonObject, find_objects
from vsagents.prompts.say import Messages
from vsenvs import names
from vsenvs.facts import Fact
from vsenvs.talk import as_message

Fault: TypeAlias = Literal["wrong", "cut_off", "refused"]
AnyReply: TypeAlias = Reply | str | Mapping[str, Any] | Sequence[Any] | None
"""Also a chat message, or a list of messages or of text parts, as trainers give them."""
Parser: TypeAlias = Callable[[str], str | None]
"""The user's own reading: from a reply's text to the text that is read."""

LONGEST_QUOTE = 4000
"""Of a reply that is shown to the model again."""

# Full-width forms, a minus sign and an ideographic comma. A quote or a backslash would change where a string ends.
_AS_ASCII = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F) if chr(wide - 0xFEE0) not in '"\\'}
_AS_ASCII |= {0x2212: ord("-"), 0x3001: ord(",")}


class Parsed(NamedTuple):
    """What a reply chose, or why there is no choice in it."""

    action: int | None
    reason: str | None = None
    """In words that the model can act on."""
    fault: Fault | None = None
    say: str | None = None
    """With talk, the message that goes with the action."""

    def saying(self, message: str | None) -> "Parsed":
        return self._replace(say=message)


def find_parser(parser: str | Parser | None) -> Parser | None:
    found = names.find(parser) if isinstance(parser, str) else parser
    if parser is not None and not callable(found):
        raise ValueError("parser is MODULE:NAME, where NAME(text) returns the text that is read.")
    return found


def as_reply(reply: AnyReply) -> Reply:
    return reply if isinstance(reply, Reply) else Reply(_text_of(reply))


def _text_of(content: Any) -> str:
    """Of a conversation, the model's last turn; of parts, those that are text."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, Mapping) and content.keys() & {"role", "content", "type", "text"}:
        is_text = content.get("type", "text") in ("text", "output_text", "message")
        return _text_of(content.get("content", content.get("text"))) if is_text else ""
    if not isinstance(content, list | tuple):
        kind = type(content).__name__
        raise ValueError(f"A reply, if not chat messages or text parts, is a str or a vsagents.Reply, not {kind}.")
    if messages := [each for each in content if isinstance(each, Mapping) and "role" in each]:
        return _text_of(next((each for each in reversed(messages) if each["role"] in ("assistant", "model")), None))
    return "".join(map(_text_of, content))


def quoted(reply: AnyReply) -> str:
    """A reply as the model is shown it again. The template of gpt-oss refuses a turn that has its channels in it."""
    text = as_reply(reply).text
    return (without_thoughts(text).text if "<|channel|>" in text else text)[-LONGEST_QUOTE:]


def _said(reply: AnyReply, parser: Parser | None, messages: Messages | None = None) -> tuple[Said, Fault]:
    """What is read of a reply, and what it counts as if that has no answer."""
    reply = as_reply(reply)
    if reply.finish == "refusal":
        return Said("", False), "refused"
    text = parser(reply.text) if parser else reply.text
    if not isinstance(text, str | None):
        raise ValueError(f"A parser returns a str, or None for no answer, not {type(text).__name__}.")
    said = (messages.set_aside if messages else without_thoughts)(text or "")
    return said, "cut_off" if said.unfinished or reply.finish == "length" else "wrong"


def read_text(reply: AnyReply, parser: Parser | None = None) -> tuple[str, Fault | None]:
    """A reply in free words, and whether it was cut off or refused."""
    said, fault = _said(reply, parser)
    return said.text, None if fault == "wrong" else fault


def read_choice(
    reply: AnyReply,
    choices: Sequence[str],
    key: str = "action",
    parser: Parser | None = None,
    spellings: Mapping[str, str] | None = None,
    talk: int = 0,
) -> Parsed:
    """The place in `choices` of the one that a reply ends on.

    `spellings` leads from further words to the names that they mean. It should have the names that are no choice now
    as well, so that none of them is taken for a choice that is spelt nearly alike. With `talk`, a message of up to
    so many characters is read too.
    """
    messages = Messages() if talk else None
    said, fault = _said(reply, parser, messages)
    text = said.marked.translate(_AS_ASCII)
    known = vocabulary(tuple({**(spellings or {}), **{choice: choice for choice in choices}}.items()))
    answers, ends_reply = final_answer(text, key, known)
    # A reply that was cut off might have gone on to another answer, unless the user's parser has settled on one.
    if fault == "cut_off" and (said.unfinished or not (ends_reply or (parser and known.find(said.marked)))):
        return Parsed(None, "Your reply was cut off before its answer. Be briefer.", fault)
    if not answers:
        return Parsed(None, f"Your reply has no {key} that can be read.", fault)
    shown = [json.dumps(answer.strip()[:60]) for answer in answers]
    if len(answers) > 1:
        return Parsed(None, f"Your reply gives both {' and '.join(shown)}. Give one {key}.", fault)
    if (name := known.find(answers[0])) not in choices:
        return Parsed(None, f"{shown[0]} is not one of the choices.", fault)
    message = messages.sent(text, key, lambda answer: known.find(answer) == name) if messages else ""
    return Parsed(choices.index(name), say=as_message(message, talk) or None)


def read_facts(
    reply: AnyReply, facts: Mapping[str, Fact], parser: Parser | None = None
) -> tuple[dict[str, Hashable], Fault | None]:
    """Each fact that a reply states readably, and the fault if there is none. One broken fact spoils no other."""
    said, fault = _said(reply, parser)
    keys = vocabulary(tuple((spelling, key) for key in facts for spelling in (key, _american(key))))
    last: dict[str, tuple[JsonObject, list[Field]]] = {}
    for found in find_objects(said.text.translate(_AS_ASCII)):
        stated = defaultdict(list)
        for field in found.fields:
            # Dots are the form that was asked for, said again.
            if (key := keys.find(field.key)) and not found.written(field).startswith(("...", "\u2026")):
                stated[key].append(field)
        last |= {key: (found, fields) for key, fields in stated.items()}
    answer = {}
    for key, (found, fields) in last.items():
        try:
            # A key that one object gives two values has none.
            (answer[key],) = {facts[key].form.read(found.value(each)) for each in _outermost(fields)}
        except (ValueError, RecursionError):
            continue
    return answer, None if answer else fault


def _outermost(fields: Sequence[Field]) -> list[Field]:
    """Only the first and the last of them: mending a value is slow, and a reply may repeat a key without end."""
    depth = min(field.depth for field in fields)
    level = [field for field in fields if field.depth == depth]
    return [level[0], *level[1:][-1:]]


def _american(key: str) -> str:
    return bare(key).replace("colour", "color").replace("centre", "center")
