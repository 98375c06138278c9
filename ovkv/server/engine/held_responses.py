"""The states of stored responses, which their branches fork. They live in the room that no call was promised.

The runtime would empty the prefix cache before it touched them, and cannot drop every model's state. So their room is
counted here, and one that the runtime has dropped or swapped out after all is forgotten.
"""

from __future__ import annotations

from collections import Counter, OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ovkv.generation.prompt import Prompt, TokenKey, common_prefix_length
from ovkv.generation.sequence import Sequence
from ovkv.server.engine.admission import Admission, Ticket
from ovkv.server.engine.sizing import SizedJob, Sizer, dense_values, own_pages
from ovkv.server.job import Job
from ovkv.server.limits import MAX_HELD_RESPONSES
from ovkv.state.encoding import PAGE_TOKENS, pages_for
from ovkv.state.prefix_cache import is_within, prefix_digests, token_keys

if TYPE_CHECKING:
    from ovkv.api.infer_request import InferRequest


@dataclass(frozen=True, repr=False)
class _Held:
    request: InferRequest
    cache_scope: str
    keys: list[TokenKey]
    prompt_tokens: int
    computed_tokens: int  # After rejected drafts, a hybrid's last few are not.
    pages: list[int]

    @property
    def has_left(self) -> bool:
        state = self.request._state
        return state.swapped is not None or state.sequences.length < self.computed_tokens


class HeldResponses:
    """Used on the event loop only."""

    def __init__(self, sizer: Sizer, admission: Admission) -> None:
        self._model, self._cost, self._budget_pages = sizer.model, sizer.cost, sizer.budget_pages
        self._admission = admission
        self._most_pages = sizer.budget_pages // 2  # The prefix cache needs room too.
        self._held: OrderedDict[str, _Held] = OrderedDict()  # by id, least recently used first
        self._holders: Counter[int] = Counter()  # of each page

    @property
    def stats(self) -> dict[str, int]:
        self._forget_where(lambda held: held.has_left)
        return {"responses_held": len(self._held), "pages_held": len(self._holders)}

    def open_request(self, ticket: Ticket, sized: SizedJob, prompt: Prompt) -> InferRequest:
        """For an admitted call. When this returns, no held state stands in the way of any promise."""
        self._forget_where(lambda held: held.has_left)
        request = self._fork(ticket, sized, prompt) or self._model.new_request(sized.job.cache_scope)
        self._shrink_to(self._budget_pages - self._admission.promised_pages, self._admission.running)
        return request

    def prompt_was_read(self, ticket: Ticket, sized: SizedJob) -> None:
        if ticket.pages != sized.pages:
            self._admission.change_promise(ticket, sized.pages)

    def keep(self, job: Job, sequence: Sequence, prompt_tokens: int) -> None:
        """Of a sequence that has ended. Its call's promise covers the state until the next call opens a request."""
        if job.response_id is None or (request := sequence.request) is None:
            return
        length = request.state_length
        is_too_large = self._cost.in_pages(pages_for(length), 1, length) > self._most_pages
        if is_too_large or not 0 < length <= self._model.cut_independent_tokens:
            return
        self.forget(job.response_id)  # On Ray a call may run twice.
        keys, fork = sequence.prompt.keys(sequence.reply_ids)[:length], request.fork()  # A fork has no spares.
        computed = fork._state.sequences
        pages = computed.pages.reshape(-1).tolist()
        self._held[job.response_id] = _Held(fork, job.cache_scope, keys, prompt_tokens, computed.length, pages)
        self._holders.update(pages)
        self._shrink_to(self._most_pages, [])

    def forget(self, response_id: str) -> None:
        if (held := self._held.pop(response_id, None)) is not None:
            held.request.close()
            for page in held.pages:
                self._holders[page] -= 1
                if not self._holders[page]:
                    del self._holders[page]

    def erase(self, cache_scope: str) -> None:
        self._forget_where(lambda held: is_within(held.cache_scope, cache_scope))

    def _forget_where(self, condition: Callable[[_Held], bool]) -> None:
        for response_id in [response_id for response_id, held in self._held.items() if condition(held)]:
            self.forget(response_id)

    def close(self) -> None:
        self._most_pages = 0
        self._shrink_to(0, [])

    def _fork(self, ticket: Ticket, sized: SizedJob, prompt: Prompt) -> InferRequest | None:
        job, tokens, independent = sized.job, len(prompt.token_ids), self._model.cut_independent_tokens
        if job.previous_id is None or (held := self._held.get(job.previous_id)) is None:
            return None
        if held.cache_scope != job.cache_scope or tokens > independent:
            return None
        self._held.move_to_end(job.previous_id)
        common = common_prefix_length(held.keys, prompt.keys()[:-1])  # The last gives the logits.
        # Only an empty request looks into the prefix cache and the disk, which may know more.
        if self._model.compiled._engine.disk is not None and common + PAGE_TOKENS < held.prompt_tokens:
            return None
        fork = held.request.fork()
        self._model.rewind(fork, common)
        computed = fork._state.sequences.length  # A hybrid has gone back to a checkpoint.
        # Its first step holds the partly filled page that it forked, beside the copy.
        pages = max(ticket.pages, self._cost.in_pages(pages_for(tokens) + 1, dense_values(1), tokens))
        is_gain = computed > self._cached_tokens(job.cache_scope, prompt)
        if not is_gain or not self._admission.change_promise(ticket, pages):
            fork.close()
            return None
        shared = min(computed // PAGE_TOKENS, own_pages(tokens, sized.max_tokens, independent).start)
        ticket.forked_pages = held.pages[:shared]
        return fork

    def _cached_tokens(self, cache_scope: str, prompt: Prompt) -> int:
        """Up to the first image, whose rows are not known yet."""
        pool, keys = self._model.compiled._engine.pool, token_keys(np.array(prompt.token_ids[:-1]), None, None)
        with pool.locked():
            pages = len(pool.prefixes.match(cache_scope, keys))
            if not self._cost.fixed_bytes:
                return pages * PAGE_TOKENS
            if (checkpoint := pool.checkpoints.pin(prefix_digests(cache_scope, keys)[:pages])) is None:
                return 0
            pool.checkpoints.unpin(checkpoint)
            return checkpoint.length

    def _shrink_to(self, most_pages: int, running: list[Ticket]) -> None:
        """The pages that the `running` calls have forked are within their promises, and do not count again."""
        forked = set[int]().union(*(ticket.forked_pages for ticket in running))
        while self._held:
            forked &= self._holders.keys()
            longest = max(len(held.keys) for held in self._held.values())
            pages = self._cost.in_pages(len(self._holders) - len(forked), len(self._held), longest)
            if pages <= most_pages and len(self._held) <= MAX_HELD_RESPONSES:
                return
            self.forget(next(iter(self._held)))
