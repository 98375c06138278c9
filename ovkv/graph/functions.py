"""Elementwise functions: what each means on the host, in OpenCL C, and on symbolic sizes."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ovkv.graph import dims
from ovkv.graph.dims import Dim


class Function(NamedTuple):
    host: Callable[..., Any]
    real: str | None  # OpenCL C over float operands {0}, {1}, ...
    whole: str | None = None  # over longs; without it, whole numbers go through floats
    symbolic: Callable[..., Dim] | None = None
    boolean: bool = False
    vector: bool = False  # whether `real` is written for float8


def _wide(function: Callable[..., Any]) -> Callable[..., Any]:
    """In f64, so that the f32 result does not depend on which of numpy's loops an element falls into."""
    return lambda *operands: function(*[np.asarray(x, np.float64) for x in operands])


_erf = _wide(np.vectorize(math.erf, otypes=[np.float64]))


def _divide(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a / b if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b


def _power(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if a.dtype.kind == "f":
        return _wide(np.power)(a, b)
    return np.where((b < 0) & (np.abs(a) != 1), 0, a ** np.abs(b))


def _divide_sizes(a: Dim, b: Dim) -> Dim:
    if dims.at_least(a, 0) and dims.at_least(b, 0):
        return dims.floor_divide(a, b)
    sign = (1 - 2 * dims.less(a, 0)) * (1 - 2 * dims.less(b, 0))
    return sign * dims.floor_divide(dims.maximum(a, -a), dims.maximum(b, -b))


def _gelu(x: np.ndarray) -> np.ndarray:
    return 0.5 * x * (1 + _erf(x * math.sqrt(0.5)))


def _gelu_tanh(x: np.ndarray) -> np.ndarray:
    return 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def _round_to_bf16(x: np.ndarray) -> np.ndarray:
    bits = np.asarray(x, np.float32).view(np.uint32)
    return np.where(np.isnan(x), x, ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16 << 16).view(np.float32))


def _real(host: Callable[..., Any], source: str, vector: bool = False) -> Function:
    return Function(_wide(host), source, vector=vector)


def _arithmetic(
    host: Callable[..., Any], source: str, symbolic: Callable[..., Dim], whole: str | None = None
) -> Function:
    return Function(host, source, whole or source, symbolic, vector=True)


def _test(host: Callable[..., Any], source: str, symbolic: Callable[..., Dim] | None = None) -> Function:
    return Function(host, source, source, symbolic, boolean=True)


# Dividing the lowest long by -1 traps, as dividing by 0 does.
_QUOTIENT = "({1} == 0 ? 0 : {1} == -1 ? -{0} : {0} / {1})"
_REMAINDER = "({1} == 0 || {1} == -1 ? 0 : {0} % {1})"
_ROUNDED_UP = f"({_REMAINDER} != 0 && ({{0}} < 0) != ({{1}} < 0))"

FUNCTIONS: dict[str, Function] = {
    "convert": Function(lambda x: x, "{0}", "{0}", lambda a: a),
    "add": _arithmetic(np.add, "{0} + {1}", lambda a, b: a + b),
    "subtract": _arithmetic(np.subtract, "{0} - {1}", lambda a, b: a - b),
    "multiply": _arithmetic(np.multiply, "{0} * {1}", lambda a, b: a * b),
    "divide": _arithmetic(_divide, "{0} / {1}", _divide_sizes, _QUOTIENT),
    "maximum": _arithmetic(np.maximum, "{0} > {1} ? {0} : {1}", dims.maximum),
    "minimum": _arithmetic(np.minimum, "{0} < {1} ? {0} : {1}", dims.minimum),
    "select": _arithmetic(np.where, "{0} != 0.0f ? {1} : {2}", dims.select, "{0} ? {1} : {2}"),
    "negative": _arithmetic(np.negative, "-{0}", lambda a: -a),
    "abs": _arithmetic(np.abs, "fabs({0})", lambda a: dims.maximum(a, -a), "abs({0})"),
    "relu": _arithmetic(
        lambda x: np.maximum(x, 0), "{0} < 0.0f ? (float8)0.0f : {0}", lambda a: dims.maximum(a, 0), "max({0}, 0L)"
    ),
    "floor_divide": Function(np.floor_divide, None, f"{_QUOTIENT} - {_ROUNDED_UP}", dims.floor_divide),
    "mod": Function(np.fmod, "fmod({0}, {1})", _REMAINDER, lambda a, b: a - b * _divide_sizes(a, b)),
    "floor_mod": Function(
        np.mod,
        "{0} - {1} * floor({0} / {1})",
        f"{_REMAINDER} + {_ROUNDED_UP} * {{1}}",
        lambda a, b: a - b * dims.floor_divide(a, b),
    ),
    "power": Function(_power, "pow({0}, {1})", "whole_power({0}, {1})"),
    "sign": Function(np.sign, "({0} > 0) - ({0} < 0)", "({0} > 0) - ({0} < 0)"),
    "floor": Function(np.floor, "floor({0})", "{0}", lambda a: a),
    "ceiling": Function(np.ceil, "ceil({0})", "{0}", lambda a: a),
    "round_even": Function(np.rint, "rint({0})", "{0}"),
    "round_away": Function(_wide(lambda x: np.trunc(x + np.copysign(0.5, x))), "round({0})", "{0}"),
    "round_to_bf16": Function(_round_to_bf16, None),  # on the host only
    "bitwise_and": Function(np.bitwise_and, None, "{0} & {1}"),
    "bitwise_or": Function(np.bitwise_or, None, "{0} | {1}"),
    "bitwise_xor": Function(np.bitwise_xor, None, "{0} ^ {1}"),
    "bitwise_not": Function(np.invert, None, "~{0}"),
    "log": _real(np.log, "log({0})"),
    "sin": _real(np.sin, "sin({0})"),
    "cos": _real(np.cos, "cos({0})"),
    "tan": _real(np.tan, "tan({0})"),
    "asin": _real(np.arcsin, "asin({0})"),
    "acos": _real(np.arccos, "acos({0})"),
    "atan": _real(np.arctan, "atan({0})"),
    "sinh": _real(np.sinh, "sinh({0})"),
    "cosh": _real(np.cosh, "cosh({0})"),
    "asinh": _real(np.arcsinh, "asinh({0})"),
    "acosh": _real(np.arccosh, "acosh({0})"),
    "atanh": _real(np.arctanh, "atanh({0})"),
    "softplus": _real(lambda x: np.logaddexp(x, 0), "fmax({0}, 0.0f) + log1p(exp1(-fabs({0})))"),
    "sqrt": _real(np.sqrt, "sqrt({0})", vector=True),
    "exp": _real(np.exp, "exp8({0})", vector=True),
    "tanh": _real(np.tanh, "tanh({0})", vector=True),
    "erf": _real(_erf, "erf({0})", vector=True),
    "sigmoid": _real(lambda x: 1 / (1 + np.exp(-x)), "1.0f / (1.0f + exp8(-{0}))", vector=True),
    "silu": _real(lambda x: x / (1 + np.exp(-x)), "{0} / (1.0f + exp8(-{0}))", vector=True),
    "gelu": _real(_gelu, "0.5f * {0} * (1.0f + erf({0} * M_SQRT1_2_F))", vector=True),
    # (1 + tanh(u)) / 2 is the logistic function of 2u.
    "gelu_tanh": _real(_gelu_tanh, "{0} / (1.0f + exp8(-{0} * (1.59576912f + 0.0713548163f * {0} * {0})))", True),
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
