"""Moves a request's state into a snapshot and back."""

from collections.abc import Collection, Mapping
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from ovkv.errors import StateError
from ovkv.graph.ir import F16, F32
from ovkv.graph.sizes import fits
from ovkv.kernels.attention.append import encode
from ovkv.runtime.engine import Engine
from ovkv.runtime.request_state import RequestState
from ovkv.runtime.storage.snapshot import Snapshot
from ovkv.state.encoding import StoredVariable
from ovkv.state.sequences import Sequences


def snapshot_of(state: RequestState, metadata: Mapping[str, str]) -> Snapshot:
    state.settle()
    engine, sequences, dense = state.engine, state.sequences, state.dense_shapes()
    variables = state.read(name for name in engine.variables if name in engine.formats or name in dense)
    return Snapshot(engine.fingerprint, sequences.length, sequences.histories, sequences.window, variables, metadata)


def load(state: RequestState, snapshot: Snapshot, source: str) -> None:
    engine = state.engine
    dense = _once_dense(engine, snapshot)
    snapshot = replace(snapshot, variables={**snapshot.variables, **dense})
    _check_fit(engine, snapshot, source, dense)
    if snapshot.window:
        state.check_window()
    stored = snapshot.variables
    with ExitStack() as undo:
        with engine.between_passes():
            for kind in state.unpaged:
                undo.callback(kind.replace, kind.values, must=True)
                arrays = {name: stored[name].parts[0] for name in kind.declared if name in stored}
                kind.replace(kind.uploaded(arrays, {}))
            paged = {name: stored[name] for name in engine.formats}
            for name, page in engine.formats.items():
                if paged[name].precision != page.precision:
                    paged[name] = encode(engine.family.page_programs, page, paged[name].values())
        state.paged.store(Sequences(snapshot.length, snapshot.histories, window=snapshot.window, token_ids=None), paged)
        undo.pop_all()
    with engine.pool.locked():
        state.set_swapped(None)
        state.restart_record()


def _once_dense(engine: Engine, snapshot: Snapshot) -> dict[str, StoredVariable]:
    """Paged variables that the snapshot holds as dense, since the ovkv that saved it did not know their attention."""
    found = {}
    for name, page in engine.formats.items():
        stored, shape = snapshot.variables.get(name), (len(snapshot.histories), page.heads, snapshot.length)
        if stored is None and not snapshot.length:
            found[name] = page.empty(0)
        elif stored and not stored.paged and stored.shape == (*shape, page.head_size) and not snapshot.window:
            found[name] = StoredVariable("f32", True, stored.shape, (stored.parts[0].astype(F32),))
    return found


def _is_storable(given: np.dtype, kept: np.dtype) -> bool:
    """Write-once keys and values are f32 or f16, as the config has it."""
    return given == kept or {given, kept} == {F16, F32}


def _check_fit(engine: Engine, snapshot: Snapshot, source: str, any_precision: Collection[str]) -> None:
    if snapshot.fingerprint != engine.fingerprint:
        raise StateError(
            f"{source} was saved from another model: its fingerprint of graph and weights is "
            f"{snapshot.fingerprint[:12]}, and this model's is {engine.fingerprint[:12]}"
        )
    precisions = engine.config.precisions
    for name in [*engine.formats, *snapshot.variables]:
        variable, stored = engine.variables.get(name), snapshot.variables.get(name)
        if (
            variable is None
            or stored is None
            or stored.paged != variable.paged
            or not fits(stored.shape, variable.shape)
            or (variable.read is not None and not _is_storable(stored.parts[0].dtype, variable.read.dtype))
        ):
            raise StateError(f"{source} does not hold variable {name!r} as this model has it")
        # The config's precision loads into a variable that its outliers have widened.
        if not variable.role or name in any_precision:
            continue
        if stored.precision not in (engine.formats[name].precision, precisions[variable.role]):
            key = f"{variable.role.upper()}_CACHE_PRECISION"
            peers = [other for other, page in engine.formats.items() if page.role == variable.role]
            used = {each.precision for other, each in snapshot.variables.items() if other in peers}
            raise StateError(
                f"{source} holds {variable.role}s in precision {' and '.join(sorted(used))}, but this model was "
                f"compiled with {engine.formats[name].precision}. Compile it with "
                + (f"{key}={stored.precision}" if len(used) == 1 else f"neither {key} nor KV_CACHE_PRECISION")
            )
