"""OpenVINO's CPU plugin as the independent reference."""

import functools

import numpy as np
import openvino

from tests.support.feeds import full_feed
from tests.support.models import model_source

EXACT_CONFIG = {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": "0", "KV_CACHE_PRECISION": "f32"}
ONE_THREAD = {"INFERENCE_NUM_THREADS": 1}  # two wait for each other while another test process has a core

# docs/performance.md gives up to 1.2e-4 for ACCURACY mode. On the small models a wrong position moves a logit by 2.
LOGIT_TOLERANCE = 2e-4

_CORE = openvino.Core()


def compile_reference(model, kv_precision="f32"):
    """Not cached: in OpenVINO 2026.5 a request can corrupt the heap once an earlier one's input tensors are freed."""
    config = EXACT_CONFIG | ONE_THREAD | {"KV_CACHE_PRECISION": kv_precision}
    return _CORE.compile_model(model_source(model), "CPU", config)


def reference_request(model):
    return compile_reference(model).create_infer_request()


_reused_request = functools.cache(reference_request)


def reference_logits(model, ids):
    request = _reused_request(model)
    request.reset_state()
    return request.infer(full_feed(ids))["logits"]


def decoded_logits(compiled, ids):
    """One token a step: OpenVINO's prefill attends to keys that it has not quantized yet, its decode does not."""
    request = compiled.create_infer_request()
    return np.concatenate([request.infer(full_feed([id_], past))["logits"] for past, id_ in enumerate(ids)], axis=1)


def windowed_reference_logits(model, ids, windows):
    """The full model, where token i sees only what `windows[i]`, (size, sinks) or None, leaves it."""
    request = reference_request(model)
    logits = []
    for position, (id_, window) in enumerate(zip(ids, windows, strict=True)):
        feed = full_feed([id_], position)
        if window is not None:
            size, sinks = window
            feed["attention_mask"][0, sinks : max(position + 1 - size, 0)] = 0
        logits.append(request.infer(feed)["logits"])
    return np.concatenate(logits, axis=1)


def assert_close(actual, expected, tolerance=LOGIT_TOLERANCE):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance, equal_nan=False, strict=True)


def log_softmax(logits):
    logits = logits.astype(np.float64)
    return logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)


def mean_kl(exact_logits, logits):
    exact, other = log_softmax(exact_logits), log_softmax(logits)
    return float((np.exp(exact) * (exact - other)).sum(axis=-1).mean())
