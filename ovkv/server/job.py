"""What the HTTP side asks of an engine, and what comes back. Plain values, since on Ray they cross processes."""

from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from ovkv.generation.language_model import LanguageModel
from ovkv.generation.options import Options
from ovkv.text.messages import Message
from ovkv.text.tools.parser import CallPiece


@dataclass(frozen=True)
class ChatPrompt:
    messages: list[Message]
    field: str = "messages"  # as the route names them, and the reply's schema
    schema_field: str = "response_format"


Prompt = ChatPrompt | str | list[int]


@dataclass(frozen=True, repr=False)  # so that no log can show a prompt
class Job:
    prompts: list[Prompt]
    tenant: str
    body_bytes: int
    cache_scope: str
    routing_key: str  # the same for every turn of a conversation
    n: int
    max_tokens: int | None
    max_tokens_field: str  # as the caller spelled it
    options: Options  # but for the length and the seed
    seeds: list[int]  # one for each prompt
    stream: bool
    include_usage: bool
    echo: bool = False
    response_id: str | None = None  # if its state is to be kept for branches
    previous_id: str | None = None  # of the response that it goes on from

    @property
    def num_choices(self) -> int:
        return len(self.prompts) * self.n

    @property
    def prompt_field(self) -> str:
        return self.prompts[0].field if isinstance(self.prompts[0], ChatPrompt) else "prompt"


class Candidate(NamedTuple):
    token: bytes
    logprob: float


class TokenScores(NamedTuple):
    chosen: Candidate
    top: list[Candidate]
    offset_chars: int  # where the token starts in its choice's text


@dataclass(frozen=True)
class Admitted:
    """The job is valid and has room: from here on it cannot be refused."""

    fingerprint: str  # of the engine that runs it


@dataclass(frozen=True)
class Delta:
    index: int
    text: str
    scores: list[TokenScores]
    finish_reason: str | None
    reasoning: str = ""
    calls: tuple[CallPiece, ...] = ()
    is_followed: bool = field(default=False, compare=False)  # at once by another, so the two can share a write

    @staticmethod
    def joined(deltas: Sequence["Delta"]) -> "Delta":
        """All of one choice's."""
        text, reasoning = "".join(x.text for x in deltas), "".join(x.reasoning for x in deltas)
        scores, calls = [each for x in deltas for each in x.scores], tuple(each for x in deltas for each in x.calls)
        return Delta(deltas[0].index, text, scores, deltas[-1].finish_reason, reasoning, calls)


class Usage(NamedTuple):
    prompt_tokens: int
    cached_tokens: int
    completion_tokens: int
    reasoning_tokens: int = 0  # among those


Event = Admitted | Delta | Usage
Question = Callable[[LanguageModel], dict[str, Any]]  # one that takes no step, and can be pickled
EngineStats = dict[str, int]  # by the name of its gauge in /metrics


class Backend(Protocol):
    """One engine, or many behind Ray. Every failure is an ApiError."""

    def generate(self, job: Job) -> AsyncGenerator[Event, None]:
        """Admitted, then deltas, then Usage. The work waits for a reader that lags, and stops when it closes."""

    async def ask(self, question: Question, tenant: str, body_bytes: int) -> dict[str, Any]: ...

    def forget(self, response_id: str) -> None:
        """Gives up a stored response's state, without waiting."""

    async def erase(self, cache_scope: str) -> None:
        """Removes its states, prefixes and images, and those of the scopes within it, from memory and from disk."""

    def forget_all(self) -> None:
        """For when the last call has ended."""

    async def check_health(self) -> None: ...

    async def read_stats(self) -> Mapping[str, EngineStats]:
        """By replica."""

    async def close(self) -> None:
        """Ends every call that is left with a 503."""
