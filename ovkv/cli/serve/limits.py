"""How much the server takes on."""

from dataclasses import dataclass

MAX_CHOICES = 32  # of one call: its prompts times n
MAX_STOP_STRINGS = 16
MAX_STOP_CHARS = 256
MAX_TOP_LOGPROBS = 20
BODY_SECONDS = 30.0  # for a body to arrive
HEALTH_SECONDS = 20.0  # for the health check's step, which may wait behind a pass of long prompts


@dataclass(frozen=True)
class Limits:
    """Those that the command line sets."""

    max_body_bytes: int = 1 << 20
    max_running: int = 64
    max_queue: int = 128
    queue_seconds: int = 60
    drain_seconds: int = 30
    default_max_tokens: int = 1024


@dataclass(frozen=True)
class Replicas:
    number: int
    cpus_each: int
    gpus_each: int
