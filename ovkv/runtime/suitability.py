"""Warns when a model's keys are too large for the precision that stores them."""

import warnings

import numpy as np

from ovkv.runtime.request_state import RequestState
from ovkv.state.encoding import PAGE_TOKENS

# Ordinary keys stay under 40. Past this, even u8's steps are 0.5 apart, which visibly moves attention scores.
_LARGEST_KEY = 128.0


def warn_of_large_keys(state: RequestState) -> None:
    """Looks once for each compiled model, at the first page that any request fills."""
    engine = state.engine
    if engine.keys_checked or (engine.formats and not state.paged.sequences.length):
        return
    engine.keys_checked = True
    with engine.between_passes():
        sequences = state.paged.sequences
        slots = sequences.kept_slots()[:PAGE_TOKENS]
        pages = sequences.pages[:, : int(slots.max(initial=0)) // PAGE_TOKENS + 1]
        keys = {
            name: engine.buffers.read(name, pages, slots)
            for name, page in engine.formats.items()
            if page.role == "key" and page.precision != "f32"
        }
    largest = {name: float(np.abs(stored.values()).max(initial=0)) for name, stored in keys.items()}
    worst = max(largest, key=largest.__getitem__, default=None)
    if worst is not None and largest[worst] > _LARGEST_KEY:
        warnings.warn(
            f"Precision {keys[worst].precision} does not suit this model: keys of variable {worst!r} reach "
            f"{largest[worst]:.0f}, so they are stored coarsely. Compile with KEY_CACHE_PRECISION=f32",
            RuntimeWarning,
            stacklevel=2,
        )
