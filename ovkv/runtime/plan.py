"""A graph made ready for one device: weights uploaded, programs built, the order of launches fixed."""

from collections.abc import Mapping
from math import prod
from typing import NamedTuple

import pyopencl as cl

from ovkv.device.device import Device
from ovkv.graph.dims import Sizes, evaluate_shape
from ovkv.graph.host import HostProgram, compute
from ovkv.graph.ir import SELECTED_ROWS, Graph, Node
from ovkv.graph.packable import packing_obstacle
from ovkv.runtime.packing import WeightStore
from ovkv.runtime.primitive import Command, Frame
from ovkv.runtime.primitives import LinearPrimitive, create_primitive, refuse_host_only_ops
from ovkv.runtime.scratch import Scratch, grown_buffer, storage_of
from ovkv.state.encoding import PageFormat


class Program(NamedTuple):
    """The plan at one set of sizes: a pass only enqueues these."""

    frame: Frame
    commands: list[tuple[Node, Command]]


class Plan:
    """Owns the weights, kernels and scratch memory that all requests share. It holds no request's state."""

    def __init__(
        self, graph: Graph, device: Device, formats: Mapping[str, PageFormat], quantization_group: int
    ) -> None:
        refuse_host_only_ops(graph.nodes)
        self.obstacle = packing_obstacle(graph)
        self.store = WeightStore(device)
        self._device = device
        computed = [node for node in graph.nodes if node.on_device and node.op not in ("input", "reshape")]
        kept = [node for node in graph.roots if node.op != "read" or node in {v.assigned for v in graph.variables}]
        kept += [port.node for port in graph.outputs]
        used = [source for node in computed for source in node.inputs] + kept
        self._aliases = {node: storage_of(node) for node in used if storage_of(node) is not node}
        entering = [node for node in dict.fromkeys(map(storage_of, used)) if not node.on_device or node.op == "input"]
        self._constants = {node: device.upload(compute(node)) for node in entering if node.constant}
        varying = [node for node in entering if not node.constant]
        self.selected_rows = next((node for node in varying if SELECTED_ROWS in node.sources), None)
        self.feeds = [node for node in varying if node is not self.selected_rows]
        self.host = HostProgram(self.feeds)
        self._scratch = Scratch(device, varying, computed, kept)
        self._workspace: cl.Buffer | None = None
        # Linears first: a lookup then finds a tied projection's weights already packed.
        by_turn = sorted(computed, key=lambda node: node.op != "linear")
        created = {node: create_primitive(node, self.store, formats, quantization_group) for node in by_turn}
        self.primitives = {node: created[node] for node in computed}
        self._sizes: Sizes | None = None
        self._program: Program | None = None

    @property
    def packable(self) -> bool:
        return self.obstacle is None

    def program(self, sizes: Sizes) -> Program:
        """Decoding asks for the same sizes again and again, and gets the last program back."""
        if self._program is None or sizes != self._sizes:
            self._program = None  # its kernels' arguments are about to change
            self._program, self._sizes = self._prepare(sizes), sizes
        return self._program

    def _prepare(self, sizes: Sizes) -> Program:
        shapes = {shape: evaluate_shape(shape, sizes) for shape in {node.shape for node in self.primitives}}
        active = {
            node: primitive
            for node, primitive in self.primitives.items()
            if all(shapes[node.shape]) or node.op == "append"
        }
        workspaces = [
            primitive.linear.workspace_bytes(prod(shapes[node.shape][:-1]))
            for node, primitive in active.items()
            if isinstance(primitive, LinearPrimitive)
        ]
        self._workspace = grown_buffer(self._device, self._workspace, max(workspaces, default=0))
        buffers = self._scratch.buffers(sizes) | self._constants
        buffers |= {alias: buffers[storage] for alias, storage in self._aliases.items()}
        frame = Frame(sizes, buffers, self._workspace)
        return Program(
            frame, [(node, command) for node, primitive in active.items() for command in primitive.commands(frame)]
        )

    def release_scratch(self) -> None:
        self._program = self._workspace = None
        self._scratch.release()
