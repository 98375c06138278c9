"""From a call's body to its job, within limits of size and time."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from starlette.requests import Request

from ovkv.server.errors import ApiError
from ovkv.server.http.schema import Call
from ovkv.server.job import Job
from ovkv.server.limits import BODY_SECONDS, MAX_BODIES_HELD, SMALL_BODY_BYTES, Limits
from ovkv.server.preprocessing import Preprocessor, Result
from ovkv.server.responses.store import ResponseStore


class BodyReader:
    def __init__(self, model_name: str, limits: Limits) -> None:
        self._model_name, self._max_bytes = model_name, limits.max_body_bytes
        self._preprocessor = Preprocessor(limits.queue_seconds, lambda: self._num_answering > 0)
        self._held_bytes: Counter[str] = Counter()
        self._num_answering = 0

    def check_model(self, name: str) -> None:
        if name != self._model_name:
            message = f"There is no model {name!r} here; this server runs {self._model_name!r}"
            raise ApiError(404, message, "model", "model_not_found")

    @asynccontextmanager
    async def body(self, request: Request, tenant: str) -> AsyncIterator[bytearray]:
        """It counts against its tenant from its first byte to the end of the block."""
        # Any web page may post plain text to a server on loopback, but not JSON.
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise ApiError(415, "Send the body with 'Content-Type: application/json'")
        self._check_size(int(request.headers.get("content-length", 0)), tenant)
        body = bytearray()
        try:
            try:
                async with asyncio.timeout(BODY_SECONDS):
                    async for part in request.stream():
                        body += part
                        self._held_bytes[tenant] += len(part)
                        self._check_size(len(body), tenant)
            except TimeoutError:
                raise ApiError(408, f"The body did not arrive within {BODY_SECONDS:g} s") from None
            yield body
        finally:
            self._held_bytes[tenant] -= len(body)

    def _check_size(self, num_bytes: int, tenant: str) -> None:
        if num_bytes > self._max_bytes:
            raise ApiError(
                413, f"The body is larger than the limit of {self._max_bytes:,} bytes", code="body_too_large"
            )
        self._check_room(num_bytes, tenant)

    def _check_room(self, num_bytes: int, tenant: str) -> None:
        if num_bytes > SMALL_BODY_BYTES and self._held_bytes[tenant] > (most := MAX_BODIES_HELD * self._max_bytes):
            raise ApiError(429, f"The server is busy with over {most:,} bytes of this key's calls", code="queue_full")

    @asynccontextmanager
    async def parsed(
        self, call_type: type[Call], body: bytearray, tenant: str, store: ResponseStore
    ) -> AsyncIterator[tuple[Call, Job]]:
        """Each call has its own copy of the history that it goes on from, so that counts as its body does."""

        def parse() -> tuple[Call, Job | Callable[[], Awaitable[int]]]:
            call = call_type.parse(bytes(body))
            self.check_model(call.model)
            return call, call.recall(store, tenant) or call.to_job(tenant, len(body))

        call, job_or_recall = await self.in_turn(tenant, body, parse)
        if isinstance(job_or_recall, Job):
            yield call, job_or_recall
            return
        history_bytes = await job_or_recall()
        self._check_room(nbytes := len(body) + history_bytes, tenant)
        self._held_bytes[tenant] += history_bytes
        try:
            yield call, await self._preprocessor.run(tenant, nbytes, lambda: call.to_job(tenant, nbytes))
        finally:
            self._held_bytes[tenant] -= history_bytes

    async def in_turn(self, tenant: str, body: bytearray, work: Callable[[], Result]) -> Result:
        return await self._preprocessor.run(tenant, len(body), work)

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Large bodies give way to replies that are under way."""
        self._num_answering += 1
        try:
            yield
        finally:
            self._num_answering -= 1
