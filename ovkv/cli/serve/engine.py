"""One compiled model answering jobs: the bridge from the event loop to the threads that step."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial

from ovkv.cli.serve.admission import Admission, Ticket
from ovkv.cli.serve.courier import Courier, Mailbox
from ovkv.cli.serve.errors import ApiError, queue_full, shutting_down
from ovkv.cli.serve.generation import Generation
from ovkv.cli.serve.job import Admitted, Delta, EngineStats, Event, Job, Usage
from ovkv.cli.serve.limits import HEALTH_SECONDS, Limits
from ovkv.cli.serve.sizing import SizedJob, Sizer
from ovkv.errors import Error, InputError
from ovkv.text.language_model import LanguageModel, feed

logger = logging.getLogger(__name__)

_HEALTH_PAGES = 1  # kept out of every promise, so that a full server can still show that it steps


class Engine:
    """A Backend. Once made, it is used on one event loop."""

    def __init__(self, model: LanguageModel, limits: Limits) -> None:
        self._model, self._limits = model, limits
        stats = model.compiled.memory_stats()
        budget_pages = stats.pages_total - _HEALTH_PAGES
        if budget_pages < 1:
            raise InputError(f"Serving needs a KV cache of at least 2 pages, and this one has {stats.pages_total}")
        with model.new_request() as request:
            # Before the first caller waits for them, the kernels are built and shown to run.
            vocabulary_size = len(feed(request, [0] * stats.page_tokens))
        self._step_once()
        self._sizer = Sizer(model, vocabulary_size, stats.page_tokens, budget_pages, limits.default_max_tokens)
        self._admission = Admission(budget_pages, limits)
        self._workers = ThreadPoolExecutor(limits.max_running + 1, "ovkv-call")  # one more for the health check
        self._mailboxes: set[Mailbox] = set()
        self._health_check: asyncio.Future[str | None] | None = None
        self._num_sizing = 0
        self._closed = False

    @cached_property
    def _courier(self) -> Courier:
        return Courier(asyncio.get_running_loop())

    async def generate(self, job: Job) -> AsyncGenerator[Event, None]:
        sized = await self._size(job)
        if self._closed:
            raise shutting_down()
        ticket = await self._admission.enter(sized.pages, job.num_choices)
        loop, mailbox = asyncio.get_running_loop(), Mailbox()
        generation = Generation(self._model, sized, partial(self._courier.post, mailbox))
        loop.run_in_executor(self._workers, generation.run).add_done_callback(partial(self._ended, ticket, mailbox))
        self._mailboxes.add(mailbox)
        try:
            yield Admitted()
            while isinstance(event := await mailbox.get(), Delta):
                yield event
            if isinstance(event, ApiError):
                raise event
            yield event
        finally:
            self._mailboxes.discard(mailbox)
            generation.stop()

    async def _size(self, job: Job) -> SizedJob:
        # Long texts take a while to tokenize, and that line must be bounded too.
        if self._num_sizing >= self._limits.max_running + self._limits.max_queue:
            raise queue_full(self._limits.max_queue)
        self._num_sizing += 1
        try:
            return await asyncio.to_thread(self._sizer.size, job)
        finally:
            self._num_sizing -= 1

    def _ended(self, ticket: Ticket, mailbox: Mailbox, outcome: asyncio.Future[Usage]) -> None:
        """Only here are the pages really back, however long ago the caller left."""
        self._admission.leave(ticket)
        self._courier.deliver()  # The job's last deltas go before its outcome.
        if (error := outcome.exception()) is None:
            mailbox.put_nowait(outcome.result())
        else:
            logger.error("A generation failed", exc_info=error)
            mailbox.put_nowait(ApiError(500, "The engine failed; the server's log says why", code="engine_error"))

    async def check_health(self) -> None:
        # Callers share one check, so a stuck device gathers no threads and the one page is enough.
        if self._health_check is None or self._health_check.done():
            self._health_check = asyncio.get_running_loop().run_in_executor(self._workers, self._find_fault)
        try:
            fault = await asyncio.wait_for(asyncio.shield(self._health_check), HEALTH_SECONDS)
        except TimeoutError:
            fault = f"A step has not ended in {HEALTH_SECONDS:g} s"
        if fault is not None:
            raise ApiError(503, f"The engine is not healthy. {fault}", code="engine_error")

    def _find_fault(self) -> str | None:
        try:
            self._step_once()
            self._model.compiled.audit()
        except Error as error:
            return str(error)
        return None

    def _step_once(self) -> None:
        with self._model.new_request() as request:
            feed(request, [0])

    async def read_stats(self) -> dict[str, EngineStats]:
        memory, admission = self._model.compiled.memory_stats(), self._admission
        stats = EngineStats(
            calls_running=len(admission.running),
            calls_waiting=len(admission.waiting),
            pages_total=memory.pages_total,
            pages_free=memory.pages_free,
            pages_promised=admission.promised_pages,
            bytes_used=memory.bytes_used,
            open_requests=memory.requests,
        )
        return {"local": stats}

    def close(self) -> None:
        """Ends every call that is left with a 503."""
        self._closed = True
        self._admission.refuse_waiting(shutting_down())
        for mailbox in self._mailboxes:
            mailbox.put_nowait(shutting_down())
