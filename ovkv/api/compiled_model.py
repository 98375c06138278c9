"""CompiledModel: one model on one device, shared by any number of requests."""

import threading
from collections.abc import Mapping
from typing import Any

import openvino as ov

from ovkv.api.infer_request import InferRequest
from ovkv.api.like_openvino import LikeOpenVino
from ovkv.api.ports import Ports, Results
from ovkv.api.prepared import prepare
from ovkv.api.properties import config_properties, device_properties, ignored_properties, look_up
from ovkv.api.variable_state import VariableState
from ovkv.config import resolve
from ovkv.device.device import Device
from ovkv.device.discovery import DeviceInfo
from ovkv.device.system.forking import ProcessBound
from ovkv.errors import InputError
from ovkv.graph.builder import Builder
from ovkv.graph.rewrites.cross_attention import halve_cross_attention
from ovkv.models.loading import ModelSource
from ovkv.plan.explain import explain
from ovkv.runtime.engine import Engine, MemoryStats
from ovkv.runtime.facts import Facts
from ovkv.runtime.request_state import RequestState
from ovkv.runtime.residents import Residents
from ovkv.runtime.scheduler import Scheduler


class CompiledModel(LikeOpenVino, ProcessBound):
    """Made by compile_model(). Holds the weights once; safe from many threads."""

    _counterpart = ov.CompiledModel

    def __init__(self, source: ModelSource, info: DeviceInfo, settings: Mapping[str, str]) -> None:
        device = Device(info, resolve(settings, {}).cache_dir)
        facts = Facts(device.cache, source.files)
        model, is_cached = prepare(source, facts)
        config = resolve(settings, model.options)
        graph = halve_cross_attention(model.graph, Builder(), config.reduced_roles)
        self._engine = Engine(graph, model.fingerprint, device, config, facts)
        self._scheduler = Scheduler(self._engine)
        self._residents = Residents(self._engine)
        self._inputs, self._outputs = Ports("input", model.inputs), Ports("output", model.outputs)
        self._properties = {
            **ignored_properties(settings),
            "PERFORMANCE_HINT": settings.get("PERFORMANCE_HINT", "LATENCY"),  # text here, as in OpenVINO
            **device_properties(info),
            **config_properties(config, self._engine.formats.values()),
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": self._engine.quantization_group,
            "CUT_INDEPENDENT_TOKENS": self._engine.plan.cuts.independent_tokens,
            "NETWORK_NAME": model.name,
            "LOADED_FROM_CACHE": is_cached,
        }
        self._hidden: InferRequest | None = None
        self._lock = threading.Lock()

    def create_infer_request(self, logits: str = "all", cache_scope: str | None = None) -> InferRequest:
        """With logits="last", logits are [B, 1, V]. Requests of one `cache_scope` share the pages of equal prefixes."""
        return self._create_request(logits, cache_scope, is_expendable=False)

    def _create_request(self, logits: str, cache_scope: str | None, is_expendable: bool) -> InferRequest:
        if logits not in ("all", "last"):
            raise InputError(f'logits is {logits!r}; it must be "all" or "last"')
        if logits == "last" and self._engine.logits_output is None:
            raise InputError('logits="last" needs an output named "logits" of shape [batch, tokens, vocabulary]')
        if cache_scope is not None and not isinstance(cache_scope, str):
            raise InputError(f"cache_scope must be a string or None, not {type(cache_scope).__name__}")
        if cache_scope is not None and logits != "last":
            raise InputError('cache_scope needs logits="last": tokens that come from the cache have no logits')
        return InferRequest(self, RequestState(self._engine, cache_scope, is_expendable), int(logits == "last"))

    @property
    def inputs(self) -> list[ov.Output]:
        return list(self._inputs.ports)

    @property
    def outputs(self) -> list[ov.Output]:
        return list(self._outputs.ports)

    def input(self, key: Any = None, *, index: int | None = None, tensor_name: str | None = None) -> ov.Output:
        return self._inputs.ports[self._inputs.index(_given(key, index, tensor_name))]

    def output(self, key: Any = None, *, index: int | None = None, tensor_name: str | None = None) -> ov.Output:
        return self._outputs.ports[self._outputs.index(_given(key, index, tensor_name))]

    def __call__(
        self, inputs: Any = None, share_inputs: bool = True, share_outputs: bool = False, *, decode_strings: bool = True
    ) -> Results:
        """Infers on one hidden request, whose state lasts from call to call."""
        return self._hidden_request().infer(inputs, share_inputs, share_outputs)

    def query_state(self) -> list[VariableState]:
        return self._hidden_request().query_state()

    def reset_state(self) -> None:
        self._hidden_request().reset_state()

    def infer_new_request(self, inputs: Any = None) -> Results:
        with self.create_infer_request() as request:
            return request.infer(inputs)

    def get_property(self, property: Any) -> Any:
        return look_up(self._properties, property)

    def memory_stats(self) -> MemoryStats:
        return self._engine.memory_stats()

    def audit(self) -> None:
        """Raises if any page has two writers, a wrong count or no owner."""
        self._engine.audit()

    def erase_scope(self, cache_scope: str) -> None:
        """Removes its prefixes from memory and from STATE_DIR. Open requests keep their own state."""
        if not isinstance(cache_scope, str):
            raise InputError(f"cache_scope must be a string, not {type(cache_scope).__name__}")
        self._engine.erase_scope(cache_scope)

    def release_memory(self) -> None:
        """Drops prefixes, checkpoints, reservations and scratch memory, and shrinks the pool to what requests hold."""
        self._engine.release_memory()

    def explain(self) -> str:
        """What was fused, which variables are paged, and whether requests can share a pass."""
        return explain(self._engine.graph, self._engine.plan, self._engine.formats)

    def _hidden_request(self) -> InferRequest:
        with self._lock:
            if self._hidden is None:
                self._hidden = self.create_infer_request()
            return self._hidden


def _given(*choices: Any) -> Any:
    return next((choice for choice in choices if choice is not None), None)
