"""An engine's events in the shapes of the Responses API. A whole response is what its stream would end with."""

import asyncio
import time
import uuid
from collections.abc import Awaitable, Callable, Iterator, Sequence
from itertools import count

from ovkv.generation.reply import assistant_message, whole_calls
from ovkv.server.errors import ApiError
from ovkv.server.http.replies import Json, ReplyFormat, server_event, token_entries, utf8_json
from ovkv.server.job import Delta, Usage
from ovkv.text.messages import Message
from ovkv.text.tools.parser import CallPiece

_PARTS = {"message": "output_text", "reasoning": "reasoning_text"}


class ResponseFormat(ReplyFormat):
    """Its generators share their dicts with the response, so each event is encoded before the next is made."""

    def __init__(self, settings: Json, keep: Callable[[Message, bytes], Awaitable[bool]]) -> None:
        """`keep` takes the finished response's message and body, and says whether it stored them."""
        self._keep, self._numbers = keep, count()
        self._output: list[Json] = []
        self._item: Json | None = None  # the one that is being written
        self._deltas: list[Delta] = []
        head = {"object": "response", "created_at": int(time.time()), "status": "in_progress"}
        unknown = dict.fromkeys(("completed_at", "error", "incomplete_details"))
        self._response: Json = head | unknown | settings | {"output": self._output}

    async def whole(self, deltas: Sequence[Delta], usage: Usage) -> list[bytes]:
        def finish() -> None:
            for delta in deltas:
                list(self._add(delta))
            self._end(usage)

        await asyncio.to_thread(finish)
        return [await self._kept_body()]

    def opening(self) -> bytes:
        kinds = "response.created", "response.in_progress"
        return b"".join(self._encode({"type": kind, "response": self._response}) for kind in kinds)

    def chunk(self, delta: Delta) -> bytes:
        return b"".join(map(self._encode, self._add(delta)))

    async def ending(self, usage: Usage) -> bytes:
        events = self._end(usage)
        await self._kept_body()
        return b"".join(map(self._encode, events))

    def failure(self, error: ApiError) -> bytes:
        code = "server_error" if error.status >= 500 else "invalid_prompt"
        self._response |= {"status": "failed", "store": False, "error": {"code": code, "message": error.message}}
        self._response |= {"completed_at": None, "incomplete_details": None}  # if it failed to be stored
        # The openai client raises for an event that has `error`.
        notice = {"type": "error", "code": error.code, "message": error.message, "param": error.param, **error.body}
        return self._encode(notice) + self._encode({"type": "response.failed", "response": self._response})

    def _encode(self, event: Json) -> bytes:
        return f"event: {event['type']}\n".encode() + server_event(event | {"sequence_number": next(self._numbers)})

    def _add(self, delta: Delta) -> Iterator[Json]:
        self._deltas.append(delta)
        if delta.reasoning:
            yield from self._add_text("reasoning", delta.reasoning, {})
        if delta.text or (delta.finish_reason and not self._output and not delta.calls):
            yield from self._add_text("message", delta.text, {"logprobs": token_entries(delta.scores)})
        for piece in delta.calls:
            yield from self._add_call(piece)

    def _add_text(self, kind: str, text: str, more: Json) -> Iterator[Json]:
        if self._item is None or self._item["type"] != kind:
            part: Json = {"type": _PARTS[kind], "text": ""}
            if kind == "message":
                part |= {"annotations": [], "logprobs": []}
                yield from self._open({"id": new_id("msg"), "type": kind, "role": "assistant", "content": []})
            else:
                yield from self._open({"id": new_id("rs"), "type": kind, "summary": [], "content": []})
            self._output[-1]["content"].append(part)
            yield self._about_item("content_part.added", content_index=0, part=part)
        (part,) = self._output[-1]["content"]
        for key, value in {"text": text, **more}.items():
            part[key] += value
        yield self._about_item(f"{part['type']}.delta", content_index=0, delta=text, **more)

    def _add_call(self, piece: CallPiece) -> Iterator[Json]:
        if self._item is None or self._item.get("call_id") != piece.id:
            fields = {"call_id": piece.id, "name": piece.name, "arguments": ""}
            yield from self._open({"id": new_id("fc"), "type": "function_call", **fields})
        self._output[-1]["arguments"] += piece.arguments
        yield self._about_item("function_call_arguments.delta", delta=piece.arguments)
        if piece.is_last:
            yield from self._close("completed")

    def _open(self, item: Json) -> Iterator[Json]:
        yield from self._close("completed")
        self._item = item | {"status": "in_progress"}
        self._output.append(self._item)
        yield {"type": "response.output_item.added", "output_index": len(self._output) - 1, "item": self._item}

    def _close(self, status: str) -> Iterator[Json]:
        if (item := self._item) is None:
            return
        if item["type"] == "function_call":
            yield self._about_item("function_call_arguments.done", name=item["name"], arguments=item["arguments"])
        else:
            (part,) = item["content"]
            whole = {key: part[key] for key in ("text", "logprobs") if key in part}
            yield self._about_item(f"{part['type']}.done", content_index=0, **whole)
            yield self._about_item("content_part.done", content_index=0, part=part)
        self._item, item["status"] = None, status
        yield {"type": "response.output_item.done", "output_index": len(self._output) - 1, "item": item}

    def _about_item(self, kind: str, **fields: object) -> Json:
        place = {"item_id": self._output[-1]["id"], "output_index": len(self._output) - 1}
        return {"type": f"response.{kind}", **place, **fields}

    def _end(self, usage: Usage) -> list[Json]:
        response = self._response
        response["status"] = status = "incomplete" if self._deltas[-1].finish_reason == "length" else "completed"
        if status == "completed":
            response["completed_at"] = int(time.time())
        else:
            response["incomplete_details"] = {"reason": "max_output_tokens"}
        response["usage"] = {
            "input_tokens": usage.prompt_tokens,
            "input_tokens_details": {"cached_tokens": usage.cached_tokens, "cache_write_tokens": 0},
            "output_tokens": usage.completion_tokens,
            "output_tokens_details": {"reasoning_tokens": usage.reasoning_tokens},
            "total_tokens": usage.prompt_tokens + usage.completion_tokens,
        }
        return [*self._close(status), {"type": f"response.{status}", "response": response}]

    async def _kept_body(self) -> bytes:
        reply, response = Delta.joined(self._deltas), self._response
        body = await asyncio.to_thread(lambda: utf8_json(response).encode())
        message = assistant_message(reply.text, reply.reasoning, whole_calls(reply.calls))
        if not response["store"] or await self._keep(message, body):
            return body
        response["store"] = False
        return utf8_json(response).encode()


def new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex}"
