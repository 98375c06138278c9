"""Serving from this process, with uvicorn."""

import asyncio
import signal
import socket

import uvicorn

from ovkv.cli.serve.address import announce, announce_drain
from ovkv.cli.serve.app import create_app
from ovkv.cli.serve.engine import Engine
from ovkv.cli.serve.limits import Limits
from ovkv.cli.serve.tenants import Tenants

_FAREWELL_SECONDS = 5  # for the last errors to reach their clients


class LocalServer(uvicorn.Server):
    def __init__(self, engine: Engine, model_name: str, tenants: Tenants, limits: Limits) -> None:
        config = uvicorn.Config(
            create_app(engine, model_name, tenants, limits),
            log_level="warning",
            access_log=False,  # a URL is the caller's text
            lifespan="off",
            ws="none",
            # Longer than clients keep an idle connection, or the two would close it under each other.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=limits.drain_seconds + _FAREWELL_SECONDS,
        )
        super().__init__(config)
        self._engine, self._model_name, self._drain_seconds = engine, model_name, limits.drain_seconds

    def serve_until_stopped(self, listener: socket.socket) -> None:
        # Having drained, uvicorn raises the signal again, which by default would end us as killed.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        self.run([listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        for listener in sockets or ():
            announce(self._model_name, *listener.getsockname()[:2])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        announce_drain(self._drain_seconds)
        asyncio.get_running_loop().call_later(self._drain_seconds, self._engine.close)
        await super().shutdown(sockets)
