"""How much state the requests of one compiled model may hold together."""

from dataclasses import dataclass

from ovkv.config import Config
from ovkv.errors import DeviceError, InputError
from ovkv.state.encoding import PAGE_TOKENS, pages_for

SLACK_BYTES = 64  # after each buffer of pages: attention reads whole vectors, which may reach past the last value
_DEFAULT_MEMORY_SHARE = 0.75  # of what the weights leave; the rest is for scratch memory and other programs
_PAGES_PER_WINDOW = 2  # the end of the sinks and the start of the window each waste part of a page
_LEAST_PREFIX_CACHE_BYTES = 128 << 20  # or half the weights, since a token's state grows with the model
_NO_CAP = 2**63
_MOST_PAGES = 2**31 // PAGE_TOKENS - 1  # slots are int32


@dataclass(frozen=True)
class Budget:
    pages: int
    page_bytes: int
    cached_pages: int = _MOST_PAGES  # of those that only the prefix cache keeps
    pages_per_window: int = 0  # beyond `pages`
    nbytes: int = 0  # for dense and write-once variables, and for pages at `page_cost` each
    page_cost: int = 0  # 0 if the pages are budgeted in tokens
    checkpoint_bytes: int = 0


def choose_budget(
    config: Config, parts: list[int], has_dense: bool, weight_bytes: int, free_bytes: int, largest_buffer: int
) -> Budget:
    """`parts` are the bytes that a page has in each of its buffers."""
    nbytes, page_bytes = config.cache_bytes or int(free_bytes * _DEFAULT_MEMORY_SHARE), sum(parts)
    if config.prefix_cache_bytes is not None:
        cached_bytes = config.prefix_cache_bytes
    elif config.cache_bytes or (config.cache_tokens and not has_dense):
        cached_bytes = _NO_CAP  # whoever sets a budget has said how much memory state may take
    else:
        cached_bytes = max(_LEAST_PREFIX_CACHE_BYTES, weight_bytes // 2)
    checkpoint_bytes = cached_bytes // (2 if parts else 1) if has_dense else 0
    if not parts:
        return Budget(0, 0, nbytes=nbytes, checkpoint_bytes=checkpoint_bytes)
    cached = min((cached_bytes - checkpoint_bytes) // page_bytes, _MOST_PAGES)
    most = min((largest_buffer - SLACK_BYTES) // max(parts), _MOST_PAGES)
    if config.cache_tokens is not None:
        # One more, so that a partly filled last page never reads as a full cache.
        pages = min(pages_for(config.cache_tokens) + 1, most)
        return Budget(pages, page_bytes, cached, _PAGES_PER_WINDOW, nbytes, 0, checkpoint_bytes)
    # While a buffer grows it exists twice, and the ceiling counts that.
    slack, cost = SLACK_BYTES * (len(parts) + 1), page_bytes + max(parts)
    if nbytes < slack + cost:
        source = f"KV_CACHE_BYTES is {config.cache_bytes}" if config.cache_bytes else "The device has no memory left"
        kind = InputError if config.cache_bytes else DeviceError
        raise kind(f"{source}, but one page of {PAGE_TOKENS} tokens needs {slack + cost} bytes")
    return Budget(min((nbytes - slack) // cost, most), page_bytes, cached, 0, nbytes - slack, cost, checkpoint_bytes)
