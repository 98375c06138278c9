"""Checks a step's inputs, and derives the mask, positions and beam_idx that the caller left out."""

from collections.abc import Mapping

import numpy as np

from ovkv.errors import InputError
from ovkv.graph.analysis.chunk_inputs import cache_positions
from ovkv.graph.analysis.cuts import Cuts
from ovkv.graph.dims import Expr, evaluate
from ovkv.graph.ir import (
    ATTENTION_MASK,
    BEAM_IDX,
    CACHE_POSITION,
    IMAGE_ROWS,
    IMAGE_ROWS_MASK,
    INPUT_IDS,
    INPUTS_EMBEDS,
    POSITION_IDS,
)
from ovkv.graph.sizes import describe
from ovkv.runtime.chunks import StepInputs
from ovkv.runtime.request_state import RequestState
from ovkv.runtime.storage.snapshot import MAX_LENGTH
from ovkv.state.history import SequenceHistory
from ovkv.state.prefix_cache import token_keys

_DERIVED_RANKS = {ATTENTION_MASK: 2, POSITION_IDS: 2, BEAM_IDX: 1, CACHE_POSITION: 1, IMAGE_ROWS: 3, IMAGE_ROWS_MASK: 2}
DERIVED_INPUTS = frozenset(_DERIVED_RANKS)
MAX_STEP_TOKENS = 2**24
_NEW_SEQUENCE = SequenceHistory()
_ALL_VISIBLE = np.broadcast_to(True, (MAX_STEP_TOKENS, MAX_LENGTH))  # a mask that costs nothing, however long the past


def prepare_step(
    state: RequestState, arrays: dict[str, np.ndarray], logits_to_keep: int, drafts: int = 0
) -> StepInputs:
    engine, sequences = state.engine, state.sequences
    ports = {port.name: port for port in engine.graph.inputs}
    source = next((name for name in (INPUT_IDS, INPUTS_EMBEDS) if name in ports and ports[name].node.rank >= 2), None)
    derivable = {name for name in DERIVED_INPUTS & ports.keys() if ports[name].node.rank == _DERIVED_RANKS[name]}
    for name in ports:
        if name not in arrays and not (name in derivable and (source or name == BEAM_IDX)):
            raise InputError(f"Input {name} is missing")
    batch, tokens = arrays[source].shape[:2] if source else _shape_without_token_input(state, arrays)
    _check_token_count(source or "The input", batch, tokens, sequences.length)

    beams = _beams(state, arrays.get(BEAM_IDX) if BEAM_IDX in derivable else None, batch, source or "The input")
    continued = beams.tolist()
    is_known = sequences.count > max(continued)
    histories = tuple([sequences.histories[index] for index in continued]) if is_known else (_NEW_SEQUENCE,) * batch
    cuts, dense = engine.plan.cuts, state.dense_shapes()
    past = max(sequences.length, int(cuts.restarts and bool(dense)))  # state that was set has no length
    one_by_one = cuts.restarts and tokens > 1 and past > 0
    if source:
        visible = None
        if ATTENTION_MASK in derivable:
            first = 0 if engine.graph.mask_covers_past else sequences.length
            histories, visible = _follow_mask(arrays, histories, first, sequences.length, tokens)
        if POSITION_IDS in derivable:
            histories = _follow_positions(arrays, histories, visible, sequences.length, tokens)
        if IMAGE_ROWS in derivable:
            _follow_images(arrays, (batch, tokens, evaluate(ports[IMAGE_ROWS].node.shape[2], {})))
        if CACHE_POSITION in derivable and (one_by_one or CACHE_POSITION not in arrays):
            arrays[CACHE_POSITION] = cache_positions(past, tokens, cuts.prompt_slots)
        if one_by_one and (visible is not None or not engine.plan.has_token_rows):
            raise InputError(
                f"{source} has {tokens} tokens, but after its first step this model goes token by token, which needs "
                f"a step with no padding and outputs with a row for each token: {cuts.reason}"
            )
    if BEAM_IDX in derivable:
        arrays.setdefault(BEAM_IDX, beams)

    sizes = engine.step_sizes(
        tuple([(name, array.shape) for name, array in arrays.items()]),
        tuple(dense.items()),
        (sequences.count, sequences.length) if engine.formats else None,
    )
    independent = _is_cut_independent(cuts, arrays, sequences.length + tokens)
    independent &= not (cuts.unpadded_only and any(history.hidden for history in histories))
    is_plain = state.paged.tables.scope is not None and independent and histories == (_NEW_SEQUENCE,)
    token_ids = None
    if is_plain and _may_share_prefixes(state, arrays, derivable):
        token_ids = token_keys(arrays[INPUT_IDS], arrays.get(IMAGE_ROWS), arrays.get(IMAGE_ROWS_MASK))
    return StepInputs(arrays, sizes, beams, histories, token_ids, logits_to_keep, independent, one_by_one, drafts)


