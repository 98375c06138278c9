"""The pages of a step in flight. Nothing that the request has committed changes until commit()."""

import numpy as np

from ovkv.errors import CacheFullError
from ovkv.state.checkpoints import Checkpoint
from ovkv.state.encoding import PAGE_TOKENS, pages_for
from ovkv.state.history import SequenceHistory
from ovkv.state.pool import NO_PAGES, Lease
from ovkv.state.prefix_cache import TOKEN_BYTES, prefix_digests
from ovkv.state.sequences import PageTables, Sequences, without_blocks
from ovkv.state.window import evicted_blocks


class PageTransaction:
    """Takes every page that the step will need at once, so that it is refused early or not at all.

    Appends land past the committed length or in new pages, so rolling back is giving those back.
    Every method is called inside `with pool.locked()`.
    """

    def __init__(
        self,
        state: PageTables,
        tokens: int,
        beams: np.ndarray,
        histories: tuple[SequenceHistory, ...],
        token_ids: bytes | None,
        chunk_tokens: int | None,
        logit_tokens: int = 1,
        drafts: int = 0,
        may_hit: bool = True,
    ) -> None:
        """`beams` names the committed sequence that each continues; `token_ids` is None unless they may be cached."""
        old = state.sequences
        self._state = state
        self._hits, self._taken = Lease(), Lease()
        self.token_ids = None
        self.histories = histories
        self.window = old.window
        self.length = old.length
        self.end = old.length + tokens
        self._certain_end = self.end - drafts  # the window moves no further before the drafts are judged
        self.hit_tokens = self.matched_tokens = 0  # a hit ends at a checkpoint, and the pages may match beyond it
        self.checkpoint: Checkpoint | None = None  # the hit's, until unpin()
        self.chunk_tokens = chunk_tokens or tokens
        if old.pages.size == 0:
            self.pages = NO_PAGES.reshape(len(beams), 0)
        else:
            self.pages = old.pages if beams.tolist() == list(range(old.count)) else old.pages[beams]
        if state.scope is not None and old.token_ids is not None and token_ids is not None:
            self.token_ids = old.token_ids + token_ids
            if old.length == 0 and may_hit:
                self._look_up_prefix(token_ids[: -logit_tokens * TOKEN_BYTES])  # logits must be computed
        copying = self._sequences_that_must_copy()
        if copying and state.pool.available <= pages_for(self.end) - pages_for(self.length):
            state.pool.disown_cached(int(self.pages[0, -1]))  # the cache is never the reason that a step fails
            copying = self._sequences_that_must_copy()
        try:
            self._take_pages(len(copying), may_shorten_chunks=chunk_tokens is not None)
        except CacheFullError as error:
            if error.wanted_pages + self._hits.pages.size > state.pool.total:
                error.wanted_pages += self._hits.pages.size  # so that nobody gives way in vain
            self.release()
            raise
        self._spare = self._taken.pages[len(copying) :].copy()
        self.copies = np.zeros((2, 0), np.int32)  # sources and targets, to be copied before the first append
        if copying:
            self.pages = self.pages.copy()
            self.copies = np.stack([self.pages[copying, -1], self._taken.pages[: len(copying)]])
            self.pages[copying, -1] = self.copies[1]
        state.pool.transactions.add(self)

    def _look_up_prefix(self, token_ids: bytes) -> None:
        pool, scope = self._state.pool, self._state.scope
        pages = pool.prefixes.match(scope, token_ids)
        self.length = self.matched_tokens = len(pages) * PAGE_TOKENS
        if self._state.has_dense:
            digests = prefix_digests(scope, token_ids)
            self.checkpoint = pool.checkpoints.pin(digests[: len(pages)] if pool.page_bytes else digests)
            self.length = self.checkpoint.length if self.checkpoint else 0
        self.pages, self.hit_tokens = np.array([pages[: self.length // PAGE_TOKENS]], np.int32), self.length
        pool.assign(self._hits, self.pages)

    def unpin(self) -> None:
        if (checkpoint := self.checkpoint) is not None:
            self.checkpoint = None
            self._state.pool.checkpoints.unpin(checkpoint)

    def _sequences_that_must_copy(self) -> list[int]:
        """Those whose partly filled last page has another holder, or an earlier sequence as its writer."""
        copying, claimed = [], set()
        partly_filled = self.pages[:, -1].tolist() if self.pages.size and self.length % PAGE_TOKENS else []
        for sequence, page in enumerate(partly_filled):
            if page in claimed or not self._state.pool.is_writable(page):
                copying.append(sequence)
            claimed.add(page)
        return copying

    def _take_pages(self, copies: int, may_shorten_chunks: bool) -> None:
        pool, batch = self._state.pool, len(self.pages)

        def need() -> int:
            blocks = pages_for(self.end) - pages_for(self.length)
            if self.window:
                new_sinks = max(0, pages_for(self.window.sinks) - pages_for(self.length))
                span = self.window.size + self.chunk_tokens - 1 + self.end - self._certain_end
                blocks = min(blocks, new_sinks + pages_for(span) + 1)
            return batch * blocks + copies

        if self.window and may_shorten_chunks and need() > pool.unused and need() > pool.available:
            self.chunk_tokens = min(self.chunk_tokens, PAGE_TOKENS)
        if pool.page_bytes and need():
            pool.take(self._taken, need(), self._state.reservation)

    @property
    def gap(self) -> range:
        return evicted_blocks(self.window, min(self.length, self._certain_end))

    def cover(self, tokens: int) -> None:
        """Gives each sequence pages for the next chunk."""
        batch, blocks = self.pages.shape
        missing = batch * (pages_for(self.length + tokens) - len(self.gap) - blocks)
        if missing > 0 and self._state.pool.page_bytes:
            self.pages = np.concatenate([self.pages, self._spare[:missing].reshape(batch, -1)], 1)
            self._spare = self._spare[missing:]

    def advance(self, tokens: int) -> None:
        """The chunk is written. This step's own pages that left the window serve its later chunks."""
        before, gap = self.pages, self.gap
        self.length += tokens
        self.copies = self.copies[:, :0]
        self.pages = without_blocks(before, gap, self.gap)
        if self.pages is not before:
            self._spare = np.setdiff1d(self._taken.pages, self.pages)

    def take_back(self, drafts: int) -> None:
        """After the last chunk. What they wrote lies past the length, where nothing reads."""
        self.length = self.end = self.end - drafts
        self.pages = self.pages[:, : pages_for(self.length) - len(self.gap)].copy()
        self.token_ids = self.token_ids and self.token_ids[: self.length * TOKEN_BYTES]

    def commit(self) -> bool:
        """Returns whether pages entered the prefix cache."""
        state, pool = self._state, self._state.pool
        if self.window:
            self.pages = without_blocks(self.pages, self.gap, evicted_blocks(self.window, self.length))
        filled_a_page = self.length // PAGE_TOKENS > state.sequences.length // PAGE_TOKENS
        state.hold(Sequences(self.length, self.histories, self.pages, self.window, self.token_ids))
        self.release()
        pool.prefixes.hit_tokens += self.hit_tokens
        if self.token_ids is None or not filled_a_page or not self.pages.size:
            return False
        pool.prefixes.insert(state.scope, self.token_ids, self.pages[0].tolist())
        return True

    def release(self) -> None:
        pool = self._state.pool
        pool.transactions.discard(self)
        self.unpin()
        pool.assign(self._hits, NO_PAGES)
        pool.assign(self._taken, NO_PAGES)

    def page_arrays(self) -> list[np.ndarray]:
        return [self.pages, self._spare, self.copies]

    def written_pages(self) -> list[int]:
        unfilled = self.pages[:, self.length // PAGE_TOKENS - len(self.gap) :]
        return [*unfilled.reshape(-1).tolist(), *self._spare.tolist()]
