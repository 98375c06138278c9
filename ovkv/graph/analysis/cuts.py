"""Works out whether a model is cut-independent: its state and logits are the same however its tokens come in steps.

The device's part of the graph is judged by its structure. The host's part is tried on made-up steps, since every
exporter spells positions and masks differently. Whatever is not understood counts as depending on the cuts.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ovkv.errors import InputError
from ovkv.graph import dims, ir, ops
from ovkv.graph.analysis.chunk_inputs import chunk_of, probe_inputs
from ovkv.graph.analysis.packable import attention_bias, token_axis
from ovkv.graph.dims import BATCH, MASK_LENGTH, PAST, SELECTED, SEQUENCES, TOKENS, Dim, Expr, parts_of
from ovkv.graph.functions import Fn
from ovkv.graph.host import HostProgram
from ovkv.graph.ir import BOOL, F32, Graph, Node, VariableKind, ordered
from ovkv.graph.specs import HIDING_DROP, MaskKind

ANY_LENGTH = 2**30
_STEP_SIZES = frozenset({TOKENS, PAST, MASK_LENGTH})
_LONGEST_PROBE = 2**20  # past any length at which a real model switches
_FAR_PAST = 9000
_PROBE_CUTS = (0, 1, 5, 6, 14, 21)
_PROBE_PADDING = 3
_MOST_PROMPT_SLOTS = 16


@dataclass(frozen=True)
class Cuts:
    """Cuts change nothing while a sequence has at most `independent_tokens`; `reason` says why they do beyond."""

    independent_tokens: int = ANY_LENGTH
    reason: str = ""
    restarts: bool = False  # whether a step of several tokens is taken for a new prompt, whatever the state holds
    prompt_slots: int = 0  # the length of cache_position by which such a graph knows a prompt, if it has one
    unpadded_only: bool = False  # whether cuts matter in any sequence that has a hidden token


def find_cuts(graph: Graph) -> Cuts:
    if graph.tokens != TOKENS or not graph.variables:
        return Cuts(0, "the model keeps no state over steps of any number of tokens")
    for port in graph.inputs:
        if port.node in graph.users and not _can_be_cut(port):
            return Cuts(0, f"input {port.name!r} belongs to a step as a whole")
    try:
        return _restart(graph) or _mixing(graph) or _host_cuts(graph)
    except (InputError, KeyError, ValueError, IndexError) as error:
        return Cuts(0, f"its masks and positions could not be tried ({error})")


def _follows_step(*sizes: Dim) -> bool:
    return not _STEP_SIZES.isdisjoint(parts_of(sizes))


def _can_be_cut(port: ir.Port) -> bool:
    if port.name == ir.CACHE_POSITION:
        return port.node.rank == 1 and isinstance(port.node.shape[0], Expr)
    known = (BATCH, TOKENS, PAST + TOKENS, MASK_LENGTH)
    is_known = all(dim in known or not isinstance(dim, Expr) for dim in port.node.shape)
    return is_known or port.name in (ir.ENCODER_STATES, ir.ENCODER_MASK)


def _blame(node: Node, what: str, independent_tokens: int = 0) -> Cuts:
    return Cuts(independent_tokens, f"node {node.origin!r} {what}")


def _step_wide(graph: Graph) -> list[Node]:
    """The host's values that follow a step's length or inputs, yet have no entry for each of its tokens."""
    follows: set[Node] = set()
    for node in graph.nodes:
        attributes = {part for part in parts_of(node.op.dims) if part.name} - {BATCH, SEQUENCES}
        is_start = node.sources - {ir.BEAM_IDX} or attributes or _follows_step(*node.shape)
        if not node.on_device and (is_start or follows.intersection(node.inputs)):
            follows.add(node)
    slots = parts_of(port.node.shape for port in graph.inputs if port.name == ir.CACHE_POSITION)
    along = _STEP_SIZES | slots | {SELECTED}
    return [node for node in graph.nodes if node in follows and along.isdisjoint(parts_of([node.shape]))]


def _trial(graph: Graph, nodes: list[Node]) -> Callable[..., list[np.ndarray]]:
    """Evaluates some of the host's nodes on made-up steps: (past, tokens, prompt slots if any) -> values."""
    needed, program = set(ordered(nodes)), HostProgram(nodes)
    ports = [port for port in graph.inputs if port.node in needed or port.name == ir.CACHE_POSITION]
    return lambda past, tokens, slots=0: program.run(*probe_inputs(ports, past, tokens, prompt_slots=slots))


