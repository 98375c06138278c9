"""A model's inputs or outputs, and the results keyed by them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import openvino as ov
from openvino.utils.data_helpers import OVDict

from ovkv.errors import InputError


class PortSpec(NamedTuple):
    element_type: str
    shape: str
    names: set[str]
    node_name: str
    node_id: int | None  # which means nothing in another process

    @classmethod
    def of(cls, port: Any, with_id: bool) -> Self:
        node, kind, shape = port.get_node(), port.get_element_type().get_type_name(), str(port.get_partial_shape())
        return cls(kind, shape, port.get_names(), node.get_friendly_name(), node.get_instance_id() if with_id else None)


class Ports:
    """Stand-ins with the names, types and shapes of a model's ports. The real ones would keep its weights alive."""

    def __init__(self, kind: str, specs: Sequence[PortSpec]) -> None:
        self.kind = kind
        self.ports = []
        self._by_name: dict[str, int] = {}
        self._by_node: dict[int | None, int] = {}  # names may repeat
        for index, spec in enumerate(specs):
            parameter = ov.op.Parameter(getattr(ov.Type, spec.element_type), ov.PartialShape(spec.shape))
            parameter.set_friendly_name(spec.node_name)
            parameter.output(0).set_names(spec.names)
            self.ports.append(parameter.output(0))
            self._by_node[parameter.get_instance_id()] = self._by_node[spec.node_id] = index
            for name in spec.names:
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
