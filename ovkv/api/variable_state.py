"""VariableState: a live handle to one variable of one request."""

from collections.abc import Callable
from typing import Any

import numpy as np
import openvino as ov

from ovkv.errors import StateError
from ovkv.graph.ir import Variable
from ovkv.runtime.engine import Engine
from ovkv.runtime.request_state import RequestState
from ovkv.state.encoding import RawState, StoredVariable, precision_name


class VariableState:
    """Made by query_state(). Whatever it returns is a copy."""

    def __init__(
        self,
        variable: Variable,
        engine: Engine,
        use_state: Callable[[Callable[[RequestState], Any]], Any],
        on_change: Callable[[], None],
    ) -> None:
        self._variable = variable
        self._engine = engine
        self._use_state = use_state
        self._on_change = on_change

    def __repr__(self) -> str:
        return f"<VariableState {self.name!r}>"

    @property
    def name(self) -> str:
        return self._variable.name

    @property
    def paged(self) -> bool:
        return self._variable.paged

    @property
    def precision(self) -> str:
        """How the variable is stored: "u8", "u4", "f16", "f32", or a dense variable's element type."""
        read = self._variable.read
        return precision_name(read.dtype) if read else self._engine.formats[self.name].precision

    @property
    def state(self) -> ov.Tensor:
        """The values, decoded. With a window, those of the kept tokens."""
        values = self._stored().values()
        tensor = ov.Tensor(ov.Type(self._variable.dtype), ov.Shape(values.shape))
        tensor.data[...] = values
        return tensor

    @state.setter
    def state(self, tensor: ov.Tensor) -> None:
        if not isinstance(tensor, ov.Tensor):
            raise TypeError(f"A state is set from a Tensor, not from {type(tensor).__name__}")
        values, dtype = tensor.data, self._variable.dtype
        if tensor.element_type != ov.Type(values.dtype) or not np.can_cast(values.dtype, dtype, "same_kind"):
            given = tensor.element_type.get_type_name()
            raise StateError(f"Variable {self.name!r} holds {precision_name(dtype)}, and cannot be set from {given}")
        self._use_state(lambda state: state.write(self.name, values))
        self._on_change()

    def reset(self) -> None:
        self._use_state(lambda state: state.reset_variable(self.name))
        self._on_change()

    def raw(self) -> RawState:
        """The codes, scales and zero points as stored."""
        return self._stored().raw()

    @property
    def nbytes(self) -> int:
        return self._use_state(lambda state: state.kind_of(self.name).size(self.name))

    def digest(self) -> str:
        """Hex SHA-256 of the stored content, whatever pages hold it."""
        return self._stored().digest()

    def _stored(self) -> StoredVariable:
        return self._use_state(lambda state: state.read([self.name])[self.name])
