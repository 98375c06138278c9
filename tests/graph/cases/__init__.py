"""One case for each kind of operation. Each yields several nodes, with different attributes and shapes."""

from tests.graph.cases import elementwise, indexing, movement, products, recurrent, reductions, resampling, windows
from tests.graph.cases.registry import CASES, DEVICE_ONLY

__all__ = [
    "CASES",
    "DEVICE_ONLY",
    "elementwise",
    "indexing",
    "movement",
    "products",
    "recurrent",
    "reductions",
    "resampling",
    "windows",
]