def _restart(graph: Graph) -> Cuts | None:
    """Recurrent layers may be exported with one formula for a prompt and one for a token, and a switch between."""
    wide = [node for node in _step_wide(graph) if set(node.shape) <= {1, BATCH}]
    switches = [node for node in wide if node.dtype == BOOL]
    if not switches or not any(variable.kind is VariableKind.DENSE for variable in graph.variables):
        return None
    trial = _trial(graph, wide)
    single = dict(zip(wide, trial(past=1, tokens=1), strict=True))
    remembered = _variables_read(graph, single)
    for slots in (0, *range(2, _MOST_PROMPT_SLOTS + 1)):
        prompts = [dict(zip(wide, trial(0, tokens, slots), strict=True)) for tokens in (2, 21)]
        flipped = [node for node in switches if all((single[node] != each[node]).any() for each in prompts)]
        if flipped and remembered - _variables_read(graph, prompts[-1]):
            cuts = _blame(flipped[0], "takes a step of several tokens for a new prompt")
            return replace(cuts, restarts=True, prompt_slots=slots)
    return None


def _variables_read(graph: Graph, known: Mapping[Node, np.ndarray]) -> set[Node]:
    """The reads that reach an output, past the products with zero and the choices that these values decide."""
    reached = {port.node for port in graph.outputs}
    for node in reversed(graph.nodes):
        if node not in reached:
            continue
        values = [known.get(source.behind(ops.Broadcast)) for source in node.inputs]
        if node.op.applies(Fn.SELECT) and values[0] is not None and values[0].all() == values[0].any():
            reached.add(node.inputs[1 if values[0].all() else 2])
        elif not node.op.applies(Fn.MULTIPLY) or all(value is None or value.any() for value in values):
            reached.update(node.inputs)
    return {node for node in reached if isinstance(node.op, ops.Read)}


def _mixing(graph: Graph) -> Cuts | None:
    """Tokens may meet in causal attention, and in recurrences and convolutions that go on from a variable."""
    summaries: set[Node] = set()  # floats made of the step's tokens, with no entry for each; not what a loop carries
    for node in graph.nodes:
        if not node.on_device or isinstance(node.op, ops.Append):
            continue
        has_tokens = _follows_step(*node.shape) or SELECTED in node.shape
        if _mixes_tokens(node) or (has_tokens and summaries.intersection(node.inputs)):
            return _blame(node, "mixes the tokens of a step")
        from_tokens = any(source in summaries or _follows_step(*source.shape) for source in node.inputs)
        if from_tokens and not has_tokens and node.dtype == F32 and not isinstance(node.op, ops.LoopResult):
            summaries.add(node)
    return None


def _mixes_tokens(node: Node) -> bool:
    shape = node.inputs[0].shape if node.inputs else ()
    match node.op:
        case ops.PagedAttention():
            bias = attention_bias(node)
            return node.op.visibility.kind is MaskKind.ALL or (bias is not None and bias.on_device)
        case ops.DenseAttention():
            return _follows_step(node.inputs[1].shape[2])
        case ops.MatMul():
            return _follows_step(shape[-1])
        case ops.Reduce():
            return _follows_step(*(shape[axis] for axis in node.op.axes))
        case ops.CumSum() | ops.TopIndices():
            return _follows_step(shape[node.op.axis])
        case ops.Slice():
            return any(stride != 1 and _follows_step(dim) for stride, dim in zip(node.op.strides, shape, strict=True))
        case ops.Concat():
            return _follows_step(node.shape[node.op.axis]) and not node.inputs[0].on_device
        case ops.Recurrent():
            return node.op.reverse
    return False


def _host_cuts(graph: Graph) -> Cuts:
    wide = _step_wide(graph)
    used = dict.fromkeys([*(source for node in graph.nodes if node.on_device for source in node.inputs), *graph.roots])
    feeds = [node for node in used if not (node.on_device or node.constant or ir.SELECTED_ROWS in node.sources)]
    # Indices that follow from sizes alone say where a step's data lies, and no more.
    feeds = [node for node in feeds if _carries_values(graph, node)]
    ends = [node for node in wide if node in used or not set(wide).issuperset(graph.users[node])]
    cuts = _switch(graph, ends, feeds)
    length = cuts.independent_tokens
    if length < _PROBE_CUTS[-1]:
        return replace(cuts, independent_tokens=0)
    far = min(length - _PROBE_CUTS[-1], _FAR_PAST)
    if not any(_changed_by_cuts(graph, feeds, [(0, 0), (0, _PROBE_PADDING), (far, _PROBE_PADDING)])):
        return cuts
    changed = next(_changed_by_cuts(graph, feeds, [(0, 0), (far, 0)]), None)
    return _blame(changed, "depends on where a step starts or ends") if changed else replace(cuts, unpadded_only=True)


