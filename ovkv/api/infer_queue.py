"""AsyncInferQueue: a pool of requests that take jobs in turn."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import openvino as ov

from ovkv.api.compiled_model import CompiledModel
from ovkv.api.infer_request import InferRequest
from ovkv.api.members import LikeOpenVino
from ovkv.api.properties import OPTIMAL_REQUESTS
from ovkv.errors import InputError

MAX_JOBS = 65536


class AsyncInferQueue(LikeOpenVino):
    """As in OpenVINO, a request's state is not reset between its jobs."""

    _counterpart = ov.AsyncInferQueue

    def __init__(self, model: CompiledModel, jobs: int = 0) -> None:
        if not isinstance(model, CompiledModel):
            raise InputError(f"AsyncInferQueue needs a model compiled by ovkv, not {type(model).__name__}")
        if not isinstance(jobs, int) or not 0 <= jobs <= MAX_JOBS:
            raise InputError(f"jobs is {jobs!r}; it must be from 0 (automatic) to {MAX_JOBS}")
        self._requests = [model.create_infer_request() for _ in range(jobs or OPTIMAL_REQUESTS)]
        self._userdata: list[Any] = [None] * len(self._requests)
        self._idle = deque(range(len(self._requests)))
        self._errors: deque[BaseException] = deque()
        self._changed = threading.Condition()
        self._callback: Callable[[InferRequest, Any], Any] | None = None

    def __len__(self) -> int:
        return len(self._requests)

    def __iter__(self) -> Iterator[InferRequest]:
        return iter(self._requests)

    def __getitem__(self, i: int) -> InferRequest:
        return self._requests[i]

    @property
    def userdata(self) -> list[Any]:
        return list(self._userdata)

    def set_callback(self, callback: Callable[[InferRequest, Any], Any]) -> None:
        if not callable(callback):
            raise InputError(f"The callback must be callable, not {type(callback).__name__}")
        self._callback = callback

    def is_ready(self) -> bool:
        return bool(self._idle)

    def get_idle_request_id(self) -> int:
        """Waits for an idle request; the next job goes to it."""
        with self._changed:
            self._changed.wait_for(lambda: self._idle)
            return self._idle[0]

    def start_async(self, inputs: Any = None, userdata: Any = None, share_inputs: bool = False) -> None:
        with self._changed:
            index = self.get_idle_request_id()
            request, callback = self._requests[index], self._callback

            def after(error: BaseException | None) -> None:
                try:
                    if error is None and callback is not None:
                        callback(request, userdata)
                except BaseException as raised:
                    error = raised
                with self._changed:
                    if error is not None:
                        self._errors.append(error)
                    self._idle.append(index)
                    self._changed.notify_all()

            request._start(inputs, share_inputs, after)
            self._userdata[self._idle.popleft()] = userdata

    def wait_all(self) -> None:
        """Waits for every job and callback, then raises the first error among them."""
        with self._changed:
            self._changed.wait_for(lambda: len(self._idle) == len(self._requests))
            errors, self._errors = self._errors, deque()
        if errors:
            raise errors[0]
