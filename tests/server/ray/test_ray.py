"""Two replicas on a private Ray. The tests share it and run in order, since the last take it apart."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, closing
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory

import openai
import psutil
import pytest

from tests.server.http.test_connections import check_stream_waits_for_its_reader
from tests.server.model import NAME
from tests.server.ray.follow_ups import assert_follow_ups_are_cached
from tests.server.server import PATIENCE_SECONDS, ask, http_call, serving, wait_until

pytestmark = pytest.mark.skipif(find_spec("ray") is None, reason='needs Ray: pip install ".[ray]"')
# Longer than the 5 s for which the client keeps an idle connection.
PRELUDE = "from ovkv.server import limits; limits.CLIENT_SECONDS = 8"


@pytest.fixture(scope="module")
def cluster(model, keys):
    arguments = ["--ray", "--replicas", 2, "--api-keys", keys, "--max-running", 2, "--max-queue", 1]
    # Not tmp_path, which is too long for the names of Ray's sockets.
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_TMPDIR", folder)
        with serving(model, *arguments, prelude=PRELUDE) as server:
            server.ray_folder = Path(folder)
            with server.connect() as silent, server.connect(http_call({"prompt": "a"})[:40]) as halting:
                server.quiet = [silent, halting]
                yield server


def processes(cluster):
    return psutil.Process(cluster.process.pid).children(recursive=True)


def busy_replicas(cluster):
    return [sample.labels["replica"] for sample in cluster.samples("ovkv_calls_running") if sample.value]


def process_of(cluster, replica):
    """It is the one that holds the replica's log open."""
    (found,) = [
        each
        for each in processes(cluster)
        if "ServeReplica" in "".join(each.cmdline()) and any(replica in file.path for file in each.open_files())
    ]
    return found


def test_replicas_that_cannot_start_say_why(model):
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "ovkv", "serve", model, "--ray", "--port", "0", "--device", "NPU"]
        environment = os.environ | {"RAY_TMPDIR": folder}
        result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert result.returncode == 2
    assert re.search("^error: The replicas did not start: .*NPU", result.stderr, re.MULTILINE), result.stderr


def test_replies_are_those_of_one_process(cluster, server):
    fields = {"seed": 1, "n": 2, "max_tokens": 12, "logprobs": True}
    assert cluster.chat("hello", **fields).choices == server.chat("hello", **fields).choices
    fields = {"echo": True, "logprobs": 2, "max_tokens": 0}
    ours, single = (each.complete("hello", **fields) for each in (cluster, server))
    assert (ours.choices, ours.system_fingerprint) == (single.choices, single.system_fingerprint)
    for call in ("/tokenize", {"messages": ask("confidential")}), ("/detokenize", {"tokens": [-1]}):
        assert cluster.fetch(*call) == server.fetch(*call)
    assert cluster.fetch("/health")[0] == 200
    with pytest.raises(openai.AuthenticationError):
        cluster.chat("hello", key="key-c")
    with pytest.raises(openai.BadRequestError, match="exceed the context"):
        cluster.chat("hello", max_tokens=9000, stream=True)


def test_follow_ups_return_to_their_cache(cluster):
    messages = assert_follow_ups_are_cached(cluster)
    assert cluster.chat(messages, key="key-b", max_tokens=1).usage.prompt_tokens_details.cached_tokens == 0


def test_erasing_reaches_every_replica(cluster):
    """The conversations before this one have gone to both."""
    stored = cluster.client().responses.create(model=NAME, input="a" * 40, max_output_tokens=1)
    assert all(sample.value for sample in cluster.samples("ovkv_bytes_cached"))
    assert [cluster.erase(key, all=True)["responses"] for key in ("key-b", "key-a")] == [0, 1]
    assert cluster.metric("ovkv_bytes_cached") == cluster.metric("ovkv_responses_held") == 0
    assert cluster.fetch(f"/v1/responses/{stored.id}")[0] == 404
    assert cluster.chat("a" * 40, max_tokens=1).usage.prompt_tokens_details.cached_tokens == 0


