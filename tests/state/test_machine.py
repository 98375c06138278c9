"""Random actions on many requests under a tight budget, against a model that knows only each request's tokens.

OVKV_MACHINE_ACTIONS sets the total number of actions, which the precisions share, and OVKV_DISK_ACTIONS
that with faults of the disk.
"""

import collections
import dataclasses
import gc
import io
import itertools
import math
import os
import sys
import traceback

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import ovkv
from tests.families.exports import VOCABULARY, exported
from tests.support import disk
from tests.support.compiling import PAGE_TOKENS, PRECISIONS, compile_private, compile_shared
from tests.support.feeds import step, tokens
from tests.support.passes import device_failure, in_threads
from tests.support.states import assert_all_free, assert_same_bits, digests, poison_free_pages

ACTIONS = int(os.environ.get("OVKV_MACHINE_ACTIONS", "1400"))
DISK_ACTIONS = int(os.environ.get("OVKV_DISK_ACTIONS", "1000"))
BUDGET_TOKENS = 160
MAX_REQUESTS = 8
HYBRID = exported("4/lfm2")
HYBRID_BYTES, SLOT_PAGES = 26_000, 1

# Any number picks a request, or a length, modulo what there is.
picks = st.integers(0, 999)
counts = st.sampled_from([1, 1, 2, 5, 15, 16, 17, 33, 70])
# Few texts, so that requests often have a prefix in common.
texts = st.integers(0, 2)
scopes = st.sampled_from([None, "a", "a", "b"])
windows = st.sampled_from([None, None, None, (16, 0), (21, 3), (5, 18)])


@dataclasses.dataclass
class Conversation:
    request: object
    scope: str | None
    window: tuple[int, int] | None
    ids: tuple[int, ...] = ()
    loaded: int = 0  # the first so many tokens came from a snapshot, and cannot be computed again

    def sequel(self, count, text):
        return tuple(tokens(len(self.ids) + count, seed=text)[-count:] % VOCABULARY)

    def can_rewind_to(self, length):
        if self.window is None or length == len(self.ids):
            return True
        size, sinks = self.window
        return len(self.ids) <= size + sinks or length <= sinks


def pages_for(count):
    return math.ceil(count / PAGE_TOKENS)


