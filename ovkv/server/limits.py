"""How much the server takes on."""

from dataclasses import dataclass

MAX_CHOICES = 32  # of one call: its prompts times n
MAX_STOP_STRINGS = 16
MAX_STOP_CHARS = 256
MAX_TOP_LOGPROBS = 20
MAX_ECHOED_SCORES = 1_000_000  # of one call: its prompts' tokens times n times (logprobs + 1)
MAX_IMAGES, MAX_IMAGE_PIXELS = 32, 25_000_000  # of one call, in all
MAX_CONNECTIONS = 10_000
MAX_BODIES_HELD = 256  # for one tenant, were they all of the largest size
SMALL_BODY_BYTES = 16 << 10  # takes a few milliseconds to parse and tokenize
MAX_HELD_RESPONSES = 256  # whose state one engine keeps
MAX_UNREAD_DELTAS = 1024  # Then a stream's choices wait for their reader.
CLIENT_SECONDS = 25  # for a client to send its headers, or to read on
BODY_SECONDS = 20.0  # for a body to arrive; less, so that the client hears why
PREFIX_WRITE_SECONDS = 5.0  # for which a stored response waits for its prefix to reach the disk
HEALTH_SECONDS = 20.0  # for the health check's step, which may wait behind a pass of long prompts


def size_class(size: int) -> int:
    """Sizes within one power of four count as alike, and keep their order."""
    return (size.bit_length() + 1) // 2


@dataclass(frozen=True)
class Limits:
    """Those that the command line sets."""

    max_body_bytes: int = 1 << 20
    max_running: int = 64
    max_queue: int = 128
    queue_seconds: int = 60
    drain_seconds: int = 30
    default_max_tokens: int = 1024
    max_stored_bytes: int = 256 << 20


@dataclass(frozen=True)
class Replicas:
    number: int
    cpus_each: int
    gpus_each: int
    sharing_a_budget: int  # how many would each take the same memory for their own
