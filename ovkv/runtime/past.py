"""How a request's state came about: the record of its inputs, and checkpoints of its dense variables along the way."""

import weakref
from collections.abc import Hashable
from functools import partial

import numpy as np

from ovkv.errors import StateError
from ovkv.graph import ir
from ovkv.graph.analysis.chunk_inputs import cache_positions
from ovkv.runtime.chunks import Chunker
from ovkv.runtime.engine import Engine
from ovkv.runtime.storage.prefixes import DiskPrefixes
from ovkv.runtime.variables.dense import DenseVariables
from ovkv.state.checkpoints import MOST_CHECKPOINTS, Checkpoint, CheckpointCache, least_useful, stops_for
from ovkv.state.encoding import PAGE_TOKENS
from ovkv.state.prefix_cache import TOKEN_BYTES, prefix_digests
from ovkv.state.record import MOST_BYTES, Record, Stretch, stretch_of
from ovkv.state.sequences import Sequences
from ovkv.state.transaction import PageTransaction

_SHORTEST_STOPPING_STEP = 2 * PAGE_TOKENS  # A shorter one, unless it is the first, is not worth a further pass.
_DISK_GAP_TOKENS = 256


class Past:
    """Every method is called with the pool locked, but for stretch()."""

    def __init__(self, engine: Engine, dense: DenseVariables | None) -> None:
        """For a model with `token_axes`."""
        self._engine, self._dense, self._cache = engine, dense, engine.pool.checkpoints
        self.record = Record()
        self._checkpoints: list[Checkpoint] = []  # by length; the cache may have given some up
        if dense is not None:
            let_go = partial(_let_go, self._cache, engine.disk_prefixes, self._checkpoints, -1)
            weakref.finalize(self, engine.pool.defer, let_go).atexit = False

    def restart(self, record: Record) -> None:
        self.record = record
        _let_go(self._cache, self._engine.disk_prefixes, self._checkpoints, -1)

    def share(self, target: "Past", length: int) -> None:
        """The target, which is new or this itself, comes to have the past of the first `length` tokens."""
        record = self.record
        if length < record.start or (self._dense is None and record.splits_a_step(length)):
            target.restart(Record(length, is_whole=not length))
            return
        if target is self:
            _let_go(self._cache, None, self._checkpoints, length)
        else:
            target._checkpoints += [each for each in self._live() if each.length <= length]
            for checkpoint in target._checkpoints:
                checkpoint.holders += 1
        target.record = record.cut(length)

    @property
    def can_start_again(self) -> bool:
        return self.record.is_whole or any(each.is_base for each in self._live())

    def checkpoint_before(self, length: int) -> Checkpoint | None:
        """The nearest from which the record leads to this length. None stands for the empty state."""
        record, found = self.record, [each for each in self._live() if each.length <= length]
        if found:
            self._cache.touch(found[-1])
            return found[-1]
        if record.is_whole or length == 0 < record.start:
            return None
        why = "and what it was then has been given up for room" if length >= record.start else "from unknown inputs"
        raise StateError(
            f"Cannot go back to {length} of {record.end} tokens: dense state keeps no earlier values, and this one was "
            f"loaded, set, reordered by beams or windowed at {record.start} tokens, {why}. Fork before the step instead"
        )

    def _live(self) -> list[Checkpoint]:
        self._checkpoints[:] = [each for each in self._checkpoints if each.values is not None]
        return self._checkpoints

    def stretch(self, step: Chunker, seen: Sequences) -> Stretch | None:
        """None if feeding its tokens again would not repeat the step."""
        inputs, axes = step.inputs, self._engine.token_axes
        assert axes is not None
        if inputs.beams.tolist() != list(range(seen.count or step.batch)):
            return None
        if ir.CACHE_POSITION in inputs.arrays:
            derived = cache_positions(seen.length, step.tokens, self._engine.plan.cuts.prompt_slots)
            if not np.array_equal(inputs.arrays[ir.CACHE_POSITION], derived):
                return None
        arrays = {name: (inputs.arrays[name], axis) for name, axis in axes.items()}
        if axes.get(ir.POSITION_IDS) == 1 and not any(each.hidden or each.shifts for each in inputs.histories):
            del arrays[ir.POSITION_IDS]
        if ir.IMAGE_ROWS_MASK in arrays and not inputs.arrays[ir.IMAGE_ROWS_MASK].any():
            del arrays[ir.IMAGE_ROWS_MASK], arrays[ir.IMAGE_ROWS]
        if self.record.nbytes + sum(array.nbytes for array, _ in arrays.values()) > MOST_BYTES and not inputs.drafts:
            return None
        is_free = inputs.cut_independent and step.uncut_tokens == 1
        step_tokens = 0 if is_free else 1 if inputs.one_by_one else step.tokens
        return stretch_of(seen.length, seen.length + step.tokens, arrays, step_tokens, inputs.histories)

    def begin(self, step: Chunker, pages: PageTransaction, may_stop: bool) -> None:
        """After the pages are reserved, and before the dense variables are."""
        if self._dense is None:
            return
        first = pages.end - step.tokens
        if not self.record.is_whole and first == self.record.start and not self._live():
            self._keep(first, is_base=True)
        if pages.checkpoint is not None:
            pages.checkpoint.holders += 1
            pages.checkpoint.is_landmark = True
            self._checkpoints.append(pages.checkpoint)
        if (
            may_stop
            and pages.token_ids
            and not step.inputs.drafts
            and (not first or step.tokens >= _SHORTEST_STOPPING_STEP)
        ):
            # Where the cached pages end, this prompt leaves an earlier one, and a third is likely to as well.
            stops = stops_for(pages.length, pages.end - step.logit_tokens) | {pages.matched_tokens}
            step.stops = sorted(stop for stop in stops if stop > pages.length)

    def advance(self, step: Chunker, pages: PageTransaction, tokens: int) -> None:
        if self._dense is None or pages.length == pages.end or step.inputs.drafts:
            return
        if pages.length in step.stops:
            self._keep(pages.length, is_landmark=True)
        elif not step.stops and (tokens >= PAGE_TOKENS or pages.length % PAGE_TOKENS == 0):
            self._keep(pages.length)

    def commit(self, step: Chunker, pages: PageTransaction, scope: Hashable) -> None:
        """After the variables are committed."""
        if self._dense is None:
            return
        first, is_prompt = pages.end - step.tokens, step.tokens > 1 and not step.inputs.drafts
        self._publish(step, pages, scope, [each for each in self._live() if each.length > first + pages.hit_tokens])
        if is_prompt or pages.end // PAGE_TOKENS > first // PAGE_TOKENS:
            self._publish(step, pages, scope, self._keep(pages.end, is_landmark=is_prompt))
        self._cache.shrink()

    def _publish(self, step: Chunker, pages: PageTransaction, scope: Hashable, new: list[Checkpoint]) -> None:
        if not pages.token_ids or not (new := [each for each in new if each.length % PAGE_TOKENS == 0]):
            return
        digests = prefix_digests(scope, pages.token_ids[: new[-1].length * TOKEN_BYTES])
        for checkpoint in new:
            self._cache.publish(checkpoint, scope, digests[checkpoint.length // PAGE_TOKENS - 1])
            is_wanted = checkpoint.length in (*step.stops[-1:], pages.matched_tokens)
            is_wanted |= checkpoint.length % _DISK_GAP_TOKENS == 0
            if is_wanted and checkpoint.key and (disk := self._engine.disk_prefixes) is not None:
                disk.save_checkpoint(checkpoint)

    def roll_back(self, length: int) -> None:
        _let_go(self._cache, None, self._checkpoints, length)
        self._cache.shrink()

    def _keep(self, length: int, *, is_landmark: bool = False, is_base: bool = False) -> list[Checkpoint]:
        """The new checkpoint, if there was room for one."""
        assert self._dense is not None
        if (values := self._dense.keep()) is None:
            return []
        self._cache.add(new := Checkpoint(length, values, is_landmark, is_base))
        self._checkpoints.append(new)
        if len(self._live()) > MOST_CHECKPOINTS:
            self._checkpoints.remove(old := least_useful(self._checkpoints, self.record.start))
            self._cache.release(old, stays_cached=old.is_landmark or old.holders > 1)
        return [new]


def _let_go(cache: CheckpointCache, disk: DiskPrefixes | None, checkpoints: list[Checkpoint], length: int) -> None:
    """Of those past this length. A conversation is likely to go on from its last, so that one goes to the disk."""
    gone = [each for each in checkpoints if each.length > length]
    checkpoints[:] = [each for each in checkpoints if each.length <= length]
    if disk is not None and (cached := [each for each in gone if each.key]):
        disk.save_checkpoint(cached[-1])
    for checkpoint in gone:
        cache.release(checkpoint)