class Requests(RuleBasedStateMachine):
    def __init__(self, compiled, oracle, tally):
        super().__init__()
        self.compiled, self.oracle, self.tally = compiled, oracle, tally
        self.conversations, self.snapshots = [], []
        self.pages_total = compiled.memory_stats().pages_total
        self.has_disk, self.is_disk_full = bool(compiled.get_property("STATE_DIR")), False
        with oracle.create_infer_request() as request:
            self.is_hybrid = not all(state.paged for state in request.query_state())

    @property
    def is_crowded(self):
        """No precondition asks this. Timing decides who finds room, and Hypothesis must draw the same each time."""
        return len(self.conversations) >= MAX_REQUESTS

    def pick(self, number):
        return self.conversations[number % len(self.conversations)]

    def replay(self, conversation, ids):
        """Logits and digests of a new request, in a pool of its own, that is given `ids` at once."""
        with self.oracle.create_infer_request() as request:
            if conversation.window:
                request.set_window(*conversation.window)
            return step(request, ids), digests(request)

    def fits(self, conversation, action, tokens, is_alone=True):
        """Runs an action that adds so many tokens. It may fail only for want of room, or of what the disk has lost."""
        stats = self.compiled.memory_stats()
        try:
            action()
        except ovkv.CacheFullError:
            # One more page, for the copy of a shared last one.
            whole = pages_for(len(conversation.ids) + tokens) + 1
            if self.is_hybrid:  # It may owe all its tokens, and three slots take the room of some pages.
                whole += SLOT_PAGES * 3
            if self.has_disk and not self.is_disk_full:
                assert whole > self.pages_total
            elif is_alone:
                assert stats.pages_free < (whole if self.is_hybrid or self.has_disk else pages_for(tokens) + 1)
            self.tally["cache full"] += 1
            return False
        except ovkv.StateError as error:
            assert "cannot be read back" in str(error) and conversation.loaded and self.tally["faults"]
            self.tally["snapshots lost"] += 1
            self.forget(conversation)
            return False
        return True

    def forget(self, conversation):
        conversation.request.reset_state()
        conversation.ids, conversation.loaded = (), 0

    def rewound(self, conversation, length, action):
        """Whether the action, which goes back to this length, was taken. It needs no room, and nothing from disk."""
        is_possible = conversation.can_rewind_to(length)
        is_sure = not (self.is_hybrid and conversation.loaded and 0 < length < len(conversation.ids))
        try:
            action()
        except ovkv.StateError:
            assert not (is_possible and is_sure)
            return False
        assert is_possible and (is_sure or length >= conversation.loaded)
        self.tally["owing"] += conversation.request._state.owes
        return True

    @initialize(scope=scopes, window=windows, text=texts)
    def start_nearly_full(self, scope, window, text):
        """Hypothesis leaves out some rules in each run, so from an empty pool many runs would do nothing of note."""
        for arguments in [("a", None), ("a", None), (scope, window), (None, None)]:
            self.create(*arguments)
            self.advance(-1, 40, text)

    @rule(scope=scopes, window=windows)
    def create(self, scope, window):
        if self.is_crowded:
            return
        request = self.compiled.create_infer_request(logits="last" if scope else "all", cache_scope=scope)
        if window:
            request.set_window(*window)
        self.conversations.append(Conversation(request, scope, window))

    @rule(number=picks, count=counts, text=texts)
    def advance(self, number, count, text):
        conversation, logits = self.pick(number), []
        new = conversation.sequel(count, text)
        if self.fits(conversation, lambda: logits.append(step(conversation.request, new)), count):
            conversation.ids += new
            expected, expected_digests = self.replay(conversation, conversation.ids)
            assert_same_bits(logits[0], expected[:, -1:] if conversation.scope else expected[:, -count:])
            assert digests(conversation.request) == expected_digests

    @rule(scope=scopes, count=counts, text=texts)
    def create_and_prompt(self, scope, count, text):
        self.create(scope, None)
        self.advance(-1, PAGE_TOKENS + count, text)

    @rule(number=picks, place=st.none() | picks, count=counts, text=texts)
    def fork_and_advance(self, number, place, count, text):
        if self.is_crowded:
            return
        parent = self.pick(number)
        length = len(parent.ids) if place is None else place % (len(parent.ids) + 1)

        def fork():
            request = parent.request.fork(None if place is None else length)
            changes = {"request": request, "ids": parent.ids[:length], "loaded": min(parent.loaded, length)}
            self.conversations.append(dataclasses.replace(parent, **changes))

        if self.rewound(parent, length, fork) and text:
            self.advance(-1, count, text)

    @rule(number=picks, place=picks)
    def trim(self, number, place):
        conversation = self.pick(number)
        length = place % (len(conversation.ids) + 1)
        if self.rewound(conversation, length, lambda: conversation.request.trim(len(conversation.ids) - length)):
            conversation.ids, conversation.loaded = conversation.ids[:length], min(conversation.loaded, length)

    @rule(number=picks)
    def reset(self, number):
        self.forget(self.pick(number))

    @rule(number=picks)
    def save(self, number):
        conversation, file = self.pick(number), io.BytesIO()
        if conversation.ids and self.fits(conversation, lambda: conversation.request.save_state(file), 0):
            self.snapshots.append((file.getvalue(), conversation.window, conversation.ids))

    @rule(number=picks, which=picks)
    def load(self, number, which):
        if not self.snapshots:
            return
        conversation = self.pick(number)
        content, window, ids = self.snapshots[which % len(self.snapshots)]
        if conversation.window not in (None, window):
            return
        if self.fits(conversation, lambda: conversation.request.load_state(io.BytesIO(content)), len(ids)):
            conversation.window, conversation.ids, conversation.loaded = window, ids, len(ids)

    @rule(number=picks, explicitly=st.booleans())
    def close(self, number, explicitly):
        if len(self.conversations) == 1:
            return
        conversation = self.conversations.pop(number % len(self.conversations))
        self.check_contents(conversation)
        if explicitly:
            conversation.request.close()

    @rule(
        number=picks,
        inputs=st.sampled_from(
            [
                {"input_ids": np.array([[1, 256]])},
                {"input_ids": np.zeros((1, 0), np.int64)},
                {"input_ids": np.array([[1, 2]]), "attention_mask": np.ones((1, 1), np.int64)},
                {"input_ids": np.array([[1]]), "beam_idx": np.array([3])},
            ]
        ),
    )
    def refused_input(self, number, inputs):
        def infer():
            with pytest.raises(ovkv.InputError):
                conversation.request.infer(inputs)

        self.fits(conversation := self.pick(number), infer, 0)

    @rule(number=picks, count=counts, text=texts)
    def device_error(self, number, count, text):
        conversation = self.pick(number)

        def fail():
            with device_failure(self.compiled), pytest.raises(ovkv.DeviceError):
                step(conversation.request, conversation.sequel(count, text))

        self.fits(conversation, fail, count)
        self.check_contents(conversation)

    @rule(first=picks, count=st.sampled_from([1, 1, 5]), text=texts)
    def advance_together(self, first, count, text):
        """They share passes, and take each other's room."""
        chosen = list({id(each): each for each in map(self.pick, range(first, first + 3))}.values())

        def advance(conversation):
            logits, new = [None], conversation.sequel(count, text)
            self.fits(conversation, lambda: logits.append(step(conversation.request, new)), count, is_alone=False)
            return logits[-1]

        for conversation, logits in zip(chosen, in_threads(advance, chosen), strict=True):
            if logits is not None:
                conversation.ids += conversation.sequel(count, text)
                assert_same_bits(logits[:, -1:], self.replay(conversation, conversation.ids)[0][:, -1:])

    @precondition(lambda self: self.has_disk)
    @rule(fault=st.sampled_from(disk.FAULTS), number=picks)
    def disk_fault(self, fault, number):
        fault(self.compiled, number)
        self.tally["faults"] += 1

    @precondition(lambda self: self.has_disk)
    @rule(number=picks, count=counts, text=texts)
    def advance_on_a_full_disk(self, number, count, text):
        with disk.full_disk(self.compiled):
            self.is_disk_full = True
            self.advance(number, count, text)
            self.is_disk_full = False

    @rule(scope=st.sampled_from(["a", "b"]))
    def erase(self, scope):
        self.compiled.erase_scope(scope)

    @rule()
    def release_memory(self):
        self.compiled.release_memory()

    def check_contents(self, conversation):
        found = {}
        if conversation.ids and self.fits(conversation, lambda: found.update(digests(conversation.request)), 0):
            assert found == self.replay(conversation, conversation.ids)[1]

    @invariant()
    def books_balance(self):
        self.tally["actions"] += 1
        self.compiled.audit()
        poison_free_pages(self.compiled)
        self.tally["swapped"] += self.compiled.memory_stats().swapped_requests
        for conversation in self.conversations:
            assert conversation.request.state_length == len(conversation.ids)

    def teardown(self):
        if isinstance(sys.exception(), Exception):  # Hypothesis may say only that the run was not repeatable.
            traceback.print_exc()
        try:
            for conversation in self.conversations:
                self.check_contents(conversation)
        finally:
            for conversation in self.conversations:
                conversation.request.close()
            if self.compiled.memory_stats().requests:
                gc.collect()
            self.compiled.release_memory()
        assert_all_free(self.compiled)
        assert self.compiled.memory_stats().pages_total == self.pages_total


