"""Runs generated conversations on either runtime."""

from typing import Any

import numpy as np
import openvino as ov

from ovkv.api.loading import openvino_core
from ovkv.check.inputs import Conversation, Step
from ovkv.errors import InputError

Outputs = list[np.ndarray]

_EXACT = {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": "0", "KV_CACHE_PRECISION": "f32"}


def run_step(request: Any, step: Step) -> Outputs:
    return list(request.infer(step.feed).to_tuple())


def run(request: Any, conversation: Conversation) -> list[Outputs]:
    return [run_step(request, step) for step in conversation]


def run_alone(compiled: Any, conversation: Conversation) -> list[Outputs]:
    with compiled.create_infer_request() as request:
        return run(request, conversation)


def run_reference(model: ov.Model, conversation: Conversation, exact: bool = True) -> list[Outputs]:
    """OpenVINO CPU at f32, or at its defaults. Compiled each time: in 2026.5 a second request can corrupt the heap."""
    try:
        compiled = openvino_core().compile_model(model, "CPU", _EXACT if exact else {})
        return run(compiled.create_infer_request(), conversation)
    except RuntimeError as error:
        reason = str(error).strip().splitlines()[-1]
        raise InputError(f"OpenVINO cannot run the model on the generated inputs: {reason}") from error
