"""Runs generated conversations on either runtime."""

from typing import Any

import numpy as np
import openvino as ov
import openvino.opset13 as ops

from ovkv.check.inputs import Conversation, Step
from ovkv.errors import InputError
from ovkv.models.loading import openvino_core

Outputs = list[np.ndarray]

_EXACT = {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": "0", "KV_CACHE_PRECISION": "f32"}
_LAST_BITS = (2.0**-22, -(2.0**-22), 2.0**-21, -(2.0**-21))
_SUMS = ("MatMul", "Convolution", "GroupConvolution")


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


def run_sequences_apart(model: ov.Model, conversation: Conversation, together: list[Outputs]) -> list[Outputs]:
    """The reference for each sequence alone, joined in the form that it has for them `together`."""
    size = conversation[0].batch_size
    if size == 1 or any(output.shape[:1] != (size,) for output in together[0]):
        return together
    apart = [run_reference(model, [step.sequence(model, number) for step in conversation]) for number in range(size)]
    return [[np.concatenate(parts) for parts in zip(*step, strict=True)] for step in zip(*apart, strict=True)]


def rounding_spread(model: ov.Model, conversation: Conversation) -> list[Outputs]:
    """How far the reference moves when its products round otherwise: the most in each row of each output.

    Some tokens magnify a last bit a thousandfold, so that no two runtimes agree on them.
    """
    expected = run_reference(model, conversation)
    spread = [[np.zeros((*output.shape[:-1], 1)[: output.ndim]) for output in outputs] for outputs in expected]
    for change in _LAST_BITS:
        nudged = model.clone()
        for node in nudged.get_ops():
            if node.get_type_name() in _SUMS and node.get_output_element_type(0) == ov.Type.f32:
                users, product = node.output(0).get_target_inputs(), ops.multiply(node, np.float32(1 + change))
                for user in users:
                    user.replace_source_output(product.output(0))
        for most, outputs, others in zip(spread, expected, run_reference(nudged, conversation), strict=True):
            for index, (output, other) in enumerate(zip(outputs, others, strict=True)):
                if output.dtype.kind == "f" and output.ndim and output.shape == other.shape:
                    with np.errstate(all="ignore"):
                        moved = np.nan_to_num(np.abs(other - output), posinf=0)
                    most[index] = np.maximum(most[index], moved.max(-1, keepdims=True, initial=0))
    return spread
