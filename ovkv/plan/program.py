"""A plan at one set of sizes."""

from typing import NamedTuple, Protocol

from ovkv.device.megakernel import Task
from ovkv.graph.dims import Sizes
from ovkv.graph.ir import Node
from ovkv.kernels.primitive import Command, Frame
from ovkv.plan.feeds import Feeds


class Program(NamedTuple):
    """A pass only enqueues these."""

    frame: Frame
    commands: list[tuple[Node, Command | Task]]


class Body(Protocol):
    """What a loop needs of its body's plan."""

    feeds: list[Node]
    host: Feeds

    def program(self, sizes: Sizes) -> Program: ...

    def release_scratch(self) -> None: ...
