"""Many engines behind a Ray Serve handle, as one Backend."""

import asyncio
import uuid
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, contextmanager, suppress
from typing import Any

from ray.exceptions import ActorDiedError, ActorUnavailableError, NodeDiedError, ObjectLostError, RayError
from ray.serve.exceptions import BackPressureError, DeploymentUnavailableError
from ray.serve.handle import DeploymentHandle

from ovkv.server.errors import ApiError, not_erased, queue_full
from ovkv.server.job import EngineStats, Event, Job, Question, Usage
from ovkv.server.limits import HEALTH_SECONDS, MAX_UNREAD_DELTAS, Limits
from ovkv.server.ray.bursts import BEAT_SECONDS, Burst
from ovkv.server.replay import Replay

_ATTEMPTS = 3  # then the call itself may be what kills them
_ACKNOWLEDGED_AT_ONCE = MAX_UNREAD_DELTAS // 2
# A node that loses its power or its network closes no connection, and Ray takes over a minute to give it up. After
# this long, Ray's router also asks a replica again before it gives it a call.
_SILENCE_SECONDS = 5 * BEAT_SECONDS
_PROBE_SECONDS = 5  # for one replica's health check
_SCRAPE_SECONDS = 9  # Prometheus waits for 10.


class _Silent(Exception):
    """A replica has stopped answering."""


_LOST = ActorDiedError, ActorUnavailableError, NodeDiedError, ObjectLostError, _Silent


def _all_lost() -> ApiError:
    return ApiError(503, f"{_ATTEMPTS} replicas were lost while answering this call", code="replica_lost")


async def _next_burst(call: AsyncIterator[Burst]) -> Burst:
    try:
        async with asyncio.timeout(_SILENCE_SECONDS):
            return await anext(call)
    except TimeoutError:
        raise _Silent from None


class ReplicaBackend:
    def __init__(self, engines: DeploymentHandle, limits: Limits) -> None:
        self._engines, self._limits = engines, limits
        # For a replica to speak; Ray's own queue would wait forever. One that is busy refuses a call by itself.
        self._patience = max(limits.queue_seconds, _SILENCE_SECONDS + 2 * _PROBE_SECONDS)
        self._notices: set[asyncio.Task[list[Any]]] = set()

    async def generate(self, job: Job) -> AsyncGenerator[Event, None]:
        replay = Replay()
        for _ in range(_ATTEMPTS):
            with suppress(*_LOST), self._refusals():
                async with aclosing(self._attempt(job)) as events:
                    async for event in events:
                        if replay.is_new(event):
                            yield event
                return
        raise _all_lost()

    async def ask(self, question: Question, tenant: str, body_bytes: int) -> dict[str, Any]:
        for _ in range(_ATTEMPTS):
            with suppress(*_LOST), self._refusals():
                async with asyncio.timeout(self._patience):
                    answer = await self._engines.ask.remote(question, tenant, body_bytes)
                if isinstance(answer, ApiError):
                    raise answer
                return dict(answer)
        raise _all_lost()

    @contextmanager
    def _refusals(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            message = f"No replica took the call within {self._patience} s; those that failed are not back"
            raise ApiError(503, message, code="replica_lost") from None
        except BackPressureError:
            raise queue_full(self._limits.max_queue) from None
        except DeploymentUnavailableError:
            raise ApiError(503, "No replica could be started", code="engine_error") from None

    async def _attempt(self, job: Job) -> AsyncGenerator[Event, None]:
        async with asyncio.timeout(self._patience):
            attempt_id, call, burst = await self._start(job)
        num_read = 0
        outcome: Event | ApiError | None = None
        try:
            while True:
                for outcome in burst:
                    if isinstance(outcome, ApiError):
                        raise outcome
                    yield outcome
                    num_read += 1
                    if job.stream and num_read % _ACKNOWLEDGED_AT_ONCE == 0:
                        self._tell_all("acknowledge", attempt_id, _ACKNOWLEDGED_AT_ONCE)
                if isinstance(outcome, Usage):
                    return
                burst = await _next_burst(call)
        finally:
            if not isinstance(outcome, Usage | ApiError):
                call.cancel()

    async def _start(self, job: Job) -> tuple[str, Any, Burst]:
        """Until a replica has spoken, silence may also mean that none is up, so it uses up no attempt."""
        while True:
            attempt_id = uuid.uuid4().hex
            call = self._engines.options(stream=True, session_id=job.routing_key).generate.remote(job, attempt_id)
            try:
                return attempt_id, call, await _next_burst(call)
            except BaseException as error:
                call.cancel()
                if not isinstance(error, _Silent):
                    raise

    def forget(self, response_id: str) -> None:
        self._tell_all("forget", response_id)

    async def erase(self, cache_scope: str) -> None:
        answers = await self._broadcast("erase", cache_scope)
        if not answers or any(isinstance(answer, BaseException) for answer in answers):
            raise not_erased("A replica failed or did not answer")

    def forget_all(self) -> None:
        """The replicas are stopped next, and their states go with them."""

    def _tell_all(self, method: str, *arguments: object) -> None:
        """Without waiting, or a replica that hangs would hold up the streams of the others."""
        task = asyncio.create_task(self._ask_all(method, *arguments))
        self._notices.add(task)
        task.add_done_callback(self._notices.discard)

    async def check_health(self) -> None:
        everyone = asyncio.create_task(self._ask_all("is_healthy"))
        try:
            # Their answers come together, so a silent replica holds them all back. Then any other's will do.
            while not (await asyncio.wait([everyone], timeout=BEAT_SECONDS))[0]:
                with suppress(TimeoutError, BackPressureError, DeploymentUnavailableError, RayError):
                    async with asyncio.timeout(_PROBE_SECONDS):
                        if await self._engines.is_healthy.remote():
                            return
        finally:
            everyone.cancel()
        if not any(everyone.result()):
            raise ApiError(503, "No replica can step", code="engine_error")

    async def read_stats(self) -> dict[str, EngineStats]:
        return dict(await self._ask_all("read_stats", seconds=_SCRAPE_SECONDS))

    async def _ask_all(self, method: str, *arguments: object, seconds: float = 2 * HEALTH_SECONDS) -> list[Any]:
        """The answers of the replicas that are alive; none, if one is silent."""
        answers = await self._broadcast(method, *arguments, seconds=seconds)
        return [answer for answer in answers if not isinstance(answer, BaseException)]

    async def _broadcast(self, method: str, *arguments: object, seconds: float = 2 * HEALTH_SECONDS) -> list[Any]:
        try:
            return await self._engines.broadcast(method, *arguments).results_async(
                timeout_s=seconds, return_exceptions=True
            )
        except (TimeoutError, DeploymentUnavailableError, RayError):
            return []

    async def close(self) -> None:
        await self._ask_all("close")
