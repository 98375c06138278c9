"""The Ray Serve application: the same FastAPI app as its ingress, and an engine in each replica behind it."""

from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from typing import Any

from fastapi import FastAPI
from ray import serve
from ray.serve.config import RequestRouterConfig
from ray.serve.handle import DeploymentHandle

from ovkv.cli import disable_telemetry
from ovkv.cli.serve.app import create_app
from ovkv.cli.serve.batches import Batch, in_batches
from ovkv.cli.serve.engine import Engine
from ovkv.cli.serve.errors import ApiError
from ovkv.cli.serve.job import EngineStats, Job
from ovkv.cli.serve.limits import HEALTH_SECONDS, Limits, Replicas
from ovkv.cli.serve.private_ray import keep_replica_private
from ovkv.cli.serve.replicas import ReplicaBackend
from ovkv.cli.serve.router import PrefixRouter
from ovkv.cli.serve.tenants import Tenants
from ovkv.text.language_model import LanguageModel

_ON_THE_HEAD_NODE = {"node:__internal_head__": 0.001}
# By default a replica that takes 0.1 s to say how busy it is gets passed over, and its cache with it.
_PATIENT_ROUTING = {
    "RAY_SERVE_QUEUE_LENGTH_RESPONSE_DEADLINE_S": "3",
    "RAY_SERVE_MAX_QUEUE_LENGTH_RESPONSE_DEADLINE_S": "3",
}
_STREAM_BATCH_SECONDS, _WHOLE_BATCH_SECONDS = 0.1, 1.0
_UNLIMITED = 1_000_000
_FAREWELL_SECONDS = 5  # The app has drained by the time that Ray is told to stop it.


class EngineReplica:
    def __init__(self, open_model: Callable[[], LanguageModel], limits: Limits) -> None:
        disable_telemetry()
        keep_replica_private()
        self._engine = Engine(open_model(), limits)

    async def generate(self, job: Job) -> AsyncIterator[Batch]:
        seconds = _STREAM_BATCH_SECONDS if job.stream else _WHOLE_BATCH_SECONDS
        async with aclosing(in_batches(self._engine.generate(job), seconds)) as batches:
            async for batch in batches:
                yield batch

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
        self._engine.close()

    async def read_stats(self) -> tuple[str, EngineStats]:
        (stats,) = (await self._engine.read_stats()).values()
        return serve.get_replica_context().replica_id.unique_id, stats


class Api:
    def __init__(self, engines: DeploymentHandle, model_name: str, tenants: Tenants, limits: Limits) -> None:
        keep_replica_private()
        self._backend = ReplicaBackend(engines, limits)
        self._app = create_app(self._backend, model_name, tenants, limits)

    def __serve_build_asgi_app__(self) -> FastAPI:
        return self._app

    async def drain(self) -> None:
        await self._backend.drain()


def build_application(
    replicas: Replicas, open_model: Callable[[], LanguageModel], model_name: str, tenants: Tenants, limits: Limits
) -> Any:
    stopping: dict[str, Any] = {"graceful_shutdown_wait_loop_s": 0.2, "graceful_shutdown_timeout_s": _FAREWELL_SECONDS}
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
        **stopping,
    )
    api: Any = serve.deployment(
        serve.ingress()(Api),
        name="api",
        # Beside the proxy, where it outlives any worker node and can take a lost replica's calls elsewhere.
        ray_actor_options={
            "num_cpus": 0,
            "resources": _ON_THE_HEAD_NODE,
            "runtime_env": {"env_vars": _PATIENT_ROUTING},
        },
        max_ongoing_requests=_UNLIMITED,  # The app refuses in OpenAI's shape; the proxy would not.
        **stopping,
    )
    return api.bind(engines.bind(open_model, limits), model_name, tenants, limits)
