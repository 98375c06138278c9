"""An engine's events in OpenAI's shapes: whole, or as the chunks of a stream."""

import asyncio
import json
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from ovkv.server.errors import ApiError
from ovkv.server.job import Candidate, Delta, Job, TokenScores, Usage

Json = dict[str, Any]
utf8_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
_ascii_json = json.JSONEncoder(separators=(",", ":")).encode


def server_event(data: Json) -> bytes:
    """In ASCII on one line, so no text of the model's can end an event."""
    return f"data: {_ascii_json(data)}\n\n".encode()


class ReplyFormat(ABC):
    @abstractmethod
    async def whole(self, deltas: Sequence[Delta], usage: Usage) -> list[bytes]: ...

    def opening(self) -> bytes:
        """A stream is this, a chunk for each delta, and the ending or a failure."""
        return b""

    @abstractmethod
    def chunk(self, delta: Delta) -> bytes: ...

    @abstractmethod
    async def ending(self, usage: Usage) -> bytes: ...

    def failure(self, error: ApiError) -> bytes:
        return server_event(error.body)


class ChoicesFormat(ReplyFormat):
    id_prefix: ClassVar[str]
    whole_object: ClassVar[str]
    chunk_object: ClassVar[str]

    def __init__(self, job: Job, model_name: str, fingerprint: str) -> None:
        self._job = job
        self._head = {"id": f"{self.id_prefix}-{uuid.uuid4().hex}", "created": int(time.time()), "model": model_name}
        self._head["system_fingerprint"] = fingerprint
        self._begun: set[int] = set()

    async def whole(self, deltas: Sequence[Delta], usage: Usage) -> list[bytes]:
        return await asyncio.to_thread(list, self._parts(deltas, usage))

    def _parts(self, deltas: Sequence[Delta], usage: Usage) -> Iterator[bytes]:
        """JSON, a choice at a time: with log probabilities, all at once would take ten times its size to make."""
        head = {**self._head, "object": self.whole_object, "usage": _usage(usage), "choices": []}
        yield utf8_json(head).removesuffix("]}").encode()
        for index in range(self._job.num_choices):
            choice = self._choice(Delta.joined([delta for delta in deltas if delta.index == index]), first=True)
            yield (("," if index else "") + utf8_json(choice)).encode()
        yield b"]}"

    async def ending(self, usage: Usage) -> bytes:
        last = {**self._head, "object": self.chunk_object, "choices": [], "usage": _usage(usage)}
        return (server_event(last) if self._job.include_usage else b"") + b"data: [DONE]\n\n"

    def chunk(self, delta: Delta) -> bytes:
        head = {**self._head, "object": self.chunk_object}
        choice = self._choice(delta, first=delta.index not in self._begun)
        self._begun.add(delta.index)
        return server_event({**head, "choices": [choice], **({"usage": None} if self._job.include_usage else {})})

    def _choice(self, delta: Delta, first: bool) -> Json:
        content = self._content(delta, first)
        logprobs = None if self._job.options.logprobs is None else self._logprobs(delta.scores)
        return {"index": delta.index, **content, "logprobs": logprobs, "finish_reason": delta.finish_reason}

    @abstractmethod
    def _content(self, delta: Delta, first: bool) -> Json: ...

    @abstractmethod
    def _logprobs(self, scores: Sequence[TokenScores]) -> Json: ...


def label(candidate: Candidate) -> str:
    """Part of a character is spelled as in `\\xe2`, so that two such tokens never share a label."""
    return candidate.token.decode(errors="backslashreplace")


def token_entries(scores: Sequence[TokenScores]) -> list[Json]:
    def entry(candidate: Candidate) -> Json:
        return {"token": label(candidate), "logprob": candidate.logprob, "bytes": list(candidate.token)}

    return [entry(each.chosen) | {"top_logprobs": list(map(entry, each.top))} for each in scores]


def _usage(usage: Usage) -> Json:
    return {
        "prompt_tokens": usage.prompt_tokens,
        "completion_tokens": usage.completion_tokens,
        "total_tokens": usage.prompt_tokens + usage.completion_tokens,
        "prompt_tokens_details": {"cached_tokens": usage.cached_tokens},
        "completion_tokens_details": {"reasoning_tokens": usage.reasoning_tokens},
    }
