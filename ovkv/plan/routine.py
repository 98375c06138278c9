"""A graph as a list of launches: weights uploaded, programs built, the order fixed."""

from collections.abc import Collection, Mapping
from math import prod
from typing import NamedTuple

import pyopencl as cl

from ovkv.device.megakernel import Task
from ovkv.device.pass_buffers import PassBuffers, grown_buffer
from ovkv.graph import ops
from ovkv.graph.analysis.fusion import Group, group_nodes
from ovkv.graph.analysis.packable import host_bias
from ovkv.graph.analysis.stacking import Join, Stacking
from ovkv.graph.dims import PAST, Sizes, evaluate_shape, names_in
from ovkv.graph.host import compute
from ovkv.graph.ir import SELECTED_ROWS, Graph, Node, Op
from ovkv.kernels.families.family import KernelFamily
from ovkv.kernels.general.scan import Scan
from ovkv.kernels.general.slot_copy import SlotCopier
from ovkv.kernels.primitive import Command, Frame, Primitive, frozen
from ovkv.plan.feeds import Feeds
from ovkv.plan.loop import Loop
from ovkv.plan.primitives import ExpertsPrimitive, LinearPrimitive, create_primitive
from ovkv.plan.program import Program
from ovkv.plan.scans import fuse_scans
from ovkv.plan.scratch import Scratch
from ovkv.state.encoding import PageFormat

_MOST_KNOWN_SIZES = 64


class Kernels(NamedTuple):
    """What all the routines of a model make their primitives with."""

    family: KernelFamily
    formats: Mapping[str, PageFormat]
    quantization_group: int
    precise: Collection[Op]


