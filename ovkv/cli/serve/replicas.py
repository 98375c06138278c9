"""Many engines behind a Ray Serve handle, as one Backend."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from typing import Any

from ray.exceptions import ActorDiedError, ActorUnavailableError, RayError
from ray.serve.exceptions import BackPressureError, DeploymentUnavailableError
from ray.serve.handle import DeploymentHandle

from ovkv.cli.serve.batches import Batch
from ovkv.cli.serve.errors import ApiError, queue_full, queue_timeout, shutting_down
from ovkv.cli.serve.job import EngineStats, Event, Job, Usage
from ovkv.cli.serve.limits import HEALTH_SECONDS, Limits
from ovkv.cli.serve.replay import Replay

_ATTEMPTS = 3  # then the call itself may be what kills them
_POLL_SECONDS = 0.05
_FAREWELL_SECONDS = 5


class ReplicaBackend:
    def __init__(self, engines: DeploymentHandle, limits: Limits) -> None:
        self._engines, self._limits = engines, limits
        self._num_calls = 0
        self._draining = False

    async def generate(self, job: Job) -> AsyncGenerator[Event, None]:
        if self._draining:
            raise shutting_down()
        delivered: list[Event] = []
        self._num_calls += 1
        try:
            for _ in range(_ATTEMPTS):
                replay = Replay(delivered)
                with suppress(ActorDiedError, ActorUnavailableError):
                    async with aclosing(self._attempt(job)) as events:
                        async for event in events:
                            if replay.is_new(event):
                                delivered.append(event)
                                yield event
                    return
            raise ApiError(503, f"{_ATTEMPTS} replicas were lost while answering this call", code="replica_lost")
        finally:
            self._num_calls -= 1

    async def _attempt(self, job: Job) -> AsyncGenerator[Event, None]:
        call: Any = self._engines.options(stream=True, session_id=job.routing_key).generate.remote(job)
        batches: AsyncIterator[Batch] = aiter(call)
        outcome: Event | ApiError | None = None
        try:
            async with asyncio.timeout(self._limits.queue_seconds):  # Ray's own queue would wait forever.
                batch = await anext(batches)
            while True:
                for outcome in batch:
                    if isinstance(outcome, ApiError):
                        raise outcome
                    yield outcome
                if isinstance(outcome, Usage):
                    return
                batch = await anext(batches)
        except TimeoutError:
            raise queue_timeout(self._limits.queue_seconds) from None
        except BackPressureError:
            raise queue_full(self._limits.max_queue) from None
        except DeploymentUnavailableError:
            raise ApiError(503, "No replica could be started", code="engine_error") from None
        finally:
            if not isinstance(outcome, Usage | ApiError):
                call.cancel()

    async def check_health(self) -> None:
        if self._draining:
            raise shutting_down()
        if not any(await self._ask_all("is_healthy")):
            raise ApiError(503, "No replica can step", code="engine_error")

    async def read_stats(self) -> dict[str, EngineStats]:
        return dict(await self._ask_all("read_stats"))

    async def _ask_all(self, method: str) -> list[Any]:
        """The answers of the replicas that are alive."""
        try:
            answers = await self._engines.broadcast(method).results_async(
                timeout_s=2 * HEALTH_SECONDS, return_exceptions=True
            )
        except (TimeoutError, DeploymentUnavailableError, RayError):
            return []
        return [answer for answer in answers if not isinstance(answer, BaseException)]

    async def drain(self) -> None:
        """Refuses new calls and waits for the others, queued ones too, which need the replicas to stay up."""
        self._draining = True
        await self._wait_for_calls(self._limits.drain_seconds)
        if self._num_calls:
            # Their 503s must be out before Ray stops its proxy.
            await self._ask_all("close")
            await self._wait_for_calls(_FAREWELL_SECONDS)

    async def _wait_for_calls(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._num_calls:
                    await asyncio.sleep(_POLL_SECONDS)
