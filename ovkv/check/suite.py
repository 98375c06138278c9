"""All the checks of one model, in order."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import openvino as ov

from ovkv.api.compiled_model import CompiledModel
from ovkv.api.core import compile_model
from ovkv.check.accuracy import check_configured, check_exact, reference_case
from ovkv.check.finding import Finding
from ovkv.check.inputs import InputGenerator, Shapes
from ovkv.check.promises import check_promises
from ovkv.errors import InputError
from ovkv.models.loading import read_model


def check_model(
    file: Path,
    device: str,
    config: Mapping[str, str],
    shapes: Shapes,
    tolerance: float,
    seed: int,
    announce: Callable[[str], None] = lambda work: None,
) -> Iterator[Finding]:
    """`announce` is told of each piece of work as it starts."""

    def compile_exact(model: ov.Model) -> CompiledModel:
        cache = {key: value for key, value in config.items() if key == "CACHE_DIR"}
        return compile_model(model, device, {"EXECUTION_MODE_HINT": "ACCURACY", **cache})

    announce("Compiling the model")
    model = read_model(file)
    compiled = compile_model(model, device, config)
    inputs = InputGenerator(model, shapes, seed, compiled._engine)
    conversations = {"one request": inputs.conversation(0)}
    if inputs.takes_batches:
        conversations["padded batch" if inputs.takes_padding else "batch"] = inputs.conversation(1, batch=True)
    announce("Running it on OpenVINO")
    try:
        cases = {name: reference_case(model, compile_exact, steps, tolerance) for name, steps in conversations.items()}
    except InputError as error:
        raise InputError(
            f"{error}. If their shapes are the cause, give others with --shape and the path of {file.name}"
        ) from error
    announce("Checking accuracy at f32")
    yield from check_exact(model, compile_exact, cases, tolerance)
    announce("Checking accuracy as configured")
    yield check_configured(model, compiled, cases)
    yield from check_promises(compiled, inputs, announce)
