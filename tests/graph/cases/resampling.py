"""Operations that read an image between its pixels."""

from itertools import product

import numpy as np
import openvino.opset15 as ops
from openvino.utils.node_factory import NodeFactory

from tests.graph.cases.registry import case
from tests.graph.trials import ints

TRANSFORMATIONS = ["half_pixel", "pytorch_half_pixel", "asymmetric", "tf_half_pixel_for_nn", "align_corners"]


def resized(x, mode, target, transformation="half_pixel", axes=(2, 3), **attributes):
    """Whole numbers are sizes, and others scales."""
    target = np.array(target, np.float32 if isinstance(target[0], float) else np.int64)
    attributes |= {"coordinate_transformation_mode": transformation, "axes": ints(*axes)}
    return ops.interpolate(x, target, mode, "scales" if target.dtype.kind == "f" else "sizes", **attributes)


@case
def nearest_resizing(t):
    x = t.real(t.size(1, 2), 2, *t.sizes(2, least=4, most=9))
    roundings = ["round_prefer_floor", "round_prefer_ceil", "floor", "ceil", "simple"]
    for transformation, rounding in product(TRANSFORMATIONS, roundings):
        target = t.choice([2.0, 0.5], [0.7, 1.1], [1, 12], [7, 3])
        yield resized(x, "nearest", target, transformation, nearest_mode=rounding)
    yield resized(x, "nearest", [1.5, 2.0], pads_begin=[0, 0, 1, 0], pads_end=[0, 0, 2, 1])
    yield resized(t.whole(1, 2, t.size(), dtype=np.int8), "nearest", [3.0], axes=[2])


@case
def smooth_resizing(t):
    x = t.real(t.size(1, 2), 2, *t.sizes(2, least=4, most=9))
    for mode, transformation in product(["linear", "linear_onnx", "cubic"], TRANSFORMATIONS):
        yield resized(x, mode, t.choice([2.0, 0.5], [0.7, 1.1], [1, 12], [7, 3]), transformation)
    yield resized(x, "cubic", [5, 11], axes=[3, 2], cube_coeff=-0.5, pads_begin=[0, 0, 1, 0], pads_end=[0, 0, 2, 1])
    yield resized(t.real(1, 2, *t.sizes(3, least=2, most=4)), "linear_onnx", [3, 5, 2], axes=[2, 3, 4])
    yield ops.interpolate(x, np.float32([1, 1, 2, 1.5]), "linear_onnx", "scales")
    like = ops.shape_of(t.real(*t.sizes(2, most=12)))
    for calculation in ("sizes", "scales"):
        attributes = {"mode": "linear_onnx", "shape_calculation_mode": calculation, "antialias": False}
        attributes |= {"pads_begin": [0] * 4, "pads_end": [0] * 4}
        yield NodeFactory("opset4").create(
            "Interpolate", [x, like, ops.constant(np.float32([2, 3])), ints(2, 3)], attributes
        )


@case
def antialiased_resizing(t):
    x = t.real(t.size(1, 2), 2, *t.sizes(2, least=8, most=20))
    for target in ([3, 7], [0.5, 0.3], [25, 4], [2.0, 1.5]):
        yield from (resized(x, "bilinear_pillow", target), resized(x, "bicubic_pillow", target))
    volume = t.real(1, 2, *t.sizes(3, least=4, most=9))  # the CPU plugin ignores `antialias` below five axes
    for target in ([2, 3, 3], [0.5, 0.3, 1.0], [11, 3, 2]):
        yield resized(volume, "linear", target, axes=[2, 3, 4], antialias=True)


@case
def grid_sampling_far_outside(t):
    grid = t.given(np.float32([[[[1e9, 0.1], [-3, -3]]]]))
    for padding, corner in (("border", 1), ("zeros", np.inf)):
        image = t.given(np.float32([[[[corner, 2], [3, 4]]]]))
        yield ops.grid_sample(image, grid, {"mode": "bilinear", "padding_mode": padding, "align_corners": False})


@case
def grid_sampling(t):
    batch = t.size(1, 2)
    image, grid = t.real(batch, 2, *t.sizes(2), low=-1, high=1), t.real(batch, *t.sizes(2, least=3), 2, low=-2, high=2)
    for mode, padding in product(["nearest", "bilinear", "bicubic"], ["zeros", "border", "reflection"]):
        for aligned in (False, True):
            yield ops.grid_sample(image, grid, {"mode": mode, "padding_mode": padding, "align_corners": aligned})