def run_machine(compiled, oracle, actions, name):
    tally = collections.Counter()
    # Hypothesis counts runs, not actions, so go on in rounds until there have been enough. Threads keep it from
    # repeating a run, so it does not shrink.
    round_settings = settings(
        max_examples=5,
        stateful_step_count=100,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    for round_number in itertools.count():
        machine = seed(f"{name} {round_number}")(lambda: Requests(compiled, oracle, tally))
        run_state_machine_as_test(machine, settings=round_settings)
        if tally["actions"] >= actions:
            break
    print(name, dict(tally))
    assert compiled.memory_stats().prefix_hit_tokens, "the prefix cache was never hit"
    return tally


@pytest.mark.parametrize("precision", PRECISIONS)
def test_requests_behave_like_lists_of_tokens(precision):
    compiled = compile_private("llama-int8", precision, KV_CACHE_TOKENS=BUDGET_TOKENS)
    tally = run_machine(compiled, compile_shared("llama-int8", precision), ACTIONS / len(PRECISIONS), precision)
    assert tally["cache full"], "the budget was never tight"


def test_so_do_those_of_a_hybrid():
    tally = run_machine(
        compile_private(HYBRID, KV_CACHE_BYTES=HYBRID_BYTES), compile_shared(HYBRID), ACTIONS / 4, "hybrid"
    )
    assert tally["cache full"] and tally["owing"]


@pytest.mark.parametrize(
    ("model", "budget"),
    [("llama-int8", {"KV_CACHE_TOKENS": BUDGET_TOKENS}), (HYBRID, {"KV_CACHE_BYTES": HYBRID_BYTES})],
    ids=["plain", "hybrid"],
)
def test_so_do_those_that_go_to_a_faulty_disk(model, budget, tmp_path):
    compiled = compile_private(model, STATE_DIR=tmp_path / "state", **budget)
    tally = run_machine(compiled, compile_shared(model), DISK_ACTIONS / 2, "disk")
    assert tally["swapped"] and tally["faults"]