def _carries_values(graph: Graph, feed: Node) -> bool:
    is_index = feed.dtype.kind in "iu" and not feed.sources - {ir.BEAM_IDX}
    is_filling = isinstance(feed.op, ops.Broadcast) and feed.inputs[0].constant
    return not is_filling and (not is_index or any(isinstance(user.op, ops.Embedding) for user in graph.users[feed]))


def _switch(graph: Graph, wide: list[Node], feeds: list[Node]) -> Cuts:
    """Where step-wide values stop being linear in the step's sizes, as when RoPE changes its frequencies.

    Up to there, long steps do what short ones do, so trying short ones is enough.
    """
    for node in ordered(wide):
        if sum(map(_follows_step, node.shape)) > 1:
            return _blame(node, "is too large to try at every length")
    sized = {dim: node for node in ordered(feeds) for dim in (*node.shape, *node.op.dims) if _follows_step(dim)}
    nodes, trial = [*wide, *sized.values()], _trial(graph, wide)

    def values(past: int, tokens: int) -> list[np.ndarray]:
        found = (*trial(past, tokens), *dims.evaluate_shape(sized, dims.probe_sizes(past, tokens)))
        return [np.asarray(x, float) for x in found]

    lines = list(zip(values(2, 2), values(3, 2), values(2, 3), strict=True))
    # A flag may single out steps of one token. Short steps show what comes of that, if it is the same at any past.
    flags = {node: value for node, value in zip(wide, values(2, 1), strict=False) if node.dtype in (BOOL, F32)}

    def departing(length: int) -> Node | None:
        for past, tokens in ((0, length), (length - 1, 1), (max(length - 2, 0), min(length, 2))):
            try:
                found = values(past, tokens)
            except InputError:  # the model itself ends before this length
                return None
            for node, value, (base, later, longer) in zip(nodes, found, lines, strict=True):
                if tokens == 1 and node in flags and np.array_equal(value, flags[node]):
                    continue
                if not np.array_equal(value, base + (past - 2) * (later - base) + (tokens - 2) * (longer - base)):
                    return node
        return None

    for end in (2**power for power in range(_LONGEST_PROBE.bit_length())):
        if (switch := departing(end)) is not None:
            last = bisect_left(range(end), True, end // 2 + 1, key=lambda length: departing(length) is not None) - 1
            return _blame(switch, "switches with the length", last)
    return Cuts()


def _changed_by_cuts(graph: Graph, feeds: list[Node], steps: list[tuple[int, int]]) -> Iterator[Node]:
    """Each step has a past, and so many hidden tokens at the sequence's start."""
    program, biases = HostProgram(feeds), set(map(attention_bias, graph.nodes))
    for past, padding in steps:
        sizes, arrays = probe_inputs(graph.inputs, past, _PROBE_CUTS[-1], padding)
        try:
            wholes = program.run(sizes, arrays)
        except InputError:
            if not past:
                raise
            continue  # past the end of a table of positions
        for first, end in pairwise(_PROBE_CUTS):
            chunk_sizes = probe_inputs(graph.inputs, past + first, end - first)[0]
            chunks = program.run(chunk_sizes, chunk_of(graph, arrays, past, first, end - first))
            shown = np.arange(max(first, padding - past), end)
            for node, whole, chunk in zip(feeds, wholes, chunks, strict=True):
                axis = node.shape.index(TOKENS) if TOKENS in node.shape else token_axis(node.shape)
                if node in biases:
                    is_same = all(
                        _same_bias(whole[:, :, at], chunk[:, :, at - first], past + at) for at in shown.tolist()
                    )
                elif axis is not None:
                    is_same = np.array_equal(whole.take(shown, axis), chunk.take(shown - first, axis))
                else:
                    is_same = np.array_equal(whole, chunk)
                if not is_same:
                    yield node


def _same_bias(whole: np.ndarray, chunk: np.ndarray, query: int) -> bool:
    """Whether one query sees the same keys with the same bias, and none after its own."""
    whole, chunk = (np.where(x > x[..., query, None] + HIDING_DROP, x, -np.inf) for x in (whole, chunk))
    looks_ahead = any(np.isfinite(bias[..., query + 1 :]).any() for bias in (whole, chunk))
    return not looks_ahead and np.array_equal(whole[..., : query + 1], chunk[..., : query + 1])
