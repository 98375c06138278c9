"""One completion call over HTTP, from its body to the end of its reply or the client's leaving."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine
from contextlib import aclosing
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from ovkv.server.errors import ApiError
from ovkv.server.http.bodies import BodyReader
from ovkv.server.http.metrics import Metrics
from ovkv.server.http.replies import ReplyFormat
from ovkv.server.http.schema import Call
from ovkv.server.http.tenants import Tenants
from ovkv.server.job import Admitted, Backend, Delta, Event, Usage
from ovkv.server.responses.store import ResponseStore

logger = logging.getLogger(__name__)

CLIENT_LEFT = 499  # nginx's number; it is counted, never sent
_PIECE_BYTES = 1 << 16
_STREAM_HEADERS = {"cache-control": "no-cache", "x-accel-buffering": "no"}  # or nginx would gather the stream


@dataclass(frozen=True)
class Service:
    """What all calls share."""

    backend: Backend
    responses: ResponseStore  # On Ray, these outlive the replicas that have their pages.
    model_name: str
    tenants: Tenants
    bodies: BodyReader
    metrics: Metrics


def error_response(error: ApiError) -> Response:
    return JSONResponse(error.body, error.status, error.headers)


class Exchange(Response):
    """Does the work while it is sent, since only then can a response see its client leave.

    Starlette's own responses notice that late (a stream, at its next chunk) or never (a whole reply).
    """

    def __init__(self, service: Service, route: str, call_type: type[Call]) -> None:
        super().__init__()
        self._service, self._route, self._call_type = service, route, call_type
        self._arrived = perf_counter()
        self._streaming: ReplyFormat | None = None
        self._unsent = b""
        self._outcome = CLIENT_LEFT

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            tenant = self._service.tenants.identify(request.headers.get("authorization"))
            async with self._service.bodies.body(request, tenant) as body:
                await _while_connected(request, self._answer(send, body, tenant))
        except ClientDisconnect:
            pass
        except ApiError as error:
            await self._fail(request, send, error)
        except Exception:
            logger.exception("A call failed")
            await self._fail(request, send, ApiError(500, "The server failed; its log says why"))
        finally:
            self._service.metrics.calls.labels(self._route, str(self._outcome)).inc()

    async def _answer(self, send: Send, body: bytearray, tenant: str) -> None:
        async with (
            self._service.bodies.parsed(self._call_type, body, tenant, self._service.responses) as (call, job),
            aclosing(self._service.backend.generate(job)) as events,
        ):
            admitted = await anext(events)  # Until then, a refusal can still have a status of its own.
            assert isinstance(admitted, Admitted)
            reply = call.reply_format(job, self._service.model_name, admitted.fingerprint)
            with self._service.bodies.answering():
                if job.stream:
                    response = StreamingResponse(self._stream(reply, events), 200, _STREAM_HEADERS, "text/event-stream")
                else:
                    parts = await self._gather(reply, events)
                    headers = {"content-length": str(sum(map(len, parts)))}
                    response = StreamingResponse(self._in_pieces(parts), 200, headers, "application/json")
                await response.stream_response(send)

    async def _stream(self, reply: ReplyFormat, events: AsyncIterator[Event]) -> AsyncIterator[bytes]:
        self._streaming = reply
        if opening := reply.opening():
            yield opening
        async for event in self._measured(events):
            if isinstance(event, Usage):
                self._unsent += await reply.ending(event)
                self._outcome = 200
            else:
                self._unsent += reply.chunk(event)
            if self._unsent and (isinstance(event, Usage) or not event.is_followed or len(self._unsent) > _PIECE_BYTES):
                chunks, self._unsent = self._unsent, b""
                yield chunks

    async def _gather(self, reply: ReplyFormat, events: AsyncIterator[Event]) -> list[bytes]:
        gathered: list[Any] = [event async for event in self._measured(events)]
        return await reply.whole(gathered[:-1], gathered[-1])

    async def _in_pieces(self, parts: list[bytes]) -> AsyncIterator[bytes]:
        """So that the connection can tell a slow reader from one that has stalled."""
        for part in parts:
            for start in range(0, len(part), _PIECE_BYTES):
                yield part[start : start + _PIECE_BYTES]
        self._outcome = 200

    async def _measured(self, events: AsyncIterator[Event]) -> AsyncIterator[Delta | Usage]:
        metrics, first = self._service.metrics, True
        async for event in events:
            assert isinstance(event, Delta | Usage)
            if first:
                metrics.first_token.observe(perf_counter() - self._arrived)
                first = False
            if isinstance(event, Usage):
                metrics.duration.observe(perf_counter() - self._arrived)
                metrics.count_tokens(event)
            yield event

    async def _fail(self, request: Request, send: Send, error: ApiError) -> None:
        self._outcome = error.status
        if self._streaming is not None:
            await send({"type": "http.response.body", "body": self._unsent + self._streaming.failure(error)})
        else:
            await error_response(error)(request.scope, request.receive, send)


async def _while_connected(request: Request, work: Coroutine[None, None, None]) -> None:
    answer, departure = asyncio.create_task(work), asyncio.create_task(_departure(request))
    try:
        await asyncio.wait([answer, departure], return_when=asyncio.FIRST_COMPLETED)
    finally:
        answer.cancel()
        departure.cancel()
    if answer.done():
        answer.result()


async def _departure(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
