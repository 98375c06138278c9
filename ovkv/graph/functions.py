"""Elementwise functions: what each means on the host, in OpenCL C, and on symbolic sizes."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ovkv.graph import dims
from ovkv.graph.dims import Dim


class Function(NamedTuple):
    host: Callable[..., Any]
    real: str  # OpenCL C over float operands {0}, {1}, ...
    whole: str | None = None  # over integers, where that differs
    symbolic: Callable[..., Dim] | None = None
    boolean: bool = False


def _wide(function: Callable[..., Any]) -> Callable[..., Any]:
    """In f64, so that the f32 result does not depend on which of numpy's loops an element falls into."""
    return lambda *operands: function(*[np.asarray(x, np.float64) for x in operands])


_erf = _wide(np.vectorize(math.erf, otypes=[np.float64]))


def _divide(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a / b if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b


def _power(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return _wide(np.power)(a, b) if a.dtype.kind == "f" else np.where(b < 0, 0, a ** np.maximum(b, 0))


def _divide_sizes(a: Dim, b: Dim) -> Dim:
    if dims.at_least(a, 0) and dims.at_least(b, 0):
        return dims.floor_divide(a, b)
    sign = (1 - 2 * dims.less(a, 0)) * (1 - 2 * dims.less(b, 0))
    return sign * dims.floor_divide(dims.maximum(a, -a), dims.maximum(b, -b))


def _gelu_tanh(x: np.ndarray) -> np.ndarray:
    return 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def _real(host: Callable[..., Any], source: str) -> Function:
    return Function(_wide(host), source)


def _test(host: Callable[..., Any], source: str, symbolic: Callable[..., Dim] | None = None) -> Function:
    return Function(host, source, None, symbolic, boolean=True)


_FLOOR_DIVIDE = "({1} == 0 ? 0 : {0} / {1} - ({0} % {1} != 0 && ({0} < 0) != ({1} < 0)))"

FUNCTIONS: dict[str, Function] = {
    "convert": Function(lambda x: x, "{0}", None, lambda a: a),
    "add": Function(np.add, "{0} + {1}", None, lambda a, b: a + b),
    "subtract": Function(np.subtract, "{0} - {1}", None, lambda a, b: a - b),
    "multiply": Function(np.multiply, "{0} * {1}", None, lambda a, b: a * b),
    "divide": Function(_divide, "{0} / {1}", "{1} == 0 ? 0 : {0} / {1}", _divide_sizes),
    "floor_divide": Function(np.floor_divide, "floor({0} / {1})", _FLOOR_DIVIDE, dims.floor_divide),
    "mod": Function(np.fmod, "fmod({0}, {1})", "{1} == 0 ? 0 : {0} % {1}", lambda a, b: a - b * _divide_sizes(a, b)),
    "floor_mod": Function(
        np.mod,
        "{0} - {1} * floor({0} / {1})",
        "{1} == 0 ? 0 : {0} - {1} * " + _FLOOR_DIVIDE,
        lambda a, b: a - b * dims.floor_divide(a, b),
    ),
    "power": Function(_power, "pow({0}, {1})", "whole_power({0}, {1})"),
    "maximum": Function(np.maximum, "{0} > {1} ? {0} : {1}", None, dims.maximum),
    "minimum": Function(np.minimum, "{0} < {1} ? {0} : {1}", None, dims.minimum),
    "select": Function(np.where, "{0} ? {1} : {2}", None, dims.select),
    "negative": Function(np.negative, "-{0}", None, lambda a: -a),
    "abs": Function(np.abs, "fabs({0})", "abs({0})", lambda a: dims.maximum(a, -a)),
    "sign": Function(np.sign, "({0} > 0) - ({0} < 0)"),
    "relu": Function(lambda x: np.maximum(x, 0), "{0} < 0 ? 0 : {0}", None, lambda a: dims.maximum(a, 0)),
    "floor": Function(np.floor, "floor({0})", "{0}", lambda a: a),
    "ceiling": Function(np.ceil, "ceil({0})", "{0}", lambda a: a),
    "round_even": Function(np.rint, "rint({0})", "{0}"),
    "round_away": Function(_wide(lambda x: np.trunc(x + np.copysign(0.5, x))), "round({0})", "{0}"),
    "bitwise_and": Function(np.bitwise_and, "{0} & {1}"),
    "bitwise_or": Function(np.bitwise_or, "{0} | {1}"),
    "bitwise_xor": Function(np.bitwise_xor, "{0} ^ {1}"),
    "bitwise_not": Function(np.invert, "~{0}"),
    "sqrt": _real(np.sqrt, "sqrt((float){0})"),
    "exp": _real(np.exp, "exp1({0})"),
    "log": _real(np.log, "log((float){0})"),
    "sin": _real(np.sin, "sin({0})"),
    "cos": _real(np.cos, "cos({0})"),
    "tanh": _real(np.tanh, "tanh({0})"),
    "erf": _real(_erf, "erf({0})"),
    "sigmoid": _real(lambda x: 1 / (1 + np.exp(-x)), "1.0f / (1.0f + exp1(-{0}))"),
    "silu": _real(lambda x: x / (1 + np.exp(-x)), "{0} / (1.0f + exp1(-{0}))"),
    "softplus": _real(lambda x: np.logaddexp(x, 0), "fmax({0}, 0.0f) + log1p(exp1(-fabs({0})))"),
    "gelu": _real(lambda x: 0.5 * x * (1 + _erf(x * math.sqrt(0.5))), "0.5f * {0} * (1.0f + erf({0} * M_SQRT1_2_F))"),
    "gelu_tanh": _real(_gelu_tanh, "0.5f * {0} * (1.0f + tanh(0.7978845608f * ({0} + 0.044715f * {0} * {0} * {0})))"),
    "equal": _test(np.equal, "{0} == {1}", dims.equal),
    "not_equal": _test(np.not_equal, "{0} != {1}", lambda a, b: 1 - dims.equal(a, b)),
    "less": _test(np.less, "{0} < {1}", dims.less),
    "less_equal": _test(np.less_equal, "{0} <= {1}", lambda a, b: 1 - dims.less(b, a)),
    "greater": _test(np.greater, "{0} > {1}", lambda a, b: dims.less(b, a)),
    "greater_equal": _test(np.greater_equal, "{0} >= {1}", lambda a, b: 1 - dims.less(a, b)),
    "and": _test(np.logical_and, "{0} != 0 && {1} != 0", lambda a, b: a * b),
    "or": _test(np.logical_or, "{0} != 0 || {1} != 0", lambda a, b: a + b - a * b),
    "xor": _test(np.logical_xor, "({0} != 0) != ({1} != 0)"),
    "not": _test(np.logical_not, "{0} == 0", lambda a: 1 - a),
}

# The elementwise function that each reduction folds with.
REDUCTIONS = {"sum": "add", "mean": "add", "product": "multiply", "max": "maximum", "min": "minimum"}


def identity(reduction: str, dtype: np.dtype) -> float | int:
    """What reducing nothing gives."""
    if reduction not in ("max", "min"):
        return int(reduction == "product")
    if dtype.kind == "f":
        return -math.inf if reduction == "max" else math.inf
    if dtype.kind == "b":
        return int(reduction == "min")
    return int(np.iinfo(dtype).min if reduction == "max" else np.iinfo(dtype).max)