def _is_cut_independent(cuts: Cuts, arrays: Mapping[str, np.ndarray], end: int) -> bool:
    if not cuts.reason:
        return True
    return end <= cuts.independent_tokens and np.max(arrays.get(POSITION_IDS, 0)) < cuts.independent_tokens


def _may_share_prefixes(state: RequestState, arrays: Mapping[str, np.ndarray], derivable: set[str]) -> bool:
    """Whether the tokens' keys alone decide the state, and logits are all that skipping some would lose."""
    engine, past = state.engine, state.sequences.length
    if engine.token_axes is None or arrays.keys() - derivable != {INPUT_IDS} or len(engine.graph.outputs) != 1:
        return False
    if not past and state.dense_shapes():  # They were set, or have outlasted a reset of the other variables.
        return False
    given = arrays.get(CACHE_POSITION)
    return given is None or given.tolist() == list(range(past, past + arrays[INPUT_IDS].shape[1]))


def _shape_without_token_input(state: RequestState, arrays: Mapping[str, np.ndarray]) -> tuple[int, int]:
    """The sequences and tokens of the new keys, which follow from the inputs' shapes."""
    graph = state.engine.graph
    sizes = {
        dim.name: size
        for port in graph.inputs
        if port.name in arrays
        for dim, size in zip(port.node.shape, arrays[port.name].shape, strict=True)
        if isinstance(dim, Expr) and dim.name
    }
    if not state.engine.formats:
        dense_batch = next((shape[0] for shape in state.dense_shapes().values() if shape), 1)
        return len(arrays[BEAM_IDX]) if BEAM_IDX in arrays else max(dense_batch, 1), 1
    return evaluate(graph.batch, sizes), evaluate(graph.tokens, sizes)


def _check_token_count(source: str, batch: int, tokens: int, past: int) -> None:
    if not batch or not tokens:
        raise InputError(f"{source} has no tokens: it is empty, {batch} sequences of {tokens}")
    if batch * tokens > MAX_STEP_TOKENS or past + tokens > MAX_LENGTH:
        raise InputError(
            f"{source} has {batch * tokens:,} tokens after {past:,}; the limits are {MAX_STEP_TOKENS:,} in a step "
            f"and {MAX_LENGTH:,} in a sequence"
        )


def _beams(state: RequestState, given: np.ndarray | None, batch: int, source: str) -> np.ndarray:
    sequences = state.sequences
    is_paged = bool(state.engine.formats)
    held = sequences.count or batch
    if given is None:
        if is_paged and held != batch:
            has_beams = any(port.name == BEAM_IDX for port in state.engine.graph.inputs)
            advice = "Pass beam_idx to say which sequence each continues, or call" if has_beams else "Call"
            raise InputError(f"{source} has a batch of {batch}, but the state has {held}. {advice} reset_state()")
        return np.arange(batch, dtype=np.int32)
    if len(given) != batch:
        raise InputError(f"beam_idx has {len(given)} entries, but {source} has a batch of {batch}")
    for beam in given.tolist():
        if beam < 0 or (is_paged and beam >= held):
            raise InputError(f"beam_idx: {beam} is out of range; the state has {held} sequences, 0 to {held - 1}")
    return given


