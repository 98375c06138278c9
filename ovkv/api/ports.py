"""A model's inputs or outputs, and the results keyed by them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import openvino as ov
from openvino.utils.data_helpers import OVDict

from ovkv.errors import InputError


class Ports:
    """Stand-ins with the names, types and shapes of a model's ports. The real ones would keep its weights alive."""

    def __init__(self, kind: str, originals: Sequence[Any]) -> None:
        self.kind = kind
        self.ports = []
        self._by_name: dict[str, int] = {}
        self._by_node: dict[int, int] = {}  # names may repeat
        for index, original in enumerate(originals):
            parameter = ov.op.Parameter(original.get_element_type(), original.get_partial_shape())
            parameter.set_friendly_name(original.get_node().get_friendly_name())
            parameter.output(0).set_names(original.get_names())
            self.ports.append(parameter.output(0))
            self._by_node[parameter.get_instance_id()] = self._by_node[original.get_node().get_instance_id()] = index
            for name in original.get_names():
                self._by_name.setdefault(name, index)

    def find(self, key: Any) -> int | None:
        """By name, index, or a port of this or the original model."""
        if isinstance(key, str):
            return self._by_name.get(key)
        if isinstance(key, int | np.integer):
            return int(key) if 0 <= key < len(self.ports) else None
        if isinstance(key, ov.Output | ov.ConstOutput):
            node = key.get_node().get_instance_id()
            if node in self._by_node:
                return self._by_node[node]
            return next((self._by_name[name] for name in key.get_names() if name in self._by_name), None)
        return None

    def index(self, key: Any = None) -> int:
        """Without a key, the only port."""
        index = 0 if key is None and len(self.ports) == 1 else self.find(key)
        if index is None:
            problem = f"Say which {self.kind} is meant" if key is None else f"The model has no {self.kind} {key!r}"
            raise InputError(f"{problem}; it has {len(self.ports)}: {', '.join(map(repr, self._by_name))}")
        return index


class Results(OVDict):
    def __init__(self, ports: Ports, arrays: Sequence[np.ndarray]) -> None:
        super().__init__(dict(zip(ports.ports, arrays, strict=True)))
        self._ports = ports
        self._arrays = arrays

    def __getitem__(self, key: Any) -> np.ndarray:
        index = self._ports.find(key + len(self) if isinstance(key, int) and key < 0 else key)
        if index is None:
            raise KeyError(key)
        return self._arrays[index]
