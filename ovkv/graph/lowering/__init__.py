"""Translates each OpenVINO operation into the graph's few ops. To add one, register a function with @lowers."""

from ovkv.graph.lowering import activations, arithmetic, convolution, indexing, movement, recurrent, selection
from ovkv.graph.lowering.operation import LOWERINGS, Operation

__all__ = [
    "LOWERINGS",
    "Operation",
    "activations",
    "arithmetic",
    "convolution",
    "indexing",
    "movement",
    "recurrent",
    "selection",
]
