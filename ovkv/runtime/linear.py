"""A matrix product with its norm before it and its bias, activation, gate and residual after it."""

from collections.abc import Sequence

import numpy as np
import pyopencl as cl

from ovkv.device.device import Device, Launch
from ovkv.graph.weight import NormSpec, Weight
from ovkv.runtime.linear_cpu import MAX_BLOCK_SIZE
from ovkv.runtime.linear_probe import has_native_pairs
from ovkv.runtime.linear_product import Product
from ovkv.runtime.linear_tiles import kernel_family, load_tiles
from ovkv.runtime.packing import WeightStore


def default_quantization_group(device: Device) -> int:
    """0 where integer products do not pay."""
    # The largest group is the fastest, and costs SmolLM2 a mean KL of 4e-7 against 7e-8 for groups of 32.
    return MAX_BLOCK_SIZE if not device.cooperative and has_native_pairs(device) else 0


class Linear:
    """y = activation(norm(x) @ W.T + bias) + residual. Owns its kernels; the store owns the weights.

    W is the parts one after another. With `gated` they are (gate, up), and activation(gate) * up takes the
    activation's place. A row's bits never depend on the other rows or on their number.

    A `quantization_group` above 0 makes the CPU kernels round activations to 16 bits, in groups of at most that
    many (but at least 8), where the weights are quantized. The GPU kernels always keep them in f32.
    """

    def __init__(
        self,
        store: WeightStore,
        parts: Sequence[Weight],
        *,
        bias: np.ndarray | None = None,
        norm: NormSpec | None = None,
        activation: str | None = None,
        gated: bool = False,
        residual: bool = False,
        quantization_group: int = 0,
    ) -> None:
        self._store = store
        device = store.device
        group = 0 if device.cooperative else quantization_group
        self.product = Product(store.pack(parts, gated), bias, norm, activation, residual, group)
        self._kernels = kernel_family(device)(device, self.product, load_tiles(device, self.product))

    def workspace_bytes(self, rows: int) -> int:
        """Enough for any row count up to `rows`. Layers that run one after another may share a workspace."""
        return self._kernels.workspace_bytes(rows)

    def launches(
        self, x: cl.Buffer, y: cl.Buffer, rows: int, residual: cl.Buffer | None, workspace: cl.Buffer
    ) -> list[Launch]:
        """Valid until the next call. `y` may be `residual`, but not `x`."""
        assert (residual is not None) == self.product.residual
        return self._kernels.launches(x, y, rows, y if residual is None else residual, workspace)
