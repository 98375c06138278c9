"""What every kind of state answers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Self

import numpy as np

from ovkv.device.binding import PassMemory
from ovkv.graph.ir import Variable
from ovkv.runtime.chunks import Chunker, ChunkInputs
from ovkv.state.encoding import StoredVariable
from ovkv.state.predictor import Usage


class Variables(ABC):
    """One request's variables of one kind. All their memory counts against the pool's budget.

    A step calls reserve(), then bind() and advance() for each of its chunks, then commit() or roll_back(), all with the
    pool locked. It never writes what is committed. The other calls come between steps.
    """

    declared: Mapping[str, Variable]

    @abstractmethod
    def reserve(self, step: Chunker) -> None:
        """Takes all the memory that the step will write, or raises CacheFullError."""

    @abstractmethod
    def bind(self, chunk: ChunkInputs, memory: PassMemory) -> None:
        """Adds where the chunk reads and writes. A pass that failed may be bound again."""

    @property
    def awaits_encoding(self) -> bool:
        """Whether they are write-once, and the next chunk sets them."""
        return False

    def prepare_cut(self) -> bool:
        """Whether the step's next chunk may be shorter than reserve() planned. That may take more memory."""
        return True

    @abstractmethod
    def advance(self, tokens: int) -> None:
        """The chunk of so many tokens is written, and the next goes on from it."""

    @abstractmethod
    def commit(self) -> Mapping[str, Usage]:
        """Returns what the predictor is to learn."""

    @abstractmethod
    def roll_back(self) -> None:
        """Gives back what the step took and did not commit."""

    @abstractmethod
    def fork(self, target: Self, length: int) -> None:
        """The target, which may be this itself, comes to share the first `length` tokens. Nothing is copied."""

    @abstractmethod
    def read(self, name: str) -> StoredVariable:
        """Other requests' passes may be running."""

    @abstractmethod
    def write(self, name: str, values: np.ndarray) -> None:
        """Called between passes."""

    @abstractmethod
    def size(self, name: str) -> int:
        """The bytes that read() would give."""

    @abstractmethod
    def reset(self, name: str | None = None) -> None:
        """One variable, or all."""

    @abstractmethod
    def is_reset(self) -> bool:
        """Whether every variable has been reset, one by one."""
