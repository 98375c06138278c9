"""`ovkv serve`"""

from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from ovkv.cli import options
from ovkv.cli.terminal import print_note
from ovkv.config import normalize, resolve
from ovkv.errors import Error, InputError
from ovkv.generation.language_model import LanguageModel
from ovkv.server.http.origins import OriginPolicy, is_loopback, read_origin
from ovkv.server.http.tenants import Tenants
from ovkv.server.job import Backend
from ovkv.server.limits import Limits, Replicas

_SERVE_MODULES = ("fastapi", "uvicorn", "prometheus_client")


def _limit(name: str, least: int, help_text: str, metavar: str = "N") -> Any:
    return typer.Option(name, min=least, metavar=metavar, help=help_text, rich_help_panel="Limits")


def _ray(name: str, help_text: str, **settings: Any) -> Any:
    return typer.Option(name, help=help_text, rich_help_panel="Ray Serve", **settings)


def serve(
    model: options.Model,
    address: Annotated[
        str | None, typer.Argument(metavar="[ADDRESS]", help="After --ray: a cluster to join, or `auto`.")
    ] = None,
    host: Annotated[str, typer.Option("--host", metavar="HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option("--port", min=0, max=65535, metavar="PORT", help="0 takes a free one.")] = 8000,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="What clients call the model; MODEL by default.")
    ] = None,
    api_keys: Annotated[
        Path | None, typer.Option("--api-keys", metavar="FILE", help="One key a line; each is a tenant.")
    ] = None,
    allow_anyone: Annotated[
        bool, typer.Option("--allow-anyone", help="With no keys, serve beyond loopback and under any host name.")
    ] = False,
    cors_origins: Annotated[
        list[str] | None,
        typer.Option("--cors-origin", metavar="ORIGIN", help="Let this site's pages call, or with * any. Repeatable."),
    ] = None,
    default_max_tokens: Annotated[
        int, _limit("--default-max-tokens", 1, "Longest chat reply when the call sets none.")
    ] = Limits.default_max_tokens,
    max_body_bytes: Annotated[int, _limit("--max-body-bytes", 1, "Largest request body.")] = Limits.max_body_bytes,
    max_running: Annotated[int, _limit("--max-running", 1, "Choices generated at once.")] = Limits.max_running,
    max_queue: Annotated[int, _limit("--max-queue", 0, "Calls that may wait for room.")] = Limits.max_queue,
    max_stored_bytes: Annotated[
        int, _limit("--max-stored-bytes", 0, "Room for the responses that later calls can go on from.")
    ] = Limits.max_stored_bytes,
    queue_timeout: Annotated[
        int, _limit("--queue-timeout", 1, "Longest wait for room.", "SECONDS")
    ] = Limits.queue_seconds,
    drain_timeout: Annotated[
        int, _limit("--drain-timeout", 0, "Time that calls get to finish after SIGTERM.", "SECONDS")
    ] = Limits.drain_seconds,
    ray: Annotated[bool, _ray("--ray", "Run on Ray: the cluster at ADDRESS, or a private one on loopback.")] = False,
    replicas: Annotated[int | None, _ray("--replicas", "Engines; 1 by default.", min=1, metavar="N")] = None,
    replica_cpus: Annotated[
        int | None, _ray("--replica-cpus", "CPUs that Ray sets aside for each; 1 by default.", min=0, metavar="N")
    ] = None,
    replica_gpus: Annotated[
        int | None, _ray("--replica-gpus", "GPUs that Ray sets aside for each; 0 by default.", min=0, metavar="N")
    ] = None,
    device: options.Device = "AUTO",
    kv_precision: options.KvPrecision = None,
    config: options.Config = None,
    state_dir: options.StateDir = None,
    state_dir_bytes: options.StateDirBytes = None,
) -> None:
    """Serve a model over the OpenAI API."""
    if not ray and address is not None:
        raise InputError(f"serve takes one model, and {address!r} is a second. A cluster's address follows --ray")
    if not ray and (replicas, replica_cpus, replica_gpus) != (None, None, None):
        raise InputError("--replicas, --replica-cpus and --replica-gpus need --ray")
    if allow_anyone and api_keys is not None:
        raise InputError("--allow-anyone is for a server with no keys; give it or --api-keys")
    origins = OriginPolicy(host, allow_anyone, tuple(map(read_origin, cors_origins or ())))
    if "*" in origins.cors_origins and api_keys is None and not allow_anyone:
        raise InputError(
            "With no keys, --cors-origin '*' lets every page that you visit call the server. "
            "Name the origins, or give --api-keys FILE, or --allow-anyone if that is meant"
        )
    extra, modules = ("ray", (*_SERVE_MODULES, "ray")) if ray else ("serve", _SERVE_MODULES)
    if missing := [module for module in modules if find_spec(module) is None]:
        raise Error(f'This needs {", ".join(missing)}. Install the extra: pip install "ovkv[{extra}]"')

    from ovkv.server.http.server import HttpServer, bind_socket
    from ovkv.server.responses.store import ResponseStore

    settings = options.parse_config(kv_precision, config, state_dir, state_dir_bytes)
    kept = resolve(normalize(settings), {})
    tenants = Tenants() if api_keys is None else Tenants.read(api_keys)
    limits = Limits(
        max_body_bytes, max_running, max_queue, queue_timeout, drain_timeout, default_max_tokens, max_stored_bytes
    )
    # A cluster's replicas start in another working folder.
    source = str(Path(model).absolute()) if ray and Path(model).exists() else model
    if kept.state_dir is not None:
        settings["STATE_DIR"] = str(kept.state_dir.absolute())
    open_model = partial(LanguageModel, source, device, settings)
    with bind_socket(host, port) as listener:
        if api_keys is None and not allow_anyone and not is_loopback(listener.getsockname()[0]):
            raise InputError(
                f"With no keys, anyone who can reach --host {host!r} could call, and all would share one cache. "
                "Give --api-keys FILE, or --allow-anyone if that is meant"
            )
        responses = ResponseStore(limits.max_stored_bytes, kept.state_dir, kept.state_dir_bytes)
        backend: AbstractContextManager[Backend]
        if ray:
            from ovkv.server.ray.cluster import replicas_on_ray

            number, cpus = replicas or 1, 1 if replica_cpus is None else replica_cpus
            has_budget = {"KV_CACHE_TOKENS", "KV_CACHE_BYTES"} & settings.keys()
            on_one_device = address in (None, "local") and not replica_gpus
            wanted = Replicas(number, cpus, replica_gpus or 0, number if on_one_device and not has_budget else 1)
            backend = replicas_on_ray(address, wanted, open_model, limits)
        else:
            from ovkv.server.engine.backend import Engine

            backend = nullcontext(Engine(open_model(), limits))
        with backend as engines:
            server = HttpServer(engines, responses, name or model, tenants, origins, limits, print_note)
            server.serve_until_stopped(listener)