def test_calls_spill_over_then_queue_then_are_refused(cluster):
    """Full replicas still answer for their health and metrics, and clients that leave free them."""
    cluster.wait_until_idle()
    call = {"prompt": "same", "max_tokens": 8000, "stream": True}
    with ExitStack() as clients:
        for _ in range(4):
            clients.enter_context(cluster.complete(**call))
        assert [sample.value for sample in cluster.samples("ovkv_calls_running")] == [2, 2]
        for waiting in (1, 2):
            clients.enter_context(closing(cluster.send("/v1/completions", call)))
            wait_until(lambda waiting=waiting: cluster.metric("ovkv_calls_waiting") == waiting)
        with pytest.raises(openai.RateLimitError, match="queue of 1 calls is full"):
            cluster.complete(**call)
        assert cluster.fetch("/health")[0] == 200
    cluster.wait_until_idle()
    assert cluster.metric("ovkv_calls_total", route="completions", status="499") == 6


def test_port_has_the_same_guards(cluster):
    assert cluster.fetch("/metrics", headers={"Authorization": ""})[0] == 401
    assert cluster.fetch("/-/routes")[0] == 404


def test_stream_waits_for_its_reader(cluster):
    cluster.wait_until_idle()
    check_stream_waits_for_its_reader(cluster)


def test_ray_stays_on_loopback(cluster):
    everything = [psutil.Process(cluster.process.pid), *processes(cluster)]
    ends = [end for each in everything for link in each.net_connections() for end in (link.laddr, link.raddr) if end]
    assert len(ends) > 10
    assert [end for end in ends if not ip_address(end.ip.removeprefix("::ffff:")).is_loopback] == []
    # The process that would ask the clouds' metadata services never ran.
    logs = {path.name for path in cluster.ray_folder.glob("ray/session_latest/logs/*")}
    assert "raylet.out" in logs
    assert "dashboard.log" not in logs
    assert not any("dashboard.py" in " ".join(each.cmdline()) for each in everything)
    assert "Failed to bind" not in cluster.log


def test_conversation_goes_on_when_its_replica_is_killed(cluster, server):
    fields = {"seed": 2, "max_tokens": 800}
    expected = server.chat("survive", **fields).choices[0].message
    cluster.wait_until_idle()
    with cluster.chat("survive", max_tokens=8000, stream=True) as stream:
        next(stream)
        (replica,) = busy_replicas(cluster)
        victim = process_of(cluster, replica)
    cluster.wait_until_idle()

    stream = cluster.chat("survive", stream=True, stream_options={"include_usage": True}, **fields)
    first = next(stream)
    victim.kill()
    *rest, last = stream
    assert "".join(chunk.choices[0].delta.content for chunk in [first, *rest]) == expected.content
    assert last.usage.prompt_tokens_details.cached_tokens == 0  # The victim had the prompt's first page.

    messages, fields = [*ask("survive"), expected, *ask("and then")], fields | {"max_tokens": 20}
    assert cluster.chat(messages, **fields).choices == server.chat(messages, **fields).choices
    assert cluster.fetch("/health")[0] == 200


def test_quiet_connections_were_closed(cluster):
    """The other tests passed the time."""
    for connection in cluster.quiet:
        connection.settimeout(30)
        assert connection.recv(1) == b""


def test_sigterm_drains_and_leaves_nothing(cluster):
    started = processes(cluster)
    with closing(cluster.send("/v1/completions", {"prompt": "a", "max_tokens": 200, "stream": True})) as connection:
        response = connection.getresponse()
        cluster.process.terminate()
        *chunks, done = [line.removeprefix(b"data: ") for line in response.read().split(b"\n\n") if line]
    assert (len(chunks), json.loads(chunks[-1])["choices"][0]["finish_reason"], done) == (200, "length", b"[DONE]")
    assert cluster.process.wait(PATIENCE_SECONDS) == 0

    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(is_gone, started)))
    logs = [path.read_bytes() for path in cluster.ray_folder.glob("ray/session_latest/logs/**/*") if path.is_file()]
    assert logs
    assert not any(b"confidential" in log or b"key-a" in log for log in [*logs, cluster.log.encode()])
