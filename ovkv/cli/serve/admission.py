"""Lets a call run only when all that it may come to hold is free, so that none fails or stalls half way."""

import asyncio
from collections import deque
from dataclasses import dataclass, field

from ovkv.cli.serve.errors import ApiError, queue_full, queue_timeout
from ovkv.cli.serve.limits import Limits


@dataclass(eq=False)
class Ticket:
    pages: int
    choices: int
    decided: asyncio.Event = field(default_factory=asyncio.Event)
    refusal: ApiError | None = None


class Admission:
    """First come, first served, so small calls cannot starve a large one. Used on the event loop only."""

    def __init__(self, budget_pages: int, limits: Limits) -> None:
        self._budget_pages, self._limits = budget_pages, limits
        self.waiting: deque[Ticket] = deque()
        self.running: set[Ticket] = set()

    @property
    def promised_pages(self) -> int:
        return sum(ticket.pages for ticket in self.running)

    async def enter(self, pages: int, choices: int) -> Ticket:
        """A ticket that the caller must give to leave()."""
        ticket = Ticket(pages, choices)
        self.waiting.append(ticket)
        self._admit()
        try:
            if len(self.waiting) > self._limits.max_queue:
                raise queue_full(self._limits.max_queue)
            try:
                async with asyncio.timeout(self._limits.queue_seconds):
                    await ticket.decided.wait()
            except TimeoutError:
                raise queue_timeout(self._limits.queue_seconds) from None
            if ticket.refusal is not None:
                raise ticket.refusal
        except BaseException:
            self.leave(ticket)
            raise
        return ticket

    def leave(self, ticket: Ticket) -> None:
        self.running.discard(ticket)
        if ticket in self.waiting:
            self.waiting.remove(ticket)
        self._admit()

    def refuse_waiting(self, refusal: ApiError) -> None:
        while self.waiting:
            ticket = self.waiting.popleft()
            ticket.refusal = refusal
            ticket.decided.set()

    def _admit(self) -> None:
        while self.waiting and self._has_room(self.waiting[0]):
            ticket = self.waiting.popleft()
            self.running.add(ticket)
            ticket.decided.set()

    def _has_room(self, ticket: Ticket) -> bool:
        choices = ticket.choices + sum(each.choices for each in self.running)
        # A call with more choices than may run at once runs alone.
        has_threads = choices <= self._limits.max_running or not self.running
        return has_threads and self.promised_pages + ticket.pages <= self._budget_pages
