"""All that compiling needs of an ov.Model. A second start takes it from the cache, and reads no model."""

from typing import NamedTuple

import openvino as ov

from ovkv.api.ports import PortSpec
from ovkv.config import runtime_options
from ovkv.device.system.threads import for_each, thread_count
from ovkv.graph.builder import Builder
from ovkv.graph.fingerprint import fingerprint
from ovkv.graph.importing.model import import_model
from ovkv.graph.ir import Graph
from ovkv.graph.rewrites import optimize
from ovkv.models.loading import ModelSource
from ovkv.runtime.facts import Facts


class PreparedModel(NamedTuple):
    graph: Graph
    fingerprint: str
    name: str
    options: dict[str, str]
    inputs: list[PortSpec]
    outputs: list[PortSpec]


def prepare(source: ModelSource, facts: Facts) -> tuple[PreparedModel, bool]:
    """And whether it came from the cache."""
    is_cached = True

    def work_out() -> PreparedModel:
        nonlocal is_cached
        is_cached = False
        (model, original), build = source.read(), Builder()
        options = model.get_rt_info(["runtime_options"]).value if model.has_rt_info(["runtime_options"]) else {}
        graph = optimize(import_model(model, build), build)
        # A fact of its own, because some graphs are too large to keep.
        identity = facts.recall("fingerprint", lambda: _fingerprint(original or model))
        is_callers = source.files is None
        inputs, outputs = ([PortSpec.of(port, is_callers) for port in ports] for ports in (model.inputs, model.outputs))
        return PreparedModel(graph, identity, model.get_friendly_name(), runtime_options(options), inputs, outputs)

    return facts.recall("graph", work_out), is_cached


def _fingerprint(model: ov.Model) -> str:
    return fingerprint(model, lambda work, items, nbytes: for_each(work, items, thread_count(nbytes)))