class Routine:
    """A model's step, its initializers, or a loop's body. Each has scratch memory of its own."""

    def __init__(
        self,
        graph: Graph,
        kernels: Kernels,
        is_packed: bool = False,
        stacking: Stacking | None = None,
        is_loop_body: bool = False,
    ) -> None:
        family, joins, spread = kernels.family, *((stacking.joins, stacking.spread) if stacking else ({}, frozenset()))
        self._device = device = family.device
        self.pass_buffers = PassBuffers(device)
        kept = [port.node for port in graph.outputs if not isinstance(port.node.op, ops.Store)]
        self.outputs = [(node, joins.get(node, Join()).outer) for node in kept]
        self.has_pages = bool(graph.nodes_of(ops.PagedAttention))
        # What a packed pass takes from the host must already be one row a token.
        self.groups = groups = group_nodes(graph, graph.roots, lambda node: is_packed or node in spread)
        scans = fuse_scans(graph, groups, family.sizes.scan_width, bool(stacking and stacking.batch_sizes))
        used = [source for group in groups.values() for source in group.operands] + kept
        self._aliases = {node: self._storage(node) for node in used if self._storage(node) is not node}
        entering = [node for node in dict.fromkeys(map(self._storage, used)) if node not in groups]
        self._constants = {node: device.upload(compute(node)) for node in entering if node.constant}
        varying = [node for node in entering if not node.constant]
        self.selected_rows = next((node for node in varying if SELECTED_ROWS in node.sources), None)
        reads = {node: [*map(self._storage, group.operands)] for node, group in groups.items()}
        self.packed_biases = list(dict.fromkeys(filter(None, map(host_bias, groups))))
        self.bias_host = Feeds(self.packed_biases)
        self.feeds = [x for x in varying if x is not self.selected_rows and not isinstance(x.op, ops.LoopInput)]
        self.host = Feeds(self.feeds)
        lasting = kept + varying * is_loop_body  # the next turn reads them again
        self._scratch = Scratch(device, varying, reads, map(self._storage, lasting))

        def create(node: Node) -> Primitive:
            if isinstance(node.op, ops.Loop):
                if node in scans:
                    return Scan(family, node, scans[node])
                return Loop(device, node, node.op, Routine(node.op.body, kernels, is_loop_body=True))
            if isinstance(node.op, ops.Load | ops.Store):
                value = node.inputs[0] if isinstance(node.op, ops.Store) else node
                return SlotCopier(family, node, node.op, groups[node], joins.get(value, Join()).outer)
            group = family.precise_quantization_group if node.op in kernels.precise else kernels.quantization_group
            return create_primitive(node, groups[node], family, kernels.formats, group)

        # Linears first: a lookup then finds a tied projection's weights already repacked.
        created = {node: create(node) for node in sorted(groups, key=lambda node: not isinstance(node.op, ops.Linear))}
        self._bodies = [loop.body for loop in created.values() if isinstance(loop, Loop)]
        self._linears = {node: x for node, x in created.items() if isinstance(x, LinearPrimitive | ExpertsPrimitive)}
        self.own_primitives = {node: created[node] for node in groups}
        self._size_names = {node: _size_names(node, group) for node, group in groups.items()}
        self.used_sizes = self._scratch.size_names.union(*self._size_names.values())
        self._commands: dict[Node, list[Command | Task]] = {}
        # As requests come and go, passes return to the same few sizes.
        self._known_tasks: dict[tuple[int, ...], dict[Node, list[Command | Task]]] = {}
        self._sizes_return = device.is_linking and PAST.name not in self.used_sizes
        self._workspace: cl.Buffer | None = None
        self._program: Program | None = None

    def _storage(self, node: Node) -> Node:
        """A reshape is its input's memory."""
        while isinstance(node.op, ops.Reshape) and node.on_device:
            node = node.inputs[0]
        return node

    def program(self, sizes: Sizes) -> Program:
        """Only the primitives that depend on a size which differs from the last pass's are prepared again."""
        last = self._program
        if last is None or any(last.frame.sizes[name] != sizes[name] for name in self.used_sizes):
            self._program = None  # its kernels' arguments are about to change
            last = self._program = self._prepare(sizes, last)
        return last

    def _prepare(self, sizes: Sizes, last: Program | None) -> Program:
        if last is None:
            changed, stale = None, list(self.groups)
        else:
            changed = frozenset(name for name in self.used_sizes if last.frame.sizes[name] != sizes[name])
            stale = [node for node, used in self._size_names.items() if not changed.isdisjoint(used)]
        key = tuple(sizes[name] for name in self.used_sizes)
        known = self._known_tasks.get(key, {}) if last else {}
        self._commands |= known
        stale = [node for node in stale if node not in known]
        shapes = {shape: evaluate_shape(shape, sizes) for shape in {node.shape for node in stale}}
        rows = {node: prod(shapes[node.shape][:-1]) for node in stale if node in self._linears}
        need = max((self._linears[node].workspace_bytes(count) for node, count in rows.items()), default=0)
        workspace = self._workspace = grown_buffer(self._device, self._workspace, need)
        if self._scratch.grow(sizes, changed) or last is None or workspace is not last.frame.workspace:
            buffers = self._scratch.buffers() | self._constants
            buffers |= {alias: buffers[storage] for alias, storage in self._aliases.items()}
            frame, stale = Frame(sizes, buffers, workspace), list(self.groups)
            self._known_tasks = {}
        else:
            frame = Frame(sizes, last.frame.buffers, workspace)
        for node in stale:
            active = all(shapes.get(node.shape) or frame.shape(node))
            self._commands[node] = list(map(frozen, self.own_primitives[node].commands(frame))) if active else []
        if self._sizes_return and not known:
            self._remember_tasks(key)
        return Program(frame, [(node, one) for node, commands in self._commands.items() for one in commands])

    def _remember_tasks(self, key: tuple[int, ...]) -> None:
        if len(self._known_tasks) == _MOST_KNOWN_SIZES:
            del self._known_tasks[next(iter(self._known_tasks))]
        self._known_tasks[key] = {
            node: commands
            for node, commands in self._commands.items()
            if all(isinstance(command, Task) for command in commands)
        }

    def release_scratch(self) -> None:
        self._program = self._workspace = None
        self._commands, self._known_tasks = {}, {}
        self._scratch.release()
        self.pass_buffers.release()
        for body in self._bodies:
            body.release_scratch()


def _loop_size_names(loop: Node, body: Graph) -> frozenset[str]:
    names = names_in(dim for node in (loop, *loop.inputs, *body.nodes) for dim in (*node.shape, *node.op.dims))
    return names.union(*(_loop_size_names(node, op.body) for node, op in body.nodes_of(ops.Loop).items()))


def _size_names(node: Node, group: Group) -> frozenset[str]:
    if isinstance(node.op, ops.PagedAttention):
        return frozenset()  # its sizes are in each pass's tables
    if isinstance(node.op, ops.Loop):
        return _loop_size_names(node, node.op.body)
    inputs = () if isinstance(node.op, ops.Store | ops.CrossAttention) else node.inputs
    shapes = [value.shape for value in (node, *inputs, *group.operands)]
    strides = [(view.start, *view.strides) for view in group.views.values()]
    return names_in([dim for dims in (*shapes, *strides) for dim in dims] + node.op.dims)
