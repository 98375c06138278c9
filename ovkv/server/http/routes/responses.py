"""/v1/responses."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal, Self

from fastapi import FastAPI, Request, Response
from pydantic import Field, field_validator, model_validator

from ovkv.server.errors import bad_field
from ovkv.server.http.exchange import Exchange, Service
from ovkv.server.http.replies import Json
from ovkv.server.http.routes.conversation import ConversationCall, NamedSchema, opening_of, schema_for
from ovkv.server.http.routes.response_events import ResponseFormat, new_id
from ovkv.server.http.routes.response_items import read_items
from ovkv.server.http.schema import Fields, TokenCount, TopLogprobs
from ovkv.server.job import ChatPrompt, Job
from ovkv.server.responses.records import StoredResponse, messages_in, with_turn
from ovkv.server.responses.store import ResponseStore
from ovkv.text.messages import Message
from ovkv.text.tools.definitions import name_of

_ECHOED = {"instructions", "max_output_tokens", "parallel_tool_calls", "previous_response_id"}
_ECHOED |= {"store", "temperature", "top_logprobs", "top_p"}
_ECHOED_IF_GIVEN = {"prompt_cache_key", "safety_identifier", "user"}  # OpenAI's schema has no null for these.


class _Format(NamedSchema):
    type: Literal["text", "json_object", "json_schema"] = "text"

    @model_validator(mode="after")
    def _check_schema(self) -> Self:
        schema_for(self.type, self)
        return self


class _Text(Fields):
    neutral = Fields.neutral | {"verbosity": ["medium"]}

    format: _Format = _Format()


class _Reasoning(Fields):
    """The reasoning is given whole, and has no summary. `effort` is refused."""

    neutral = Fields.neutral | {"summary": ["auto"], "context": ["auto"]}


class ResponsesCall(ConversationCall):
    neutral = ConversationCall.neutral | {"n": [1], "background": [False], "truncation": ["disabled"]}
    ignored = frozenset({"max_tool_calls"})  # It counts the calls of OpenAI's own tools.

    input: list[Any] = Field([])
    instructions: str | None = None
    previous_response_id: str | None = None
    store: bool = True
    max_output_tokens: TokenCount | None = None
    text: _Text = _Text()
    reasoning: _Reasoning | None = None
    include: list[str] = Field([])  # All but logprobs belong to what no response of ours holds.
    top_logprobs: TopLogprobs = 0

    _id: str
    _store: ResponseStore
    _previous: StoredResponse | None = None
    _new_messages: list[Message]

    @field_validator("input", mode="before")
    @classmethod
    def _as_items(cls, given: Any) -> Any:
        return [{"role": "user", "content": given}] if isinstance(given, str) else given

    def recall(self, store: ResponseStore, tenant: str) -> Callable[[], Awaitable[int]] | None:
        self._store = store
        return None if self.previous_response_id is None else partial(self._recall, tenant, self.previous_response_id)

    async def _recall(self, tenant: str, response_id: str) -> int:
        self._previous = await self._store.get(tenant, response_id, "previous_response_id")
        return sum(len(turn.data) for turn in self._previous.turns)

    def _cache_scope(self, tenant: str) -> str:
        if self.cache_salt is None and self._previous is not None:
            return self._previous.cache_scope  # or the history would be cached where its salt was to keep it from
        return super()._cache_scope(tenant)

    def to_job(self, tenant: str, body_bytes: int) -> Job:
        options = self._conversation_options(schema_for(self.text.format.type, self.text.format))
        history = [] if self._previous is None else messages_in(self._previous.turns)
        self._new_messages = read_items(self.input, history)
        if not (messages := [*history, *self._new_messages]):
            raise bad_field("input", "required")
        if self.instructions:
            messages = [Message(role="system", content=self.instructions), *messages]
        self._id = new_id("resp")
        job = self._job(
            tenant,
            [ChatPrompt(messages, "input", "text.format")],
            opening_of(messages),
            body_bytes=body_bytes,
            max_tokens=self.max_output_tokens,
            max_tokens_field="max_output_tokens",
            top_logprobs=self.top_logprobs if "message.output_text.logprobs" in self.include else None,
            options=options,
            response_id=self._id if self.store else None,
            previous_id=self.previous_response_id,
        )
        if self._previous is None or self.prompt_cache_key:
            return job
        return replace(job, routing_key=self._previous.routing_key)

    def reply_format(self, job: Job, model_name: str, fingerprint: str) -> ResponseFormat:
        choice = job.options.tool_choice
        unset = dict.fromkeys(("description", "parameters", "strict"))
        settings = self.model_dump(include=_ECHOED | (_ECHOED_IF_GIVEN & self.model_fields_set)) | {
            "id": self._id,
            "model": model_name,
            "system_fingerprint": fingerprint,
            "tools": [{"type": "function", **unset, **tool["function"]} for tool in job.options.tools],
            "tool_choice": choice if isinstance(choice, str) else {"type": "function", "name": name_of(choice)},
            "text": self.text.model_dump(by_alias=True, exclude_none=True),
            "metadata": self.metadata or {},
            "reasoning": {"effort": None, "summary": None},
            "background": False,
            "truncation": "disabled",
            "service_tier": "default",
        }
        return ResponseFormat(settings, partial(self._keep, job))

    async def _keep(self, job: Job, reply: Message, body: bytes) -> bool:
        turns = with_turn(self._previous.turns if self._previous else [], self._id, [*self._new_messages, reply])
        return await self._store.put(
            job.tenant, StoredResponse(self._id, turns, job.cache_scope, job.routing_key, body)
        )


def add_response_routes(app: FastAPI, service: Service) -> None:
    @app.post("/v1/responses")
    async def create() -> Response:
        return Exchange(service, "responses", ResponsesCall)

    @app.get("/v1/responses/{response_id}")
    async def retrieve(request: Request, response_id: str) -> Response:
        stored = await service.responses.get(tenant_of(request), response_id)
        if request.query_params.get("stream", "false") != "false":
            raise bad_field("stream", "a stored response is not streamed again")
        return Response(stored.body, media_type="application/json")

    @app.delete("/v1/responses/{response_id}")
    async def delete(request: Request, response_id: str) -> Json:
        await service.responses.delete(tenant_of(request), response_id)
        service.backend.forget(response_id)
        return {"id": response_id, "object": "response.deleted", "deleted": True}

    def tenant_of(request: Request) -> str:
        return service.tenants.identify(request.headers.get("authorization"))
