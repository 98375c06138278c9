"""What a linear layer computes, in the form that every kernel family takes."""

import ctypes
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyopencl as cl

from ovkv.device.device import Launch
from ovkv.device.structs import kernel_struct, number
from ovkv.graph.ops import Activation
from ovkv.graph.weight import NormSpec
from ovkv.kernels.linear.layout import PanelLayout
from ovkv.kernels.linear.weights import RepackedMatrix, Shard

RowClass = Literal["one", "few", "many"]
MAX_FEW_ROWS = 16

Tile = tuple[int, ...]  # its fields are the kernel family's own


def row_class(rows: int) -> RowClass:
    """Tiles are chosen, and tuned, for each class."""
    return "one" if rows == 1 else "few" if rows <= MAX_FEW_ROWS else "many"


@kernel_struct
class ProductArguments(ctypes.Structure):
    layout: PanelLayout
    outputs: int
    block_size: int
    first_strip: int
    strips: int
    activation: int  # -1 for none
    gated: bool
    has_bias: bool
    has_residual: bool


@kernel_struct
class Routing(ctypes.Structure):
    """See opencl/linear/routes.cl. All are 0 for a product that is not routed."""

    pairs: int
    slots: int  # the pairs of one token
    repeats: int
    experts: int
    matrices: int
    matrix_strips: int
    tiles: int
    tile_rows: int
    table_at: int


@dataclass(frozen=True, eq=False)
class Product:
    """y = activation(norm(x) @ W.T + bias) + residual; of a gated matrix, activation(gate) * up + residual."""

    matrix: RepackedMatrix
    bias: np.ndarray | None
    norm: NormSpec | None
    activation: Activation | None
    residual: bool
    quantization_group: int  # activations are rounded in groups of at most this many, but at least 8
    input_bits: int  # 32 for f32 activations, else the width of their codes

    def panel_bias(self) -> np.ndarray:
        """f32 [panels * columns], in the order of the panels' columns; empty without a bias."""
        if self.bias is None:
            return np.empty(0, np.float32)
        matrix = self.matrix
        count, sides, columns = matrix.stacked or 1, 2 if matrix.gated else 1, matrix.layout.columns
        padded = np.zeros((count, sides, matrix.strips // count * 2 * columns // sides), np.float32)
        padded[..., : matrix.outputs] = self.bias.reshape(count, sides, matrix.outputs)
        return padded.reshape(count, sides, -1, columns).swapaxes(1, 2).reshape(-1)

    def arguments(self, shard: Shard, block_size: int) -> ProductArguments:
        matrix, activation = self.matrix, number(self.activation) if self.activation else -1
        sizes = matrix.outputs, block_size, shard.first_strip, shard.strips
        return ProductArguments(
            matrix.layout.panels, *sizes, activation, matrix.gated, self.bias is not None, self.residual
        )


class Linear(ABC):
    """A product's launcher. Owns its kernels. A row's bits never depend on the other rows or on their number."""

    product: Product

    @abstractmethod
    def workspace_bytes(self, rows: int) -> int:
        """Enough for any row count up to `rows`. Layers that run one after another may share a workspace."""

    @abstractmethod
    def launches(
        self, x: cl.Buffer, y: cl.Buffer, rows: int, residual: cl.Buffer | None, workspace: cl.Buffer
    ) -> list[Launch]:
        """Valid until the next call. `y` may be `residual`, but not `x`."""

    @abstractmethod
    def routed_tile_rows(self, expert_rows: int) -> int:
        """The tallest tile of a stack, when an expert has about so many rows."""

    @abstractmethod
    def routed_launches(self, x: cl.Buffer, y: cl.Buffer, routing: Routing, workspace: cl.Buffer) -> list[Launch]:
        """For a stack, in place of launches(). They use the workspace of `routing.pairs` rows."""
