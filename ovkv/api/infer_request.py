"""InferRequest: one conversation, and the state that it owns."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial
from numbers import Real
from typing import Any, Protocol, TypeVar

import numpy as np
import openvino as ov

from ovkv.api.access import Access
from ovkv.api.like_openvino import LikeOpenVino
from ovkv.api.output_buffer import OutputBuffer
from ovkv.api.ports import Ports, Results
from ovkv.api.started_step import ProfilingInfo, StartedStep
from ovkv.api.tensors import RequestTensors, as_array
from ovkv.api.variable_state import VariableState
from ovkv.device.system.forking import ProcessBound, is_opencl_inherited
from ovkv.errors import Cancelled, Error, InputError, StateError
from ovkv.runtime import persistence
from ovkv.runtime.request_state import RequestState
from ovkv.runtime.residents import Residents
from ovkv.runtime.scheduler import Scheduler
from ovkv.runtime.step import LogitReader, Step
from ovkv.runtime.storage.snapshot import MAX_LENGTH, File, file_name, read_snapshot, write_snapshot
from ovkv.state.predictor import ShapePredictor
from ovkv.state.window import Window

_T = TypeVar("_T")


class _Compiled(Protocol):
    """What a request uses of its CompiledModel."""

    _inputs: Ports
    _outputs: Ports
    _scheduler: Scheduler
    _residents: Residents


def _whole_number(name: str, value: Any, least: int, most: int, why: str = "") -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    if not least <= value <= most:
        error = StateError if why and value > most else InputError
        raise error(f"{name} is {value}; it must be from {least} to {most}{why}")
    return int(value)


class InferRequest(LikeOpenVino, ProcessBound):
    """Made by create_infer_request() or fork(). Any thread may use it; while a step runs, other calls are refused."""

    _counterpart = ov.InferRequest

    def __init__(self, compiled: _Compiled, state: RequestState, logits_to_keep: int) -> None:
        self._compiled = compiled
        self._engine = state.engine
        self._state = state
        self._access = Access(state, compiled._scheduler, compiled._residents)
        self._logits_to_keep = logits_to_keep
        self._tensors = RequestTensors(state.engine.graph, compiled._inputs)
        self._lock = threading.RLock()
        self._started: StartedStep | None = None
        self._last_step: Step | None = None  # the last that was committed
        self._callback: Callable[[Any], Any] | None = None
        self._userdata: Any = None
        self._closed = self._is_lent = False

    def _lend(self, is_lent: bool) -> None:
        """To the generation loop, which would wait for ever for the lock of a call that waits for a pass."""
        with self._lock if is_lent else nullcontext():
            self._is_lent = is_lent

    @contextmanager
    def _idle(self, may_wait: bool = False) -> Iterator[RequestState]:
        with self._lock:
            if self._closed:
                raise StateError("The request is closed")
            if (self._started is not None and self._started.busy) or (may_wait and self._is_lent):
                raise StateError("Infer Request is busy")
            try:
                yield self._state
            except MemoryError as error:
                raise InputError(f"The call's data does not fit in memory: {error}") from error

    def _use(self, action: Callable[[RequestState], _T], needs_values: bool = True) -> _T:
        with self._idle(may_wait=needs_values) as state:
            return self._access.use(partial(action, state), needs_values)

    def infer(
        self,
        inputs: Any = None,
        share_inputs: bool = False,
        share_outputs: bool = False,
        *,
        decode_strings: bool = True,
        logits_to_keep: int | None = None,
    ) -> Results:
        """Runs one step. If it fails, the state is as it was. Ctrl-C cancels it, unless it was just committed."""
        thread = threading.get_ident()
        try:
            self._start(inputs, share_inputs, logits_to_keep, None, holder=thread).wait(None)
            return Results(self._compiled._outputs, self._tensors.results(share_outputs))
        except MemoryError as error:
            raise Error(f"The step was committed, but a copy of its results does not fit in memory: {error}") from error
        finally:
            started = self._started
            if started is not None and started.holder == thread:
                started.holder = None
                if not started.step.ended.is_set():
                    self._access.withdraw(started.step)

    def start_async(
        self, inputs: Any = None, userdata: Any = None, share_inputs: bool = False, *, logits_to_keep: int | None = None
    ) -> None:
        with self._idle():
            if userdata is not None:
                self._userdata = userdata
            callback, data = self._callback, self._userdata

            def after(error: BaseException | None) -> None:
                if error is None and callback is not None:
                    callback(data)

            self._start(inputs, share_inputs, logits_to_keep, callback and after)

    def _start(
        self,
        inputs: Any,
        share_inputs: bool,
        logits_to_keep: int | None,
        after: Callable[[BaseException | None], Any] | None,
        holder: int | None = None,
    ) -> StartedStep:
        with self._idle(may_wait=True):
            kept = self._logits_to_keep if logits_to_keep is None else self._checked_logits(logits_to_keep)
            step = self._access.open_step(self._tensors.collect(inputs, share_inputs), kept)
            try:
                step.outputs, results = self._tensors.make_room(step.output_shapes)
                self._started = started = StartedStep(step, partial(self._deliver, results), after, holder)
                self._compiled._scheduler.submit(step)
            except BaseException:
                self._access.withdraw(step)
                raise
        return started

    def _checked_logits(self, logits_to_keep: Any) -> int:
        if self._engine.logits_output is None:
            raise InputError('logits_to_keep needs an output named "logits" of shape [batch, tokens, vocabulary]')
        return _whole_number("logits_to_keep", logits_to_keep, 0, MAX_LENGTH)

    def _open_step(
        self, inputs: Mapping[str, Any], logits_to_keep: int, drafts: int = 0, logit_reader: LogitReader | None = None
    ) -> Step:
        """For the generation loop, which submits the step, reads its outputs in place, and ends it."""
        with self._idle():
            graph = self._engine.graph
            arrays = {
                port.name: as_array(port, inputs[port.name], True) for port in graph.inputs if port.name in inputs
            }
            step = self._access.open_step(arrays, logits_to_keep, drafts, logit_reader)
            try:
                step.allocate_outputs()
                self._started = StartedStep(step, partial(self._deliver, {}), None, None)
            except BaseException:
                step.end(Cancelled())
                raise
        return step

    def _deliver(self, results: dict[int, OutputBuffer], step: Step) -> None:
        self._last_step = step
        self._tensors.deliver(results)

    def wait(self) -> None:
        """Waits for the step and its callback, and raises what either raised."""
        self.wait_for(math.inf)

    def wait_for(self, timeout: float) -> bool:
        """As wait(), for at most `timeout` milliseconds. False if the step still runs or none was started."""
        if not isinstance(timeout, Real) or timeout != timeout:
            raise InputError(f"timeout must be a number of milliseconds, not {timeout!r}")
        seconds = None if timeout >= threading.TIMEOUT_MAX else max(float(timeout), 0) / 1000
        started = self._started
        return started is not None and started.wait(seconds)

    def cancel(self) -> None:
        """Ends the running step, if any, at its next chunk. The state is as it was before the step."""
        self._access.cancel()
        started = self._started
        if started is not None:
            started.step.cancelled = True

    def set_callback(self, callback: Callable[[Any], Any], userdata: Any = None) -> None:
        """After each successful start_async(), callback(userdata) runs on a thread of its own."""
        if not callable(callback):
            raise InputError(f"The callback must be callable, not {type(callback).__name__}")
        with self._idle():
            self._callback, self._userdata = callback, userdata

    @property
    def userdata(self) -> Any:
        return self._userdata

    @property
    def results(self) -> Results:
        with self._idle():
            return Results(self._compiled._outputs, self._tensors.results(share=False))

    @property
    def latency(self) -> float:
        """Of the last step, in milliseconds."""
        return self._started.seconds * 1000 if self._started else 0.0

    def get_profiling_info(self) -> list[ProfilingInfo]:
        """The last step's time by primitive. Times are zero unless the model was compiled with PERF_COUNT."""
        with self._idle():
            times = self._last_step.profile if self._last_step else {}
            return [ProfilingInfo.of(node, self._engine.plan, times.get(node)) for node in self._engine.plan.primitives]

    profiling_info = property(get_profiling_info)

    def get_compiled_model(self) -> Any:
        return self._compiled

    @property
    def model_inputs(self) -> list[ov.Output]:
        return list(self._compiled._inputs.ports)

    @property
    def model_outputs(self) -> list[ov.Output]:
        return list(self._compiled._outputs.ports)

    def _locate(self, key: Any) -> tuple[bool, int]:
        """Whether the key names an input, and its index."""
        for is_input, ports in ((True, self._compiled._inputs), (False, self._compiled._outputs)):
            index = ports.find(key)
            if index is not None:
                return is_input, index
        raise InputError(f"The model has no input or output {key!r}")

    def get_tensor(self, key: Any) -> ov.Tensor:
        """By name or port. Asking for an input binds it: it is no longer derived."""
        is_input, index = self._locate(key)
        return self.get_input_tensor(index) if is_input else self.get_output_tensor(index)

    def get_input_tensor(self, index: int | None = None) -> ov.Tensor:
        with self._idle():
            return self._tensors.input(self._compiled._inputs.index(index))

    def get_output_tensor(self, index: int | None = None) -> ov.Tensor:
        with self._idle():
            return self._tensors.output(self._compiled._outputs.index(index))

    @property
    def input_tensors(self) -> list[ov.Tensor]:
        return [self.get_input_tensor(index) for index in range(len(self.model_inputs))]

    @property
    def output_tensors(self) -> list[ov.Tensor]:
        return [self.get_output_tensor(index) for index in range(len(self.model_outputs))]

    def set_tensor(self, key: Any, tensor: ov.Tensor) -> None:
        with self._idle():
            self._tensors.bind(*self._locate(key), tensor)

    def set_input_tensor(self, index: Any = None, tensor: ov.Tensor | None = None) -> None:
        """set_input_tensor(tensor) for the only input, or set_input_tensor(index, tensor)."""
        index, tensor = (None, index) if tensor is None else (index, tensor)
        with self._idle():
            self._tensors.bind(True, self._compiled._inputs.index(index), tensor)

    def set_output_tensor(self, index: Any = None, tensor: ov.Tensor | None = None) -> None:
        index, tensor = (None, index) if tensor is None else (index, tensor)
        with self._idle():
            self._tensors.bind(False, self._compiled._outputs.index(index), tensor)

    def set_tensors(self, inputs: Any, tensors: Any = None) -> None:
        _set_each(self.set_tensor, "set_tensors", inputs)

    def set_input_tensors(self, inputs: Any, tensors: Any = None) -> None:
        _set_each(self.set_input_tensor, "set_input_tensors", inputs)

    def set_output_tensors(self, outputs: Any) -> None:
        _set_each(self.set_output_tensor, "set_output_tensors", outputs)

    def query_state(self) -> list[VariableState]:
        """Live handles: paged variables in layer order, each key before its value, then the dense ones."""
        with self._idle():
            engine = self._engine
            return [VariableState(each, engine, self._use, self._forget_positions) for each in engine.graph.variables]

    def reset_state(self) -> None:
        """Forgets every token and clears the predictor. A window stays."""
        with self._idle() as state:
            state.reset()
            self._forget_positions()

    @property
    def state_length(self) -> int:
        """Tokens seen so far in each sequence, evicted ones and padding included. A running step's are not."""
        with self._lock:
            if self._closed:
                raise StateError("The request is closed")
            return self._state.length

    @property
    def shape_predictor(self) -> ShapePredictor:
        return self._state.predictor

    def fork(self, length: int | None = None) -> "InferRequest":
        """A new request that holds the first `length` tokens, or all. Pages are shared until one of them writes."""
        with self._idle() as state:
            if length is not None:
                length = _whole_number("length", length, 0, state.length, ", the tokens that the request has seen")
            needs_values = length is not None and state.needs_values_to_cut(length)
            fork = self._access.use(partial(state.fork, length), needs_values)
            return InferRequest(self._compiled, fork, self._logits_to_keep)

    def trim(self, n: int) -> None:
        """Forgets the last `n` tokens."""
        with self._idle() as state:
            n = _whole_number("n", n, 0, state.length, ", the tokens that the request has seen")
            self._access.use(partial(state.trim, n), state.needs_values_to_cut(state.length - n))
            if n:
                self._forget_positions()

    def set_window(self, size: int, sinks: int = 0) -> None:
        """From now on a token sees the first `sinks` and the last `size` positions, itself included."""
        window = Window(_whole_number("size", size, 1, MAX_LENGTH), _whole_number("sinks", sinks, 0, MAX_LENGTH))
        self._use(lambda state: state.set_window(window))

    def save_state(self, f: File, metadata: Mapping[str, str] | None = None) -> None:
        """Writes the state as stored, with any text of the caller's. A path is replaced atomically."""
        metadata = {} if metadata is None else metadata
        if not isinstance(metadata, Mapping) or not all(
            isinstance(text, str) for pair in metadata.items() for text in pair
        ):
            raise InputError("metadata must be a dict of strings to strings")
        with self._idle():
            write_snapshot(f, self._use(lambda state: persistence.snapshot_of(state, metadata)))

    def load_state(self, f: File) -> dict[str, str]:
        """Replaces the state and the window with the file's, and returns the metadata that it was saved with."""
        with self._idle(may_wait=True):
            snapshot = read_snapshot(f)
            self._use(lambda state: persistence.load(state, snapshot, file_name(f)), needs_values=False)
            self._forget_positions()
            return dict(snapshot.metadata)

    def query_positions(self) -> np.ndarray:
        """[batch, tokens]: where in its sequence each token that the last step computed lies, read from the device.

        Empty once the state has been reset, trimmed, set or loaded.
        """
        with self._idle():
            step = self._last_step
            if step is None or not step.passes:
                return np.zeros((0, 0), np.int32)
            with self._engine.between_passes():
                return np.concatenate(
                    [tables.positions()[rows].reshape(step.batch, -1) for tables, rows in step.passes], 1
                )

    def _forget_positions(self) -> None:
        if self._last_step is not None:
            self._last_step.passes = []

    def _page_table(self) -> list[list[int]]:
        def read(state: RequestState) -> list[list[int]]:
            state.settle()
            return state.sequences.pages.tolist()

        return self._use(read)

    def close(self) -> None:
        """Cancels a running step and gives the memory back. Closing twice is harmless."""
        self._access.cancel()  # A call that waits holds the lock.
        with self._lock:
            if self._closed:
                return
            self._closed = True
            self.cancel()
        started = self._started
        if started is not None:
            started.step.ended.wait()
            while started.holder not in (None, threading.get_ident()):
                time.sleep(0.001)  # infer() on another thread is still copying the results
            started.step.passes = []
        self._state.close()
        self._last_step, self._tensors = None, RequestTensors(self._engine.graph, self._compiled._inputs)

    def __enter__(self) -> "InferRequest":
        return self

    def __exit__(self, *exception: object) -> None:
        if not is_opencl_inherited():  # a forked child may leave the block as it exits
            self.close()


def _set_each(setter: Callable[[Any, ov.Tensor], None], method: str, tensors: Any) -> None:
    if not isinstance(tensors, Mapping):
        raise InputError(f"ovkv's {method} takes a dict; a list of tensors as one batch is not supported")
    for key, tensor in tensors.items():
        setter(key, tensor)
