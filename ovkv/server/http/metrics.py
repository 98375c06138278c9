"""What /metrics shows. No label holds anything that a caller chose."""

from collections.abc import Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from ovkv.server.job import EngineStats, Usage

_ENGINE_GAUGES = {
    "calls_running": "Calls that are being answered",
    "calls_waiting": "Calls in the queue",
    "pages_total": "Pages in the budget",
    "pages_free": "Pages that a step could get now",
    "pages_promised": "Pages that the running calls may come to hold",
    "bytes_used": "Bytes of cache that open requests hold",
    "bytes_cached": "Bytes that only the prefix cache holds",
    "bytes_checkpoints": "Bytes that only checkpoints of dense variables hold",
    "open_requests": "Infer requests that are open",
    "swapped_requests": "Those of them whose state is on disk",
    "disk_bytes": "Bytes of prefixes and requests in the state folder, from all that share it",
    "responses_held": "Stored responses whose state is kept, each in an open request",
    "pages_held": "Pages of those responses, which a call that needs them gets",
}
_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 60, 120, 300)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.calls = Counter("ovkv_calls", "Calls by how they ended", ["route", "status"], registry=registry)
        self.first_token = Histogram(
            "ovkv_first_token_seconds", "From a call's arrival to its first text", buckets=_SECONDS, registry=registry
        )
        self.duration = Histogram(
            "ovkv_call_seconds", "From a call's arrival to its last token", buckets=_SECONDS, registry=registry
        )
        self._tokens = Counter("ovkv_tokens", "Tokens of completed calls", ["kind"], registry=registry)
        self._gauges = {
            name: Gauge(f"ovkv_{name}", meaning, ["replica"], registry=registry)
            for name, meaning in _ENGINE_GAUGES.items()
        }
        self.count_tokens(Usage(0, 0, 0))

    def count_tokens(self, usage: Usage) -> None:
        for kind, count in zip(("prompt", "cached", "completion"), usage[:3], strict=True):
            self._tokens.labels(kind).inc(count)

    def render(self, engines: Mapping[str, EngineStats]) -> bytes:
        for name, gauge in self._gauges.items():
            gauge.clear()  # of replicas that are gone
            for replica, stats in engines.items():
                gauge.labels(replica).set(stats[name])
        return generate_latest(self._registry)
