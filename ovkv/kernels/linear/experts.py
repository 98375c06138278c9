"""Launches a product of routed experts: opencl/linear/sort_pairs.cl, and then a linear layer's kernel on its tiles."""

from collections.abc import Sequence

import numpy as np
import pyopencl as cl

from ovkv.device.device import Device, Launch
from ovkv.device.source import Source
from ovkv.graph.ops import MOST_EXPERTS
from ovkv.kernels.linear.layout import ceil_div
from ovkv.kernels.linear.product import Linear, Routing
from ovkv.kernels.primitive import halvings, set_arguments


class Stack:
    """The experts whose weights have one format. It leaves the pairs of other experts unwritten."""

    def __init__(self, device: Device, linear: Linear, members: Sequence[int], experts: int, most_lanes: int) -> None:
        self.linear, self._experts = linear, experts
        places = np.full(experts, -1, np.int32)
        places[list(members)] = range(len(members))
        self._members = device.upload(places)
        defines = {"MOST_MATRICES": MOST_EXPERTS}
        sources = {n: Source("linear/sort_pairs", defines | {"LANES": n}, [Routing]) for n in halvings(most_lanes)}
        self._sort, self._lanes = device.first_fitting(sources, "sort_pairs", linkable=True)

    def _routing(self, rows: int, slots: int, repeats: int) -> Routing:
        matrix, pairs = self.linear.product.matrix, rows * slots
        height = self.linear.routed_tile_rows(ceil_div(pairs, self._experts))
        used = min(matrix.stacked, pairs)
        tiles = used + (pairs - used) // height  # the most: each expert's first tile may have a single row
        table_at = ceil_div(self.linear.workspace_bytes(pairs), 4)
        strips = matrix.strips // matrix.stacked
        return Routing(pairs, slots, repeats, self._experts, matrix.stacked, strips, tiles, height, table_at)

    def workspace_bytes(self, pairs: int) -> int:
        return self.linear.workspace_bytes(pairs) + 4 * (1 + 4 * pairs)  # there are no more tiles than pairs

    def launches(
        self, x: cl.Buffer, choices: cl.Buffer, y: cl.Buffer, rows: int, slots: int, repeats: int, workspace: cl.Buffer
    ) -> list[Launch]:
        """`choices` is int32 [rows, slots], y is [rows, slots, outputs], and x is [rows, slots / repeats, inputs]."""
        routing = self._routing(rows, slots, repeats)
        set_arguments(self._sort, [choices, workspace, self._members, routing])
        return [
            Launch(self._sort, (self._lanes,), (self._lanes,)),
            *self.linear.routed_launches(x, y, routing, workspace),
        ]
