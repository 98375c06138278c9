"""Mixed calls, departures and malformed bodies against a server of its own, on loopback, under a tight budget.

Run from the repository's root: python -m scripts.serve_soak
"""

import argparse
import json
import re
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from tests.server.model import NAME, write_model
from tests.server.server import Server, ask, serving
from tests.support.tools import CITY, TOOLS

CHAT, PLAIN, RESPONSES = "/v1/chat/completions", "/v1/completions", "/v1/responses"
CLIENTS = 12
BUDGET_TOKENS = 1024
MAX_BODY_BYTES = 20_000
MAX_STORED_BYTES = 100_000
STATE_DIR_BYTES = 500_000
STAGES = 4  # The first warms up; memory is compared from its end on.
MOST_GROWTH_BYTES = 8 << 20
KINDS = {
    "whole": 6,
    "stream": 5,
    "leaves": 4,
    "odd field": 3,
    "cut short": 1,
    "too large": 1,
    "erase": 0.2,
}  # and how often
STREAM_END = r"(data: \[DONE\]|event: response\.(completed|incomplete)\n.*)\n\n$"
ODD_VALUES = [None, True, -1, 0, 1.5, 10**30, "", "\x00", [], [[]], {}, {"type": "text"}, [None], ["a", 1]]


def valid_call(random: Random) -> tuple[str, dict[str, Any]]:
    """Few enough kinds that each comes up several times, under different loads."""
    random = Random(random.randrange(150))
    text = random.choice("abc") * random.randrange(1, 250) + random.choice(["", "", "#", "$", "é"])
    fields = {"model": NAME, "seed": 1, "max_tokens": random.randrange(1, 12), "n": random.choice([1, 1, 2, 4])}
    fields |= random.choice([{}, {"stop": ["e", "END!"]}, {"top_p": 0.8}, {"cache_salt": "salt"}])
    if random.random() < 0.4:
        return agents_call(random, text[:40], fields | {"n": 1, "max_tokens": random.choice([5, 80])})
    if random.random() < 0.5:
        return CHAT, fields | {"messages": ask(text), "logprobs": random.random() < 0.3}
    if random.random() < 0.3:
        fields |= {"echo": True, "logprobs": 1, "max_tokens": random.randrange(2)}
    return PLAIN, fields | {"prompt": random.choice([text, [text, "other"]])}


