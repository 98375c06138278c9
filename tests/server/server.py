"""A real `ovkv serve` process on loopback, and ways to call and watch it."""

import http.client
import json
import re
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from tempfile import NamedTemporaryFile

import openai
import psutil
from prometheus_client.parser import text_string_to_metric_families

from tests.server.model import NAME

PATIENCE_SECONDS = 300  # only so that a broken server fails a test instead of hanging it


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "The server never got there"
        time.sleep(0.01)
    return result


def ask(text):
    return [{"role": "user", "content": text}]


def http_call(body):
    """The bytes of a completion."""
    text = json.dumps({"model": NAME, **body})
    headers = "Host: localhost\r\nAuthorization: Bearer key-a\r\nContent-Type: application/json\r\nContent-Length:"
    path = "/v1/chat/completions" if "messages" in body else "/v1/completions"
    return f"POST {path} HTTP/1.1\r\n{headers} {len(text)}\r\n\r\n{text}".encode()


class Endpoint:
    def __init__(self, port):
        self.port = port
        self._clients = {}

    def client(self, key="key-a"):
        if key not in self._clients:
            self._clients[key] = openai.OpenAI(
                base_url=f"http://127.0.0.1:{self.port}/v1",
                api_key=key,
                max_retries=0,
                timeout=PATIENCE_SECONDS,
                http_client=openai.DefaultHttpxClient(trust_env=False),  # never through a proxy
            )
        return self._clients[key]

    def chat(self, messages, key="key-a", **fields):
        messages = ask(messages) if isinstance(messages, str) else messages
        return self.client(key).chat.completions.create(**{"model": NAME, "messages": messages, **fields})

    def complete(self, prompt, key="key-a", **fields):
        return self.client(key).completions.create(model=NAME, prompt=prompt, **fields)

    def erase(self, key="key-a", **fields):
        return self.client(key).post("/erase", body=fields, cast_to=object)

    def connect(self, first_bytes=b""):
        """A bare socket, which takes in little unless it is read."""
        connection = socket.socket()
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 14)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1400)  # or the server's kernel takes 4 MB
        connection.settimeout(PATIENCE_SECONDS)
        connection.connect(("127.0.0.1", self.port))
        connection.sendall(first_bytes)
        return connection

    def send(self, path, body=None, headers=None):
        """Starts a call without waiting for its answer. Closing the connection is the client's leaving."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        body = json.dumps({"model": NAME, **body}).encode() if isinstance(body, dict) else body
        headers = {"Authorization": "Bearer key-a", "Content-Type": "application/json", **(headers or {})}
        connection.request("GET" if body is None else "POST", path, body, headers)
        return connection

    def fetch(self, path, body=None, headers=None):
        with closing(self.send(path, body, headers)) as connection:
            response = connection.getresponse()
            return response.status, response.read().decode()

    def samples(self, name):
        families = text_string_to_metric_families(self.fetch("/metrics")[1])
        return [sample for family in families for sample in family.samples if sample.name == name]

    def metric(self, name, **labels):
        return sum(sample.value for sample in self.samples(name) if labels.items() <= sample.labels.items())

    def wait_until_idle(self):
        wait_until(lambda: not self.metric("ovkv_calls_running") and not self.metric("ovkv_calls_waiting"))
        wait_until(lambda: self.metric("ovkv_open_requests") == self.metric("ovkv_responses_held"))


class Server(Endpoint):
    def __init__(self, process, log_path):
        self.process, self._log_path = process, log_path
        super().__init__(int(wait_until(self._announcement)[1]))

    @property
    def log(self):
        with open(self._log_path, encoding="utf-8") as file:
            return file.read()

    def holds(self, connection):
        """Whether the server's end is open, which a client that does not read cannot tell."""
        return any(
            each.raddr == connection.getsockname() for each in psutil.Process(self.process.pid).net_connections()
        )

    def _announcement(self):
        assert self.process.poll() is None, self.log
        return re.search(r"^Serving .* at http://127\.0\.0\.1:(\d+)/v1$", self.log, re.MULTILINE)


@contextmanager
def serving(model, *arguments, prelude=""):
    """`prelude` is Python that the process runs first."""
    program = f"{prelude}\nfrom ovkv.__main__ import main\nmain()"
    command = [sys.executable, "-c", program, "serve", *map(str, [model, "--name", NAME, "--port", 0, *arguments])]
    with NamedTemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            yield Server(process, log.name)
        finally:
            children = [] if process.poll() is not None else psutil.Process(process.pid).children(recursive=True)
            process.kill()
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
