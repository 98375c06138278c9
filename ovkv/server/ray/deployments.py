"""The Ray Serve application: an engine in each replica."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from typing import Any

from ray import serve
from ray.serve.config import RequestRouterConfig

from ovkv.generation.language_model import LanguageModel
from ovkv.server.engine.backend import Engine
from ovkv.server.errors import ApiError
from ovkv.server.job import EngineStats, Job, Question
from ovkv.server.limits import HEALTH_SECONDS, MAX_UNREAD_DELTAS, Limits, Replicas
from ovkv.server.ray.bursts import Burst, in_bursts, on_credit
from ovkv.server.ray.replica_port import keep_port_on_loopback
from ovkv.server.ray.router import PrefixRouter
from ovkv.telemetry import disable_telemetry

_STREAM_BURST_SECONDS, _WHOLE_BURST_SECONDS = 0.1, 1.0
_UNLIMITED = 1_000_000
_GRACE_SECONDS = 5  # The app has drained by the time that Ray is told to stop it.


class EngineReplica:
    def __init__(self, open_model: Callable[[], LanguageModel], limits: Limits, sharing_a_budget: int) -> None:
        disable_telemetry()
        keep_port_on_loopback()
        self._engine = Engine(open_model(), limits, sharing_a_budget)
        self._credits: dict[str, asyncio.Semaphore] = {}

    async def generate(self, job: Job, attempt_id: str) -> AsyncIterator[Burst]:
        events, seconds = self._engine.generate(job), _WHOLE_BURST_SECONDS
        if job.stream:
            self._credits[attempt_id] = credit = asyncio.Semaphore(MAX_UNREAD_DELTAS)
            events, seconds = on_credit(events, credit), _STREAM_BURST_SECONDS
        try:
            async with aclosing(in_bursts(events, seconds)) as bursts:
                async for burst in bursts:
                    yield burst
        finally:
            self._credits.pop(attempt_id, None)

    async def ask(self, question: Question, tenant: str, body_bytes: int) -> dict[str, Any] | ApiError:
        try:
            return await self._engine.ask(question, tenant, body_bytes)
        except ApiError as error:
            return error  # Raised, it would go into Ray's log.

    async def acknowledge(self, attempt_id: str, num_events: int) -> None:
        """Every replica hears this, since a handle cannot call one by name."""
        if (credit := self._credits.get(attempt_id)) is not None:
            for _ in range(num_events):
                credit.release()

    async def forget(self, response_id: str) -> None:
        self._engine.forget(response_id)

    async def erase(self, cache_scope: str) -> None:
        await self._engine.erase(cache_scope)

    async def check_health(self) -> None:
        """Ray calls this, and replaces a replica that keeps failing it."""
        await self._engine.check_health()

    async def is_healthy(self) -> bool:
        try:
            await self.check_health()
        except ApiError:
            return False
        return True

    async def close(self) -> None:
        await self._engine.close()

    async def read_stats(self) -> tuple[str, EngineStats]:
        (stats,) = (await self._engine.read_stats()).values()
        return serve.get_replica_context().replica_id.unique_id, stats


def build_application(replicas: Replicas, open_model: Callable[[], LanguageModel], limits: Limits) -> Any:
    engines: Any = serve.deployment(
        EngineReplica,
        name="engine",
        num_replicas=replicas.number,
        ray_actor_options={"num_cpus": replicas.cpus_each, "num_gpus": replicas.gpus_each},
        max_ongoing_requests=_UNLIMITED,  # Each engine admits, queues and refuses its own calls.
        # Every call passes through Ray's queue, and stays there only while no replica is up.
        max_queued_requests=replicas.number * (limits.max_running + limits.max_queue),
        request_router_config=RequestRouterConfig(
            request_router_class=PrefixRouter,
            request_router_kwargs={"max_running": limits.max_running, "num_fallback_replicas": replicas.number - 1},
        ),
        health_check_timeout_s=2 * HEALTH_SECONDS,
        max_constructor_retry_count=2,
        graceful_shutdown_wait_loop_s=0.2,
        graceful_shutdown_timeout_s=_GRACE_SECONDS,
    )
    return engines.bind(open_model, limits, replicas.sharing_a_budget)
