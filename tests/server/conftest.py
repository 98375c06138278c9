import threading
from contextlib import ExitStack, contextmanager

import pytest

from ovkv.server.engine.backend import Engine
from ovkv.server.http.origins import OriginPolicy
from ovkv.server.http.server import HttpServer, bind_socket
from ovkv.server.http.tenants import Tenants
from ovkv.server.limits import Limits
from ovkv.server.responses.store import ResponseStore
from tests.server.gate import Gate
from tests.server.model import NAME, write_model
from tests.server.server import Endpoint, serving, wait_until

collect_ignore = ["ray/test_nodes.py"]  # It takes minutes; `make test-nodes` names it.


def pytest_configure(config):
    # The client's whole message for its plain completions endpoint.
    config.addinivalue_line("filterwarnings", "ignore:deprecated$:DeprecationWarning:tests.server.server")


@pytest.fixture(scope="package")
def model(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("served"))


@pytest.fixture(scope="package")
def keys(tmp_path_factory):
    """As Notepad saves it."""
    path = tmp_path_factory.mktemp("keys") / "keys.txt"
    path.write_bytes("\ufeffkey-a\r\n\r\n# the second team\r\n  key-b \r\n".encode())
    return path


@pytest.fixture(scope="package")
def shared_server(model, keys):
    limits = ["--default-max-tokens", 40, "--max-body-bytes", 100_000, "--config", "KV_CACHE_TOKENS=40000"]
    with serving(model, "--api-keys", keys, *limits) as server:
        yield server


@pytest.fixture
def server(shared_server):
    """After each test, all pages are back, the audit is clean, and nothing was logged."""
    yield shared_server
    shared_server.wait_until_idle()
    assert shared_server.metric("ovkv_pages_free") == shared_server.metric("ovkv_pages_total")
    assert shared_server.fetch("/health")[0] == 200
    assert len(shared_server.log.splitlines()) == 1, shared_server.log


@pytest.fixture
def gate(gated_model, monkeypatch):
    executor = gated_model.compiled._scheduler.executor
    gate = Gate(executor.run)
    monkeypatch.setattr(executor, "run", gate)
    return gate


@pytest.fixture
def start(gated_model, gate):
    """Starts a server in this process, on the module's `gated_model`."""

    @contextmanager
    def running(tenants=None, sharing=1, **given):
        limits = Limits(**given)
        engine = Engine(gated_model, limits, sharing)
        config = gated_model.compiled._engine.config
        responses = ResponseStore(limits.max_stored_bytes, config.state_dir, config.state_dir_bytes)
        server = HttpServer(engine, responses, NAME, tenants or Tenants(), OriginPolicy(), limits, print)
        with bind_socket("127.0.0.1", 0) as listener:
            endpoint = Endpoint(listener.getsockname()[1])
            endpoint.uvicorn, endpoint.engine, endpoint.responses = server, engine, responses
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            try:
                wait_until(lambda: server.started)
                yield endpoint
            finally:
                gate.allow()
                server.should_exit = True
                thread.join()

    with ExitStack() as stack:
        yield lambda *tenants, **limits: stack.enter_context(running(*tenants, **limits))
    wait_until(lambda: not gated_model.compiled.memory_stats().requests)
    gated_model.compiled.audit()
    gated_model.compiled.release_memory()
