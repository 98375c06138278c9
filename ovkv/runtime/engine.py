"""What the requests of one model on one device share: the plan, and the pool that their state comes from."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from weakref import WeakSet

import numpy as np
import pyopencl as cl

from ovkv.config import Config
from ovkv.device.device import Device
from ovkv.device.source import kernels_digest
from ovkv.device.system.memory import require_address_space
from ovkv.errors import DeviceError
from ovkv.graph import ops
from ovkv.graph.analysis.chunk_inputs import token_axes
from ovkv.graph.analysis.outliers import Outliers
from ovkv.graph.dims import SELECTED, static
from ovkv.graph.ir import Graph, Node, VariableKind
from ovkv.graph.sizes import bind_sizes
from ovkv.kernels.families import choose_family
from ovkv.plan.plan import Plan
from ovkv.runtime.facts import CODE, Facts
from ovkv.runtime.storage.page_buffers import PageBuffers
from ovkv.runtime.storage.prefixes import DiskPrefixes
from ovkv.runtime.storage.slot_buffers import SlotBuffers
from ovkv.runtime.storage.store import Store
from ovkv.runtime.storage.transfer import Transfer
from ovkv.state.budget import choose_budget
from ovkv.state.encoding import PAGE_TOKENS, PageFormat
from ovkv.state.pool import PagePool

_KNOWN_SIZES = 2048


@dataclass(frozen=True)
class MemoryStats:
    page_tokens: int
    pages_total: int
    pages_free: int
    pages_shared: int
    bytes_used: int
    bytes_cached: int
    bytes_cached_limit: int
    prefix_hit_tokens: int
    requests: int
    bytes_checkpoints: int
    swapped_requests: int
    disk_bytes: int


class _Turns:
    """Apart from the engine, so that the disk's Transfer can take the device without a cycle of references."""

    def __init__(self) -> None:
        self._device_lock, self._turnstile = threading.RLock(), threading.Lock()

    @contextmanager
    def device_lock(self) -> Iterator[None]:
        """Sole use of the device. The turnstile keeps a busy scheduler from starving other callers."""
        try:
            with self._turnstile:
                self._device_lock.acquire()
            yield
        finally:
            try:  # noqa: SIM105 Ctrl-C could come inside suppress().
                self._device_lock.release()
            except RuntimeError:  # It came before the lock was taken.
                pass

    @contextmanager
    def between_passes(self) -> Iterator[None]:
        with self.device_lock(), device_errors():
            require_address_space(0, "using the device")
            yield


