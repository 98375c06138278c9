"""The model under test, and its steps. They go to the runtime directly, since InferRequest needs OpenVINO."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import numpy as np

from ovkv.api.step_inputs import DERIVED_INPUTS, prepare_step
from ovkv.errors import Cancelled, UnsupportedModelError
from ovkv.graph.dims import SELECTED, static
from ovkv.graph.ir import INPUT_IDS
from ovkv.runtime.engine import Engine
from ovkv.runtime.request_state import RequestState
from ovkv.runtime.scheduler import Scheduler
from ovkv.runtime.step import Step


class Request:
    def __init__(self, engine: Engine) -> None:
        self.state = RequestState(engine, None)
        self.logits = np.empty(0, np.float32)  # of the last step; the next one of its size reuses them


@dataclass(frozen=True)
class Subject:
    engine: Engine
    scheduler: Scheduler
    reference_name: str
    reference: Callable[[Mapping[str, np.ndarray]], np.ndarray]  # a first step's logits from its inputs

    def __post_init__(self) -> None:
        graph = self.engine.graph
        given = [port.name for port in graph.inputs if port.name not in DERIVED_INPUTS]
        if given != [INPUT_IDS] or not graph.variables or [SELECTED in x.node.shape for x in graph.outputs] != [True]:
            raise UnsupportedModelError(
                f"The benchmark needs a stateful model from input_ids to logits; this one takes {', '.join(given)}, "
                f"gives {', '.join(port.name for port in graph.outputs)} and has {len(graph.variables)} variables"
            )

    def tokens(self, count: int, seed: int = 0) -> np.ndarray:
        return np.random.default_rng(seed).integers(static(self.engine.graph.outputs[0].node.shape[2]), size=count)

    @contextmanager
    def requests(self, count: int) -> Iterator[list[Request]]:
        with ExitStack() as stack:
            requests = [Request(self.engine) for _ in range(count)]
            for request in requests:
                stack.callback(request.state.close)
            yield requests

    def expected_logits(self, ids: np.ndarray) -> np.ndarray:
        with self.requests(1) as (request,):
            return self.reference(prepare_step(request.state, self._arrays(ids), len(ids)).arrays)

    def step(self, requests: Sequence[Request], ids: Sequence[np.ndarray], all_logits: bool = False) -> None:
        """One step of each request, all at once."""
        steps: list[Step] = []
        try:
            for request, each in zip(requests, ids, strict=True):
                request.state.settle()
                inputs = prepare_step(request.state, self._arrays(each), len(each) if all_logits else 1)
                steps.append(step := Step(request.state, inputs))
                if request.logits.shape != step.output_shapes[0][1:]:
                    request.logits = np.empty(step.output_shapes[0][1:], np.float32)
                step.outputs = [request.logits[None]]
            self.scheduler.run_here(steps)
        finally:
            for step in steps:
                if not step.ended.is_set():
                    step.end(Cancelled())
        for step in steps:
            if step.error:
                raise step.error

    def _arrays(self, ids: np.ndarray) -> dict[str, np.ndarray]:
        dtype = next(port.dtype for port in self.engine.graph.inputs if port.name == INPUT_IDS)
        return {INPUT_IDS: ids.astype(dtype)[None]}
