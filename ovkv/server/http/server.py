"""The HTTP port. On Ray too it is this process's, since Ray's proxy has no limits for a connection."""

import asyncio
import signal
import socket
from collections.abc import Callable
from functools import partial
from typing import Any

import uvicorn

from ovkv.errors import InputError
from ovkv.server.http.app import create_app
from ovkv.server.http.connections import ACCEPTS_AT_ONCE, Connection, Connections, with_deadlines
from ovkv.server.http.origins import OriginPolicy
from ovkv.server.http.tenants import Tenants
from ovkv.server.job import Backend
from ovkv.server.limits import CLIENT_SECONDS, Limits
from ovkv.server.responses.store import ResponseStore
from ovkv.text.display import one_line

_GRACE_SECONDS = 5  # for the last errors to reach their clients


def bind_socket(host: str, port: int) -> socket.socket:
    """Bound but not yet listening: a taken port shows before the model loads, and no caller waits for the load."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
    except (OSError, TypeError) as error:  # TypeError is for a name that cannot be a host's
        listener.close()
        raise InputError(f"Cannot listen on {host} port {port}: {getattr(error, 'strerror', error)}") from error
    return listener


class HttpServer(uvicorn.Server):
    def __init__(
        self,
        backend: Backend,
        responses: ResponseStore,
        model_name: str,
        tenants: Tenants,
        origins: OriginPolicy,
        limits: Limits,
        announce: Callable[[str], None],
    ) -> None:
        self._connections = Connections()
        protocol: Any = partial(Connection, self._connections)
        config = uvicorn.Config(
            with_deadlines(create_app(backend, responses, model_name, tenants, origins, limits)),
            loop="asyncio",
            http=protocol,
            backlog=ACCEPTS_AT_ONCE,
            log_level="error",  # Any caller can cause a warning, as often as it likes.
            access_log=False,  # a URL is the caller's text
            lifespan="off",
            ws="none",
            timeout_keep_alive=CLIENT_SECONDS,
            timeout_graceful_shutdown=limits.drain_seconds + 2 * _GRACE_SECONDS,
        )
        super().__init__(config)
        self._backend, self._model_name, self._drain_seconds = backend, model_name, limits.drain_seconds
        self._announce = announce

    def serve_until_stopped(self, listener: socket.socket) -> None:
        # Having drained, uvicorn raises the signal again, which by default would end us as killed.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        self.run([listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        for listener in sockets or ():
            listener.listen(socket.SOMAXCONN)  # asyncio's `backlog` also set how many may wait in the kernel
            host, port = listener.getsockname()[:2]
            authority = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
            self._announce(f"Serving {one_line(self._model_name)} at http://{authority}/v1")

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._announce(f"Draining: calls in progress have {self._drain_seconds} s to finish")
        ending = asyncio.create_task(self._end_what_is_left())
        try:
            await super().shutdown(sockets)
        finally:
            ending.cancel()
            self._backend.forget_all()

    async def _end_what_is_left(self) -> None:
        await asyncio.sleep(self._drain_seconds)
        asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._connections.drop_all)
        await self._backend.close()
