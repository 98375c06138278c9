"""Operations that fold an axis."""

from itertools import product

import numpy as np
import openvino.opset15 as ops

from tests.graph.cases.registry import case
from tests.graph.trials import ints


@case
def reductions(t):
    real, whole, flags = (
        t.real(*t.sizes(4, most=4), low=-1.2, high=1.2),
        t.whole(*t.sizes(4)),
        t.flags(*t.sizes(4, 1, 2)),
    )
    for axes in ([0], [-1], [1, 2], [3, 0], [0, 1, 2, 3]):
        for name in ("sum", "mean", "prod", "max", "min", "l1", "l2"):
            yield getattr(ops, f"reduce_{name}")(real, ints(*axes), t.choice(True, False))
        yield from (getattr(ops, f"reduce_{name}")(whole, ints(*axes), False) for name in ("sum", "max", "min"))
        yield from (ops.reduce_logical_and(flags, ints(*axes), True), ops.reduce_logical_or(flags, ints(*axes), False))


@case
def running_sums(t):
    for data, exclusive, reverse in product([t.real(*t.sizes(3)), t.whole(*t.sizes(3))], [False, True], [False, True]):
        yield ops.cum_sum(data, np.int64(t.choice(0, 1, -1)), exclusive, reverse)


@case
def normalizations(t):
    x = t.real(t.size(), 6, t.size(2), 10)
    for axis in (0, 1, -1):
        yield from (ops.softmax(x, axis), ops.log_softmax(x, axis))
    for axes, variance, mode in product([[-1], [2, 3], [1]], [False, True], ["inside_sqrt", "outside_sqrt"]):
        yield ops.mvn(x, ints(*axes), variance, 0.01, mode)
    yield from (ops.normalize_l2(x, ints(1), 0.5, "add"), ops.normalize_l2(x, ints(1, 2, 3), 1e-6, "max"))
    yield ops.group_normalization(x, t.weights(6), t.weights(6), 3, 1e-3)
    yield ops.batch_norm_inference(x, t.weights(6), t.weights(6), t.weights(6), ops.abs(t.weights(6)), 0.1)
