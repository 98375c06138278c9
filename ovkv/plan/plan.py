"""A model made ready for one device: what its passes run, and how steps may share them."""

from collections.abc import Collection, Mapping
from contextlib import nullcontext

from ovkv.graph import ops
from ovkv.graph.analysis.cuts import find_cuts
from ovkv.graph.analysis.packable import attention_bias, has_token_rows, is_causal, packing_obstacle
from ovkv.graph.analysis.stacking import Stacking, find_stacking
from ovkv.graph.ir import Graph, Node
from ovkv.graph.rewrites.slots import SlotGraphs, use_slots
from ovkv.kernels.families.family import KernelFamily
from ovkv.plan.primitives import ExpertsPrimitive, LinearPrimitive
from ovkv.plan.routine import Kernels, Routine
from ovkv.plan.stack import Stack
from ovkv.state.encoding import PageFormat

# A megakernel is a program for one model alone. A smaller model would gain little for its seconds of building.
MEGAKERNEL_FROM_LINEARS = 16


class Plan(Routine):
    """Owns the weights, kernels and scratch memory that all requests share. It holds no request's state.

    Steps share a pass as the tokens of one sequence if it is `packable`, or else as one batch if it is `stackable`.
    """

    def __init__(
        self,
        graph: Graph,
        family: KernelFamily,
        formats: Mapping[str, PageFormat],
        quantization_group: int,
        precise: Collection[Node] = (),
    ) -> None:
        """The `precise` products take 16-bit activations, whatever the group."""
        self.packable = packing_obstacle(graph) is None
        self.causal = is_causal(graph)
        self.cuts = find_cuts(graph)
        self.has_token_rows = all(has_token_rows(graph, port) for port in graph.outputs)
        self.family = family
        is_plain = self.packable or not graph.variables
        step, initializers, self.picked = SlotGraphs(graph, None, frozenset()) if is_plain else use_slots(graph)
        found = None if self.packable else find_stacking(step, graph)
        stacking = found if isinstance(found, Stacking) else None
        self.obstacle = found if isinstance(found, str) else None  # to sharing passes in either way
        linears = sum(isinstance(node.op, ops.Linear | ops.Experts) for node in graph.nodes)
        self.has_megakernel = family.has_megakernel and linears >= MEGAKERNEL_FROM_LINEARS
        kernels = Kernels(family, formats, quantization_group, {node.op for node in precise})
        with family.device.linking() if self.has_megakernel else nullcontext():
            super().__init__(step, kernels, self.packable, stacking)
            self.initializers = Routine(initializers, kernels) if initializers else None
        self.stack = Stack(stacking, self.feeds, self.used_sizes) if stacking else None
        self.biases = list(dict.fromkeys(filter(None, map(attention_bias, self.groups))))
        routines = [self.initializers, self] if self.initializers else [self]
        self.all_groups = {node: group for routine in routines for node, group in routine.groups.items()}
        self.primitives = {node: each for routine in routines for node, each in routine.own_primitives.items()}

    @property
    def stackable(self) -> bool:
        return self.stack is not None

    @property
    def shares_passes(self) -> bool:
        return self.obstacle is None

    def weight_kind(self, linear: Node) -> str:
        """As stored, which may not be as the model has it."""
        primitive = self.primitives[linear]
        assert isinstance(primitive, LinearPrimitive | ExpertsPrimitive)
        return primitive.weight_kind

    def release_scratch(self) -> None:
        super().release_scratch()
        if self.initializers:
            self.initializers.release_scratch()