class Engine:
    """Lock order: the device, then the pool."""

    def __init__(self, graph: Graph, fingerprint: str, device: Device, config: Config, facts: Facts) -> None:
        self.graph = graph
        self.fingerprint = fingerprint
        self.device = device
        self.config = config
        self.variables = {variable.name: variable for variable in graph.variables}
        self.variables_of = {kind: {x.name: x for x in graph.variables if x.kind is kind} for kind in VariableKind}
        self.logits_output = next((at for at, port in enumerate(graph.outputs) if SELECTED in port.node.shape), None)
        # Conversations pass through the same lengths. Nobody may change what it returns.
        self.step_sizes = lru_cache(_KNOWN_SIZES)(
            lambda inputs, dense, paged: bind_sizes(graph, dict(inputs), dict(dense), paged)
        )
        group = config.quantization_group
        store = Store(config.state_dir, config.state_dir_bytes) if config.state_dir and graph.variables else None
        with device_errors():
            self.family = family = choose_family(device, config.half_weights)
            self.quantization_group = family.default_quantization_group if group is None else group
            takes_8_bits = group is None and family.input_bits(self.quantization_group) == 8
            precisions, precise = _outlier_verdicts(graph, config, takes_8_bits, facts)
            self.formats = {
                variable.name: PageFormat(variable.role, precisions[variable.name], *map(static, variable.shape[1::2]))
                for variable in graph.variables
                if variable.role
            }
            self._precise_products = len(precise)
            self.plan = Plan(graph, family, self.formats, self.quantization_group, precise)
            self.buffers = PageBuffers(family.page_programs, self.formats)
        weight_bytes = family.weights.nbytes
        parts = [size for page in self.formats.values() for size in page.part_bytes]
        free_bytes = device.free_bytes(weight_bytes) if graph.variables else 0
        self.token_axes = token_axes(graph)
        has_checkpoints = bool(self.variables_of[VariableKind.DENSE]) and self.token_axes is not None
        budget = choose_budget(config, parts, has_checkpoints, weight_bytes, free_bytes, device.max_allocation_bytes)
        self.pool = PagePool(budget)
        self.slots = SlotBuffers(device, self.pool.budget.nbytes)
        turns = _Turns()
        self.device_lock, self.between_passes = turns.device_lock, turns.between_passes
        self.swapped: WeakSet[object] = WeakSet()  # the states that are on disk
        self.disk: Transfer | None = None
        self.disk_prefixes: DiskPrefixes | None = None
        if store is not None:
            self.disk = Transfer(store, self.pool, self.buffers, self.between_passes)
            self.disk_prefixes = DiskPrefixes(self.disk, self.arithmetic())

    def arithmetic(self) -> dict[str, object]:
        """All that a result's bits depend on, but for the request's inputs. Budgets, threads and tuning change none."""
        family, bits = self.family, self.family.input_bits(self.quantization_group)
        return {
            "model": self.fingerprint,
            "state": [[page.precision for page in self.formats.values()], sorted(self.config.reduced_roles)],
            "products": [self.config.half_weights, bits < 32 and self.quantization_group, self._precise_products],
            "device": [self.device.identity, self.device.programs.options],
            "kernels": [family.name, family.instructions, family.sizes.most_lanes, kernels_digest()],
            "host": [CODE, np.show_config("dicts")["SIMD Extensions"]],  # NumPy computes feeds, and samples
        }

    def memory_stats(self) -> MemoryStats:
        pool = self.pool
        with pool.locked():
            budget, pinned, checkpoints = pool.budget, pool.pinned, pool.checkpoints
            cached_pages, cached_checkpoints = min(budget.cached_pages, pool.total), checkpoints.cached_bytes
            return MemoryStats(
                page_tokens=PAGE_TOKENS,
                pages_total=pool.total,
                pages_free=pool.available_soon,
                pages_shared=pool.shared,
                bytes_used=(pool.held - pinned) * pool.page_bytes + pool.dense_bytes - cached_checkpoints,
                bytes_cached=(pool.cached + pinned) * pool.page_bytes + cached_checkpoints,
                bytes_cached_limit=cached_pages * pool.page_bytes + min(budget.checkpoint_bytes, budget.nbytes),
                prefix_hit_tokens=pool.prefixes.hit_tokens,
                requests=pool.requests,
                bytes_checkpoints=checkpoints.own_bytes,
                swapped_requests=len(self.swapped),
                disk_bytes=0 if self.disk is None else self.disk.store.nbytes,
            )

    def audit(self) -> None:
        with self.pool.locked():
            self.pool.audit()
            self.slots.audit()

    def erase_scope(self, scope: str) -> None:
        with self.pool.locked():
            self.pool.erase(scope)
        if self.disk is not None:
            self.disk.store.flush()
            self.disk.store.erase(scope)

    def release_memory(self) -> None:
        if self.disk is not None:
            with self.pool.locked():
                pass  # Entering lets go of collected requests, whose last checkpoints go to the writer.
            self.disk.store.flush()
        with self.between_passes(), self.pool.locked():
            while self.pool.checkpoints.drop_oldest():
                pass
            self.plan.release_scratch()
            self.slots.release()
            self.buffers.compact(self.pool)
            self.buffers.resize(min(self.pool.extent, self.buffers.capacity))


def _outlier_verdicts(
    graph: Graph, config: Config, takes_8_bits: bool, facts: Facts
) -> tuple[dict[str, str], set[Node]]:
    """Each paged variable's precision, and the products that need more than 8 bits."""
    linears = [*graph.nodes_of(ops.Linear), *graph.nodes_of(ops.Experts)]

    def estimate() -> tuple[dict[str, str], list[bool]]:
        outliers = Outliers(graph)
        precisions = outliers.paged_precisions(config.precisions, config.widening_roles)
        precise = outliers.precise_products() if takes_8_bits else set()
        return precisions, [node in precise for node in linears]

    question = f"outliers {sorted(config.precisions.items())} {sorted(config.widening_roles)} {takes_8_bits}"
    precisions, are_precise = facts.recall(question, estimate)
    return precisions, set(compress(linears, are_precise))


@contextmanager
def device_errors() -> Iterator[None]:
    try:
        yield
    except cl.Error as error:
        raise DeviceError(f"The device failed: {error}") from error
