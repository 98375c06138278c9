"""Serving on Ray: joins or starts a cluster, deploys, waits for a signal, drains."""

import logging
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from ovkv.cli.serve.address import announce, announce_drain
from ovkv.cli.serve.limits import Limits, Replicas
from ovkv.cli.serve.private_ray import start_private_ray
from ovkv.cli.serve.tenants import Tenants
from ovkv.errors import Error, InputError
from ovkv.text.language_model import LanguageModel

_LOGGING = {"log_level": "WARNING", "enable_access_log": False}  # a URL is the caller's text


def serve_on_ray(
    address: str | None,
    replicas: Replicas,
    listener: socket.socket,
    open_model: Callable[[], LanguageModel],
    model_name: str,
    tenants: Tenants,
    limits: Limits,
) -> None:
    open_model()  # A wrong name shows before Ray starts, and replicas on this machine find the model fetched.
    _connect(address, replicas)
    # Only now, since Ray reads its settings when it is imported.
    import ray
    from ray import serve

    from ovkv.cli.serve.deployments import build_application

    logging.getLogger("ray.serve").setLevel(logging.WARNING)
    with ExitStack() as cleanup:
        cleanup.callback(ray.shutdown)
        host, port = listener.getsockname()[:2]
        listener.close()  # for Ray's proxy to take
        status = serve.status()
        if status.proxies or status.applications:
            raise InputError("Ray Serve already runs on this cluster, with its own port and routes; stop it first")
        cleanup.callback(serve.shutdown)
        application = build_application(replicas, open_model, model_name, tenants, limits)
        try:
            serve.start("HeadOnly", {"host": host, "port": port}, logging_config=_LOGGING)
            api = serve.run(application, name="ovkv", logging_config=_LOGGING)
        except RuntimeError as error:
            # A failed deployment's message holds its replica's traceback, whose last line is the cause.
            deployments = [each for app in serve.status().applications.values() for each in app.deployments.values()]
            report = next((each.message for each in deployments if each.status == "DEPLOY_FAILED"), None) or str(error)
            raise Error(f"The replicas did not start: {report.strip().splitlines()[-1]}") from error

        stopped = threading.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: stopped.set())
        announce(model_name, host, port)
        stopped.wait()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        announce_drain(limits.drain_seconds)
        draining: Any = api.drain.remote()
        draining.result()


def _connect(address: str | None, replicas: Replicas) -> None:
    private = address in (None, "local")
    if private:
        start_private_ray(replicas.number * replicas.cpus_each, logging_level=logging.WARNING)
    import ray

    if not private:
        try:
            ray.init(address, logging_level=logging.WARNING)
        except (ConnectionError, ValueError) as error:
            raise InputError(f"Cannot join the Ray cluster at {address!r}: {error}") from error
    # A real cluster may yet grow to fit; ours would wait forever.
    elif (wanted := replicas.number * replicas.gpus_each) > (found := ray.cluster_resources().get("GPU", 0)):
        raise InputError(f"The replicas ask for {wanted} GPUs, and Ray finds {found:g} on this machine")