def agents_call(random: Random, text: str, fields: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    schema = random.choice([None, {"name": "city", "schema": CITY | {"additionalProperties": False}}])
    if schema is None or random.random() < 0.3:
        fields |= {"tools": TOOLS, "tool_choice": random.choice(["auto", "required", "weather"])}
    if random.random() < 0.5:
        return CHAT, fields | {
            "messages": ask(text),
            "response_format": schema and {"type": "json_schema", "json_schema": schema},
        }
    fields["max_output_tokens"] = fields.pop("max_tokens")
    return RESPONSES, fields | {"input": text, "text": schema and {"format": {"type": "json_schema", **schema}}}


def substance(reply: dict[str, Any]) -> Any:
    return reply["choices"] if "choices" in reply else [item | {"id": None} for item in reply["output"]]


class Soak:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._first_replies: dict[str, Any] = {}
        self.faults: list[str] = []

    def call(self, number: int) -> str:
        """What kind of call it was, and how it ended."""
        random = Random(number)
        path, fields = valid_call(random)
        headers = {"Authorization": f"Bearer key-{random.choice('ab')}"}
        kind = random.choices(list(KINDS), list(KINDS.values()))[0]
        body: Any = fields | {"stream": kind == "stream"}
        length_field = "max_output_tokens" if path == RESPONSES else "max_tokens"
        if kind == "leaves":
            body |= {length_field: 60, "stream": random.random() < 0.5}
            with closing(self._server.send(path, body, headers)):
                time.sleep(random.uniform(0, 0.15))
            return kind
        if kind == "erase":
            path, body = "/v1/erase", random.choice([{"all": True}, {"cache_salt": "salt"}])
        elif kind == "odd field":
            body[random.choice([*fields, "tools", "stream"])] = random.choice(ODD_VALUES)
        elif kind == "cut short":
            body = json.dumps(body).encode()[: -random.randrange(1, 40)]
        elif kind == "too large":
            body |= random.choice([{length_field: BUDGET_TOKENS + 1}, {"user": "u" * MAX_BODY_BYTES}])

        status, text = self._server.fetch(path, body, headers)
        allowed = {"odd field": (200, 400, 404, 429), "cut short": (400,), "too large": (400, 413, 429)}
        if status not in allowed.get(kind, (200, 429)):
            self.faults.append(f"Call {number} ({kind}) got {status}: {text}")
        elif status == 200 and kind == "stream" and not re.search(STREAM_END, text):
            self.faults.append(f"The stream of call {number} ended in {text[-200:]}")
        elif status == 200 and kind == "whole":
            choices = substance(reply := json.loads(text))
            if self._first_replies.setdefault(json.dumps(fields), choices) != choices:
                self.faults.append(f"Call {number} got another reply than an equal call before it")
            if path == RESPONSES:
                self._branch(number, reply["id"], fields, headers)
        return f"{kind}: {status}"

    def _branch(self, number: int, response_id: str, fields: dict[str, Any], headers: dict[str, str]) -> None:
        branch = fields | {"previous_response_id": response_id, "input": "And?", "max_output_tokens": 4}
        status, text = self._server.fetch(RESPONSES, branch, headers)
        if status == 200:
            output = substance(json.loads(text))
            if self._first_replies.setdefault(f"branch of {json.dumps(fields)}", output) != output:
                self.faults.append(f"A branch of call {number} got another reply than an equal one before it")
        elif status not in (404, 429):
            self.faults.append(f"A branch of call {number} got {status}: {text}")

    def check_at_rest(self) -> float:
        """The server's resident bytes."""
        server = self._server
        server.wait_until_idle()
        if server.metric("ovkv_pages_free") + server.metric("ovkv_pages_held") != server.metric("ovkv_pages_total"):
            self.faults.append("Pages are in use that belong to no call and no stored response")
        if (health := server.fetch("/health"))[0] != 200:  # It runs audit().
            self.faults.append(health[1])
        if any(sample.labels["status"].startswith("5") for sample in server.samples("ovkv_calls_total")):
            self.faults.append("The server counted a 5xx")
        if len(server.log.splitlines()) > 1:
            self.faults.append(f"The server logged:\n{server.log}")
        return server.metric("process_resident_memory_bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=2000)
    parser.add_argument("--state-dir", action="store_true", help="with a small state folder")
    arguments = parser.parse_args()
    calls = arguments.calls

    with TemporaryDirectory() as folder:
        keys = Path(folder, "keys.txt")
        keys.write_text("key-a\nkey-b\n")
        limits = ["--max-queue", 9, "--max-body-bytes", MAX_BODY_BYTES, "--config", f"KV_CACHE_TOKENS={BUDGET_TOKENS}"]
        limits += ["--max-stored-bytes", MAX_STORED_BYTES]
        state = Path(folder, "state")
        limits += ["--state-dir", state, "--state-dir-bytes", STATE_DIR_BYTES] * arguments.state_dir
        with (
            serving(write_model(Path(folder)), "--api-keys", keys, *limits) as server,
            ThreadPoolExecutor(CLIENTS) as pool,
        ):
            soak, outcomes, resident = Soak(server), Counter[str](), []
            for stage in range(STAGES):
                outcomes.update(pool.map(soak.call, range(calls * stage // STAGES, calls * (stage + 1) // STAGES)))
                resident.append(soak.check_at_rest())
                if (nbytes := sum(each.stat().st_size for each in state.glob("*.sqlite"))) > STATE_DIR_BYTES:
                    soak.faults.append(f"The state folder has grown to {nbytes:,} bytes")
                print(f"{outcomes.total():6} calls, {resident[-1] / 2**20:.1f} MiB resident", flush=True)

    for outcome, count in sorted(outcomes.items()):
        print(f"{count:6} {outcome}")
    if resident[-1] - resident[0] > MOST_GROWTH_BYTES:
        soak.faults.append(f"Memory grew by more than {MOST_GROWTH_BYTES >> 20} MiB")
    if soak.faults:
        sys.exit("\n".join(soak.faults))
    print("No 5xx, equal calls got equal replies, the audit is clean and memory is flat.")


if __name__ == "__main__":
    main()
