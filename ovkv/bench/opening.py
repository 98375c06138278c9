"""Makes the model under test, from random weights or from files."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ovkv.bench.random_graph import RandomLlama
from ovkv.bench.random_weights import RandomWeights, weight_bytes
from ovkv.bench.reference import reference_logits
from ovkv.bench.shapes import SHAPES, ShapeName
from ovkv.bench.subject import Subject
from ovkv.config import normalize, resolve
from ovkv.device.device import Device
from ovkv.errors import DeviceError
from ovkv.graph.builder import Builder
from ovkv.graph.ir import INPUT_IDS
from ovkv.graph.rewrites import optimize
from ovkv.models.names import WeightFormat
from ovkv.runtime.engine import Engine
from ovkv.runtime.facts import Facts
from ovkv.runtime.scheduler import Scheduler
from ovkv.text.display import format_bytes

_SPARE_BYTES = 256 << 20  # for scratch memory, state and the driver


def require_fit(device: Device, name: ShapeName, weight_format: WeightFormat) -> None:
    """Before anything is made: many drivers promise memory that they do not have, and fail at its first use."""

    def need(name: ShapeName, weight_format: WeightFormat) -> int:
        return weight_bytes(SHAPES[name], weight_format) * 21 // 20 + _SPARE_BYTES

    free = device.free_bytes(0)
    if need(name, weight_format) > free:
        formats: tuple[WeightFormat, ...] = ("int8", "int4")
        fitting = [(each, kind) for each in SHAPES for kind in formats if need(each, kind) <= free]
        advice = " Try --shape {} --weights {}.".format(*max(fitting, key=lambda x: need(*x))) if fitting else ""
        raise DeviceError(
            f"The {name} shape with {weight_format} weights needs {format_bytes(need(name, weight_format))}, but "
            f"{device.info.name} ({device.info.full_name}) has {format_bytes(free)}.{advice}"
        )


def open_random(device: Device, name: ShapeName, weight_format: WeightFormat, settings: Mapping[str, str]) -> Subject:
    weights, build = RandomWeights(SHAPES[name], weight_format), Builder()
    graph = optimize(RandomLlama(weights, build).graph(), build)
    engine = Engine(graph, "random", device, resolve(normalize(settings), {}), Facts(device.cache, None))
    return Subject(engine, Scheduler(engine), "NumPy", lambda arrays: reference_logits(weights, arrays[INPUT_IDS][0]))


def open_file(device_name: str, file: Path, settings: Mapping[str, str]) -> Subject:
    # Late: these need OpenVINO.
    from ovkv.api.core import compile_model
    from ovkv.check.inputs import Step
    from ovkv.check.running import run_reference
    from ovkv.models.loading import read_model

    compiled = compile_model(file, device_name, settings)
    engine = compiled._engine

    def reference(arrays: Mapping[str, np.ndarray]) -> np.ndarray:
        feed = {index: arrays[port.name].astype(port.dtype) for index, port in enumerate(engine.graph.inputs)}
        return run_reference(read_model(file), [Step(feed, None)])[0][0][0]

    return Subject(engine, compiled._scheduler, "OpenVINO", reference)
