"""A graph made ready for one device: weights uploaded, programs built, the order of launches fixed."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import nullcontext
from math import prod

import pyopencl as cl

from ovkv.device.megakernel import Task
from ovkv.device.pass_buffers import PassBuffers, grown_buffer
from ovkv.graph import ops
from ovkv.graph.analysis.cuts import find_cuts
from ovkv.graph.analysis.fusion import Group, group_nodes
from ovkv.graph.analysis.packable import attention_bias, has_token_rows, is_causal, packing_obstacle
from ovkv.graph.dims import Sizes, evaluate_shape, names_in
from ovkv.graph.host import HostProgram, compute
from ovkv.graph.ir import SELECTED_ROWS, Graph, Node, ordered
from ovkv.kernels.families.family import KernelFamily
from ovkv.kernels.primitive import Command, Frame, Primitive, frozen
from ovkv.plan.feeds import Feeds
from ovkv.plan.loop import Loop
from ovkv.plan.primitives import ExpertsPrimitive, LinearPrimitive, create_primitive
from ovkv.plan.program import Program
from ovkv.plan.scratch import Scratch
from ovkv.state.encoding import PageFormat

# A megakernel is a program for one model alone. A smaller model would gain little for its seconds of building.
MEGAKERNEL_FROM_LINEARS = 16
_MOST_KNOWN_SIZES = 64


class Plan:
    """Owns the weights, kernels and scratch memory that all requests share. It holds no request's state."""

    def __init__(
        self,
        graph: Graph,
        family: KernelFamily,
        formats: Mapping[str, PageFormat],
        quantization_group: int,
        precise: Collection[Node] = (),
        is_loop_body: bool = False,
    ) -> None:
        """The `precise` products take 16-bit activations, whatever the group."""
        self.obstacle = packing_obstacle(graph)
        self.causal = is_causal(graph)
        self.cuts = find_cuts(graph)
        self.has_token_rows = all(has_token_rows(graph, port) for port in graph.outputs)
        self.family = family
        self._device = device = family.device
        self.pass_buffers = PassBuffers(device)
        self._initializes = _initializers(graph)
        self._initialized = frozenset[str]().union(*self._initializes.values())
        kept = [port.node for port in graph.outputs] + [v.assigned for v in graph.variables if v.assigned]
        groups = group_nodes(graph, kept, self.packable)
        self.groups = groups
        used = [source for group in self.groups.values() for source in group.operands] + kept
        self._aliases = {node: self._storage(node) for node in used if self._storage(node) is not node}
        entering = [node for node in dict.fromkeys(map(self._storage, used)) if node not in groups]
        self._constants = {node: device.upload(compute(node)) for node in entering if node.constant}
        varying = [node for node in entering if not node.constant]
        self.selected_rows = next((node for node in varying if SELECTED_ROWS in node.sources), None)
        reads = {node: [*map(self._storage, group.operands)] for node, group in self.groups.items()}
        self.biases = list(dict.fromkeys(filter(None, map(attention_bias, self.groups))))
        # Their size follows from each chunk's past, so a packed pass brings them along, as it does its tables.
        self.packed_biases = self.biases if self.packable else []
        self.bias_host = HostProgram(self.packed_biases)
        in_scratch = [node for node in varying if node not in self.packed_biases]
        self.feeds = [
            node for node in in_scratch if node is not self.selected_rows and not isinstance(node.op, ops.LoopInput)
        ]
        self.host = Feeds(self.feeds, self.packable)
        lasting = kept + in_scratch * is_loop_body  # the next turn reads them again
        self._scratch = Scratch(device, in_scratch, reads, map(self._storage, lasting))
        # Linears first: a lookup then finds a tied projection's weights already repacked.
        by_turn = sorted(self.groups, key=lambda node: not isinstance(node.op, ops.Linear))
        linear_count = sum(isinstance(node.op, ops.Linear | ops.Experts) for node in by_turn)
        self.has_megakernel = not is_loop_body and family.has_megakernel and linear_count >= MEGAKERNEL_FROM_LINEARS

        def create(node: Node) -> Primitive:
            if isinstance(node.op, ops.Loop):
                return Loop(
                    device, node, node.op, Plan(node.op.body, family, {}, quantization_group, is_loop_body=True)
                )
            group = family.precise_quantization_group if node in precise else quantization_group
            return create_primitive(node, groups[node], family, formats, group)

        with device.linking() if self.has_megakernel else nullcontext():
            created = {node: create(node) for node in by_turn}
        self._bodies = [loop.body for loop in created.values() if isinstance(loop, Loop)]
        self._linears = {node: x for node, x in created.items() if isinstance(x, LinearPrimitive | ExpertsPrimitive)}
        self.primitives = {node: created[node] for node in self.groups}
        self._size_names = {node: _size_names(node, group) for node, group in self.groups.items()}
        self._used_sizes = self._scratch.size_names.union(*self._size_names.values())
        self._commands: dict[Node, list[Command | Task]] = {}
        # As requests come and go, a packed pass returns to the same few row counts.
        self._known_tasks: dict[frozenset[tuple[str, int]], dict[Node, list[Command | Task]]] = {}
        self._workspace: cl.Buffer | None = None
        self._unset: frozenset[str] = frozenset()
        self._program: Program | None = None

    @property
    def packable(self) -> bool:
        return self.obstacle is None

    def weight_kind(self, linear: Node) -> str:
        """As stored, which may not be as the model has it."""
        return self._linears[linear].weight_kind

    def _storage(self, node: Node) -> Node:
        """A reshape is its input's memory."""
        while isinstance(node.op, ops.Reshape) and node.on_device:
            node = node.inputs[0]
        return node

    def program(self, sizes: Sizes, set_variables: Collection[str]) -> Program:
        """Only the primitives that depend on a size which differs from the last pass's are prepared again."""
        unset = self._initialized.difference(set_variables)
        last = self._program
        if last is None or not self._used_sizes.isdisjoint(_changed(last.frame.sizes, sizes)) or unset != self._unset:
            self._program = None  # its kernels' arguments are about to change
            last = self._program = self._prepare(sizes, unset, last)
            self._unset = unset
        return last

    def _prepare(self, sizes: Sizes, unset: frozenset[str], last: Program | None) -> Program:
        skipped = frozenset(node for node, variables in self._initializes.items() if unset.isdisjoint(variables))
        if last is None:
            changed, stale = None, list(self.primitives)
        else:
            changed, toggled = _changed(last.frame.sizes, sizes), skipped ^ last.skipped
            stale = [node for node, used in self._size_names.items() if node in toggled or not changed.isdisjoint(used)]
        known = self._known_tasks.get(frozenset(sizes.items()), {}) if last else {}
        self._commands |= known
        stale = [node for node in stale if node not in known]
        shapes = {shape: evaluate_shape(shape, sizes) for shape in {node.shape for node in stale}}
        rows = {node: prod(shapes[node.shape][:-1]) for node in stale if node in self._linears}
        need = max((self._linears[node].workspace_bytes(count) for node, count in rows.items()), default=0)
        workspace = self._workspace = grown_buffer(self._device, self._workspace, need)
        if self._scratch.grow(sizes, changed) or last is None or workspace is not last.frame.workspace:
            buffers = self._scratch.buffers() | self._constants
            buffers |= {alias: buffers[storage] for alias, storage in self._aliases.items()}
            frame, stale = Frame(sizes, buffers, workspace), list(self.primitives)
            self._known_tasks = {}
        else:
            frame = Frame(sizes, last.frame.buffers, workspace)
        for node in stale:
            active = all(shapes.get(node.shape) or frame.shape(node)) and node not in skipped
            self._commands[node] = list(map(frozen, self.primitives[node].commands(frame))) if active else []
        if self.has_megakernel and self.packable and not known:
            self._remember_tasks(sizes)
        return Program(frame, [(node, one) for node, commands in self._commands.items() for one in commands], skipped)

    def _remember_tasks(self, sizes: Sizes) -> None:
        if len(self._known_tasks) == _MOST_KNOWN_SIZES:
            del self._known_tasks[next(iter(self._known_tasks))]
        self._known_tasks[frozenset(sizes.items())] = {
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


def _changed(old: Sizes, new: Sizes) -> frozenset[str]:
    return frozenset(name for name, _ in old.items() ^ new.items())


def _initializers(graph: Graph) -> dict[Node, set[str]]:
    """The nodes that only initializers need, each with the variables that it is for."""
    changing = [v.assigned for v in graph.variables if v.assigned]
    always = set(ordered([port.node for port in graph.outputs] + changing, lambda node: isinstance(node.op, ops.Read)))
    variables = defaultdict(set)
    for variable in graph.variables:
        for node in ordered([variable.read, *variable.read.inputs] if variable.read else [], always.__contains__):
            if node not in always:
                variables[node].add(variable.name)
    return dict(variables)


def _loop_size_names(loop: Node, body: Graph) -> frozenset[str]:
    names = names_in(dim for node in (loop, *loop.inputs, *body.nodes) for dim in (*node.shape, *node.op.dims))
    return names.union(*(_loop_size_names(node, op.body) for node, op in body.nodes_of(ops.Loop).items()))


def _size_names(node: Node, group: Group) -> frozenset[str]:
    if isinstance(node.op, ops.PagedAttention):
        return frozenset()  # its sizes are in each pass's tables
    if isinstance(node.op, ops.Loop):
        return _loop_size_names(node, node.op.body)
    shapes = [value.shape for value in (node, *node.inputs, *group.operands)]
    strides = [(view.start, *view.strides) for view in group.views.values()]
    return names_in([dim for dims in (*shapes, *strides) for dim in dims] + node.op.dims)
