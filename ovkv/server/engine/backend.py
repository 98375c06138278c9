"""One compiled model answering jobs: the bridge from the event loop to the generation loop."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncGenerator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from functools import cached_property, partial
from typing import Any

from ovkv.errors import Error, InputError
from ovkv.generation.language_model import LanguageModel
from ovkv.generation.loop import Loop
from ovkv.generation.prompt import Prompt
from ovkv.server.engine.admission import Admission, Ticket
from ovkv.server.engine.delta_buffer import DeltaBuffer, EventQueue
from ovkv.server.engine.fingerprint import system_fingerprint
from ovkv.server.engine.held_responses import HeldResponses
from ovkv.server.engine.prefills import Prefills
from ovkv.server.engine.running_job import RunningJob
from ovkv.server.engine.sizing import SizedJob, Sizer, StateCost, dense_values
from ovkv.server.errors import ApiError, not_erased, shutting_down
from ovkv.server.job import Admitted, Delta, EngineStats, Event, Job, Question, Usage
from ovkv.server.limits import HEALTH_SECONDS, PREFIX_WRITE_SECONDS, Limits
from ovkv.server.preprocessing import Preprocessor
from ovkv.server.replay import Replay
from ovkv.state.encoding import PAGE_TOKENS

logger = logging.getLogger(__name__)


class Engine:
    """A Backend. Once made, it is used on one event loop."""

    def __init__(self, model: LanguageModel, limits: Limits, sharing_a_budget: int = 1) -> None:
        self._model, self._loop = model, Loop(model)
        # Before the first caller waits for them, the kernels are built and shown to run.
        longer_bytes = self._try_step(PAGE_TOKENS)
        first_bytes = self._try_step(1)
        budget = model.compiled._engine.pool.budget
        cost = StateCost(budget, first_bytes, max(0, math.ceil((longer_bytes - first_bytes) / (PAGE_TOKENS - 1))))
        # The health check's request is kept out of every promise, so that a full server can still show that it steps.
        least_pages = cost.in_pages(pages=1, values=dense_values(1), tokens=1)
        budget_pages = cost.pages // sharing_a_budget - least_pages
        if budget_pages < least_pages:
            needed = 2 * least_pages
            if not budget.pages:
                raise InputError(f"Serving needs at least {cost.describe(needed)}; raise KV_CACHE_BYTES")
            raise InputError(f"Serving needs a KV cache of at least {needed} pages, and this one has {budget.pages}")
        self._sizer = Sizer(model, cost, budget_pages, limits.default_max_tokens)
        self._admission = Admission(budget_pages, limits)
        self._preprocessor = Preprocessor(limits.queue_seconds, lambda: bool(self._admission.running))
        self._prefills = Prefills()
        self._held = HeldResponses(self._sizer, self._admission)
        self._fingerprint = system_fingerprint(model)
        self._health_thread = ThreadPoolExecutor(1, "ovkv-health")
        self._erasing_thread = ThreadPoolExecutor(1, "ovkv-erase")
        self._tasks: set[asyncio.Task[Usage | None]] = set()  # the event loop holds them only weakly
        self._queues: set[EventQueue] = set()
        self._health_check: asyncio.Future[str | None] | None = None
        self._last_failure: tuple[str, float] | None = None
        self._closed = False

    @cached_property
    def _deltas(self) -> DeltaBuffer:
        return DeltaBuffer(asyncio.get_running_loop())

    async def generate(self, job: Job) -> AsyncGenerator[Event, None]:
        sized = await self._preprocessor.run(job.tenant, job.body_bytes, partial(self._sizer.size, job))
        replay, resumed = Replay(), False
        while True:
            async with aclosing(self._attempt(sized, resumed)) as events:
                async for event in events:
                    if isinstance(event, Usage) and job.response_id is not None:
                        await self._prefixes_written()
                    if replay.is_new(event):
                        yield event
            if isinstance(event, Usage):
                return
            resumed = True

    async def _prefixes_written(self) -> None:
        """So that a follow-up finds them, however soon the server is killed."""
        if (disk := self._model.compiled._engine.disk) and (written := disk.store.tidy_later()):
            await asyncio.wait([asyncio.wrap_future(written)], timeout=PREFIX_WRITE_SECONDS)

    async def _attempt(self, sized: SizedJob, resumed: bool) -> AsyncGenerator[Event, None]:
        """Ends with no Usage if the call had to make room for another tenant's."""
        if self._closed:
            raise shutting_down()
        job, queue = sized.job, EventQueue()
        running = RunningJob(self._loop, sized, self._prefills, self._held, partial(self._deltas.put, queue))
        ticket = Ticket(job.tenant, sized.prompt_tokens, sized.pages, job.num_choices, running.stop, resumed)
        await self._admission.enter(ticket)
        self._tasks.add(task := asyncio.create_task(running.run(ticket)))
        task.add_done_callback(partial(self._ended, ticket, queue))
        self._queues.add(queue)
        try:
            yield Admitted(self._fingerprint)
            while isinstance(event := await queue.get(), Delta):
                yield event
                running.acknowledge()
            if isinstance(event, ApiError):
                raise event
            if event is not None:
                yield event
        finally:
            self._queues.discard(queue)
            running.stop()

    def _ended(self, ticket: Ticket, queue: EventQueue, outcome: asyncio.Task[Usage | None]) -> None:
        """Only here are the pages really back, however long ago the caller left."""
        self._tasks.discard(outcome)
        self._admission.leave(ticket)
        self._deltas.flush()  # The job's last deltas go before its outcome.
        if outcome.cancelled():
            queue.put_nowait(shutting_down())
        elif (error := outcome.exception()) is None:
            queue.put_nowait(outcome.result())
        elif isinstance(error, ApiError):
            queue.put_nowait(error)
        else:
            # A device that has failed fails every call. Once a minute is enough to say so.
            if (failure := (repr(error), time.monotonic() // 60)) != self._last_failure:
                self._last_failure = failure
                logger.error("A generation failed", exc_info=error)
            queue.put_nowait(ApiError(500, "The engine failed; the server's log says why", code="engine_error"))

    async def ask(self, question: Question, tenant: str, body_bytes: int) -> dict[str, Any]:
        return await self._preprocessor.run(tenant, body_bytes, partial(question, self._model))

    def forget(self, response_id: str) -> None:
        self._held.forget(response_id)

    async def erase(self, cache_scope: str) -> None:
        self._held.erase(cache_scope)
        try:
            await asyncio.get_running_loop().run_in_executor(self._erasing_thread, self._model.erase_scope, cache_scope)
        except Error as error:
            logger.error("A scope was not erased: %s", error)
            raise not_erased("The server's disk failed") from None

    def forget_all(self) -> None:
        self._held.close()

    async def check_health(self) -> None:
        # Callers share one check, so a stuck device gathers no threads and the room kept for one is enough.
        if self._health_check is None or self._health_check.done():
            self._health_check = asyncio.get_running_loop().run_in_executor(self._health_thread, self._find_fault)
        try:
            fault = await asyncio.wait_for(asyncio.shield(self._health_check), HEALTH_SECONDS)
        except TimeoutError:
            fault = f"A step has not ended in {HEALTH_SECONDS:g} s"
        if fault is not None:
            raise ApiError(503, f"The engine is not healthy. {fault}", code="engine_error")

    def _find_fault(self) -> str | None:
        try:
            self._try_step(1)
            self._model.compiled.audit()
        except Error as error:
            return str(error)
        return None

    def _try_step(self, tokens: int) -> int:
        """On a new request. Returns the bytes of the variables that are not paged."""
        with self._model.new_request() as request:
            request.infer(Prompt([]).step_inputs(0, [0] * tokens))
            return sum(state.nbytes for state in request.query_state() if not state.paged)

    async def read_stats(self) -> dict[str, EngineStats]:
        memory, admission = self._model.compiled.memory_stats(), self._admission
        stats = {
            "calls_running": len(admission.running),
            "calls_waiting": len(admission.waiting),
            "pages_total": memory.pages_total,
            "pages_free": memory.pages_free,
            "pages_promised": admission.promised_pages,
            "bytes_used": memory.bytes_used,
            "bytes_cached": memory.bytes_cached,
            "bytes_checkpoints": memory.bytes_checkpoints,
            "open_requests": memory.requests,
            "swapped_requests": memory.swapped_requests,
            "disk_bytes": memory.disk_bytes,
        }
        return {"local": stats | self._held.stats}

    async def close(self) -> None:
        self._closed = True
        self.forget_all()
        self._admission.refuse_waiting(shutting_down())
        for queue in self._queues:
            queue.put_nowait(shutting_down())
