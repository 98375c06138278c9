"""Translates each OpenVINO operation into the graph's few ops. To add one, register a function with @lowers."""

from ovkv.graph.lowering import (
    activations,
    adaptive_pooling,
    arithmetic,
    bags,
    blocks,
    convolution,
    einsum,
    fourier,
    grid_sample,
    indexing,
    interpolation,
    movement,
    recurrent,
    selection,
    transposed_convolution,
)
from ovkv.graph.lowering.operation import LOWERINGS, Operation

__all__ = [
    "LOWERINGS",
    "Operation",
    "activations",
    "adaptive_pooling",
    "arithmetic",
    "bags",
    "blocks",
    "convolution",
    "einsum",
    "fourier",
    "grid_sample",
    "indexing",
    "interpolation",
    "movement",
    "recurrent",
    "selection",
    "transposed_convolution",
]
