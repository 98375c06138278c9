import pytest

from tests.serve.model import write_model
from tests.serve.server import serving


def pytest_configure(config):
    # The client's whole message for its plain completions endpoint.
    config.addinivalue_line("filterwarnings", "ignore:deprecated$:DeprecationWarning:tests.serve.server")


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
