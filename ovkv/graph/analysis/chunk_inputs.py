"""The inputs of some of a step's tokens, and made-up steps on which to try a graph's host part."""

from collections.abc import Iterable, Mapping

import numpy as np

from ovkv.graph import ir
from ovkv.graph.dims import MASK_LENGTH, PAST, TOKENS, Dim, Expr, evaluate_shape, parts_of, probe_sizes
from ovkv.graph.ir import Graph, Port

Arrays = Mapping[str, np.ndarray]


def cache_positions(past: int, tokens: int, prompt_slots: int) -> np.ndarray:
    """With `prompt_slots`, as in Mamba, that many mark a prompt, and a later token's must be past them."""
    if not prompt_slots:
        return np.arange(past, past + tokens)
    return np.arange(prompt_slots) if tokens > 1 or not past else np.array([prompt_slots + past])


def token_axes(graph: Graph) -> dict[str, int] | None:
    """For each input that cannot be derived from a sequence's history, its axis of tokens.

    None unless a step can be fed again from those alone.
    """
    axes = {}
    for port in graph.inputs:
        shape = port.node.shape
        if (port.name, len(shape)) in ((ir.ATTENTION_MASK, 2), (ir.BEAM_IDX, 1), (ir.CACHE_POSITION, 1)):
            continue
        axis = shape.index(TOKENS) if TOKENS in shape else 1
        follows_step = {TOKENS, PAST, MASK_LENGTH} & parts_of((*shape[:axis], *shape[axis + 1 :]))
        if shape[axis : axis + 1] != (graph.tokens,) or graph.tokens not in (TOKENS, 1) or follows_step:
            return None
        axes[port.name] = axis
    has_tokens = 1 in (axes.get(ir.INPUT_IDS), axes.get(ir.INPUTS_EMBEDS))
    kinds = {variable.kind for variable in graph.variables}
    return axes if has_tokens and kinds and ir.VariableKind.WRITE_ONCE not in kinds else None


def probe_inputs(
    ports: Iterable[Port], past: int, tokens: int, padding: int = 0, prompt_slots: int = 0, batch: int = 1
) -> tuple[dict[str, int], dict[str, np.ndarray]]:
    """A step of plain text, in a sequence whose first `padding` tokens are hidden."""
    sizes, arrays = probe_sizes(past, tokens, batch), {}
    for port in ports:
        shape = port.node.shape
        if port.name == ir.CACHE_POSITION and len(shape) == 1 and isinstance(shape[0], Expr):
            values = cache_positions(past, tokens, prompt_slots)
            sizes[shape[0].name] = len(values)
        elif port.name == ir.ATTENTION_MASK and shape[-1:] in ((TOKENS,), (PAST + TOKENS,), (MASK_LENGTH,)):
            values = np.arange(past * (shape[-1] == TOKENS), past + tokens) >= padding
        elif port.name in (ir.POSITION_IDS, ir.INPUT_IDS) and shape[-1:] == (TOKENS,):
            places = np.arange(past, past + tokens)
            values = np.maximum(places - padding, 0) if port.name == ir.POSITION_IDS else places * places % 5
        else:
            values = np.array(port.name in (ir.ATTENTION_MASK, ir.ENCODER_MASK))
        arrays[port.name] = np.broadcast_to(values.astype(port.node.dtype), evaluate_shape(shape, sizes))
    return sizes, arrays


def chunk_of(graph: Graph, arrays: Arrays, past: int, first: int, tokens: int) -> dict[str, np.ndarray]:
    """What a caller would give for the step's tokens [first, first + tokens), had it sent the earlier ones before."""

    def span(dim: Dim) -> slice:
        if dim in (PAST + TOKENS, MASK_LENGTH):
            return slice(past + first + tokens)
        return slice(first, first + tokens) if dim == TOKENS else slice(None)

    chunk = {port.name: np.asarray(arrays[port.name][tuple(map(span, port.node.shape))]) for port in graph.inputs}
    if ir.CACHE_POSITION in chunk:
        chunk[ir.CACHE_POSITION] = arrays[ir.CACHE_POSITION][first : first + tokens]
    if first and ir.BEAM_IDX in chunk:  # the first chunk has put the sequences in their new order
        chunk[ir.BEAM_IDX] = np.arange(len(chunk[ir.BEAM_IDX]))
    return chunk