def _follow_mask(
    arrays: dict[str, np.ndarray], histories: tuple[SequenceHistory, ...], first: int, past: int, tokens: int
) -> tuple[tuple[SequenceHistory, ...], np.ndarray | None]:
    """Adds the mask, which starts at token `first`, to `arrays` if it is missing.

    Returns what each sequence remembers afterwards and, if any new token is hidden, which of them are visible.
    """
    if ATTENTION_MASK not in arrays:
        arrays[ATTENTION_MASK] = derived_mask(histories, first, past + tokens)
        return histories, None
    mask = arrays[ATTENTION_MASK]
    if mask.shape != (len(histories), past + tokens - first):
        length = f"the {past} past tokens plus the {tokens} new ones"
        if first:
            length = f"the {tokens} new tokens alone in this model"
        raise InputError(
            f"attention_mask has shape {describe(mask.shape)}, "
            f"but must be {describe((len(histories), past + tokens - first))}: its length is {length}"
        )
    hidden = _hidden_tokens(mask, first)
    visible = mask[:, -tokens:] != 0 if any(each and each[-1] >= past for each in hidden) else None
    pairs = zip(hidden, histories, strict=True)
    return tuple(old.with_mask(past, old.hidden + new if first else new) for new, old in pairs), visible


def _follow_positions(
    arrays: dict[str, np.ndarray],
    histories: tuple[SequenceHistory, ...],
    visible: np.ndarray | None,
    past: int,
    tokens: int,
) -> tuple[SequenceHistory, ...]:
    """Adds the positions to `arrays` if they are missing, and returns what each sequence remembers afterwards."""
    # Counting back from the sequence's end needs no walk over its past.
    ends = [history.next_position(past + tokens) for history in histories]
    if visible is None:
        derived = np.array([np.arange(end - tokens, end) for end in ends])
    else:
        counts = visible.cumsum(1)
        derived = np.where(visible, np.array(ends)[:, None] - counts[:, -1:] + counts - 1, 1)
    given = arrays.setdefault(POSITION_IDS, derived)
    if given is derived or given.tolist() == derived.tolist():
        return histories
    visible = np.ones(derived.shape, bool) if visible is None else visible
    if given.shape == (1, tokens):  # one sequence's stand for all, as in OpenVINO
        given = arrays[POSITION_IDS] = given.repeat(len(histories), 0)
    if given.shape != derived.shape:
        raise InputError(
            f"position_ids has shape {describe(given.shape)}, but the new tokens are {describe(derived.shape)}"
        )
    wrong = given[visible & ((given < 0) | (given >= MAX_LENGTH))]
    if wrong.size:
        raise InputError(f"position_ids: {wrong[0]} is out of range; a position is from 0 to {MAX_LENGTH - 1}")
    return tuple(
        history.with_positions(past, departures, shown) if departures.any() else history
        for history, departures, shown in zip(histories, given - derived, visible, strict=True)
    )


def _follow_images(arrays: dict[str, np.ndarray], shape: tuple[int, int, int]) -> None:
    """A step that brings no rows is all text."""
    if (IMAGE_ROWS in arrays) != (IMAGE_ROWS_MASK in arrays):
        raise InputError(f"Give {IMAGE_ROWS} and {IMAGE_ROWS_MASK} together, or neither")
    arrays.setdefault(IMAGE_ROWS, np.broadcast_to(np.float32(0), shape))
    arrays.setdefault(IMAGE_ROWS_MASK, np.zeros(shape[:2], bool))


def _hidden_tokens(mask: np.ndarray, first: int) -> list[tuple[int, ...]]:
    if not np.count_nonzero(mask != 1):
        return [()] * len(mask)
    wrong = mask[(mask != 0) & (mask != 1)]
    if wrong.size:
        raise InputError(f"attention_mask holds {wrong[0]}; it must hold only 0 and 1")
    return [tuple((first + np.flatnonzero(sequence == 0)).tolist()) for sequence in mask]


def derived_mask(histories: tuple[SequenceHistory, ...], first: int, length: int) -> np.ndarray:
    if first or not any(history.hidden for history in histories):
        return _ALL_VISIBLE[: len(histories), : length - first]
    mask = np.ones((len(histories), length), bool)
    for sequence, history in zip(mask, histories, strict=True):
        sequence[list(history.hidden)] = False
    return mask
